"""Hold the choices of Thompson sampling to their exact chances, given the history before each.

Let N count the rounds in which the arm played is of some sort, which has chance p in each. For every λ,
exp(λN)/Π(1 + p(e^λ − 1)) is a martingale that starts at 1, so by Ville's inequality it reaches c with probability at
most 1/c. That holds however the rewards were dealt, and wherever the episode was stopped.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from etc_sim.auditing.episodes.reward_tables import spread
from etc_sim.auditing.episodes.scenarios import Trace
from etc_sim.auditing.stages import posteriors
from etc_sim.auditing.stages.frequencies import MISS_RATE
from etc_sim.model.arrays import Floats

TILTS = [sign * 2.0**power for sign in (1, -1) for power in range(-4, 4)]
SLACK = 10 * posteriors.ERROR

Posterior = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""α and β, from the successes and the failures."""

MISTAKES: dict[str, Posterior] = {
    "Beta(1/2 + successes, 1/2 + failures), from Jeffreys's prior": lambda won, lost: (0.5 + won, 0.5 + lost),
    "Beta(2 + successes, 2 + failures), from a Beta(2, 2) prior": lambda won, lost: (2 + won, 2 + lost),
    "Beta(1 + failures, 1 + successes), with α and β swapped": lambda won, lost: (1 + lost, 1 + won),
    "Beta(1 + successes, 1 + pulls), which counts every pull as a failure": lambda won, lost: (1 + won, 1 + won + lost),
    "Beta(1 + successes, 1), which counts no failure": lambda won, lost: (1 + won, 1 + 0 * lost),
    "Beta(1 + 2·successes, 1 + 2·failures), which counts all twice": lambda won, lost: (1 + 2 * won, 1 + 2 * lost),
}


@dataclass(frozen=True)
class Count:
    """How often an arm of some sort was played in some rounds, over all runs."""

    sort: str
    rounds: range
    found: int
    expected: float
    evidence: float
    """The logarithm of the martingale, at its best λ."""


