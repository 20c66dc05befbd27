"""Points that matter to a function of one unknown: the ends of its range, and where something vanishes."""

from collections.abc import Iterator

from proofs.kernel.sorts import REAL
from proofs.kernel.terms import Number, Term, unused
from proofs.language.constants import EXP, LOG
from proofs.language.structure import arguments, head_of, is_comparison, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import factored
from proofs.prover.algebra.solving import solutions
from proofs.prover.calculus.derivatives import varied


def zeros(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Values of x, in closed form, at which a term may be 0."""
    top, t = context.quotient(term).top, unused(REAL, term.free | x.free)
    for factor, _ in factored(top)[1] if top else ():
        # Other factors give values such as W(e), which would hide a simpler anchor at the same place.
        if sum(x in subterms([unknown]) for unknown in context.ring.unknowns(factor)) == 1:
            values = solutions(varied(context.ring.term(factor), x, t), Number(0), t)
            yield from (value for value in values if x not in subterms([value]))


def ends(context: Context, x: Term) -> Iterator[Term]:
    for _, known in context.known():
        for formula in filter(is_comparison, subterms([known.claim])):
            yield from zeros(context, arguments(formula)[1], x)


def balances(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Where the exponential under a logarithm equals the rest, which is the centre of log(a + b·exp(x))."""
    for inner in (arguments(part)[0] for part in subterms([term]) if head_of(part) is LOG):
        top = context.quotient(inner).top
        for unknown in context.ring.unknowns(top):
            if head_of(unknown) is EXP and x in unknown.free and (rest := context.ring.coefficients(top, unknown)[0]):
                yield from zeros(context, context.ring.term(top - 2 * rest), x)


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
