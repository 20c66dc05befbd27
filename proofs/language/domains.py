"""Where a term is defined: every division, logarithm, root and power needs its guard."""

from functools import cache
from typing import NamedTuple

from proofs.kernel.rules import definitions
from proofs.kernel.sorts import INT
from proofs.kernel.terms import AND, EQ, IF, IMPLIES, LE, LT, NOT, OR, App, Const, Lambda, Number, Term, forall, fresh
from proofs.language.constants import EXP, INV, LAMBERT_W, LOG, POWER, PRODUCT, SQRT, SUM, TANH, is_whole, negative
from proofs.language.structure import unfolded


class Guard(NamedTuple):
    """`term` is defined if `condition` holds."""

    term: Term
    condition: Term


def domain(term: Term) -> Term | None:
    """What the head of a term asks of its arguments, if anything."""
    if not isinstance(term, App):
        return None
    x = term.args[0]
    if term.head is INV:
        return NOT(EQ(x, 0))
    if term.head is LOG:
        return LT(0, x)
    if term.head is SQRT:
        return LE(0, x)
    if term.head is LAMBERT_W:
        return LE(negative(EXP(-1)), x)
    if term.head is POWER:
        y = term.args[1]
        return OR(LT(0, x), OR(AND(EQ(x, 0), LE(0, y)), AND(LT(x, 0), is_whole(y))))
    return None


@cache
def guards(term: Term) -> tuple[Guard, ...]:
    """All that must hold for a term to be defined, inner terms first.

    Connectives read from left to right, so in `x > 0 → log(x) < x` the logarithm is guarded.
    """
    if isinstance(term, Lambda):
        return _inside(term, None)
    if isinstance(term, Const) and term in definitions:
        return guards(unfolded(term))
    if not isinstance(term, App):
        return ()
    first, last = term.args[0], term.args[-1]
    if term.head in (AND, IMPLIES, OR):
        found = guards(first) + _when(NOT(first) if term.head is OR else first, guards(last))
    elif term.head is IF:
        found = guards(first) + _when(first, guards(term.args[1])) + _when(NOT(first), guards(last))
    elif term.head in (SUM, PRODUCT) and isinstance(last, Lambda):
        found = guards(first) + _inside(last, first)
    elif isinstance(term.head, Const) and term.head in definitions and term.head not in (POWER, TANH):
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
        found = _when(AND(LE(Number(1), variable), LE(variable, count)), found)
    return tuple(Guard(guard.term, forall([variable], guard.condition)) for guard in found)
