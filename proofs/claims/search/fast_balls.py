"""Fast evaluation, which only steers the search. It uses Arb, because floats overflow and cancel silently."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb

from proofs.claims.search.targets import normal_form
from proofs.kernel.terms import (
    ABS,
    ADD,
    AND,
    EQ,
    IF,
    IMPLIES,
    LE,
    LT,
    MAX,
    MIN,
    MUL,
    NOT,
    OR,
    POW,
    Const,
    Number,
    Term,
    Var,
)
from proofs.language import constants
from proofs.language.balls import enclosure, normal_cdf
from proofs.language.constants import PHI, negative
from proofs.language.structure import arguments, head_of

Values = Mapping[Var, arb]
Estimate = Callable[[Values], arb]
Distance = Callable[[Values], float]

# A distance is the logarithm of how far a formula is from holding, or one of these.
HOLDS, TOUCHES, LOST = -math.inf, -1e300, math.inf


def _power(x: arb, y: arb) -> arb:
    if x > 0:
        return (y * x.log()).exp()
    return x**y if abs(y) < 2**30 else arb.nan()


def _whole_power(x: arb, n: arb) -> arb:
    return x * x if n == 2 else x**n


_FUNCTIONS: dict[Const, Callable[..., arb]] = {
    ADD: operator.add,
    MUL: operator.mul,
    MAX: arb.max,
    MIN: arb.min,
    ABS: abs,
    POW: _whole_power,
    constants.POWER: _power,
    constants.INV: lambda x: 1 / x,
    constants.SQRT: lambda x: x.sqrt() if x < 0 else x.nonnegative_part().sqrt(),
    constants.EXP: arb.exp,
    constants.LOG: arb.log,
    constants.FLOOR: arb.floor,
    constants.CEILING: arb.ceil,
    constants.COSH: arb.cosh,
    constants.SINH: arb.sinh,
    constants.TANH: arb.tanh,
    constants.LAMBERT_W: arb.lambertw,
    constants.PI: arb.pi,
    PHI: normal_cdf,
}
HEADS = (*_FUNCTIONS, IF, LE, LT, EQ, AND, OR, IMPLIES, NOT)  # All that a claim may use.


@cache
def estimate(term: Term) -> Estimate:
    """A function that encloses the term's value. It gives nan, as a rule, where the term is undefined."""
    if isinstance(term, Var):
        return operator.itemgetter(term)
    if isinstance(term, Number):
        value = term.value
        if value.denominator == 1:
            whole = arb(value.numerator)
            return lambda _: whole
        return lambda _: enclosure(value)
    head: Any = head_of(term)
    if head is ADD and any(head_of(part) is PHI for part in _summands(term, 1)):
        parts_of = _signed_parts(_summands(term, 1))
        return lambda values: sum(parts_of(values), arb(0))
    if head is IF:
        condition = distance(normal_form(arguments(term)[0]))
        then, otherwise = map(estimate, arguments(term)[1:])
        return lambda values: then(values) if condition(values) <= TOUCHES else otherwise(values)
    function, parts = _FUNCTIONS[head], [estimate(arg) for arg in arguments(term)]
    if not parts:
        return lambda _: function()
    first, last = parts[0], parts[-1]
    if len(parts) == 1:
        return lambda values: function(first(values))
    return lambda values: function(first(values), last(values))


@cache
def distance(formula: Term, relative: bool = True) -> Distance:
    """How far a formula in normal form is from holding: as a share of its terms' size, or else absolutely."""
    head, args = head_of(formula), arguments(formula)
    if head in (AND, OR):
        first, second = (distance(arg, relative) for arg in args)
        worst = max if head is AND else min
        return lambda values: worst(first(values), second(values))
    left, right = arguments(args[0]) if head is NOT else args
    summands = _summands(left, 1)
    summands.update(_summands(right, -1))
    parts_of = _signed_parts(summands)

    def measure(values: Values) -> float:
        above = below = arb(0)
        for value in parts_of(values):
            if value > 0:
                above += value
            else:
                below -= value
        excess = above - below
        if excess < 0 and head is not EQ:
            return HOLDS
        if not (excess > 0 or excess < 0):
            return TOUCHES if head in (LE, EQ) and excess.is_finite() else LOST
        if head is NOT:
            return HOLDS
        if relative and above > 0 and below > 0:
            return _logarithm(abs(excess) / above.min(below))
        return _logarithm(abs(excess)) + 1000 * relative

    return measure


def _signed_parts(summands: Counter[Term]) -> Callable[[Values], list[arb]]:
    """The values of the parts of a sum. Where x > 0, Φ(x) counts as 1 − Φ(−x), so that its tail is not lost."""
    constant = sum((term.value * count for term, count in summands.items() if isinstance(term, Number)), Fraction(0))
    cdfs = [(estimate(arguments(term)[0]), count) for term, count in summands.items() if head_of(term) is PHI]
    others = [(estimate(term), count) for term, count in summands.items() if count and head_of(term) not in (None, PHI)]

    def parts(values: Values) -> list[arb]:
        found, exact = [part(values) * count for part, count in others], constant
        for argument, count in cdfs:
            x = argument(values)
            found.append(-count * normal_cdf(-x) if x > 0 else count * normal_cdf(x))
            exact += count * (x > 0)
        return [*found, enclosure(exact)] if exact else found

    return parts


def _logarithm(size: arb) -> float:
    result = float(size.mid().log())
    return max(result, TOUCHES / 2) if result < LOST else LOST


def _summands(term: Term, sign: int) -> Counter[Term]:
    """The parts of a sum with their signs, so that those on both sides of a comparison cancel."""
    args = arguments(term)
    if head_of(term) is ADD:
        found = _summands(args[0], sign)
        found.update(_summands(args[1], sign))
        return found
    if args and term is negative(args[-1]):
        return _summands(args[-1], -sign)
    return Counter({term: sign})
