"""The numbers that statements about chance come down to, each known in two independent ways."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

from flint import arb

from etc_sim import UCB, Bandit, simulate, simulate_policy
from etc_sim.exact_values import regret
from etc_sim.simulation import statistics, tails
from proofs.language.evaluation import EvaluationError

FALSE_ALARM_RATE = 1e-11  # Of each simulation.
# Larger instances are not tried, since each would take as long as hundreds of others.
MAX_FLIPS, MAX_FLIPS_OF_ONE_COIN = 2000, 100_000
MAX_UCB_HORIZON = 10_000


class Measurement(ABC):
    @abstractmethod
    def exact(self, digits: int) -> arb:
        """A ball that certainly holds the value."""

    @abstractmethod
    def interval(self) -> tuple[float, float]:
        """A simulation's interval, which misses the value at FALSE_ALARM_RATE."""


@dataclass(frozen=True)
class EtcRegret(Measurement):
    bandit: Bandit
    horizon: int
    explore: int
    ties: str

    def exact(self, digits: int) -> arb:
        _check_size(self.bandit, self.explore)
        return regret.enclose(self.bandit, self.horizon, self.explore, ties=self.ties, digits=digits).regret

    def interval(self) -> tuple[float, float]:
        seen = simulate(self.bandit, self.horizon, self.explore, ties=self.ties, false_alarm_rate=FALSE_ALARM_RATE)
        return seen.low, seen.high


@dataclass(frozen=True)
class Commitment(Measurement):
    """The probability that ETC commits to an arm."""

    bandit: Bandit
    explore: int
    ties: str
    arm: int

    def exact(self, digits: int) -> arb:
        _check_size(self.bandit, self.explore)
        return regret.commit_probabilities(self.bandit, self.explore, self.ties, [self.arm], digits)[0]

    def interval(self) -> tuple[float, float]:
        seen = simulate(self.bandit, self.explore * self.bandit.k, self.explore, ties=self.ties)
        return statistics.interval(seen.commit_counts[self.arm], seen.runs, false_alarm_rate=FALSE_ALARM_RATE)


@dataclass(frozen=True)
class Tail(Measurement):
    event: tails.TailEvent

    def exact(self, digits: int) -> arb:
        _check_size(self.event.bandit, self.event.pulls)
        return tails.enclose(self.event, digits=digits)

    def interval(self) -> tuple[float, float]:
        seen = self.event.simulate(runs=200_000, false_alarm_rate=FALSE_ALARM_RATE)
        return seen.low, seen.high


@dataclass(frozen=True)
class UcbRegret(Measurement):
    bandit: Bandit
    horizon: int

    def exact(self, digits: int) -> arb:
        raise EvaluationError("UCB's regret has no exact value")

    def interval(self) -> tuple[float, float]:
        if self.horizon > MAX_UCB_HORIZON:
            raise EvaluationError("the horizon is too long to simulate")
        seen = simulate_policy(self.bandit, self.horizon, UCB(), runs=2000, false_alarm_rate=FALSE_ALARM_RATE)
        return seen.low, seen.high


def _check_size(bandit: Bandit, pulls: int) -> None:
    if bandit.rewards == "bernoulli" and pulls > (MAX_FLIPS if bandit.k > 1 else MAX_FLIPS_OF_ONE_COIN):
        raise EvaluationError("there are too many coin flips")


@lru_cache(maxsize=4096)
def exact_ball(measurement: Measurement, digits: int) -> arb:
    return measurement.exact(digits)


@lru_cache(maxsize=4096)
def simulated_ball(measurement: Measurement) -> arb:
    low, high = measurement.interval()
    return arb(low).union(arb(high))
