"""UCB with the confidence sets of Chernoff's bound (Lattimore and Szepesvári, chapter 10)."""

from dataclasses import dataclass
from math import log

from etc_sim.model.arrays import Floats
from etc_sim.policies.built_in import BuiltIn
from etc_sim.policies.rules import Run, compilable

HALVINGS = 50


@compilable
def kl_ucb(run: Run) -> int:
    entropies, p = run.notes, run.means[run.last]
    entropies[run.last] = -p * log(p) - (1 - p) * log(1 - p) if 0 < p < 1 else 0
    if run.t <= run.k:
        return run.t - 1
    level = log(1 + run.t * log(run.t) ** 2)
    # One bisection serves all arms: it looks for a q that the index of only one of them reaches.
    low, high, leader = 0.0, 1.0, 0
    for _ in range(HALVINGS):
        q, reaching = (low + high) / 2, 0
        log_win, log_loss = log(q), log(1 - q)
        for arm in range(run.k):
            p = run.means[arm]
            divergence = -entropies[arm] - p * log_win - (1 - p) * log_loss
            if q <= p or run.pulls[arm] * divergence <= level:
                leader = arm if not reaching or _nearer_to_one(run, level, arm, leader) else leader
                reaching += 1
        if reaching == 1:
            break
        low, high = (q, high) if reaching else (low, q)
    return leader


@compilable
def _nearer_to_one(run: Run, level: float, arm: int, rival: int) -> bool:
    """Floats cannot tell indices near 1 apart, but there −log(1 − q) is (level/pulls + entropy)/(1 − mean)."""
    own, other = level / run.pulls[arm] + run.notes[arm], level / run.pulls[rival] + run.notes[rival]
    return bool(own * (1 - run.means[rival]) > other * (1 - run.means[arm]))


@dataclass(frozen=True)
class KLUCB(BuiltIn):
    """Each arm once, then in round t the first arm with the greatest q such that pulls·kl(mean, q) ≤ log(1 + t·log²t).

    Rewards lie in [0, 1].
    """

    _rule, _COSTS = kl_ucb, (150, 15)

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        return ()

    def _objection(self, rewards: Floats) -> str | None:
        return None if ((rewards >= 0) & (rewards <= 1)).all() else "KL-UCB needs rewards in [0, 1]"
