"""proofs.testing itself: the strategies land where they say, and each assertion can fail."""

import math
from fractions import Fraction
from functools import partial

import pytest
import sympy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sympy import Sum, erfc, exp, sqrt

from etc_sim import Bandit, Experiment, MeanTail, Misorder, exact, simulate
from proofs import Phi
from proofs.library import etc_regret
from proofs.testing import (
    assert_bounds_regret,
    assert_bounds_tail,
    assert_estimate_agrees,
    assert_is_etc,
    assert_simulator_agrees,
    bandits,
    experiments,
    horizons,
)
from tests.auditing.implementations import FAULTY
from tests.auditing.test_simulators import simulator

k, m, n, i, Delta, eps = sympy.symbols("k m n i Delta eps")
TWO_ARMS = Experiment(Bandit.gaussian([0, -0.5]), horizon=100, explore=8)
THREE_ARMS = Experiment(Bandit.gaussian([-1, 0, -0.5]), horizon=100, explore=8)


def test_experiments_land_where_a_test_has_power():
    places = set()

    @settings(max_examples=60)
    @given(experiments(arms=(2, 4), sigma=3, max_horizon=500) | experiments(rewards="bernoulli", max_horizon=500))
    def record(experiment):
        bandit = experiment.bandit
        signals = sorted(experiment.explore * (gap / bandit.sigma) ** 2 for gap in bandit.gaps)
        assert signals[0] == 0
        assert all(0.9 <= signal <= 17.7 for signal in signals[1:])
        assert bandit.k * experiment.explore < experiment.horizon <= 500
        places.add(bandit.best)

    record()
    assert places >= {0, 1, 2}


@settings(max_examples=20)
@given(st.data())
def test_horizons_scale_with_the_gap(data):
    bandit = data.draw(bandits(arms=2, explore=400))
    assert 0.99 <= data.draw(horizons(bandit)) * max(bandit.gaps) ** 2 <= 10_001


def test_a_false_bound_shrinks_to_a_small_bandit_with_both_numbers():
    @settings(phases=[Phase.generate, Phase.shrink])
    @given(experiments(arms=2))
    def too_good(experiment):
        assert_bounds_regret(m * Delta + (n - 2 * m) * Delta * exp(-2 * m * Delta**2), experiment)

    with pytest.raises(AssertionError, match=r"means 0, -1 and σ = 1, m=1, n=3:\nit gives 1.13534, .* is 1.23975"):
        too_good()


def theorem_2_2(gap, index=i, arms=k, pulls=m, rounds=n, rate=Fraction(1, 4)):
    wrong = Sum(gap * exp(-rate * pulls * gap**2), (index, 1, arms))
    return pulls * Sum(gap, (index, 1, arms)) + (rounds - pulls * arms) * wrong


@pytest.mark.parametrize(
    "bound",
    [
        partial(theorem_2_2, sympy.IndexedBase("Delta")[i]),
        partial(theorem_2_2, sympy.Function("Δ")(i), pulls=sympy.Symbol("m", positive=True, integer=True)),
        partial(theorem_2_2, sympy.Function("mu")(sympy.Symbol("best")) - sympy.Function("mu")(i)),
    ],
)
def test_symbols_are_matched_by_name(bound):
    assert_bounds_regret(bound(rate=0.25), THREE_ARMS)
    with pytest.raises(AssertionError, match="is not a bound"):
        assert_bounds_regret(bound(rate=1.0), THREE_ARMS)


def test_a_theorems_expression_can_be_altered():
    assert_bounds_regret(etc_regret.bound, THREE_ARMS)
    with pytest.raises(AssertionError, match="is not a bound"):
        assert_bounds_regret(etc_regret.bound / 3, THREE_ARMS)


