"""What is kept of a policy's runs: sums that are the same in any order, and whose size is free of their number."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from etc_sim.model.arrays import Floats, Integers

BITS = 200  # After the point, in the whole numbers that stand for shares of the worst regret.
SIGNIFICANT_BITS = 12  # Of a regret in the histogram.


@dataclass(frozen=True)
class Curve:
    """The mean regret after each of some `rounds`, and its approximate standard error if there is one."""

    rounds: tuple[int, ...]
    mean: tuple[float, ...]
    stderr: tuple[float, ...] | None


class RegretTally(NamedTuple):
    """Tallies add field by field. Regrets are shares of the worst possible, and arrays hold Python's integers."""

    sums: NDArray[Any]  # At each checkpoint.
    squares: NDArray[Any]
    pulls: NDArray[Any]
    histogram: Counter[float]  # Of the final regret.
    suspects: int  # The chunks in which a draw looked shared among the runs.

    @classmethod
    def of(cls, regrets: Floats, pulls: Integers, *, suspect: bool = False) -> Self:
        """`regrets` has a row a run and a column a checkpoint, and is used up. `pulls` has a column an arm."""
        mantissas, exponents = np.frexp(regrets[:, -1])
        rounded = np.ldexp(np.rint(np.ldexp(mantissas, SIGNIFICANT_BITS)), exponents - SIGNIFICANT_BITS)
        values, counts = np.unique(rounded, return_counts=True)
        # Measured from the first run, so that rounding does not drown a small variance.
        runs, first = len(regrets), _whole(regrets[0], BITS)
        regrets -= regrets[0].copy()
        excess = _whole(regrets.sum(axis=0), BITS)
        squares = _whole(np.square(regrets, out=regrets).sum(axis=0), 2 * BITS) + first * (2 * excess + runs * first)
        histogram = Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        # ETC may play 10¹⁸ rounds in each run.
        total_pulls = pulls.sum(axis=0, dtype=object if runs * int(pulls.max()) >= 2**63 else None).astype(object)
        return cls(runs * first + excess, squares, total_pulls, histogram, suspect)

    @property
    def runs(self) -> int:
        return self.histogram.total()

    def final_sums(self) -> tuple[Fraction, Fraction]:
        """Σ regret and Σ regret² at the horizon."""
        return Fraction(self.sums[-1], 2**BITS), Fraction(self.squares[-1], 4**BITS)

    def means(self) -> list[float]:
        return list(self.sums / (self.runs << BITS))

    def standard_errors(self) -> list[float]:
        """They need at least two runs."""
        runs = self.runs
        spreads = (runs * self.squares - self.sums**2) / (runs**2 * (runs - 1) << 2 * BITS)
        return [sqrt(max(0, spread)) for spread in spreads]

    def quantile(self, percent: int) -> float:
        """The least final regret that so many runs in a hundred do not exceed."""
        values, runs = sorted(self.histogram), self.runs
        counts = accumulate(map(self.histogram.__getitem__, values))
        return next(value for value, count in zip(values, counts, strict=True) if 100 * count >= percent * runs)


def _whole(shares: Floats, bits: int) -> NDArray[Any]:
    return np.array([*map(int, np.ldexp(shares, bits).tolist())], dtype=object)
