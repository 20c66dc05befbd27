"""The simulated regret of any policy."""

import warnings
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from etc_sim.model.bandit import Bandit, check_bandit
from etc_sim.policies.etc import ETC
from etc_sim.policies.interface import Policy
from etc_sim.policies.ucb import UCB
from etc_sim.simulation import chunks, statistics
from etc_sim.simulation.commits import Estimate
from etc_sim.simulation.dependence import WatchedGenerator, dependent_round, looks_shared
from etc_sim.simulation.rounds import play
from etc_sim.support.display import table
from etc_sim.support.inputs import Number, checked_count, checked_rate, checked_runs, checked_seed

# Rough nanoseconds: for each run in a round, and for the numpy calls of a round however few its runs.
COST_PER_PULL, COST_PER_ROUND = 40, 30_000
# With this many pairs of an arm and a run, a few numbers for each stay in the cache.
CELLS_PER_CHUNK = 50_000
KNOWN_INDEPENDENT = (ETC, UCB)


@dataclass(frozen=True)
class PolicySimulation(Estimate):
    """A policy's simulated regret, and how often it pulled each arm on average."""

    pulls: tuple[float, ...]

    def __str__(self) -> str:
        pulls = [(f"pulls of arm {arm}", f"{count:.6g}") for arm, count in enumerate(self.pulls)]
        return table([("simulated regret", super().__str__()), *pulls])


def simulate_policy(
    bandit: Bandit,
    horizon: Number,
    policy: Policy,
    *,
    runs: Number = 10_000,
    seed: Number = 0,
    false_alarm_rate: float = 1e-3,
    workers: Number | None = None,
    executor: Executor | None = None,
    progress: chunks.Progress | None = None,
) -> PolicySimulation:
    """Estimate the expected regret of `ETC(explore)`, `UCB()` or your own policy, playing every round.

    A policy is a generator function `policy(k, horizon, runs, rng)`. Each round it yields an integer array with one arm
    a run, and is sent their rewards. The options are those of `simulate`.

    The interval needs independent runs: each must use only its own rewards and its own draws from `rng`. If they are
    seen not to be, there is a warning, and the interval is every regret that is possible.
    """
    check_bandit(bandit)
    horizon = checked_count(horizon, "horizon")
    runs, seed = checked_runs(runs), checked_seed(seed)
    false_alarm_rate = checked_rate(false_alarm_rate)
    runs_per_chunk = max(256, min(5000, CELLS_PER_CHUNK // bandit.k))
    cost = horizon * (COST_PER_PULL + COST_PER_ROUND // min(runs, runs_per_chunk))
    job = chunks.Job(partial(tally_regret, bandit, horizon, policy), runs, seed, runs_per_chunk, cost)
    total, squares, suspects, *pulls = chunks.run(job, workers=workers, executor=executor, progress=progress)
    low, high = statistics.bounded_mean_interval(
        Fraction(total), Fraction(squares), runs, false_alarm_rate=false_alarm_rate
    )
    if type(policy) not in KNOWN_INDEPENDENT and (
        round_ := dependent_round(bandit, horizon, policy, runs, seed, suspect=suspects > 0)
    ):
        warnings.warn(
            f"the policy's runs are not independent, as round {round_} shows, so they give no confidence interval. "
            "Draw one number a run, as in rng.random(runs), and keep each run's state apart",
            stacklevel=2,
        )
        low, high = 0, 1
    mean = sum(gap * count for gap, count in zip(bandit.gaps, pulls, strict=True)) / runs
    worst = float(horizon * max(bandit.gaps))
    average_pulls = tuple(float(count / runs) for count in pulls)
    return PolicySimulation(float(mean), worst * low, worst * high, runs, false_alarm_rate, average_pulls)


def tally_regret(bandit: Bandit, horizon: int, policy: Policy, rng: np.random.Generator, runs: int) -> chunks.Totals:
    """Σ regret and Σ regret², as shares of the worst possible; whether a draw looked shared; each arm's pulls."""
    # With a stream of its own, a policy's use of randomness does not change the noise that it meets.
    watched = WatchedGenerator(rng.bit_generator.spawn(1)[0])
    worst = horizon * max(bandit.gaps) or 1
    share_per_pull = np.array([float(gap / worst) for gap in bandit.gaps])
    shares, pulls = np.zeros(runs), np.zeros(bandit.k, dtype=np.int64)
    for arms, _ in play(bandit, horizon, policy, runs, rng, watched):
        shares += share_per_pull.take(arms, mode="clip")  # The arms are checked, and this mode is the fastest.
        pulls += np.bincount(arms, minlength=bandit.k)
    return [Fraction(shares.sum()), Fraction(np.square(shares).sum()), looks_shared(watched, runs), *map(int, pulls)]
