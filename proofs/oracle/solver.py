"""Asking z3, in a process that can be killed."""

import atexit
import json
import os
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any, NamedTuple

from proofs.kernel.rules import Fact, oracle
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import NOT, Term
from proofs.oracle.encoding import Query

GLANCE = 15_000  # Steps.

_PATH = [*map(os.path.abspath, sys.path)]  # Taken before a proof file puts its own folder first.
_lock = threading.Lock()
_processes: dict[int, Any] = {}  # By owner, because a forked child must not share its parent's pipes.
answers: dict[tuple[str, "Effort"], str] = {}  # What z3 has said of each query.


class SolverError(ChildProcessError):
    """z3 cannot start. That says nothing about a step, so no search may take it for a refusal."""


class Effort(NamedTuple):
    """How to try a query. `steps` is deterministic and decides results; `seconds` only ends a solver that is stuck."""

    relaxed: bool = False
    steps: int = 300_000
    seconds: float = 20
    linear: bool = False  # For a query with no products of unknowns, where nlsat would be slow.

    def refutes(self, formulas: list[Term]) -> bool:
        return decide(formulas, self) == "unsat"

    def script(self, query: Query) -> str:
        search = "qfnra-nlsat" if self.relaxed else "(then simplify solve-eqs (using-params simplify :som true) smt)"
        if self.linear:
            search = "smt"
        limits = f"(set-option :rlimit {self.steps:d})(set-option :timeout {int(1000 * self.seconds)})"
        return f"{limits}\n{query.text}\n(check-sat-using {search})"


USUAL = (Effort(), Effort(relaxed=True, steps=1_000_000))
_query = lru_cache(maxsize=256)(Query)  # A replay asks again what the search has just asked.


def decide(formulas: list[Term], effort: Effort) -> str:
    """`unsat` if z3 finds that the formulas cannot all hold; otherwise `sat` or `unknown`."""
    query = _query(tuple(formulas), relaxed=effort.relaxed)
    key = query.text, effort._replace(seconds=0)
    if key not in answers:
        # Most queries take less time than a new context. The rest get one, so that earlier queries cannot sway them.
        glance = effort._replace(steps=min(effort.steps, GLANCE))
        output = run(glance.script(query), effort.seconds + 0.2, afresh=False).strip()
        if output not in ("sat", "unsat") and effort != glance:
            output = run(effort.script(query), effort.seconds + 0.2).strip()
        if output not in ("sat", "unsat"):
            return "unknown"
        answers[key] = output
    return answers[key]


def refuting(formulas: list[Term], efforts: Iterable[Effort]) -> Effort | None:
    """The first effort with which z3 finds that the formulas cannot all hold."""
    for effort in efforts:
        if (answer := decide(formulas, effort)) == "unsat":
            return effort
        if answer == "sat" and not effort.relaxed:
            break
    return None


def derived(claim: Term, premises: Iterable[Fact] = (), efforts: Iterable[Effort] = USUAL) -> Fact:
    """The claim, by plain arithmetic and on z3's word. Raises KernelError."""
    premises = tuple(premises)
    if effort := refuting([*(premise.claim for premise in premises), NOT(claim)], efforts):
        return oracle(effort, claim, *premises)
    raise KernelError("the claim does not follow by arithmetic")


def run(script: str, seconds: float, *, afresh: bool = True) -> str:
    """z3's output for an SMT-LIB script, or `unknown` if it had to be killed."""
    with _lock:
        reply = ""
        try:
            process = _ready(_processes.get(os.getpid()) or _start())
            with suppress(OSError):  # It has died. Windows does not call that a broken pipe.
                print(json.dumps([script, seconds, afresh]), file=process.stdin, flush=True)
                reply = process.stdout.readline()
        finally:
            if not reply:  # After Ctrl-C too, or the next query would get this one's answer.
                stop()
        return str(json.loads(reply)) if reply else "unknown"


def prepare() -> None:
    """Let z3 load on another core. If it cannot, the first query says why."""
    with _lock, suppress(SolverError):
        if os.getpid() not in _processes:
            _start()


def _start() -> Any:
    command = [sys.executable or "", "-P", str(Path(__file__).with_name("z3_process.py")), *_PATH]
    try:
        process: Any = Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, errors="replace")
    except OSError as error:
        raise SolverError(f"the solver z3 could not start: {error}") from None
    _processes[os.getpid()], process.is_ready = process, False
    return process


def _ready(process: Any) -> Any:
    if process.is_ready:
        return process
    cause = ""
    for line in map(str.strip, process.stdout):
        if line == "ready":
            process.is_ready = True
            return process
        cause = line or cause
    raise SolverError(f"the solver z3 could not start: {cause or f'it ended with status {process.wait()}'}")


@atexit.register
def stop() -> None:
    if process := _processes.pop(os.getpid(), None):
        with suppress(OSError), process:
            process.kill()
