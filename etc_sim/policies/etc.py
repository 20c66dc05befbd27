"""Explore-then-Commit."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from etc_sim.model.arrays import ROUNDING
from etc_sim.policies.interface import Play
from etc_sim.support.inputs import TIE_RULES, checked_count, checked_schedule, one_of


@dataclass(frozen=True)
class ETC:
    """Explore-then-Commit, to the letter: the arms in turn, `explore` times each, then the best so far for good."""

    explore: int
    _: KW_ONLY
    ties: str = "random"

    def __post_init__(self) -> None:
        object.__setattr__(self, "explore", checked_count(self.explore, "explore"))
        object.__setattr__(self, "ties", one_of(self.ties, "ties", TIE_RULES))

    def __call__(self, k: int, horizon: int, runs: int, rng: np.random.Generator) -> Play:
        checked_schedule(k, horizon, self.explore)
        # Sums rank the arms as their means do, and keep the ties that dividing would break.
        sums = np.zeros((k, runs))
        for _ in range(self.explore):
            for arm in range(k):
                sums[arm] += yield np.full(runs, arm)
        leads = sums >= sums.max(axis=0) - ROUNDING * np.abs(sums.max(axis=0))
        committed = (leads * (1 + rng.random((k, runs))) if self.ties == "random" else leads).argmax(axis=0)
        while True:
            yield committed
