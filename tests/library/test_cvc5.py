"""A second solver's opinion of every query that z3 has called unsatisfiable in a search of the library."""

import multiprocessing
import sys
from collections import Counter

import pytest

from proofs.oracle.solver import answers
from proofs.storage.modes import Mode

cvc5 = pytest.importorskip("cvc5")
pytestmark = [pytest.mark.cvc5, pytest.mark.xdist_group("cvc5")]

SOFT_LIMIT_MS, HARD_LIMIT_S = 500, 20


def ask(query):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(SOFT_LIMIT_MS))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{query}", "query")
    while not (command := parser.nextCommand()).isNull():
        # cvc5 returns an error as text, and carries on without the assertion.
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            raise ValueError(complaint)
    result = solver.checkSat()
    return "unsat" if result.isUnsat() else "sat" if result.isSat() else "unknown"


def opinions(queries):
    """cvc5 can overrun its limit while it holds the GIL, so it runs in a process that is replaced if it does."""
    found = {}
    while len(found) < len(queries):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            for query in queries[len(found) :]:
                try:
                    found[query] = pool.apply_async(ask, [query]).get(HARD_LIMIT_S)
                except multiprocessing.TimeoutError:
                    found[query] = "unknown"
                    break
    return found


def test_cvc5_can_disagree():
    assert [*opinions(["(assert true)", "(assert false)"]).values()] == ["sat", "unsat"]
    with pytest.raises(RuntimeError, match="undeclared"):
        ask("(assert undeclared)")


def test_cvc5_contradicts_no_step_of_the_library(capsys):
    from tests.library.catalogue import THEOREMS  # Not at the top, or each new process would load the library.

    for stated in THEOREMS.values():
        stated._derivation(Mode(fresh=True))
    found = opinions([*dict.fromkeys(query for (query, _), answer in answers.items() if answer == "unsat")])
    counts = Counter(found.values())
    with capsys.disabled():
        print(f"\ncvc5 on {len(found)} queries: {dict(counts)}", file=sys.stderr)
    assert [query for query, opinion in found.items() if opinion == "sat"] == []
    assert counts["unsat"] > len(found) / 2  # Or agreement would mean little.
