"""Each engine's time as a share of what plain one-thread numpy takes to draw the same variates and do nothing else."""

import time
from functools import partial

import numpy as np

from etc_sim import Bandit, simulate

REPEATS = 9
DRAWS = 60_000_000
PLAIN_BLOCK = 10**6

PLAIN = {
    ("gaussian", "means"): lambda rng, size, p, m: rng.standard_normal(size),
    ("gaussian", "rewards"): lambda rng, size, p, m: rng.standard_normal(size),
    ("bernoulli", "means"): lambda rng, size, p, m: rng.binomial(m, p, size),
    ("bernoulli", "rewards"): lambda rng, size, p, m: rng.random(size) < p,
    ("uniform", "rewards"): lambda rng, size, p, m: rng.uniform(p - 0.5, p + 0.5, size),
}


def plain_numpy(draw, means, explore):
    rng = np.random.default_rng(0)
    for mean in means:
        for _ in range(DRAWS // PLAIN_BLOCK // len(means)):
            draw(rng, PLAIN_BLOCK, mean, explore)


def best_times(*tasks):
    """The tasks take turns, so that a change in the machine's load falls on all of them."""
    times = [[] for _ in tasks]
    for _ in range(REPEATS):
        for task, seen in zip(tasks, times, strict=True):
            start = time.perf_counter()
            task()
            seen.append(time.perf_counter() - start)
    return [min(seen) for seen in times]


def main():
    print("rewards    engine    k    m  plain ns/draw  one thread  all cores")
    for (rewards, engine), draw in PLAIN.items():
        for k, explore in [(2, 231), (10, 25)]:
            means = [0.5 - arm / 25 for arm in range(k)]
            runs = DRAWS // (k * explore if engine == "rewards" else k)
            ours = partial(simulate, getattr(Bandit, rewards)(means), 1000, explore, runs=runs, engine=engine)
            plain, one, many = best_times(partial(plain_numpy, draw, means, explore), partial(ours, workers=1), ours)
            print(
                f"{rewards:10} {engine:8} {k:2} {explore:4} {plain / DRAWS * 1e9:14.1f} "
                f"{one / plain:11.2f} {many / plain:10.2f}"
            )


if __name__ == "__main__":
    main()
