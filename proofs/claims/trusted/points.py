"""Exact points, and what certainly holds at them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from etc_sim.support.balls import working_bits
from proofs.claims.trusted.conditions import definedness
from proofs.kernel.rules import Fact
from proofs.kernel.sorts import REAL
from proofs.kernel.terms import EQ, LT, Term, Var, substitute
from proofs.language.balls import enclosure
from proofs.language.constants import POWER, minus
from proofs.language.evaluation import MAX_PRECISION, EvaluationError, TooLongError, truth
from proofs.language.structure import arguments, head_of, is_defined, subterms, unfolded

Point = dict[Var, Term]  # Each value is a numeral, or else a term without variables.


class Witness(NamedTuple):
    """A point, with a proof of each condition that balls cannot decide there, as when irrational sides are equal."""

    point: Point
    facts: tuple[Fact, ...] = ()


class Root(NamedTuple):
    """A point that has no formula: `variable` is close to `near`, and the others have `values` in terms of it."""

    variable: Var
    near: Fraction
    values: Mapping[Var, Term]


def undecided(conditions: Sequence[Term], point: Point, precision: int = MAX_PRECISION) -> list[Term] | None:
    """The conditions that evaluation leaves open, or None if one fails. That the values are defined counts too."""
    left = []
    for condition in (*(guard for value in point.values() for guard in definedness(value)), *conditions):
        try:
            holds = truth(condition, point, precision=precision)
        except TooLongError:
            holds = None
        except EvaluationError:
            return None
        if holds is False:
            return None
        if holds is None:
            left.append(condition)
    return left


def exists(root: Root, conditions: Sequence[Term]) -> bool:
    """The intermediate value theorem: one equation changes sign on a short interval, where the others all hold."""
    conditions = [substitute(condition, root.values) for condition in conditions]
    ends = [root.near * (1 + Fraction(sign, 10**4)) for sign in (-1, 1)]
    return root.variable.sort == REAL and any(
        _crosses(minus(*arguments(equation)), [c for c in conditions if c is not equation], root.variable, ends)
        for equation in conditions
        if head_of(equation) is EQ and arguments(equation)[0].sort.fits(REAL)
    )


def _crosses(gap: Term, others: Sequence[Term], variable: Var, ends: Sequence[Fraction]) -> bool:
    if (continuous := _continuity(gap, variable)) is None:
        return False
    with working_bits(128):
        throughout = {variable: arb.union(*map(enclosure, ends))}
    try:
        if not all(truth(term, throughout, precision=256) for term in (*others, *definedness(gap), *continuous)):
            return False
        below, above = ([truth(sign, {variable: end}) for end in ends] for sign in (LT(gap, 0), LT(0, gap)))
    except EvaluationError:
        return False
    return bool((below[0] and above[1]) or (above[0] and below[1]))


def _continuity(term: Term, variable: Var) -> list[Term] | None:
    """Conditions that make a term continuous where it is defined; None if an integer or a truth value in it varies."""
    found: list[Term] = []
    for part in (part for part in subterms([term]) if variable in part.free):
        if head_of(part) is POWER:  # 0^y jumps at y = 0.
            found += [LT(0, arguments(part)[0])] if variable in arguments(part)[1].free else []
        elif part.sort != REAL or (is_defined(part) and _continuity(unfolded(part), variable) != []):
            return None
    return found
