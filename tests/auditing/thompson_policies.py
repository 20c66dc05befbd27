"""Valid and faulty Thompson sampling. Most depart from `Thompson` in one way."""

import math
import random
from collections import deque

import numpy as np

from tests.auditing.index_policies import factory_of, faulty, valid, variant

valid = valid("thompson")


def miscounts(words=""):
    return faulty("wrong-frequencies", words, "thompson")


@valid
class Thompson:
    def __init__(self, k, n, seed):
        self.k, self.n, self.seed, self.rng = k, n, seed, random.Random(seed)
        self.reset()

    def reset(self):
        self.t, self.won, self.lost = 0, [0] * self.k, [0] * self.k

    def choose(self):
        draws = [self.draw(1 + self.won[arm], 1 + self.lost[arm]) for arm in range(self.k)]
        return draws.index(max(draws))

    def draw(self, a, b):
        return self.rng.betavariate(a, b)

    def observe(self, arm, reward):
        self.t += 1
        self.won[arm] += reward
        self.lost[arm] += 1 - reward


def drawing(name, draw):
    return variant(name, Thompson, draw=draw)


valid(drawing("GlobalFloat32Draws", lambda self, a, b: np.float32(np.random.beta(a, b))))


@valid
class GammaRatiosAndAReseedingReset(Thompson):
    def reset(self):
        super().reset()
        self.generators = [random.Random(self.seed + arm) for arm in range(self.k)]

    def choose(self):
        odds = [
            rng.gammavariate(1 + won, 1) / rng.gammavariate(1 + lost, 1)
            for rng, won, lost in zip(self.generators, self.won, self.lost, strict=True)
        ]
        return np.int16(odds.index(max(odds)))


@valid
class OrderStatistics(Thompson):
    """Its rounds get slower as its history grows."""

    def draw(self, a, b):
        return sorted([self.rng.random() for _ in range(a + b - 1)])[a - 1]


@valid
class InverseDistribution(Thompson):
    def draw(self, a, b):
        if a == 1:
            return 1 - self.rng.random() ** (1 / b)
        return self.rng.random() ** (1 / a) if b == 1 else super().draw(a, b)


@valid
def vectors_in_a_generator(k, n, seed):
    def play():
        rng, counts = np.random.default_rng(seed), np.ones((2, k))
        while True:
            arm = rng.beta(counts[0], counts[1]).argmin()
            counts[(yield arm), arm] += 1

    game = play()
    pending = [next(game)]
    return pending.pop, lambda arm, reward: pending.append(game.send(reward))


def normal(self, a, b):
    return self.rng.gauss(a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b))


def capped(cap):
    return lambda self, a, b: self.rng.betavariate(a * min(1, cap / (a + b)), b * min(1, cap / (a + b)))


for name, words, draw in [
    ("Jeffreys", "Jeffreys's prior", lambda self, a, b: self.rng.betavariate(a - 0.5, b - 0.5)),
    ("BetaTwoTwo", "a Beta(2, 2) prior", lambda self, a, b: self.rng.betavariate(a + 1, b + 1)),
    ("Swapped", "α and β swapped", lambda self, a, b: self.rng.betavariate(b, a)),
    ("EveryPullFails", "every pull as a failure", lambda self, a, b: self.rng.betavariate(a, a + b - 1)),
    ("NeverFails", "counts no failure", lambda self, a, b: self.rng.betavariate(a, 1)),
    ("CountsTwice", "counts all twice", lambda self, a, b: self.rng.betavariate(2 * a - 1, 2 * b - 1)),
    ("PosteriorMean", "greatest posterior mean", lambda self, a, b: a / (a + b)),
    ("OpensInTurn", "one pull of each arm", lambda self, a, b: self.rng.betavariate(a, b) + (a + b == 2)),
    ("BestOfTwoDraws", "", lambda self, a, b: max(self.rng.betavariate(a, b), self.rng.betavariate(a, b))),
    ("OptimisticDraws", "", lambda self, a, b: max(self.rng.betavariate(a, b), a / (a + b))),
    ("RoundsItsDraws", "", lambda self, a, b: round(self.rng.betavariate(a, b), 2)),
    ("NormalApproximation", "", normal),
    ("CapsAtAHundred", "", capped(100)),
    ("CapsAtAThousand", "", capped(1000)),
    ("GreedyLateOn", "", lambda self, a, b: a / (a + b) if self.t > 5000 else self.rng.betavariate(a, b)),
]:
    miscounts(words)(drawing(name, draw))


@miscounts()
class OneDrawForAllArms(Thompson):
    def choose(self):
        self.shared = self.rng.random()
        return super().choose()

    def draw(self, a, b):
        return random.Random(self.shared).betavariate(a, b)


@miscounts()
class ReseedsEachRound(Thompson):
    def choose(self):
        self.rng.seed(self.seed)
        return super().choose()


@miscounts("the same under every seed")
class IgnoresTheSeed(Thompson):
    def reset(self):
        super().reset()
        self.rng = random.Random(42)


@miscounts()
class OnePercentAtRandom(Thompson):
    def choose(self):
        return self.rng.randrange(self.k) if self.rng.random() < 0.01 else super().choose()


@miscounts()
class UpdatesTheNextArm(Thompson):
    def observe(self, arm, reward):
        super().observe((arm + 1) % self.k, reward)


@miscounts()
class DiscountsItsCounts(Thompson):
    def observe(self, arm, reward):
        self.won[arm] *= 0.999
        self.lost[arm] *= 0.999
        super().observe(arm, reward)


@miscounts()
class WindowOfFiveHundredRounds(Thompson):
    def reset(self):
        super().reset()
        self.window = deque()

    def observe(self, arm, reward):
        super().observe(arm, reward)
        self.window.append((arm, reward))
        if len(self.window) > 500:
            arm, reward = self.window.popleft()
            (self.won if reward else self.lost)[arm] -= 1


@faulty("survives-reset", "", "thompson")
class KeepsItsPosterior(Thompson):
    def reset(self):
        if not hasattr(self, "won"):
            super().reset()


def sharing():
    """A new class each time, since an audit leaves its mark on the class."""

    class SharesItsPosterior(Thompson):
        won, lost = [0] * 12, [0] * 12

        def reset(self):
            self.t = 0

    return factory_of(SharesItsPosterior)
