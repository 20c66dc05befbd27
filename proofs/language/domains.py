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
    Term,
    forall,
    fresh,
)
from proofs.language.constants import PRODUCT, SUM
from proofs.language.functions import function_of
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
        return _inside(term, None)
    if not isinstance(term, App):
        return guards(unfolded(term)) if is_defined(term) else ()
    first, last = term.args[0], term.args[-1]
    if term.head in (AND, IMPLIES, OR):
        found = guards(first) + _when(NOT(first) if term.head is OR else first, guards(last))
    elif term.head is IF:
        found = guards(first) + _when(first, guards(term.args[1])) + _when(NOT(first), guards(last))
    elif term.head in (SUM, PRODUCT) and isinstance(last, Lambda):
        found = guards(first) + _inside(last, first)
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


def _inside(function: Lambda, count: Term | None) -> tuple[Guard, ...]:
    variable = fresh(function.sort.domain[0], "j" if function.sort.domain[0] == INT else "x")
    found = guards(function(variable))
    if count is not None:
        found = _when(AND(LE(1, variable), LE(variable, count)), found)
    return tuple(Guard(guard.term, forall([variable], guard.condition)) for guard in found)
