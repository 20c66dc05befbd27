"""A best constant lies between two ordinary verdicts."""

import json
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import Verdict, check
from proofs.claims import best as search
from proofs.claims import checking
from proofs.language.evaluation import truth
from tests.cases import load
from tests.commands import run


def assert_brackets(best, side, value):
    proved, refuted, value = Fraction(best.proved), Fraction(best.refuted), Fraction(value)
    assert best.side == side
    assert refuted <= value <= proved if side == "least" else proved <= value <= refuted
    assert abs(proved - refuted) <= abs(value) / 1000


@pytest.mark.exhaustive
@pytest.mark.parametrize("case", load("best"), ids=lambda case: case["id"])
def test_a_labelled_constant_is_bracketed(case):
    best = check(case["claim"], case["given"], case["integers"], 300, best=case["constant"]).best
    if case["value"] is None:
        assert (best.side, best.proved) == (None, None)
        return
    assert_brackets(best, case["side"], case["value"])
    for value, status in ((best.proved, "proved"), (best.refuted, "refuted")):
        claim, *givens = (text.replace(best.name, f"({value})") for text in (case["claim"], *case["given"]))
        assert check(claim, givens, case["integers"], 120).status == status


@pytest.fixture
def planted(monkeypatch):
    """Decides claims without variables in this process. A glance sees no failure where its last given is false."""

    def decide(deadline, claim, glance, **options):
        status = "proved" if truth(claim.statement.term) else "refuted"
        is_hidden = claim.givens and not truth(claim.givens[-1].term) and 0 < glance <= search._GLANCE
        return Verdict("unknown" if is_hidden else status, str(claim), None, "")

    monkeypatch.setattr(checking, "decide_by", decide)


@pytest.mark.usefixtures("planted")
def test_a_threshold_of_any_size_is_bracketed():
    @settings(max_examples=60)
    @given(st.integers(-(10**7), 10**7).filter(bool), st.integers(-20, 4), st.sampled_from(["<", "<=", ">", ">="]))
    def brackets(digits, power, relation):
        value = digits * Fraction(10) ** power
        assert_brackets(
            check(f"C {relation} {value}", best="C").best, "least" if ">" in relation else "greatest", value
        )

    brackets()


@pytest.mark.usefixtures("planted")
@pytest.mark.parametrize("value", [-7, 0, 1, 2, 4, 11, 123_456_789])
def test_an_integer_constant_is_found_exactly(value):
    best = check(f"C >= {value}", integers="C", best="C").best
    assert (best.proved, best.refuted) == (str(value), str(value - 1))


@pytest.mark.usefixtures("planted")
def test_a_counterexample_that_the_glances_miss_moves_the_bracket():
    assert_brackets(check("C >= 7.77", "C < 5", best="C").best, "least", "7.77")


def test_a_value_that_cannot_be_proved_widens_the_bracket(monkeypatch):
    def decide(deadline, claim, glance, **options):
        value = claim.statement.sides[0].value
        return Verdict("refuted" if value < 3 else "proved" if value > 3.2 else "unknown", str(claim), None, "")

    monkeypatch.setattr(checking, "decide_by", decide)
    verdict = check("C >= 3", best="C")
    assert (verdict.best.proved, verdict.best.refuted) == ("3.29", "2.999")
    assert "At 3 it was neither proved nor refuted" in verdict.explanation


def test_a_round_value_is_tried_when_glances_are_slow_and_blind(monkeypatch):
    now = [0]

    def decide(deadline, claim, glance, **options):
        now[0] += 3
        value = claim.statement.sides[0].value
        status = "refuted" if value < (1.9 if glance else 2) else "unknown" if glance else "proved"
        return Verdict(status, str(claim), None, "")

    monkeypatch.setattr(checking, "decide_by", decide)
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    best = check("C >= 2", best="C").best
    assert (best.proved, best.refuted) == ("2", "1.999")


def test_the_command_gives_both_ends_of_a_constant_among_the_givens(capsys):
    arguments = ["n^2 >= 30n", "--given", "100 >= n >= n0", "--integer", "n, n0", "--best", "n0", "--json"]
    status, out, _ = run(capsys, "check", *arguments)
    printed = json.loads(out)
    assert (status, printed["status"]) == (0, "proved")
    assert printed["read_as"] == "n² ≥ 30·n given 100 ≥ n ≥ 30 and n ∈ ℤ"
    assert printed["best"] == {"name": "n0", "side": "least", "proved": "30", "refuted": "29"}


@pytest.mark.parametrize(("claim", "cause"), [("x <= C", "the claim fails"), ("C^2 >= 0", "no counterexample")])
def test_the_lack_of_a_best_constant_is_said(claim, cause, capsys):
    status, out, _ = run(capsys, "check", claim, "--best", "C", "--json")
    printed = json.loads(out)
    assert (status, printed["status"], printed["best"]["side"], printed["best"]["proved"]) == (3, "unknown", None, None)
    assert f"No best C was found: {cause}" in printed["explanation"]


def test_a_constant_may_be_a_sympy_symbol_and_the_proof_certified():
    x, c = sympy.symbols("x c")
    verdict = check(x**2 - 2 * x >= c, best=c, certify=True)
    assert (verdict.best.side, verdict.best.proved, verdict.oracles) == ("greatest", "-1", ())


@pytest.mark.parametrize("name", ["K", "", "x, C", "e", "2"])
def test_a_constant_must_be_one_variable_of_the_claim(name):
    with pytest.raises(ValueError, match="not one variable"):
        check("x <= C e", best=name)
