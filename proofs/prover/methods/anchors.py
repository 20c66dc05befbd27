"""Points that matter to a function of one unknown: the ends of its range, and where something vanishes."""

from collections.abc import Iterator

from proofs.kernel.terms import Number, Term
from proofs.language.constants import EXP, LOG, SQRT, over
from proofs.language.structure import arguments, head_of, is_comparison, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import Polynomial, factored


def dependants(context: Context, polynomial: Polynomial, x: Term) -> list[Term]:
    return [unknown for unknown in context.ring.unknowns(polynomial) if x in subterms([unknown])]


def zeros(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Values of x, in closed form, at which a term may be 0."""
    ring, top = context.ring, context.quotient(term).top
    for factor, _ in factored(top)[1] if top else ():
        if len(found := dependants(context, factor, x)) != 1:
            continue
        [unknown] = found
        c, *rest = map(ring.term, ring.coefficients(factor, unknown))
        if len(rest) == 1:
            values = [over(-c, rest[0])]
        elif len(rest) == 2:
            b, a = rest
            values = [over(sign * SQRT(b * b - 4 * a * c) - b, 2 * a) for sign in (1, -1)]
        else:
            continue
        for value in values:
            inverses: dict[Term | None, Term] = {LOG: EXP(value), EXP: LOG(value), SQRT: value * value}
            if unknown is x:
                yield value
            elif (inverse := inverses.get(head_of(unknown))) and context.sample.is_finite(inverse).any():
                yield from zeros(context, arguments(unknown)[0] - inverse, x)


def ends(context: Context, x: Term) -> Iterator[Term]:
    for _, known in context.known():
        for formula in filter(is_comparison, subterms([known.claim])):
            yield from zeros(context, arguments(formula)[1], x)


def special(context: Context, terms: list[Term], x: Term) -> Iterator[Term]:
    """Where an exponential is 1 or a logarithm is 0, and where two of them agree."""
    functions = [term for term in subterms(terms) if head_of(term) in (EXP, LOG)]
    for position, function in enumerate(functions):
        [inner] = arguments(function)
        yield from zeros(context, inner - 1 if head_of(function) is LOG else inner, x)
        for other in functions[:position]:
            if head_of(other) is head_of(function):
                yield from zeros(context, inner - arguments(other)[0], x)
    yield from (Number(0), Number(1))
