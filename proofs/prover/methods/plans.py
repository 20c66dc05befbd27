"""Where a function seems not to be negative, and how it seems to go on from there. Floats choose all of this."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from proofs.kernel.terms import LE, LT, OR, Term
from proofs.language.structure import head_of
from proofs.prover.calculus.limits import NEAR, Approach, before
from proofs.prover.core import laws
from proofs.prover.core.function_facts import Array
from proofs.prover.methods import anchors
from proofs.prover.methods.divisors import Function
from proofs.prover.numeric.floats import Sample, exactly
from proofs.prover.numeric.turning_points import Bracket, brackets

# What each feature adds to a plan's cost, beside the difficulty of its function.
OPEN_SIDE, NO_TOUCH, LIMIT, ARCH, MINIMUM, MAXIMUM = 2.5, 1.5, 2, 1.5, 6, 8


class Anchor(NamedTuple):
    place: Term | None  # None is infinity.
    is_limit: bool


INFINITY = Anchor(None, True)


@dataclass(frozen=True, eq=False)
class Plan:
    """In each direction in `sides` the function grows away from the anchor: for good, or to fall to another anchor."""

    function: Function
    anchor: Anchor | Bracket
    sides: Mapping[int, Anchor | None]
    cost: float

    @property
    def is_roundabout(self) -> bool:
        """Whether it takes more than a value and the sign of a slope."""
        if isinstance(self.anchor, Bracket):
            return True
        return any(self.sides.values()) or (self.anchor.is_limit and self.anchor.place is not None)


def cheapest_first(simplest: Iterable[Function], written: Term) -> Iterator[Plan]:
    """No plan costs less than its function's difficulty, so a harder function is studied only when its turn comes."""
    waiting: list[Plan] = []
    for function in simplest:
        while waiting and waiting[0].cost <= function.difficulty:
            yield waiting.pop(0)
        waiting = sorted([*waiting, *_plans(function, written)], key=lambda plan: plan.cost)
    yield from waiting


def _plans(function: Function, written: Term) -> Iterator[Plan]:
    context, x, sample = function.context, function.x, function.context.sample
    is_strict = head_of(function.goal) is LT
    ends = _distinct(function, anchors.ends(context, x))
    turns = _distinct(function, anchors.zeros(context, function.slope_at(x), x))
    places = [*ends, *turns, *anchors.special(context, [written, function.goal], x)]
    if is_strict:  # A strict bound in the limit is reached in two steps.
        places += [x + 1, *(Fraction(1, 2) * (x + end) for end in ends if _is_undefined(function, sample, end))]
    for place in [*_distinct(function, places), None]:
        parts = {d: sample if place is None else sample.only(sample.holds(before(place, x, d))) for d in (1, -1)}
        parts = {direction: part for direction, part in parts.items() if part.size}
        anchor = INFINITY if place is None else Anchor(place, _is_undefined(function, sample, place))
        sides: dict[int, Anchor | None] = {}
        for direction, part in parts.items():
            if not _is_nonnegative(function, part, anchor, direction):
                continue
            if _rises(function, part, anchor, direction):
                sides[direction] = None
            elif place is not None and (other := _arch(function, part, anchor, direction, ends)):
                sides[direction] = other
        if place is None:
            yield from (Plan(function, anchor, {d: None}, function.difficulty + LIMIT) for d in sides)
        elif sides or (len(parts) == 2 and place in turns):
            cost = OPEN_SIDE * (len(parts) - len(sides)) + ARCH * any(sides.values())
            cost += LIMIT if anchor.is_limit else NO_TOUCH * bool(sample.holds(LT(0, function.at(place))).any())
            yield Plan(function, anchor, sides, function.difficulty + cost)
    if not (function.parameters or function.granted):
        found = brackets(function.body, function.rate, function.t, _values(sample, x))
        if bracket := max(found, key=lambda bracket: bracket.is_minimum, default=None):
            yield Plan(function, bracket, {}, function.difficulty + (MINIMUM if bracket.is_minimum else MAXIMUM))


def is_level(function: Function, anchor: Anchor) -> bool:
    """Whether the slope seems to be 0 at an anchor."""
    if anchor.place is None:
        return False
    sample, rate = function.context.sample, function.slope_at(anchor.place)
    return bool(sample.is_finite(rate).any()) and not sample.holds(OR(LT(0, rate), LT(rate, 0))).any()


def _values(sample: Sample, term: Term) -> Array:
    return np.broadcast_to(sample.value(term).middle, sample.size)


def _distinct(function: Function, places: Iterable[Term]) -> list[Term]:
    context, found = function.context, dict[bytes, Term]()
    for place in places:
        values = _values(context.sample, place)
        if not np.isnan(values).any() and np.isfinite(values).mean() > 0.5:  # It may overflow here and there.
            found.setdefault((np.round(values[:20], 9) + 0).tobytes(), place)
    return [laws.right(context.simplest(place)) for place in found.values()]


def _is_undefined(function: Function, sample: Sample, place: Term) -> bool:
    return bool(sample.is_finite(function.at(place)).mean() <= 0.5)


def _with(sample: Sample, variable: Term, values: Array) -> Sample:
    return Sample({**sample.given, variable: exactly(values)}, sample.size, sample.solved)


def _is_nonnegative(function: Function, sample: Sample, anchor: Anchor, direction: int) -> bool:
    if anchor.place is not None and not anchor.is_limit:
        return anchor.place is function.granted or not sample.refutes(LE(0, function.at(anchor.place)))
    if head_of(function.goal) is LT:
        return False
    way, nearness = Approach(anchor.place, direction, function.x, function.t), np.geomspace(1, 1e-12, sample.size)
    there = _with(sample, function.t, -direction / nearness if anchor.place is None else float(NEAR) * nearness)
    return not there.only(there.holds(way.on_the_way)).refutes(way.floor(function.at(way.point), function.scale))


def _on_the_way(function: Function, sample: Sample, anchor: Anchor, direction: int) -> Iterator[Sample]:
    """The sample, with t at points between the anchor and x."""
    here = _values(sample, function.x)
    if anchor.place is None:
        starts = [here - direction * far * (1 + abs(here)) for far in (0.5, 5)]
    else:
        starts = [_values(sample, anchor.place)]
    shares = (1, np.random.default_rng(0).random(sample.size) ** 3)
    points = [start + share * (here - start) for start in starts for share in shares]
    return (_with(sample, function.t, values) for values in points)


def _rises(function: Function, sample: Sample, anchor: Anchor, direction: int) -> bool:
    rate = direction * function.rate
    on_the_way = _on_the_way(function, sample, anchor, direction)
    return all(there.is_finite(rate).any() and not there.refutes(LE(0, rate)) for there in on_the_way)


def _arch(function: Function, sample: Sample, anchor: Anchor, direction: int, ends: list[Term]) -> Anchor | None:
    """The far end of the range, if the function seems to rise from the anchor and then fall to it."""
    x = function.x
    ahead = [end for end in ends if not sample.holds(before(end, x, direction)).any() and end is not anchor.place]
    place = min(ahead, key=lambda end: direction * _values(sample, end)[0], default=None)
    other = INFINITY if place is None else Anchor(place, _is_undefined(function, sample, place))
    if not _is_nonnegative(function, sample, other, -direction):
        return None

    def falls(start: Anchor, way: int) -> Array:
        rate = way * function.rate
        return reduce(np.logical_or, (there.holds(LT(rate, 0)) for there in _on_the_way(function, sample, start, way)))

    behind, beyond = falls(anchor, direction), falls(other, -direction)
    return other if beyond.any() and not (behind & beyond).any() else None
