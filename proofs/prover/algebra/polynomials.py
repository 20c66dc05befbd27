"""Polynomials whose unknowns are terms."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofs.kernel.terms import ADD, MUL, POW, Const, Number, Term
from proofs.language.structure import arguments, exponent_of, head_of
from proofs.prover.core.budget import Exhausted

Polynomial = fmpq_mpoly

MAX_UNKNOWNS, MAX_MONOMIALS, MAX_DEGREE = 64, 600, 100
_CONTEXT = fmpq_mpoly_ctx.get(("u", MAX_UNKNOWNS), "degrevlex")
ONE = _CONTEXT.constant(1)


def constant(value: Fraction | int) -> Polynomial:
    return _CONTEXT.constant(fmpq(value.numerator, value.denominator))


def leading(polynomial: Polynomial) -> Fraction:
    return fraction(polynomial.leading_coefficient())


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def small(polynomial: Polynomial) -> Polynomial:
    if len(polynomial) > MAX_MONOMIALS or polynomial.total_degree() > MAX_DEGREE:
        raise Exhausted
    return polynomial


def raised(polynomial: Polynomial, exponent: int) -> Polynomial:
    result = ONE
    for _ in range(exponent):
        result = small(result * polynomial)
    return result


def factored(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    scale, factors = polynomial.factor()
    return fraction(scale), [(factor, int(power)) for factor, power in factors]


def balanced(operation: Const, terms: Sequence[Term]) -> Term:
    """A sum or a product that nests only as deep as the logarithm of its length."""
    if len(terms) < 2:
        return terms[0] if terms else Number(0 if operation is ADD else 1)
    return operation(balanced(operation, terms[: len(terms) // 2]), balanced(operation, terms[len(terms) // 2 :]))


def power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else POW(base, exponent)


class Ring:
    """Translates between terms and polynomials. Whatever is not a sum, a product or a number is an unknown."""

    def __init__(self) -> None:
        self._unknowns: list[Term] = []

    def unknown(self, term: Term) -> Polynomial:
        if term not in self._unknowns:
            if len(self._unknowns) == MAX_UNKNOWNS:
                raise Exhausted
            self._unknowns.append(term)
        return _CONTEXT.gen(self._unknowns.index(term))

    def unknowns(self, polynomial: Polynomial) -> list[Term]:
        return [term for term, degree in zip(self._unknowns, polynomial.degrees(), strict=False) if degree > 0]

    def polynomial(self, term: Term) -> Polynomial:
        head, args = head_of(term), arguments(term)
        if isinstance(term, Number):
            return constant(term.value)
        if head is ADD:
            return self.polynomial(args[0]) + self.polynomial(args[1])
        if head is MUL:
            return small(self.polynomial(args[0]) * self.polynomial(args[1]))
        return raised(self.polynomial(args[0]), exponent_of(term)) if head is POW else self.unknown(term)

    def term(self, polynomial: Polynomial) -> Term:
        monomials = []
        for exponents, scale in polynomial.terms():
            parts = [power(base, int(k)) for base, k in zip(self._unknowns, exponents, strict=False) if k]
            monomials.append(balanced(MUL, parts if scale == 1 else [Number(fraction(scale)), *parts]))
        return balanced(ADD, monomials)

    def coefficients(self, polynomial: Polynomial, unknown: Term) -> list[Polynomial]:
        """The coefficient of each power of one unknown, lowest first."""
        generator, found = self.unknown(unknown), []
        while not polynomial.is_zero():
            polynomial, remainder = divmod(polynomial, generator)
            found.append(remainder)
        return found
