"""Points that meet some hypotheses. With them the search drops a false goal at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from proofs.kernel.sorts import BOOL, INT
from proofs.kernel.terms import Term
from proofs.language.structure import arguments, is_comparison, subterms
from proofs.prover.core.function_facts import Array
from proofs.prover.numeric.floats import Sample, exactly, unknowns

DRAWS, REPAIRS, KEPT, BISECTIONS = 1200, 12, 400, 11
_SPREADS, _STEPS = np.array([1.2, 2.3, 6]), np.array([-1] * 8 + [1] * 16 + [0])


def sample(hypotheses: Sequence[Term], goals: Sequence[Term], solved: Mapping[Term, Term]) -> Sample:
    """Draw on many scales, and draw again the unknowns of each hypothesis that fails.

    The points have values for the unknowns of the `goals` too. A lone goal that fails at one of them ends the work.
    """
    random = np.random.default_rng(0)
    free = [unknown for unknown in unknowns([*hypotheses, *goals, *solved.values()]) if unknown not in solved]
    landmarks = _landmarks(hypotheses)
    values = {unknown: _draw(unknown, landmarks, random) for unknown in free}

    def meeting(values: Mapping[Term, Array], size: int) -> tuple[Sample, list[Array]]:
        drawn = Sample({unknown: exactly(values[unknown]) for unknown in free}, size, solved)
        return drawn, [np.ones(size, bool), *map(drawn.holds, hypotheses)]

    for _ in range(REPAIRS):
        drawn, met = meeting(values, DRAWS)
        good = np.flatnonzero(np.all(met, axis=0))[:KEPT]
        if len(goals) == 1 and drawn.fails(goals[0])[good].any():
            return drawn.only(good)
        if len(good) == KEPT:
            break
        for unknown in free:
            to_blame = [~m for h, m in zip(hypotheses, met[1:], strict=True) if unknown in _depends_on(h, solved)]
            if to_blame:
                redrawn = np.any(to_blame, axis=0) & (random.random(DRAWS) < 0.7)
                values[unknown] = np.where(redrawn, _draw(unknown, landmarks, random), values[unknown])
    inside = {unknown: drawn.given[unknown].middle[good] for unknown in free}
    if any(len(_depends_on(hypothesis, solved)) > 1 for hypothesis in hypotheses):
        # A goal is hardest where a hypothesis only just holds, so some points walk there along one axis.
        axis = random.integers(3 * len(free), size=len(good))
        steps = {u: (axis == i) * inside[u] * random.choice([-1, 8], len(good)) for i, u in enumerate(free)}
        for halvings in range(1, BISECTIONS):
            moved = {u: _fitted(u, inside[u] + steps[u] / 2**halvings) for u in free}
            allowed = np.all(meeting(moved, len(good))[1], axis=0)
            inside = {u: np.where(allowed, moved[u], inside[u]) for u in free}
    return meeting(inside, len(good))[0]


def _fitted(unknown: Term, values: Array) -> Array:
    return np.round(values) if unknown.sort == INT else values


def around(centre: Sample, free: Sequence[Term]) -> Sample:
    random, given = np.random.default_rng(0), {}
    for unknown in free:
        spread = random.choice([0, 0.01, 0.3], KEPT)
        values = centre.value(unknown).middle * np.exp(spread * random.standard_normal(KEPT))
        given[unknown] = exactly(_fitted(unknown, values))
    return Sample(given, KEPT)


def _depends_on(term: Term, solved: Mapping[Term, Term]) -> set[Term]:
    return {
        u for first in unknowns([term]) for u in (_depends_on(solved[first], solved) if first in solved else [first])
    }


def _landmarks(hypotheses: Sequence[Term]) -> Array:
    """0, which counts twice, 1, and the constants that hypotheses compare with."""
    sides = [side for term in subterms(hypotheses) if is_comparison(term) for side in arguments(term)]
    values = [float(Sample({}, 1).value(side).middle) for side in sides if not unknowns([side])]
    return np.array([0.0, *np.unique([0.0, 1.0, *filter(np.isfinite, values)])])


def _draw(unknown: Term, landmarks: Array, random: np.random.Generator) -> Array:
    if unknown.sort == BOOL:
        return random.choice([-1.0, 1.0], DRAWS)
    size = np.exp(random.standard_normal(DRAWS) * _SPREADS[random.integers(len(_SPREADS), size=DRAWS)])
    step = size * _STEPS[random.integers(len(_STEPS), size=DRAWS)]
    return _fitted(unknown, landmarks[random.integers(len(landmarks), size=DRAWS)] + step)
