"""The options that describe a bandit and its simulation. Numbers are taken as text, for etc_sim to read exactly."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from etc_sim import Bandit

Means = Annotated[str, typer.Option(metavar="LIST", help="The arms' means, such as 0,-0.2.")]
Horizon = Annotated[str, typer.Option(metavar="N", help="The number of rounds, such as 1000 or 1e6.")]
Rewards = Annotated[str, typer.Option(metavar="gaussian|bernoulli", help="The law of the rewards.")]
Sigma = Annotated[str, typer.Option(metavar="NUMBER", help="The standard deviation of Gaussian rewards.")]
Ties = Annotated[str, typer.Option(metavar="random|first", help="Which of several leading arms ETC commits to.")]
Seed = Annotated[str, typer.Option(metavar="N", help="The same seed gives the same result on any workers.")]
Workers = Annotated[
    str | None, typer.Option(metavar="N", help="Threads to use, by default one a core; or Dask threads to keep busy.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Simulate on this Dask cluster.")]


def read_bandit(means: str, rewards: str, sigma: str) -> "Bandit":
    from etc_sim import Bandit, InputError
    from etc_sim.support.inputs import exact_number, one_of

    if one_of(rewards, "rewards", ("gaussian", "bernoulli")) == "gaussian":
        return Bandit.gaussian(means, sigma)
    if exact_number(sigma, "sigma") not in (1, 0.5):
        raise InputError("--sigma is for Gaussian rewards: the spread of a Bernoulli arm follows from its mean")
    return Bandit.bernoulli(means)
