"""A stochastic bandit: the arms' exact means and the law of their rewards."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from etc_sim.support.display import Displayed, spelt
from etc_sim.support.inputs import InputError, Number, exact_means, exact_number, one_of

Sampler = Callable[[np.random.Generator, int, int], ArrayLike]


@dataclass(frozen=True)
class Bandit(Displayed):
    """Arms counted from 0, with independent rewards. Make one with `gaussian`, `bernoulli`, `uniform` or `custom`.

    Gaussian, Bernoulli and uniform rewards, less their means, are `sigma`-subgaussian. Custom arms make no use of it.
    """

    rewards: Literal["gaussian", "bernoulli", "uniform", "custom"]
    means: tuple[Fraction, ...]
    sigma: Fraction = Fraction(1)
    sampler: Sampler | None = None

    def __post_init__(self) -> None:
        rewards = one_of(self.rewards, "rewards", ("gaussian", "bernoulli", "uniform", "custom"))
        object.__setattr__(self, "rewards", rewards)
        object.__setattr__(self, "means", exact_means(self.means))
        object.__setattr__(self, "sigma", exact_number(self.sigma, "sigma"))
        if self.sigma <= 0:
            raise InputError(f"sigma must be positive, not {spelt(self.sigma)}")
        if callable(self.sampler) != (rewards == "custom"):
            raise InputError("custom arms, and no others, take a function sampler(rng, arm, size)")
        if rewards == "bernoulli":
            object.__setattr__(self, "sigma", Fraction(1, 2))
            for arm, mean in enumerate(self.means):
                if not 0 <= mean <= 1:
                    raise InputError(f"a Bernoulli mean is a probability in [0, 1], but arm {arm} has {spelt(mean)}")

    @classmethod
    def gaussian(cls, means: str | Iterable[Number], sigma: Number = 1) -> Self:
        """Normal rewards with standard deviation `sigma`."""
        return cls("gaussian", exact_means(means), exact_number(sigma, "sigma"))

    @classmethod
    def bernoulli(cls, means: str | Iterable[Number]) -> Self:
        """Rewards of 0 or 1."""
        return cls("bernoulli", exact_means(means))

    @classmethod
    def uniform(cls, means: str | Iterable[Number], width: Number = 1) -> Self:
        """Rewards spread evenly from mean − width/2 to mean + width/2."""
        sigma = exact_number(width, "width") / 2
        if sigma <= 0:
            raise InputError(f"width must be positive, not {width}")
        return cls("uniform", exact_means(means), sigma)

    @classmethod
    def custom(cls, means: str | Iterable[Number], sampler: Sampler) -> Self:
        """Your own law: `sampler(rng, arm, size)` draws `size` independent rewards, using only the generator `rng`.

        Regret is measured against `means`, which must be the sampler's true means.
        """
        return cls("custom", exact_means(means), sampler=sampler)

    @property
    def k(self) -> int:
        """The number of arms."""
        return len(self.means)

    @property
    def best(self) -> int:
        """The first arm of greatest mean."""
        return self.gaps.index(0)

    @cached_property
    def gaps(self) -> tuple[Fraction, ...]:
        """How far each arm's mean falls short of the greatest."""
        greatest = max(self.means)
        return tuple(greatest - mean for mean in self.means)

    def __str__(self) -> str:
        law = self.rewards.title() if self.rewards in ("gaussian", "bernoulli") else self.rewards
        arms = f"1 {law} arm with mean" if self.k == 1 else f"{self.k} {law} arms with means"
        spread = {"gaussian": f" and σ = {spelt(self.sigma)}", "uniform": f" and width {spelt(2 * self.sigma)}"}
        return f"{arms} {', '.join(map(spelt, self.means))}{spread.get(self.rewards, '')}"


def check_bandit(bandit: object) -> None:
    if not isinstance(bandit, Bandit):
        raise InputError(f"bandit must be a Bandit, such as Bandit.gaussian([0, -0.2]), not {reprlib.repr(bandit)}")
