"""Global minima over the integers from 1 up, of functions whose values are balls."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache

from flint import arb

Function = Callable[[int, int], arb]
"""The value at m, to a number of digits."""

# Values that agree to the last of these count as equal, and the smaller m is taken.
DIGITS_LADDER = (10, 20, 60, 200, 1100)


def least_among(function: Function, candidates: Iterable[int]) -> int:
    """The candidate of least value, at as many digits as it takes to tell."""
    left = sorted(candidates)
    for digits in DIGITS_LADDER:
        if len(left) > 1:
            values = {m: function(m, digits) for m in left}
            left = [m for m in left if not any(values[m] > other for other in values.values())]
    return left[0]


def least_of_convex(function: Function, most: int) -> int:
    """The minimiser of a convex function, which is never evaluated beyond twice that."""
    function = cache(function)

    def falls_after(m: int) -> bool:
        return m < most and least_among(function, (m, m + 1)) > m

    low, high = 0, 1
    while falls_after(high):
        low, high = high, min(2 * high, most)
    return low + 1 + bisect_left(range(low + 1, high), True, key=lambda m: not falls_after(m))


def contenders(value: Callable[[int], arb], floor: Callable[[int, int], arb], slope: arb, most: int) -> list[int]:
    """Branch and bound: every m up to `most` at which `value` may be least, however many dips it has.

    `floor(a, b)` is at most the value anywhere between a and b, and `slope`·m is at most the value at m. Intervals are
    cut at multiples of powers of two, so that a floor may look as far again beyond b and find a value in its cache.
    """
    values = {1: value(1)}
    best = values[1].upper()
    undecided: list[tuple[arb, int, int]] = []

    def visit(m: int) -> None:
        nonlocal best
        values[m] = value(m)
        best = best.min(values[m].upper())

    def consider(a: int, b: int) -> None:
        if b - a > 1:
            bound = floor(a, b)
            heapq.heappush(undecided, (bound.lower() if bound.is_finite() else arb.neg_inf(), a, b))

    edge = 1
    while edge < most and not slope * edge > best:
        previous, edge = edge, min(2 * edge, most)
        visit(edge)
        consider(previous, edge)
    while undecided and not undecided[0][0] > best:
        _, a, b = heapq.heappop(undecided)
        middle = a + 2 ** ((b - a - 1).bit_length() - 1)
        visit(middle)
        consider(a, middle)
        consider(middle, b)
    return [m for m, found in values.items() if not found > best]
