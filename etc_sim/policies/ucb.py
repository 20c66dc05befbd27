"""The upper confidence bound policy, for a known horizon."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from etc_sim.policies.interface import Play
from etc_sim.support.inputs import InputError, exact_number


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
