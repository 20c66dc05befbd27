"""The simulators against the exact regret, and both against the theorems.

Each statistical assertion has the default false-alarm rate of 1e-9. docs/testing.md adds them up.
"""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etc_sim import ETC, UCB, Bandit, Experiment, exact, simulate, simulate_policy
from proofs.library import (
    etc_bounded_rewards,
    etc_exploration_cost,
    etc_regret,
    etc_regret_sigma,
    etc_tuned_regret,
    etc_two_arm,
    etc_worst_case,
    subgaussian_tail,
    ucb_regret,
    ucb_worst_case,
)
from proofs.testing import (
    assert_bounds_regret,
    assert_estimate_agrees,
    assert_simulator_agrees,
    bandits,
    experiments,
    horizons,
)
from tests.statistical.oracle import with_mpmath

ties = st.sampled_from(["random", "first"])
engines = st.sampled_from(["means", "rewards"])


def any_law(**options):
    return st.one_of(
        experiments(**options), experiments(sigma="1/4", **options), experiments(rewards="bernoulli", **options)
    )


def arguments(experiment):
    return experiment.bandit, experiment.horizon, experiment.explore


def regret_samples(experiment, runs, seed, **options):
    bandit, n, m = arguments(experiment)
    regrets = [float(m * sum(bandit.gaps) + (n - m * bandit.k) * gap) for gap in bandit.gaps]
    return np.repeat(regrets, simulate(bandit, n, m, runs=runs, seed=seed, workers=1, **options).commit_counts)


@settings(max_examples=25)
@given(any_law(max_explore=20), ties, engines)
def test_every_arm_is_committed_to_at_its_exact_rate(experiment, ties, engine):
    simulator = partial(regret_samples, ties=ties, engine=engine)
    assert assert_simulator_agrees(simulator, experiment, ties=ties, runs=50_000).detectable_effect < 0.02


@settings(max_examples=20)
@given(any_law(max_explore=10**4, max_horizon=10**12, arms=(2, 4)) | experiments(sigma=5), ties)
def test_simulated_regret_equals_the_exact_and_obeys_theorem_2_2(experiment, ties):
    bandit, n, m = arguments(experiment)
    estimator = partial(simulate, bandit, n, m, ties=ties, runs=50_000, workers=1)
    agreement = assert_estimate_agrees(estimator, exact(bandit, n, m, ties=ties, digits=20).regret)
    applies = {
        etc_regret_sigma: True,
        etc_regret: bandit.sigma <= 1,
        etc_bounded_rewards: bandit.rewards == "bernoulli",
    }
    for theorem in filter(applies.get, applies):
        assert_bounds_regret(theorem, experiment, ties=ties)
        bound = with_mpmath(theorem, k=bandit.k, m=m, n=n, sigma=bandit.sigma, gaps=bandit.gaps)
        assert agreement.estimate.low <= bound


@settings(max_examples=15)
@given(any_law(max_explore=8, max_horizon=60, arms=(2, 3)), ties)
def test_the_round_by_round_policy_has_the_exact_regret(experiment, ties):
    bandit, n, m = arguments(experiment)
    estimator = partial(simulate_policy, bandit, n, ETC(m, ties=ties), runs=10_000, workers=1)
    assert_estimate_agrees(estimator, exact(bandit, n, m, ties=ties, digits=20).regret)


@settings(max_examples=40)
@given(experiments(arms=2, signal=("1/100", 1000), max_explore=10**6, max_horizon=10**15))
def test_the_two_arm_bound_holds_far_from_where_simulation_can_see(experiment):
    assert_bounds_regret(etc_two_arm, experiment)
    values = {"m": experiment.explore, "n": experiment.horizon, "Delta": max(experiment.bandit.gaps)}
    assert abs(with_mpmath(etc_two_arm, **values) / float(etc_two_arm.evaluate(**values)) - 1) < 1e-15


@settings(max_examples=25)
@given(bandits(arms=2) | bandits(arms=2, rewards="bernoulli"), st.data())
def test_the_tuned_bounds_at_the_textbook_m(bandit, data):
    n, gap = data.draw(horizons(bandit)), max(bandit.gaps)
    m = min(n // 2, max(1, math.ceil(4 / gap**2 * math.log(n * gap**2 / 4))))
    estimator = partial(simulate, bandit, n, m, runs=50_000, workers=1)
    agreement = assert_estimate_agrees(estimator, exact(bandit, n, m, digits=20).regret)
    for theorem in (etc_tuned_regret, etc_worst_case):
        assert_bounds_regret(theorem, Experiment(bandit, n, m))
        assert agreement.estimate.low <= with_mpmath(theorem, n=n, Delta=gap)


@settings(max_examples=6)
@given(bandits(explore=1, arms=(2, 4), signal=(4, 16)), st.integers(400, 800))
def test_ucb_obeys_its_bounds(bandit, n):
    simulated = simulate_policy(bandit, n, UCB(), runs=2000, false_alarm_rate=1e-9, workers=1)
    values = {"k": bandit.k, "n": n, "mu": bandit.means, "best": bandit.best + 1}
    assert simulated.low <= min(ucb_regret.evaluate(**values), ucb_worst_case.evaluate(**values))
    # A policy that never settled would break the first bound, so the comparison can fail.
    assert ucb_regret.evaluate(**values) < n * sum(bandit.gaps) / bandit.k


@pytest.mark.parametrize(
    ("theorem", "bandit", "cause"),
    [
        (etc_regret, Bandit.gaussian([0, -1], sigma=2), "is for σ at most 1"),
        (etc_exploration_cost, Bandit.gaussian([0, -1]), "states no upper bound"),
        (etc_worst_case, Bandit.gaussian([0, -1]), "needs m = "),
        (etc_two_arm, Bandit.gaussian([0, -1, -2]), "needs"),
        (subgaussian_tail, Bandit.gaussian([0, -1]), "needs"),
    ],
)
def test_a_theorem_is_not_blamed_for_what_it_does_not_claim(theorem, bandit, cause):
    with pytest.raises(ValueError, match=cause):
        assert_bounds_regret(theorem, Experiment(bandit, horizon=1000, explore=1))
