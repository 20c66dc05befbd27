"""Fast evaluation, which only steers the search. It uses Arb, because floats overflow and cancel silently."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache

from flint import arb

from proofs.claims.search.fast_sums import at_ends, estimate_range
from proofs.claims.search.targets import normal_form
from proofs.kernel.terms import ADD, AND, EQ, FORALL, IF, LE, MUL, NOT, OR, Number, Term, Var
from proofs.language.balls import enclosure
from proofs.language.constants import negative
from proofs.language.functions import function_of
from proofs.language.ranges import RANGES
from proofs.language.structure import arguments, head_of, unfolded

Values = Mapping[Var, arb]
Estimate = Callable[[Values], arb]
Distance = Callable[[Values], float]

# A distance is the logarithm of how far a formula is from holding, or one of these.
HOLDS, TOUCHES, LOST = -math.inf, -1e300, math.inf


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
    head = head_of(term)
    if head is ADD and any(function_of(head_of(part)).tail for part in _summands(term, 1)):
        parts_of = _signed_parts(_summands(term, 1))
        return lambda values: sum(parts_of(values), arb(0))
    if head in RANGES:
        return estimate_range(term, estimate)
    if head is IF:
        condition = distance(normal_form(arguments(term)[0]))
        then, otherwise = map(estimate, arguments(term)[1:])
        return lambda values: then(values) if condition(values) <= TOUCHES else otherwise(values)
    if not (function := function_of(head).estimated):
        return estimate(unfolded(term))
    parts = [estimate(arg) for arg in arguments(term)]
    if len(parts) not in (1, 2):  # Those two are written out, for speed.
        return lambda values: function(*(part(values) for part in parts))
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
    if head is FORALL or head_of(args[0]) is FORALL:
        return distance(normal_form(at_ends(formula if head is FORALL else args[0]), head is FORALL), relative)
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
    """The values of the parts of a sum. A function's tail is a part of its own, so that it is not lost."""
    constant = sum((term.value * count for term, count in summands.items() if isinstance(term, Number)), Fraction(0))
    tails = {term: tail for term in summands if (tail := function_of(head_of(term)).tail)}
    tailed = [(tail, estimate(arguments(term)[0]), estimate(term), summands[term]) for term, tail in tails.items()]
    others = [
        (estimate(term), count) for term, count in summands.items() if count and head_of(term) and term not in tails
    ]

    def parts(values: Values) -> list[arb]:
        found, exact = [part(values) * count for part, count in others], constant
        for tail, argument, value, count in tailed:
            whole, rest = tail(argument(values)) or (0, value(values))
            found.append(count * rest)
            exact += count * whole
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
    if head_of(term) is MUL and term is negative(args[-1]):
        return _summands(args[-1], -sign)
    return Counter({term: sign})
