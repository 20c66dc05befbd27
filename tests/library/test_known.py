"""Known(Y, t) follows from the form of Y, and never for a Y that reads the future."""

import subprocess
import sys

import pytest
from sympy import Abs, Eq, Lambda, Max, Piecewise, Product, Sum, exp, floor

from proofs import Exists, ForAll, Indicator, ProofError, theorem
from proofs.library import FairSteps, Known, NonAnticipating, Supermartingale, gap, pulls, reward, sample_mean
from proofs.library.symbols import A, F, M, R, W, X, Xs, Y, Zs, a, i, j, mu, n, s, t
from tests.sharing import PROVES_THE_LIBRARY

pytestmark = PROVES_THE_LIBRARY

VALUES = [Known(X, t), Known(Y, t - 1), Known(W, t)]
STEPS = [FairSteps(Xs, n), t >= 2, t <= n]
POLICY = [NonAnticipating(n), t >= 1, t < n]


def follows(given, value):
    return theorem(given=given, claim=Known(value, t))(lambda proof: None).axioms is not None


@pytest.mark.parametrize(
    ("given", "value"),
    [
        ([], a + Zs(t) * Zs(t - 3)),
        (VALUES, exp(X - a * Y) / (1 + W**2) + Max(X, Y, W) + floor(Abs(Y))),
        (VALUES, 1 / (1 + X**2)),
        (VALUES, Piecewise((X, (Y > 0) & ~Eq(W, X)), (W, True))),
        (VALUES, sum(a**power * X**power for power in range(1, 15))),
        ([Known(X - mu, t)], (X - mu) ** 2),
        ([ForAll((j, 1, n), Known(Xs(j), j)), t >= 2, t <= n], Xs(t - 1)),
        (STEPS, sample_mean(Xs, t) * Product(1 + Xs(j), (j, 1, t - 1))),
        ([FairSteps(Lambda(j, Xs(j) - mu), n), t <= n], Sum((Xs(j) - mu) ** 2, (j, 1, t))),
        ([Supermartingale(M, n), t <= n], Indicator(Exists((s, 0, t), ForAll((j, 0, s), M(j) <= M(s) - a)))),
        (POLICY, gap(A(t + 1)) + pulls(i, t + 1) + Sum(reward(s), (s, 1, t))),
    ],
    ids=str,
)
def test_a_formula_in_known_values_is_known(given, value):
    assert follows(given, value)


@pytest.mark.parametrize(
    ("given", "value"),
    [
        ([], Zs(t) + Zs(t + 1)),
        ([], F(Zs)),
        ([Known(X, t + 1)], exp(X)),
        (STEPS, Sum(Xs(j), (j, 1, n))),
        pytest.param(STEPS, Indicator(Exists((s, 0, t), Xs(s) > 0)), marks=pytest.mark.exhaustive),
        (POLICY, reward(t + 1)),
        (POLICY, R(A(t), t)),
    ],
    ids=str,
)
def test_the_future_is_not(given, value):
    with pytest.raises(ProofError, match="do not reach its claim"):
        follows(given, value)


_USER = """
import runpy, sys
from proofs import E, P, theorem
from proofs.library.symbols import X
from proofs.verifying.jobs import examine
proved = runpy.run_path("examples/my_bound.py")["etc_rational"]
failed = theorem(claim=P(X**2 >= 1) <= E(X**2))(lambda proof: None)
print(*(examine(each)[0].status for each in (proved, failed)), *sys.modules)
"""


@pytest.mark.exhaustive
def test_proofs_that_need_no_adaptive_topic_load_none():
    printed = subprocess.run([sys.executable, "-c", _USER], capture_output=True, check=True, text=True).stdout
    assert printed.startswith("proved failed")
    assert "proofs.library.adaptive" not in printed


_WITHOUT_A_POLICY = """
from sympy import Sum, sqrt
from proofs import theorem
from proofs.library import BestArm, IndependentRewards, Regret, SubgaussianRewards, gap
from proofs.library.symbols import i, k, n
given = [BestArm(), IndependentRewards(), SubgaussianRewards(1), n >= 1]
theorem(given=given, claim=Regret(n) <= 39 * sqrt(k * n) + Sum(gap(i), (i, 1, k)))(lambda proof: None).axioms
"""


@pytest.mark.exhaustive
def test_an_adaptive_lemma_is_suggested_to_a_file_that_imports_none():
    failed = subprocess.run([sys.executable, "-c", _WITHOUT_A_POLICY], capture_output=True, check=False)
    assert b"moss_regret needs FreshRows and MOSS(1, n)" in failed.stderr
