"""banditproof regret: the bound, the exact regret and a simulation, side by side."""

from contextlib import nullcontext
from typing import Annotated

import typer

from proofs.cli.bandit_options import Horizon, Means, Rewards, Scheduler, Seed, Sigma, Ties, Workers, read_bandit
from proofs.cli.shared import JsonFlag, print_result, progress_bar


def regret(
    means: Means,
    horizon: Horizon,
    explore: Annotated[str, typer.Option(metavar="M", help="The pulls of each arm before ETC commits.")],
    rewards: Rewards = "gaussian",
    sigma: Sigma = "1",
    ties: Ties = "random",
    digits: Annotated[str, typer.Option(metavar="N", help="Certified significant digits.")] = "50",
    runs: Annotated[str, typer.Option(metavar="N", help="Runs to simulate; 0 skips the simulation.")] = "100000",
    seed: Seed = "0",
    engine: Annotated[
        str, typer.Option(metavar="means|rewards", help="Draw each empirical mean from its law, or draw every reward.")
    ] = "means",
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Set ETC's proved bound beside its exact and simulated regret."""
    from etc_sim.simulation.cluster import dask_executor
    from proofs.numerics.regret import regret as compare

    bandit = read_bandit(means, rewards, sigma)
    with (
        nullcontext() if scheduler is None else dask_executor(scheduler) as executor,
        progress_bar("simulating") as progress,
    ):
        result = compare(
            bandit,
            horizon,
            explore,
            ties=ties,
            digits=digits,
            runs=runs,
            seed=seed,
            engine=engine,
            workers=workers,
            executor=executor,
            progress=progress,
        )
    simulation_keys = ("mean", "low", "high", "runs", "confidence", "commit_counts")
    simulated = result.simulated and {key: getattr(result.simulated, key) for key in simulation_keys}
    keys = ("theorem", "bound", "exact", "ratio", "commit_probabilities")
    print_result(result, as_json, {key: getattr(result, key) for key in keys} | {"simulated": simulated})
