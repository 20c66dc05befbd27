"""The simulated regret of any policy."""

import warnings
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np

from etc_sim.model.arrays import Floats, Integers
from etc_sim.model.bandit import Bandit, check_bandit
from etc_sim.policies.built_in import is_built_in
from etc_sim.policies.interface import Policy
from etc_sim.policies.loops import LAWS
from etc_sim.simulation import chunks, statistics
from etc_sim.simulation.commits import Estimate
from etc_sim.simulation.compiled_runs import check_fit, float_arms, play_compiled
from etc_sim.simulation.dependence import WatchedGenerator, dependent_round, looks_shared
from etc_sim.simulation.rounds import play
from etc_sim.simulation.tallies import RegretTally
from etc_sim.support.display import table
from etc_sim.support.inputs import Number, checked_count, checked_rate, checked_runs, checked_seed

# Rough nanoseconds of a generator: for each run in a round, and for the numpy calls of a round however few its runs.
COST_PER_PULL, COST_PER_ROUND = 40, 30_000
# With this many pairs of an arm and a run, a few numbers for each stay in the cache.
CELLS_PER_CHUNK = 50_000
TRIAL_RUNS, TRIAL_ROUNDS = 7, 10

OnPulls = Callable[[int], None] | None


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
    """Estimate the expected regret of a built-in policy, such as `ETC(explore)` or `UCB()`, or of your own.

    A policy is a generator function `policy(k, horizon, runs, rng)`. Each round it yields an integer array with one arm
    a run, and is sent their rewards. The options are those of `simulate`.

    The interval needs independent runs: each must use only its own rewards and its own draws from `rng`. If they are
    seen not to be, there is a warning, and the interval is every regret that is possible.
    """
    check_bandit(bandit)
    horizon = checked_count(horizon, "horizon")
    runs, seed = checked_runs(runs), checked_seed(seed)
    false_alarm_rate = checked_rate(false_alarm_rate)
    job = policy_job(bandit, policy, np.array([horizon]), runs, seed)
    tally = RegretTally._make(chunks.run(job, workers=workers, executor=executor, progress=progress))
    independent = runs_look_independent(bandit, horizon, policy, tally, seed, "the policy")
    return summary(bandit, horizon, tally, false_alarm_rate, independent=independent)


def try_out(policy: Policy, bandit: Bandit, horizon: int) -> None:
    """Raise now what the first rounds would, before other work is done for nothing."""
    if is_built_in(policy):
        check_fit(policy, bandit, horizon)
    if not is_built_in(policy) or bandit.rewards not in LAWS:
        rng = np.random.default_rng(0)
        deque(islice(play(bandit, horizon, policy, TRIAL_RUNS, rng, rng), bandit.k + TRIAL_ROUNDS), maxlen=0)


def policy_job(
    bandit: Bandit, policy: Policy, checkpoints: Integers, runs: int, seed: int, on_pulls: OnPulls = None
) -> chunks.Job:
    """Its totals are a RegretTally. The last checkpoint is the horizon, and the others do not change the runs.

    A generator's chunk may be long, so at each checkpoint it tells `on_pulls` how many it has made since the last.
    """
    horizon = int(checkpoints[-1])
    worst = horizon * max(bandit.gaps) or 1
    losses = np.array([float(gap / worst) for gap in bandit.gaps])
    runs_per_chunk = max(256, min(5000, CELLS_PER_CHUNK // bandit.k))
    if is_built_in(policy):
        check_fit(policy, bandit, horizon)
        if bandit.rewards in LAWS:
            arms, cost = float_arms(policy, bandit, losses), policy._cost(bandit.k, horizon)
            tally = partial(_tally_compiled, partial(play_compiled, policy, arms, checkpoints))
            return chunks.Job(tally, runs, seed, max(1, min(runs_per_chunk, chunks.COST_PER_CHUNK // cost)), cost)
    cost = horizon * (COST_PER_PULL + COST_PER_ROUND // min(runs, runs_per_chunk))
    tally = partial(_tally_generator, bandit, policy, checkpoints, losses, on_pulls)
    return chunks.Job(tally, runs, seed, runs_per_chunk, cost)


def runs_look_independent(
    bandit: Bandit, horizon: int, policy: Policy, tally: RegretTally, seed: int, name: str
) -> bool:
    """If they do not, there is a warning."""
    if is_built_in(policy):
        return True
    if round_ := dependent_round(bandit, horizon, policy, tally.runs, seed, suspect=tally.suspects > 0):
        warnings.warn(
            f"{name}'s runs are not independent, as round {round_} shows, so they give no confidence interval. "
            "Draw one number a run, as in rng.random(runs), and keep each run's state apart",
            stacklevel=3,
        )
    return not round_


def summary(
    bandit: Bandit, horizon: int, tally: RegretTally, false_alarm_rate: float, *, independent: bool
) -> PolicySimulation:
    runs, (total, squares) = tally.runs, tally.final_sums()
    interval = statistics.bounded_mean_interval(total, squares, runs, false_alarm_rate=false_alarm_rate)
    low, high = interval if independent else (0, 1)
    mean = Fraction(sum(gap * count for gap, count in zip(bandit.gaps, tally.pulls, strict=True)), runs)
    worst = float(horizon * max(bandit.gaps))
    return PolicySimulation(float(mean), worst * low, worst * high, runs, false_alarm_rate, tuple(tally.pulls / runs))


def _tally_compiled(player: Callable[..., tuple[Floats, Integers]], rng: np.random.Generator, runs: int) -> RegretTally:
    return RegretTally.of(*player(runs, rng, rng.spawn(1)[0]))


def _tally_generator(
    bandit: Bandit,
    policy: Policy,
    checkpoints: Integers,
    losses: Floats,
    on_pulls: OnPulls,
    rng: np.random.Generator,
    runs: int,
) -> RegretTally:
    # With a stream of its own, a policy's use of randomness does not change the noise that it meets.
    watched = WatchedGenerator(rng.bit_generator.spawn(1)[0])
    regret, pulls, curve = np.zeros(runs), np.zeros(bandit.k, dtype=np.int64), list[Floats]()
    steps = np.diff(checkpoints, prepend=0).tolist()
    for played, (arms, _) in enumerate(play(bandit, int(checkpoints[-1]), policy, runs, rng, watched), 1):
        regret += losses.take(arms, mode="clip")  # The arms are checked, and this mode is the fastest.
        pulls += np.bincount(arms, minlength=bandit.k)
        if played == checkpoints[len(curve)]:
            if on_pulls:
                on_pulls(runs * steps[len(curve)])
            curve.append(regret.copy())
    return RegretTally.of(np.transpose(curve), pulls[np.newaxis], suspect=looks_shared(watched, runs))
