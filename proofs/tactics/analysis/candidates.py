"""The lemma instances that might help with a goal, and which spurious points each would rule out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from proofs.axioms import calculus
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Number, Term, Var
from proofs.language.constants import EXP, LOG, PHI, PI, total
from proofs.language.structure import arguments, head_of, subterms
from proofs.tactics.analysis import bounds, enclosures, lemmas
from proofs.tactics.analysis.budget import APPROXIMATE
from proofs.tactics.analysis.floats import ROUNDING, Array, Points, Value
from proofs.tactics.analysis.promises import Lemma, Promise, kept
from proofs.tactics.analysis.quotients import is_comparison
from proofs.tactics.analysis.sampling import Sample

if TYPE_CHECKING:
    from proofs.tactics.analysis.setting import Setting

MAX_EXPONENTS, MAX_POINT = 8, 200

_x = Var("x")
_SCALES = {Fraction(1): 0.0, Fraction(2): 1.0, Fraction(1, 2): 1.0}  # With what each adds to the cost.


class Candidate(NamedTuple):
    cost: float  # A guess at how much it burdens the solver.
    rules_out: Array
    promise: Callable[[], Promise]


class Pool:
    """`exponents` are the terms a for which the problem holds exp(a), and `terms` is all that occurs in it."""

    def __init__(self, setting: Setting, exponents: Sequence[Term], terms: Sequence[Term]) -> None:
        self._setting, self._exponents, self._terms = setting, exponents[:MAX_EXPONENTS], terms

    @np.errstate(all="ignore")
    def best(self, spurious: Sample) -> Promise | None:
        best = max(self._candidates(spurious), key=lambda c: merit(c.rules_out, c.cost), default=None)
        return best.promise() if best and best.rules_out.any() else None

    def _candidates(self, spurious: Sample) -> Iterator[Candidate]:
        yield from self._combinations(spurious)
        yield from self._numeric(spurious)
        for cost, promise in (*self._normal(), *self._whole(spurious)):
            yield Candidate(cost, spurious.fails(promise.claim), partial(lambda known: known, promise))

    def _combinations(self, spurious: Sample) -> Iterator[Candidate]:
        """A tangent of one exponential at another, or an order between two, is a fact about a single difference."""
        if not self._exponents:
            return
        exponents = [*self._exponents, LOG(2)]
        rows, costs = _coefficients(len(self._exponents))
        x, exp_x = _combined(spurious, exponents, rows)
        shapes: list[tuple[Lemma, float, bool]] = [
            (lemmas.exp_side_of_one, 1, True),
            (lemmas.exp_above_line, 1.2, True),
        ]
        if self._setting.budget.level >= APPROXIMATE:
            shapes += [(approximation, cost, False) for approximation, cost in bounds.EXPONENTIAL]
        for shape, cost, is_basic in shapes:
            chosen = np.flatnonzero((costs <= 1) | is_basic)
            points = Points({_x: x, EXP(_x): exp_x}, {}).only(chosen)
            fails = points.truth(shape(_x).claim).fails
            for row in np.argsort(-merit(fails, cost + costs[chosen]), kind="stable")[:1]:
                yield Candidate(
                    cost + costs[chosen[row]], fails[row], partial(_instance, shape, rows[chosen[row]], exponents)
                )

    def _numeric(self, spurious: Sample) -> Iterator[Candidate]:
        """Tangents with rational coefficients, where the spurious points are."""
        for exponent in self._exponents:
            (x, dx), (y, dy) = (spurious.points.value(term) for term in (exponent, EXP(exponent)))
            # Of the two coordinates, the tangent must touch the curve at the one that is right.
            values = np.atleast_1d(np.log(y) if _is_logarithm(exponent) else x)
            values = np.sort(values[np.isfinite(values)].clip(-MAX_POINT, MAX_POINT))
            places = values[len(values) * np.array([1, 3, 5, 7, 9]) // 10] if len(values) else []
            precisions = (2, 3, 4) if exponent.free and spurious.size > 4 else (2, 3, 4, 6, 9, 12)
            points = {(Fraction(f"{place:.{digits - 1}f}"), digits) for place, digits in product(places, precisions)}
            if isinstance(exponent, Number) and abs(exponent.value) <= MAX_POINT:
                points = {(exponent.value, digits) for digits in precisions}
            for (point, digits), sign in product(sorted(points), (1, -1)):
                low, offset = float(enclosures.lower_bound(sign * point, digits)), sign * (x - float(point))
                rules_out = low * (1 + offset - dx) > y**sign * (1 + dy / y + 10 * ROUNDING)
                promise = partial(enclosures.tangent, sign * exponent, sign * point, digits)
                yield Candidate((2 if exponent.free else 0.5) + digits / 5, np.atleast_1d(rules_out), promise)

    def _normal(self) -> Iterator[tuple[float, Promise]]:
        points = [arguments(term)[0] for term in self._terms if head_of(term) is PHI]
        if PI in self._terms:
            yield 1, kept(calculus.pi_digits)
        for point, sign, (bound, cost, level) in product(points, (1, -1), bounds.NORMAL):
            if self._setting.budget.level >= level:
                yield cost, bound(sign * point)
        for (first, second), sign in product(combinations(points, 2), (1, -1)):
            yield 1, bounds.phi_order(first, sign * second)

    def _whole(self, spurious: Sample) -> Iterator[tuple[float, Promise]]:
        """No integer lies between two neighbours."""
        for term in self._terms:
            if is_comparison(term) and all(side.sort == INT for side in arguments(term)):
                yield 0.2, lemmas.integer_gap(*arguments(term))
                yield 0.2, lemmas.integer_gap(*arguments(term)[::-1])
        integers = [term for term in self._terms if term.sort == INT and term in spurious.points.given]
        for first, second in combinations(integers, 2):
            yield from (
                (2.5, lemmas.integer_gap(a, b)) for a, b in ((first, second), (second, first), (first, -second))
            )
        for term in integers:
            value = spurious.points.value(term).middle
            if value.size and abs(value.flat[0]) < 2**50:
                yield 3 + np.log10(1 + abs(value.flat[0])), lemmas.integer_gap(term, int(np.floor(value.flat[0])))


def merit(rules_out: Array, cost: Any) -> Any:
    """Missing even a few points means another lemma, so the last ones count most."""
    share = rules_out.mean(axis=-1)
    return share / (1.25 - share) / cost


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
        values = [spurious.points.value(term) for term in terms]
        return Value(*(np.array([np.broadcast_to(v[part], spurious.size) for v in values]) for part in (0, 1)))

    (a, da), (b, db) = table(exponents), table([EXP(exponent) for exponent in exponents])
    with np.errstate(all="ignore"):
        logarithm, error = np.log(b), db / b + ROUNDING * (1 + abs(np.log(b)))
        usable = np.isfinite(a + da + logarithm + error)
        lost = np.where(abs(rows) @ ~usable, np.nan, 0)
        a, da, logarithm, error = (np.where(usable, part, 0) for part in (a, da + ROUNDING * abs(a), logarithm, error))
        exponential = np.exp(rows @ logarithm) + lost
        return Value(rows @ a + lost, abs(rows) @ da), Value(exponential, exponential * (abs(rows) @ error))


def _instance(shape: Lemma, row: Array, exponents: Sequence[Term]) -> Promise:
    return shape(total([Fraction(scale) * exponent for scale, exponent in zip(row, exponents, strict=True) if scale]))