def test_the_exact_regret_is_a_bound_and_a_hair_less_is_not():
    regret = Delta * (m + (n - 2 * m) * Phi(-Delta * sqrt(m / 2)))
    assert_bounds_regret(regret, TWO_ARMS)
    with pytest.raises(AssertionError, match=r"gives \d+\.\d{25,}"):
        assert_bounds_regret(regret - sympy.Rational(1, 10**30), TWO_ARMS)


def test_a_wrong_commit_of_chance_1e_minus_400_is_not_overlooked():
    with pytest.raises(AssertionError):
        assert_bounds_regret(m * Delta, Experiment(Bandit.gaussian([0, -1]), horizon=10_000, explore=3700))


def test_false_tail_bounds():
    with pytest.raises(AssertionError, match=r"exact probability is 2\.75362e-89"):
        assert_bounds_tail(exp(-n * eps**2), MeanTail(Bandit.gaussian([3]), 400, 1))
    with pytest.raises(AssertionError, match="is not a bound"):
        assert_bounds_tail(exp(-m * Delta**2 / 2), Misorder(THREE_ARMS.bandit, 50, arm=0))


def test_a_faulty_policy_fails_with_its_scenario():
    with pytest.raises(AssertionError, match="never commits: with k=2, m=1"):
        assert_is_etc(FAULTY["KeepsLearning"][0])


def test_the_detectable_effect_is_detected():
    passed = assert_simulator_agrees(simulator(), TWO_ARMS)
    assert passed.false_alarm_rate == 1e-9
    assert 0.02 < passed.detectable_effect < 0.04

    def biased(experiment, runs, seed):
        wrong = round(runs * (math.erfc(math.sqrt(0.5)) / 2 + passed.detectable_effect))
        return [pulls * max(experiment.bandit.gaps) for pulls in [92] * wrong + [8] * (runs - wrong)]

    with pytest.raises(AssertionError, match=r"Its mean regret is .*, and ETC's is 10\.6635"):
        assert_simulator_agrees(biased, TWO_ARMS)


def test_replaying_an_instance_draws_nothing_new():
    seeds = []

    def recording(experiment, runs, seed):
        seeds.append((experiment, seed))
        return simulator()(experiment, runs, seed)

    for experiment in (TWO_ARMS, THREE_ARMS, TWO_ARMS):
        assert_simulator_agrees(recording, experiment, runs=10)
    assert (
        len(set(seeds)) == len(dict(seeds)) == len({seed for _, seed in seeds}) == 4
    )  # Each has a call on equal arms.


def test_a_biased_estimate_fails():
    estimator = partial(simulate, TWO_ARMS.bandit, 100, 8, runs=10_000)
    regret = exact(TWO_ARMS.bandit, 100, 8).regret
    effect = assert_estimate_agrees(estimator, regret).detectable_effect
    with pytest.raises(AssertionError, match="is outside the interval"):
        assert_estimate_agrees(estimator, float(regret) + effect)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: assert_bounds_regret(n * Delta, THREE_ARMS), "symbol Delta that has no value here"),
        (lambda: assert_bounds_regret(sympy.Symbol("T"), TWO_ARMS), "symbol T that has no value"),
        (lambda: assert_bounds_regret(sympy.IndexedBase("Delta")[0], TWO_ARMS), "count from 1"),
        (lambda: assert_bounds_regret("n*Delta", TWO_ARMS), "a bound is a sympy expression"),
        (lambda: assert_bounds_regret(erfc(n), TWO_ARMS), "not part of the language"),
        (lambda: assert_bounds_regret(n / (k - 2), TWO_ARMS), "undefined"),
        (lambda: assert_bounds_regret(n, TWO_ARMS.bandit), "expected an Experiment"),
        (lambda: Experiment(TWO_ARMS.bandit, horizon=3, explore=2), "more than the horizon"),
        (lambda: experiments(arms=(3, 2)), "at least 3"),
        (lambda: experiments(signal=(0, 1)), "two positive numbers"),
        (lambda: experiments(max_horizon=5), "at least 6"),
        (lambda: bandits(rewards="bernoulli", sigma=2), "no other sigma"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
