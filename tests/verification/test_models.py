"""The values that models give, against enumerating every outcome and against mpmath."""

import itertools
from fractions import Fraction
from functools import partial

import mpmath
import pytest
from flint import ctx
from sympy import Abs, Eq, Ge, Gt, Le, Lt, Rational, Sum, exp, sqrt

from etc_sim import Bandit
from proofs import E, P
from proofs.crosscheck.instances import Instance
from proofs.crosscheck.measurements import Maximum, exact_ball
from proofs.crosscheck.models.games import Game, R
from proofs.crosscheck.models.samples import Sample
from proofs.crosscheck.policies import ETC
from proofs.crosscheck.rewards import STANDARD_NORMAL, Rewards, UninterpretedError
from proofs.language.from_sympy import to_term, to_variable
from proofs.library import Regret, empirical_mean, pulls, sample_mean
from proofs.library.symbols import A, Xs, j

RELATIONS = [Ge, Gt, Le, Lt]
HEADS = Fraction(3, 10)


def value(expression, model):
    with ctx.workprec(256):
        evaluator = Instance({}, {}, model).evaluator(partial(exact_ball, digits=30))
        return float(evaluator.number(to_term(expression)))


def flips(chances):
    for faces in itertools.product((0, 1), repeat=len(chances)):
        yield faces, mpmath.fprod(float(p if face else 1 - p) for p, face in zip(chances, faces, strict=True))


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize(
    "shape", [lambda mean: mean, lambda mean: 1 - 2 * mean, lambda mean: Abs(mean - Rational(1, 2))]
)
def test_tails_of_coins_on_and_off_the_lattice(relation, shape):
    model = Sample(Rewards(Bandit.bernoulli([HEADS]), to_variable(Xs), Fraction(-1), Fraction(4)))
    for threshold in [*(Rational(half, 2) for half in range(-3, 8)), Rational(1, 5), sqrt(2)]:
        outcomes = flips([HEADS] * 4)
        expected = sum(p for faces, p in outcomes if relation(shape(Rational(sum(faces) - 1)), threshold))
        assert value(P(relation(shape(sample_mean(Xs, 4)), threshold, evaluate=False)), model) == pytest.approx(
            float(expected), abs=1e-14
        )


@pytest.mark.parametrize("threshold", [-3, 2, 7 * sqrt(2), 100])
def test_gaussian_tails(threshold):
    model = Sample(Rewards(STANDARD_NORMAL, to_variable(Xs), Fraction(3), Fraction(2)))
    expected = float(mpmath.ncdf(-(float(threshold) - 8) / 4))
    assert value(P(Sum(Xs(j) - 1, (j, 1, 4)) >= threshold), model) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("rate", [Rational(-1, 3), sqrt(2)])
def test_generating_functions_of_weighted_sums(rate):
    moment = E(exp(1 + rate * Sum((j - 2) * Xs(j), (j, 1, 4))))
    coins = Sample(Rewards(Bandit.bernoulli([HEADS]), to_variable(Xs), Fraction(-1), Fraction(2)))
    sums = [(sum((i - 1) * (2 * x - 1) for i, x in enumerate(faces)), p) for faces, p in flips([HEADS] * 4)]
    assert value(moment, coins) == pytest.approx(float(sum(p * mpmath.exp(1 + float(rate) * s) for s, p in sums)))
    normal = Sample(Rewards(STANDARD_NORMAL, to_variable(Xs), Fraction(3), Fraction(2)))
    assert value(moment, normal) == pytest.approx(float(exp(1 + 6 * rate + 12 * rate**2)))


def test_the_expected_greatest_of_normal_variables():
    with mpmath.workdps(60):
        root = mpmath.sqrt(mpmath.pi)
        known = {
            2: 1 / root,
            3: 3 / (2 * root),
            5: 5 / (4 * root) * (1 + 6 / mpmath.pi * mpmath.asin(mpmath.mpf(1) / 3)),
        }
        for size, expected in known.items():
            assert abs(mpmath.mpf(Maximum(STANDARD_NORMAL, size).exact(50).str(55, radius=False)) - expected) < 1e-50
    assert float(Maximum(STANDARD_NORMAL, 1000).exact(20)) == pytest.approx(3.24144, abs=1e-5)


def test_a_difference_of_gaussian_means_with_unequal_samples():
    model = Game(Rewards(Bandit.gaussian([0, -1], 2), R), "random", ETC, (1,))
    expected = float(mpmath.ncdf(-2 / mpmath.sqrt(4 / 2 + 4 / 8)))
    assert value(P(empirical_mean(2, 2) > empirical_mean(1, 8) + 1), model) == pytest.approx(expected, rel=1e-12)


def test_overlapping_rewards_are_not_taken_for_independent():
    model = Sample(Rewards(Bandit.bernoulli([HEADS]), to_variable(Xs)))
    for expression in (
        P(sample_mean(Xs, 3) >= Xs(1)),
        E(exp(sample_mean(Xs, 3) + Xs(2))),
        E(Xs(1) * Xs(2)),
        E(Sum(Xs(j) ** 2, (j, 1, 2))),
    ):
        with pytest.raises(UninterpretedError):
            value(expression, model)
    assert value(E((Xs(2) - E(Xs(1))) ** 2), model) == pytest.approx(0.21)


@pytest.mark.parametrize("ties", ["random", "first"])
@pytest.mark.parametrize("horizon", [0, 2, 5, 6, 9])
def test_etc_against_playing_out_every_table(ties, horizon):
    means = [Fraction(2, 5), Fraction(7, 10), Fraction(1, 2)]
    games = []
    for faces, chance in flips(means * 2):
        sums = [faces[arm] + faces[arm + 3] for arm in range(3)]
        leaders = [arm + 1 for arm in range(3) if sums[arm] == max(sums)][: 1 if ties == "first" else 3]
        games += [([1, 2, 3] * 2 + [leader] * 3, float(chance) / len(leaders)) for leader in leaders]
    model = Game(Rewards(Bandit.bernoulli(means), R), ties, ETC, (2,))
    for expression, of_game in [
        (Regret(horizon), lambda arms: sum(max(means) - means[arm - 1] for arm in arms[:horizon])),
        (E(pulls(3, horizon) ** 2), lambda arms: arms[:horizon].count(3) ** 2),
        (P(pulls(1, horizon) > 2), lambda arms: arms[:horizon].count(1) > 2),
        (P(Eq(A(max(horizon, 1)), 2)), lambda arms: arms[max(horizon, 1) - 1] == 2),
    ]:
        assert value(expression, model) == pytest.approx(sum(p * of_game(arms) for arms, p in games), abs=1e-14)
