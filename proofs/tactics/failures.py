"""Saying, in the user's own mathematics, why a step does not follow."""

import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

from proofs.kernel.rules import assume
from proofs.kernel.terms import AND, Const, Number, Term, Var
from proofs.language.authors import shown_name
from proofs.language.domains import guards
from proofs.language.names import spelling
from proofs.language.printing import text
from proofs.language.structure import head_of, is_defined, operands, variables
from proofs.tactics.clauses import Rule, is_condition
from proofs.tactics.counterexamples import counterexample
from proofs.tactics.scope import Scope
from proofs.tactics.search import Attempt, Search

_MACHINERY = {Path(__file__).parent, Path(__file__).parents[1] / "language", Path(inspect.__file__).parent}
file_names: dict[str, str] = {}  # What messages call each file.


class ProofError(Exception):
    """A theorem is not proved. The message names the file, the line and the cause."""


def caller() -> str:
    """The file and line of the script that is running."""
    frame = inspect.currentframe()
    while frame and frame.f_back and Path(frame.f_code.co_filename).parent in _MACHINERY:
        frame = frame.f_back
    return place(frame.f_code.co_filename, frame.f_lineno) if frame else "?"


def place(file: str, line: int | None) -> str:
    """A file goes by its name alone, unless another has that name already. A notebook's cell goes by its number."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    # IPython 7 cannot name its cells.
    if shell and hasattr(shell.compile, "format_code_name") and (cell := shell.compile.format_code_name(file)):
        return f"{cell[1]}:{line}" if line else f"{cell[1]}"
    if file not in file_names:
        file_names[file] = file if Path(file).name in file_names.values() else Path(file).name
    return f"{file_names[file]}:{line}" if line else file_names[file]


def reasons(goal: Term, scope: Scope, search: Search) -> Iterator[str]:
    """What was missing from a search that has failed."""
    is_explained = bool(search.cited)
    for rule in search.cited:
        applies, reason = _citation(rule, [*scope.variables, *variables([goal])], search)
        is_explained &= not applies
        yield reason
    if strangers := [v for v in variables([goal]) if _looks_like_another(v, scope.variables)]:
        yield f"{strangers[0].name} is not the hypotheses' {text(strangers[0])}: it has another name or sort."
    elif guard := next((guard for guard in guards(goal) if not _holds(guard.condition, scope, search)), None):
        yield f"{text(guard.term)} {_lacking(guard.condition, scope, search)}"
    elif not search.cited and (name := _hiding(goal, scope, search)):
        yield f"It follows from the definition of {name}: cite that, or unfold it."
    elif (point := counterexample(goal, [fact.claim for fact in scope.facts])) is not None:
        values = ", ".join(f"{text(variable)} = {text(Number(value))}" for variable, value in point.items())
        hint = f" at {values}. If the hypotheses rule that out, show so in an earlier step" if point else ""
        yield f"It is false{hint}."
    elif not is_explained:
        needed = next((a for a in search.attempts if a.missing and a.rule in search.automatic), None)
        if needed and (missing := _missing(needed, search)):
            yield f"{needed.rule.name} would need {text(missing)}."
        yield "The step may be false. If it is true, split it into smaller ones or cite a lemma with by=."


def _citation(rule: Rule, present: list[Var], search: Search) -> tuple[bool, str]:
    """Whether a cited rule applies, and what it gives or lacks."""
    name, attempts = rule.name, [attempt for attempt in search.attempts if attempt.rule is rule]
    if not attempts:
        return False, f"{name} matches nothing in this step. If it applies, give its variables with {name}.at(…)."
    attempts.sort(key=lambda attempt: len(_unmatched(attempt, present)))
    if unmatched := _unmatched(attempts[0], present):
        wanted = ", ".join(f"{variable.name}=…" for variable in unmatched)
        return False, f"{name} has variables that matching did not find: give them with {name}.at({wanted})."
    lacks = []
    for attempt in attempts:
        if missing := _missing(attempt, search):
            lacks.append(missing)
        elif attempt.conclusion:
            return True, f"{name} gives {text(attempt.conclusion)}."
    return False, f"{name} {_lacking(lacks[0], attempts[0].scope, search)}"


def _unmatched(attempt: Attempt, present: list[Var]) -> list[Var]:
    """The lemma's variables that were left to stand for namesakes which the step does not have."""
    used = variables([*attempt.conditions, *filter(None, [attempt.missing, attempt.conclusion])])
    known = {*present, *attempt.scope.variables, *variables(attempt.scope.trail)}
    return [variable for variable in attempt.rule.variables if variable in used and variable not in known]


def _looks_like_another(variable: Var, known: list[Var]) -> bool:
    return variable not in known and any(spelling(variable.name) == spelling(other.name) for other in known)


def _holds(claim: Term, scope: Scope, search: Search, *more: Const) -> bool:
    return Search((), search.automatic, search.unfolding.union(more)).prove(claim, Scope(scope.facts)) is not None


def _hiding(claim: Term, scope: Scope, search: Search) -> str | None:
    """The name of a defined condition that gives the claim when it is unfolded."""
    heads = dict.fromkeys(head_of(f.claim) for f in scope.facts if is_condition(f.claim) and is_defined(f.claim))
    return next((shown_name(h) for h in heads if isinstance(h, Const) and _holds(claim, scope, search, h)), None)


def _lacking(claim: Term, scope: Scope, search: Search) -> str:
    if name := _hiding(claim, scope, search):
        return f"needs {text(claim)}, which is inside {name}: cite that too, or unfold it."
    return f"needs {text(claim)}, which is not among the hypotheses."


def _missing(attempt: Attempt, search: Search) -> Term | None:
    scope = attempt.scope
    for condition in attempt.conditions:
        for part in operands(condition, AND):
            if not _holds(part, scope, search):
                return part
        scope = scope.adding(assume(condition))
    return attempt.missing
