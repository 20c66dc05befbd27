"""No headline theorem is vacuous: on a concrete bandit, its hypotheses and its claim all evaluate to true."""

import itertools
from collections import Counter
from functools import cache

import pytest

from proofs.kernel.sorts import INT, REAL
from proofs.language.printing import text
from tests.axioms.model import Model, mp
from tests.library.catalogue import CORE, FURTHER, THEOREMS

# Four fair coins. Each arm's first two rewards have one each for noise, and its later rewards have none.
FLIPS = list(itertools.product([-1, 1], repeat=4))
MODEL = Model(
    weights=[1] * len(FLIPS),
    integers=range(-1, 13),
    functions={
        REAL.of(INT, REAL): [lambda j, x: (x + j) ** 2, lambda j, x: int(x > 0)],
        REAL.of(INT, INT, REAL): [lambda i, j, x: (x + i + j) ** 2],
    },
)
HALF = mp.mpf(1) / 2


def table(means, noise):
    return lambda i, j, outcome: means[i - 1] + (noise * FLIPS[outcome][2 * i + j - 3] if j <= 2 else 0)


def total(rewards, arm, count, outcome):
    return sum(rewards(arm, j, outcome) for j in range(1, count + 1))


def etc(rewards, m):
    def play(t, outcome):
        return (t - 1) % 2 + 1 if t <= 2 * m else max((1, 2), key=lambda arm: total(rewards, arm, m, outcome))

    return play


def ucb(rewards, n):
    @cache
    def play(t, outcome):
        pulls = Counter(play(s, outcome) for s in range(1, t))

        def index(arm):
            return mp.mpf(total(rewards, arm, pulls[arm], outcome)) / pulls[arm] + mp.sqrt(4 * mp.log(n) / pulls[arm])

        return t if t <= 2 else max((1, 2), key=index)

    return play


def bandit(means=(0, 1), noise=1, m=2, n=6):
    rewards = table(means, noise)
    shared = {"k": 2, "best": 2, "i": 1, "mu": lambda i: means[i - 1], "Delta": means[1] - means[0]}
    return shared | {"m": m, "n": n, "R": rewards, "A": etc(rewards, m)}


def coin(j, outcome):
    return FLIPS[outcome][j - 1]


BANDIT = bandit()
ONE = {"X": lambda outcome: coin(1, outcome), "Y": lambda outcome: 1 + coin(1, outcome), "sigma": 1, "eps": 1}
SAMPLE = {"X": coin, "n": 3, "mu": 0, "sigma": 1, "eps": HALF, "delta": HALF, "a": -1, "b": 1}
UPPER_CONFIDENCE = BANDIT | {"A": ucb(table((0, 1), 1), 6)}
INSTANCES = dict.fromkeys(CORE + FURTHER, BANDIT) | {
    "markov": ONE | {"a": 2},
    "subgaussian_tail": ONE,
    "hoeffding_lemma": ONE | {"a": -1, "b": 1},
    "subgaussian_sum": SAMPLE | {"c": lambda j: j, "sigma": lambda j: 1},
    **dict.fromkeys(["mean_upper_tail", "mean_lower_tail", "confidence_interval", "hoeffding_inequality"], SAMPLE),
    "expected_maximum": SAMPLE | {"Y": lambda outcome: max(FLIPS[outcome][:3])},
    "etc_optimal_m": {"Delta": 1, "n": 6, "x": 2, "m_0": 4 * mp.log(1 + HALF)},
    "etc_optimal_m_lambert": {"Delta": 2, "n": 6, "x": 2, "m_0": 4 - mp.lambertw(mp.exp(4) / 2).real},
    "etc_bounded_rewards": bandit((HALF - HALF**3, HALF + HALF**3), noise=HALF**2),
    "etc_gap_free": bandit(m=5, n=10),
    "etc_high_probability": BANDIT | {"delta": mp.mpf(7) / 10},
    **dict.fromkeys(["ucb_regret", "ucb_worst_case"], UPPER_CONFIDENCE),
}


@cache
def holds(statement, *values):
    return MODEL.value(statement, dict(values))


def failing(name, values):
    sequent = THEOREMS[name]._sequent
    point = [(variable, values[variable.name]) for variable in sequent.variables]
    parts = (*sequent.givens, sequent.claim)
    return [text(part) for part in parts if not holds(part, *(pair for pair in point if pair[0] in part.free))]


@pytest.mark.parametrize("name", CORE + FURTHER)
def test_an_instance_meets_the_hypotheses_and_the_claim(name):
    assert failing(name, INSTANCES[name]) == []


SHARED_COIN = {"R": lambda i, j, outcome: i - 1 + coin(1, outcome), "A": lambda t, outcome: 1 if t in (1, 3) else 2}


@pytest.mark.parametrize(
    ("name", "values", "hypothesis"),
    [
        ("etc_regret", bandit(noise=1 + HALF**4), "SubgaussianRewards(1)"),
        ("etc_regret", BANDIT | {"mu": lambda i: 2 * i - 2}, "SubgaussianRewards(1)"),
        ("etc_regret", BANDIT | SHARED_COIN, "IndependentRewards"),
        ("etc_regret", BANDIT | {"best": 1}, "BestArm"),
        ("etc_regret", BANDIT | {"m": 1}, "ETC(m)"),
        ("etc_two_arm", BANDIT | {"Delta": 2}, "TwoArms(Δ)"),
        ("etc_bounded_rewards", bandit(noise=HALF), "BoundedRewards"),
        ("regret_decomposition", BANDIT | {"k": 1}, "Policy(n)"),
        ("mean_upper_tail", SAMPLE | {"X": lambda j, outcome: coin(1, outcome)}, "Independent(X, n)"),
        ("expected_maximum", SAMPLE | {"Y": lambda outcome: 1}, "IsMaximum(Y, X, n)"),
    ],
)
def test_a_definition_excludes_what_it_should(name, values, hypothesis):
    assert failing(name, values)[0] == hypothesis


def test_regret_is_the_exact_regret_of_the_instance():
    # The worse arm wins only if its two flips beat the other's by 2 or more, which has probability 5/16.
    regret, _ = THEOREMS["etc_regret"]._sequent.sides()
    assert MODEL.value(regret, {variable: BANDIT[variable.name] for variable in regret.free}) == 2 + 2 * 5 / 16
