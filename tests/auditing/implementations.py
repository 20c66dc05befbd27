"""Valid and faulty Explore-then-Commit policies. Each departs from `Textbook` in one way."""

import math
import random
import statistics
from collections import deque

import numpy as np

VALID = {}
FAULTY = {}


def factory_of(policy_class):
    def factory(k, m, n, seed):
        policy = policy_class(k, m, n, seed)
        return policy.choose, policy.observe, policy.reset

    return factory


def valid(policy_class):
    VALID[policy_class.__name__] = factory_of(policy_class)
    return policy_class


def faulty(*kinds):
    def register(policy_class):
        FAULTY[policy_class.__name__] = factory_of(policy_class), set(kinds)
        return policy_class

    return register


def variant(name, **methods):
    return type(name, (Textbook,), {method: staticmethod(function) for method, function in methods.items()})


@valid
class Textbook:
    def __init__(self, k, m, n, seed):
        self.k, self.m, self.n, self.rng = k, m, n, random.Random(seed)
        self.reset()

    def reset(self):
        self.t, self.arm, self.end = 0, None, self.budget()
        self.seen = [[] for _ in range(self.k)]

    def budget(self):
        return self.k * self.m

    def choose(self):
        if self.t < self.end:
            return self.explore()
        if self.arm is None:
            self.arm = self.decide()
        return self.arm

    def observe(self, arm, reward):
        self.t += 1
        self.seen[arm].append(self.read(reward))

    def explore(self):
        return self.t % self.k

    def read(self, reward):
        return reward

    def score(self, rewards):
        return sum(rewards) / max(1, len(rewards))

    def leaders(self):
        scores = [self.score(rewards) for rewards in self.seen]
        top = max(scores)
        return [arm for arm, score in enumerate(scores) if score == top]

    def decide(self):
        return self.leaders()[0]


@valid
class BlocksAndLastTie(Textbook):
    def explore(self):
        return self.t // self.m

    def decide(self):
        return self.leaders()[-1]


@valid
class ShuffledTurnsAndRandomTie(Textbook):
    def explore(self):
        if self.t % self.k == 0:
            self.turn = self.rng.sample(range(self.k), self.k)
        return self.turn[self.t % self.k]

    def decide(self):
        return self.rng.choice(self.leaders())


@valid
class GlobalGenerators(Textbook):
    def explore(self):
        if self.t == 0:
            self.order = np.random.permutation(self.k * self.m) % self.k
        return self.order[self.t]

    def decide(self):
        print("committing")
        return np.int32(random.choice(self.leaders()))


@valid
class LuckiestFirstAndSteadiestTie(Textbook):
    """Both its order and its tie rule depend on the rewards."""

    def explore(self):
        if self.t % self.k == 0:
            self.turn = sorted(range(self.k), key=lambda arm: self.seen[arm][-1:], reverse=True)
        return self.turn[self.t % self.k]

    def decide(self):
        return min(self.leaders(), key=lambda arm: max(self.seen[arm]) - min(self.seen[arm]))


@valid
class Float32SumsAndCloseTies(Textbook):
    def leaders(self):
        means = np.array(self.seen, dtype=np.float32).cumsum(axis=1)[:, -1] / np.float32(self.m)
        return np.flatnonzero(np.isclose(means, means.max()))

    def decide(self):
        return self.rng.choice(list(self.leaders()))


@valid
class RunningMeanAndJitter(Textbook):
    def score(self, rewards):
        mean = 5.0
        for count, reward in enumerate(rewards, start=1):
            mean += (reward - mean) / count
        return mean + 1e-9 * self.rng.random()


@valid
class OrderCarriesOver(Textbook):
    """State that survives a reset, and does no harm."""

    cursor = 0

    def explore(self):
        self.cursor += 1
        return self.cursor % self.k


@faulty("never-commits")
class KeepsLearning(Textbook):
    def choose(self):
        return self.explore() if self.t < self.end else self.decide()


@faulty("never-commits")
class KeepsAddingTotals(KeepsLearning):
    score = staticmethod(sum)


@faulty("never-commits", "redraws-ties")
class KeepsLearningWithRandomTies(KeepsLearning):
    def decide(self):
        return self.rng.choice(self.leaders())


