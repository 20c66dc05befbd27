"""Points at which a goal fails only because transcendental functions have been given wrong values.

A lemma is worth its cost to the solver if it rules out many of them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import EQ, Term
from proofs.language.constants import INV
from proofs.language.structure import head_of
from proofs.prover.algebra.context import Context
from proofs.prover.core import laws
from proofs.prover.core.function_facts import Array, facts_of
from proofs.prover.numeric.floats import ROUNDING, Sample, Value, is_unknown, through

BISECTIONS, LOG_RANGE, CAUTION = 10, 21, 1000


class Bent(Sample):
    """Values in which a context's algebraic relations hold, but the unknowns in `bends` are off by that much."""

    def __init__(self, context: Context, given: Mapping[Term, Value], size: int, bends: Mapping[Term, Array]) -> None:
        super().__init__(given, size)
        self._context, self._bends = context, bends

    def _atom(self, term: Term) -> Value:
        context = self._context
        is_number = term.sort != BOOL  # A quantified formula is an unknown too.
        if is_number and head_of(term) is not INV and (canonical := context.simplified(term)) is not term:
            return self._value(canonical)
        if term in context.roots:
            degree, equation = context.roots[term]
            return through(lambda x: x ** (1 / degree), self._value(laws.right(equation)))
        if is_unknown(term):
            return Value(np.asarray(1.0), np.asarray(0.0))
        middle, error = super()._atom(term)
        if term not in self._bends:
            return Value(middle, error)
        bend, image = self._bends[term], facts_of(term).image
        factor = (1 + abs(bend)) ** np.sign(bend)
        if image == (-np.inf, np.inf):
            return Value(middle + bend, error + ROUNDING * abs(middle + bend))
        if image == (0, 1):  # A probability has its odds bent.
            factor = factor / (1 - middle + middle * factor)
        return Value(middle * factor, error * factor)

    def only(self, chosen: Array) -> Bent:
        part = super().only(chosen)
        return Bent(self._context, part.given, part.size, {term: bend[chosen] for term, bend in self._bends.items()})


def near_misses(
    context: Context, true: Sample, formulas: Sequence[Term], functions: Sequence[Term], seed: int
) -> Sample:
    """From each true point, bend the functions in some direction just far enough for all the formulas to hold."""
    random = np.random.default_rng(seed)
    functions = [term for term in functions if context.is_transcendental(term)]
    weights = [-1, -0.1, 0, 0.1, 1] if len(functions) > 1 else [-1, 1]
    direction = {term: random.choice(weights, true.size) for term in functions}

    def bent(log_distance: Array) -> tuple[Sample, Array]:
        distance = np.exp(log_distance)
        points = Bent(context, true.given, true.size, {term: sign * distance for term, sign in direction.items()})
        met = np.full(true.size, bool(functions))
        for formula in formulas:
            holds, fails = points.truth(formula, CAUTION)
            met &= ~fails if head_of(formula) is EQ else holds
        return points, met

    far, step = np.full(true.size, float(LOG_RANGE)), float(LOG_RANGE)
    for _ in range(BISECTIONS if functions and true.size else 0):
        far -= step * bent(far - step)[1]
        step /= 2
    found, met = bent(far)
    return found.only(met)
