"""The CPU time of exact values at 50 digits, and of the search for the best m."""

import time
from fractions import Fraction

from etc_sim import Bandit, best_explore, exact
from etc_sim.tuning.gap_range import GapRange
from etc_sim.tuning.minimax import minimax_explore


def bandit(rewards, k):
    return getattr(Bandit, rewards)([Fraction(9, 10) - Fraction(4 * arm, 5 * k) for arm in range(k)])


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def main():
    print("exact         k       m  seconds  least probability")
    for rewards in ("gaussian", "bernoulli"):
        for k, explore in [(2, 100), (10, 25), (10, 15_000), (100, 25)]:
            result, seconds = timed(exact, bandit(rewards, k), 10**18, explore)
            print(f"{rewards:10} {k:4} {explore:7} {seconds:8.3f}  {min(result.commit_probabilities):.2e}")
    print("\nbest m        k       n  seconds  m")
    for rewards in ("gaussian", "bernoulli"):
        for k, horizon in [(2, 10**3), (2, 10**18), (10, 10**3), (10, 10**18), (30, 10**5), (100, 10**5)]:
            explore, seconds = timed(best_explore, bandit(rewards, k), horizon)
            print(f"{rewards:10} {k:4} {horizon:7.0e} {seconds:8.3f}  {explore}")
    explore, seconds = timed(best_explore, Bandit.bernoulli(["0.5", "0.499"]), 10**9)
    print(f"\nbest m for Bernoulli means 0.5 and 0.499 at n = 1e9: {explore}, in {seconds:.1f} s")
    print("\nminimax m          n  seconds  m")
    for rewards in ("gaussian", "bernoulli"):
        for horizon in (10**6, 10**9):
            explore, seconds = timed(minimax_explore, GapRange.read("0,0.5", "0.5", rewards, 1), horizon, "random")
            print(f"{rewards:12} {horizon:7.0e} {seconds:8.3f}  {explore}")


if __name__ == "__main__":
    main()
