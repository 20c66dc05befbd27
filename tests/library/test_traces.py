"""The simulator's policies satisfy the very terms that the theorems assume, so the two cannot drift apart."""

import itertools
from functools import cache

import numpy as np
import pytest
from sympy import Rational, log

import etc_sim
from etc_sim.simulation.rounds import play
from proofs.language.from_sympy import to_statement
from proofs.library import ETC, MOSS, UCB, UCB1, Elimination, UCBSigma
from proofs.library.symbols import k, m, n
from tests.axioms.model import Model, mp
from tests.simulation.plain_policies import uncompiled

K, EXPLORE, HORIZON, RUNS = 3, 2, 12, 6
GAUSSIAN = etc_sim.Bandit.gaussian([0, 0.5, 0.25])
COINS = etc_sim.Bandit.bernoulli([0.5, 0.5, 0.5])


def satisfies(definition, policy, bandit=GAUSSIAN, margin=None):
    """Each run is an outcome, whose table holds the rewards in the order that they were seen, and then zeros."""
    rounds = play(bandit, HORIZON, policy, RUNS, rng := np.random.default_rng(0), rng.spawn(1)[0])
    with uncompiled():
        rounds = [*rounds]
    arms, rewards = (np.array(part).T for part in zip(*((a.copy(), r.copy()) for a, r in rounds), strict=True))
    tables = [
        [[*seen[played == arm], *[0] * HORIZON] for arm in range(bandit.k)]
        for played, seen in zip(arms, rewards, strict=True)
    ]

    @cache
    def alive(i, s, run):
        """The arms that reach sweep s. Elimination's definition also holds this to be right."""
        if s <= 1:
            return True
        means = {j: sum(row[: s - 1]) / (s - 1) for j, row in enumerate(tables[run], 1) if alive(j, s - 1, run)}
        return i in means and max(means.values()) - means[i] <= margin / (s - 1) ** 0.5

    values = {
        "k": bandit.k,
        "Alive": alive,
        "m": EXPLORE,
        "n": HORIZON,
        "A": lambda t, run: int(arms[run, t - 1]) + 1,
        "R": lambda i, j, run: mp.mpf(float(tables[run][i - 1][j - 1])),
    }
    term = to_statement(definition)
    model = Model(weights=[1] * RUNS, integers=range(HORIZON + 1))
    return model.value(term, {variable: values[variable.name] for variable in term.free})


@pytest.mark.parametrize("ties", ["random", "first"])
@pytest.mark.parametrize("bandit", [GAUSSIAN, COINS], ids=["gaussian", "coins"])
def test_simulated_etc_is_etc(bandit, ties):
    assert satisfies(ETC(m), etc_sim.ETC(EXPLORE, ties=ties), bandit)


@pytest.mark.parametrize("bandit", [GAUSSIAN, COINS], ids=["gaussian", "coins"])
def test_simulated_ucb_is_ucb(bandit):
    assert satisfies(UCB(1 / n**2), etc_sim.UCB(), bandit)


SIGMA = Rational(1, 5)  # Small, so that arms are dropped within the horizon.
ADAPTIVE = {
    etc_sim.UCB: (UCBSigma(SIGMA, n), 0),
    etc_sim.UCB1: (UCB1(SIGMA), 0),
    etc_sim.MOSS: (MOSS(SIGMA, n), 0),
    etc_sim.Elimination: (Elimination(SIGMA, log(k * n**2)), log(K * HORIZON**2)),
    etc_sim.AdaptiveETC: (Elimination(SIGMA, log(n)), log(HORIZON)),
}


@pytest.mark.parametrize("rewards", ["gaussian", pytest.param("bernoulli", marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("policy", ADAPTIVE, ids=lambda policy: policy.__name__)
def test_an_adaptive_policy_is_the_librarys_at_its_own_sigma_only(policy, rewards):
    definition, level = ADAPTIVE[policy]
    margin = float(2 * SIGMA * level**0.5)
    bandit = etc_sim.Bandit(rewards, [0.25, 0.5, 0.5][: 2 if policy is etc_sim.AdaptiveETC else K])
    assert satisfies(definition, policy(sigma=0.2), bandit, margin)
    assert not any(satisfies(definition, policy(sigma=wrong), bandit, margin) for wrong in (0.05, 0.5))


def variant(order=(0, 1, 2) * EXPLORE, choose=np.argmax, learns=False, lapse=None):
    def policy(k, horizon, runs, rng):
        sums, counts, columns = np.zeros((k, runs)), np.zeros((k, runs)), np.arange(runs)
        for played in itertools.count():
            explores = played < len(order)
            arms = np.full(runs, order[played]) if explores else choose(sums / counts, axis=0)
            rewards = yield (arms + (played == lapse)) % k
            if explores or learns:
                sums[arms, columns] += rewards
                counts[arms, columns] += 1

    return policy


NOT_ETC = {
    "commits to the worst": variant(choose=np.argmin),
    "keeps learning": variant(learns=True),
    "lapses in the last round": variant(lapse=HORIZON - 1),
    "explores too little": etc_sim.ETC(EXPLORE - 1),
    "explores too much": etc_sim.ETC(EXPLORE + 1),
    "explores in blocks": variant(order=(0, 0, 1, 1, 2, 2)),
}
NOT_UCB = {
    "is greedy": variant(order=(0, 1, 2), learns=True),
    "repeats an arm before trying all": variant(order=(0, 0, 1, 2), learns=True),
    "is too narrow": etc_sim.UCB(sigma=0.7),
    "is too wide": etc_sim.UCB(sigma=1.4),
}


def test_the_variants_start_from_etc():
    assert satisfies(ETC(m), variant())


@pytest.mark.parametrize("fault", NOT_ETC)
def test_not_etc(fault):
    assert not satisfies(ETC(m), NOT_ETC[fault])


@pytest.mark.parametrize("fault", NOT_UCB)
def test_not_ucb(fault):
    assert not satisfies(UCB(1 / n**2), NOT_UCB[fault])
