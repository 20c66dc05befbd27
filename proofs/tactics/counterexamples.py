"""Small numbers at which a failed step is false. They explain the failure, and cut the search short."""

import random
from collections.abc import Sequence
from fractions import Fraction

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import Term, Var
from proofs.language import evaluation
from proofs.language.structure import variables

DRAWS, PRECISION = 100, 128
_INTEGERS = [Fraction(value) for value in (1, 2, 0, 3, 10, -1)]  # The plainest come first.
_REALS = [*_INTEGERS, Fraction(1, 2), Fraction(1, 10)]


def counterexample(goal: Term, facts: Sequence[Term]) -> dict[Var, Fraction] | None:
    """Values of the goal's variables at which it fails, although the facts that speak only of numbers hold."""
    if not _is_about_numbers(goal):
        return None
    known = [fact for fact in facts if _is_about_numbers(fact)]
    free, chance = variables([goal, *known]), random.Random(0)
    draws = {tuple(chance.choice(_INTEGERS if v.sort == INT else _REALS) for v in free) for _ in range(DRAWS)}
    for values in sorted(draws, key=lambda values: (sum(map(_REALS.index, values)), values)):
        point = dict(zip(free, values, strict=True))
        if _truth(goal, point) is False and all(_truth(fact, point) for fact in known):
            return {variable: point[variable] for variable in variables([goal])}
    return None


def is_hopeless(goal: Term, facts: Sequence[Term]) -> bool:
    """Whether the goal fails at a point where every fact holds, so that no search could prove it."""
    return all(map(_is_about_numbers, facts)) and counterexample(goal, facts) is not None


def _is_about_numbers(formula: Term) -> bool:
    return all(variable.sort.fits(REAL) for variable in formula.free)


def _truth(formula: Term, point: dict[Var, Fraction]) -> bool | None:
    try:
        return evaluation.truth(formula, point, precision=PRECISION)
    except evaluation.EvaluationError:
        return None
