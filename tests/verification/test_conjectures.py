import mpmath
import pytest
from sympy import Abs, Eq, Rational, Sum, exp, log, sqrt

from proofs import E, ForAll, P, conjecture, define, variables, verify
from proofs import library as lib
from proofs.crosscheck import conjectures
from proofs.library import ETC, BestArm, IndependentRewards, Regret, SubgaussianRewards, gap, pulls
from proofs.library.symbols import Delta, X, Xs, Y, a, b, eps, i, k, m, mu, n, x
from proofs.verifying.loading import load_library
from tests.commands import run


def tried(given, claim):
    @conjecture(given=given, claim=claim)
    def guess(): ...

    return verify(guess)


def refutation(given, claim):
    found = tried(given, claim)
    [verdict] = found.conjectures
    assert (verdict.status, found.ok, found.theorems) == ("refuted", False, ())
    return verdict.message


@pytest.fixture
def brief(monkeypatch):
    for name, value in {"INSTANCES": 40, "MAX_DRAWS": 200, "CLIMBS": 2, "STEPS_PER_CLIMB": 10}.items():
        monkeypatch.setattr(conjectures, name, value)


def test_a_constant_that_is_too_good_is_refuted_at_the_smallest_instance():
    wrong = Sum(gap(i) * exp(-m * gap(i) ** 2 / 2), (i, 1, k))
    message = refutation(lib.etc_regret.given, Regret(n) <= m * Sum(gap(i), (i, 1, k)) + (n - m * k) * wrong)
    place, regret, bound = message.splitlines()
    assert place == "false at m = 1, n = 3; 2 Gaussian arms with means 0, -3 and σ = 1"
    assert float(regret.split(" = ")[-1]) == pytest.approx(3 + 3 * float(mpmath.ncdf(-3 / mpmath.sqrt(2))), rel=1e-9)
    assert float(bound.split(" = ")[-1]) == pytest.approx(3 + 3 * float(mpmath.exp(-4.5)), rel=1e-9)


def test_an_excess_hidden_beyond_fifty_digits_is_found():
    bound = m * Delta + (n - 2 * m) * Delta * exp(-m * Delta**2 / Rational(39, 10))
    assert "the first less the second = 1.49e-69" in refutation(lib.etc_two_arm.given, Regret(n) <= bound)


def test_a_bound_that_fails_only_near_the_worst_gap_is_refuted():
    assert "Δ = 0." in refutation(lib.etc_worst_case.given, Regret(n) <= Delta + Rational(3, 2) * sqrt(n))


def test_the_misprinted_hypothesis_on_m_is_refuted():
    given = [BestArm(), IndependentRewards(), SubgaussianRewards(1), ETC(m), m >= 1, m <= n * k]
    assert "m = 1, n = 1" in refutation(given, lib.etc_regret.claim)


def test_a_bound_that_holds_for_gaussians_is_refuted_by_a_coin():
    message = refutation(lib.subgaussian_tail.given, P(X >= eps) <= lib.subgaussian_tail.bound / 2)
    assert "X = 1 with probability 0.5, else -1\nP(X ≥ ε) = 0.5\n" in message


def test_a_users_own_names_are_understood():
    W = variables("W", random=True, indices=1)
    size, j = variables("size j", integer=True)
    centre, r = variables("centre r")
    given = [size >= 1, r > 0, lib.Independent(W, size), ForAll((j, 1, size), lib.Subgaussian(W(j) - centre, 3))]
    assert "size = 1" in refutation(given, P(lib.sample_mean(W, size) - centre > r) <= exp(-size * r**2 / 9))


def test_other_shapes_are_refuted():
    assert refutation(
        lib.mean_upper_tail.given, P(Abs(lib.sample_mean(Xs, n) - mu) >= eps) <= lib.mean_upper_tail.bound
    )
    assert refutation([*lib.etc_regret.given, k >= 2], ForAll((i, 1, k), E(pulls(i, n)) <= n / 2))
    assert "ETC with" in refutation([BestArm(), lib.Policy(n), n >= 1], Regret(n) <= sqrt(n))


