"""The binomial law in ball arithmetic, with relative accuracy however far out in a tail."""

import math
from fractions import Fraction
from functools import lru_cache

from flint import arb

from etc_sim.support.balls import ball, tolerance


def mass(trials: int, p: Fraction, successes: int) -> arb:
    """P(S = successes), for 0 ≤ successes ≤ trials."""
    if p in (0, 1):
        return arb(int(successes == trials * p))
    failures = trials - successes
    log_ways = arb(trials + 1).lgamma() - arb(successes + 1).lgamma() - arb(failures + 1).lgamma()
    return (log_ways + successes * ball(p).log() + failures * ball(1 - p).log()).exp()


def at_least(trials: int, p: Fraction, successes: int, digits: int) -> arb:
    """P(S ≥ successes)."""
    if successes <= 0 or successes > trials or p in (0, 1):
        return arb(int(successes <= trials * p))
    if successes <= trials * p:
        return 1 - at_least(trials, 1 - p, trials - successes + 1, digits)
    odds, negligible = ball(p / (1 - p)), tolerance(digits) / trials
    total = term = arb(1)
    for count in range(successes, trials):
        term *= odds * (trials - count) / (count + 1)
        # Above the mean the masses fall, so none of those left is greater than this one.
        if term < negligible:
            total += (term * trials).union(arb(0))
            break
        total += term
    return total * mass(trials, p, successes)


class Binomial:
    """P(S < s) and P(S = s), worked out a block at a time and upwards, so that nothing cancels."""

    def __init__(self, trials: int, p: Fraction, digits: int, counts_kept: int) -> None:
        self.trials, self.p, self.digits = trials, p, digits
        self.certain = p in (0, 1)
        self.block_size = 32 + 4 * math.isqrt(math.ceil(trials * p * (1 - p)))
        self.block = lru_cache(1 + counts_kept // self.block_size)(self._block)

    def below_and_at(self, successes: int) -> tuple[arb, arb]:
        if self.certain:
            return arb(int(successes > self.trials * self.p)), mass(self.trials, self.p, successes)
        index, offset = divmod(successes, self.block_size)
        return self.block(index)[offset]

    def _block(self, index: int) -> list[tuple[arb, arb]]:
        first = index * self.block_size
        below = at_least(self.trials, 1 - self.p, self.trials - first + 1, self.digits)
        at, odds = mass(self.trials, self.p, first), ball(self.p / (1 - self.p))
        block = []
        for count in range(first, min(first + self.block_size, self.trials + 1)):
            block.append((below, at))
            below, at = below + at, at * odds * (self.trials - count) / (count + 1)
        return block