@faulty("never-commits")
class ArmZeroIsFalsy(Textbook):
    def choose(self):
        self.arm = self.arm or None
        return super().choose()


@faulty("never-commits")
class ThinksAgainMuchLater(Textbook):
    def choose(self):
        if self.t == self.end + 5000:
            self.arm = None
        return super().choose()


@faulty("never-commits")
class ExploresForEver(Textbook):
    def budget(self):
        return self.n


@faulty("redraws-ties")
class RedrawsTies(Textbook):
    def choose(self):
        if self.t == self.end:
            self.tied = self.leaders()
        return self.explore() if self.t < self.end else self.rng.choice(self.tied)


@faulty("mishandles-ties")
class DrawsAnIndexAmongTies(Textbook):
    def decide(self):
        leaders = self.leaders()
        return leaders[0] if len(leaders) == 1 else self.rng.randrange(len(leaders))


def with_budget(name, kind, budget):
    faulty(kind)(type(name, (Textbook,), {"budget": lambda self: budget(self.k, self.m, self.n)}))


with_budget("OneRoundTooMany", "explores-too-long", lambda k, m, n: k * m + 1)
with_budget("OneTurnTooMany", "explores-too-long", lambda k, m, n: k * (m + 1))
with_budget("OneRoundTooFew", "explores-too-little", lambda k, m, n: k * m - 1)
with_budget("OneTurnTooFew", "explores-too-little", lambda k, m, n: k * (m - 1))
with_budget("BudgetIsM", "explores-too-little", lambda k, m, n: max(k, m))
with_budget("AssumesTwoArms", "explores-too-little", lambda k, m, n: 2 * m)
with_budget("CapsM", "explores-too-little", lambda k, m, n: k * min(m, 100))
with_budget("CapsAtHalfTheHorizon", "wrong-budget", lambda k, m, n: min(k * m, n // 2))
with_budget("ExploresMoreOnHugeHorizons", "explores-too-long", lambda k, m, n: k * (m + (n > 10**6)))


@faulty("explores-at-random")
class ExploresAtRandom(Textbook):
    def explore(self):
        return self.rng.randrange(self.k)


@faulty("skips-an-arm")
class NeverTriesTheLastArm(Textbook):
    def explore(self):
        return self.t % (self.k - 1)


@faulty("explores-too-little")
class StopsWhenConfident(Textbook):
    def explore(self):
        if self.t == 20 * self.k and max(map(sum, self.seen)) - min(map(sum, self.seen)) > 12:
            self.end = 0
            return self.choose()
        return super().explore()


def lapsing(name, lapses):
    def choose(self):
        arm = Textbook.choose(self)
        return self.rng.randrange(self.k) if self.t > self.end and lapses(self) else arm

    faulty("leaves-its-arm")(type(name, (Textbook,), {"choose": choose}))


lapsing("EpsilonGreedyAfterwards", lambda self: self.rng.random() < 0.1)
lapsing("LapsesOnceInAHundred", lambda self: self.rng.random() < 0.01)
lapsing("LapsesOnceInTenThousand", lambda self: self.rng.random() < 1e-4)
lapsing("LapsesLateWithTwoArms", lambda self: self.k == 2 and self.t > 20_000)
lapsing("LapsesLateWithManyArms", lambda self: self.k > 5 and self.t > self.end + 1000)
lapsing("LapsesLateAfterALargeM", lambda self: self.m > 100 and self.t > 10 * self.end)
lapsing("LapsesInTheLastRound", lambda self: self.t == self.n - 1)


@faulty("leaves-its-arm")
class SixteenBitClock(Textbook):
    def choose(self):
        return self.explore() if self.t % 2**16 < self.end else super().choose()


for name, kind, read in [
    ("Rounds", "rounds-rewards", round),
    ("RoundsToFourPlaces", "rounds-rewards", lambda reward: round(reward, 4)),
    ("Truncates", "rounds-rewards", int),
    ("HalfPrecision", "rounds-rewards", lambda reward: float(np.float16(reward))),
    ("ClipsToUnitInterval", "clips-rewards", lambda reward: min(max(reward, 0), 1)),
    ("ClipsAtAThousand", "clips-rewards", lambda reward: min(max(reward, -1000), 1000)),
    ("ClipsAtZero", "mishandles-negative-rewards", lambda reward: max(reward, 0)),
    ("TakesAbsoluteValues", "mishandles-negative-rewards", abs),
]:
    faulty(kind)(variant(name, read=read))


def discounted(rewards, rate=0.999):
    return sum(reward * rate**age for age, reward in enumerate(reversed(rewards)))


def without_outliers(rewards):
    mean, spread = np.mean(rewards), np.std(rewards)
    return np.mean([reward for reward in rewards if abs(reward - mean) <= 4 * spread + 1e-9])


for name, kind, score in [
    ("Median", "wrong-statistic", statistics.median),
    ("Maximum", "wrong-statistic", max),
    ("LastReward", "wrong-statistic", lambda rewards: rewards[-1]),
    ("SlightlyDiscounted", "wrong-statistic", discounted),
    ("SlightlyRiskAverse", "wrong-statistic", lambda rewards: np.mean(rewards) - 0.001 * np.std(rewards)),
    ("IgnoresZeros", "wrong-statistic", lambda rewards: sum(rewards) / max(1, sum(map(bool, rewards)))),
    ("DropsOutliers", "wrong-statistic", without_outliers),
    ("DropsFirstReward", "drops-a-reward", lambda rewards: sum(rewards[1:])),
    ("WindowOf256", "drops-a-reward", lambda rewards: sum(deque(rewards, maxlen=256))),
    ("WindowOf4096", "wrong-statistic", lambda rewards: sum(deque(rewards, maxlen=4096))),
    ("Argmin", "wrong-arm", lambda rewards: -sum(rewards)),
]:
    faulty(kind)(variant(name, score=score))


@faulty("drops-a-reward")
class DecidesBeforeTheLastReward(Textbook):
    def observe(self, arm, reward):
        if self.t == self.end - 1:
            self.arm = self.decide()
        super().observe(arm, reward)


@faulty("drops-a-reward", "redraws-ties")
class DropsTheLastRewardAndRedrawsTies(RedrawsTies):
    def observe(self, arm, reward):
        super().observe(arm, 0 if self.t == self.end - 1 else reward)


@faulty("drops-a-reward", "redraws-ties")
class DropsEachFirstRewardAndRedrawsTies(RedrawsTies):
    def score(self, rewards):
        return sum(rewards[1:])


@faulty("mishandles-negative-rewards")
class BestStartsAtZero(Textbook):
    def decide(self):
        leader = super().decide()
        return leader if sum(self.seen[leader]) > 0 else 0


@faulty("wrong-arm")
class ComparesNeighboursOnly(Textbook):
    def decide(self):
        totals = list(map(sum, self.seen))
        return max((arm for arm in range(1, self.k) if totals[arm] > totals[arm - 1]), default=0)


@faulty("wrong-arm")
class ComparesTheFirstSixteenArms(Textbook):
    def decide(self):
        return max(range(min(self.k, 16)), key=lambda arm: sum(self.seen[arm]))


@faulty("wrong-arm")
class SeldomCommitsAtRandom(Textbook):
    def decide(self):
        return self.rng.randrange(self.k) if self.rng.random() < 0.005 else super().decide()


@faulty("survives-reset")
class KeepsItsArm(Textbook):
    def reset(self):
        arm = getattr(self, "arm", None)
        super().reset()
        self.arm = arm


@faulty("survives-reset")
class KeepsItsRewards(Textbook):
    def reset(self):
        seen = getattr(self, "seen", None)
        super().reset()
        self.seen = seen or self.seen


@faulty("explores-too-long", "survives-reset")
class TwoFaults(KeepsItsArm):
    def budget(self):
        return self.k * self.m + 1


@faulty("crashes")
class TakesLogarithms(Textbook):
    def read(self, reward):
        math.log(2 + reward)
        return reward


@faulty("crashes")
class PreallocatesTooLittle(Textbook):
    def read(self, reward):
        range(10_000)[self.t]
        return reward


@faulty("invalid-arm")
class CountsFromOne(Textbook):
    def explore(self):
        return self.t % self.k + 1


@faulty("invalid-arm")
class ReturnsEveryTiedArm(Textbook):
    def decide(self):
        leaders = self.leaders()
        return leaders if len(leaders) > 1 else leaders[0]
