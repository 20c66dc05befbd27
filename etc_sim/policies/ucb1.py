"""The UCB of Auer, Cesa-Bianchi and Fischer, which needs no horizon."""

from math import log, sqrt

from etc_sim.policies.built_in import ForSubgaussian
from etc_sim.policies.rules import Run, argmax, compilable


@compilable
def ucb1(run: Run, sigma: float) -> int:
    if run.t <= run.k:
        return run.t - 1
    indices, level = run.notes, 8 * log(run.t - 1)
    for arm in range(run.k):
        indices[arm] = run.means[arm] + sigma * sqrt(level / run.pulls[arm])
    return argmax(indices)


class UCB1(ForSubgaussian):
    """Each arm once, then in round t the first arm of greatest mean + σ·√(8·log(t − 1)/pulls)."""

    _rule, _COSTS = ucb1, (15, 2)
