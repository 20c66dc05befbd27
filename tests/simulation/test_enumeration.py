"""Enumerated policies, against plain versions in floats and against playing every table."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import arb

from etc_sim import InputError
from etc_sim.exact_values import enumeration
from etc_sim.exact_values.enumeration import law_of_pulls, play, regret

SIGMA = Fraction(1, 4)
NAMES = ["ucb", "ucb1", "moss", "elimination"]


def rule(name, n):
    return {
        "ucb": enumeration.ucb(SIGMA, n),
        "ucb1": enumeration.ucb1(SIGMA),
        "moss": enumeration.moss(SIGMA, n),
        "elimination": enumeration.elimination(SIGMA, arb(n).log()),
    }[name]


def plainly(name, table, n):
    k = len(table)
    pulls, live = [0] * k, [*range(k)]

    def mean(arm):
        return sum(table[arm][: pulls[arm]]) / pulls[arm]

    def width(arm):
        level = {"ucb1": sum(pulls) ** 2, "moss": max(1, n / (k * pulls[arm]))}.get(name, n)
        return SIGMA * math.sqrt(4 * math.log(level) / pulls[arm])

    for time in range(n):
        if time < k:
            arm = time
        elif name != "elimination":
            arm = max(range(k), key=lambda arm: mean(arm) + width(arm))
        else:
            if len({pulls[arm] for arm in live}) == 1:
                live = [arm for arm in live if max(map(mean, live)) - mean(arm) <= width(arm)]
            arm = min(live, key=pulls.__getitem__)
        pulls[arm] += 1
        yield arm


@pytest.mark.parametrize("name", NAMES)
def test_the_play_is_that_of_a_plain_version(name):
    tables = np.random.default_rng(0).random((20, 3, 40)) < [[0.3], [0.8], [0.6]]
    for table in tables.astype(int).tolist():
        assert [*play(rule(name, 40), table, 40)] == [*plainly(name, table, 40)]


@pytest.mark.parametrize("name", NAMES)
def test_the_law_is_that_of_playing_every_table(name):
    n, means = 5, [Fraction(1, 3), Fraction(3, 4)]
    policy, law = rule(name, n), Counter()
    for table in product(product((0, 1), repeat=n), repeat=2):
        arms = [*play(policy, table, n)]
        chances = (mean if won else 1 - mean for mean, row in zip(means, table, strict=True) for won in row)
        law[arms.count(0), arms.count(1)] += math.prod(chances)
    assert len(law) > 1
    assert law_of_pulls(policy, means, n) == law


def test_the_regret_of_three_rounds():
    means = [Fraction(1, 5), Fraction(1, 2)]
    # The worse arm has the third round too, unless it lost and the other won.
    assert regret(law_of_pulls(rule("ucb1", 3), means, 3), [Fraction(3, 10), 0]) == Fraction(3, 10) * Fraction(8, 5)


def test_an_arm_just_at_the_margin_stays():
    on_the_margin = enumeration.elimination(Fraction(1, 3), Fraction(9, 4))
    assert [*play(on_the_margin, [[1] * 6, [0] * 6], 6)] == [0, 1, 0, 1, 0, 0]


def test_a_choice_that_cannot_be_told_is_refused():
    with pytest.raises(ArithmeticError):
        law_of_pulls(enumeration.index_policy(lambda *_: arb(2).sqrt()), [Fraction(1, 2)] * 2, 4)
    with pytest.raises(InputError):
        enumeration.elimination(-SIGMA, Fraction(1))
