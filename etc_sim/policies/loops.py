"""The two loops that play a rule: one round on rewards that are sent in, or many on rewards that it draws."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from etc_sim.model.arrays import Floats, Integers
from etc_sim.policies.rules import STAY, Rule, Run, compilable

LAWS = ("gaussian", "bernoulli", "uniform")


class Runs(NamedTuple):
    """The state of many runs, a row each."""

    last: Integers
    pulls: Integers
    totals: Floats
    means: Floats
    notes: Floats
    winners: Integers

    @classmethod
    def fresh(cls, runs: int, k: int) -> Self:
        last, pulls, winners = (np.zeros(shape, np.int64) for shape in (runs, (runs, k), (runs, 2 * k)))
        totals, means, notes = np.zeros((3, runs, k))
        return cls(last, pulls, totals, means, notes, winners)


class Arms(NamedTuple):
    """A bandit in floats. `law` is a place in LAWS, and `losses` are the regrets of one pull."""

    law: int
    means: Floats
    sigma: float
    losses: Floats


def one_round(rule: Rule) -> Callable[..., None]:
    def loop(runs: Runs, t: int, n: int, rewards: Floats, settings: Any, rng: np.random.Generator) -> None:
        """Take the rewards of the round before `t`, and leave the arms of round `t` in `runs.last`."""
        for row, last in enumerate(runs.last):
            pulls, totals, means, notes = runs.pulls[row], runs.totals[row], runs.means[row], runs.notes[row]
            if t > 1:
                _record(pulls, totals, means, last, rewards[row])
            arm = rule(Run(t, n, len(pulls), last, pulls, totals, means, notes, runs.winners[row], rng), *settings)
            runs.last[row] = last if arm == STAY else arm

    return loop


def many_rounds(rule: Rule) -> Callable[..., bool]:
    def loop(
        runs: Runs,
        start: int,
        stop: int,
        checkpoints: Integers,
        regrets: Floats,
        arms: Arms,
        noise: np.random.Generator,
        settings: Any,
        rng: np.random.Generator,
    ) -> bool:
        """Play the rounds after `start` up to `stop`, and note each run's regret at the checkpoints among them.

        The last checkpoint is the horizon. The result says whether every run stays with its arm for good.
        """
        n, k, all_stay = checkpoints[-1], len(arms.means), True
        for row in range(len(runs.last)):
            pulls, totals, means, notes = runs.pulls[row], runs.totals[row], runs.means[row], runs.notes[row]
            played, last, winners, stays = start, runs.last[row], runs.winners[row], False
            for place, checkpoint in enumerate(checkpoints):
                until = min(checkpoint, stop)
                if until <= played:
                    continue
                while played < until:
                    arm = rule(Run(played + 1, n, k, last, pulls, totals, means, notes, winners, rng), *settings)
                    if arm < 0:  # STAY. Put so, it also spares numba its checks for negative indices.
                        stays = True
                        break
                    _record(pulls, totals, means, arm, _reward(arms, arm, noise))
                    played, last = played + 1, arm
                pulls[last] += until - played
                played = until
                regrets[row, place] = _dot(pulls, arms.losses)
            runs.last[row] = last
            all_stay &= stays
        return all_stay

    return loop


@compilable
def _record(pulls: Integers, totals: Floats, means: Floats, arm: int, reward: float) -> None:
    pulls[arm] += 1
    totals[arm] += reward
    means[arm] = totals[arm] / pulls[arm]


@compilable
def _reward(arms: Arms, arm: int, noise: np.random.Generator) -> Any:
    if arms.law == 0:
        return arms.means[arm] + arms.sigma * noise.standard_normal()
    if arms.law == 1:
        return 1.0 if noise.random() < arms.means[arm] else 0.0
    return arms.means[arm] + arms.sigma * (2 * noise.random() - 1)


@compilable
def _dot(pulls: Integers, losses: Floats) -> float:
    total = 0.0
    for arm in range(len(pulls)):
        total += pulls[arm] * losses[arm]
    return total
