"""`plan --gap-between`, against scans that assume nothing about the regret's shape."""

import json
import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import fmpq, fmpq_poly
from hypothesis import example, given, settings
from hypothesis import strategies as st

from etc_sim import Bandit, InputError, best_explore, exact
from etc_sim.exact_values.gap_curves import BernoulliCurve, GaussianCurve
from etc_sim.exact_values.regret import enclose
from etc_sim.support.balls import ball, precision
from etc_sim.tuning.gap_range import GapRange
from etc_sim.tuning.minimax import worst_case
from proofs import plan
from tests.simulation.commands import command
from tests.simulation.oracles import binomial_masses, relative_error

TIES = st.sampled_from(["random", "first"])
SHARES = st.fractions(0, 1, max_denominator=12)
RANGES = st.tuples(SHARES, SHARES).map(sorted)
EFFORT = pytest.mark.parametrize("examples", [15, pytest.param(200, marks=pytest.mark.exhaustive)])


def worst_on_coins(baseline, low, high, n, m, ties):
    """The regret is a polynomial in the gap: try both ends and every root of its derivative."""
    gap, masses = fmpq_poly([0, 1]), [fmpq(*mass.as_integer_ratio()) for mass in binomial_masses(m, baseline)]
    mean, share = gap + fmpq(*baseline.as_integer_ratio()), fmpq(1, 1 if ties == "first" else 2)
    wrong = sum(
        math.comb(m, s) * mean**s * (1 - mean) ** (m - s) * (share * masses[s] + sum(masses[s + 1 :]))
        for s in range(m + 1)
    )
    regret = gap * (m + (n - 2 * m) * wrong)
    with precision(60):
        roots = [root.real.mid().fmpq() for root, _ in regret.derivative().complex_roots()]
    low, high = (fmpq(*end.as_integer_ratio()) for end in (low, high))
    return Fraction(str(max(regret(x) for x in [low, high, *roots] if low <= x <= high)))


