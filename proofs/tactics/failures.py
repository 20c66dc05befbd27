"""Saying, in the user's own mathematics, why a step does not follow."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from os.path import dirname
from pathlib import Path

from proofs import language, prover
from proofs.kernel.rules import assume
from proofs.kernel.terms import AND, Term, Var
from proofs.language.domains import guards
from proofs.language.names import spelling
from proofs.language.printing import text
from proofs.language.structure import operands, variables
from proofs.tactics.clauses import Rule
from proofs.tactics.counterexamples import Counterexample, counterexample
from proofs.tactics.routine import RoutineSearch
from proofs.tactics.scope import Scope
from proofs.tactics.search import Attempt, Search
from proofs.tactics.suggestions import Suggestion, suggestions

MAX_ATTEMPTS = 8
_GAVE_UP = "The search gave up, and found no counterexample."
_MACHINERY = {dirname(file) for file in (__file__, language.__file__, inspect.__file__)}
file_names: dict[str, str] = {}  # What messages call each file.


class ProofError(Exception):
    """A theorem is not proved. The message names the file, the line and the cause."""


def caller() -> str:
    """The file and line of the script that is running."""
    frame = inspect.currentframe()
    while frame and frame.f_back and dirname(frame.f_code.co_filename) in _MACHINERY:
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
    """Why a search has failed: the step is false, or else the search gave up, and what it was missing."""
    lines = [_citation(rule, [*scope.variables, *variables([goal])], search) for rule in search.cited]
    yield from (line for line, _ in lines)
    if strangers := [v for v in variables([goal]) if _looks_like_another(v, scope.variables)]:
        yield f"{strangers[0].name} is not the hypotheses' {text(strangers[0])}: it has another name or sort."
    elif found := counterexample(goal, scope):
        yield from _falsity(found)
    elif guard := next((guard for guard in guards(goal) if not _holds(guard.condition, scope, search)), None):
        yield f"{text(guard.term)} {_lacking([guard.condition])}"
        yield _GAVE_UP
    elif any(is_blocked for _, is_blocked in lines):
        yield _GAVE_UP
    else:
        closest = suggestions(goal, scope, search, partial(_holds, search=search))
        yield f"{_GAVE_UP} {'These lemmas come closest:' if closest else 'If the step is true, split it up.'}"
        yield from (f"    {_advice(suggestion, goal, scope, search)}" for suggestion in closest)


def _falsity(found: Counterexample) -> Iterator[str]:
    coin = " Heads and tails are equally likely." * ("heads" in found.values or "tails" in found.values)
    yield f"It is false{f' at {found.values}' * bool(found.values)}.{coin}"
    if found.untested:
        yield f"If {' or '.join(map(text, found.untested))} rules that out, show so in an earlier step."


def _advice(suggestion: Suggestion, goal: Term, scope: Scope, search: Search) -> str:
    rule, conclusion, lacking, suffices = suggestion
    if lacking:
        return f"{rule.name} {'' if suffices else f'gives {text(conclusion)}, but '}{_lacking(lacking)}"
    if replace(_quick(search), cited=[*search.cited, rule]).start(goal, scope):
        return f"{rule.name} proves it: add it to by=."
    return f"{rule.name} gives {text(conclusion)}."


def _citation(rule: Rule, present: list[Var], search: Search) -> tuple[str, bool]:
    """What a cited rule gives or lacks, and whether it lacks a premise."""
    name, attempts = rule.name, [attempt for attempt in search.attempts if attempt.rule is rule]
    if not attempts:
        advice = f" If it applies, give its variables with {name}.at(…)." * bool(rule.variables and not rule.chosen)
        return f"{name} matches nothing in this step.{advice}", False
    attempts.sort(key=lambda attempt: len(_unmatched(attempt, present)))
    if unmatched := _unmatched(attempts[0], present):
        wanted = ", ".join(f"{variable.name}=…" for variable in unmatched)
        return f"{name} has variables that matching did not find: give them with {name}.at({wanted}).", False
    lacks = []
    for attempt in attempts[:MAX_ATTEMPTS]:
        if missing := _missing(attempt, search):
            lacks.append(missing)
        elif attempt.conclusion:
            return f"{name} gives {text(attempt.conclusion)}.", False
    return f"{name} {_lacking(lacks[:1])}", True


def _unmatched(attempt: Attempt, present: list[Var]) -> list[Var]:
    """The lemma's variables that were left to stand for namesakes which the step does not have."""
    used = variables([*attempt.conditions, *filter(None, [attempt.missing, attempt.conclusion])])
    known = {*present, *attempt.scope.variables, *variables(attempt.scope.trail)}
    return [
        variable
        for variable in attempt.rule.variables
        if variable in used and variable not in {*known, *attempt.rule.chosen}
    ]


def _looks_like_another(variable: Var, known: list[Var]) -> bool:
    return variable not in known and any(spelling(variable.name) == spelling(other.name) for other in known)


def _quick(search: Search) -> RoutineSearch:
    return replace(RoutineSearch.after(search), cited=()).deepened(prover.QUICK)


def _holds(claim: Term, scope: Scope, search: Search) -> bool:
    return _quick(search).start(claim, Scope(scope.facts)) is not None


def _lacking(claims: Sequence[Term]) -> str:
    return f"needs {' and '.join(map(text, claims))}, which {'are' if claims[1:] else 'is'} not among the hypotheses."


def _missing(attempt: Attempt, search: Search) -> Term | None:
    scope = attempt.scope
    for condition in attempt.conditions:
        for part in operands(condition, AND):
            if not _holds(part, scope, search):
                return part
        scope = scope.adding(assume(condition))
    return attempt.missing
