"""Rewards that are written as the play unfolds, so that they suit any opening, tie rule or random draw."""

import math

import numpy as np

from etc_sim.auditing.episodes.indices import Index
from etc_sim.auditing.episodes.runner import Dealer
from etc_sim.auditing.episodes.scenarios import Size, Support

HAIR = 1.5
"""The margin of a photo finish, in allowances."""


def _span(support: Support, reach: float) -> tuple[float, float]:
    """The supported rewards within reach of the one nearest to 0."""
    centre = min(max(0, support.low), support.high)
    return (0, 1) if support.binary else (max(support.low, centre - reach), min(support.high, centre + reach))


def _plain(reward: float, digits: int, support: Support) -> float:
    return float(min(max(float(f"{reward:.{digits}g}"), support.low), support.high))


def noisy(index: Index, size: Size, support: Support, rng: np.random.Generator, *, fading: bool = False) -> Dealer:
    """Random rewards round a level for each arm. If they fade, even a policy that clings to an arm must leave it."""
    low, high = _span(support, index.sigma * float(rng.choice([2, 2, 2, 128])))
    levels = rng.uniform(0.6 if fading else 0.05, 0.8) + rng.uniform(0, min(0.2, 8 / size.horizon**0.5), size.arms)
    pulls = [0] * size.arms

    def deal(arm: int) -> float:
        level = float(levels[arm]) / (1 + fading * 12 * pulls[arm] * size.arms / size.horizon)
        pulls[arm] += 1
        if support.binary:
            return rng.random() < level
        return _plain(low + (high - low) * round(rng.random() ** (1 / level - 1), 2), 6, support)

    return deal


def coins(index: Index, size: Size, support: Support, rng: np.random.Generator) -> Dealer:
    """Unlike arms, whose bonuses differ however long the episode. Low means keep the allowance for float32 small."""
    low, high = _span(support, 2 * index.sigma)
    levels = rng.permutation(np.linspace(0.05, 0.3, size.arms)).tolist()
    return lambda arm: high if rng.random() < levels[arm] else low


def photo_finishes(index: Index, size: Size, support: Support, rng: np.random.Generator) -> Dealer:
    """Noise, and in every other round the reward that leaves the arm a hair ahead of its best rival, or a hair behind.

    An index that errs to either side of the right one gets one of the two wrong.
    """
    usual = noisy(index, size, support, rng)
    pulls, totals, magnitudes = np.zeros((3, size.arms))

    def deciding(arm: int, side: int) -> float:
        bonuses = np.array(index.bonuses(pulls.sum() + 1, pulls, size))
        hairs = side * HAIR * index.allowance(pulls, magnitudes + abs(totals) / pulls, bonuses[0], support)
        rivals = totals / pulls + bonuses + hairs
        rivals[:, arm] = -math.inf
        means = rivals.max(axis=1) - bonuses[:, arm] + hairs[arm]
        return float((means.max() if side > 0 else means.min()) * pulls[arm] - totals[arm])

    def deal(arm: int) -> float:
        pulls[arm] += 1
        reward, side = usual(arm), (-1, 1, 0, 0)[int(4 * rng.random())]
        if (
            side
            and not support.binary
            and pulls.all()
            and support.low <= (exact := deciding(arm, side)) <= support.high
        ):
            reward = _plain(exact, 7, support)
        totals[arm] += reward
        magnitudes[arm] += abs(reward)
        return reward

    return deal


def close_race(size: Size, level: float) -> Dealer:
    """Binary rewards that keep one arm's mean a standard error or so ahead, where the width of a posterior matters.

    The lead passes from arm to arm, so that all of them gather long histories.
    """
    pulls, successes = [0] * size.arms, [0] * size.arms

    def deal(arm: int) -> float:
        turn = sum(pulls) + 1
        leads = arm == math.isqrt(turn) // 12 % size.arms
        target = level + (0.8 if leads else -0.8) * math.sqrt(level * (1 - level) / (2 + turn / size.arms))
        pulls[arm] += 1
        reward = successes[arm] + 0.5 < target * pulls[arm]
        successes[arm] += reward
        return reward

    return deal
