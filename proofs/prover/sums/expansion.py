"""Rewriting a goal until its sums are the kernel's own, none is short or empty, and no two differ by a few terms."""

from collections.abc import Iterator
from typing import NamedTuple

from proofs.kernel.sorts import INT
from proofs.kernel.terms import AND, EQ, IF, LE, NOT, App, Lambda, Number, Term, fresh
from proofs.language.constants import FLOOR
from proofs.language.functions import BINOMIAL, FACTORIAL
from proofs.language.ranges import RANGES
from proofs.language.structure import applied, arguments, head_of, subterms, unfolded, unfolding
from proofs.prover.core import laws
from proofs.prover.core.lazy_facts import Promise, consequence, kept
from proofs.prover.sums.folds import (
    by_equal,
    constant,
    folds,
    has_sums,
    no_terms,
    one_more,
    replaced,
    rewritten,
    tidied,
)
from proofs.prover.sums.scope import Scope

MAX_WRITTEN_OUT, MAX_APART, MAX_STEPS = 120, 8, 400


class Expansion(NamedTuple):
    goal: Term
    steps: list[Promise]  # Each says that one goal follows from the next.

    def restored(self, proof: Promise | None) -> Promise | None:
        """The goal as it was, from a proof of it as it is."""
        for step in reversed(self.steps):
            proof = proof and step.given(proof)
        return proof


def expanded(goal: Term, scope: Scope) -> Expansion:
    steps: list[Promise] = []
    while len(steps) < MAX_STEPS and (equation := next(filter(None, _equations(goal, scope)), None)):
        scope.budget.spend(0)
        steps.append(rewritten(goal, equation))
        goal = arguments(steps[-1].claim)[0]
    return Expansion(goal, steps)


def open_cases(goal: Term, scope: Scope) -> list[Term]:
    """A split after which more can be rewritten. If there is none, no count is negative."""
    for term in _choices(goal):
        return [term.args[0], NOT(term.args[0])]
    for fold in folds([goal]):
        if not scope.evident(LE(least := int(_has_shorter_twin(fold, goal)), fold.args[0])):
            return [LE(least, fold.args[0]), LE(fold.args[0], least - 1)]
    return []


def written_out(fold: App, count: int) -> Promise:
    """That the first terms of a fold are their sum or product."""
    terms = fold.args[1]
    equation = no_terms(0, terms, fold=fold.head).given(consequence(LE(0, 0)))
    for i in map(Number, range(1, count + 1)):
        before = Number(i.value - 1)
        step = one_more(i, before, laws.right(equation), terms, fold=fold.head)
        equation = step.given(consequence(arguments(step.claim)[0]), equation)
    return equation


def _choices(goal: Term) -> list[App]:
    return [term for term in subterms([goal]) if isinstance(term, App) and term.head is IF and has_sums(term.args[1:])]


def _equations(goal: Term, scope: Scope) -> Iterator[Promise | None]:
    for choice in _choices(goal):
        condition, then, otherwise = choice.args
        for holds, branch in ((condition, then), (NOT(condition), otherwise)):
            known = scope.evident(holds)
            yield known and consequence(EQ(choice, branch), known)
    for term in subterms([goal]):
        if head_of(term) in RANGES:
            yield _counted_from_one(term, scope)
        elif head_of(term) in (FACTORIAL, BINOMIAL):
            yield kept(unfolding(term))
    for fold in folds([goal]):
        yield _shortened(fold, scope)
    for fold in folds([goal]):
        count, terms = fold.args
        fewer = tidied(count - 1)
        if _has_shorter_twin(fold, goal) and (counts := scope.evident(AND(LE(1, count), EQ(fewer + 1, count)))):
            rest = fold.head(fewer, terms)
            yield one_more(count, fewer, rest, terms, fold=fold.head).given(counts, laws.same(rest))


def _counted_from_one(term: Term, scope: Scope) -> Promise | None:
    """The definition of a sum between limits, with the offset of its index tidied."""
    (low, _, terms), fold, shift, j = arguments(term), unfolded(term), fresh(INT), fresh(INT)
    shifted = Lambda(shift, EQ(term, replaced(fold, {arguments(fold)[1]: Lambda(j, applied(terms, j + shift))})))
    same = scope.evident(EQ(tidied(FLOOR(low) - 1), FLOOR(low) - 1))
    return same and by_equal(shifted, same).given(kept(unfolding(term)))


def _shortened(fold: App, scope: Scope) -> Promise | None:
    count, terms = fold.args
    if (tidy := tidied(count)) is not count and (same := scope.evident(EQ(count, tidy))):
        i = fresh(INT)
        return by_equal(Lambda(i, EQ(fold.head(i, terms), fold.head(tidy, terms))), same).given(
            laws.same(fold.head(tidy, terms))
        )
    if none := scope.evident(LE(count, 0)):
        return no_terms(count, terms, fold=fold.head).given(none)
    return written_out(fold, int(count.value)) if isinstance(count, Number) and count.value <= MAX_WRITTEN_OUT else None


def _has_shorter_twin(fold: App, goal: Term) -> bool:
    twins = (other for other in folds([goal]) if other.head is fold.head and other.args[1] is fold.args[1])
    return any(0 < (constant(fold.args[0] - twin.args[0]) or 0) <= MAX_APART for twin in twins)
