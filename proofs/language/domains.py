"""Where a term is defined: every division, logarithm, root and power needs its guard."""

from functools import cache
from typing import NamedTuple

from proofs.kernel.sorts import INT
from proofs.kernel.terms import (
    AND,
    IF,
    IMPLIES,
    LE,
    NOT,
    OR,
    TRUE,
    App,
    Lambda,
    Number,
    Term,
    forall,
    fresh,
)
from proofs.language.constants import PRODUCT, SUM, is_whole
from proofs.language.functions import function_of
from proofs.language.names import bound_variable
from proofs.language.ranges import RANGES, rounded
from proofs.language.structure import arguments, head_of, is_defined, unfolded


class Guard(NamedTuple):
    """`term` is defined if `condition` holds."""

    term: Term
    condition: Term


def domain(term: Term) -> Term | None:
    """What the head of a term asks of its arguments, if anything."""
    stated = function_of(head_of(term)).domain
    return condition if stated and (condition := stated(*arguments(term))) is not TRUE else None


@cache
def guards(term: Term) -> tuple[Guard, ...]:
    """All that must hold for a term to be defined, inner terms first.

    Connectives read from left to right, so in `x > 0 → log(x) < x` the logarithm is guarded.
    """
    if isinstance(term, Lambda):
        return _inside(term)
    if not isinstance(term, App):
        return guards(unfolded(term)) if is_defined(term) else ()
    first, last = term.args[0], term.args[-1]
    if term.head in (AND, IMPLIES, OR):
        found = guards(first) + _when(NOT(first) if term.head is OR else first, guards(last))
    elif term.head is IF:
        found = guards(first) + _when(first, guards(term.args[1])) + _when(NOT(first), guards(last))
    elif term.head in (SUM, PRODUCT) and isinstance(last, Lambda):
        found = guards(first) + _inside(last, Number(1), first)
    elif term.head in RANGES and isinstance(last, Lambda):
        limits = term.args[:2]
        found = sum(map(guards, limits), ()) + tuple(Guard(term, is_whole(end)) for end in limits if end.sort != INT)
        found += _inside(last, *map(rounded, limits))
    elif is_defined(term) and not function_of(term.head).domain:
        # A function argument needs to be defined only where the definition uses it.
        found = sum((guards(arg) for arg in term.args if not isinstance(arg, Lambda)), ()) + guards(unfolded(term))
    else:
        found = sum(map(guards, term.args), ())
    if condition := domain(term):
        found += (Guard(term, condition),)
    return tuple(dict.fromkeys(found))


def _when(condition: Term, found: tuple[Guard, ...]) -> tuple[Guard, ...]:
    return tuple(Guard(guard.term, IMPLIES(condition, guard.condition)) for guard in found)


def _inside(function: Lambda, *limits: Term) -> tuple[Guard, ...]:
    variable = fresh(sort := function.sort.domain[0], bound_variable(function, ()).name if sort == INT else "x")
    found = guards(function(variable))
    if limits:
        found = _when(AND(LE(limits[0], variable), LE(variable, limits[1])), found)
    return tuple(Guard(guard.term, forall([variable], guard.condition)) for guard in found)
