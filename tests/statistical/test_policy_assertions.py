"""The assertions about policies pass on right ones and fail on wrong ones. Their rates add up to under 1e-9."""

import itertools
import math
from functools import partial

import numpy as np
import pytest
import sympy

from etc_sim import ETC, KLUCB, MOSS, UCB, UCB1, AdaptiveETC, Bandit, Elimination, InputError
from proofs import testing
from proofs.library import adaptive_etc_regret, ucb1_regret, ucb_regret

assert_bounds_policy = partial(testing.assert_bounds_policy, false_alarm_rate=1e-11)
assert_policy_agrees = partial(testing.assert_policy_agrees, false_alarm_rate=1e-11)
COINS, NORMAL = Bandit.bernoulli([0.2, 0.8]), Bandit.gaussian([0, -2])


def my_ucb1(k, horizon, runs, rng, width=2):
    totals, pulls = np.zeros((2, runs, k))
    for played in itertools.count():
        if played < k:
            arms = np.full(runs, played)
        else:
            arms = (totals / pulls + np.sqrt(width * math.log(played) / pulls)).argmax(axis=1)
        totals[range(runs), arms] += yield arms
        pulls[range(runs), arms] += 1


def at_random(k, horizon, runs, rng):
    while True:
        yield rng.integers(k, size=runs)


@pytest.mark.parametrize(
    ("policy", "bandit", "horizon"),
    [
        (UCB(sigma=0.5), COINS, 20),
        (UCB1(sigma=0.25), Bandit.bernoulli([0.3, 0.9, 0.5]), 10),
        (MOSS(sigma=0.5), COINS, 20),
        (Elimination(sigma=0.3), COINS, 20),
        (Elimination(sigma=0.5, level=0.731), COINS, 20),
        (AdaptiveETC(sigma=0.5), COINS, 20),
        (ETC(2, ties="first"), COINS, 20),
        (ETC(1), Bandit.gaussian([0, -1]), 1000),
        (UCB(), Bandit.bernoulli([0.2, 0.5]), 1),  # Every run has the worst regret, 0.3, which floats round down.
        (UCB(), Bandit.bernoulli([0.5, 0.5]), 5),
    ],
    ids=str,
)
def test_a_built_in_policy_has_its_exact_regret(policy, bandit, horizon):
    agreement = assert_policy_agrees(policy, policy, bandit, horizon)
    assert agreement.detectable_effect <= float(agreement.exact) / 10


def test_a_generator_is_held_to_the_exact_regret_from_both_sides():
    agrees = partial(assert_policy_agrees, reference=UCB1(sigma=0.5), bandit=COINS, horizon=20, runs=20_000)
    assert agrees(my_ucb1).detectable_effect < 0.2
    for width in (1, 4):
        with pytest.raises(AssertionError, match=r"(?s)outside the interval.*regret of UCB1\(sigma=0.5\)"):
            agrees(partial(my_ucb1, width=width))


def test_a_generator_is_held_to_a_theorem():
    seen = assert_bounds_policy(ucb1_regret, partial(my_ucb1, width=8), NORMAL, 200, runs=2000)
    assert 0 < seen.low < seen.high < ucb1_regret.evaluate(k=2, n=200, mu=[0, -2], best=1, sigma=1)
    assert_bounds_policy(ucb1_regret, my_ucb1, NORMAL, 200, runs=2000)  # Half the right σ is not enough to break it.
    with pytest.raises(AssertionError, match=r"(?s)is not a bound with 2 Gaussian arms.*it gives 87.77"):
        assert_bounds_policy(ucb1_regret, at_random, NORMAL, 200, runs=2000)


def test_a_bound_that_is_too_good_fails():
    n, Delta = sympy.symbols("n Delta")
    assert_bounds_policy(16 * sympy.log(n) / Delta, UCB(), NORMAL, 200)
    with pytest.raises(AssertionError, match="the simulated regret's lower limit is"):
        assert_bounds_policy(sympy.log(n) / Delta, UCB(), NORMAL, 200)


def test_custom_arms_lend_a_bound_no_sigma():
    bandit = Bandit.custom([0, -6], lambda rng, arm, size: rng.normal(-6 * arm, 3, size))
    with pytest.raises(ValueError, match="needs a value for sigma"):
        assert_bounds_policy(ucb1_regret, UCB1(sigma=3), bandit, 20, runs=500)
    assert assert_bounds_policy(ucb1_regret.at(sigma=3), UCB1(sigma=3), bandit, 20, runs=500).low > 0


def test_runs_that_could_not_fail_do_not_pass():
    def all_alike(k, horizon, runs, rng):
        while True:
            yield np.full(runs, rng.integers(k))

    with pytest.raises(InputError, match="rule out no regret"):
        assert_bounds_policy(0, at_random, COINS, 10, runs=20)
    with pytest.warns(UserWarning, match="not independent"), pytest.raises(InputError, match="rule out no regret"):
        assert_policy_agrees(all_alike, UCB(), COINS, 10, runs=2000)


@pytest.mark.parametrize(
    ("reference", "bandit", "horizon", "cause"),
    [
        (UCB(), COINS, 42, "few rounds"),
        (UCB(), NORMAL, 5, "needs Bernoulli arms"),
        (UCB, COINS, 5, "the reference must be"),
        (KLUCB(), COINS, 5, "the reference must be"),
        (my_ucb1, COINS, 5, "the reference must be"),
        (AdaptiveETC(), Bandit.bernoulli([0.1, 0.2, 0.3]), 5, "needs two arms"),
        (Elimination(sigma=0.5, level=1), COINS, 20, "rounding decides"),
        (UCB(), [0.2, 0.8], 5, "must be a Bandit"),
        (UCB(), COINS, 0, "horizon must be at least 1"),
    ],
)
def test_a_reference_with_no_exact_regret_is_bad_input(reference, bandit, horizon, cause):
    with pytest.raises(InputError, match=cause):
        assert_policy_agrees(my_ucb1, reference, bandit, horizon)


@pytest.mark.parametrize(
    ("theorem", "bandit", "cause"),
    [
        (ucb_regret, Bandit.gaussian([0, -1], 2), "σ at most 1"),
        (adaptive_etc_regret, Bandit.gaussian([0, 1, 2]), "needs"),
    ],
)
def test_a_bandit_that_breaks_a_hypothesis_is_bad_input(theorem, bandit, cause):
    with pytest.raises(ValueError, match=cause):
        assert_bounds_policy(theorem, UCB(), bandit, 10)
