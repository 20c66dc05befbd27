"""The statistical stage: how often each arm is committed to, against the exact probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Scenario, Size, Support
from etc_sim.auditing.stages.table_search import SEED_LIMIT
from etc_sim.exact_values.regret import exact
from etc_sim.model.bandit import Bandit
from etc_sim.simulation import statistics

DIGITS = 25
MISS_RATE = 0.01
"""An effect counts as detectable if it would be missed at most this often."""


@dataclass(frozen=True)
class Chance:
    """The range of a probability over all valid implementations."""

    low: Decimal
    high: Decimal

    def __add__(self, other: "Chance") -> "Chance":
        return Chance(min(self.low + other.low, Decimal(1)), min(self.high + other.high, Decimal(1)))

    def widened(self, slack: float) -> "Chance":
        return Chance(max(self.low - Decimal(slack), Decimal(0)), min(self.high + Decimal(slack), Decimal(1)))

    def admits(self, count: int, runs: int, false_alarm_rate: float) -> bool:
        """The exact binomial test. Each end is used for one tail only, so the rate holds for the whole range."""
        nearest = min(max(Decimal(count) / runs, self.low), self.high)
        return statistics.agrees(count, runs, nearest, false_alarm_rate=false_alarm_rate)

    def detectable(self, runs: int, false_alarm_rate: float) -> float:
        return max(
            statistics.detectable_deviation(runs, end, false_alarm_rate=false_alarm_rate, miss_rate=MISS_RATE)
            for end in {self.low, self.high}
        )

    def __str__(self) -> str:
        return f"{self.low:.4g}" if self.low == self.high else f"{self.low:.4g} to {self.high:.4g}, by its tie rule"


def commit_chances(bandit: Bandit, explore: int, ties: str | None = None) -> list[Chance]:
    """Each arm's chance of the commit under one tie rule or, by default, from losing every tie to winning every tie."""

    def chances(means: Sequence[Fraction], rule: str) -> tuple[Decimal, ...]:
        reordered = replace(bandit, means=tuple(means))
        return exact(reordered, bandit.k * explore, explore, ties=rule, digits=DIGITS).commit_probabilities

    if ties or bandit.rewards == "gaussian":
        return [Chance(chance, chance) for chance in chances(bandit.means, ties or "random")]
    rotations = [chances(bandit.means[arm:] + bandit.means[:arm], "first") for arm in range(bandit.k)]
    return [Chance(rotations[(arm + 1) % bandit.k][-1], rotations[arm][0]) for arm in range(bandit.k)]


def frequency_message(outcome: str, count: int, runs: int, chance: Chance) -> str:
    return f"{outcome} in {count:,} of {runs:,} runs ({count / runs:.4g}). ETC does so with probability {chance}."


def close_races(sizes: Sequence[Size], support: Support) -> list[tuple[Size, Bandit]]:
    """Bandits on which the commit is in doubt: Gaussian where the policy takes any reward, and Bernoulli."""
    races = []
    for index, size in enumerate(sizes):
        step = Fraction(1, math.isqrt(size.explore - 1) + 1)
        ranks = [(arm + index) % size.arms for arm in range(size.arms)]
        if support == Support() and index < max(1, len(sizes) - 1):
            races.append((size, Bandit.gaussian([-step * rank / (size.arms - 1) for rank in ranks])))
        elif support.tolerance(size.explore, max(map(abs, support.window))) * size.explore < support.unit / 2:
            means = [Fraction(3, 5) - step * rank / (3 * (size.arms - 1)) for rank in ranks]
            races.append((size, Bandit.bernoulli(means)))
    return [(size, bandit) for size, bandit in races if size.budget < size.horizon]


def policy_chances(size: Size, bandit: Bandit, support: Support) -> list[Chance]:
    """The exact chances, widened by the chance that two Gaussian means are close enough to count as tied."""
    near_tie = (size.arms - 1) * support.tolerance(size.explore, 10) * math.sqrt(size.explore / math.pi)
    return [
        chance.widened(near_tie * (bandit.rewards == "gaussian")) for chance in commit_chances(bandit, size.explore)
    ]


def count_commits(
    runner: Runner[Episode], size: Size, bandit: Bandit, runs: int, rng: np.random.Generator
) -> list[int] | Episode:
    """How many runs commit to each arm, or else the first run that fails the trace check."""
    counts, shape = [0] * size.arms, (size.arms, size.explore)
    means = np.array(bandit.means, dtype=float)[:, None]
    for _ in range(runs):
        if bandit.rewards == "gaussian":
            table = tuple(map(tuple, (means + rng.standard_normal(shape)).tolist()))
        else:
            table = tuple(map(runner.support.scaled, (rng.random(shape) < means).tolist()))
        episode = runner.play(Scenario(size, table, int(rng.integers(SEED_LIMIT)), stop=size.budget + 1))
        if episode.symptom:
            return episode
        counts[episode.played[-1]] += 1
    return counts


def power(effect: float, false_alarm_rate: float, chance: str = "a commit probability") -> str:
    return f"; at a false-alarm rate of {false_alarm_rate:g}, {chance} off by {effect:.2g} would show 99 times in 100"
