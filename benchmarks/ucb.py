"""UCB at k = 10 and n = 1000 on one core, beside a plain numpy version that is also vectorised across runs."""

import time

import numpy as np

from etc_sim import UCB, Bandit, simulate_policy

MEANS = np.arange(10) / -10
HORIZON, RUNS, REPEATS = 1000, 10_000, 9


def plain_numpy():
    rng, rows = np.random.default_rng(0), np.arange(RUNS)
    sums, pulls = np.zeros((2, RUNS, len(MEANS)))
    for played in range(HORIZON):
        if played < len(MEANS):
            arms = np.full(RUNS, played)
        else:
            arms = np.argmax(sums / pulls + np.sqrt(2 * np.log(HORIZON**2) / pulls), axis=1)
        sums[rows, arms] += rng.normal(MEANS[arms])
        pulls[rows, arms] += 1
    return (pulls * (MEANS.max() - MEANS)).sum() / RUNS


def banditproof():
    return simulate_policy(Bandit.gaussian(MEANS), HORIZON, UCB(), runs=RUNS, workers=1).mean


def main():
    seconds, regrets = {plain_numpy: [], banditproof: []}, {}
    for _ in range(REPEATS):
        for version, seen in seconds.items():
            start = time.process_time()
            regrets[version] = version()
            seen.append(time.process_time() - start)
    for version, seen in seconds.items():
        print(f"{version.__name__:12} {min(seen):.2f} s of CPU, regret {regrets[version]:.1f}")
    print(f"speed-up     {min(seconds[plain_numpy]) / min(seconds[banditproof]):.1f}")


if __name__ == "__main__":
    main()
