"""True conjectures whose hypotheses an instance could seem to meet."""

import pytest
from sympy import Abs, Eq, Mul, Ne, exp, log, sqrt

from proofs import Always, E, P, conjecture, variables, verify
from proofs.crosscheck import conjectures
from proofs.library import ETC, BestArm, BoundedRewards, Regret, Subgaussian, empirical_mean, pulls
from proofs.library.symbols import A, R, X, Xs, best, eps, k, m, mus, n, sigma

x, y = variables("x y")


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    for name, value in {"INSTANCES": 20, "MAX_DRAWS": 150, "CLIMBS": 1}.items():
        monkeypatch.setattr(conjectures, name, value)


def status(given, claim, **values):
    @conjecture(given=given, claim=claim)
    def guess(): ...

    return verify(guess.at(**values)).conjectures[0].status


def test_a_hypothesis_keeps_the_conditions_that_sympy_would_cancel():
    assert status([y / x > 0], Ne(x, 0), y=x) == "open"
    assert status([Mul(x, 1 / x, evaluate=False) > 0], Ne(x, 0)) == "open"
    assert status([y**2 >= x], x >= 0, y=sqrt(x)) == "open"
    assert status([exp(y) >= x], x > 0, y=log(x)) == "open"


def test_points_that_are_not_round_still_refute():
    assert status([(x > 0) | (x < -5)], Ne(x**2, 2)) == "refuted"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([ETC(m, k=k - 1), m >= 1, k >= 2, n >= 0], E(pulls(k, n)) <= 0),
        ([ETC(m), n >= 0, m >= 1, Eq(k, 2), Eq(best, 1), mus(1) < mus(2)], Regret(n) <= 0),
        (
            [BestArm(), BoundedRewards(), ETC(m), m >= 1, Eq(k, 2)],
            P(Eq(A(m * k + 1), 2)) <= P(empirical_mean(2, m) >= empirical_mean(1, m)),
        ),
        ([Always(R(1, 1) >= 0)], P(R(1, 1) < 0) <= 0),
        ([Always(Eq(Xs(1), Xs(2)))], P(Xs(1) > Xs(2)) <= 0),
        ([Subgaussian(X, sigma), sigma < 0, eps >= 0], P(eps <= X) <= exp(-(eps**2) / (2 * sigma**2))),
        ([Subgaussian(X, 2), Subgaussian(X, 1), eps >= 0], P(eps <= X) <= exp(-(eps**2) / 2)),
        ([~Subgaussian(X, 1), Always(Abs(X) <= 1)], Abs(E(X)) > 0),
    ],
    ids=["fewer arms", "a worse best", "ties", "bounded", "dependent", "negative σ", "two σ", "not subgaussian"],
)
def test_it_stays_open(given, claim):
    assert status(given, claim) == "open"
