"""Valid and faulty UCB1, UCB and MOSS. Most depart from `Ucb1` in one way."""

import heapq
import math
import random
from math import log, sqrt

import numpy as np

VALID = {}
"""name: (factory, options)"""
FAULTY = {}
"""name: (factory, options, kind, words that the finding must have)"""


def factory_of(policy_class):
    def factory(k, n, seed):
        policy = policy_class(k, n, seed)
        return policy.choose, policy.observe, policy.reset

    return factory


def valid(policy="ucb1", **options):
    def register(made):
        VALID[made.__name__] = factory_of(made) if isinstance(made, type) else made, {"policy": policy, **options}
        return made

    return register


def faulty(kind, words="", policy="ucb1", **options):
    def register(made):
        FAULTY[made.__name__] = factory_of(made), {"policy": policy, **options}, kind, words
        return made

    return register


@valid()
class Ucb1:
    def __init__(self, k, n, seed):
        self.k, self.n, self.rng = k, n, random.Random(seed)
        self.reset()

    def reset(self):
        self.t, self.pulls, self.totals = 0, [0] * self.k, [0.0] * self.k

    def choose(self):
        indices = [self.index(arm) if self.pulls[arm] else math.inf for arm in range(self.k)]
        return self.pick(indices)

    def pick(self, indices):
        return indices.index(max(indices))

    def index(self, arm):
        return self.mean(arm) + self.bonus(self.t, self.pulls[arm], self.n, self.k)

    def mean(self, arm):
        return self.totals[arm] / self.pulls[arm]

    @staticmethod
    def bonus(t, s, n, k):
        return sqrt(2 * log(t) / s)

    def observe(self, arm, reward):
        self.t += 1
        self.pulls[arm] += 1
        self.totals[arm] += reward


def variant(name, base=Ucb1, **methods):
    return type(name, (base,), methods)


def with_bonus(name, bonus):
    return variant(name, bonus=staticmethod(bonus))


def moss(t, s, n, k):
    return sqrt(max(0, log(n / (k * s))) / s)


valid("moss")(with_bonus("Moss", moss))
valid("moss")(with_bonus("MossWithAGuardedLogarithm", lambda t, s, n, k: sqrt(log(max(1, n / (k * s)) + 1e-5) / s)))
valid("ucb", sigma=1, reward_range=(-math.inf, math.inf))(
    with_bonus("GaussianUcb", lambda t, s, n, k: sqrt(2 * log(n**2) / s))
)
valid(sigma=50, reward_range=(0, 100))(with_bonus("Percentages", lambda t, s, n, k: 100 * sqrt(2 * log(t) / s)))


@valid()
class RandomOpeningAndTies(Ucb1):
    bonus = staticmethod(lambda t, s, n, k: sqrt(2) * sqrt(log(t + 1) / s))

    def pick(self, indices):
        top = max(indices)
        return self.rng.choice([arm for arm, index in enumerate(indices) if index == top])


@valid(binary=True)
class GlobalJitterOnCoins(Ucb1):
    def pick(self, indices):
        return np.int32(max(range(self.k), key=lambda arm: (indices[arm] + 1e-9 * random.random(), arm)))


@valid()
class Float32RunningMeansAndCloseTies(Ucb1):
    def reset(self):
        self.t, (self.pulls, self.means) = 0, np.zeros((2, self.k), np.float32)

    def choose(self):
        if self.t < self.k:
            return np.int64(self.k - 1 - self.t)
        indices = self.means + np.sqrt(2 * np.log(np.float32(self.t)) / self.pulls)
        return self.rng.choice(np.flatnonzero(indices >= indices.max() * np.float32(1 - 1e-5)).tolist())

    def observe(self, arm, reward):
        self.t += 1
        self.pulls[arm] += 1
        s = self.pulls[arm]
        self.means[arm] = (s - 1) / s * self.means[arm] + np.float32(reward) / s


@valid("moss")
class Float32Sums(Ucb1):
    bonus = staticmethod(moss)

    def reset(self):
        super().reset()
        self.totals = [np.float32(0)] * self.k


@valid()
class PaddedCounts(Ucb1):
    """A tiny count in place of a case for untried arms."""

    def choose(self):
        counts = [pulls + 1e-9 for pulls in self.pulls]
        return self.pick(
            [total / s + sqrt(2 * log(self.t + 1) / s) for total, s in zip(self.totals, counts, strict=True)]
        )


