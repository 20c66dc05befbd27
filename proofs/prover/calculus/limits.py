"""In place of limits, which the logic lacks: a value is not negative if it is at least −K·ε, however small ε is."""

from fractions import Fraction
from typing import NamedTuple

from proofs.kernel.terms import ABS, AND, LE, LT, MIN, Term, Var
from proofs.language.constants import INV, SQRT, implies
from proofs.prover.core import elementary
from proofs.prover.core.lazy_facts import Lemma, Promise

NEAR = Fraction(1, 100)


def before(start: Term, end: Term, direction: int) -> Term:
    return LT(start, end) if direction > 0 else LT(end, start)


class Approach(NamedTuple):
    """A point that moves away from x, against `direction`, towards a place or else to infinity.

    The variable y is its distance from the place, or the point itself.
    """

    place: Term | None
    direction: int
    x: Term
    y: Term

    @property
    def point(self) -> Term:
        return self.y if self.place is None else self.place + self.direction * self.y

    @property
    def on_the_way(self) -> Term:
        """That the point has left x, and is well on its way."""
        y = self.y
        advanced = LE(1, -self.direction * y) if self.place is None else AND(LT(0, y), LE(y, NEAR))
        return AND(before(self.point, self.x, self.direction), advanced)

    def floor(self, value: Term, scale: Term) -> Term:
        """That a value is above a bound that rises to 0 on the way."""
        if self.place is None:
            return LE(-scale, -self.direction * self.y * value)
        return LE(-scale * SQRT(self.y), value)

    def raised(self, lower: Term, value: Term, scale: Term) -> Promise:
        """On the way, a value is above the floor if a lower one is."""
        return self._instance(_raised, self.y, lower, value, scale)

    def nonnegative(self, y: Var, value: Term, scale: Term, above: Promise, *ordered: Promise) -> Promise:
        """0 ≤ value, if it is `above` the floor all the way. `ordered` says that a finite place is before x."""
        far = above.discharging(self.on_the_way).for_all(y).at(_far_enough(self, value, scale))
        return self._instance(_vanishing, value, scale).given(far, *ordered)

    def _instance(self, lemma: Lemma, *values: Term) -> Promise:
        place, is_finite = self.place or self.x, self.place is not None
        return lemma(self.x, place, *values, direction=self.direction, is_finite=is_finite)


def _root(value: Term, scale: Term) -> Term:
    return -value * INV(1 + ABS(scale))


def _far_enough(way: Approach, value: Term, scale: Term) -> Term:
    """A value of y at which the floor is above a negative value."""
    if way.place is None:
        return -way.direction * (1 + ABS(way.x) + ABS(scale) * INV(-value))
    half_way, root = Fraction(way.direction, 2) * (way.x - way.place), _root(value, scale)
    return MIN(MIN(half_way, NEAR), root * root)


def _raises(x: Term, a: Term, y: Term, u: Term, v: Term, k: Term, *, direction: int, is_finite: bool) -> Term:
    way = Approach(a if is_finite else None, direction, x, y)
    return implies(way.on_the_way, way.floor(u, k), LE(u, v), way.floor(v, k))


def _vanishes(x: Term, a: Term, v: Term, k: Term, *, direction: int, is_finite: bool) -> Term:
    way = Approach(a if is_finite else None, direction, x, x)
    way = way._replace(y=_far_enough(way, v, k))
    return implies(implies(way.on_the_way, way.floor(v, k)), *[before(a, x, direction)] * is_finite, LE(0, v))


def _why_it_vanishes(x: Term, a: Term, v: Term, k: Term, *, direction: int, is_finite: bool) -> list[Promise]:
    if not is_finite:
        return [elementary.inverse(-v)]
    y, root = _far_enough(Approach(a, direction, x, x), v, k), _root(v, k)
    return [_shrunk(v, k), _under_root(y, root, v, k)]


_raised = Lemma(_raises)
_vanishing = Lemma(_vanishes, _why_it_vanishes)
_shrunk = Lemma(
    lambda v, k: implies(
        LT(v, 0), AND(AND(LT(0, _root(v, k)), LT(0, _root(v, k) * _root(v, k))), LT(v, -ABS(k) * _root(v, k)))
    ),
    lambda v, k: [elementary.inverse(1 + ABS(k))],
)
_under_root = Lemma(
    lambda y, z, v, k: implies(LT(0, y), LT(0, z), LE(y, z * z), LT(v, -ABS(k) * z), LT(v, -k * SQRT(y))),
    lambda y, z, v, k: [elementary.square_root(y)],
)
