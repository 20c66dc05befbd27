"""The methods for claims that are tight, on claims that need them and on their false neighbours."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.kernel.terms import Var
from proofs.language.constants import EXP
from proofs.prover import FULL
from proofs.prover.calculus.derivatives import slope
from proofs.prover.core.budget import Budget, Exhausted
from proofs.prover.numeric.turning_points import brackets
from tests.prover.test_methods import axioms_used

ENTROPY = "-p*log(p) - (1 - p)*log(1 - p)"

# In each of these the two sides touch, or come as near as one likes.
SHARP = {
    "an arch to infinity": ("Phi(-x) <= 2*exp(-x^2/2)/sqrt(2*pi)/(x + sqrt(x^2 + 8/pi))", "x >= 0"),
    "an arch to an undefined end": (f"{ENTROPY} <= 2*log(2)*sqrt(p*(1 - p))", "0 < p < 1"),
    "arches within arches, and a symmetry": ("(2*Phi(x) - 1)^2 <= 1 - exp(-2*x^2/pi)", "x^2 >= 0"),
    "an equation to solve": ("x*y <= x^p/p + y^q/q", "x > 0, y > 0, p > 1, 1/p + 1/q = 1"),
    "logarithms of both sides": ("(t + 1)^a - t^a <= a*t^(a - 1)", "t > 0, 0 < a < 1"),
    "squares of both sides": (
        "q - p <= sqrt(1 - exp(-p*log(p/q) - (1 - p)*log((1 - p)/(1 - q))))",
        "0 < p <= q, q < 1",
    ),
    "exponentials in two variables": (
        "(1 - exp(-x - y))/((x + y)*(1 - exp(-x))*(1 - exp(-y))) - 1/(x*y) <= 1/12",
        "x > 0, y > 0",
    ),
}
WITH_ROOM = {
    "a product as the variable": ("n*D^2*Phi(-D*sqrt(n)/2) <= 0.67", "n >= 1, D > 0"),
    "a bracket on a box": ("x*log(x) + y*log(y) + x*y >= -0.635", "0 < x <= 1, 0 < y <= 1"),
}


@pytest.mark.parametrize(
    ("claim", "known"),
    [
        ("2*exp(-2*ceil(log(2/d)/(2*r^2))*r^2) <= d", "0 < d < 1, r > 0"),
        ("c*x >= log(b*x)", "c > 0, b >= exp(1)*c, x = (log(b*exp(1)/c) + log(log(b/c)))/c"),
        SHARP["logarithms of both sides"],
        SHARP["an arch to infinity"],
    ],
)
def test_a_quick_claim_is_proved(claim, known):
    assert axioms_used(claim, [known], levels=[FULL]) is not None


@pytest.mark.exhaustive
@pytest.mark.parametrize(("claim", "known"), (SHARP | WITH_ROOM).values(), ids=SHARP | WITH_ROOM)
def test_a_tight_claim_is_proved(claim, known):
    assert axioms_used(claim, [known], levels=[FULL]) is not None


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["an arch to infinity", "an equation to solve", "logarithms of both sides"])
def test_a_sharp_claim_is_not_improved_by_what_floats_cannot_see(name):
    claim, known = SHARP[name]
    assert axioms_used(f"{claim} - 1e-30", [known], levels=[FULL]) is None


@pytest.mark.exhaustive
@settings(max_examples=8)
@given(st.integers(1, 4), st.integers(1, 3), st.integers(3, 6))
def test_a_maximum_with_no_closed_form_is_bounded_from_above_only(shift, power, digits):
    turn = mpmath.findroot(lambda x: power / x - 1 / (1 + shift * mpmath.exp(-x)), power + 1)
    below = int(turn**power / (shift + mpmath.exp(turn)) * 10**digits)
    for bound, is_true in ((below, False), (below + 2, True)):
        proof = axioms_used(f"(x^{power})/({shift} + exp(x)) <= {bound}/10^{digits}", ["x >= 0"], levels=[FULL])
        assert (proof is not None) == is_true


@pytest.mark.parametrize("room", ["0.1", "1e-4", "1e-9"])
def test_a_bracket_holds_the_turn_and_leaves_room(room):
    t = Var("t")
    body = EXP(t) + t * t - (Fraction("0.8271840261275") - Fraction(room))
    [bracket] = brackets(body, slope(body, t), t, np.linspace(-5, 5, 30))
    assert bracket.is_minimum
    assert bracket.low < -float(mpmath.lambertw(0.5).real) < bracket.high
    assert bracket.steepness * (bracket.high - bracket.low) < Fraction(room)


def test_no_bracket_where_the_function_touches_zero():
    t = Var("t")
    body = EXP(t) - 1 - t
    assert not list(brackets(body, slope(body, t), t, np.linspace(-5, 5, 30)))


def test_a_branch_cannot_spend_what_is_kept_from_it():
    budget = Budget(FULL, 100)
    with pytest.raises(Exhausted), budget.at_most(10):
        budget.spend(11)
    assert budget.work == 89
