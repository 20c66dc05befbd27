"""The chance that ETC commits to the worse of two arms, as a function of their gap, with its first two derivatives.

The rate at which it falls is log-concave in the gap. Call these at the working precision that they were made at.
"""

import math
from fractions import Fraction
from itertools import accumulate, pairwise

from flint import arb, arb_poly

from etc_sim.exact_values.binomial import mass
from etc_sim.exact_values.gaussian import misorder_probability
from etc_sim.support.balls import ball


class GaussianCurve:
    """The chance is Φ(−Δ·√(m/2)/σ), and it falls at the rate of a normal density."""

    def __init__(self, sigma: Fraction, explore: int, digits: int) -> None:
        self.sigma, self.explore, self.digits = sigma, explore, digits

    def chance(self, gap: Fraction) -> arb:
        return misorder_probability(gap, self.sigma, self.explore, self.digits)

    def fall(self, gap: Fraction) -> tuple[arb, arb]:
        """The rate at which the chance falls, and the slope of that rate's logarithm."""
        sharpness = self.explore / (2 * self.sigma**2)
        return (ball(sharpness / 2) / arb.pi()).sqrt() * ball(-sharpness * gap**2 / 2).exp(), ball(-sharpness * gap)


class BernoulliCurve:
    """The first arm has the mean `baseline` < 1, and the second has more. The chance is good to `digits` places.

    Let dₛ be the chance that s + 1 successes of the second arm would win the commit and s would not. As that arm's mean
    t rises, the chance falls at the rate m·Σ dₛ·P(Binomial(m − 1, t) = s). The dₛ are log-concave, and so is any
    Bernstein polynomial with such coefficients. Keeping only a window of them keeps that shape: each ball holds the
    true chance, and also a curve above it that falls at exactly the window's rate.
    """

    def __init__(self, baseline: Fraction, explore: int, ties: str, digits: int) -> None:
        self.baseline, self.explore = baseline, explore
        # By Bernstein's inequality the first arm's count is further than this from its mean less often than 2/e^level.
        level = math.ceil(digits * math.log(10)) + 2
        reach = math.isqrt(math.ceil(2 * level * explore * baseline * (1 - baseline))) + level + 3
        centre = math.floor(explore * baseline)
        counts = range(max(0, centre - reach), min(explore, centre + reach) + 1)
        self.top, self.left_out = counts[-1], (4 * arb(-level).exp()).union(arb(0))

        ratios, odds = [arb(explore - s) / (s + 1) for s in counts], ball(baseline / (1 - baseline))
        masses = accumulate(ratios, lambda at, ratio: at * ratio * odds, initial=mass(explore, baseline, counts[0]))
        steps = [at if ties == "first" else (at + above) / 2 for at, above in pairwise(masses)][::-1]
        # Polynomials in (1 − t)/t, which Arb evaluates far faster than Python sums: the powers count down from the top.
        ways = [*accumulate(reversed(ratios[:-1]), arb.__truediv__, initial=arb(1))]
        self.losing = arb_poly([way * lost for way, lost in zip(ways, accumulate(steps), strict=True)])
        self.falling = arb_poly([way * d * (explore - s) for way, d, s in zip(ways, steps, counts[::-1], strict=True)])
        self.falling_slope = self.falling.derivative()

    def chance(self, gap: Fraction) -> arb:
        t = self.baseline + gap
        chance: arb = mass(self.explore, t, self.top) * self.losing(ball((1 - t) / t)) + self.left_out
        return chance

    def fall(self, gap: Fraction) -> tuple[arb, arb]:
        """As for Gaussian arms. Neither is finite where the mean is 1."""
        t = self.baseline + gap
        win, lose, against = ball(t), ball(1 - t), ball((1 - t) / t)
        falling = self.falling(against)
        of_factor = self.top / win - (self.explore - self.top - 1) / lose
        rate = mass(self.explore, t, self.top) * falling / lose
        return rate, of_factor - self.falling_slope(against) / (falling * win * win)
