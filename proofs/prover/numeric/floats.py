"""Terms at many points at once, in floats with rough error bounds. This only guides the search."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from proofs.kernel.clauses import is_interpreted
from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import ABS, ADD, AND, EQ, IF, IMPLIES, LE, MAX, MUL, NOT, OR, POW, Number, Term
from proofs.language.constants import FLOOR, PI
from proofs.language.functions import FUNCTIONS
from proofs.language.structure import arguments, exponent_of, head_of, subterms, unfolded
from proofs.prover.core.function_facts import Array, facts_of, unfolds

ROUNDING, UNDERFLOW = 1e-15, 1e-300
_SIGNS: dict[Term, int] = {Number(1): 1, Number(-1): -1}  # Common factors, and exact ones.


class Value(NamedTuple):
    middle: Array
    error: Array


class Truth(NamedTuple):
    """Where a formula is surely true and where it is surely false. Elsewhere floats cannot tell."""

    holds: Array
    fails: Array


def exactly(values: Any) -> Value:
    array = np.asarray(values, dtype=float)
    return Value(array, np.zeros_like(array))


def through(function: Callable[..., Array], *args: Value) -> Value:
    """A monotone function's value."""
    middle = function(*(arg.middle for arg in args))
    low, high = (function(*(arg.middle + side * arg.error for arg in args)) for side in (-1, 1))
    return Value(middle, abs(high - low) + ROUNDING * abs(middle))


def _floor(x: Value) -> Value:
    """What floats cannot tell from a whole number, such as log(8)/log(2), is taken for one. 0 may be an underflow."""
    nearest = np.round(x.middle)
    is_whole = (abs(x.middle - nearest) <= x.error) & (x.error < 1e-11) & (nearest != 0)
    return through(np.floor, Value(np.where(is_whole, nearest, x.middle), np.where(is_whole, 0, x.error)))


@cache
def is_unknown(term: Term) -> bool:
    """Whether a term may take any value, as far as the facts about real functions go."""
    if head_of(term) is EQ:
        return bool(arguments(term)[0].sort.domain) or arguments(term)[0].sort.name == "outcome"
    return not (is_interpreted(term) or head_of(term) in FUNCTIONS)


def unknowns(terms: Iterable[Term]) -> list[Term]:
    return list(filter(is_unknown, subterms(terms, is_unknown)))


@cache
def _number(number: Fraction) -> Value:
    if not 1e-300 < abs(number) < 1e300:
        return exactly(np.nan if number else 0)
    middle = np.asarray(float(number))
    return Value(middle, abs(middle) * (ROUNDING * (float(number) != number)))


class Sample:
    """`size` points. `given` holds values for some terms, and `solved` defines some unknowns by others."""

    def __init__(self, given: Mapping[Term, Value], size: int, solved: Mapping[Term, Term] | None = None) -> None:
        self.given, self.size, self.solved = given, size, solved or {}
        self._values = dict(given)

    @np.errstate(all="ignore")
    def value(self, term: Term) -> Value:
        return self._value(term)

    @np.errstate(all="ignore")
    def truth(self, formula: Term, caution: float = 4) -> Truth:
        """`caution` multiplies the error bounds."""
        return self._truth(formula, caution)

    def holds(self, formula: Term) -> Array:
        return np.broadcast_to(self.truth(formula).holds, self.size)

    def fails(self, formula: Term) -> Array:
        return np.broadcast_to(self.truth(formula).fails, self.size)

    def refutes(self, formula: Term) -> bool:
        return bool(self.fails(formula).any())

    def is_finite(self, term: Term) -> Array:
        return np.broadcast_to(np.isfinite(self.value(term).middle), self.size)

    def only(self, chosen: Array) -> Sample:
        given = {term: Value(a[chosen], da[chosen]) for term, (a, da) in self.given.items()}
        return Sample(given, len(np.arange(self.size)[chosen]), self.solved)

    def _value(self, term: Term) -> Value:
        if term not in self._values:
            self._values[term] = self._arithmetic(term)
        return self._values[term]

    def _arithmetic(self, term: Term) -> Value:
        head, args = head_of(term), arguments(term)
        if isinstance(term, Number):
            return _number(term.value)
        if head is ADD:
            (a, da), (b, db) = map(self._value, args)
            middle = a + b
            return Value(middle, da + db + ROUNDING * abs(middle))
        if head is MUL and args[0] in _SIGNS:
            middle, error = self._value(args[1])
            return Value(_SIGNS[args[0]] * middle, error)
        if head is MUL:
            (a, da), (b, db) = map(self._value, args)
            middle = a * b
            lost = 0 if middle.all() else UNDERFLOW * np.logical_and(abs(a) + da, abs(b) + db)
            return Value(middle, abs(a) * db + (abs(b) + db) * da + ROUNDING * abs(middle) + lost)
        if head is POW:
            (a, da), k = self._value(args[0]), exponent_of(term)
            middle = a**k
            lost = 0 if middle.all() else UNDERFLOW * (abs(a) + da > 0)
            return Value(middle, k * (abs(a) + da) ** max(k - 1, 0) * da + ROUNDING * abs(middle) + lost)
        return self._value(self.solved[term]) if term in self.solved else self._atom(term)

    def _atom(self, term: Term) -> Value:
        head, args = head_of(term), arguments(term)
        if term is PI:
            return Value(np.asarray(math.pi), np.asarray(ROUNDING))
        if head is ABS:
            return self._value(MAX(args[0], -args[0]))
        if head is IF:
            conditions, branches = list(self._truth(args[0], 1)), [self._value(arg) for arg in args[1:]]
            return Value(*(np.select(conditions, parts, np.nan) for parts in zip(*branches, strict=True)))
        facts = facts_of(term)
        if not facts.floats:
            return self._value(unfolded(term)) if unfolds(term) else exactly(np.nan)
        if head is FLOOR:
            return _floor(self._value(args[0]))
        middle, error = through(facts.floats, *map(self._value, args))
        return Value(middle, error + UNDERFLOW * bool(facts.image and facts.image[0] == 0))

    def _truth(self, formula: Term, caution: float) -> Truth:
        head, args = head_of(formula), arguments(formula)
        if is_unknown(formula):
            middle = self._value(formula).middle
            return Truth(middle > 0, middle <= 0)
        if args[0].sort != BOOL:
            (a, da), (b, db) = map(self._value, args)
            gap, error = b - a, caution * (da + db)
            above, below, level = gap > error, gap < -error, (gap == 0) & (error == 0)
            if head is EQ:
                return Truth(level, above | below)
            return Truth(above | level, below) if head is LE else Truth(above, below | level)
        p, q = self._truth(args[0], caution), self._truth(args[-1], caution) if head is not NOT else None
        if q is None:
            return Truth(p.fails, p.holds)
        if head is AND:
            return Truth(p.holds & q.holds, p.fails | q.fails)
        if head is OR:
            return Truth(p.holds | q.holds, p.fails & q.fails)
        if head is IMPLIES:
            return Truth(p.fails | q.holds, p.holds & q.fails)
        return Truth(p.holds & q.holds | p.fails & q.fails, p.holds & q.fails | p.fails & q.holds)
