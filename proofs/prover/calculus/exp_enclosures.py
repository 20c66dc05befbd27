"""Rational bounds on exp at a rational point, from exp(x) ≥ 1 + x by repeated squaring."""

import math
from fractions import Fraction
from functools import cache

from flint import arb, fmpq

from etc_sim.support.balls import working_bits
from proofs.kernel.terms import LE, Number, Term
from proofs.language.constants import EXP, implies
from proofs.prover.core import elementary, oracle
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence

_doubling = Lemma(
    lambda x, y, u, v: implies(LE(0, u), LE(v, u * u), LE(x + x, y), LE(u, EXP(x)), LE(v, EXP(y))),
    lambda x, y, u, v: [elementary.exp_product(x, x, x + x), elementary.exp_order(x + x, y)],
)
_above = Lemma(
    lambda x, c, u: implies(LE(0, u), LE(u, EXP(c)), LE(u * (1 + x - c), EXP(x))),
    lambda x, c, u: [elementary.exp_above_tangent(c, x), elementary.exp_positive(x)],
)


def rounded(value: Fraction, digits: int) -> Fraction:
    """Rounded down to some significant digits."""
    size = math.log10(abs(value.numerator)) - math.log10(value.denominator) if value else 0
    unit = Fraction(10) ** (math.floor(size) + 1 - digits)
    return value // unit * unit


@cache
def lower_bound(point: Fraction, digits: int) -> Fraction:
    """A number of this many digits that is less than exp(point), with a little room for the proof."""
    with working_bits(64 + 4 * digits):
        mantissa, exponent = arb(fmpq(point.numerator, point.denominator)).exp().lower().man_exp()
    return rounded(int(mantissa) * Fraction(2) ** int(exponent) * (1 - Fraction(1, 10 ** (digits + 1))), digits)


@cache
def exp_at_least(point: Fraction, digits: int) -> Promise:
    claim = LE(lower_bound(point, digits), EXP(point))

    def steps() -> list[Promise]:
        # Halving h times leaves a relative error of about point²/2ʰ.
        halvings = math.ceil(math.log2((1 + point * point) * 10 ** (digits + 1))) + 1
        x, scale = point / 2**halvings, 2 ** (2 * halvings + 8)
        low = 1 + x
        found = [elementary.exp_above_line(x)]
        for _ in range(halvings):
            square = rounded(low * low, len(str(scale)))
            found.append(_doubling(x, 2 * x, low, square))
            x, low = 2 * x, square
        return found

    return Promise(claim, lambda: consequence(claim, *steps(), efforts=oracle.LINEAR).fact)


def tangent(x: Term, point: Fraction, digits: int) -> Promise:
    """exp(x) is above a line with rational coefficients, which is close to it at `point`."""
    bound = exp_at_least(point, digits)
    low = Number(lower_bound(point, digits))
    return _above(x, point, low).given(consequence(LE(0, low)), bound)
