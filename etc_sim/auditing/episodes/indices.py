"""The index policies, and their trace check: each arm once, and from then on an arm of greatest index."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etc_sim.auditing.episodes.scenarios import FLOAT32_EPSILON, Size, Support, Symptom, Trace
from etc_sim.model.arrays import Floats

# How far each index may be off, so that float32 and np.isclose are not faults.
ABSOLUTE_ALLOWANCE = 2.0**-20
RELATIVE_ALLOWANCE = 2.0**-17
# And its logarithm, as by a guard of 1e-5 inside it. Where MOSS's is 0, the root magnifies that 250 times.
LOGARITHM_ALLOWANCE = 2.0**-16


@dataclass(frozen=True)
class Index:
    """mean + σ·√(constant·level(t, s, n, k)), in round t for an arm with s pulls."""

    formula: str
    constant: float
    level: Callable[[Any, Any, int, int], Any]
    sigma: float = 0.5

    @property
    def factor(self) -> float:
        """What `formula` shows under the root."""
        return self.constant * self.sigma**2

    def __str__(self) -> str:
        return self.formula.format(f"{self.factor:g}")

    def bonuses(self, turn: Any, pulls: Floats, size: Size) -> list[Floats]:
        """By each valid clock: the rounds so far, and the round's own number."""
        clocks = (np.maximum(turn - 1, 1), turn)
        return [np.sqrt(self.factor * self.level(clock, pulls, size.horizon, size.arms)) for clock in clocks]

    def allowance(self, pulls: Floats, magnitude: Floats, bonus: Floats, support: Support) -> Floats:
        """The rounding that it may carry, given the sum of the rewards' sizes. A float32 sum drifts as it grows."""
        widest = np.sqrt(bonus**2 + self.factor * LOGARITHM_ALLOWANCE / pulls)
        relative = RELATIVE_ALLOWANCE * (magnitude / pulls + bonus) + FLOAT32_EPSILON * magnitude
        return ABSOLUTE_ALLOWANCE * support.unit + relative + (widest - bonus)


INDICES = {
    "ucb1": Index("√({}·log t/s)", 8, lambda t, s, n, k: np.log(t) / s),
    "ucb": Index("√({}·log n/s)", 4, lambda t, s, n, k: np.log(n) / s),
    "moss": Index("√({}·log⁺(n/(ks))/s)", 4, lambda t, s, n, k: np.log(np.maximum(1, n / (k * s))) / s),
}


@dataclass(frozen=True)
class IndexEpisode(Trace):
    """Its arrays have a row for each round and a column for each arm, and hold what is known before that round."""

    index: Index = field(kw_only=True)

    @cached_property
    def turns(self) -> Floats:
        return np.arange(1.0, len(self.played) + 1)[:, None]

    @cached_property
    def pulls(self) -> Floats:
        return self.so_far(1.0)

    @cached_property
    def divisors(self) -> Floats:
        return np.maximum(self.pulls, 1)

    @cached_property
    def means(self) -> Floats:
        return self.so_far(self.paid) / self.divisors

    @cached_property
    def bonuses(self) -> list[Floats]:
        return self.index.bonuses(self.turns, self.divisors, self.size)

    @cached_property
    def allowances(self) -> Floats:
        return self.index.allowance(self.divisors, self.so_far(abs(self.paid)), self.bonuses[0], self.support)

    @cached_property
    def opened(self) -> NDArray[np.bool_]:
        """The rounds before which every arm has been played."""
        return np.asarray(self.pulls.all(axis=1))

    @cached_property
    def valid_arms(self) -> NDArray[np.bool_]:
        indices = self.means + np.array(self.bonuses)
        greatest = indices + self.allowances >= (indices - self.allowances).max(axis=2, keepdims=True)
        return np.asarray(np.where(self.opened[:, None], greatest.any(axis=0), self.pulls == 0))

    @cached_property
    def departure(self) -> int:
        """The first round, counted from 1, that the policy could not have played."""
        wrong = np.flatnonzero(~self.valid_arms[self.chosen])
        return int(wrong[0] if wrong.size else len(self.played)) + 1

    @cached_property
    def symptom(self) -> Symptom | None:
        if self.error or self.departure > len(self.played):
            return super().symptom
        return Symptom.CHOICE if self.opened[self.departure - 1] else Symptom.BUDGET
