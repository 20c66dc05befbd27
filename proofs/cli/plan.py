"""banditproof plan: how long should ETC explore?"""

from dataclasses import asdict

from proofs.cli.bandit_options import Horizon, Means, Rewards, Sigma, Ties, read_bandit
from proofs.cli.shared import JsonFlag, print_result, progress_bar


def plan(
    means: Means,
    horizon: Horizon,
    rewards: Rewards = "gaussian",
    sigma: Sigma = "1",
    ties: Ties = "random",
    as_json: JsonFlag = False,
) -> None:
    """Find the best m, and what the textbook's choice costs."""
    from proofs.numerics.plan import plan as make_plan

    with progress_bar("searching"):
        result = make_plan(read_bandit(means, rewards, sigma), horizon, ties=ties)
    choices = {"textbook": result.textbook, "bound": result.bound, "exact": result.exact}
    print_result(result, as_json, {name: choice and asdict(choice) for name, choice in choices.items()})
