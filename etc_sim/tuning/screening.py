"""Bernoulli commit probabilities in floats, with an allowance for error: quick enough to screen thousands of m."""

from typing import NamedTuple

import numpy as np
from flint import arb

from etc_sim.exact_values.bernoulli import tie_lots
from etc_sim.model.arrays import Floats
from etc_sim.model.bandit import Bandit
from etc_sim.simulation.float_binomial import likely_counts, masses_in
from etc_sim.support.balls import ball, precision

# More than the chance that any arm's count is not among its likely ones.
NEGLECTED = 1e-42


class Screen(NamedTuple):
    """The expected gap of the arm committed to under each tie rule, a cap on random − first, and the cost."""

    random: arb
    first: arb
    most_saved: arb
    cells: int

    def under(self, ties: str) -> arb:
        return self.first if ties == "first" else self.random


class Screener:
    def __init__(self, bandit: Bandit) -> None:
        self.bandit, self.largest_gap = bandit, max(bandit.gaps)
        self.shares = np.array([float(gap / self.largest_gap) for gap in bandit.gaps])
        with precision(20):
            self.lots = [(float(lot), float(weight)) for lot, weight in tie_lots(bandit.k)]
        differences = [[float((worse - gap) / self.largest_gap) for worse in bandit.gaps] for gap in bandit.gaps]
        self.saved_by_tie = np.triu(differences).clip(min=0) / 2
        roots = np.cbrt([[float(mean), float(1 - mean)] for mean in bandit.means])
        self.affinity = np.einsum("io,jo,o->ij", roots, roots, roots[bandit.best]) + 1e-15
        self.affinity[bandit.best] = 1  # Chernoff's bound below is for three different arms.

    def screen(self, explore: int) -> Screen:
        windows = [likely_counts(explore, mean) for mean in self.bandit.means]
        at, below = self._tables(explore, windows)
        random = np.zeros(self.bandit.k)
        for lot, weight in self.lots:
            beaten = below + lot * at
            random += weight * _wins(at, beaten, beaten)
        first = _wins(at, below, below + at)
        # Taking arm i before a worse arm j that ties with it at the top saves at most half their difference. Two caps
        # on the chance of that hold for every later m too: P(Sᵢ = Sⱼ), and Chernoff's bound on P(Sᵢ = Sⱼ ≥ S_best).
        ties = np.minimum(_pair_ties(at, below), self.affinity ** (3 * explore))
        # A mass is a product of at most one ratio a count, each with four roundings, and a term has one factor an arm.
        error = 4 * 2.0**-53 * self.bandit.k * max(map(len, windows))

        def gap(shares: Floats) -> arb:
            share = float(shares.sum())
            return arb(share, error * share + NEGLECTED) * ball(self.largest_gap)

        cells = at.size * (len(self.lots) + 2)
        return Screen(gap(self.shares * random), gap(self.shares * first), gap(self.saved_by_tie * ties), cells)

    def _tables(self, explore: int, windows: list[range]) -> tuple[Floats, Floats]:
        """P(S = s) and P(S < s) for each arm. The winning count s is at least the best arm's, so it starts there."""
        counts = range(windows[self.bandit.best].start, max(window.stop for window in windows))
        at, below = np.zeros((2, self.bandit.k, len(counts)))
        for arm, (mean, window) in enumerate(zip(self.bandit.means, windows, strict=True)):
            masses = masses_in(explore, mean, window)
            skipped, offset = max(0, counts.start - window.start), max(0, window.start - counts.start)
            at[arm, offset : offset + len(masses[skipped:])] = masses[skipped:]
            below[arm, 0] = masses[:skipped].sum()
        below[:, 1:] = at[:, :-1]
        return at, below.cumsum(axis=1)


def _pair_ties(at: Floats, below: Floats) -> Floats:
    """A cap on P(Sᵢ = Sⱼ), which counts it as a tie when both counts lie beneath the tables."""
    return np.asarray(np.einsum("is,js->ij", at, at) + np.outer(below[:, 0], below[:, 0]))


def _wins(at: Floats, beats_earlier: Floats, beats_later: Floats) -> Floats:
    """Each arm's chance of beating all arms listed before it and all listed after it."""
    wins = at.copy()
    earlier, later = np.ones((2, at.shape[1]))
    for arm in range(1, len(at)):
        earlier *= beats_earlier[arm - 1]
        wins[arm] *= earlier
        later *= beats_later[-arm]
        wins[-arm - 1] *= later
    return np.asarray(wins.sum(axis=1))
