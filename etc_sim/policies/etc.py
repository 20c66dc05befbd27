"""Explore-then-Commit."""

from dataclasses import KW_ONLY, dataclass

from etc_sim.model.arrays import ROUNDING
from etc_sim.policies.built_in import BuiltIn
from etc_sim.policies.rules import STAY, Run, argmax, compilable
from etc_sim.support.inputs import TIE_RULES, checked_count, checked_schedule, one_of


@compilable
def etc(run: Run, m: float, rounding: float, draws_lots: float) -> int:
    if run.t <= m * run.k:
        return run.last + 1 if run.t > 1 and run.last + 1 < run.k else 0
    if run.t > m * run.k + 1:
        return STAY
    # Sums rank the arms as their means do, and keep the ties that dividing would break.
    lots, best = run.notes, run.totals[argmax(run.totals)]
    for arm in range(run.k):
        if run.totals[arm] >= best - rounding * abs(best):
            lots[arm] = 1 + draws_lots * run.rng.random()
    return argmax(lots)


@dataclass(frozen=True)
class ETC(BuiltIn):
    """Explore-then-Commit, to the letter: the arms in turn, `explore` times each, then the best so far for good."""

    explore: int
    _: KW_ONLY
    ties: str = "random"

    _rule, _COSTS = etc, (10, 0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "explore", checked_count(self.explore, "explore"))
        object.__setattr__(self, "ties", one_of(self.ties, "ties", TIE_RULES))

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        checked_schedule(k, horizon, self.explore)
        return float(self.explore), ROUNDING, float(self.ties == "random")

    def _cost(self, k: int, horizon: int) -> int:
        return super()._cost(k, self.explore * k)
