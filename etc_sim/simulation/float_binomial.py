"""The binomial law in floats: its masses, and a table that draws from it several times as fast as numpy does."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

CELLS = 2**16
# Past this mean, too many cells of a table hold a step of the distribution function.
MAX_TABLED_MEAN = 10**5
TABLES_KEPT = 100


def likely_counts(trials: int, p: Fraction) -> range:
    """By Bernstein's inequality a count strays 15 standard deviations + 80 less often than 1e-48."""
    mean = trials * p.numerator // p.denominator
    reach = math.ceil(15 * math.sqrt(trials * float(p * (1 - p)))) + 81
    return range(max(0, mean - reach), min(trials, mean + reach) + 1)


def masses_in(trials: int, p: Fraction, window: range) -> NDArray[np.float64]:
    """The binomial masses in the window, as products of ratios outwards from the mode."""
    mode = min(trials, math.floor((trials + 1) * p))
    up, down = np.arange(mode, window.stop - 1.0), np.arange(mode, window.start, -1.0)
    above = np.cumprod(float(p / (1 - p)) * (trials - up) / (up + 1)) if len(up) else up
    beneath = np.cumprod(float((1 - p) / p) * down / (trials - down + 1)) if len(down) else down
    masses = np.concatenate([beneath[::-1], [1.0], above])
    return np.asarray(masses / masses.sum())


def draw(trials: int, p: Fraction, rng: np.random.Generator, out: NDArray[np.float64]) -> None:
    """Invert the distribution function at uniform numbers. Only the first 16 bits are drawn where they settle it."""
    first, steps, table = _table(trials, p)
    cells = random_bytes(2 * len(out), rng).view("<u2")
    counts = table.take(cells)
    unsettled = np.flatnonzero(counts < 0)
    counts[unsettled] = steps.searchsorted(cells[unsettled] + rng.random(len(unsettled)), side="right")
    np.add(counts, float(first), out=out)


def random_bytes(size: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    # Little-endian on every machine, so that the workers of a mixed cluster agree.
    return rng.bit_generator.random_raw(-(-size // 8)).astype("<u8", copy=False).view(np.uint8)[:size]


@lru_cache(TABLES_KEPT)
def _table(trials: int, p: Fraction) -> tuple[int, NDArray[np.float64], NDArray[np.int16]]:
    """The least count, the steps of the distribution function in cells, and the steps below each cell or else −1."""
    window = likely_counts(trials, p)
    steps = CELLS * masses_in(trials, p, window).cumsum()[:-1]
    stepped = np.minimum(steps.astype(np.int64), CELLS - 1)
    table = np.repeat(np.arange(len(window), dtype=np.int16), np.diff(stepped, prepend=0, append=CELLS))
    table[stepped] = -1
    return window.start, steps, table
