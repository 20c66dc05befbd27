"""Sums and products between two limits, as claims are typed. The kernel's own count from 1."""

from collections.abc import Iterable, Iterator

from proofs.kernel.rules import define
from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import Const, Lambda, Term, Var
from proofs.language.constants import FLOOR, PRODUCT, SUM
from proofs.language.names import binder_names, bound_variable
from proofs.language.structure import applied, arguments, head_of, opened, subterms

_low, _high, _j, _f = Var("a"), Var("b"), Var("j", INT), Var("f", REAL.of(INT))

# f(a) + … + f(b), which is empty if b < a. Their guards ask that both limits are whole.
SUM_BETWEEN, PRODUCT_BETWEEN = (
    define(
        f"{fold.name}Between",
        [_low, _high, _f],
        fold(FLOOR(_high) - (FLOOR(_low) - 1), Lambda(_j, _f(_j + (FLOOR(_low) - 1)))),
    )
    for fold in (SUM, PRODUCT)
)
RANGES: dict[Term | None, str] = {SUM_BETWEEN: "sum", PRODUCT_BETWEEN: "prod"}

# The upper limit of a series. As a variable, it makes a claim speak of every partial sum.
INFINITY = Var("∞", INT)


def between(head: Const, index: Var, low: Term, high: Term, body: Term) -> Term:
    function = Lambda(index, body)
    binder_names[function] = index.name
    return head(low, high, function)


def rounded(limit: Term) -> Term:
    """A limit that is whole, as a term of that sort."""
    return limit if limit.sort == INT else FLOOR(limit)


def ranges(terms: Iterable[Term]) -> Iterator[Term]:
    """The sums and products in some terms, with those inside them."""
    for term in subterms(terms):
        if head_of(term) in RANGES:
            yield term
            yield from ranges([opened(arguments(term)[2])[1]])


def index_names(term: Term) -> list[str]:
    """What each index is called. A term forgets that when it is rebuilt, and `name_indices` tells it again."""
    names = []
    for function in (part for part in subterms([term]) if isinstance(part, Lambda)):
        index = bound_variable(function, ())
        names += [index.name, *index_names(function(index))]
    return names


def name_indices(term: Term, names: Iterable[str]) -> Term:
    names = iter(names)
    for function in (part for part in subterms([term]) if isinstance(part, Lambda)):
        binder_names[function] = next(names, "j")
        name_indices(applied(function, bound_variable(function, ())), names)
    return term
