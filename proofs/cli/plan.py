"""banditproof plan: how long should ETC explore?"""

from dataclasses import asdict
from typing import Annotated

import typer

from proofs.cli.bandit_options import Horizon, Rewards, Sigma, Ties, read_bandit
from proofs.cli.shared import JsonFlag, print_result, progress_bar


def plan(
    *,
    means: Annotated[str | None, typer.Option(metavar="LIST", help="The arms' means, such as 0,-0.2.")] = None,
    horizon: Horizon,
    rewards: Rewards = "gaussian",
    sigma: Sigma = "1",
    ties: Ties = "random",
    gap_between: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="In place of --means: two arms whose gap is in this range.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="MEAN", help="With --gap-between: the worse arm's mean, needed if Bernoulli.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the best m, for known means or for a range of gaps."""
    from proofs.numerics.plan import plan as make_plan

    if means is not None and gap_between is None:
        if baseline is not None:
            raise ValueError("--baseline goes with --gap-between: --means already gives every mean")
        with progress_bar("searching"):
            known = make_plan(read_bandit(means, rewards, sigma), horizon, ties=ties)
        choices = {"textbook": known.textbook, "bound": known.bound, "exact": known.exact}
        print_result(known, as_json, {name: choice and asdict(choice) for name, choice in choices.items()})
    elif gap_between is not None and means is None:
        with progress_bar("searching"):
            result = make_plan(
                horizon=horizon, ties=ties, gap_between=gap_between, baseline=baseline, rewards=rewards, sigma=sigma
            )
        print_result(result, as_json, {"minimax": asdict(result.minimax)})
    else:
        raise ValueError("give either --means, if they are known, or --gap-between")
