"""Drawing rewards: one a run for round-by-round policies, or summed over an arm's exploration."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etc_sim.bandit import Bandit
from etc_sim.chunks import stop_if_cancelled
from etc_sim.inputs import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# As floats, this many draws stay in a core's cache.
BLOCK = 2**16
ENGINES = ("means", "rewards")
# numpy's binomial sampler works in floats, and degrades as the count nears 2⁵³.
MAX_BINOMIAL_TRIALS = 10**12
# An arm that is this many noise scales behind never leads, and a further one could overflow a float.
HOPELESS = 10**30
# Sums of a custom sampler's rewards tie when they agree to rounding, as 0.1 + 0.2 and 0.3 do.
ROUNDING = 2.0**-44


def pull(bandit: Bandit, means: Floats, arms: Integers, rng: np.random.Generator) -> Floats:
    """One reward from each of `arms`. `means` are the bandit's, as floats."""
    match bandit.rewards:
        case "gaussian":
            return means[arms] + float(bandit.sigma) * rng.standard_normal(len(arms))
        case "uniform":
            return means[arms] + float(bandit.sigma) * rng.uniform(-1, 1, len(arms))
        case "bernoulli":
            return (rng.random(len(arms)) < means[arms]).astype(np.float64)
    rewards = np.empty(len(arms))
    for arm in np.unique(arms):
        chosen = arms == arm
        rewards[chosen] = _custom_rewards(bandit, int(arm), int(chosen.sum()), rng)
    return rewards


class RewardSums:
    """Draws the sum of `pulls` rewards of an arm.

    Gaussian and uniform sums are measured from the best arm's mean, in units of their spread. That keeps their order,
    and means such as 1e20 and 1e20 + 1 stay apart.
    """

    def __init__(self, bandit: Bandit, pulls: int, engine: str) -> None:
        if engine == "means" and bandit.rewards not in ("gaussian", "bernoulli"):
            raise InputError(f'the "means" engine needs Gaussian or Bernoulli arms: use "rewards" for {bandit.rewards}')
        if engine == "means" and bandit.rewards == "bernoulli" and pulls > MAX_BINOMIAL_TRIALS:
            raise InputError(f"simulating Bernoulli arms is limited to {MAX_BINOMIAL_TRIALS:,} pulls of each")
        self.bandit, self.pulls, self.engine = bandit, pulls, engine
        spread = 2 * bandit.sigma if bandit.rewards == "uniform" else bandit.sigma
        self.gaps = [float(min(gap / spread, Fraction(HOPELESS))) for gap in bandit.gaps]
        # The rarer outcome is drawn, as a float cannot tell 1 − 1e-20 from 1.
        self.rarer = [(float(min(mean, 1 - mean)), 2 * mean > 1) for mean in bandit.means]
        self.draws = 1 if engine == "means" else pulls
        # A Gaussian sum drawn whole is left in standard errors, which are this many units each.
        self.unit = math.sqrt(pulls) if (engine, bandit.rewards) == ("means", "gaussian") else 1.0

    def fill(self, arm: int, rng: np.random.Generator, out: Floats) -> None:
        """Put one sum a run into `out`."""
        if self.bandit.rewards == "bernoulli":
            p, counts_failures = self.rarer[arm]
            out[:] = rng.binomial(self.pulls, p, len(out)) if self.engine == "means" else self._add_up(arm, rng, out)
            if counts_failures:
                np.subtract(self.pulls, out, out=out)
        elif self.engine == "means":
            rng.standard_normal(out=out)
            out -= self.gaps[arm] * self.unit
        else:
            self._add_up(arm, rng, out)
            if self.bandit.rewards != "custom":
                out -= self.gaps[arm] * self.pulls

    def _add_up(self, arm: int, rng: np.random.Generator, out: Floats) -> Floats:
        runs = len(out)
        out[:] = 0
        step = max(1, BLOCK // runs)
        for first in range(0, self.pulls, step):
            stop_if_cancelled()
            pulls = min(step, self.pulls - first)
            draws = self._draw(arm, pulls * runs, rng)
            # numpy sums fastest when the long axis is the contiguous one.
            out += draws.reshape(runs, pulls).sum(axis=1) if pulls > runs else draws.reshape(pulls, runs).sum(axis=0)
        return out

    def _draw(self, arm: int, size: int, rng: np.random.Generator) -> NDArray[Any]:
        match self.bandit.rewards:
            case "gaussian":
                return rng.standard_normal(size)
            case "uniform":
                return rng.random(size)
            case "bernoulli":
                return rng.random(size) < self.rarer[arm][0]
        return _custom_rewards(self.bandit, arm, size, rng)


def _custom_rewards(bandit: Bandit, arm: int, size: int, rng: np.random.Generator) -> Floats:
    if bandit.sampler is None:
        raise InputError("custom arms need a sampler")
    rewards = np.asarray(bandit.sampler(rng, arm, size), dtype=np.float64)
    if rewards.shape != (size,):
        raise InputError(
            f"sampler(rng, {arm}, {size}) must return {size} rewards, not an array of shape {rewards.shape}"
        )
    if not np.isfinite(rewards).all():
        raise InputError(f"sampler(rng, {arm}, {size}) returned a reward that is nan or infinite")
    return rewards
