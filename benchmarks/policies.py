"""Each policy's time in `compare`, over that of a plain numba loop on one thread. Names of policies narrow it down.

A plain loop keeps only the pulls and sums, and returns only the final regret. Both sides use numpy's SFC64,
and both are told ETC's best m.
"""

import sys
import time
from functools import partial
from math import inf, log, sqrt

import numba
import numpy as np

from etc_sim import Bandit, best_explore
from proofs import compare

SIZES = ((100, 10**5), (10**4, 1000))  # Runs and rounds.
LEAST_TURNS, LEAST_SECONDS = 3, 4
ON_COINS = ("kl-ucb", "thompson-beta")
THINNING = 10  # The slowest plain loops play one run in so many, and their time is scaled up.

inlined = numba.njit(inline="always", error_model="numpy")


@inlined
def kl(p, q):
    return (p * log(p / q) if p > 0 else 0) + ((1 - p) * log((1 - p) / (1 - q)) if p < 1 else 0)


@inlined
def kl_upper(mean, level):
    low, high = mean, 1.0
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if kl(mean, middle) <= level else (low, middle)
    return low


@inlined
def next_live(live, arm):
    while arm < len(live) and not live[arm]:
        arm += 1
    return arm


def plain_loop(name, coins):
    """numba drops the branches on `name` and `coins` as it compiles."""

    @numba.njit(error_model="numpy")
    def loop(means, n, m, runs, rng):
        k, regret = len(means), 0.0
        for _ in range(runs):
            pulls, sums, live, arm = np.zeros(k), np.zeros(k), np.ones(k, np.bool_), k - 1
            log_n, level = log(n), log(k * n**2) if name == "elimination" else log(n)
            for t in range(1, n + 1):
                if t <= k and name != "thompson-beta":
                    arm = t - 1
                elif name == "etc":
                    if t <= m * k:
                        arm = arm + 1 if arm + 1 < k else 0
                    elif t == m * k + 1:
                        arm = sums.argmax()
                elif name == "elimination" or name == "adaptive-etc":
                    arm = next_live(live, arm + 1)
                    if arm == k:
                        best = -inf
                        for i in range(k):
                            if live[i] and sums[i] > best:
                                arm, best = i, sums[i]
                        margin = sqrt(4 * level * pulls[arm])
                        for i in range(k):
                            live[i] &= best - sums[i] <= margin
                        arm = next_live(live, 0)
                elif name == "epsilon-greedy" and rng.random() < 0.1:
                    arm = int(k * rng.random())
                else:
                    best = -inf
                    level = log(t - 1) if name == "ucb1" else log(1 + t * log(t) ** 2) if name == "kl-ucb" else 0
                    for i in range(k):
                        index = sums[i] / pulls[i]
                        if name == "ucb":
                            index += sqrt(4 * log_n / pulls[i])
                        elif name == "ucb1":
                            index += sqrt(8 * level / pulls[i])
                        elif name == "moss":
                            index += sqrt(4 * log(max(1, n / (k * pulls[i]))) / pulls[i])
                        elif name == "kl-ucb":
                            index = kl_upper(index, level / pulls[i])
                        elif name == "thompson-gaussian":
                            index += rng.standard_normal() / sqrt(pulls[i])
                        elif name == "thompson-beta":
                            index = rng.beta(1 + sums[i], 1 + pulls[i] - sums[i])
                        if index > best:
                            arm, best = i, index
                sums[arm] += 1.0 * (rng.random() < means[arm]) if coins else means[arm] + rng.standard_normal()
                pulls[arm] += 1
            for i in range(k):
                regret += pulls[i] * (means[0] - means[i])
        return regret / runs

    return loop


def timed(*versions):
    """Their times, a row for each turn that they take, and their results."""
    turns, results = [], [None] * len(versions)
    while len(turns) < LEAST_TURNS or np.sum(turns) < LEAST_SECONDS:
        turns.append([])
        for place, version in enumerate(versions):
            start = time.perf_counter()
            results[place] = version()
            turns[-1].append(time.perf_counter() - start)
    return np.array(turns), results


def measure(name, k):
    coins, means = name in ON_COINS, np.arange(k, 0, -1) / k - 0.05
    bandit = (Bandit.bernoulli if coins else Bandit.gaussian)(means)
    policy = "thompson" if name.startswith("thompson") else name
    plain, rng = plain_loop(name, coins), np.random.Generator(np.random.SFC64(0))
    thinning = THINNING if coins or k == 100 else 1
    plain(means, 1000, 1, 1, rng), compare(bandit, 1000, policy, runs=1)  # Both compile.
    for runs, n in SIZES:
        m = best_explore(bandit, n) if name == "etc" else 0
        ours = partial(compare, bandit, n, f"etc:{m}" if m else policy, runs=runs)
        turns, (regret, result, _) = timed(
            partial(plain, means, n, m, runs // thinning, rng), partial(ours, workers=1), partial(ours, workers=2)
        )
        # A machine's speed drifts, so each ratio is of neighbours in time.
        bases = thinning * turns[:, :1]
        base, (one, two) = np.median(bases), np.median(turns[:, 1:] / bases, axis=0)
        print(
            f"{name:17} {k:3} {runs:6} {n:7} {base / runs / n * 1e9:9.1f} {one:10.2f} {two:11.2f}"
            f"  {regret:.1f}, {result.policies[0].mean:.1f}",
            flush=True,
        )


def main():
    names = ["ucb", "ucb1", "moss", "kl-ucb", "thompson-gaussian", "thompson-beta", "epsilon-greedy", "elimination"]
    print("policy              k   runs  rounds  plain ns  one thread two threads  regrets: plain, ours")
    for name, k in [("etc", 10), *((name, 10) for name in names), ("adaptive-etc", 2), ("ucb", 100), ("moss", 100)]:
        if name in sys.argv or len(sys.argv) == 1:
            measure(name, k)


if __name__ == "__main__":
    main()
