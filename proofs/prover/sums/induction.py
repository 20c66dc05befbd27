"""Induction on a variable that counts terms. The step compares the two sides' differences, or their ratios."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from proofs.kernel.sorts import INT
from proofs.kernel.terms import EQ, LE, LT, Lambda, Number, Term, Var
from proofs.language.constants import implies, over
from proofs.language.structure import arguments, head_of, variables
from proofs.prover.core.lazy_facts import Lemma, Promise, supposed
from proofs.prover.numeric.fingerprint import alike
from proofs.prover.sums.expansion import expanded, open_cases
from proofs.prover.sums.folds import (
    EMPTY,
    ONE,
    Induction,
    by_equal,
    constant,
    folds,
    has_sums,
    linear,
    replaced,
    tidied,
)
from proofs.prover.sums.scope import Scope, conclusion, last_failure
from proofs.prover.sums.termwise import signs

MAX_DELAY = 12  # Values that are checked one by one before the step takes over.

_carried = Lemma(
    lambda a, b, x, y, u, v, c, *, order: implies(
        EQ(y - x, c * (b - a) + (v - u)),
        (LE(0, 0) if order is EQ else order(0, c)),
        (EQ if order is EQ else LE)(u, v),
        order(a, b),
        order(x, y),
    )
)


class Balance(NamedTuple):
    """The gap between the sides is `rate` times the gap before, plus that between `left` and `right`."""

    rate: Term
    left: Term
    right: Term


def by_induction(goal: Term, scope: Scope) -> Iterator[Promise | None]:
    counts, terms = zip(*(fold.args for fold in folds([goal])), strict=True)
    for n in variables(counts):
        if n.sort == INT and n not in variables(terms) and (start := _least(n, scope)):
            yield _from(start, Lambda(n, goal), n, scope)


def _least(n: Var, scope: Scope) -> Term | None:
    """The best of the hypotheses' lower bounds on n."""
    best = None
    for claim in (known.claim for known in scope.known if head_of(known.claim) in (LE, LT)):
        gap = arguments(claim)[1] - arguments(claim)[0]
        slope = linear(gap).get(n, Fraction(0))
        if slope <= 0 or n in (bound := tidied(n - (1 / slope) * gap)).free:
            continue
        if (value := constant(bound)) is not None:
            bound = Number(math.floor(value) + 1 if head_of(claim) is LT else math.ceil(value))
        elif head_of(claim) is LT:
            bound = tidied(bound + 1)
        if bound.sort == INT and (best is None or scope.evident(LE(best, bound))):
            best = bound
    return best


def _from(start: Term, claim: Lambda, n: Var, scope: Scope) -> Promise | None:
    if (delay := _delay(Induction(start, n), claim, scope)) is None:
        return None
    values = [tidied(start + offset) for offset in range(delay + 1)]

    def beyond(ordered: Promise, scope: Scope) -> Promise | None:
        induction = Induction(values[-1], n)
        base = scope.prove(claim(values[-1]))
        step = base and _step(induction.step(claim), scope.assuming(induction.within))
        return base and step and induction.concluded(claim, ordered, base, step)

    def at(equation: Promise, scope: Scope) -> Promise | None:
        return conclusion(by_equal(claim, equation), scope.prove)

    return scope.by_first_values(claim(n), n, values, at, beyond)


def _delay(induction: Induction, claim: Lambda, scope: Scope) -> int | None:
    """After how many values the step seems to hold."""
    inside = scope.assuming(induction.within)
    step = expanded(induction.step(claim), inside).goal
    if not (balance := _balance(step, inside)) or has_sums(balance):
        return 0
    need = (EQ if head_of(arguments(step)[1]) is EQ else LE)(balance.left, balance.right)
    offset = induction.index - induction.low
    delay = last_failure(inside.sample(need, offset), need, offset)
    return int(delay) if delay <= MAX_DELAY else None


def _step(step: Term, scope: Scope) -> Promise | None:
    expansion = expanded(step, scope)
    if cases := open_cases(expansion.goal, scope):
        return expansion.restored(scope.by_cases(expansion.goal, cases, lambda _, inner: _step(expansion.goal, inner)))
    before, after = arguments(expansion.goal)
    signed = scope.assuming(*signs(expansion.goal, scope))
    if not (balance := _balance(expansion.goal, scope)):
        proof = signed.assuming(supposed(before)).directly(after)
        return expansion.restored(proof and proof.discharging(before))
    law = _carried(
        *arguments(before), *arguments(after), balance.left, balance.right, balance.rate, order=head_of(after)
    )
    return expansion.restored(conclusion(law, signed.directly, scope.prove, scope.prove))


def _balance(step: Term, scope: Scope) -> Balance | None:
    """A way to cancel the sums that both ends of the step have."""
    (a, b), (x, y) = map(arguments, arguments(step))
    if not (shared := [fold for fold in folds([a, b]) if fold in folds([x, y])]):
        return None
    empty: dict[Term, Term] = {fold: EMPTY[fold.head] for fold in shared}
    a1, b1, x1, y1 = (replaced(side, empty) for side in (a, b, x, y))
    a2, b2, x2, y2 = (replaced(side, empty | {shared[0]: Number(2)}) for side in (a, b, x, y))
    rate = over(y2 - y1 - (x2 - x1), b2 - b1 - (a2 - a1))
    context = scope.context(step)
    rate = ONE if alike(rate, ONE) else context.simplified(rate)
    if not alike(y - x + rate * (a - b), y1 - x1 + rate * (a1 - b1)):
        return None
    # A side that is a product is carried over whole, and then only the other one is left to compare.
    if alike(x1, rate * a1):
        return Balance(rate, rate * b1, y1)
    if alike(y1, rate * b1):
        return Balance(rate, x1, rate * a1)
    return Balance(rate, x1 - rate * a1, y1 - rate * b1)
