"""The work of `verify`, one statement at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from proofs.coq.pieces import Development
from proofs.crosscheck.checks import EXEMPT, cross_check, library_checks, why_unchecked
from proofs.crosscheck.conjectures import attack
from proofs.crosscheck.results import Check, ConjectureResult
from proofs.kernel import rules
from proofs.language.printing import text
from proofs.oracle import solver
from proofs.storage.modes import USUAL, Mode
from proofs.tactics.failures import ProofError
from proofs.tactics.statements import Statement
from proofs.tactics.theorems import Derivation, Theorem
from proofs.tactics.transcript import line
from proofs.verifying.areas import AREA_OF
from proofs.verifying.loading import foreign_axioms, load_file, load_library
from proofs.verifying.naming import Selection, selected
from proofs.verifying.results import DERIVED, Result, TheoremResult

Found = Result | Selection | Development
Job = Callable[[], Sequence[Found]]
Finished = tuple[int, int, Sequence[Found]]  # A job's place, the number of jobs, and what it found.


def prove(theorem: Theorem, mode: Mode = USUAL) -> TheoremResult:
    """Run the script, and replay the kernel's record against the list of axioms."""
    axioms_before = len(rules.axioms)
    try:
        derivation = theorem._derivation(mode)
    except ProofError as error:
        message = str(error)
    except SystemExit:
        message = f"{theorem._place}: in {theorem.name}: it calls sys.exit"
    else:
        if not (complaint := foreign_axioms(axioms_before)):
            return _accepted(theorem, derivation, mode)
        message = f"{theorem._place}: in {theorem.name}: {complaint}"
    return TheoremResult(theorem.name, theorem.label, "failed", message=message)


def _accepted(theorem: Theorem, derivation: Derivation, mode: Mode) -> TheoremResult:
    result = TheoremResult(
        theorem.name, theorem.label, "proved", derivation.axioms, oracles=derivation.accepted.oracles
    )
    if not (mode.certify and result.oracles):
        return result
    lacking = "".join(f"\n    {text(goal)}" for goal in derivation.uncertified[:1]) or " a theorem that it cites"
    message = f"{theorem._place}: {theorem.name} holds on z3's word, but no certificate was found for{lacking}"
    return replace(result, status="unknown", message=message)


def examine(statement: Statement, mode: Mode = USUAL) -> tuple[TheoremResult | ConjectureResult, list[Check]]:
    """All that can be said of a user's theorem or conjecture."""
    if not isinstance(statement, Theorem):
        return attack(statement, mode.certify)
    result = prove(statement, mode)
    if result.status != "failed":
        checks = cross_check(statement)
        return result if checks or result.message else replace(result, message=why_unchecked(statement)), checks
    verdict, _ = attack(statement, mode.certify)
    if verdict.status == "refuted":
        result = replace(result, message=f"{result.message}\nNo proof exists, since it is {verdict.message}")
    return result, []


def of_library(backwards: bool, mode: Mode = USUAL, only: Sequence[str] = (), coq: bool = False) -> Iterator[Finished]:
    areas = {theorem: AREA_OF[topic.name] for topic in load_library(only) for theorem in topic.theorems}
    theorems, selection = selected(only, [*areas])
    proofs: list[Job] = [partial(_from_library, theorem, areas[theorem], mode) for theorem in theorems]
    checks: list[Job] = [partial(library_checks, theorem) for theorem in theorems if theorem.label]
    export: list[Job] = [partial(for_coq, theorems, mode)] if coq else []
    return run_jobs([lambda: [selection], *proofs, *checks, *export], backwards=backwards)


def _from_library(theorem: Theorem, area: str, mode: Mode) -> list[Result]:
    result = replace(prove(theorem, mode), topic=area)
    if theorem.name in DERIVED and result.status == "proved":
        givens = ", ".join(map(text, theorem._sequent.givens))
        lines = [theorem.doc, f"given {givens}", *map(line, theorem._derivation(mode).steps)]
        result = replace(result, _derivation=tuple(lines))
    return [replace(result, message=result.message or why_unchecked(theorem)) if theorem.name in EXEMPT else result]


def of_file(file: Path, name: str, mode: Mode, only: Sequence[str] = (), coq: bool = False) -> Iterator[Finished]:
    solver.prepare()
    source = load_file(file, name)
    statements, selection = selected(only, [*source.theorems, *source.conjectures])
    # A theorem that could not be stated is known by its name. If it was not asked for, it is one of the file's errors.
    failures = [f if isinstance(f, str) or not only or f.name in only else f.message for f in source.failures]
    unstated = Selection(frozenset(f.name for f in failures if not isinstance(f, str)), [])
    jobs: list[Job] = [partial(_quoted, statement, mode) for statement in statements]
    jobs += [partial(for_coq, statements, mode)] if coq else []
    return run_jobs([lambda: [selection, unstated], *jobs, lambda: failures])


def _quoted(statement: Statement, mode: Mode) -> list[Result]:
    """Python and sympy may have changed a statement before we saw it, so its author is shown what was checked."""
    verdict, checks = examine(statement, mode)
    return [replace(verdict, statement=statement._text), *checks]


def for_coq(statements: Sequence[Statement], mode: Mode) -> list[Development]:
    from proofs.verifying.exporting import exported  # Few runs need it.

    proved = [each for each in statements if isinstance(each, Theorem) and prove(each, mode).status == "proved"]
    return [exported(proved, mode)]


def run_jobs(jobs: Sequence[Job], *, backwards: bool = False) -> Iterator[Finished]:
    for place in sorted(range(len(jobs)), reverse=backwards):
        yield place, len(jobs), jobs[place]()
