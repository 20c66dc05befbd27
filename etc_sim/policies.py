"""Policies that play round by round, in many independent runs at once.

A policy is a generator function `policy(k, horizon, runs, rng)`. Each round it yields an integer array with one arm a
run, and is sent the array of their rewards.
"""

import itertools
import math
from collections.abc import Callable, Generator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from etc_sim.simulation.draws import ROUNDING, Floats, Integers
from etc_sim.support.inputs import (
    MAX_HORIZON,
    TIE_RULES,
    InputError,
    checked_schedule,
    exact_number,
    one_of,
    whole_number,
)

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
    """Each arm once, then an arm of greatest index: mean + σ·√(2·log(1/δ)/pulls), with δ = 1/horizon².

    Indices that agree to rounding tie. The first such arm is taken, or the last if they are negative.
    """

    sigma: float = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", float(exact_number(self.sigma, "sigma")))
        if self.sigma <= 0:
            raise InputError(f"sigma must be positive, not {self.sigma:g}")

    def __call__(self, k: int, horizon: int, runs: int, rng: np.random.Generator) -> Play:
        width = self.sigma * math.sqrt(2 * math.log(horizon**2))
        # One cell for each arm and run. A round changes one cell a run, so only that index is worked out again.
        # A record is the sum of the rewards + i·pulls, which one read fetches.
        records, indices = np.zeros(k * runs, dtype=np.complex128), np.zeros(k * runs)
        columns = np.arange(runs)
        # numpy's max across runs is ten times as fast as its argmax, so an index carries its arm in its last few bits.
        last_bits = 2 ** (k - 1).bit_length() - 1
        for played in itertools.count():
            if played < k:
                arms = np.full(runs, played)
            else:
                arms = ~indices.reshape(k, runs).max(axis=0).view(np.int64)
                arms &= last_bits
            cells = arms * runs
            cells += columns
            record = records.take(cells)
            record.real += yield arms
            record += 1j
            records[cells] = record
            pulls = record.imag.copy()
            index = np.sqrt(pulls)
            index *= width
            index += record.real
            index /= pulls
            bits = index.view(np.int64)
            bits |= last_bits
            bits ^= arms
            indices[cells] = index
