import pytest

from proofs.kernel.terms import Var
from proofs.language.evaluation import ball
from proofs.language.parsing import parse_claim
from proofs.language.structure import arguments
from proofs.prover.algebra.solving import isolated, solutions

x, y = Var("x"), Var("y")


def sides(equation):
    return arguments(parse_claim(equation).statement.term)


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        ("3*x + y = x", [-1]),
        ("x^2 + y*x = 8", [-4, 2]),
        ("x/(1 + x) = 1/y", [1]),
        ("abs(x - y) = 1", [1, 3]),
        ("x^3 = y*x^(3/2)", [2 ** (2 / 3)]),
        ("log(x)^2 + log(x) = y", [0.135335283, 2.718281828]),
        ("x*exp(x) = y", [0.852605502]),
        ("LambertW(x) = y", [14.778112198]),
        ("exp(x) = 0", []),
        ("x + exp(x) = y", []),
        ("max(x, x^2) = y", []),
        ("x + (x + y)^200 = 1", []),
    ],
)
def test_solutions(equation, expected):
    found = [float(ball(value, {y: 2})) for value in solutions(*sides(equation), x)]
    assert sorted(found) == pytest.approx(expected)


def test_only_a_constant_slope_isolates_an_unknown():
    left, right = sides("2*x + y^2 + y*z = 1")
    [(unknown, value)] = isolated(left - right).items()
    assert unknown is x
    assert ball(value, {y: 2, Var("z"): 3}) == -4.5
