"""The minimax optimal strategy in the stochastic case (Lattimore and Szepesvári, chapter 9)."""

from math import log, sqrt

from etc_sim.policies.built_in import ForSubgaussian
from etc_sim.policies.rules import Run, compilable, leader


@compilable
def moss(run: Run, sigma: float) -> int:
    indices, arm = run.notes, run.last
    if run.t > 1:  # No other arm's index has changed.
        share = run.n / (run.k * run.pulls[arm])
        indices[arm] = run.means[arm] + (sigma * sqrt(4 * log(share) / run.pulls[arm]) if share > 1 else 0)
    return leader(run, indices)


class MOSS(ForSubgaussian):
    """Each arm once, then the first arm of greatest mean + σ·√(4·log(max(1, horizon/(k·pulls)))/pulls)."""

    _rule = moss
