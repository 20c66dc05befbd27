"""UCB1 and Thompson sampling to audit, each beside a version with a common fault.

banditproof audit examples/my_adaptive_policy.py:common_logarithm --policy ucb1
banditproof audit examples/my_adaptive_policy.py:every_pull_fails --policy thompson
"""

import math
import random


def greatest(k, score):
    """The policy that plays the arm of greatest score(total, pulls, rounds so far)."""
    totals, pulls = [0] * k, [0] * k

    def choose():
        rounds = sum(pulls)
        return max(range(k), key=lambda arm: score(totals[arm], pulls[arm], rounds))

    def observe(arm, reward):
        totals[arm] += reward
        pulls[arm] += 1

    return choose, observe


def ucb1(k, n, seed, log=math.log):
    return greatest(k, lambda total, s, t: total / s + math.sqrt(2 * log(t) / s) if s else math.inf)


def common_logarithm(k, n, seed):
    return ucb1(k, n, seed, math.log10)


def thompson(k, n, seed):
    rng = random.Random(seed)
    return greatest(k, lambda total, s, t: rng.betavariate(1 + total, 1 + s - total))


def every_pull_fails(k, n, seed):
    rng = random.Random(seed)
    return greatest(k, lambda total, s, t: rng.betavariate(1 + total, 1 + s))
