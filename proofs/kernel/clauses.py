"""Formulas as clauses, whose only arithmetic is p ≥ 0 for a polynomial p.

Sums, products, comparisons and connectives keep their meaning. Every other term is an unknown, so whatever satisfies
the formulas satisfies the clauses. A function or an outcome is a real unknown too, since reals can tell them apart.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import reduce
from math import gcd, lcm
from typing import Any

from proofs.kernel.sorts import BOOL, KernelError
from proofs.kernel.terms import ABS, ADD, AND, EQ, IF, IMPLIES, LE, LT, MAX, MIN, MUL, NOT, OR, POW, App, Number, Term

MAX_WORK = 10_000_000  # Roughly, products of machine words.

Polynomial = dict[tuple[int, ...], int | Fraction]  # A monomial is the sorted places of its unknowns.
Literal = int  # The number of a proposition, or its negative for the negation.
Clause = tuple[Literal, ...]

ONE: Polynomial = {(): 1}
TRUTH: Literal = 1
_INTERPRETED = frozenset([ADD, MUL, POW, MAX, MIN, ABS, IF, LE, LT, EQ, AND, OR, IMPLIES, NOT])


def is_interpreted(term: Term) -> bool:
    """Whether arithmetic knows what the head of this term means."""
    return isinstance(term, Number) or (isinstance(term, App) and term.head in _INTERPRETED)


def plus(p: Polynomial, q: Polynomial, scale: int | Fraction = 1) -> Polynomial:
    """p + scale·q."""
    total = p | {monomial: p.get(monomial, 0) + scale * value for monomial, value in q.items()}
    return {monomial: value for monomial, value in total.items() if value}


def negated(p: Polynomial) -> Polynomial:
    return plus({}, p, -1)


class Clauses:
    """Unknowns and propositions are numbered as they are first met, so no name plays a part."""

    def __init__(self, formulas: Iterable[Term]) -> None:
        self.clauses: list[Clause] = [(TRUTH,)]
        self.unknowns: list[Term] = []
        self.atoms: dict[Literal, Polynomial] = {}  # Each says p ≥ 0.
        self.conjunctions: dict[Literal, tuple[Literal, Literal]] = {}
        self._numbers: dict[Hashable, Literal] = {True: TRUTH}
        self._values: dict[Term, Any] = {}
        self._work = 0
        for formula in formulas:
            self.clauses.append((self.value(formula),))

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise KernelError("the certificate takes too long to check")

    def times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        self.spend(_size(p) * _size(q))
        product: Polynomial = {}
        for first, a in p.items():
            for second, b in q.items():
                monomial = tuple(sorted(first + second))
                product[monomial] = product.get(monomial, 0) + a * b
        return plus({}, product)

    def nonnegative(self, p: Polynomial) -> Literal:
        """Positive multiples of p share one atom, whose coefficients are whole and coprime."""
        if not any(p):
            return TRUTH if p.get((), 0) >= 0 else -TRUTH
        self.spend(_size(p))
        top, bottom = lcm(*(value.denominator for value in p.values())), gcd(*(value.numerator for value in p.values()))
        p = {monomial: value * top // bottom for monomial, value in p.items()}
        self.atoms[atom := self._number(frozenset(p.items()))] = p
        return atom

    def equal(self, left: Term, right: Term) -> Literal:
        a, b = self.value(left), self.value(right)
        if left.sort == BOOL:
            return self._both(-self._both(a, -b), -self._both(b, -a))
        self.spend(_size(a) + _size(b))
        return self._is_zero(plus(a, b, -1))

    def value(self, term: Term) -> Any:
        """A literal for a formula, and a polynomial for any other term."""
        if term not in self._values:
            self._values[term] = self._meaning(term)
        return self._values[term]

    def _meaning(self, term: Term) -> Any:
        if isinstance(term, Number):
            return plus({}, ONE, term.value.numerator if term.value.denominator == 1 else term.value)
        if not (isinstance(term, App) and is_interpreted(term)):
            return self._unknown(term)
        head, values = term.head, [*map(self.value, term.args)]
        a, b = values[0], values[-1]
        if head is ADD:
            return plus(a, b)
        if head in (MUL, POW):
            return reduce(self.times, [a, b] if head is MUL else [ONE, *[a] * b.get((), 0)])
        if head in (LE, LT):
            return self.nonnegative(plus(b, a, -1)) if head is LE else -self.nonnegative(plus(a, b, -1))
        if head is EQ:
            return self.equal(*term.args)
        if head in (NOT, AND):
            return -a if head is NOT else self._both(a, b)
        if head in (OR, IMPLIES):
            return -self._both(-a if head is OR else a, -b)
        if head is IF:
            return self._choice(term, *values)
        b = negated(a) if head is ABS else b
        return self._choice(term, self.nonnegative(plus(b, a, -1) if head is MIN else plus(a, b, -1)), a, b)

    def _choice(self, term: Term, condition: Literal, first: Polynomial, second: Polynomial) -> Any:
        chosen = self._unknown(term)
        for case, value in ((condition, first), (-condition, second)):
            self.clauses.append((-case, self._is_zero(plus(chosen, value, -1))))
        return chosen

    def _unknown(self, term: Term) -> Any:
        self.unknowns.append(term)
        return self._number(term) if term.sort == BOOL else {(len(self.unknowns) - 1,): 1}

    def _is_zero(self, p: Polynomial) -> Literal:
        return self._both(self.nonnegative(p), self.nonnegative(negated(p)))

    def _both(self, a: Literal, b: Literal) -> Literal:
        if (both := self._number((a, b))) not in self.conjunctions:
            self.conjunctions[both] = a, b
            self.clauses += [(-both, a), (-both, b), (both, -a, -b)]
        return both

    def _number(self, proposition: Hashable) -> Literal:
        return self._numbers.setdefault(proposition, len(self._numbers) + 1)


def _size(p: Polynomial) -> int:
    return 1 + sum(2 + len(monomial) + (v.numerator * v.denominator).bit_length() // 256 for monomial, v in p.items())
