"""The upper confidence bound policy, for a known horizon (Lattimore and Szepesvári, Algorithm 3)."""

from math import log, sqrt

from etc_sim.policies.built_in import ForSubgaussian
from etc_sim.policies.rules import Run, compilable, leader


@compilable
def ucb(run: Run, sigma: float, log_n: float) -> int:
    indices, arm = run.notes, run.last
    if run.t > 1:  # No other arm's index has changed.
        indices[arm] = run.means[arm] + sigma * sqrt(4 * log_n / run.pulls[arm])
    return leader(run, indices)


class UCB(ForSubgaussian):
    """Each arm once, then the first arm of greatest mean + σ·√(2·log(1/δ)/pulls), with δ = 1/horizon²."""

    _rule = ucb

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        return self.sigma, log(horizon)
