"""Saying, in the user's own mathematics, why a step does not follow."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from proofs.kernel.rules import assume
from proofs.kernel.terms import AND, Term
from proofs.language.domains import guards
from proofs.language.printing import text
from proofs.language.structure import operands
from proofs.tactics.scope import Scope
from proofs.tactics.search import Attempt, Search

_MACHINERY = {Path(__file__).parent, Path(__file__).parents[1] / "language", Path(inspect.__file__).parent}


class ProofError(Exception):
    """A theorem is not proved. The message names the file, the line and the cause."""


def caller() -> str:
    """The file and line of the script that is running."""
    frame = inspect.currentframe()
    while frame and frame.f_back and Path(frame.f_code.co_filename).parent in _MACHINERY:
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else "?"


def reasons(goal: Term, scope: Scope, search: Search) -> Iterator[str]:
    """What was missing from a search that has failed."""
    explained = False
    for rule in search.cited:
        attempts = [attempt for attempt in search.attempts if attempt.rule is rule]
        missing = [_missing(attempt, search) for attempt in attempts]
        if not attempts:
            yield f"{rule.name} matches nothing in this step. If it applies, give its variables with {rule.name}.at(…)."
        elif all(missing):
            yield f"{rule.name} needs {missing[0]}, which is not among the hypotheses."
        elif conclusion := attempts[missing.index(None)].conclusion:
            yield f"{rule.name} gives {text(conclusion)}."
            continue
        explained = True
    for guard in guards(goal):
        if not _holds(guard.condition, scope, search):
            yield f"{text(guard.term)} needs {text(guard.condition)}, which is not among the hypotheses."
            return
    if explained:
        return
    if needed := next((a for a in search.attempts if a.missing and a.rule in search.automatic), None):
        yield f"{needed.rule.name} would need {_missing(needed, search)}."
    yield "The step may be false. If it is true, split it into smaller ones or cite a lemma with by=."


def _holds(claim: Term, scope: Scope, search: Search) -> bool:
    return Search((), search.automatic, search.unfolding).prove(claim, Scope(scope.facts)) is not None


def _missing(attempt: Attempt, search: Search) -> str | None:
    scope = attempt.scope
    for condition in attempt.conditions:
        for part in operands(condition, AND):
            if not _holds(part, scope, search):
                return text(part)
        scope = scope.adding(assume(condition))
    return text(attempt.missing) if attempt.missing else None
