"""Sums and products for the search, which adds up their terms if they are few enough, and otherwise gives nan."""

import math
import operator
from collections.abc import Callable, Mapping

from flint import arb

from proofs.kernel.terms import AND, Term, Var
from proofs.language.ranges import SUM_BETWEEN, ranges
from proofs.language.structure import applied, arguments, head_of, opened, ranged

Estimate = Callable[[Mapping[Var, arb]], arb]

_MAX_TERMS = 400  # With those of the sums inside.
_MAX_KEPT = 20_000  # Of a sum whose terms have no parameter, so that each is computed once.


class Tally:
    """The terms that have been computed, which the search counts as effort."""

    terms = 0


def estimate_range(term: Term, estimate: Callable[[Term], Estimate]) -> Estimate:
    low, high, function = arguments(term)
    index, body = opened(function)
    first, last, each = map(estimate, (low, high, body))
    operation, empty = (operator.add, 0) if head_of(term) is SUM_BETWEEN else (operator.mul, 1)
    depth = _depth(term)
    is_fixed = not (low.free | function.free)
    most = _MAX_KEPT if is_fixed and depth == 1 else int(_MAX_TERMS ** (1 / depth))
    kept = [arb(empty)]

    def value(values: Mapping[Var, arb]) -> arb:
        start, end = float(first(values)), float(last(values))
        if end < start:
            return arb(empty)
        if not (end - start < most and abs(start) < 2**50 and math.isfinite(end)):
            return arb.nan()
        count, partial, inner = round(end - start) + 1, kept if is_fixed else [arb(empty)], dict(values)
        Tally.terms += 0 if is_fixed else count
        for done in range(len(partial) - 1, count):
            inner[index] = arb(round(start) + done)
            partial.append(operation(partial[-1], each(inner)))
        return partial[count]

    return value


def _depth(term: Term) -> int:
    return 1 + max(map(_depth, ranges([opened(arguments(term)[2])[1]])), default=0)


def at_ends(formula: Term) -> Term:
    """A guard of all the terms of a sum, for only the first and the last. The search moves those to where it fails."""
    predicate = arguments(formula)[0]
    low, high, _ = ranged(*opened(predicate)) or (None, None, None)
    if low is None or high is None:
        raise TypeError("every quantifier in a claim is a guard of a sum")
    return AND(applied(predicate, low), applied(predicate, high))
