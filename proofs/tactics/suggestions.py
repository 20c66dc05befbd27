"""The library's lemmas that come closest to a step at which the search has given up."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from proofs.kernel.rules import assume
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import AND, EQ, FORALL, IMPLIES, NOT, Lambda, Term, substitute
from proofs.language.authors import library_modules
from proofs.language.constants import INV
from proofs.language.names import bound_variable
from proofs.language.structure import arguments, atoms, head_of, is_comparison, variables
from proofs.prover.numeric.fingerprint import alike
from proofs.prover.numeric.floats import is_unknown, unknowns
from proofs.tactics.arithmetic_step import reachable, settle
from proofs.tactics.clauses import Rule, clauses, is_condition, is_elementary, is_structured
from proofs.tactics.instantiation import Instantiator
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search

MAX_INSTANCES, MAX_LACKING, MAX_SUGGESTIONS = 4, 2, 3


class Suggestion(NamedTuple):
    rule: Rule
    conclusion: Term
    lacking: list[Term]
    suffices: bool  # Its conclusion gives the goal.


def suggestions(goal: Term, scope: Scope, search: Search, holds: Callable[[Term, Scope], bool]) -> list[Suggestion]:
    """The best first. If that one reduces the goal to a statement about each term, those for a term follow."""
    goal, scope = _core(goal, scope, holds)
    found = _closest(goal, scope, search, holds)
    if found and found[0].suffices and [*map(head_of, found[0].lacking)] == [FORALL]:
        found[1:1] = _closest(*_core(found[0].lacking[0], scope, holds), search, holds)
    return found[:MAX_SUGGESTIONS]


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
    # A folder of topics that nothing has imported, such as the adaptive theory, is slow to load. So it comes last.
    later = [name for name, module in library_modules.items() if module.rpartition(".")[0] not in sys.modules]
    is_met = cache(lambda premise: holds(premise, scope))
    rules = [*search.automatic, *_rules(name for name in library_modules if name not in later)]
    scored = [*_scored(rules, goal, scope, search, is_met)]
    if not any(suggestion.suffices for _, suggestion in scored):
        scored += _scored(_rules(later), goal, scope, search, is_met)
    best: dict[Rule, Suggestion] = {}
    scored.sort(key=lambda pair: pair[0])
    for score, suggestion in scored:
        is_wanted = score[:2] == scored[0][0][:2] or not scored[0][1].suffices
        is_wanted = is_wanted and suggestion.rule not in best and len(best) < MAX_SUGGESTIONS
        # Whether it says anything new takes a search, so that is asked last.
        if is_wanted and (suggestion.suffices or not is_met(suggestion.conclusion)):
            best[suggestion.rule] = suggestion
    return [*best.values()]


def _scored(
    rules: Sequence[Rule], goal: Term, scope: Scope, search: Search, is_met: Callable[[Term], bool]
) -> Iterator[tuple[tuple[int, ...], Suggestion]]:
    present, uncited = {*scope.variables, *goal.free}, {rule.statement for rule in (*search.automatic, *search.routine)}
    for rule, premises, conclusion, is_fitted in _instances(rules, goal, scope, search):
        is_exact, is_uncited = _says_the_same(conclusion, goal), rule.statement in uncited
        if not (is_exact or (_bounds_alike(conclusion, goal) and not is_uncited)):
            continue
        allowed = 0 if is_fitted else MAX_LACKING
        lacking = [*islice((premise for premise in premises if not is_met(premise)), allowed + 1)]
        if not is_uncited <= len(lacking) <= allowed or any(_is_futile(premise, goal, scope) for premise in lacking):
            continue
        strangers, has_form = len({*variables([conclusion, *premises])} - present), _has_form_of(conclusion, goal)
        suffices = is_exact or (not lacking and bool(settle(goal, [*scope.facts, assume(conclusion)])))
        # Or it would match any sum or any probability, whatever the theorem is about.
        is_to_the_point = not strangers and len(lacking) < 2 and any(map(is_structured, {*premises} - {*lacking}))
        if suffices or is_to_the_point or (strangers < 2 and has_form):
            score = not suffices, bool(lacking), strangers, len(lacking), not has_form, -len(premises)
            yield score, Suggestion(rule, conclusion, lacking, suffices)


def _is_futile(premise: Term, goal: Term, scope: Scope) -> bool:
    return alike(premise, goal) or bool(settle(NOT(premise), scope.facts))


def _instances(
    rules: Sequence[Rule], goal: Term, scope: Scope, search: Search
) -> Iterator[tuple[Rule, list[Term], Term, bool]]:
    """Each with its premises and conclusion, and whether the goal's own bound was fitted into it, as any could be."""
    plain, targets = Instantiator(goal, scope, search.unfolding, is_thorough=False), atoms(reachable([goal]))
    distinct = {rule.statement: rule for rule in rules}.values()
    for rule in (rule for rule in distinct if all(rule.statement is not own.statement for own in search.cited)):
        for clause in (c for c in clauses(rule.statement) if is_condition(c.conclusion) == is_condition(goal)):
            for at in (plain, replace(plain, is_thorough=True, completes=True)):
                for values in at.values(rule, clause, targets, is_cited=at is not plain)[:MAX_INSTANCES]:
                    with suppress(KernelError):
                        put = partial(substitute, values=values)
                        if any(alike(put(trigger), target) for trigger in clause.triggers for target in targets):
                            yield rule, [*map(put, clause.premises)], put(clause.conclusion), at is not plain


def _rules(names: Iterable[str]) -> list[Rule]:
    members = (getattr(import_module(library_modules[name]), name) for name in names)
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
