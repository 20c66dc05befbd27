"""The library's lemmas that come closest to a step at which the search has given up."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from proofs.kernel.rules import assume
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import AND, EQ, FORALL, IMPLIES, NOT, Lambda, Term, substitute
from proofs.language.authors import library_modules
from proofs.language.constants import INV
from proofs.language.names import bound_variable
from proofs.language.structure import arguments, atoms, head_of, is_comparison, operands, variables
from proofs.prover.numeric.fingerprint import alike
from proofs.prover.numeric.floats import is_unknown, unknowns
from proofs.tactics.arithmetic_step import reachable, settle
from proofs.tactics.clauses import Rule, clauses, is_condition, is_elementary, is_structured
from proofs.tactics.instantiation import Instantiator
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search

MAX_INSTANCES, MAX_LACKING = 4, 2


class Suggestion(NamedTuple):
    rule: Rule
    conclusion: Term
    lacking: list[Term]
    suffices: bool  # Its conclusion gives the goal.


def suggestions(goal: Term, scope: Scope, search: Search, holds: Callable[[Term, Scope], bool]) -> list[Suggestion]:
    """The best first. If that one reduces the goal to a statement about each term, those for a term follow."""
    found = _closest(*_core(goal, scope, holds), search, holds)
    if found and found[0].suffices and [*map(head_of, found[0].lacking)] == [FORALL]:
        found[1:1] = _closest(*_core(found[0].lacking[0], _core(goal, scope, holds)[1], holds), search, holds)
    return found


def _core(goal: Term, scope: Scope, holds: Callable[[Term, Scope], bool]) -> tuple[Term, Scope]:
    """The comparison or the condition within a goal that is at fault."""
    head, args = head_of(goal), arguments(goal)
    if head is FORALL and isinstance(args[0], Lambda):
        return _core(args[0](bound_variable(args[0], [v.name for v in scope.variables])), scope, holds)
    if head is IMPLIES:
        return _core(args[1], scope.adding(assume(args[0])), holds)
    return _core(args[holds(args[0], scope)], scope, holds) if head is AND else (goal, scope)


def _closest(goal: Term, scope: Scope, search: Search, holds: Callable[[Term, Scope], bool]) -> list[Suggestion]:
    if not any(map(is_unknown, atoms([goal]))):  # The prover knows all that the library does about numbers.
        return []
    is_met, best = cache(lambda premise: holds(premise, scope)), dict[Term, tuple[tuple[int, ...], Suggestion]]()
    present, uncited = {*scope.variables, *goal.free}, {rule.statement for rule in (*search.automatic, *search.routine)}
    for rule, premises, conclusion in _instances(goal, scope, search):
        is_exact = _says_the_same(conclusion, goal)
        if not (is_exact or _bounds_alike(conclusion, goal)) or (rule.statement in uncited and not is_exact):
            continue
        lacking = [*islice((premise for premise in premises if not is_met(premise)), MAX_LACKING + 1)]
        if len(lacking) > MAX_LACKING or any(alike(p, goal) or settle(NOT(p), scope.facts) for p in lacking):
            continue
        strangers = len({*variables([conclusion, *premises])} - present)
        suffices = is_exact or (not lacking and bool(settle(goal, [*scope.facts, assume(conclusion)])))
        # Or it would match any sum or any probability, whatever the theorem is about.
        is_to_the_point = not strangers and len(lacking) < 2 and any(map(is_structured, {*premises} - {*lacking}))
        if suffices or is_to_the_point or (strangers < 2 and _has_form_of(conclusion, goal)):
            score = not suffices, strangers, len(lacking), not _has_form_of(conclusion, goal), -len(premises)
            if (lacking or rule.statement not in uncited) and (
                rule.statement not in best or score < best[rule.statement][0]
            ):
                best[rule.statement] = score, Suggestion(rule, conclusion, lacking, suffices)
    ranked = [suggestion for _, suggestion in sorted(best.values(), key=lambda pair: pair[0])]
    return [suggestion for suggestion in ranked if suggestion.suffices == ranked[0].suffices]


def _instances(goal: Term, scope: Scope, search: Search) -> Iterator[tuple[Rule, list[Term], Term]]:
    at, targets = (
        Instantiator(goal, scope, search.unfolding, is_thorough=True, completes=True),
        atoms(reachable([goal])),
    )
    cited = {rule.statement for rule in search.cited}
    for rule in {
        rule.statement: rule for rule in (*search.automatic, *_library()) if rule.statement not in cited
    }.values():
        for clause in (c for c in clauses(rule.statement) if is_condition(c.conclusion) == is_condition(goal)):
            for values in at.values(rule, clause, targets, is_cited=not is_condition(goal))[:MAX_INSTANCES]:
                try:
                    *premises, conclusion = (substitute(part, values) for part in (*clause.premises, clause.conclusion))
                    triggers = [substitute(trigger, values) for trigger in clause.triggers]
                except KernelError:
                    continue
                if any(alike(trigger, target) for trigger in triggers for target in targets):
                    yield rule, [part for premise in premises for part in operands(premise, AND)], conclusion


def _library() -> list[Rule]:
    """A folder of topics, such as the adaptive theory, counts only if something has been imported from it."""
    homes = {name: module for name, module in library_modules.items() if module.rpartition(".")[0] in sys.modules}
    members = (getattr(import_module(module), name) for name, module in homes.items())
    return [rule for member in members if (rule := getattr(member, "_rule", None))]


def _says_the_same(conclusion: Term, goal: Term) -> bool:
    if head_of(conclusion) is EQ and is_comparison(conclusion) and is_comparison(goal):
        return alike(conclusion, EQ(*arguments(goal)))
    return head_of(conclusion) is head_of(goal) and alike(conclusion, goal)


def _bounds_alike(conclusion: Term, goal: Term) -> bool:
    """Whether both have one sum, expectation or defined quantity on the same side."""
    if not (is_comparison(conclusion) and is_comparison(goal)):
        return False
    sides = [*zip(arguments(conclusion), arguments(goal), strict=True)]
    if head_of(conclusion) is EQ:
        sides += zip(arguments(conclusion)[::-1], arguments(goal), strict=True)
    return any(arguments(side) and alike(side, part) for side, whole in sides for part in unknowns([whole]))


def _has_form_of(conclusion: Term, goal: Term) -> bool:
    """Whether both are built from the same functions, such as exp and log, and from some."""
    first, second = (_functions([claim]) for claim in (conclusion, goal))
    return bool(first) and first == second


def _functions(terms: Sequence[Term]) -> set[Term]:
    return {atom.head for atom in atoms(terms) if is_elementary(atom) and atom.head is not INV}
