"""A true statement passes its cross-checks even if its numbers are beyond floats and decimals."""

import json
from dataclasses import asdict

import pytest
from sympy import exp

from proofs import E, P, conjecture
from proofs.crosscheck import checks
from proofs.library import Subgaussian
from proofs.library.symbols import X, eps, n


@pytest.mark.parametrize(
    "claim",
    [P(eps <= X) <= exp(exp(n)), P(eps <= X) * exp(n) <= exp(n), P(eps <= X) * exp(-exp(n)) <= 1],
    ids=["a vast bound", "a vast quantity", "a tiny quantity"],
)
def test_the_results_can_be_written(monkeypatch, claim):
    monkeypatch.setattr(checks, "_SHOWCASES", [{}, {"n": 1}])

    @conjecture(given=[Subgaussian(X, 1)], claim=claim)
    def true(): ...

    exact, simulation = checks.cross_check(true)
    assert exact.ok
    assert simulation.ok
    assert "n = 1," in json.dumps(asdict(simulation), default=str, allow_nan=False)


def test_a_rate_beyond_a_float_is_not_simulated():
    @conjecture(given=[Subgaussian(X, 1)], claim=E(exp(10**400 * X)) >= 1)
    def true(): ...

    assert [check.ok for check in checks.cross_check(true)] == [True]
