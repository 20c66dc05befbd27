"""Contradictions among polynomial hypotheses: products of them, times squares, that cancel modulo the equations."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from proofs.certifying.cones import cancelling
from proofs.certifying.ideals import Ideal
from proofs.certifying.polynomials import Hypothesis, Poly, generators, written
from proofs.certifying.refutation import Step

MAX_TERMS = 1500


class Product(NamedTuple):
    factors: Sequence[Hypothesis]
    root: Poly | None = None  # Its square is one more factor.


def zero_sum(products: Sequence[Product], hypotheses: Sequence[Hypothesis], ideal: Ideal | None = None) -> Step | None:
    """The certificate's step, if some of the products cancel modulo the equations among the hypotheses."""
    equations, one = [h for h in hypotheses if h.is_equation], hypotheses[0].p.context().constant(1)
    ideal = ideal or Ideal([h.p for h in equations])
    products = [Product(()), *(term for term in products if not any(h.is_equation for h in term.factors))]
    values = [math.prod((h.p for h in factors), start=(root or one) ** 2) for factors, root in products]
    positive = {i for i, (factors, root) in enumerate(products) if not root and all(h.is_strict for h in factors)}
    if not (weights := cancelling([ideal.reduced(value).to_dict() for value in values], positive)):
        return None
    total = sum((weight * values[place] for place, weight in weights.items()), start=0 * one)
    if ideal.reduced(total):  # The basis was cut short.
        return None
    multiples = [(h.literal, -q) for h, q in zip(equations, ideal.multiples(total), strict=True) if q]
    scale = math.lcm(*(int(c.q) for c in (*weights.values(), *(c for _, q in multiples for c in q.coeffs()))))
    chosen = [(int(weight * scale), products[place]) for place, weight in weights.items()]
    return [
        "sum",
        [[weight, [h.literal for h in factors], written(root or one)] for weight, (factors, root) in chosen],
        [[literal, written(q * scale)] for literal, q in multiples],
    ]


class Shape(NamedTuple):
    """The terms to try: products of up to `factors` hypotheses, and of up to `beside` of them with a square."""

    factors: int
    beside: int = -1


def search(hypotheses: Sequence[Hypothesis], shapes: Sequence[Shape]) -> Step | None:
    """The step of the first shape that cancels."""
    equations, signs = [h for h in hypotheses if h.is_equation], [h for h in hypotheses if not h.is_equation]
    ideal = Ideal([h.p for h in equations])
    for shape in shapes:
        roots = _roots(hypotheses) if shape.beside >= 0 else []
        plain, beside = (math.comb(len(signs) + max(most, 0), len(signs)) for most in shape)
        if plain + beside * len(roots) > MAX_TERMS:
            continue
        products = [Product(factors, root) for factors in _choices(signs, shape.beside) for root in roots]
        if step := zero_sum([*map(Product, _choices(signs, shape.factors)), *products], hypotheses, ideal):
            return step
    return None


def _choices(signs: Sequence[Hypothesis], most: int) -> Iterator[tuple[Hypothesis, ...]]:
    for count in range(most + 1):
        yield from combinations_with_replacement(signs, count)


def _roots(hypotheses: Sequence[Hypothesis]) -> list[Poly]:
    """The unknowns, and the roots of the monomials that are squares."""
    ring, monomials = hypotheses[0].p.context(), sorted({powers for h in hypotheses for powers in h.p.monoms()})
    halves = [[e // 2 for e in powers] for powers in monomials if sum(powers) > 2 and not any(e % 2 for e in powers)]
    return [*map(ring.gen, generators(h.p for h in hypotheses)), *(ring.term(1, half) for half in halves)]
