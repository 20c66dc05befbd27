"""Noticing a policy whose runs are not independent.

If each run uses only its own rewards and its own draws, all runs follow one law, whichever call of the policy they are
in. So several calls are played side by side, and in each round they must pick each arm about equally often. A shared
draw moves a whole call at once. Pooled state shows in the first call, whose runs have misleading company.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from etc_sim.model.arrays import Floats, Integers
from etc_sim.model.bandit import Bandit
from etc_sim.policies.interface import Play, Policy
from etc_sim.simulation.rounds import play

FALSE_ALARM_RATE = 1e-9
ROUNDS_PER_TEST = 32
# Calls, and the most runs in each. A draw that is seldom shared takes many to show: they are spent where one looked so.
USUAL_EFFORT, EFFORT_IF_SUSPECT = (2, 192), (32, 1024)


class WatchedGenerator(np.random.Generator):
    """A generator that notes the sizes of each kind of draw."""

    def __init__(self, bit_generator: np.random.BitGenerator) -> None:
        super().__init__(bit_generator)
        self.sizes: dict[tuple[str, int], set[int]] = defaultdict(set)

    def __getattribute__(self, name: str) -> Any:
        found = super().__getattribute__(name)
        return partial(self._noting, name, found) if callable(found) and not name.startswith("_") else found

    def _noting(self, name: str, draw: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        drawn = draw(*arguments, **options)
        if name != "spawn" and not (isinstance(drawn, np.integer) and drawn > 2**20):  # Those seed other generators.
            self.sizes[name, getattr(drawn, "ndim", 0)].add(getattr(drawn, "size", 1))
        return drawn


def looks_shared(rng: WatchedGenerator, runs: int) -> bool:
    """Whether some draw is not of a number for each run, and its size does not vary as a count of runs would."""
    return any(sum(size % runs > 0 for size in sizes) == 1 for sizes in rng.sizes.values())


def dependent_round(bandit: Bandit, horizon: int, policy: Policy, runs: int, seed: int, *, suspect: bool) -> int | None:
    """The first round, counted from 1, in which calls differ by more than independent runs can."""
    calls, most = EFFORT_IF_SUSPECT if suspect else USUAL_EFFORT
    size, rounds = min(most, runs // 8), horizon if suspect else min(horizon, max(500, horizon // 4))
    if size < 4 or not any(bandit.gaps):  # The interval is then about as wide as it can be, or the regret is 0.
        return None
    rng = np.random.default_rng(seed)
    players: list[tuple[Policy, int]] = [
        (partial(_among_decoys, bandit, policy), 3 * size),
        *[(policy, size)] * (calls - 1),
    ]
    plays = [play(bandit, horizon, player, width, rng, rng.spawn(1)[0]) for player, width in players]
    # Each call's divergence is no heavier than an exponential variable (Agrawal 2020, Theorem I.3): a gamma's tail.
    surprise = math.log(rounds * 2 * bandit.k / FALSE_ALARM_RATE)
    limit = calls + math.sqrt(2 * calls * surprise) + surprise
    for first in range(0, rounds, ROUNDS_PER_TEST):
        block = min(ROUNDS_PER_TEST, rounds - first)
        shares = np.array(
            [_shares([arms[:size].copy() for arms, _ in islice(each, block)], bandit.k) for each in plays]
        )
        if (beyond := (size * (_divergence(shares) + _divergence(1 - shares)) > limit).any(axis=1)).any():
            return first + int(beyond.argmax()) + 1
    return None


def _shares(rounds: list[Integers], k: int) -> Floats:
    """For each round and arm, the share of runs that stay with it, and the share that switch to it."""
    arms = np.array(rounds)
    arms[1:] += k * (arms[1:] != arms[:-1])
    return np.array([np.bincount(row, minlength=2 * k) for row in arms]) / len(rounds[0])


def _divergence(shares: Floats) -> Floats:
    """Σ p·log(p/p̄) over the calls. No true probability in place of the average p̄ makes a coin's total smaller."""
    return np.asarray((shares * np.log((shares + 1e-300) / (shares.mean(axis=0) + 1e-300))).sum(axis=0))


def _among_decoys(bandit: Bandit, policy: Policy, k: int, horizon: int, runs: int, rng: np.random.Generator) -> Play:
    """The policy, with all but the first third of its runs paid as if the arms ranked the other way round."""
    ranking = np.array(sorted(range(k), key=bandit.gaps.__getitem__))
    opposite = ranking[::-1][ranking.argsort()]
    player = policy(k, horizon, runs, rng)
    arms = next(player)
    while True:
        arms = player.send((yield np.concatenate([arms[: runs // 3], opposite[arms[runs // 3 :]]], dtype=np.int64)))
