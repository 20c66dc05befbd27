"""The term that each operation and function stands for. Nothing that could be undefined is simplified away."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from proofs.kernel.terms import ADD, IF, LT, MAX, MAX_EXPONENT, MIN, MUL, POW, Number, Term
from proofs.language.constants import EXP, INV, LOG, PHI, POWER, SQRT, minus, negative, over
from proofs.language.functions import FUNCTIONS
from proofs.language.parsing.limits import MAX_DIGITS, ReadingError


def numeral(value: Fraction) -> Number:
    if max(abs(value.numerator), value.denominator) >= 10**MAX_DIGITS:
        raise ReadingError(f"a numeral may have at most {MAX_DIGITS:,} digits: write a larger number as a power")
    return Number(value)


def quotient(top: Term, bottom: Term) -> Term:
    if isinstance(bottom, Number) and bottom.value:
        if isinstance(top, Number):
            return numeral(top.value / bottom.value)
        if bottom.value.denominator == 1:
            return MUL(top, 1 / bottom.value)
    return over(top, bottom)


def power(base: Term, exponent: Term) -> Term:
    if base is EXP(1):
        return EXP(exponent)
    if isinstance(exponent, Number) and exponent.value.denominator == 1 and abs(exponent.value) <= MAX_EXPONENT:
        return POW(base, exponent) if exponent.value >= 0 else INV(POW(base, negative(exponent)))
    return POWER(base, exponent)


def root(degree: Term, x: Term) -> Term:
    """An odd root of a negative number is negative, although the power x^(1/3) is undefined there."""
    if degree is Number(2):
        return SQRT(x)
    exponent = quotient(Number(1), degree)
    if isinstance(degree, Number) and degree.value % 2 == 1:
        return IF(LT(x, 0), negative(power(negative(x), exponent)), power(x, exponent))
    return power(x, exponent)


def logarithm(x: Term, base: Term) -> Term:
    return LOG(x) if base is EXP(1) else over(LOG(x), LOG(base))


def _erfc(x: Term) -> Term:
    return MUL(2, PHI(negative(MUL(SQRT(2), x))))


# Each function with the number of its arguments, where 0 stands for two or more.
CALLS: dict[str, tuple[int, Callable[..., Term]]] = {
    **{head.name: (len(head.sort.domain), head) for head in FUNCTIONS},
    "expm1": (1, lambda x: minus(EXP(x), Number(1))),
    "log1p": (1, lambda x: LOG(ADD(1, x))),
    "log2": (1, lambda x: logarithm(x, Number(2))),
    "log10": (1, lambda x: logarithm(x, Number(10))),
    "√": (1, SQRT),
    "cbrt": (1, lambda x: root(Number(3), x)),
    "pow": (2, power),
    "ratio": (2, quotient),
    "max": (0, lambda *values: reduce(MAX, values)),
    "min": (0, lambda *values: reduce(MIN, values)),
    "erf": (1, lambda x: minus(Number(1), _erfc(x))),
    "erfc": (1, _erfc),
    "Indicator": (1, lambda condition: IF(condition, 1, 0)),
    "if": (3, IF),
}
