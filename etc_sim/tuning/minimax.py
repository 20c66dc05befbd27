"""The number m of exploration pulls whose worst regret over a range of gaps is least.

The regret is R(Δ) = Δ·(m + (n − 2m)·p(Δ)), where the chance p of a wrong commit falls at a log-concave rate g. So
R″ = −(n − 2m)·g·(2 + Δ·g′/g) changes sign at most once: R is concave and then convex, and it is greatest at the top of
its concave part or at the greatest gap. At each gap R is convex in m, since no tie favours the better arm (see
`best_explore`), and so is the worst R.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flint import arb

from etc_sim.exact_values.bernoulli import greatest_variance
from etc_sim.exact_values.gap_curves import BernoulliCurve, GaussianCurve
from etc_sim.support.balls import GUARD_DIGITS, ball, certified, precision, tolerance
from etc_sim.support.inputs import InputError
from etc_sim.tuning.best_explore import MAX_COUNT_VARIANCE
from etc_sim.tuning.gap_range import GapRange
from etc_sim.tuning.integer_minimum import least_of_convex

# Halving alone would take under four steps a digit.
MAX_STEPS_PER_DIGIT = 20


class Worst(NamedTuple):
    """A ball that holds the greatest regret over the range, and a gap whose regret is in it too."""

    regret: arb
    gap: Fraction


def minimax_explore(gaps: GapRange, horizon: int, ties: str) -> int:
    """The smallest if several."""
    has_coins = gaps.rewards == "bernoulli" and gaps.high > 0
    variance = greatest_variance(gaps.at(gaps.high).means) if has_coins else Fraction(0)
    # Refuse at once, not after the search has climbed that far, if Gaussian arms like these want too many pulls.
    if variance and gaps.baseline:
        sigma = Fraction(certified(ball(gaps.baseline * (1 - gaps.baseline)).sqrt(), 3))
        _check_work(variance * minimax_explore(replace(gaps, rewards="gaussian", sigma=sigma), horizon, ties))

    def worst_regret(m: int, digits: int) -> arb:
        # The search goes to twice the best m. Only gaps that are next to nothing take it past a hundred digits.
        _check_work(variance * Fraction(m, 2) * max(1, digits // 100) ** 3)
        return worst_case(gaps, horizon, m, ties, digits).regret

    return least_of_convex(worst_regret, horizon // 2)


def _check_work(count_variance: Fraction) -> None:
    if count_variance > MAX_COUNT_VARIANCE:
        raise InputError(
            "these Bernoulli gaps are too small for so long a horizon: the search for m is past its limits"
        )


def worst_case(gaps: GapRange, horizon: int, explore: int, ties: str, digits: int) -> Worst:
    if not gaps.high:
        return Worst(arb(0), gaps.high)
    places = digits + GUARD_DIGITS + len(str(horizon)) + 1  # An error in the chance counts up to n times.
    with precision(places, 2 * explore.bit_length()):
        if gaps.rewards == "gaussian":
            return _climb(GaussianCurve(gaps.sigma, explore, places), gaps, horizon - 2 * explore, digits)
        return _climb(BernoulliCurve(gaps.baseline, explore, ties, places), gaps, horizon - 2 * explore, digits)


def _climb(curve: GaussianCurve | BernoulliCurve, gaps: GapRange, committed: int, digits: int) -> Worst:
    """Newton's method proposes gaps, and only signs that are certain narrow the bracket round the concave part's top.

    No regret in the range is above both the `ceiling` and the regret at the greatest gap.
    """

    @cache
    def pulls(gap: Fraction) -> arb:
        """Of the worse arm. They fall as the gap grows."""
        return curve.explore + committed * (curve.chance(gap) if gap else arb(1))

    left, right = gaps.low, gaps.high
    at_end, ceiling = ball(right) * pulls(right), ball(right) * pulls(left)
    worst, proposed = Worst(at_end, right), [gap for gap in (left, right) if gap]
    for _ in range(MAX_STEPS_PER_DIGIT * (digits + GUARD_DIGITS)):
        gap = proposed.pop() if proposed else (left + right) / 2
        regret = ball(gap) * pulls(gap)
        if regret.mid() > worst.regret.mid():
            worst = Worst(regret, gap)
        if ceiling < worst.regret * (1 + tolerance(digits)):
            return Worst(worst.regret.union(ceiling.max(at_end)), worst.gap)
        rate, log_slope = curve.fall(gap)
        concavity = 2 + ball(gap) * log_slope
        if concavity >= 0:
            slope = pulls(gap) - committed * ball(gap) * rate
            left, right = gap if slope >= 0 else left, gap if slope <= 0 else right
            ceiling = regret + (slope * ball(left - gap)).max(slope * ball(right - gap))
            top = ball(gap) + slope / (committed * rate * concavity)
            if not proposed and ball(left) < top < ball(right):
                exactly = top.mid().fmpq()
                proposed = [Fraction(int(exactly.p), int(exactly.q))]
        elif concavity < 0:
            right, ceiling = gap, ball(gap) * pulls(left)
        elif left < gap < right:  # Too near the change of shape to tell.
            proposed = [(left + gap) / 2]
    raise ArithmeticError("the worst gap could not be pinned down")
