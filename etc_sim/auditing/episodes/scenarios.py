"""What an audit shows a policy, and the trace check: whether what it played is Explore-then-Commit."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from etc_sim.model.arrays import Floats

Script = tuple[float, ...]
"""The rewards of one arm, by pull number. The last one repeats."""

Table = tuple[Script, ...]

# Means this close count as tied, so that float32 sums and np.isclose are not faults.
ABSOLUTE_TOLERANCE = 2.0**-19
RELATIVE_TOLERANCE = 2.0**-15
FLOAT32_EPSILON = 2.0**-23


@dataclass(frozen=True)
class Size:
    """The arguments of a factory. One that picks its own m is given `gap` in its place, and one with no m has 0."""

    arms: int
    explore: int
    horizon: int
    gap: float | None = None

    @property
    def arguments(self) -> tuple[float, ...]:
        """All but the seed."""
        tuning = self.gap or self.explore
        return (self.arms, tuning, self.horizon) if tuning else (self.arms, self.horizon)

    @property
    def budget(self) -> int:
        return self.arms * self.explore

    @property
    def probed_rounds(self) -> int:
        """How much of the horizon a probe plays."""
        return self.horizon if self.gap else min(self.horizon, roomy(self.arms, self.explore).horizon)


def roomy(arms: int, explore: int) -> Size:
    """A size with rounds enough after the commit to tell a late commit from none."""
    return Size(arms, explore, 4 * arms * explore + 12)


@dataclass(frozen=True)
class Scenario:
    size: Size
    rewards: Table
    seed: int = 0
    earlier: tuple[Table, ...] = ()
    """The rewards of the episodes that the same object plays first, each followed by reset()."""
    stop: int | None = None
    """The round after which the episode is abandoned, if that is before the horizon."""

    @property
    def rounds(self) -> int:
        return min(self.size.horizon, self.stop or self.size.horizon)

    def reseeded(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def draws(self) -> list[Iterator[float]]:
        return [chain(script, repeat(script[-1])) for script in self.rewards]


def first_rewards(script: Script, count: int) -> Script:
    return script[:count] + script[-1:] * (count - len(script))


@dataclass(frozen=True)
class Support:
    """The rewards that a policy claims to handle."""

    low: float = -math.inf
    high: float = math.inf
    binary: bool = False

    @cached_property
    def window(self) -> tuple[float, float]:
        """The interval in which most scripts are written: [0, 1] wherever that is supported."""
        if self.low <= 0 and self.high >= 1:
            return 0.0, 1.0
        if self.high == math.inf:
            return self.low, self.low + max(1.0, self.low)
        if self.low == -math.inf:
            return self.high - max(1.0, -self.high), self.high
        return self.low, self.high

    @property
    def unit(self) -> float:
        return self.window[1] - self.window[0]

    def scaled(self, script: Iterable[float]) -> Script:
        """Move a script from [0, 1] to the window."""
        if self.window == (0, 1):
            return tuple(script)
        return tuple(min(self.window[0] + self.unit * reward, self.high) for reward in script)

    def admits(self, table: Table) -> bool:
        if self.binary:
            return all({*script} <= {0, 1} for script in table)
        return all(self.low <= min(script) and max(script) <= self.high for script in table)

    def tolerance(self, explore: int, magnitude: float) -> float:
        """How far below the greatest mean another still ties with it, given the mean of the rewards' sizes."""
        if self.binary:
            return 0.0
        return max(ABSOLUTE_TOLERANCE * self.unit, max(RELATIVE_TOLERANCE, explore * FLOAT32_EPSILON) * magnitude)


class Symptom(Enum):
    """The first clause of the definition that a trace breaks."""

    BUDGET = auto()  # after mk rounds, each arm has been played m times, or once in an index policy
    CHOICE = auto()  # the next round plays an arm of greatest empirical mean, or of greatest index
    SWITCH = auto()  # and so does every round after it, the same one
    ERROR = auto()  # the policy raised, or chose something that is not an arm


@dataclass(frozen=True)
class Trace:
    """What was played. A subclass holds it to the definition of a policy."""

    scenario: Scenario
    played: Sequence[int]
    support: Support
    error: tuple[str, str] | None = None
    """The kind of finding and what happened, if the episode did not run to its end."""

    @property
    def size(self) -> Size:
        return self.scenario.size

    @cached_property
    def symptom(self) -> Symptom | None:
        return Symptom.ERROR if self.error else None

    @cached_property
    def paid(self) -> Floats:
        """The reward of each round."""
        draws = self.scenario.draws()
        return np.array([next(draws[arm]) for arm in self.played], dtype=float)

    @cached_property
    def chosen(self) -> NDArray[np.bool_]:
        """By round and arm."""
        return np.equal.outer(self.played, range(self.size.arms))

    def so_far(self, values: Floats | float) -> Floats:
        """By round and arm, the sum of `values` over the earlier rounds that played the arm."""
        sums = np.zeros(self.chosen.shape)
        sums[1:] = (self.chosen * np.reshape(values, (-1, 1))).cumsum(axis=0)[:-1]
        return sums


@dataclass(frozen=True)
class Episode(Trace):
    """A trace that should be Explore-then-Commit."""

    @cached_property
    def explored(self) -> Table:
        """The rewards that ETC decides on."""
        return tuple(first_rewards(script, self.size.explore) for script in self.scenario.rewards)

    @cached_property
    def means(self) -> list[float]:
        return [math.fsum(script) / len(script) for script in self.explored]

    @cached_property
    def best_arms(self) -> list[int]:
        magnitude = max(sum(map(abs, script)) for script in self.explored) / self.size.explore
        least = max(self.means) - self.support.tolerance(self.size.explore, magnitude)
        return [arm for arm, mean in enumerate(self.means) if mean >= least]

    @cached_property
    def pulls(self) -> list[int]:
        """How often each arm was played in the first mk rounds."""
        counts = Counter(self.played[: self.size.budget])
        return [counts[arm] for arm in range(self.size.arms)]

    @cached_property
    def symptom(self) -> Symptom | None:
        committed = self.played[self.size.budget :]
        if self.error:
            return Symptom.ERROR
        if max(self.pulls) > self.size.explore:
            return Symptom.BUDGET
        if committed and committed[0] not in self.best_arms:
            return Symptom.CHOICE
        return Symptom.SWITCH if len(set(committed)) > 1 else None

    @cached_property
    def expected(self) -> list[int]:
        """The ETC trace that agrees with the played one for longest."""
        owed = [self.size.explore] * self.size.arms
        trace = []
        for arm in self.played[: self.size.budget]:
            if not owed[arm]:
                break
            owed[arm] -= 1
            trace.append(arm)
        trace += [arm for turn in range(max(owed), 0, -1) for arm, left in enumerate(owed) if left >= turn]
        chosen = self.played[self.size.budget : self.size.budget + 1]
        best = chosen[0] if chosen and chosen[0] in self.best_arms else self.means.index(max(self.means))
        return trace + [best] * (self.scenario.rounds - len(trace))

    @cached_property
    def departure(self) -> int:
        """The first round, counted from 1, that ETC could not have played."""
        pairs = enumerate(zip(self.played, self.expected, strict=False), start=1)
        return next((turn for turn, (arm, right) in pairs if arm != right), len(self.played) + 1)

    @cached_property
    def last_change(self) -> int:
        """The last round that played another arm than the final one, or 0."""
        turns = range(len(self.played), 0, -1)
        return next((turn for turn in turns if self.played[turn - 1] != self.played[-1]), 0)