@EFFORT
def test_coins_get_what_every_root_at_every_m_gives(examples):
    @settings(max_examples=examples)
    @given(SHARES, RANGES, st.integers(2, 30), TIES)
    @example(Fraction(0), [Fraction(1, 2)] * 2, 10, "first")  # m = 2 ties with m = 3.
    @example(Fraction(0), [Fraction(0), Fraction(1)], 30, "first")  # With m = 3 the shape changes at the midpoint.
    @example(Fraction(0), [Fraction(2, 3), Fraction(1)], 30, "first")  # With m = 2 it changes at the least gap.
    def agrees(baseline, shares, n, ties):
        ends = [share * (1 - baseline) for share in shares]
        worst = [worst_on_coins(baseline, *ends, n, m, ties) for m in range(1, n // 2 + 1)]
        gaps = GapRange.read(ends, baseline, "bernoulli", 1)
        for m, truth in enumerate(worst, 1):
            assert relative_error(worst_case(gaps, n, m, ties, 20).regret.str(20, radius=False), truth) < 1e-19
        found = plan(gap_between=ends, baseline=baseline, rewards="bernoulli", horizon=n, ties=ties).minimax
        assert found.m == 1 + worst.index(min(worst))
        assert relative_error(found.regret, min(worst)) < 1e-49

    agrees()


@EFFORT
def test_gaussian_arms_get_what_a_fine_grid_gives(examples):
    @settings(max_examples=examples)
    @given(RANGES, st.sampled_from([0.05, 0.3, 1, 4]), st.integers(2, 200))
    def agrees(ends, sigma, n):
        m, gap = np.arange(1, n // 2 + 1)[:, None], np.linspace(*map(float, ends), 2000)
        worst = (gap * (m + (n - 2 * m) * np.vectorize(math.erfc)(gap * np.sqrt(m) / (2 * sigma)) / 2)).max(axis=1)
        found = plan(gap_between=ends, sigma=sigma, horizon=n).minimax
        assert worst[found.m - 1] == pytest.approx(worst.min(), rel=1e-4)
        assert worst[found.m - 1] * (1 - 1e-12) <= found.regret <= worst[found.m - 1] * (1 + 1e-4)

    agrees()


def test_a_peak_inside_the_range_has_all_its_digits(capsys):
    found = json.loads(command(capsys, "plan --gap-between 0,1 --horizon 1000 --json")[0])["minimax"]
    with mpmath.workdps(70):

        def regret(gap):
            return gap * (41 + 918 * mpmath.ncdf(-gap * mpmath.sqrt(20.5)))

        gap = mpmath.findroot(lambda x: mpmath.diff(regret, x), 0.19)
        truths = {"m": 41, "gap": gap, "regret": regret(gap), "wrong_commit": (regret(gap) / gap - 41) / 918}
    assert all(relative_error(found[key], truth) < 1e-49 for key, truth in truths.items())
    assert (round(Decimal(found["regret"]), 4), round(Decimal(found["gap"]), 4)) == (
        Decimal("41.7727"),
        Decimal("0.1916"),
    )


@pytest.mark.parametrize(
    ("ends", "horizon", "m", "gap"), [("0.05,0.5", 10**4, 300, "0.5"), ("0.3,0.4", 1000, 68, "0.3"), ("0,0", 9, 1, "0")]
)
def test_a_worst_gap_at_an_end_is_that_end(ends, horizon, m, gap):
    found = plan(gap_between=ends, horizon=horizon).minimax
    assert (found.m, str(found.gap)) == (m, gap)
    assert found.regret == exact(Bandit.gaussian([0, gap]), horizon, m).regret


@pytest.mark.parametrize(("rewards", "ties"), [("gaussian", "random"), ("bernoulli", "random"), ("bernoulli", "first")])
def test_a_range_of_one_gap_is_a_known_gap(rewards, ties):
    found = plan(gap_between=(0.05, 0.05), baseline=0.3, rewards=rewards, horizon=10**5, ties=ties).minimax
    assert found.m == best_explore(Bandit(rewards, (0.3, 0.35)), 10**5, ties=ties)


@pytest.mark.parametrize(("rewards", "horizon"), [("gaussian", 10**18), ("bernoulli", 10**6)])
def test_long_horizons_balance_the_peak_and_the_end(rewards, horizon):
    gaps = GapRange.read("0,0.5", "0.5", rewards, 1)
    found = plan(gap_between="0,0.5", baseline="0.5", rewards=rewards, horizon=horizon).minimax
    peak = worst_case(gaps, horizon, found.m - 1, "random", 20).gap
    assert exact(gaps.at(peak), horizon, found.m - 1, digits=20).regret > found.regret < Fraction(found.m + 1, 2)
    assert relative_error(exact(gaps.at(Fraction(found.gap)), horizon, found.m).regret, found.regret) < 1e-48


@pytest.mark.parametrize("ties", ["random", "first"])
@pytest.mark.parametrize(("rewards", "baseline"), [("gaussian", 0), *(("bernoulli", p) for p in (0, 0.01, 0.5, 0.97))])
def test_a_curve_holds_the_exact_chance_and_its_derivatives(rewards, baseline, ties):
    """With so many pulls, most counts lie outside the window."""
    gaps, m, gap, step = GapRange.read("0,0", baseline, rewards, 1), 2000, Fraction(1, 200), Fraction(1, 10**9)
    truths = [enclose(gaps.at(x), 2 * m, m, ties=ties).commit_probabilities[0] for x in (gap - step, gap, gap + step)]
    with precision(40):
        curve = (
            GaussianCurve(gaps.sigma, m, 30) if rewards == "gaussian" else BernoulliCurve(gaps.baseline, m, ties, 30)
        )
        before, at, after = truths
        rate, bend = (before - after) / ball(2 * step), (before - 2 * at + after) / ball(step**2)
        assert curve.chance(gap).contains(at)
        assert curve.chance(gap).rad() < 1e-30
        assert [*map(float, curve.fall(gap))] == pytest.approx([float(rate), float(-bend / rate)], rel=1e-9)


@pytest.mark.parametrize(
    "typed",
    [
        *("0.05, 0.5", "[0.05,0.5]", "(0.05, 0.5]", " .05 .5 ", "1/20;1/2", "5e-2,5e-1", "0.05..0.5", "0.05 to 0.5"),
        *("0.05-0.5", "5e-2 – 5e-1", "0.05:0.5", "0.05，0.5", np.array([0.05, 0.5]), ["0.05", Decimal("0.5")]),
    ],
    ids=str,
)
def test_ranges_as_people_type_them(typed):
    assert GapRange.read(typed, None, "gaussian", 1) == GapRange.read((0.05, 0.5), 0, "gaussian", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "either --means"),
        ("--gap-between 0,1 --means 0,1", "either --means"),
        ("--means 0,1 --baseline 0", "--baseline goes with --gap-between"),
        ("--gap-between 0.5,0.05", "reversed: the least comes first, as in 0.05,0.5"),
        ("--gap-between -0.1,0.1", "cannot be -0.1"),
        ("--gap-between '0 -1'", "cannot be -1"),
        ("--gap-between 0.1", "must be two numbers"),
        ("--gap-between ''", "must be two numbers"),
        ("--gap-between 0,0.1,1", "must be two numbers"),
        ("--gap-between 0,05,0,5", "decimal commas"),
        ("--gap-between 0,inf", "the greatest gap must be a finite number"),
        ("--gap-between 0,1 --sigma 0", "sigma must be positive"),
        ("--gap-between 0,1 --horizon 1", "too short"),
        ("--gap-between 0,1 --rewards uniform", "gaussian or bernoulli"),
        ("--gap-between 0,1 --rewards bernoulli", "need a baseline"),
        ("--gap-between 0,1 --rewards bernoulli --baseline 0.3", "at most 0.7, not 1"),
        ("--gap-between 0,1 --rewards bernoulli --baseline -0.1", "the baseline is -0.1"),
        ("--gap-between 0,1 --rewards bernoulli --baseline 0 --sigma 2", "sigma is for Gaussian rewards"),
        ("--gap-between 0,0.5 --rewards bernoulli --baseline 0.5 --horizon 1e12", "past its limits"),
        ("--gap-between 0,0.5 --rewards bernoulli --baseline 0 --horizon 1e18", "past its limits"),
    ],
)
def test_bad_input_gets_one_message(arguments, cause, capsys):
    out, err = command(capsys, f"plan --horizon 100 {arguments}", status=2)
    assert cause in err
    assert (out, err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either a bandit or gap_between"),
        ({"bandit": Bandit.gaussian([0, 1]), "gap_between": (0, 1)}, "either a bandit or gap_between"),
        ({"bandit": Bandit.gaussian([0, 1]), "sigma": 2}, "a bandit has its own"),
        ({"gap_between": 0.5}, "must be two numbers"),
        ({"gap_between": {0, 1}}, "must be two numbers"),
        ({"gap_between": (0, 1), "horizon": None}, "horizon must be a number"),
    ],
)
def test_bad_keywords_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        plan(**{"horizon": 100, **arguments})