@valid("ucb")
def lazy_heap_in_a_generator(k, n, seed):
    def play():
        heap = [(-math.inf, np.random.random(), arm, 0, 0.0) for arm in range(k)]
        heapq.heapify(heap)
        while True:
            _, order, arm, s, total = heap[0]
            s, total = s + 1, total + (yield arm)
            heapq.heapreplace(heap, (-total / s - sqrt(log(n) / s), order, arm, s, total))

    game = play()
    pending = [next(game)]
    return pending.pop, lambda arm, reward: pending.append(game.send(reward))


@valid(arms=2)
class TwoArmsOnly(Ucb1):
    def pick(self, indices):
        return int(indices[1] > indices[0])


faulty("wrong-opening", "arm 2, which is still untried")(variant("TwoArmsUndeclared", TwoArmsOnly))

for name, policy, words, bonus in [
    (
        "LogBase10",
        "ucb1",
        "its bonus is √(0.87·log t/s), where UCB1 has 2",
        lambda t, s, n, k: sqrt(2 * math.log10(t) / s),
    ),
    ("LogBase2", "ucb1", "logarithm to base 2", lambda t, s, n, k: sqrt(2 * math.log2(t) / s)),
    ("ConstantOutside", "ucb1", "√(4·log t/s)", lambda t, s, n, k: 2 * sqrt(log(t) / s)),
    ("ConstantInside", "ucb1", "√(1.41·log t/s)", lambda t, s, n, k: sqrt(sqrt(2) * log(t) / s)),
    ("HalfInPlaceOfTwo", "ucb1", "√(0.5·log t/s)", lambda t, s, n, k: sqrt(log(t + 1) / (2 * s))),
    ("NearlyTwo", "ucb1", "√(1.99·log t/s)", lambda t, s, n, k: 1.41 * sqrt(log(t) / s)),
    ("UcbAtAnotherScale", "ucb", "√(4·log n/s), where UCB has 1", lambda t, s, n, k: sqrt(4 * log(n) / s)),
    ("MossAtAnotherScale", "moss", "√(4·log⁺(n/(ks))/s)", lambda t, s, n, k: 2 * moss(t, s, n, k)),
]:
    faulty("wrong-constant", words, policy)(with_bonus(name, bonus))

for name, policy, words, bonus in [
    ("SwapsRoundAndPulls", "ucb1", "√(2·log s/t)", lambda t, s, n, k: sqrt(2 * log(s) / t)),
    ("NoRoot", "ucb1", "is 2·log t/s", lambda t, s, n, k: 2 * log(t) / s),
    ("NoLogarithm", "ucb1", "√(2·t/s)", lambda t, s, n, k: sqrt(2 * t / s)),
    ("PullsOutsideTheRoot", "ucb1", "√(2·log t)/s", lambda t, s, n, k: sqrt(2 * log(t)) / s),
    ("HorizonForRound", "ucb1", "is √(2·log n/s)", lambda t, s, n, k: sqrt(2 * log(n) / s)),
    ("RoundForHorizon", "ucb", "is √(1·log t/s)", lambda t, s, n, k: sqrt(log(t) / s)),
    ("OnePullTooMany", "ucb1", "√(2·log t/(s + 1))", lambda t, s, n, k: sqrt(2 * log(t) / (s + 1))),
    ("ClockAhead", "ucb1", "√(2·log(t + 1)/s)", lambda t, s, n, k: sqrt(2 * log(t + 2) / s)),
    ("Greedy", "ucb1", "no sign of the bonus", lambda t, s, n, k: 0),
    ("MossWithoutK", "moss", "is √(1·log⁺(n/s)/s)", lambda t, s, n, k: moss(t, s, n, 1)),
    ("AnytimeMoss", "moss", "is √(1·log⁺(t/(ks))/s)", lambda t, s, n, k: moss(t, s, t, k)),
]:
    faulty("wrong-bonus", words, policy)(with_bonus(name, bonus))

for name, words, mean in [
    ("TotalForMean", "the total", lambda self, arm: self.totals[arm]),
    ("PrefersLowRewards", "minus the mean", lambda self, arm: 1 - Ucb1.mean(self, arm)),
    ("DividesByOneMore", "total/(s + 1)", lambda self, arm: self.totals[arm] / (self.pulls[arm] + 1)),
]:
    faulty("wrong-statistic", words)(variant(name, mean=mean))

