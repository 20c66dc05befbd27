"""Two policies to audit: one is Explore-then-Commit, and one has the commonest fault.

banditproof audit examples/my_policy.py:etc
banditproof audit examples/my_policy.py:greedy
"""

import numpy as np


class ExploreThenCommit:
    def __init__(self, arms, explore):
        self.arms, self.explore = arms, explore
        self.reset()

    def reset(self):
        self.round, self.committed = 0, None
        self.totals, self.pulls = [0.0] * self.arms, [0] * self.arms

    def choose(self):
        if self.round < self.arms * self.explore:
            return self.round % self.arms
        if self.committed is None:
            self.committed = np.argmax(np.divide(self.totals, self.pulls))
        return self.committed

    def observe(self, arm, reward):
        self.round += 1
        self.totals[arm] += reward
        self.pulls[arm] += 1


class ExploreThenGreedy(ExploreThenCommit):
    def choose(self):
        self.committed = None
        return super().choose()


def etc(k, m, n, seed):
    policy = ExploreThenCommit(k, m)
    return policy.choose, policy.observe, policy.reset


def greedy(k, m, n, seed):
    policy = ExploreThenGreedy(k, m)
    return policy.choose, policy.observe, policy.reset
