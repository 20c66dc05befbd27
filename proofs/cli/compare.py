"""banditproof compare: several policies on one bandit."""

import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import asdict
from typing import Annotated

import typer

from proofs.cli.bandit_options import Horizon, Means, Rewards, Scheduler, Seed, Sigma, Workers, read_bandit
from proofs.cli.shared import JsonFlag, print_result, progress_bar

POLICY_HELP = (
    "etc (at its best m) or etc:141, ucb, ucb1, moss, kl-ucb, thompson, elimination, adaptive-etc, "
    "epsilon-greedy or epsilon-greedy:0.05, or FILE.py:NAME for your own generator. "
    "Repeat it for several. Without it, all that fit."
)


def compare(
    means: Means,
    horizon: Horizon,
    policy: Annotated[list[str] | None, typer.Option(metavar="NAME", help=POLICY_HELP)] = None,
    rewards: Rewards = "gaussian",
    sigma: Sigma = "1",
    runs: Annotated[str, typer.Option(metavar="N", help="Runs of each policy.")] = "1000",
    seed: Seed = "0",
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="The folder for the regret curves, as SVG, PDF and CSV.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Simulate several policies, each beside its proved bound."""
    from etc_sim.simulation.cluster import dask_executor
    from proofs.numerics.compare import compare as run

    bandit = read_bandit(means, rewards, sigma)
    with (
        redirect_stdout(sys.stderr),  # A user's policy may print.
        nullcontext() if scheduler is None else dask_executor(scheduler) as executor,
        progress_bar("simulating") as progress,
    ):
        result = run(
            bandit,
            horizon,
            policy,
            runs=runs,
            seed=seed,
            workers=workers,
            executor=executor,
            progress=progress,
            out=out,
        )
    keys = ("name", "label", "mean", "stderr", "low", "high", "confidence", "quantiles", "pulls")
    policies = [
        {key: getattr(each, key) for key in keys}
        | {"bound": each.bound and asdict(each.bound), "curve": asdict(each.curve)}
        for each in result.policies
    ]
    print_result(result, as_json, {"policies": policies, "left_out": result.left_out, "files": result.files})