def test_a_spoiled_lemma_is_refuted():
    assert "with probability 0.5" in refutation(lib.hoeffding_lemma.given, lib.Subgaussian(X - E(X), (b - a) / 3))
    assert "Gaussian" in refutation(lib.expected_maximum.given, E(Y) <= lib.expected_maximum.bound * 3 / 4)


def test_a_gap_that_a_hypothesis_sets_is_used():
    given = [*lib.etc_two_arm.given, Eq(Delta, 3 / sqrt(n)), n >= 50]
    assert "n = 100, Δ = 0.3;" in refutation(given, Regret(n) <= sqrt(n))


def test_a_count_is_shrunk_to_the_first_that_fails():
    assert refutation([n >= 1], Sum(1 / i, (i, 1, n)) <= 4) == "false at n = 31\n∑[i=1..n] 1/i = 4.027245195"


def test_arithmetic_is_refuted_even_between_round_numbers():
    assert refutation([x > 0], log(x) <= x / 3).startswith("false at x = 2\n")
    assert refutation([x > 0], log(x) <= Rational(367879, 10**6) * x)


def test_a_true_conjecture_stays_open_and_says_what_was_tried(brief):
    found = tried(lib.etc_two_arm.given, lib.etc_two_arm.claim)
    assert (found.ok, found.conjectures[0].status) == (True, "open")
    assert "no counterexample in" in found.conjectures[0].message
    assert "proved" not in str(found)


def topic_case(topic):
    by_default = topic.name in ("sums", "expectation", "subgaussian", "etc", "tuning", "hoeffding", "concentration")
    return pytest.param(topic, id=topic.name, marks=() if by_default else pytest.mark.exhaustive)


@pytest.mark.parametrize("topic", [*map(topic_case, load_library())])
def test_no_statement_of_the_library_is_refuted(topic, brief, monkeypatch):
    monkeypatch.setattr(conjectures, "_by_arithmetic", lambda *_: None)
    for theorem in topic.theorems:
        verdict, checks = conjectures.attack(theorem)
        assert verdict.status == "open", verdict
        assert all(check.ok for check in checks)


OtherMeans = variables("nu", indices=1)
Tame = define("Tame", [X], ForAll(x, P(X >= x) <= exp(-x)))


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([Tame(X), eps > 0], P(X >= eps) <= exp(-eps)),
        ([lib.IsMaximum(Y, Xs, n + 1), lib.IsMaximum(Y, Xs, n), n >= 1], E(Y) <= -1),
        ([~lib.Independent(Xs, n)], P(Xs(1) >= 0) <= 0),
        ([ETC(m), ETC(m + 1), BestArm(), m >= 1], Regret(n) <= 0),
        ([ETC(m), ~IndependentRewards(), BestArm(), m >= 1], Regret(n) <= 0),
        ([ETC(m), SubgaussianRewards(1, mu=OtherMeans), BestArm(), m >= 1], Regret(n) <= 0),
        ([ETC(m), lib.UCB(1 / n**2), BestArm(), m >= 1], Regret(n) <= 0),
        ([*lib.mean_upper_tail.given, Eq(P(Eq(Xs(1), Xs(2))), 1)], P(Xs(1) >= mu) <= 0),
    ],
)
def test_a_hypothesis_that_is_not_certainly_met_refutes_nothing(given, claim, brief):
    [verdict] = tried(given, claim).conjectures
    assert verdict.status == "open"
    assert verdict.message.startswith("not tried: ")


def test_a_refuted_conjecture_makes_the_command_fail(capsys, written):
    status, out, _ = run(capsys, "verify", written("@conjecture(given=[x > 0], claim=x * x > 1)\ndef guess(): ..."))
    assert (status, out.splitlines()[-1]) == (1, "FAILED: 1 conjecture refuted")
