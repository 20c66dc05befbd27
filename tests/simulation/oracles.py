"""Slow, plain calculations that share no code and no method with etc_sim."""

import itertools
import math
from fractions import Fraction

import mpmath


def binomial_masses(trials, p):
    ways = itertools.accumulate(range(trials), lambda ways, s: ways * (trials - s) // (s + 1), initial=1)
    return [count * p**s * (1 - p) ** (trials - s) for s, count in enumerate(ways)]


def bernoulli_commits(means, explore, ties):
    """Every combination of success counts, in rationals."""
    masses = [binomial_masses(explore, p) for p in means]
    commits = [Fraction(0)] * len(means)
    for counts in itertools.product(range(explore + 1), repeat=len(means)):
        leaders = [arm for arm, count in enumerate(counts) if count == max(counts)]
        leaders = leaders[:1] if ties == "first" else leaders
        chance = math.prod(row[count] for row, count in zip(masses, counts, strict=True))
        for arm in leaders:
            commits[arm] += chance / len(leaders)
    return commits


def gaussian_commit(means, sigma, explore, arm):
    """mpmath's quadrature stops on an absolute error, so centre the integrand on its mode and divide by its peak."""
    with mpmath.workdps(30):
        centres = [mpmath.mpf(mean.numerator) / mean.denominator * mpmath.sqrt(explore) / sigma for mean in means]
        own = centres.pop(arm)

        def density(x):
            return mpmath.npdf(x - own) * mpmath.fprod(mpmath.ncdf(x - centre) for centre in centres)

        low, high = own - 1, max(own, *centres) + 5
        while high - low > 0.1:
            left, right = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (left, high) if density(left) < density(right) else (low, right)
        peak = density(low)
        return peak * mpmath.quad(lambda x: density(low + x) / peak, [-11, -3, 0, 3, 11], method="gauss-legendre")


def relative_error(found, truth):
    with mpmath.workdps(1200):
        found, truth = (
            mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x for x in (found, truth)
        )
        found, truth = (x if isinstance(x, mpmath.mpf) else mpmath.mpf(str(x)) for x in (found, truth))
        return abs(found / truth - 1) if truth else (mpmath.inf if found else 0)
