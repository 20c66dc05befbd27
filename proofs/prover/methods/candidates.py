"""The lemma instances that might help with a goal, and which spurious points each would rule out."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from proofs.axioms import calculus
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Number, Term, Var
from proofs.language.constants import EXP, LOG, PI, total
from proofs.language.structure import arguments, head_of, is_comparison, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.calculus import exp_enclosures, textbook_bounds
from proofs.prover.core import elementary, laws
from proofs.prover.core.budget import APPROXIMATE
from proofs.prover.core.function_facts import Array
from proofs.prover.core.lazy_facts import Promise, kept
from proofs.prover.numeric.floats import ROUNDING, Sample, Value

MAX_EXPONENTS, MAX_POINT = 8, 200

_QUANTILES, _DIGITS = (0.02, 0.15, 0.3, 0.5, 0.7, 0.85, 0.98), (2, 3, 4, 6, 9, 12)
_x = Var("x")
_SCALES = {Fraction(1): 0.0, Fraction(2): 1.0, Fraction(1, 2): 1.0}  # With what each adds to the cost.


class Candidates(NamedTuple):
    """Lemmas of one kind, a row each."""

    costs: Array  # A guess at how much each burdens the solver.
    rules_out: Array  # A column for each spurious point.
    lemma: Callable[[int], Promise]


class Pool:
    """`exponents` are the terms a for which the problem holds exp(a), and `terms` is all that occurs in it."""

    def __init__(self, context: Context, exponents: Sequence[Term], terms: Sequence[Term]) -> None:
        self._context, self._exponents, self._terms = context, exponents[:MAX_EXPONENTS], terms

    @np.errstate(all="ignore")
    def cover(self, spurious: Sample, allowance: int) -> list[Promise] | None:
        """At most `allowance` lemmas that together rule out every point, chosen greedily."""
        symbolic = [*self._combinations(spurious), *self._listed(spurious)]
        # A point that few lemmas rule out tells most about which are needed.
        weights = 1 / np.sqrt(1 + sum((kind.rules_out.sum(axis=0) for kind in symbolic), np.zeros(spurious.size)))
        left, chosen = np.ones(spurious.size, bool), list[tuple[Candidates, int]]()
        while left.any():
            kinds, shares = [*symbolic, *self._numeric(spurious, left)], weights * left / (weights @ left)
            merits = [_merit(kind.rules_out @ shares) / kind.costs for kind in kinds]
            if len(chosen) >= allowance or not any(map(np.any, merits)):
                return None
            kind, merit = max(zip(kinds, merits, strict=True), key=lambda pair: pair[1].max(initial=0))
            chosen.append((kind, int(merit.argmax())))
            left &= ~kind.rules_out[chosen[-1][1]]
        for position in reversed(range(len(chosen) - 1)):
            others = chosen[:position] + chosen[position + 1 :]
            if np.any([kind.rules_out[row] for kind, row in others], axis=0).all():
                chosen = others
        return [kind.lemma(row) for kind, row in chosen]

    def _combinations(self, spurious: Sample) -> Iterator[Candidates]:
        """A tangent of one exponential at another, or an order between two, is a fact about a single difference."""
        if not self._exponents:
            return
        exponents = [*self._exponents, LOG(2)]
        rows, costs = _coefficients(len(self._exponents))
        x, exp_x = _combined(spurious, exponents, rows)
        points = Sample({_x: x, EXP(_x): exp_x}, len(rows))
        for shape, cost in ((elementary.exp_side_of_one, 1), (elementary.exp_above_line, 1.2)):
            fails = points.truth(shape(_x).claim).fails
            yield Candidates(cost + costs, fails, partial(_instance, shape, rows, exponents))
        simple = costs <= 1
        points = points.only(simple)
        for bound, cost in textbook_bounds.EXPONENTIAL if self._context.budget.level >= APPROXIMATE else ():
            fails, at = points.truth(bound(_x).claim).fails, partial(bound, search=self._context.search)
            yield Candidates(cost + costs[simple], fails, partial(_instance, at, rows[simple], exponents))

    def _numeric(self, spurious: Sample, left: Array) -> Iterator[Candidates]:
        """Tangents with rational coefficients, near the points that are left."""
        for exponent in self._exponents:
            x, dx, y, dy = (
                np.broadcast_to(part, spurious.size)
                for term in (exponent, EXP(exponent))
                for part in spurious.value(term)
            )
            # Of the two coordinates, the tangent must touch the curve at the one that is right.
            values = (np.log(y) if _is_logarithm(exponent) else x)[left]
            values = np.sort(values[np.isfinite(values)].clip(-MAX_POINT, MAX_POINT))
            if not len(values):
                continue
            place, digits, sign = (axis.reshape(-1, 1) for axis in np.meshgrid(_QUANTILES, _DIGITS, (1, -1)))
            point = values[(len(values) * place).astype(int)]
            if not isinstance(exponent, Number):
                point = np.round(point * 10.0 ** (digits - 1)) / 10.0 ** (digits - 1)
            unit = 10 ** (np.floor(sign * point / np.log(10)) + 1 - digits)
            low = np.floor(np.exp(sign * point) * (1 - 10.0 ** -(digits + 1)) / unit) * unit
            rules_out = low * (1 + sign * (x - point) - dx) > y**sign * (1 + dy / y + 10 * ROUNDING)
            if not exponent.free:  # A constant is enclosed from both sides at once.
                rules_out = (rules_out.reshape(-1, 2, spurious.size).any(axis=1)).repeat(2, axis=0) & (digits > 2)
            costs = (3.5 if exponent.free else 0.5) + digits[:, 0] / 5
            yield Candidates(costs, rules_out, partial(_tangent, exponent, point, digits, sign))

    def _listed(self, spurious: Sample) -> Iterator[Candidates]:
        digits = [(1, kept(calculus.pi_digits))] * (PI in self._terms)
        normal = textbook_bounds.on_normal(self._terms, self._context.budget.level, self._context.search)
        if listed := [*digits, *normal, *self._whole(spurious)]:
            costs, promises = zip(*listed, strict=True)
            fails = [spurious.fails(promise.claim) for promise in promises]
            yield Candidates(np.array(costs), np.array(fails), promises.__getitem__)

    def _whole(self, spurious: Sample) -> Iterator[tuple[float, Promise]]:
        """No integer lies between two neighbours."""
        for term in self._terms:
            if is_comparison(term) and all(side.sort == INT for side in arguments(term)):
                yield 0.2, elementary.integer_gap(*arguments(term))
                yield 0.2, elementary.integer_gap(*arguments(term)[::-1])
        integers = [term for term in self._terms if term.sort == INT and term in spurious.given]
        for first, second in combinations(integers, 2):
            yield from (
                (2.5, elementary.integer_gap(a, b)) for a, b in ((first, second), (second, first), (first, -second))
            )
        for term in integers:
            value = spurious.value(term).middle
            if value.size and abs(value.flat[0]) < 2**50:
                yield 3 + np.log10(1 + abs(value.flat[0])), elementary.integer_gap(term, int(np.floor(value.flat[0])))


def _merit(share: Array) -> Array:
    """Missing even a few points means another lemma, so the last ones count most."""
    return share / (1.25 - share)


def _tangent(exponent: Term, points: Array, digits: Array, signs: Array, row: int) -> Promise:
    precision, sign = int(digits[row, 0]), int(signs[row, 0])
    point = Fraction(f"{points[row, 0]:.{precision - 1}f}")
    if isinstance(exponent, Number) and abs(exponent.value) <= MAX_POINT:
        point = exponent.value
    sides = [exp_enclosures.tangent(side * exponent, side * point, precision) for side in (sign, -sign)]
    return sides[0] if exponent.free else laws.both(*sides)


def _is_logarithm(exponent: Term) -> bool:
    return any(head_of(term) is LOG for term in subterms([exponent]))


@cache
def _coefficients(count: int) -> tuple[Array, Array]:
    """Small combinations of one or two exponents and log 2."""
    rows, costs = [], []
    signed = [(sign * scale, cost) for scale, cost in _SCALES.items() for sign in (1, -1)]
    for size in (1, 2):
        for places, scales, doubling in product(
            combinations(range(count), size), product(signed, repeat=size), (0, 1, -1)
        ):
            cost = sum(cost for _, cost in scales) + (size - 1) / 2 + 3 * abs(doubling)
            if cost <= 3.5:
                chosen = dict(zip(places, (scale for scale, _ in scales), strict=True))
                rows.append([*(chosen.get(place, Fraction(0)) for place in range(count)), Fraction(doubling)])
                costs.append(cost)
    return np.array(rows, dtype=float), np.array(costs)


def _combined(spurious: Sample, exponents: Sequence[Term], rows: Array) -> tuple[Value, Value]:
    """The value of each combination at each point, and of its exponential."""

    def table(terms: Sequence[Term]) -> Value:
        values = [spurious.value(term) for term in terms]
        return Value(*(np.array([np.broadcast_to(v[part], spurious.size) for v in values]) for part in (0, 1)))

    (a, da), (b, db) = table(exponents), table([EXP(exponent) for exponent in exponents])
    with np.errstate(all="ignore"):
        logarithm, error = np.log(b), db / b + ROUNDING * (1 + abs(np.log(b)))
        usable = np.isfinite(a + da + logarithm + error)
        lost = np.where(abs(rows) @ ~usable, np.nan, 0)
        a, da, logarithm, error = (np.where(usable, part, 0) for part in (a, da + ROUNDING * abs(a), logarithm, error))
        exponential = np.exp(rows @ logarithm) + lost
        return Value(rows @ a + lost, abs(rows) @ da), Value(exponential, exponential * (abs(rows) @ error))


def _instance(shape: Callable[[Term], Promise], rows: Array, exponents: Sequence[Term], row: int) -> Promise:
    return shape(
        total([Fraction(scale) * exponent for scale, exponent in zip(rows[row], exponents, strict=True) if scale])
    )
