"""Terms as quotients of polynomials, each with the proof that it is one.

The solver is far quicker on a few polynomials than on the same problem with an unknown for each division and root.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from typing import NamedTuple

from proofs.kernel.terms import ADD, AND, EQ, LT, MUL, NOT, POW, App, Number, Term
from proofs.language.constants import INV, implies
from proofs.language.structure import arguments, exponent_of, head_of, is_comparison, is_connective
from proofs.prover.algebra.polynomials import ONE, Polynomial, Ring, balanced, constant, factored, power, raised, small
from proofs.prover.core import elementary, laws
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence

MAX_PASSES = 4


class Quotient(NamedTuple):
    top: Polynomial
    bottom: Counter[Term]  # Factors that are known to be positive, with their powers.


def _is(t: Term, top: Term, bottom: Term) -> Term:
    return AND(EQ(t * bottom, top), LT(0, bottom))


_whole = Lemma(lambda t: _is(t, t, Number(1)))
_sum = Lemma(lambda t, a, b, u, c, d: implies(_is(t, a, b), _is(u, c, d), _is(t + u, a * d + c * b, b * d)))
_product = Lemma(lambda t, a, b, u, c, d: implies(_is(t, a, b), _is(u, c, d), _is(t * u, a * c, b * d)))
_rewritten = Lemma(lambda t, u, a, b: implies(EQ(t, u), _is(u, a, b), _is(t, a, b)))
_reduced = Lemma(lambda t, a, b, c, d: implies(_is(t, a, b), LT(0, d), EQ(a * d, c * b), _is(t, c, d)))
_positive_product = Lemma(lambda x, y: implies(LT(0, x), LT(0, y), LT(0, x * y)))
_positive_one = Lemma(lambda: LT(0, 1))
_positive_square = Lemma(lambda x: implies(NOT(EQ(x, 0)), LT(0, x * x)))
_undivided = Lemma(lambda t, a: implies(_is(t, a, Number(1)), EQ(t, a)))
_no_difference = Lemma(lambda t, u: implies(EQ(u - t, 0), EQ(t, u)))
_compared = Lemma(lambda t, u, a, b, *, relation: implies(_is(u - t, a, b), EQ(relation(t, u), relation(0, a))))
_positive_power = Lemma(lambda x, *, count: implies(LT(0, x), LT(0, power(x, count))))
_power_as_product = Lemma(lambda x, *, count: EQ(POW(x, count), balanced(MUL, [x] * count)))
_inverted = Lemma(
    lambda t, a, b, c, d: implies(_is(t, a, b), LT(0, d), EQ(a * c, b * d), _is(INV(t), c, d)),
    lambda t, *_: [elementary.inverse(t)],
)
_divided = Lemma(lambda t, a, b: implies(_is(t, a, b), EQ(t, a * INV(b))), lambda t, a, b: [elementary.inverse(b)])


class Field(ABC):
    """Normal forms under some hypotheses. A subclass says which atoms can be rewritten and what is provable."""

    def __init__(self) -> None:
        self.ring = Ring()
        self._quotients: dict[Term, Quotient] = {}
        self._proofs: dict[Term, Promise] = {}
        self._canonical: dict[Term, Promise] = {}
        self._equations: dict[Term, Promise] = {}
        self._positive: dict[Term, Promise] = {}

    @abstractmethod
    def rewrite(self, atom: Term) -> Promise | None:
        """An equation with a simpler term, for an unknown or for a power."""

    @abstractmethod
    def holds(self, formula: Term) -> Promise | None:
        """A side condition, if it is easy."""

    def quotient(self, term: Term) -> Quotient:
        if term not in self._quotients:
            # A side condition met on the way may need this same term, and then its answer stands.
            self._quotients.setdefault(term, self._quotient(term))
        return self._quotients[term]

    def _quotient(self, term: Term) -> Quotient:
        head, args = head_of(term), arguments(term)
        if isinstance(term, Number):
            return Quotient(constant(term.value), Counter())
        if head in (ADD, MUL):
            (a, b), (c, d) = map(self.quotient, args)
            if head is MUL:
                return self._cancelled(a * c, b + d)
            return self._cancelled(a * self.expanded(d - b) + c * self.expanded(b - d), b | d)
        if head is INV and (inverse := self._inverse(args[0])):
            return inverse
        if (equation := self.rewrite(term)) and term not in self._quotients:
            self._equations[term] = equation
            return self.quotient(laws.right(equation))
        if head is POW:
            (top, bottom), exponent = self.quotient(args[0]), exponent_of(term)
            return Quotient(raised(top, exponent), +Counter({f: k * exponent for f, k in bottom.items()}))
        return Quotient(self.ring.unknown(term), Counter())

    def expanded(self, factors: Counter[Term]) -> Polynomial:
        return small(math.prod((raised(self.ring.polynomial(f), k) for f, k in factors.items()), start=ONE))

    def _cancelled(self, top: Polynomial, bottom: Counter[Term]) -> Quotient:
        for factor in list(bottom):
            while bottom[factor] and (division := divmod(top, self.ring.polynomial(factor)))[1].is_zero():
                top, bottom[factor] = division[0], bottom[factor] - 1
        return Quotient(small(top), +bottom)

    def _inverse(self, term: Term) -> Quotient | None:
        top, bottom = self.quotient(term)
        if top.is_zero():
            return None
        scale, factors = factored(top)
        result = Quotient(self.expanded(bottom) * constant(1 / scale), Counter())
        for factor, count in factors:
            base = self.ring.term(factor)
            if sign := self.sign(factor):
                proof, multiplier = self._positive[self.ring.term(sign * factor)], constant(sign)
            elif nonzero := self.holds(NOT(EQ(base, 0))):
                proof, multiplier = _positive_square(base).given(nonzero), factor
            else:
                return None
            self._positive[laws.right(proof)] = proof
            result = Quotient(result.top * multiplier**count, result.bottom + Counter({laws.right(proof): count}))
        return self._cancelled(*result)

    def sign(self, polynomial: Polynomial) -> int:
        """1 or −1, or 0 if neither is provable."""
        for sign in (1, -1):
            term = self.ring.term(sign * polynomial)
            if proof := self._positive.get(term) or self.holds(LT(0, term)):
                self._positive[term] = proof
                return sign
        return 0

    def _denominator(self, factors: Counter[Term]) -> Promise:
        """That the product of some factors is positive."""
        proofs = [_positive_power(f, count=factors[f]).given(sign) for f, sign in self._positive.items() if factors[f]]
        while len(proofs) > 1:
            first, second, *rest = proofs
            proofs = [*rest, _positive_product(laws.right(first), laws.right(second)).given(first, second)]
        return proofs[0] if proofs else _positive_one()

    def _proof(self, term: Term) -> Promise:
        """That a term is its quotient."""
        if term not in self._proofs:
            top, bottom = self.quotient(term)
            positive = self._denominator(bottom)
            c, d = self.ring.term(top), laws.right(positive)

            def derive() -> Promise:
                if head_of(term) is INV and self._is_division(term):
                    inner = self._proof(arguments(term)[0])
                    t, a, b = _parts(inner)
                    return _inverted(t, a, b, c, d).given(inner, positive, consequence(EQ(a * c, b * d)))
                rough = self._unreduced(term)
                _, a, b = _parts(rough)
                if (a, b) == (c, d):
                    return rough
                return _reduced(term, a, b, c, d).given(rough, positive, consequence(EQ(a * d, c * b)))

            self._proofs[term] = Promise(_is(term, c, d), lambda: derive().fact)
        return self._proofs[term]

    def _is_division(self, term: Term) -> bool:
        return term not in self._equations and self.ring.term(self.quotient(term).top) is not term

    def _is_plain(self, term: Term) -> bool:
        if term in self._equations or (head_of(term) is INV and self._is_division(term)):
            return False
        return head_of(term) not in (ADD, MUL, POW) or all(map(self._is_plain, arguments(term)))

    def _unreduced(self, term: Term) -> Promise:
        """A term as some quotient, by laws alone wherever that keeps the denominator small."""
        head, args = head_of(term), arguments(term)
        self.quotient(term)
        if self._is_plain(term):
            return _whole(term)
        if head is INV and self._is_division(term):
            return self._proof(term)
        equation = self._equations.get(term)
        if not equation and head is POW:
            equation = _power_as_product(args[0], count=exponent_of(term))
        if equation:
            inner = self._unreduced(laws.right(equation))
            return _rewritten(term, *_parts(inner)).given(equation, inner)
        is_costly = head is ADD and all(self.quotient(arg).bottom for arg in args)
        first, second = map(self._proof if is_costly else self._unreduced, args)
        return (_sum if head is ADD else _product)(*_parts(first), *_parts(second)).given(first, second)

    def canonical(self, term: Term) -> Promise:
        """term = its quotient, as one term."""
        if term not in self._canonical:
            t, a, b = _parts(proof := self._proof(term))
            self._canonical[term] = (_undivided(t, a) if b is Number(1) else _divided(t, a, b)).given(proof)
        return self._canonical[term]

    def simplified(self, term: Term) -> Term:
        return laws.right(self.canonical(term))

    def term(self, top: Polynomial, bottom: Counter[Term]) -> Term:
        return self.ring.term(top) * INV(laws.right(self._denominator(bottom)))

    def simplest(self, term: Term) -> Promise:
        """term = a canonical term in which no power of a root is left to rewrite."""
        equation = self.canonical(term)
        for _ in range(MAX_PASSES):
            further = self.canonical(laws.right(equation))
            if laws.right(further) is laws.right(equation):
                break
            equation = laws.chain(equation, further)
        return equation

    def equal(self, left: Term, right: Term) -> Promise:
        """An equation between terms that have the same simplest form."""
        return Promise(EQ(left, right), lambda: _no_difference(left, right).given(self.simplest(right - left)).fact)

    def normal(self, formula: Term) -> Promise:
        """The equivalence of a formula with one whose comparisons are all between 0 and a polynomial."""
        if isinstance(formula, App) and is_comparison(formula):
            left, right = formula.args
            proof = self._proof(right - left)
            return _compared(left, right, *_parts(proof)[1:], relation=formula.head).given(proof)
        if isinstance(formula, App) and is_connective(formula):
            return laws.connected(formula.head, [self.normal(part) for part in formula.args])
        return laws.equivalent(formula)

    def reduced(self, formula: Term) -> Promise:
        """Like `normal`, and the powers of roots that it multiplies out are rewritten too."""
        first = self.normal(formula)
        second = self.normal(laws.right(first))
        return first if laws.right(second) is laws.right(first) else laws.equivalences(first, second)

    def normalised(self, known: Promise) -> Promise:
        return laws.forwards(self.normal(known.claim), known)


def _parts(proof: Promise) -> tuple[Term, Term, Term]:
    """The term, its numerator and its denominator."""
    scaled, top = arguments(arguments(proof.claim)[0])
    return arguments(scaled)[0], top, arguments(scaled)[1]
