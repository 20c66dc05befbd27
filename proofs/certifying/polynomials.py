"""The checker's polynomials as flint's, whose generators are named after the places of their unknowns."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofs.kernel.clauses import Literal, Polynomial
from proofs.kernel.terms import EQ, LE, LT, Number, Term, Var
from proofs.language.constants import product, total

Poly = fmpq_mpoly

_terms: dict[str, Term] = {}


class Hypothesis(NamedTuple):
    """p ≥ 0 for an atom, and p > 0 for the negation of one. An equation is two atoms, and goes by the first."""

    literal: Literal
    p: Poly
    is_equation: bool = False

    @property
    def is_strict(self) -> bool:
        return self.literal < 0


def formulas(hypotheses: Iterable[Hypothesis]) -> list[Term]:
    """For z3, with real variables."""
    return [(EQ if h.is_equation else LT if h.is_strict else LE)(0, _term(h.p)) for h in hypotheses]


def _term(p: Poly) -> Term:
    if (key := str(p)) not in _terms:
        _terms[key] = total([product([Number(c), *map(variable, places)]) for c, *places in written(p)])
    return _terms[key]


def merged(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """Two opposite atoms become an equation, and what another hypothesis implies is left out."""
    kept: list[Hypothesis] = []
    for new in hypotheses:
        if not any(_implies(old, new) for old in kept):
            if not new.is_strict and any(old.p == -new.p and not old.is_strict for old in kept):
                new = new._replace(is_equation=True)
            kept = [*(old for old in kept if not _implies(new, old)), new]
    return kept


def _implies(first: Hypothesis, second: Hypothesis) -> bool:
    if first.is_equation:
        return not second.is_strict and second.p in (first.p, -first.p)
    return first.p == second.p and not second.is_equation and first.is_strict >= second.is_strict


def variable(place: int) -> Var:
    return Var(f"x{place}")


def in_ring(polynomials: Iterable[Polynomial], places: Sequence[int]) -> list[Poly]:
    ring = fmpq_mpoly_ctx.get([f"x{place}" for place in places], "degrevlex")
    return [
        ring.from_dict({tuple(map(m.count, places)): fmpq(c.numerator, c.denominator) for m, c in p.items()})
        for p in polynomials
    ]


def written(p: Poly) -> list[list[int]]:
    """A polynomial with whole coefficients, as a certificate holds it."""
    places = [int(name[1:]) for name in p.context().names()]
    return [[int(c), *(x for x, e in zip(places, powers, strict=True) for _ in range(e))] for powers, c in p.terms()]


def generators(polynomials: Iterable[Poly]) -> list[int]:
    """The positions of those that occur."""
    return sorted({position for p in polynomials for position, degree in enumerate(p.degrees()) if degree > 0})


def primitive(p: Poly) -> Poly:
    """The positive multiple whose coefficients are whole and coprime."""
    return p * math.lcm(*(int(c.q) for c in p.coeffs())) / (math.gcd(*(int(c.p) for c in p.coeffs())) or 1)


def leading(p: Poly, x: int) -> tuple[Poly, int]:
    """The coefficient of the highest power of one generator, and that power."""
    degree = int(p.degrees()[x])
    top = {(*powers[:x], 0, *powers[x + 1 :]): c for powers, c in p.terms() if powers[x] == degree}
    return p.context().from_dict(top), degree
