import math

import numpy as np
import pytest

from etc_sim import ETC, UCB, Bandit, InputError, exact, simulate_policy
from etc_sim.simulation.rounds import play
from tests.simulation.budget import rate


def traces(bandit, horizon, policy, runs):
    """For each run, its list of (arm, reward)."""
    rng = np.random.default_rng(1)
    rounds = [zip(*round_, strict=True) for round_ in play(bandit, horizon, policy, runs, rng, rng)]
    return [list(trace) for trace in zip(*rounds, strict=True)]


@pytest.mark.parametrize(
    ("bandit", "sigma"),
    [
        (Bandit.gaussian("0,-0.5,0.3,-2,0.1"), 1),
        (Bandit.gaussian("-100,-101,-100.5", 2), 2),
        (Bandit.bernoulli("0.5,0.6,0.4,0.5"), 0.5),
        (Bandit.uniform([1]), 1),
    ],
    ids=str,
)
def test_ucb_plays_the_first_arm_of_greatest_index(bandit, sigma):
    horizon = 80
    for trace in traces(bandit, horizon, UCB(sigma=sigma), 20):
        seen = [[] for _ in range(bandit.k)]
        for arm, reward in trace:
            widths = [sigma * math.sqrt(2 * math.log(horizon**2) / len(own)) if own else math.inf for own in seen]
            indices = [sum(own) / max(1, len(own)) + width for own, width in zip(seen, widths, strict=True)]
            assert arm == indices.index(max(indices))
            seen[arm].append(reward)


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
