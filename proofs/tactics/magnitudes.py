"""Guessing a number that a random variable never exceeds in size. The search must prove the guess."""

from collections.abc import Iterable

from proofs.kernel.sorts import BOOL, OUTCOME
from proofs.kernel.terms import ABS, ADD, IF, MAX, MIN, MUL, POW, App, Number, Term, Var
from proofs.language.constants import CEILING, EXP, FLOOR, SQRT, SUM, total
from proofs.language.structure import arguments, head_of, is_comparison, opened, unfolded
from proofs.tactics.arithmetic_step import is_abbreviation
from proofs.tactics.clauses import Clause


def magnitude(variable: Term, known: Iterable[Clause]) -> Term:
    """Every random part is taken to lie within all the limits that the clauses set on anything random."""
    limits = [
        side
        for clause in known
        if is_comparison(clause.conclusion) and any(v.sort == OUTCOME for v in clause.conclusion.free)
        for side in arguments(clause.conclusion)
        if side.free.isdisjoint(clause.holes) and not any(v.sort == OUTCOME for v in side.free)
    ]
    outcome, body = opened(variable)
    return _size(body, outcome, total([Number(1), *map(ABS, dict.fromkeys(limits))]))


def _size(term: Term, outcome: Var, limit: Term) -> Term:
    if outcome not in term.free:
        return ABS(term)
    if is_abbreviation(term):
        return _size(unfolded(term), outcome, limit)
    if head_of(term) is SUM:  # As a count is.
        return _size(arguments(term)[0], outcome, limit) + limit
    if not isinstance(term, App) or term.head not in (ADD, MUL, POW, EXP, IF, MAX, MIN, ABS, SQRT, FLOOR, CEILING):
        return limit
    sizes = [_size(arg, outcome, limit) for arg in term.args if arg.sort != BOOL]
    if term.head is POW:
        return POW(sizes[0], term.args[1])
    return term.head(*sizes) if term.head in (ADD, MUL, EXP) else total([Number(1), *sizes])
