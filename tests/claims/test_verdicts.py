"""What each verdict says, from Python and from the command."""

import json
from functools import partial

import pytest
import sympy

import proofs
from tests.commands import run

x, y = sympy.symbols("x y")
check = partial(proofs.check, timeout=60)  # So that a busy machine gets the same verdicts.


def test_only_a_proved_verdict_is_true():
    assert check("x^2 >= 0")
    assert not check("x^2 > 0")


def test_a_refutation_shows_the_point_and_both_sides():
    verdict = check("n^2 <= 2^n", "n >= 2", "n")
    assert verdict.witness == {"n": "3"}
    assert verdict.explanation == "At n = 3, the claim is false: the left side is 9 and the right side is 8."


def test_a_chain_names_the_link_that_fails():
    assert "the link x² < x is false" in check("0 <= x^2 < x <= 1", "0 < x <= 1").explanation


def test_a_witness_keeps_the_users_names_and_may_be_irrational():
    assert check("eps < 1", ["eps^2 = 2", "eps > 0"]).witness == {"eps": "sqrt(2)"}


@pytest.mark.parametrize(
    ("claim", "point", "term"),
    [("x/x = 1", "0", "1/x"), ("0*log(x^2) = 0", "0", "log(x²)"), ("1/(exp(x) - 3) != 0", "log(3)", "1/(exp(x) − 3)")],
)
def test_an_undefined_claim_shows_the_point_and_the_term(claim, point, term):
    verdict = check(claim)
    assert (verdict.status, verdict.witness) == ("undefined", {"x": point})
    assert f"{term} is undefined" in verdict.explanation


def test_a_term_need_be_defined_only_where_it_matters():
    assert check("x = 0 or x/x = 1")
    assert check("x > 0", "log(x) > -5")


@pytest.mark.parametrize("given", ["n > 0 and n < 1", "2n = 1", "sqrt(n) < 0", "1/(n - n) > 0"])
def test_contradictory_givens_are_vacuous(given):
    assert check("n > 5", given, "n").status == "vacuous"


def test_givens_whose_only_point_has_no_formula_are_not_taken_for_vacuous():
    assert check("x > 0", ["x + exp(x) = 2", "x > 1/4"])


def test_a_tower_of_powers_is_never_written_out():
    assert "4.28125e+369693099" in check("9**9**9 < 1").explanation


def test_a_counterexample_may_lie_just_before_a_far_jump():
    t = int(check("2^floor(log2(t)) > t/1.9999", "t >= 1", "t").witness["t"])
    assert 19_999 * 2 ** (t.bit_length() - 1) <= 10_000 * t


def test_a_counterexample_may_lie_beyond_every_numeral():
    assert check("log(log(x)) <= 100", "x >= 16").witness == {"x": "10**(10**100)"}


def test_likely_slips_are_pointed_out():
    assert "N is declared an integer, but does not occur" in check("n^2 >= n", integers="N").explanation
    assert "e and π are the constants" in check("e^2 < 1", "e > 0").explanation


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("x <= 0", "not (x > 0)", "proved"),
        ("x < 0", "not (x > 0)", "refuted"),
        ("x > 0", "not (log(x) > 0)", "proved"),
        ("x > 0", "log(x) > 0 or x < 0", "refuted"),
        ("x != 0", "1/x > 0 => x > 5", "proved"),
        ("x >= 0", "log(x) > 0 <=> x > 1", "proved"),
        ("x > 0", "not (log(x) > 0 <=> x < 1)", "proved"),
        ("x > 0", "not (sqrt(x) >= 0)", "vacuous"),
        ("x > 0", "not (x + exp(x) != 2 or x < 1/4)", "proved"),
    ],
)
def test_a_comparison_among_the_givens_is_true_or_false_only_where_it_is_defined(claim, given, status):
    assert check(claim, given).status == status


def test_sympy_and_text_mix():
    assert check(x * y > 0, [x > 0, "y > x"]).read_as == "x·y > 0 given x > 0 and y > x"
    assert check(x**2 >= x, integers=[x])


def test_sympys_assumptions_become_givens():
    k = sympy.Symbol("k", integer=True, positive=True)
    verdict = check(k >= 2)
    assert (verdict.read_as, verdict.witness) == ("k ≥ 2 given k > 0 and k ∈ ℤ", {"k": "1"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((x / x >= 1,), "turned a statement into True"),
        ((x > 0, [x != 0]), "turned a statement into True"),
        ((x <= 0.5,), "float"),
        ((sympy.Symbol("z", odd=True) > 1,), "assumptions"),
        ((x > sympy.Symbol("x", positive=True),), "same name"),
        ((sympy.Sum(y, (y, 1, x)) > 0,), "must be a whole number"),
        ((None,), "not a sympy expression"),
        (("x > 0", (), "2"), "not a variable"),
        (("x > 0", (), (), 0), "timeout"),
        (("x > 0", (), (), float("nan")), "timeout"),
    ],
)
def test_bad_input_raises_with_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        proofs.check(*arguments)


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["-x^2 <= 0"], "proved", 0),
        (["n^2 >= n", "--integer", "n", "--given", "-3 < n"], "proved", 0),
        (["n^2 >= n"], "refuted", 1),
        (["x/x = 1"], "undefined", 1),
        (["x > 5", "--given", "x > 1", "--given", "x < 0"], "vacuous", 1),
        (["x < 0", "--given", "x + exp(x) = 2", "--timeout", "0.3"], "unknown", 3),
        (["x/2y > 0"], None, 2),
        (["x", ">", "0"], None, 2),
        (["x > 0", "--givn", "x > 1"], None, 2),
    ],
)
def test_the_command_prints_one_object_and_exits_with_its_status(capsys, arguments, status, code):
    exited, out, _ = run(capsys, "check", "--timeout", 60, *arguments, "--json")
    printed = json.loads(out)
    assert (printed.get("status"), exited) == (status, code)
    keys = {"status", "read_as", "witness", "explanation", "oracles", "best"}
    assert printed.keys() == (keys if status else {"error"})
