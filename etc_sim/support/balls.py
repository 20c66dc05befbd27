"""Arb balls: making them, summing series of them, and reading off certified digits."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from flint import arb, ctx, fmpq  # noqa: TID251

GUARD_DIGITS = 4
_PRECISION_IN_USE = threading.RLock()


def bits(digits: int) -> int:
    return math.ceil(digits * math.log2(10))


@contextmanager
def working_bits(count: int) -> Iterator[None]:
    """Arb's precision is one setting for the whole process, so threads take turns with it."""
    with _PRECISION_IN_USE, ctx.workprec(count):
        yield


def precision(digits: int, spare_bits: int = 0) -> AbstractContextManager[None]:
    """Working precision for `digits` digits after long sums have lost some, and `spare_bits` more."""
    return working_bits(bits(digits + GUARD_DIGITS) + 40 + spare_bits)


def tolerance(digits: int) -> arb:
    """The relative error that one approximation may add to a result with `digits` digits."""
    return arb(2) ** -bits(digits + GUARD_DIGITS)


def ball(number: Fraction) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def certified(value: arb, digits: int) -> Decimal:
    """`digits` significant digits, wrong by less than one unit in the last. Below Decimal's range that gives 0."""
    if value.is_zero():
        return Decimal(0)
    if not value.is_finite() or value.rel_accuracy_bits() < bits(digits + 1):
        raise ArithmeticError(f"{value} does not certify {digits} digits")
    middle, _, exponent = value.mid_rad_10exp(digits + GUARD_DIGITS)
    if exponent < MIN_EMIN:
        return Decimal(0)
    return Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX).create_decimal(f"{middle}e{exponent}")


def sum_outward(term: Callable[[int], tuple[arb, arb]], start: int, support: range | None, digits: int) -> arb:
    """Sum a non-negative series over `support` (None for all integers), from `start` in both directions.

    `term` gives a term and a cap on it. The caps must be log-concave: once one is r < 1 times the one before, all that
    follow add up to at most r/(1 − r) times it, which goes into the ball. A start near the peak only saves time.
    """
    negligible = tolerance(digits)
    total, first_cap = term(start)
    for step in (1, -1):
        index, previous = start + step, first_cap
        while support is None or index in support:
            value, cap = term(index)
            total += value
            if not total.is_finite():
                raise ArithmeticError("a series has lost all its accuracy")
            if cap < negligible * total and cap < previous:
                rest = cap * cap / (previous - cap)
                if rest < negligible * total:
                    total += rest.union(arb(0))
                    break
            index, previous = index + step, cap
    return total


def pooled_mean(own: Fraction, descending: list[Fraction]) -> Fraction:
    """The level at which an arm most likely overtakes the rest: the average of it and those that must come down."""
    total, count = own, 1
    for rival in descending:
        if rival * count <= total:
            break
        total, count = total + rival, count + 1
    return total / count
