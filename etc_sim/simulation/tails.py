"""The events that tail bounds speak of, with their exact probabilities and a simulation that sees rare ones.

Each event says that a signed sum T of rewards reaches a threshold t. The simulation tilts the rewards' law by exp(λT)
until that is typical, and weights each hit by its likelihood ratio, E[exp(λ(T − t))]·exp(−λ(T − t)). The second factor
lies in [0, 1] on a hit, so an interval for a bounded mean holds with no appeal to normality.
"""

import math
from abc import ABC, abstractmethod
from concurrent.futures import Executor
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from flint import arb

from etc_sim.exact_values import binomial
from etc_sim.exact_values.gaussian import normal_tail
from etc_sim.exact_values.regret import check_exact_law, check_exact_limits, commit_probabilities
from etc_sim.model.bandit import Bandit
from etc_sim.simulation import chunks, statistics
from etc_sim.simulation.commits import Estimate
from etc_sim.simulation.draws import BLOCK, ENGINES, RewardSums
from etc_sim.support.balls import ball, certified, precision
from etc_sim.support.display import Displayed, spelt
from etc_sim.support.inputs import (
    InputError,
    Number,
    checked_count,
    checked_digits,
    checked_rate,
    checked_runs,
    checked_seed,
    exact_number,
    one_of,
)

SMALLEST_SIMULATED = 1e-280
TILT_DIGITS = 40


class Tilt(NamedTuple):
    """The tilted arms, λ, and E[exp(λ(T − t))]. Gaussian sums count from their tilted means, in units of σ."""

    bandit: Bandit
    signs: tuple[int, ...]
    threshold: int
    rate: float
    scale: float


class TailEvent(Displayed, ABC):
    bandit: Bandit
    pulls: int

    def __init__(self, bandit: Bandit, pulls: Number, arm: int) -> None:
        check_exact_law(bandit)
        if (number := exact_number(arm, "arm")) not in range(bandit.k):
            raise InputError(f"arm must be a whole number from 0 to {bandit.k - 1}, not {arm}")
        vars(self).update(bandit=bandit, pulls=checked_count(pulls, "pulls"), arm=int(number))

    @abstractmethod
    def _enclose(self, digits: int) -> arb:
        """A ball that holds the probability."""

    @abstractmethod
    def _tilt(self) -> Tilt: ...

    def exact(self, *, digits: Number = 50) -> Decimal:
        """The probability, wrong by less than one unit in the last digit."""
        return certified(enclose(self, digits=digits), checked_digits(digits))

    def simulate(
        self,
        *,
        runs: Number = 10**7,
        seed: Number = 0,
        engine: str = "means",
        false_alarm_rate: float = 1e-3,
        workers: Number | None = None,
        executor: Executor | None = None,
        progress: chunks.Progress | None = None,
    ) -> Estimate:
        """The probability by importance sampling. The options are those of `etc_sim.simulate`."""
        runs, seed = checked_runs(runs), checked_seed(seed)
        false_alarm_rate = checked_rate(false_alarm_rate)
        tilt = self._tilt()
        if tilt.scale < SMALLEST_SIMULATED:
            raise InputError(f"this probability is below the simulation's limit of {SMALLEST_SIMULATED}: use exact()")
        sums = RewardSums(tilt.bandit, self.pulls, one_of(engine, "engine", ENGINES))
        job = chunks.Job.by_cost(partial(weigh_hits, tilt, sums), runs, seed, sums.cost_per_run)
        total, squares = map(Fraction, chunks.run(job, workers=workers, executor=executor, progress=progress))
        if tilt.rate:
            low, high = statistics.bounded_mean_interval(total, squares, runs, false_alarm_rate=false_alarm_rate)
        else:
            low, high = statistics.interval(int(total), runs, false_alarm_rate=false_alarm_rate)
        return Estimate(tilt.scale * float(total / runs), tilt.scale * low, tilt.scale * high, runs, false_alarm_rate)


def enclose(event: TailEvent, *, digits: Number = 50) -> arb:
    """What `event.exact` rounds, for deciding an inequality rigorously."""
    return event._enclose(checked_digits(digits))


@dataclass(frozen=True, init=False)
class MeanTail(TailEvent):
    """The mean of `pulls` rewards of an arm is at least its true mean + ε ("upper"), or at most that − ε ("lower")."""

    bandit: Bandit
    pulls: int
    epsilon: Fraction
    arm: int
    side: str

    def __init__(self, bandit: Bandit, pulls: Number, epsilon: Number, *, arm: int = 0, side: str = "upper") -> None:
        super().__init__(bandit, pulls, arm)
        vars(self).update(epsilon=exact_number(epsilon, "epsilon"), side=one_of(side, "side", ("upper", "lower")))
        if self.epsilon < 0:
            raise InputError(f"epsilon must be at least 0, not {epsilon}")

    def _as_upper_tail(self) -> tuple[Fraction, int]:
        """For Bernoulli arms: the chance of the outcome that must be frequent, and how often it must occur."""
        mean = self.bandit.means[self.arm]
        p = mean if self.side == "upper" else 1 - mean
        return p, math.ceil(self.pulls * (p + self.epsilon))

    def _enclose(self, digits: int) -> arb:
        check_exact_limits(Bandit(self.bandit.rewards, (self.bandit.means[self.arm],)), self.pulls, digits)
        if self.bandit.rewards == "gaussian":
            return normal_tail(self.pulls * (self.epsilon / self.bandit.sigma) ** 2, digits)
        with precision(digits, 2 * self.pulls.bit_length()):
            return binomial.at_least(self.pulls, *self._as_upper_tail(), digits)

    def _tilt(self) -> Tilt:
        sign = 1 if self.side == "upper" else -1
        if self.bandit.rewards == "gaussian":
            return _gaussian_tilt((sign,), self.pulls, self.epsilon / self.bandit.sigma)
        mean = self.bandit.means[self.arm]
        return _bernoulli_tilt((mean,), (sign,), self.pulls, math.ceil(self.pulls * (sign * mean + self.epsilon)))

    def __str__(self) -> str:
        relation = "≥ μ +" if self.side == "upper" else "≤ μ −"
        return f"μ̂ {relation} {spelt(self.epsilon)} after {self.pulls} pulls of arm {self.arm} of {self.bandit}"


