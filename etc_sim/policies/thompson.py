"""Thompson sampling: draw each arm's mean from its posterior, and play the greatest."""

from dataclasses import dataclass
from math import sqrt

from etc_sim.model.arrays import Floats
from etc_sim.policies.built_in import BuiltIn, ForSubgaussian
from etc_sim.policies.rules import Run, argmax, compilable


@compilable
def gaussian_thompson(run: Run, sigma: float) -> int:
    if run.t <= run.k:
        return run.t - 1
    draws = run.notes
    for arm in range(run.k):
        draws[arm] = run.means[arm] + sigma * run.rng.standard_normal() / sqrt(run.pulls[arm])
    return argmax(draws)


@compilable
def beta_thompson(run: Run) -> int:
    draws = run.notes
    for arm in range(run.k):
        draws[arm] = run.rng.beta(1 + run.totals[arm], 1 + run.pulls[arm] - run.totals[arm])
    return argmax(draws)


class GaussianThompson(ForSubgaussian):
    """Each arm once, then the arm with the greatest draw from N(mean, σ²/pulls)."""

    _rule, _COSTS = gaussian_thompson, (15, 5)


@dataclass(frozen=True)
class BetaThompson(BuiltIn):
    """The arm with the greatest draw from Beta(1 + wins, 1 + losses). Rewards are 0 or 1."""

    _rule, _COSTS = beta_thompson, (15, 30)

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        return ()

    def _objection(self, rewards: Floats) -> str | None:
        return None if ((rewards == 0) | (rewards == 1)).all() else "Beta Thompson sampling needs rewards of 0 or 1"
