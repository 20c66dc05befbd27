"""Commit probabilities for Gaussian arms, as balls.

In standard errors, arm i's empirical mean is normal about aᵢ = −Δᵢ·√m/σ, and it is greatest with probability ∫f, where
f(x) = φ(x − aᵢ)·Π over j ≠ i of Φ(x − aⱼ). Off the real line each factor grows by at most exp(y²/2), so
|f(x + iy)| ≤ f(x)·exp(ky²/2). By Poisson summation the trapezoidal rule with step h then has a relative error of at
most 2q/(1 − q), with q = exp(−2π²/(kh²)), however small the integral is. All arms share one grid.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from flint import arb

from etc_sim.model.bandit import Bandit
from etc_sim.support.balls import GUARD_DIGITS, ball, pooled_mean, precision, sum_outward


def erfc(x: arb) -> arb:
    """Arb bounds the slope from a 30-bit x, which far out swamps the value. erfc is monotone, so the ends will do."""
    return x.lower().erfc().union(x.upper().erfc()) if x > 1000 else x.erfc()


def normal_tail(squared: Fraction, digits: int) -> arb:
    """P(Z ≥ √squared) for a standard normal Z."""
    with precision(digits, math.ceil(squared).bit_length()):
        return erfc(ball(squared / 2).sqrt()) / 2


def misorder_probability(gap: Fraction, sigma: Fraction, explore: int, digits: int) -> arb:
    """The probability that an arm's empirical mean reaches that of an arm which is better by `gap`."""
    tail = normal_tail(explore * (gap / sigma) ** 2 / 2, digits)
    with precision(digits):
        return tail if gap >= 0 else 1 - tail


def commit_probabilities(bandit: Bandit, explore: int, arms: Sequence[int], digits: int) -> list[arb]:
    """The probability of committing to each of `arms`."""
    if bandit.k == 2:
        return [misorder_probability(bandit.gaps[i] - bandit.gaps[1 - i], bandit.sigma, explore, digits) for i in arms]
    # exp(−x²/2) turns an absolute error in x² into a relative one.
    with precision(digits, math.ceil(explore * (max(bandit.gaps) / bandit.sigma) ** 2).bit_length()):
        grid = _Grid(bandit, explore, digits)
        by_gap = {gap: grid.integral(gap) for gap in dict.fromkeys(bandit.gaps[arm] for arm in arms)}
    return [by_gap[bandit.gaps[arm]] for arm in arms]


class _Grid:
    """The trapezoidal rule. Lengths are in units of √2 standard errors, in which 2Φ(x) is erfc(−x)."""

    def __init__(self, bandit: Bandit, explore: int, digits: int) -> None:
        self.digits = digits
        self.scale = ball(explore / (2 * bandit.sigma**2)).sqrt()
        self.descending = sorted((-gap for gap in bandit.gaps), reverse=True)
        self.centres = [(ball(level) * self.scale, count) for level, count in Counter(self.descending).items()]
        self.step = arb(math.pi / math.sqrt(bandit.k * (digits + GUARD_DIGITS) * math.log(10)))
        q = (-((arb.pi() / self.step) ** 2) / bandit.k).exp()
        self.weight: arb = self.step / arb.pi().sqrt() / 2 ** (bandit.k - 1) / arb(1, 2 * q / (1 - q))
        self.all_below = lru_cache(maxsize=2**14)(self._all_below)

    def _all_below(self, node: int) -> arb:
        """2ᵏ times the probability that every arm lies below the node."""
        x = node * self.step
        return math.prod((erfc(centre - x) ** count for centre, count in self.centres), start=arb(1))

    def integral(self, gap: Fraction) -> arb:
        centre = ball(-gap) * self.scale

        def term(node: int) -> tuple[arb, arb]:
            distance = centre - node * self.step
            value = (-distance * distance).exp() * self.all_below(node) / erfc(distance)
            return value, value  # A product of normal densities and distribution functions is log-concave.

        peak = ball(pooled_mean(-gap, self.descending)) * self.scale / self.step
        return self.weight * sum_outward(term, int(peak.mid().fmpq().floor()), None, self.digits)