@dataclass(frozen=True, init=False)
class Misorder(TailEvent):
    """After `pulls` rewards of each, the empirical mean of `arm` is at least that of the best arm."""

    bandit: Bandit
    pulls: int
    arm: int

    def __init__(self, bandit: Bandit, pulls: Number, *, arm: int) -> None:
        super().__init__(bandit, pulls, arm)
        if self.arm == bandit.best:
            raise InputError(f"arm {arm} is the best arm: choose another to compare with it")

    def _pair(self) -> Bandit:
        means = self.bandit.means
        return Bandit(self.bandit.rewards, (means[self.arm], means[self.bandit.best]), self.bandit.sigma)

    def _enclose(self, digits: int) -> arb:
        return commit_probabilities(self._pair(), self.pulls, "first", [0], digits)[0]

    def _tilt(self) -> Tilt:
        if self.bandit.rewards == "gaussian":
            return _gaussian_tilt((1, -1), self.pulls, self.bandit.gaps[self.arm] / (2 * self.bandit.sigma))
        return _bernoulli_tilt(self._pair().means, (1, -1), self.pulls, 0)

    def __str__(self) -> str:
        return f"arm {self.arm} looks as good as arm {self.bandit.best} after {self.pulls} pulls each of {self.bandit}"


def _gaussian_tilt(signs: tuple[int, ...], pulls: int, shift: Fraction) -> Tilt:
    """Move each arm by `shift` standard deviations, which puts the mean of T on the threshold."""
    with precision(TILT_DIGITS):
        scale = ball(-len(signs) * pulls * shift**2 / 2).exp()
        return Tilt(Bandit.gaussian([0] * len(signs)), signs, 0, float(ball(shift)), float(scale))


def _bernoulli_tilt(means: tuple[Fraction, ...], signs: tuple[int, ...], pulls: int, threshold: int) -> Tilt:
    """Put the mean of T half a count below the threshold, which a finite λ can do even if T can go no higher."""
    arms = list(zip(means, signs, strict=True))
    typical = pulls * sum(sign * p for p, sign in arms)
    highest = pulls * sum(p > 0 if sign > 0 else -(p == 1) for p, sign in arms)
    if threshold > highest or typical >= threshold - Fraction(1, 2):
        return Tilt(Bandit.bernoulli(means), signs, threshold, 0.0, 1.0)

    def tilted(rate: float) -> list[tuple[arb, arb]]:
        """Each arm's tilted mean and moment generating function."""
        successes = [ball(p) * arb(sign * rate).exp() for p, sign in arms]
        return [(s / (s + ball(1 - p)), s + ball(1 - p)) for s, p in zip(successes, means, strict=True)]

    with precision(TILT_DIGITS):
        low, rate = 0.0, 4096.0
        for _ in range(64):
            middle = (low + rate) / 2
            mean = pulls * sum((sign * p for (p, _), sign in zip(tilted(middle), signs, strict=True)), arb(0))
            low, rate = (middle, rate) if 2 * mean < 2 * threshold - 1 else (low, middle)
        scale = math.prod((mgf**pulls for _, mgf in tilted(rate)), start=(-threshold * arb(rate)).exp())
        bandit = Bandit.bernoulli([certified(p, TILT_DIGITS) for p, _ in tilted(rate)])
        return Tilt(bandit, signs, threshold, rate, float(scale))


def weigh_hits(tilt: Tilt, sums: RewardSums, rng: np.random.Generator, runs: int) -> tuple[Fraction, Fraction]:
    """The sum, over the runs in which the event occurs, of exp(−λ(T − t)) and of its square."""
    total = squares = 0.0
    for first in range(0, runs, BLOCK):
        size = min(BLOCK, runs - first)
        overshoot, by_arm = np.full(size, -float(tilt.threshold)), np.empty((len(tilt.signs), size))
        sums.fill(rng, by_arm)
        for sign, row in zip(tilt.signs, by_arm, strict=True):
            overshoot += sign * row
        weights = np.exp(-tilt.rate * sums.unit * overshoot.compress(overshoot >= 0))
        total, squares = total + weights.sum(), squares + np.square(weights).sum()
    return Fraction(total), Fraction(squares)