@dataclass(frozen=True)
class Series:
    """Runs of one scenario under several seeds. Its arrays go by run, round and arm."""

    runs: Sequence[Trace]
    posterior: Posterior = lambda won, lost: (1 + won, 1 + lost)

    @cached_property
    def chosen(self) -> NDArray[np.bool_]:
        return np.equal.outer([run.played for run in self.runs], range(self.runs[0].size.arms))

    @cached_property
    def history(self) -> tuple[Floats, Floats]:
        """The successes and the failures before each round."""
        paid = np.array([run.paid for run in self.runs])[..., None]
        won, lost = self.chosen * paid, self.chosen * (1 - paid)
        return won.cumsum(axis=1) - won, lost.cumsum(axis=1) - lost

    def _chances(self, won: Floats, lost: Floats) -> Floats:
        alphas, betas = self.posterior(won, lost)
        arms = alphas.shape[-1]
        return posteriors.chances(alphas.reshape(-1, arms), betas.reshape(-1, arms)).reshape(alphas.shape)

    def _sorts(self, chances: Floats) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """Sets of arms that are known before the round."""
        arms, pulls = np.arange(chances.shape[-1]), np.add(*self.history)
        for arm in spread(len(arms)):
            yield f"arm {arm}", np.broadcast_to(arms == arm, chances.shape)
        previous = np.roll(self.chosen, 1, axis=1)
        previous[:, 0] = False
        yield "the same arm as in the round before", previous
        yield "a most played arm", pulls == pulls.max(axis=2, keepdims=True)
        yield "a likeliest arm", chances >= chances.max(axis=2, keepdims=True) - SLACK
        for odds in (12, 120, 1200):
            yield f"an arm whose chance was below 1/{odds}", chances < 1 / odds

    @cached_property
    def counts(self) -> list[Count]:
        """Each sort of arm, in each stretch of rounds from one power of 2 to another."""
        won, lost = self.history
        chances, rounds = self._chances(won, lost), won.shape[1]
        edges = [0, *(min(2**power, rounds) for power in range((self.runs[0].size.horizon - 1).bit_length() + 1))]
        counts = []
        for sort, arms in self._sorts(chances):
            chance, hits = (chances * arms).sum(axis=2), (self.chosen & arms).sum(axis=2)
            widened = ((chance + math.copysign(SLACK, tilt)).clip(0, 1) for tilt in TILTS)
            logs = [tilt * hits - np.log1p(p * math.expm1(tilt)) for tilt, p in zip(TILTS, widened, strict=True)]
            totals = np.pad(np.sum([hits, chance, *logs], axis=1).cumsum(axis=1), [(0, 0), (1, 0)])
            for start, end in combinations(edges, 2):
                found, expected, *evidence = (totals[:, end] - totals[:, start]).tolist()
                counts.append(Count(sort, range(start + 1, end + 1), round(found), expected, max(evidence)))
        return counts

    def _threshold(self, rate: float) -> float:
        return math.log(len(self.counts) * len(TILTS)) - math.log(rate)

    def discrepancy(self, rate: float) -> Count | None:
        """A count that is too far off. Thompson sampling has one with probability at most `rate`."""
        worst = max(self.counts, key=lambda count: round(count.evidence, 6))
        return worst if worst.evidence >= self._threshold(rate) else None

    def detectable(self, rate: float) -> float:
        """An error in the chance of one sort of arm, in every round, that is seldom missed: by Hoeffding's bounds."""
        choices, threshold = self.chosen[..., 0].size, self._threshold(rate)
        needed = min(threshold / (choices * tilt) + tilt / 8 for tilt in TILTS if tilt > 0)
        return min(1.0, needed + math.sqrt(-math.log(MISS_RATE) / (2 * choices)) + SLACK)

    def misfits(self) -> Floats:
        """The squared standard scores of the choices after each common history."""
        won, lost = (part.reshape(-1, part.shape[-1]) for part in self.history)
        states, places, visits = np.unique(won + 1j * lost, axis=0, return_inverse=True, return_counts=True)
        found = np.zeros(states.shape)
        np.add.at(found, places.ravel(), self.chosen.reshape(won.shape))
        common = visits >= 50
        if not common.any():
            return np.empty(0)
        chances = self._chances(states[common].real, states[common].imag)
        expected = visits[common, None] * chances
        return np.ravel((found[common] - expected) ** 2 / (expected * (1 - chances) + 1))


def explanation(early: Sequence[Series]) -> str:
    """What the first rounds of many runs say of the cause, if anything."""
    if max(len(series.runs) for series in early) < 50:
        return ""
    if all(map(_is_greedy, early)):
        return "It always played an arm of greatest posterior mean, as if it drew nothing."
    if all((series.chosen == series.chosen[0]).all() for series in early):
        return "It played the same under every seed. If it has a generator of its own, give it the factory's seed."
    if all(series.chosen[:, : series.chosen.shape[2]].sum(axis=1).max() == 1 for series in early):
        return "It opens with one pull of each arm, where Thompson sampling draws from the first round on."
    fits = [words for words, law in MISTAKES.items() if _fits([replace(series, posterior=law) for series in early])]
    return f"Its early choices fit draws from {fits[0]}." if len(fits) == 1 else ""


def _fits(early: Sequence[Series]) -> bool:
    scores = np.concatenate([series.misfits() for series in early])
    close = scores.size > 50 and scores.mean() < 1 + 8 / math.sqrt(scores.size)
    return bool(close) and not any(series.discrepancy(MISS_RATE) for series in early)


def _is_greedy(series: Series) -> bool:
    won, lost = series.history
    means = (1 + won) / (2 + won + lost)
    return bool((means == means.max(axis=2, keepdims=True))[series.chosen].all())
