"""One setting in which to run Explore-then-Commit."""

from dataclasses import dataclass

import numpy as np

from etc_sim.model.arrays import Floats
from etc_sim.model.bandit import Bandit, check_bandit
from etc_sim.support.display import Displayed
from etc_sim.support.inputs import checked_schedule


@dataclass(frozen=True)
class Experiment(Displayed):
    """A bandit, the horizon n, and the number m of pulls of each arm."""

    bandit: Bandit
    horizon: int
    explore: int

    def __post_init__(self) -> None:
        check_bandit(self.bandit)
        horizon, explore = checked_schedule(self.bandit.k, self.horizon, self.explore)
        object.__setattr__(self, "horizon", horizon)
        object.__setattr__(self, "explore", explore)

    @property
    def means(self) -> Floats:
        """The arms' means as floats, ready for numpy. `bandit.means` holds them exactly."""
        return np.array(self.bandit.means, dtype=float)

    @property
    def sigma(self) -> float:
        return float(self.bandit.sigma)

    def __str__(self) -> str:
        return f"{self.bandit}, m={self.explore}, n={self.horizon}"
