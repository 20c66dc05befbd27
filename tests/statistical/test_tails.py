"""Importance sampling against exact tail probabilities down to 1e-100, and both against Corollary 5.5 and (2.3)."""

import math
from fractions import Fraction
from functools import partial

from hypothesis import example, given, settings
from hypothesis import strategies as st

from etc_sim import Bandit, MeanTail, Misorder
from proofs.library import etc_misorder, mean_lower_tail, mean_upper_tail
from proofs.testing import assert_bounds_tail, assert_estimate_agrees, bandits
from tests.statistical.oracle import with_mpmath

laws = st.sampled_from(["gaussian", "bernoulli"])


@st.composite
def mean_tails(draw):
    """Events whose bound is 10^-d, for d from 1 to 100. Bernoulli means stay far from where the event is impossible."""
    pulls, decades = draw(st.integers(3000, 10**5)), draw(st.integers(1, 100))
    mean = Fraction(draw(st.integers(35, 65)), 100)
    bandit = Bandit.gaussian([mean], draw(st.integers(1, 3))) if draw(st.booleans()) else Bandit.bernoulli([mean])
    epsilon = bandit.sigma * Fraction(f"{math.sqrt(2 * decades * math.log(10) / pulls):.3g}")
    return MeanTail(bandit, pulls, epsilon, side=draw(st.sampled_from(["upper", "lower"])))


@st.composite
def misorders(draw):
    pulls = draw(st.integers(5000, 20_000))
    bandit = draw(bandits(rewards=draw(laws), arms=(2, 3), explore=pulls, signal=(1, 600)))
    return Misorder(bandit, pulls, arm=draw(st.sampled_from([arm for arm, gap in enumerate(bandit.gaps) if gap])))


def check(event, theorem, **values):
    probability = event.exact(digits=20)
    agreement = assert_estimate_agrees(partial(event.simulate, runs=200_000, workers=1), probability)
    assert agreement.detectable_effect < 0.25 * float(probability)
    assert_bounds_tail(theorem, event)
    assert agreement.estimate.low <= with_mpmath(theorem, **values)


@settings(max_examples=20)
@given(mean_tails())
@example(MeanTail(Bandit.gaussian([0]), 100, "2.13"))  # 5.7e-101
def test_corollary_5_5(event):
    theorem = mean_upper_tail if event.side == "upper" else mean_lower_tail
    check(event, theorem, n=event.pulls, eps=event.epsilon, sigma=event.bandit.sigma)


@settings(max_examples=20)
@given(misorders())
@example(Misorder(Bandit.bernoulli(["0.7", "0.3"]), 1320, arm=1))
def test_the_chance_of_a_misorder(event):
    check(event, etc_misorder, m=event.pulls, i=event.arm + 1, gaps=event.bandit.gaps)
