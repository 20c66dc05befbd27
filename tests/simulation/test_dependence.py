"""Policies whose runs are not independent get a warning and an interval that holds. No others do."""

import random
import warnings

import numpy as np
import pytest

from etc_sim import ETC, UCB, Bandit, simulate_policy

BANDIT = Bandit.gaussian([0, -0.5])
OTHER_GENERATOR = random.Random(0)


def learner(choose, *, pooled=False):
    """Each arm once, then `choose(leaders, round, k, rng)`, where `leaders` has each run's best arm so far."""

    def policy(k, horizon, runs, rng):
        sums, pulls, each = np.zeros((k, runs)), np.zeros((k, runs)), np.arange(runs)
        for round_ in range(horizon):
            if round_ < k:
                arms = np.full(runs, round_)
            else:
                leaders = (sums.sum(1) / pulls.sum(1)).argmax() if pooled else (sums / pulls).argmax(axis=0)
                arms = choose(np.full(runs, leaders), round_, k, rng)
            sums[arms, each] += yield arms
            pulls[arms, each] += 1

    return policy


def epsilon_greedy(leaders, round_, k, rng):
    return np.where(rng.random(len(leaders)) < 0.2, rng.integers(k, size=len(leaders)), leaders)


def only_the_explorers_draw(leaders, round_, k, rng):
    explores = rng.random(len(leaders)) < 5 / round_
    leaders[explores] = rng.integers(k, size=explores.sum())
    return leaders


def with_its_own_generator(k, horizon, runs, rng):
    return learner(epsilon_greedy)(k, horizon, runs, np.random.default_rng(rng.integers(2**32)))


def thompson(k, horizon, runs, rng):
    sums, pulls, each = np.zeros((runs, k)), np.ones((runs, k)), np.arange(runs)
    while True:
        arms = rng.normal(sums / pulls, pulls**-0.5).argmax(axis=1)
        sums[each, arms] += yield arms
        pulls[each, arms] += 1


def shared_coin(chance, rounds=None, toss=lambda rng: rng.random()):
    def choose(leaders, round_, k, rng):
        explores = (rounds is None or round_ in rounds) and toss(rng) < chance
        return rng.integers(k, size=len(leaders)) if explores else leaders

    return learner(choose)


def shared_arm(chance):
    return learner(lambda leaders, _, k, rng: np.where(rng.random(len(leaders)) < chance, rng.integers(k), leaders))


def shared_first_arm(k, horizon, runs, rng):
    arms = np.full(runs, rng.integers(k))
    while True:
        arms = np.where((yield arms) > -2, arms, (arms + 1) % k)


def shared_moment_of_commit(k, horizon, runs, rng):
    return ETC(int(rng.choice([10, 20])))(k, horizon, runs, rng)


INDEPENDENT = {
    "ε-greedy": learner(epsilon_greedy),
    "only the explorers draw": learner(only_the_explorers_draw),
    "its own generator": with_its_own_generator,
    "a shared draw that is not used": learner(lambda leaders, round_, k, rng: leaders + 0 * rng.integers(k)),
    "Thompson sampling": thompson,
    "ETC, unrecognised": lambda *arguments: ETC(5)(*arguments),
    "UCB, unrecognised": lambda *arguments: UCB()(*arguments),
}
DEPENDENT = {
    "a shared coin": shared_coin(0.2),
    "a shared coin that seldom comes up": shared_coin(0.01),
    "a coin that is shared in one late round": shared_coin(0.2, rounds=[90]),
    "a shared coin from another generator": shared_coin(0.2, toss=lambda rng: OTHER_GENERATOR.random()),
    "a shared arm": shared_arm(0.2),
    "a shared arm that is seldom played": shared_arm(0.05),
    "a shared first arm": shared_first_arm,
    "a shared moment of commit": shared_moment_of_commit,
    "pooled means": learner(epsilon_greedy, pooled=True),
}


@pytest.mark.parametrize("name", INDEPENDENT)
def test_independent_runs_get_no_warning(name):
    with warnings.catch_warnings(action="error"):
        result = simulate_policy(BANDIT, 100, INDEPENDENT[name], runs=2500)
    assert result.high - result.low < 5


@pytest.mark.parametrize("name", DEPENDENT)
def test_dependent_runs_get_a_warning_and_every_possible_regret(name):
    with pytest.warns(UserWarning, match="runs are not independent"):
        result = simulate_policy(BANDIT, 100, DEPENDENT[name], runs=5000)
    assert (result.low, result.high) == (0, 50)
