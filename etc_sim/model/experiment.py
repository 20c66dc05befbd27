"""One setting in which to run Explore-then-Commit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from etc_sim.model.bandit import Bandit
from etc_sim.support.display import Displayed
from etc_sim.support.inputs import InputError, checked_schedule


@dataclass(frozen=True)
class Experiment(Displayed):
    """A bandit, the horizon n, and the number m of pulls of each arm."""

    bandit: Bandit
    horizon: int
    explore: int

    def __post_init__(self) -> None:
        if not isinstance(self.bandit, Bandit):
            raise InputError(f"an experiment needs a Bandit, such as Bandit.gaussian([0, -1]), not {self.bandit!r}")
        horizon, explore = checked_schedule(self.bandit.k, self.horizon, self.explore)
        object.__setattr__(self, "horizon", horizon)
        object.__setattr__(self, "explore", explore)

    @property
    def means(self) -> NDArray[np.float64]:
        """The arms' means as floats, ready for numpy. `bandit.means` holds them exactly."""
        return np.array(self.bandit.means, dtype=float)

    @property
    def sigma(self) -> float:
        return float(self.bandit.sigma)

    def __str__(self) -> str:
        return f"{self.bandit}, m={self.explore}, n={self.horizon}"
