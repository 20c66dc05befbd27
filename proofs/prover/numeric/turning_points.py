"""Short decimals on both sides of a point at which a positive function of one variable turns."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from proofs.kernel.terms import LT, Term
from proofs.prover.core.function_facts import Array
from proofs.prover.numeric.floats import Sample, exactly

GRID, ZOOMS, MAX_DIGITS, MAX_TURNS = 100, 6, 10, 6


class Bracket(NamedTuple):
    low: Fraction
    high: Fraction
    steepness: Fraction  # A loose bound on the slope in between. Even at this rate the function could not reach 0.
    is_minimum: bool


def brackets(body: Term, slope: Term, t: Term, points: Array) -> Iterator[Bracket]:
    """One for each turn among the points, unless the function comes too near to 0 there."""

    def at(values: Array) -> Sample:
        return Sample({t: exactly(values)}, len(values))

    def turns(values: Array) -> list[Array]:
        there = at(values)
        signs = there.holds(LT(0, slope)).astype(int) - there.holds(LT(slope, 0))
        values, signs = values[signs != 0], signs[signs != 0]
        return [values[i : i + 2] for i in np.flatnonzero(np.diff(signs))]

    for ends in turns(np.unique(points))[:MAX_TURNS]:
        for _ in range(ZOOMS):
            ends = next(iter(turns(np.linspace(ends[0], ends[1], GRID))), ends)
        centre = float(ends.mean())
        for digits in range(MAX_DIGITS):
            width = Fraction(10) ** (math.floor(math.log10(abs(centre) or 1)) - digits)
            low = (round(centre / width) - 1) * width
            there = at(np.linspace(float(low), float(low + 2 * width), GRID))
            heights, rates = (np.broadcast_to(there.value(term).middle, GRID) for term in (body, slope))
            steepest = abs(rates).max()
            if rates[0] * rates[-1] < 0 and heights.min() > 12 * steepest * width and there.holds(LT(0, body)).all():
                yield Bracket(low, low + 2 * width, Fraction(f"{3 * steepest:.0e}"), rates[0] < 0)
                break
