"""Arithmetic that stays rational while it can, and otherwise encloses the result in an Arb ball.

Arguments must lie in the function's domain. Balls are computed at flint's current precision.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq, fmpz

Real = Fraction | arb

MAX_BITS = 50_000  # A longer rational becomes a ball, so that a tower of powers needs little memory.


def enclosure(x: Real) -> arb:
    return x if isinstance(x, arb) else arb(fmpq(x.numerator, x.denominator))


def signs(x: Real) -> set[int]:
    """The signs that x may have. Arb's comparisons are true only when they are certain."""
    ruled_out = {-1: x >= 0, 0: x > 0 or x < 0, 1: x <= 0}
    return {sign for sign, impossible in ruled_out.items() if not impossible}


def _bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _bounded(x: Fraction) -> Real:
    return x if _bits(x) <= MAX_BITS else enclosure(x)


def _is(x: Real, number: int | Fraction) -> bool:
    return isinstance(x, Fraction) and x == number


def add(x: Real, y: Real) -> Real:
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        return _bounded(x + y)
    return enclosure(x) + enclosure(y)


def multiply(x: Real, y: Real) -> Real:
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        return _bounded(x * y)
    return Fraction(0) if _is(x, 0) or _is(y, 0) else enclosure(x) * enclosure(y)


def subtract(x: Real, y: Real) -> Real:
    return add(x, -y)


def maximum(x: Real, y: Real) -> Real:
    order = signs(subtract(x, y))
    return x if -1 not in order else y if 1 not in order else enclosure(x).max(enclosure(y))


def floor(x: Real) -> Real:
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    if not abs(x) < arb(2) ** MAX_BITS:
        return x + arb(0, 1)
    whole = x.floor().unique_fmpz()
    return x.floor() if whole is None else Fraction(int(whole))


def _root(x: Fraction, degree: int) -> Fraction | None:
    """The root of x > 0, if it is rational."""
    if degree > _bits(x):
        return None
    root = Fraction(int(fmpz(x.numerator).root(degree)), int(fmpz(x.denominator).root(degree)))
    return root if root**degree == x else None


def power(x: Real, y: Real) -> Real:
    if _is(y, 0) or _is(x, 1):
        return Fraction(1)
    if _is(x, 0):
        return Fraction(0) if y > 0 else arb(0, 1)
    if isinstance(y, Fraction):
        if x < 0:
            return multiply(Fraction(-1 if y % 2 else 1), power(-x, y))
        if isinstance(x, Fraction) and (root := _root(x, y.denominator)) and abs(y) * _bits(x) <= MAX_BITS:
            return root**y.numerator
        if not x > 0 and y.denominator == 1 and y > 0:  # Arb's own power of a ball round zero is nan.
            return arb(0, enclosure(x).abs_upper() ** y.numerator)
    return (enclosure(y) * enclosure(x).log()).exp()


def exact_logarithm(x: Real, base: Real, *, guess: arb) -> Real:
    """The logarithm of x to a base, if it is a whole number, and otherwise the ball `guess` that encloses it."""
    whole = guess.unique_fmpz() if abs(guess) < MAX_BITS else None
    if whole is not None and isinstance(x, Fraction) and _is(power(base, Fraction(int(whole))), x):
        return Fraction(int(whole))
    return guess


def square_root(x: Real) -> Real:
    if isinstance(x, Fraction) and (root := x if x in (0, 1) else _root(x, 2)) is not None:
        return root
    return enclosure(x).nonnegative_part().sqrt()


def factorial(n: Real) -> Real:
    if isinstance(n, Fraction) and n * _bits(n) <= MAX_BITS:
        return Fraction(math.factorial(n.numerator))
    return (enclosure(n) + 1).gamma()


def binomial(n: Real, k: Real) -> Real:
    rest = subtract(n, k)
    if k < 0 or rest < 0:
        return Fraction(0)
    if isinstance(k, Fraction) and isinstance(rest, Fraction) and min(k, rest) * _bits(k + rest) <= MAX_BITS:
        return Fraction(math.comb(int(k + rest), int(k)))
    # 1/Γ vanishes at 0, −1, …, so this holds for whole k of any size.
    return enclosure(factorial(n)) * (enclosure(k) + 1).rgamma() * (enclosure(rest) + 1).rgamma()


def normal_cdf(x: arb) -> arb:
    z = -x / arb(2).sqrt()
    # Far out, Arb's bound on the slope of erfc is much too wide. The function is monotone, so the ends will do.
    return (z.lower().erfc().union(z.upper().erfc()) if z > 1000 and z.is_finite() else z.erfc()) / 2


def rational_at(at: int, value: int | Fraction, function: Callable[[arb], arb]) -> Callable[[Real], Real]:
    """A function with one well-known rational value."""
    return lambda x: Fraction(value) if _is(x, at) else function(enclosure(x))


def rough_power(x: arb, y: arb) -> arb:
    return (y * x.log()).exp() if x > 0 else x**y if abs(y) < 2**30 else arb.nan()


def rough_factorial(n: arb) -> arb:
    return (n + 1).gamma() if n > -0.5 and n.contains_integer() else arb.nan()


def rough_root(x: arb) -> arb:
    return x.sqrt() if x < 0 else x.nonnegative_part().sqrt()
