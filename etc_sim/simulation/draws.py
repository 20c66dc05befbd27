"""Drawing rewards: one a run for round-by-round policies, or summed over an arm's exploration."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etc_sim.model.arrays import Floats, Integers
from etc_sim.model.bandit import Bandit
from etc_sim.simulation import float_binomial
from etc_sim.simulation.chunks import stop_if_cancelled
from etc_sim.simulation.float_binomial import MAX_TABLED_MEAN, TABLES_KEPT, random_bytes
from etc_sim.support.inputs import InputError

# As floats, this many draws stay in a core's cache.
BLOCK = 2**16
ENGINES = ("means", "rewards")
# Roughly the nanoseconds that one draw takes. These size the chunks, so changing one changes the random streams.
COST = {
    ("gaussian", "means"): 12,
    ("bernoulli", "means"): 20,
    ("gaussian", "rewards"): 12,
    ("bernoulli", "rewards"): 1,
    ("uniform", "rewards"): 3,
    ("custom", "rewards"): 20,
}
# numpy's binomial sampler works in floats, and degrades as the count nears 2⁵³.
MAX_BERNOULLI_PULLS = 10**12
# An arm that is this many noise scales behind never leads, and a further one could overflow a float.
HOPELESS = 10**30


def pull(bandit: Bandit, means: Floats, arms: Integers, rng: np.random.Generator) -> Floats:
    """One reward from each of `arms`, which the caller has checked. `means` are the bandit's, as floats."""
    match bandit.rewards:
        case "gaussian":
            rewards = rng.standard_normal(len(arms))
            rewards *= float(bandit.sigma)
            rewards += means.take(arms, mode="clip")
            return rewards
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
    """Draws the sum of `pulls` rewards of an arm, whole from its law ("means") or reward by reward ("rewards").

    Gaussian and uniform sums are measured from the best arm's mean, in units of their spread. That keeps their order,
    and means such as 1e20 and 1e20 + 1 stay apart.
    """

    def __init__(self, bandit: Bandit, pulls: int, engine: str) -> None:
        if (bandit.rewards, engine) not in COST:
            raise InputError(f'the "means" engine needs Gaussian or Bernoulli arms: use "rewards" for {bandit.rewards}')
        if bandit.rewards == "bernoulli" and pulls > MAX_BERNOULLI_PULLS:
            raise InputError(f"simulating Bernoulli arms is limited to {MAX_BERNOULLI_PULLS:,} pulls of each")
        self.bandit, self.pulls, self.engine = bandit, pulls, engine
        self.cost_per_run = bandit.k * COST[bandit.rewards, engine] * (1 if engine == "means" else pulls)
        # The rarer outcome is drawn, as a float cannot tell 1 − 1e-20 from 1.
        self.rarer = [(min(mean, 1 - mean), 2 * mean > 1) for mean in bandit.means]
        self.tabled = bandit.k <= TABLES_KEPT and all(pulls * p <= MAX_TABLED_MEAN for p, _ in self.rarer)
        # A Gaussian sum drawn whole is left in standard errors, which are this many units each.
        self.unit = math.sqrt(pulls) if (bandit.rewards, engine) == ("gaussian", "means") else 1.0
        spread = 2 * bandit.sigma if bandit.rewards == "uniform" else bandit.sigma
        gaps = np.array([float(min(gap / spread, Fraction(HOPELESS))) for gap in bandit.gaps])
        # How far each arm's expected sum is behind the best, as a column that broadcasts over the runs.
        self.lags = gaps[:, np.newaxis] * float(pulls) / self.unit

    def fill(self, rng: np.random.Generator, out: Floats) -> None:
        """Put the sums into the contiguous `out`, a row an arm and a column a run.

        Threads take turns at Python's lock between numpy calls, so one call serves every arm where it can.
        """
        if self.engine == "rewards":
            for arm, row in enumerate(out):
                self._add_up(arm, rng, row)
        elif self.bandit.rewards == "gaussian":
            rng.standard_normal(out=out)
        else:
            for row, (p, _) in zip(out, self.rarer, strict=True):
                self._count_rarer(p, rng, row)

        if self.bandit.rewards in ("gaussian", "uniform"):
            out -= self.lags
        elif self.bandit.rewards == "bernoulli":
            for row, (_, counted_failures) in zip(out, self.rarer, strict=True):
                if counted_failures:
                    np.subtract(self.pulls, row, out=row)

    def _count_rarer(self, p: Fraction, rng: np.random.Generator, out: Floats) -> None:
        if self.tabled:
            float_binomial.draw(self.pulls, p, rng, out)
        else:
            out[:] = rng.binomial(self.pulls, float(p), len(out))

    def _add_up(self, arm: int, rng: np.random.Generator, out: Floats) -> None:
        runs = len(out)
        out[:] = 0
        # Blocks outgrow the cache here, because fewer turns at Python's lock gain more.
        # Coin flips take a byte each, and small integers add up fastest.
        block, kind = (8 * BLOCK, np.uint16) if self.bandit.rewards == "bernoulli" else (4 * BLOCK, np.float64)
        step = max(1, min(block // runs, 2**16 - 1))
        for first in range(0, self.pulls, step):
            stop_if_cancelled()
            pulls = min(step, self.pulls - first)
            draws = self._draw(arm, pulls * runs, rng)
            # numpy sums fastest when the long axis is the contiguous one.
            by_pull = draws.reshape(runs, pulls).T if pulls > runs else draws.reshape(pulls, runs)
            out += by_pull.sum(axis=0, dtype=kind)

    def _draw(self, arm: int, size: int, rng: np.random.Generator) -> NDArray[Any]:
        match self.bandit.rewards:
            case "gaussian":
                return rng.standard_normal(size)
            case "uniform":
                return rng.random(size)
            case "bernoulli":
                return coin_flips(float(self.rarer[arm][0]), size, rng)
        return _custom_rewards(self.bandit, arm, size, rng)


def coin_flips(p: float, size: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Whether a uniform number is below p < 1. More than its first byte is drawn only if that does not settle it."""
    leading, rest = divmod(256 * p, 1)
    first_bytes = random_bytes(size, rng)
    heads = first_bytes < int(leading)
    unsettled = np.flatnonzero(first_bytes == int(leading))
    heads[unsettled] = rng.random(len(unsettled)) < rest
    return heads.view(np.uint8)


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
