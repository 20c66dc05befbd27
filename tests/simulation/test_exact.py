from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from etc_sim import Bandit, exact
from etc_sim.exact_values.regret import enclose
from etc_sim.support.balls import certified, precision, sum_outward
from tests.cases import load
from tests.simulation.bandits import case_name, from_case
from tests.simulation.oracles import bernoulli_commits, binomial_masses, gaussian_commit, relative_error


@pytest.mark.parametrize("case", load("regret"), ids=case_name)
def test_labelled_cases(case):
    result = exact(from_case(case), case["horizon"], case["explore"], ties=case.get("ties", "random"))
    found, labels = (result.regret, *result.commit_probabilities), (case["exact"], *case["commit_probabilities"])
    for value, label in zip(found, labels, strict=True):
        assert relative_error(value, label) < 1e-49


@pytest.mark.parametrize(
    ("means", "sigma", "explore", "arm"),
    [("0,-0.3,0.2,0.2", 2, 7, 1), ("0,-1,-1.01", 1, 9200, 2), ("3,0,2.9,-40", 1, 4, 3), ("0,0,-1", 1, 10**6, 2)],
)
def test_gaussian_probabilities_match_mpmath_however_small(means, sigma, explore, arm):
    bandit = Bandit.gaussian(means, sigma)
    found = exact(bandit, 10**18, explore).commit_probabilities[arm]
    assert relative_error(found, gaussian_commit(bandit.means, sigma, explore, arm)) < 1e-20


def test_an_arm_that_is_far_behind_changes_nothing():
    """This sets the k-arm quadrature against the closed form for two arms, at many digits."""
    two = exact(Bandit.gaussian("0,-1"), 10**6, 9300, digits=300).commit_probabilities
    three = exact(Bandit.gaussian("0,-1,-1000"), 10**6, 9300, digits=300).commit_probabilities
    assert two[1] < Decimal("1e-1000")
    assert relative_error(three[1], two[1]) < mpmath.mpf("1e-298")


PROBABILITIES = st.sampled_from([0, 1, Fraction(1, 2), Fraction(1, 10**90), 1 - Fraction(1, 10**30)]) | st.fractions(
    0, 1, max_denominator=20
)


@settings(max_examples=70)
@given(st.lists(PROBABILITIES, min_size=1, max_size=4), st.integers(1, 4), st.sampled_from(["random", "first"]))
def test_bernoulli_probabilities_match_enumeration(means, explore, ties):
    bandit = Bandit.bernoulli(means)
    result, truth = exact(bandit, 50, explore, ties=ties), bernoulli_commits(bandit.means, explore, ties)
    for found, probability in zip(result.commit_probabilities, truth, strict=True):
        assert relative_error(found, probability) < 1e-49
    pulls = [explore + (50 - explore * bandit.k) * probability for probability in truth]
    assert relative_error(result.regret, sum(gap * n for gap, n in zip(bandit.gaps, pulls, strict=True))) < 1e-49


@pytest.mark.parametrize("means", ["0.9,0.1", "0.51,0.5", "0.001,0.0001"])
def test_truncated_bernoulli_sums_match_the_whole_sum(means):
    bandit, explore = Bandit.bernoulli(means), 2300
    with mpmath.workdps(70):
        best, worse = (binomial_masses(explore, mpmath.mpf(p.numerator) / p.denominator) for p in bandit.means)
        truth = below = 0
        for at_best, at_worse in zip(best, worse, strict=True):
            truth, below = truth + at_worse * (below + at_best / 2), below + at_best
    assert relative_error(exact(bandit, 10**4, explore).commit_probabilities[1], truth) < 1e-49


@settings(max_examples=25)
@given(
    st.sampled_from([Bandit.gaussian, Bandit.bernoulli]),
    st.lists(st.fractions(0, 1, max_denominator=50), min_size=2, max_size=7),
    st.integers(1, 600),
    st.sampled_from(["random", "first"]),
    st.integers(1, 30),
)
def test_balls_hold_the_truth_at_any_digits(law, means, explore, ties, digits):
    coarse, fine = (enclose(law(means), 10**4, explore, ties=ties, digits=d) for d in (digits, 60))
    with ctx.workprec(400):
        assert sum(coarse.commit_probabilities).contains(1)
        assert sum(fine.commit_probabilities).contains(1)
    assert coarse.regret.overlaps(fine.regret)
    assert all(map(arb.overlaps, coarse.commit_probabilities, fine.commit_probabilities))
    assert relative_error(certified(coarse.regret, digits), certified(fine.regret, 60)) <= 10.0 ** (1 - digits)


@pytest.mark.parametrize("start", [-40, 0, 7])
def test_a_truncated_series_keeps_its_tail_in_the_ball(start):
    with precision(30):
        total = sum_outward(lambda n: (arb(2) ** -abs(n),) * 2, start, None, 3)
        assert total.contains(3) and 1e-12 < total.rad() < 1e-6


def test_a_wide_ball_certifies_nothing():
    with pytest.raises(ArithmeticError):
        certified(arb(1, 1e-5), 10)


def test_the_ball_shows_a_cost_that_the_digits_hide():
    assert enclose(Bandit.gaussian("0,-1"), 10**6, 905).regret > 905


def test_equal_means_and_a_single_arm():
    equal = exact(Bandit.gaussian([3] * 5), 100, 4)
    assert (equal.regret, equal.commit_probabilities) == (0, (Decimal("0.2"),) * 5)
    for law in (Bandit.gaussian, Bandit.bernoulli):
        alone = exact(law([0.5]), 10**18, 10**18)
        assert (alone.regret, alone.commit_probabilities) == (0, (1,))


def test_extreme_scales():
    assert exact(Bandit.gaussian([10**20 + 1, 10**20, 10**20]), 99, 5) == exact(Bandit.gaussian("1,0,0"), 99, 5)
    assert exact(Bandit.bernoulli("1,0"), 10**18, 10**17).regret == 10**17
    huge = exact(Bandit.gaussian("0,-1,-2"), 10**18, 10**17)
    assert huge.regret == 3 * 10**17 and 0 < huge.commit_probabilities[2] < huge.commit_probabilities[1]
    assert exact(Bandit.gaussian("1e100,0,-1e100", "1e-100"), 9, 1).commit_probabilities == (1, 0, 0)


@pytest.mark.parametrize("gap", ["1", "0.3", "1e-3"])
@pytest.mark.parametrize("explore", [10**9, 10**12, 10**15, 10**17])
def test_digits_survive_far_into_the_tail(gap, explore):
    with mpmath.workdps(90):
        truth = mpmath.erfc(mpmath.mpf(gap) * mpmath.sqrt(explore) / 2) / 2
    for means in (f"0,-{gap}", f"0,-{gap},-1e50"):
        assert relative_error(exact(Bandit.gaussian(means), 10**18, explore).commit_probabilities[1], truth) < 1e-49


def test_threads_do_not_disturb_each_others_precision():
    def at(digits):
        return exact(Bandit.gaussian("0,1,2,3,4"), 100, 3, digits=digits)

    before, digits = ctx.prec, [60, 10, 40, 20] * 2
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(at, digits)) == list(map(at, digits))
    assert ctx.prec == before
