"""The built-in policies against plain versions, and the protocol for users' own."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

from etc_sim import (
    ETC,
    KLUCB,
    MOSS,
    UCB,
    UCB1,
    AdaptiveETC,
    Bandit,
    BetaThompson,
    Elimination,
    EpsilonGreedy,
    GaussianThompson,
    InputError,
    exact,
    simulate_policy,
)
from etc_sim.simulation import chunks
from etc_sim.simulation.compiled_runs import float_arms, play_compiled
from etc_sim.simulation.rounds import play
from tests.simulation.budget import rate
from tests.simulation.plain_policies import plainly, uncompiled

SIGMA = 0.3
POLICIES = {
    "ucb": UCB(sigma=SIGMA),
    "ucb1": UCB1(sigma=SIGMA),
    "moss": MOSS(sigma=SIGMA),
    "kl-ucb": KLUCB(),
    "thompson-gaussian": GaussianThompson(sigma=SIGMA),
    "thompson-beta": BetaThompson(),
    "epsilon-greedy": EpsilonGreedy(),
    "elimination": Elimination(sigma=SIGMA),
    "adaptive-etc": AdaptiveETC(sigma=SIGMA),
}


def arms_on(policy, tables, horizon, seed):
    """A row of arms for each table, whose rows are what its arms pay in turn."""
    runs, k, _ = tables.shape
    player, pulls, each = policy(k, horizon, runs, np.random.default_rng(seed)), np.zeros((runs, k), int), range(runs)
    played = [next(player)]
    while len(played) < horizon:
        rewards = tables[each, played[-1], pulls[each, played[-1]]]
        pulls[each, played[-1]] += 1
        played.append(player.send(rewards))
    return np.transpose(played).tolist()


def check_on_tables(name, count):
    rng = np.random.default_rng(0)
    for seed in range(count):
        k, horizon = 2 if name == "adaptive-etc" else [1, 2, 3, 5, 8, 13][seed % 6], int(rng.integers(1, 90))
        means = rng.choice([0, 0.2, 0.5, 0.9, 1], (3, k, 1))
        tables = 1.0 * (rng.random((3, k, horizon)) < means)  # Coins tie often.
        if seed % 4 == 3 and name != "thompson-beta":
            # Nearer to 1, KL-UCB's indices would differ by less than the plain bisection can see.
            tables = (tables + rng.random(tables.shape)) / 3 - 5 * (name != "kl-ucb")
        shared = np.random.default_rng(seed)  # The runs take turns to draw from it.
        rounds = zip(*(plainly(name, table.tolist(), SIGMA, shared) for table in tables), strict=True)
        assert arms_on(POLICIES[name], tables, horizon, seed) == np.transpose([*rounds]).tolist()


@pytest.mark.parametrize("name", POLICIES)
def test_each_rule_plays_as_its_plain_version(name):
    with uncompiled():
        check_on_tables(name, 12)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", POLICIES)
def test_each_compiled_rule_plays_as_its_plain_version(name):
    check_on_tables(name, 150)


@pytest.mark.parametrize("policy", [*POLICIES.values(), ETC(7)], ids=[*POLICIES, "etc"])
def test_the_fast_loop_plays_as_the_generator_however_often_it_is_paused(policy, monkeypatch):
    means = ["0.2", "0.7"] if isinstance(policy, AdaptiveETC) else ["0.2", "0.7", "0.6"]
    bandits = [Bandit.bernoulli(means)]
    if not isinstance(policy, BetaThompson):
        bandits.append(Bandit.uniform(means, width=0.4))
    if not isinstance(policy, BetaThompson | KLUCB):
        bandits.append(Bandit.gaussian([-1, 0, -0.1][: len(means)], 0.5))
    checkpoints = np.array([1, 2, 50, 51, 120])
    for bandit, stretch in zip(bandits, (300, 1, 10**9), strict=False):
        monkeypatch.setattr(chunks, "COST_PER_CHUNK", stretch)
        gaps = np.array(bandit.gaps, dtype=float)
        with uncompiled():
            arms = [arm[0] for arm, _ in play(bandit, 120, policy, 1, *map(np.random.default_rng, (1, 2)))]
        streams = map(np.random.default_rng, (1, 2))
        [regrets], [pulls] = play_compiled(policy, float_arms(policy, bandit, gaps), checkpoints, 1, *streams)
        assert pulls.tolist() == np.bincount(arms).tolist()
        assert regrets == pytest.approx(gaps[arms].cumsum()[checkpoints - 1])


def test_kl_ucb_tells_apart_indices_that_round_to_one():
    # The least total shortfall from 1 leads: 0.001 a pull against 0.0025.
    tables = np.repeat([[[0.98], [0.999], [0.9975]]], 8, axis=2)
    with uncompiled():
        assert arms_on(KLUCB(), tables, 8, 0) == [[0, 1, 2, 1, 1, 2, 1, 1]]


def test_a_run_that_has_committed_costs_nothing_more():
    result = simulate_policy(Bandit.bernoulli("0,1"), 10**18, ETC(3), runs=100)
    assert (result.mean, result.pulls) == (3, (3, 1e18))


@pytest.mark.parametrize("law", [Bandit.gaussian, Bandit.uniform])
def test_large_means_stay_apart(law):
    near, far = (simulate_policy(law([base, base + 1]), 50, UCB(), runs=20) for base in (0, 10**20))
    assert near == far


def test_a_custom_sampler_pays_a_built_in_policy():
    bandit = Bandit.custom([0, 2], lambda rng, arm, size: np.full(size, 2 * arm))
    assert simulate_policy(bandit, 30, ETC(2), runs=3).pulls == (2, 28)
    with uncompiled(), pytest.raises(InputError, match=r"rewards in \[0, 1\], unlike those of round 2"):
        simulate_policy(bandit, 30, KLUCB(), runs=3)


def test_a_policy_may_be_called_without_a_generator():
    with uncompiled():
        player = ETC(1, ties="first")(2, 9, 1, None)
        assert [next(player), player.send(np.zeros(1)), player.send(np.ones(1))] == [0, 1, 1]


def test_a_subclass_plays_in_its_own_way():
    @dataclass(frozen=True)
    class Stubborn(UCB):
        def __call__(self, k, horizon, runs, rng):
            while True:
                yield np.zeros(runs, int)

    assert simulate_policy(Bandit.gaussian("0,1"), 9, Stubborn(), runs=2).pulls == (9, 0)


@pytest.mark.parametrize(
    ("policy", "bandit", "message"),
    [
        (KLUCB, Bandit.gaussian("0.4,0.5", "1e-9"), r"rewards in \[0, 1\]"),
        (KLUCB, Bandit.uniform("0.5,0.51"), r"rewards in \[0, 1\]"),
        (BetaThompson, Bandit.uniform("0.5,0.5"), "rewards of 0 or 1"),
        (AdaptiveETC, Bandit.gaussian("0,1,2"), "two arms, not 3"),
        (lambda: EpsilonGreedy(1.5), Bandit.gaussian("0,1"), "epsilon is a probability"),
        (lambda: Elimination(level=-1), Bandit.gaussian("0,1"), "level must be at least 0"),
        (lambda: MOSS(sigma=math.nan), Bandit.gaussian("0,1"), "sigma must be a finite number"),
    ],
)
def test_a_policy_that_does_not_fit_is_refused_before_any_work(policy, bandit, message):
    with pytest.raises(InputError, match=message):
        simulate_policy(bandit, 10**15, policy())


def test_ucb_with_more_arms_than_rounds():
    assert simulate_policy(Bandit.gaussian(range(300)), 3, UCB(), runs=5).pulls == (1, 1, 1) + (0,) * 297


def test_the_regret_of_literal_etc_is_the_exact_one():
    bandit = Bandit.gaussian("0,-1,-0.5")
    result = simulate_policy(bandit, 40, ETC(4), runs=100_000, false_alarm_rate=rate())
    assert result.low <= exact(bandit, 40, 4).regret <= result.high < result.low + 0.5
    assert sum(result.pulls) == pytest.approx(40)
    assert result.mean == pytest.approx(result.pulls[1] + result.pulls[2] / 2)


def test_a_users_own_policy():
    def at_random(k, horizon, runs, rng):
        while True:
            yield rng.integers(k, size=runs, dtype=np.uint8)

    result = simulate_policy(Bandit.bernoulli("0,1"), 10, at_random, runs=20_000, false_alarm_rate=rate())
    assert result.low <= 5 <= result.high < result.low + 0.3


def yielding(*choices):
    def policy(k, horizon, runs, rng):
        for choice in choices:  # noqa: UP028 (`yield from` would send the rewards to a tuple)
            yield choice

    return policy


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (yielding([0, 1], [0, 2]), "in round 2 the policy must yield 2 integers from 0 to 1"),
        (yielding([-1, 0]), "in round 1"),
        (yielding([0.0, 1.0]), "in round 1"),
        (yielding(0), "in round 1"),
        (yielding([[0], [0, 1]]), "in round 1"),
        (yielding([0, 1]), "stopped after 1 of 5 rounds"),
        (lambda k, horizon, runs, rng: [0, 1], "generator function"),
        ("ucb", "generator function"),
        (UCB, "generator function"),
        (ETC(3), "explore can be at most 2"),
    ],
)
def test_a_faulty_policy_is_named(policy, message):
    with pytest.raises(InputError, match=message):
        simulate_policy(Bandit.gaussian("0,1"), 5, policy, runs=2)
