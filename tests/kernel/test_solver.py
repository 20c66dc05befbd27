import itertools
import os

import pytest

from proofs.kernel.sorts import BOOL, REAL, KernelError
from proofs.kernel.terms import AND, FALSE, LE, NOT, OR, Var
from proofs.language.constants import INV, SQRT
from proofs.oracle import solver
from proofs.oracle.encoding import Query
from proofs.oracle.solver import Effort, decide, derived


def ask(commands, **options):
    """Limits outlast the script that sets them, so each sets its own."""
    return solver.run(f"(set-option :rlimit 0)(set-option :timeout 0){commands}", 20, **options).strip()


def pigeons(holes):
    """One pigeon too many, which takes a solver exponentially long to see."""
    sits = [[Var(f"p{pigeon}_{hole}", BOOL) for hole in range(holes)] for pigeon in range(holes + 1)]
    somewhere = [list(itertools.accumulate(row, OR))[-1] for row in sits]
    apart = [NOT(AND(*pair)) for rows in itertools.combinations(sits, 2) for pair in zip(*rows, strict=True)]
    return somewhere + apart


def test_a_stuck_solver_is_killed_and_the_next_query_gets_a_new_one():
    assert ask("(assert false)(check-sat)") == "unsat"
    stuck = solver._processes[os.getpid()]
    without_limits = Effort(steps=0, seconds=0).script(Query(pigeons(16)))
    assert solver.run(without_limits, 0.2) == "unknown"
    assert stuck.poll() is not None
    assert ask("(assert true)(check-sat)") == "sat"


def test_running_out_of_steps_is_unknown():
    assert decide(pigeons(5), Effort(steps=100)) == "unknown"
    assert decide(pigeons(5), Effort()) == "unsat"


def test_an_interrupted_query_does_not_leave_its_answer_for_the_next(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    ask("(check-sat)")
    monkeypatch.setattr(solver._processes[os.getpid()].stdout, "readline", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ask("(assert false)(check-sat)")
    assert ask("(check-sat)") == "sat"


def test_a_query_with_an_error_proves_nothing(monkeypatch):
    monkeypatch.setattr(Effort, "script", lambda *_: "(assert undeclared)(assert false)(check-sat)")
    with pytest.raises(KernelError, match="does not follow"):
        derived(FALSE, efforts=[Effort(steps=123)])


@pytest.mark.parametrize("relaxed", [False, True])
def test_no_name_and_no_partial_function_reaches_the_solver(relaxed):
    name = "x Real)(assert false)(declare-const y"
    query = Query([LE(INV(Var(name)), Var(name, REAL.of(REAL))(SQRT(2)))], relaxed=relaxed)
    assert not any(word in query.text for word in ("false", "/ t", "div", "^", "sqrt"))
    assert ask(f"{query.text}(check-sat)") == "sat"


@pytest.mark.parametrize(
    "earlier", ["(assert false)(check-sat)", "(assert false)(assert undeclared)", "(assert false)(push"]
)
def test_nothing_survives_from_an_earlier_query_in_the_shared_context(earlier):
    ask(f"(define-fun t0 () Bool false){earlier}", afresh=False)
    assert ask("(declare-fun t0 () Bool)(assert t0)(check-sat)", afresh=False) == "sat"
