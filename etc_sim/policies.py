"""Policies that play round by round, in many independent runs at once.

A policy is a generator function `policy(k, horizon, runs, rng)`. Each round it yields an integer array with one arm a
run, and is sent the array of their rewards.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from etc_sim.inputs import MAX_HORIZON, TIE_RULES, InputError, checked_schedule, exact_number, one_of, whole_number
from etc_sim.sampling import ROUNDING, Floats, Integers

Play = Generator[Integers, Floats, None]
Policy = Callable[[int, int, int, np.random.Generator], Play]


@dataclass(frozen=True)
class ETC:
    """Explore-then-Commit, to the letter: the arms in turn, `explore` times each, then the best so far for good."""

    explore: int
    _: KW_ONLY
    ties: str = "random"

    def __post_init__(self) -> None:
        object.__setattr__(self, "explore", whole_number(self.explore, "explore", least=1, most=MAX_HORIZON))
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


@dataclass(frozen=True, kw_only=True)
class UCB:
    """Each arm once, then the first arm of greatest mean + σ·√(2·log(1/δ)/pulls), with δ = 1/horizon²."""

    sigma: float = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", float(exact_number(self.sigma, "sigma")))
        if self.sigma <= 0:
            raise InputError(f"sigma must be positive, not {self.sigma:g}")

    def __call__(self, k: int, horizon: int, runs: int, rng: np.random.Generator) -> Play:
        width = self.sigma * math.sqrt(2 * math.log(horizon**2))
        # One cell for each run and arm. A round changes one cell a run, so only that index is worked out again.
        sums, pulls, index = np.zeros(runs * k), np.zeros(runs * k), np.full(runs * k, np.inf)
        first_cells = k * np.arange(runs)
        while True:
            arms = index.reshape(runs, k).argmax(axis=1)
            rewards = yield arms
            cells = first_cells + arms
            sums[cells] = total = sums.take(cells) + rewards
            pulls[cells] = count = pulls.take(cells) + 1
            index[cells] = total / count + width / np.sqrt(count)
