"""Several policies on one bandit: their simulated regret over time, beside the bounds that the library proves."""

import os
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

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
    `progress(done, total)` counts the runs of all policies. The other options are those of `etc_sim.simulate`.
    """
    check_bandit(bandit)
    horizon = checked_count(horizon, "horizon")
    runs, seed, workers = checked_runs(runs), checked_seed(seed), checked_workers(workers)
    folder = None if out is None else Folder.named(out, "comparison")
    if folder:
        folder.check([*FILES.values()])
    chosen, left_out = contenders(policy, bandit, horizon)
    results: list[PolicyRegret] = []

    def report(done: int, _: int) -> None:
        if progress:
            progress(len(results) * runs + done, len(chosen) * runs)

    run = partial(chunks.run, workers=workers, executor=executor, progress=report)
    for contender in chosen:
        results.append(_simulated(contender, bandit, horizon, runs, seed, run))
    comparison = PolicyComparison(bandit, horizon, runs, tuple(results), tuple(left_out))
    if not folder:
        return comparison
    files = {FILES[kind]: content for kind, content in comparison._files([*FILES]).items()}
    return replace(comparison, files=tuple(folder.write(files)))


def _simulated(
    contender: Contender, bandit: Bandit, horizon: int, runs: int, seed: int, run: Callable[[chunks.Job], chunks.Totals]
) -> PolicyRegret:
    name, policy = contender
    rounds, worst = _checkpoints(horizon), float(horizon * max(bandit.gaps))
    with blaming(name):
        tally = RegretTally._make(run(policy_job(bandit, policy, np.array(rounds), runs, seed)))
        independent = runs_look_independent(bandit, horizon, policy, tally, seed, name)
    final = summary(bandit, horizon, tally, FALSE_ALARM_RATE, independent=independent)
    errors = tuple(worst * error for error in tally.standard_errors()) if independent and runs > 1 else None
    curve = Curve(rounds, (*(min(worst * mean, final.mean) for mean in tally.means()[:-1]), final.mean), errors)
    quantiles = {percent: float(f"{worst * tally.quantile(percent):.3g}") for percent in PERCENTS}
    bound = proved_bound(policy, bandit, horizon)
    return PolicyRegret(**vars(final), name=name, policy=policy, quantiles=quantiles, bound=bound, curve=curve)


def _checkpoints(horizon: int) -> tuple[int, ...]:
    """Even steps, and before the first the powers of two, where the curves are steepest."""
    steps = 50 if horizon < 10_000 else 200  # A step costs as much as a round or two.
    even = {-(-horizon * step // steps) for step in range(1, steps + 1)}
    return tuple(sorted(even | {2**power for power in range(min(even).bit_length())}))
