"""Simulating any round-by-round policy."""

from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from etc_sim.model.arrays import Floats, Integers
from etc_sim.model.bandit import Bandit, check_bandit
from etc_sim.policies.interface import Policy
from etc_sim.simulation import chunks, statistics
from etc_sim.simulation.commits import Estimate
from etc_sim.simulation.draws import pull
from etc_sim.support.display import table
from etc_sim.support.inputs import (
    MAX_HORIZON,
    InputError,
    Number,
    checked_rate,
    checked_runs,
    checked_seed,
    whole_number,
)

# Rough nanoseconds: for each run in a round, and for the numpy calls of a round however few its runs.
COST_PER_PULL, COST_PER_ROUND = 40, 30_000
# With this many pairs of an arm and a run, a few numbers for each stay in the cache.
CELLS_PER_CHUNK = 50_000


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
    """
    check_bandit(bandit)
    horizon = whole_number(horizon, "horizon", least=1, most=MAX_HORIZON)
    runs, seed = checked_runs(runs), checked_seed(seed)
    false_alarm_rate = checked_rate(false_alarm_rate)
    runs_per_chunk = max(256, min(5000, CELLS_PER_CHUNK // bandit.k))
    cost = horizon * (COST_PER_PULL + COST_PER_ROUND // min(runs, runs_per_chunk))
    job = chunks.Job(partial(tally_regret, bandit, horizon, policy), runs, seed, runs_per_chunk, cost)
    total, squares, *pulls = chunks.run(job, workers=workers, executor=executor, progress=progress)
    low, high = statistics.bounded_mean_interval(
        Fraction(total), Fraction(squares), runs, false_alarm_rate=false_alarm_rate
    )
    mean = sum(gap * count for gap, count in zip(bandit.gaps, pulls, strict=True)) / runs
    worst = float(horizon * max(bandit.gaps))
    average_pulls = tuple(float(count / runs) for count in pulls)
    return PolicySimulation(float(mean), worst * low, worst * high, runs, false_alarm_rate, average_pulls)


def tally_regret(bandit: Bandit, horizon: int, policy: Policy, rng: np.random.Generator, runs: int) -> chunks.Totals:
    """The sum of the runs' regrets and of their squares, as shares of the worst possible; then each arm's pulls."""
    worst = horizon * max(bandit.gaps) or 1
    share_per_pull = np.array([float(gap / worst) for gap in bandit.gaps])
    shares, pulls = np.zeros(runs), np.zeros(bandit.k, dtype=np.int64)
    for arms, _ in play(bandit, horizon, policy, rng, runs):
        shares += share_per_pull.take(arms, mode="clip")  # The arms are checked, and this mode is the fastest.
        pulls += np.bincount(arms, minlength=bandit.k)
    return [Fraction(shares.sum()), Fraction(np.square(shares).sum()), *map(int, pulls)]


def play(
    bandit: Bandit, horizon: int, policy: Policy, rng: np.random.Generator, runs: int
) -> Iterator[tuple[Integers, Floats]]:
    """Each round's arms and rewards, one of each a run."""
    means = np.array([float(mean) for mean in bandit.means])
    # With a stream of its own, a policy's use of randomness does not change the noise that it meets.
    is_instance = callable(policy) and not isinstance(policy, type)
    player = policy(bandit.k, horizon, runs, rng.spawn(1)[0]) if is_instance else None
    if not isinstance(player, Generator):
        raise InputError("a policy is a generator function policy(k, horizon, runs, rng), such as ETC(10) or UCB()")
    rewards = None
    for played in range(horizon):
        chunks.stop_if_cancelled()
        try:
            arms = np.asarray(next(player) if rewards is None else player.send(rewards))
        except StopIteration:
            raise InputError(f"the policy stopped after {played} of {horizon} rounds") from None
        if arms.shape != (runs,) or arms.dtype.kind not in "iu" or arms.min() < 0 or arms.max() >= bandit.k:
            raise InputError(
                f"in round {played + 1} the policy must yield {runs} integers from 0 to {bandit.k - 1}, "
                f"not {np.array2string(arms, threshold=6)}"
            )
        arms = arms.astype(np.int64, copy=False)
        rewards = pull(bandit, means, arms, rng)
        yield arms, rewards
