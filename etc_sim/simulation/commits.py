"""Explore-then-Commit simulated across many runs at once."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np

from etc_sim.model.arrays import ROUNDING, Floats, Integers
from etc_sim.model.bandit import Bandit, check_bandit
from etc_sim.simulation import chunks, statistics
from etc_sim.simulation.draws import BLOCK, ENGINES, RewardSums
from etc_sim.support.display import Displayed, confidence_level, counted, table
from etc_sim.support.inputs import TIE_RULES, Number, checked_rate, checked_runs, checked_schedule, checked_seed, one_of


@dataclass(frozen=True)
class Estimate(Displayed):
    """An average over runs. Whatever their number, [low, high] holds the true value with probability `confidence`."""

    mean: float
    low: float
    high: float
    runs: int
    false_alarm_rate: float

    @property
    def confidence(self) -> float:
        return 1 - self.false_alarm_rate

    def __str__(self) -> str:
        level = confidence_level(self.false_alarm_rate)
        return f"{self.mean:.6g} in [{self.low:.6g}, {self.high:.6g}] ({level}, {counted(self.runs, 'run')})"


@dataclass(frozen=True)
class Simulation(Estimate):
    """ETC's simulated regret, and the number of runs that committed to each arm."""

    commit_counts: tuple[int, ...]

    def __str__(self) -> str:
        commits = [(f"commits to arm {arm}", f"{count:,}") for arm, count in enumerate(self.commit_counts)]
        return table([("simulated regret", super().__str__()), *commits])


def simulate(
    bandit: Bandit,
    horizon: Number,
    explore: Number,
    *,
    runs: Number = 100_000,
    seed: Number = 0,
    ties: str = "random",
    engine: str | None = None,
    false_alarm_rate: float = 1e-3,
    workers: Number | None = None,
    executor: Executor | None = None,
    progress: chunks.Progress | None = None,
) -> Simulation:
    """Estimate ETC's expected regret, counting each pull at its arm's gap.

    The "rewards" engine draws every reward of the exploration. The "means" engine draws each empirical mean from its
    law, at a cost that is free of `explore`; it is the default for Gaussian and Bernoulli arms. The result depends on
    `seed`, but not on `workers` (threads, by default one a core) or `executor`. `progress(done, runs)` is called as
    runs finish.
    """
    check_bandit(bandit)
    horizon, explore = checked_schedule(bandit.k, horizon, explore)
    runs, seed = checked_runs(runs), checked_seed(seed)
    ties, false_alarm_rate = one_of(ties, "ties", TIE_RULES), checked_rate(false_alarm_rate)
    if engine is None:
        engine = "means" if bandit.rewards in ("gaussian", "bernoulli") else "rewards"
    sums = RewardSums(bandit, explore, one_of(engine, "engine", ENGINES))
    job = chunks.Job.by_cost(partial(count_commits, sums, ties), runs, seed, sums.cost_per_run)
    counts = tuple(map(int, chunks.run(job, workers=workers, executor=executor, progress=progress)))

    exploration, rounds_left = explore * sum(bandit.gaps), horizon - explore * bandit.k
    commit_gap = Fraction(sum(gap * count for gap, count in zip(bandit.gaps, counts, strict=True)), runs)
    least, most = _commit_gap_interval(bandit.gaps, counts, false_alarm_rate)
    mean, low, high = (float(exploration + rounds_left * gap) for gap in (commit_gap, least, most))
    # Rounding outwards matters when a wrong commit is too rare to move the regret by one float.
    low, high = (math.nextafter(low, 0), math.nextafter(high, math.inf)) if most else (low, high)
    return Simulation(mean, low, high, runs, false_alarm_rate, counts)


def count_commits(sums: RewardSums, ties: str, rng: np.random.Generator, runs: int) -> list[int]:
    """How many of `runs` runs commit to each arm."""
    k = sums.bandit.k
    counts = np.zeros(k, dtype=np.int64)
    block = min(runs, max(1024, 2 * BLOCK // k))
    buffer = np.empty(k * block)
    for first in range(0, runs, block):
        scores = buffer[: k * (runs - first)].reshape(k, -1)
        sums.fill(rng, scores)
        slack = ROUNDING * np.median(np.abs(scores).max(axis=0)) if sums.bandit.rewards == "custom" else 0
        counts += count_winners(scores, float(slack), ties, rng)
    return [int(count) for count in counts]


def count_winners(scores: Floats, slack: float, ties: str, rng: np.random.Generator) -> Integers:
    """In how many columns each row is the greatest. Scores within `slack` of the greatest tie with it."""
    k, runs = scores.shape
    top = scores.max(axis=0)
    leads = scores >= (top - slack if slack else top)
    # One call for all rows, and bytes add up fastest into a narrow type.
    counts: Integers = leads.view(np.uint8).sum(axis=1, dtype=np.int32).astype(np.int64)
    if counts.sum() == runs:
        return counts
    tied = leads.compress(leads.sum(axis=0, dtype=np.int16) > 1, axis=1)
    # Each leader draws a lot, and the highest wins. argmax alone takes the first.
    winners = (tied * (1 + rng.random(tied.shape)) if ties == "random" else tied).argmax(axis=0)
    return np.asarray(counts - tied.sum(axis=1) + np.bincount(winners, minlength=k))


def _commit_gap_interval(
    gaps: Sequence[Fraction], counts: Sequence[int], false_alarm_rate: float
) -> tuple[Fraction, Fraction]:
    """The expected gap is Σ (d − d′)·P(gap ≥ d) over successive gaps d′ < d: bound each probability exactly."""
    levels, runs = sorted(set(gaps)), sum(counts)
    at_level = dict.fromkeys(levels, 0)
    for gap, count in zip(gaps, counts, strict=True):
        at_level[gap] += count
    least = most = Fraction(0)
    reached = runs
    for previous, level in pairwise(levels):
        reached -= at_level[previous]
        low, high = statistics.interval(reached, runs, false_alarm_rate=false_alarm_rate / (len(levels) - 1))
        least += (level - previous) * Fraction(low)
        most += (level - previous) * Fraction(high)
    return least, most
