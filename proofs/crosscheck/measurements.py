"""The numbers that statements about chance come down to, each known in two independent ways."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import acb, arb

from etc_sim.exact_values import regret
from etc_sim.model.arrays import Floats
from etc_sim.model.bandit import Bandit
from etc_sim.simulation import statistics, tails
from etc_sim.simulation.commits import simulate
from etc_sim.simulation.draws import pull
from etc_sim.support.balls import ball, precision
from proofs.language.evaluation import EvaluationError

FALSE_ALARM_RATE = 1e-11  # Of each simulation.
# Larger instances are not tried, since each would take as long as hundreds of others.
MAX_FLIPS, MAX_FLIPS_OF_ONE_COIN = 2000, 100_000
MAX_SAMPLE = 1000


class Measurement(ABC):
    @abstractmethod
    def exact(self, digits: int) -> arb:
        """A ball that certainly holds the value."""

    @abstractmethod
    def interval(self) -> tuple[float, float]:
        """A simulation's interval, which misses the value at FALSE_ALARM_RATE."""


@dataclass(frozen=True)
class Commitment(Measurement):
    """The probability that ETC commits to an arm."""

    bandit: Bandit
    explore: int
    ties: str
    arm: int

    def exact(self, digits: int) -> arb:
        check_size(self.bandit, self.explore)
        return regret.commit_probabilities(self.bandit, self.explore, self.ties, [self.arm], digits)[0]

    def interval(self) -> tuple[float, float]:
        seen = simulate(self.bandit, self.explore * self.bandit.k, self.explore, ties=self.ties)
        return statistics.interval(seen.commit_counts[self.arm], seen.runs, false_alarm_rate=FALSE_ALARM_RATE)


@dataclass(frozen=True)
class Tail(Measurement):
    event: tails.TailEvent

    def exact(self, digits: int) -> arb:
        check_size(self.event.bandit, self.event.pulls)
        return tails.enclose(self.event, digits=digits)

    def interval(self) -> tuple[float, float]:
        seen = self.event.simulate(runs=200_000, false_alarm_rate=FALSE_ALARM_RATE)
        return seen.low, seen.high


@dataclass(frozen=True)
class Moment(Measurement):
    """E exp(λS), where S is the sum of `size` rewards of a bandit's only arm."""

    arm: Bandit
    size: int
    rate: Fraction

    def exact(self, digits: int) -> arb:
        with precision(digits + regret.HIDDEN_DIGITS):  # A small λ moves only the later digits.
            return generating_function(self.arm, self.size, ball(self.rate))

    def interval(self) -> tuple[float, float]:
        most = max(0, float(self.rate * self.size))
        if self.arm.rewards != "bernoulli" or most > 10:
            raise EvaluationError("only a variable with a moderate bound has an interval")
        shares = np.exp(float(self.rate) * _samples(self.arm, self.size).sum(axis=1) - most)
        sums = Fraction(shares.sum()), Fraction(np.square(shares).sum())
        low, high = statistics.bounded_mean_interval(*sums, len(shares), false_alarm_rate=FALSE_ALARM_RATE)
        return math.exp(most) * low, math.exp(most) * high


def generating_function(arm: Bandit, size: int, rate: arb) -> arb:
    if arm.rewards == "gaussian":
        return (size * rate * (ball(arm.means[0]) + rate * ball(arm.sigma**2 / 2))).exp()
    return (ball(1 - arm.means[0]) + ball(arm.means[0]) * rate.exp()) ** size


@dataclass(frozen=True)
class Maximum(Measurement):
    """The expected greatest of `size` flips of a coin, or of `size` standard normal variables."""

    arm: Bandit
    size: int

    def exact(self, digits: int) -> arb:
        n, end = self.size, 2 * math.isqrt(2 * digits) + 2
        with precision(digits):
            if self.arm.rewards == "bernoulli":
                return 1 - ball(1 - self.arm.means[0]) ** n
            if n > MAX_SAMPLE:
                raise EvaluationError("the sample is too large")
            # E max = end − ∫Φⁿ over ±end, but for two tails of less than n·exp(−end²/2) together. Φ is entire.
            below = acb.integral(lambda x, _: ((-x / acb(2).sqrt()).erfc() / 2) ** n, -end, end).real
            return end - below + arb(0, (n * ball(Fraction(-(end**2), 2)).exp()).upper())

    def interval(self) -> tuple[float, float]:
        """The greatest is σ-subgaussian about its mean: by Borell-TIS if Gaussian, and otherwise as it is 0 or 1."""
        greatest = _samples(self.arm, self.size).max(axis=1)
        radius = self.arm.sigma * math.sqrt(2 * math.log(2 / FALSE_ALARM_RATE) / len(greatest))
        return greatest.mean() - radius, greatest.mean() + radius


def _samples(arm: Bandit, size: int) -> Floats:
    """Rows of `size` rewards."""
    if size > MAX_SAMPLE:
        raise EvaluationError("the sample is too large")
    arms = np.zeros(size * min(10**5, 10**6 // size), dtype=np.int64)
    return pull(arm, np.array(arm.means, dtype=float), arms, np.random.default_rng(0)).reshape(-1, size)


def check_size(bandit: Bandit, pulls: int) -> None:
    if bandit.rewards == "bernoulli" and pulls > (MAX_FLIPS if bandit.k > 1 else MAX_FLIPS_OF_ONE_COIN):
        raise EvaluationError("there are too many coin flips")


@lru_cache(maxsize=4096)
def exact_ball(measurement: Measurement, digits: int) -> arb:
    return measurement.exact(digits)


@lru_cache(maxsize=4096)
def simulated_ball(measurement: Measurement) -> arb:
    low, high = measurement.interval()
    return arb(low).union(arb(high))
