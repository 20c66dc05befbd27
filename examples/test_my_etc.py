"""A complete test file for your own ETC, simulator and bound. Run it with `pytest examples/test_my_etc.py`.

It makes at most 1 + 25 statistical assertions at 1e-9 each, so correct code fails it with probability below 3e-8.
"""

import numpy as np
from hypothesis import given, settings
from sympy import exp, symbols

from proofs.testing import assert_bounds_regret, assert_is_etc, assert_simulator_agrees, experiments


class MyETC:
    """The code under test, which you would import."""

    def __init__(self, arms, explore):
        self.queue, self.totals, self.best = list(range(arms)) * explore, [0.0] * arms, None

    def select(self):
        return self.queue[-1] if self.queue else self.best

    def update(self, arm, reward):
        if self.queue:
            self.queue.pop()
            self.totals[arm] += reward
            if not self.queue:
                self.best = np.argmax(self.totals)


def my_simulator(means, explore, horizon, runs, seed):
    rewards = np.random.default_rng(seed).normal(means, 1, size=(runs, explore, len(means)))
    gaps = means.max() - means
    return explore * gaps.sum() + (horizon - explore * len(means)) * gaps[rewards.mean(axis=1).argmax(axis=1)]


def test_my_policy_is_etc():
    def factory(k, m, n, seed):
        policy = MyETC(k, m)
        return policy.select, policy.update

    assert_is_etc(factory, false_alarm_rate=1e-9)


@settings(max_examples=25, deadline=None)
@given(experiments(max_explore=10))
def test_my_simulator_has_the_exact_regret(experiment):
    def simulator(experiment, runs, seed):
        return my_simulator(experiment.means, experiment.explore, experiment.horizon, runs, seed)

    result = assert_simulator_agrees(simulator, experiment, runs=10_000, false_alarm_rate=1e-9)
    assert result.detectable_effect < 0.05


@settings(deadline=None)
@given(experiments(arms=2))
def test_my_bound_holds(experiment):
    m, n, Delta = symbols("m n Delta")
    assert_bounds_regret(m * Delta + (n - 2 * m) * Delta * exp(-m * Delta**2 / 4) / 2, experiment)