for name, index in [
    ("IntegerMean", lambda self, arm: Ucb1.index(self, arm) - self.mean(arm) % 1),
    ("RoundsToTwoPlaces", lambda self, arm: round(Ucb1.index(self, arm), 2)),
    ("RoundsToFourPlaces", lambda self, arm: round(Ucb1.index(self, arm), 4)),
    ("ClipsAtOne", lambda self, arm: min(Ucb1.index(self, arm), 1)),
    ("HalfPrecision", lambda self, arm: float(np.float16(Ucb1.index(self, arm)))),
]:
    faulty("wrong-arm")(variant(name, index=index))

for name, bonus in [
    ("BonusTooFaintToName", lambda t, s, n, k: 0.001 * sqrt(log(t) / s)),
    ("IntegerDivision", lambda t, s, n, k: sqrt(2 * log(t) // s)),
    ("ClockStopsAtAThousand", lambda t, s, n, k: sqrt(2 * log(min(t, 1000)) / s)),
    ("ClockStopsAtTenThousand", lambda t, s, n, k: sqrt(2 * log(min(t, 10_000)) / s)),
    ("ClockTicksInTens", lambda t, s, n, k: sqrt(2 * log(t if t < 100 else t - t % 10) / s)),
    ("ClockWrapsAround", lambda t, s, n, k: sqrt(2 * log(t % 2**15 or 1) / s)),
    ("CapsPulls", lambda t, s, n, k: sqrt(2 * log(t) / min(s, 2000))),
]:
    faulty("wrong-arm")(with_bonus(name, bonus))

faulty("crashes", "math domain error", "moss")(
    with_bonus("MossUnclamped", lambda t, s, n, k: sqrt(log(n / (k * s)) / s))
)
faulty("invalid-arm")(variant("CountsFromOne", choose=lambda self: self.t % self.k + 1))
faulty("wrong-opening")(variant("PlaysTheLeastIndex", pick=lambda self, indices: indices.index(min(indices))))
faulty("wrong-opening")(variant("SeesSixteenArms", pick=lambda self, indices: Ucb1.pick(self, indices[:16])))
faulty("wrong-arm", reward_range=(-1, 1))(
    variant("ClipsRewards", observe=lambda self, a, r: Ucb1.observe(self, a, max(r, 0)))
)


def lapsing(name, lapses):
    def pick(self, indices):
        return self.rng.randrange(self.k) if self.t >= self.k and lapses(self) else Ucb1.pick(self, indices)

    faulty("wrong-arm")(variant(name, pick=pick))


lapsing("EpsilonMixedIn", lambda self: self.rng.random() < 0.05)
lapsing("LapsesOnceInAThousand", lambda self: self.rng.random() < 0.001)
lapsing("LapsesLate", lambda self: self.t > 20_000)
lapsing("LapsesInTheLastRound", lambda self: self.t == self.n - 1)


@faulty("wrong-bonus", "as it was at the arm's last pull")
class UpdatesOnlyThePulledArm(Ucb1):
    def reset(self):
        super().reset()
        self.indices = [math.inf] * self.k

    def choose(self):
        return self.pick(self.indices)

    def observe(self, arm, reward):
        super().observe(arm, reward)
        self.indices[arm] = self.index(arm)


@faulty("wrong-arm")
class CreditsThePreviousArm(Ucb1):
    def observe(self, arm, reward):
        self.totals[self.previous if self.t else arm] += reward
        super().observe(arm, 0)
        self.previous = arm


@faulty("wrong-arm")
class WindowOfAThousand(Ucb1):
    def reset(self):
        super().reset()
        self.sums = [[0.0] for _ in range(self.k)]

    def mean(self, arm):
        width = min(self.pulls[arm], 1000)
        return (self.sums[arm][-1] - self.sums[arm][-1 - width]) / width

    def observe(self, arm, reward):
        super().observe(arm, reward)
        self.sums[arm].append(self.totals[arm])


@faulty("wrong-arm")
class SlightlyDiscounted(Ucb1):
    def observe(self, arm, reward):
        self.totals[arm] *= 0.9999
        super().observe(arm, reward)


@faulty("survives-reset")
class KeepsItsClock(Ucb1):
    def reset(self):
        t = getattr(self, "t", 0)
        super().reset()
        self.t = t


def sharing():
    """A new class each time, since an audit leaves its mark on the class."""

    class SharesItsCounts(Ucb1):
        pulls, totals = [0] * 300, [0.0] * 300

        def reset(self):
            self.t = sum(self.pulls)

    return factory_of(SharesItsCounts)
