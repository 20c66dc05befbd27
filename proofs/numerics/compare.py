"""Several policies on one bandit: their simulated regret over time, beside the bounds that the library proves."""

import os
import threading
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from etc_sim import Bandit
from etc_sim.model.bandit import check_bandit
from etc_sim.simulation import chunks
from etc_sim.simulation.policy_regret import policy_job, runs_look_independent, summary
from etc_sim.simulation.tallies import Curve, RegretTally
from etc_sim.support.inputs import Number, checked_count, checked_runs, checked_seed, checked_workers
from proofs.folders import Folder
from proofs.numerics.comparison import PERCENTS, PolicyComparison, PolicyRegret
from proofs.numerics.contenders import Contender, Request, blaming, contenders
from proofs.numerics.policy_bounds import proved_bound

FALSE_ALARM_RATE = 1e-3
FILES = {kind: f"regret.{kind}" for kind in ("svg", "pdf", "csv")}


def compare(
    bandit: Bandit,
    horizon: Number,
    policy: Request = None,
    *,
    runs: Number = 1000,
    seed: Number = 0,
    workers: Number | None = None,
    executor: Executor | None = None,
    progress: chunks.Progress | None = None,
    out: str | os.PathLike[str] | None = None,
) -> PolicyComparison:
    """Simulate each policy, by default every built-in one that fits the bandit.

    `policy` is a name as the command takes it, a policy for `etc_sim.simulate_policy`, a list of those, or a dictionary
    from your own labels to them. The folder `out` gets the figure, as regret.svg and regret.pdf, and regret.csv.
    `progress(done, total)` counts the runs of all policies, and may be called from a worker's thread. The other options
    are those of `etc_sim.simulate`.
    """
    check_bandit(bandit)
    horizon = checked_count(horizon, "horizon")
    runs, seed, workers = checked_runs(runs), checked_seed(seed), checked_workers(workers)
    folder = None if out is None else Folder.named(out, "comparison")
    if folder:
        folder.check([*FILES.values()])
    chosen, left_out = contenders(policy, bandit, horizon)
    rounds, results = _checkpoints(horizon), list[PolicyRegret]()
    for contender in chosen:
        meter = _Meter(progress, len(results) * runs, len(chosen) * runs, horizon)
        on_pulls = meter.add_pulls if executor is None else None  # Another process cannot reach the meter.
        with blaming(contender.name):
            job = policy_job(bandit, contender.policy, np.array(rounds), runs, seed, on_pulls)
            tally = RegretTally._make(chunks.run(job, workers=workers, executor=executor, progress=meter.reach))
            results.append(_summarised(contender, bandit, rounds, tally, seed))
    comparison = PolicyComparison(bandit, horizon, runs, tuple(results), tuple(left_out))
    if not folder:
        return comparison
    files = {FILES[kind]: content for kind, content in comparison._files([*FILES]).items()}
    return replace(comparison, files=tuple(folder.write(files)))


class _Meter:
    """One policy's share of the progress, in runs. Any thread may report finished runs, or pulls in unfinished ones."""

    def __init__(self, progress: chunks.Progress | None, before: int, total: int, horizon: int) -> None:
        self.progress, self.before, self.total, self.horizon = progress, before, total, horizon
        self.runs, self.pulls, self.turn = 0, 0, threading.RLock()

    def reach(self, runs: int, *_: int) -> None:
        with self.turn:
            if self.progress and runs > self.runs:
                self.runs = runs
                self.progress(self.before + runs, self.total)

    def add_pulls(self, pulls: int) -> None:
        with self.turn:
            self.pulls += pulls
            self.reach(self.pulls // self.horizon)


def _summarised(
    contender: Contender, bandit: Bandit, rounds: tuple[int, ...], tally: RegretTally, seed: int
) -> PolicyRegret:
    (name, policy), horizon = contender, rounds[-1]
    worst = float(horizon * max(bandit.gaps))
    independent = runs_look_independent(bandit, horizon, policy, tally, seed, name)
    final = summary(bandit, horizon, tally, FALSE_ALARM_RATE, independent=independent)
    errors = tuple(worst * error for error in tally.standard_errors()) if independent and tally.runs > 1 else None
    curve = Curve(rounds, (*(min(worst * mean, final.mean) for mean in tally.means()[:-1]), final.mean), errors)
    quantiles = {percent: float(f"{worst * tally.quantile(percent):.3g}") for percent in PERCENTS}
    bound = proved_bound(policy, bandit, horizon)
    return PolicyRegret(**vars(final), name=name, policy=policy, quantiles=quantiles, bound=bound, curve=curve)


def _checkpoints(horizon: int) -> tuple[int, ...]:
    """Even steps, and before the first the powers of two, where the curves are steepest."""
    steps = 50 if horizon < 10_000 else 200  # A step costs as much as a round or two.
    even = {-(-horizon * step // steps) for step in range(1, steps + 1)}
    return tuple(sorted(even | {2**power for power in range(min(even).bit_length())}))
