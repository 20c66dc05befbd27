from fractions import Fraction

import pytest
import sympy
from sympy import Abs, Eq, Lambda, Max, Ne, Piecewise, Product, Rational, Sum, exp, log, sqrt

from proofs import Always, E, Exists, ForAll, Indicator, P, define, variables
from proofs.kernel import terms
from proofs.kernel.sorts import INT, OUTCOME, REAL
from proofs.kernel.terms import Var
from proofs.language.constants import EXPECTATION
from proofs.language.from_sympy import to_statement, to_term, to_variable
from proofs.language.notation import StatementError
from proofs.language.to_sympy import to_sympy
from tests.axioms.model import Model, equal, mp

x, y = variables("x y")
i, j, n = variables("i j n", integer=True)
X, B, C = variables("X", random=True), *variables("B C", event=True)
f, h = variables("f", indices=1), variables("h", indices=2)

VALUES = {x: Rational(3, 2), y: Rational(-2, 5), n: 4}
POINT = {to_variable(symbol): Model().value(to_term(value), {}) for symbol, value in VALUES.items()}


@pytest.mark.parametrize(
    "expr",
    [
        -3 * x**2 / (4 * y * n) - y / 7,
        x ** Rational(-3, 2) + x ** Rational(2, 3) + 2**y + y**n + y ** (n + 1) + x**-1001,
        1 / y + 1 / sqrt(x) + sympy.E * sympy.pi,
        log(x, 2) + sympy.floor(y) + sympy.ceiling(y) + Abs(y) + Abs(exp(y)),
        Max(x, y, n) - sympy.Min(x, y, n),
        sympy.cosh(y) + 2 * sympy.sinh(y) + 4 * sympy.tanh(y) + sympy.LambertW(x),
        Piecewise((1, x < 0), (2, (y < 0) & Ne(x, y)), (3, x > 0), (4, True)),
        Piecewise((1, sympy.Implies(x > 0, y >= 0) | Eq(x, y)), (2, True)),
        Sum(j, (j, 1, n)),
        Sum(j**2 * x, (j, -2, n)),
        Sum(i * j**2, (i, j, n), (j, 0, n)),
        Product(x + j, (j, 2, n)),
    ],
    ids=str,
)
def test_translation_keeps_the_value_both_ways(expr):
    term = to_term(expr)
    expected = mp.mpf(expr.subs(VALUES).doit().evalf(60))
    assert equal(Model().value(term, POINT), expected)
    assert equal(Model().value(to_term(to_sympy(term)), POINT), expected)


@pytest.mark.parametrize(
    "expr",
    [
        P(X >= x) <= E(X) / x,
        E((X - E(X)) ** 2) >= 0,
        Always(ForAll((j, 1, n), f(j) <= X)),
        P(Exists((j, 1, n), f(j) <= X) & ~B) <= 1,
        ForAll(x, Sum(h(i, j), (j, 1, i), (i, 1, n)) <= x),
    ],
    ids=str,
)
def test_a_statement_comes_back_as_the_same_term(expr):
    assert to_term(to_sympy(term := to_statement(expr))) is term


def test_each_expectation_binds_its_own_outcome():
    point = {to_variable(X): [0, 4].__getitem__, to_variable(B): [True, False].__getitem__}
    model = Model(weights=[3, 1])
    assert model.value(to_term(E((X - E(X)) ** 2)), point) == 3
    assert model.value(to_term(P(X >= E(X))), point) == Fraction(1, 4)
    assert model.value(to_term(E(Indicator(B) + X)), point) == Fraction(7, 4)


def test_a_reversed_sum_is_empty_although_sympy_makes_it_negative():
    assert Sum(1, (j, 5, 1)).doit() == -3
    assert Model().value(to_term(Sum(1, (j, 5, 1))), {}) == 0


def test_the_identity_is_a_family():
    assert to_term(Lambda(j, j), REAL.of(INT)) is terms.Lambda(index := to_variable(j), index)


def test_sympy_is_not_shown_a_frozen_outcome():
    frozen = terms.Lambda(Var("other", OUTCOME), to_term(X))
    with pytest.raises(StatementError, match="treats as a constant"):
        to_sympy(EXPECTATION(frozen))


def mean(arm):
    return Sum(h(arm, j), (j, 1, n)) / n


MISTAKES = {
    "a float": (lambda: x <= 0.25, r"0.25 is a float.*write Rational\(1, 4\)"),
    "Python's 1/2": (lambda: x ** (1 / 2) >= 0, r"Python's 1/2.*write Rational\(1, 2\)"),
    "assumptions": (lambda: sympy.Symbol("z", positive=True) >= x, r'assumptions.*write variables\("z"\)'),
    "integer assumptions": (lambda: sympy.Symbol("z", integer=True) >= x, r'variables\("z", integer=True\)'),
    "==": (lambda: x == y, r"write Eq\(a, b\)"),
    "!=": (lambda: x != y, r"Ne\(a, b\)"),
    "== in an event": (lambda: P(X == 1) <= 1, r"write Eq\(a, b\)"),
    "a cancelled division": (lambda: Eq(x / x, 1), "turned a statement into True"),
    "Python's or": (lambda: P(B or C) <= 1, r"write &, \| or ~"),
    "Python's not": (lambda: not Always(X >= 0), r"write &, \| or ~"),
    "text": (lambda: "x >= 0", "not a sympy expression"),
    "a number": (lambda: x + 1, "not a statement"),
    "infinity": (lambda: Sum(f(j), (j, 1, sympy.oo)) <= 1, "Infinity is not part"),
    "another branch of W": (lambda: sympy.LambertW(x, -1) <= 0, "cannot read"),
    "an unknown function": (lambda: sympy.sin(x) <= 1, "sin is not part"),
    "sympy's own family": (lambda: sympy.Function("g")(j) <= 1, "indices=1"),
    "a missing case": (lambda: Piecewise((1, x > 0)) <= y, "needs a last case"),
    "a real index": (lambda: Sum(x, (x, 1, n)) <= y, "is an index"),
    "a real count": (lambda: Sum(f(j), (j, 1, log(n))) <= y, "round it with floor or ceiling"),
    "a missing index": (lambda: h(i) <= 1, "takes 2 argument"),
    "a real quantifier in an event": (lambda: P(ForAll(x, X >= x)) <= 1, "an event may hold only"),
    "an index captured under a sum": (lambda: Sum(mean(j), (j, 1, n)) <= 1, "also used outside it"),
    "an index captured under ForAll": (lambda: ForAll((j, 1, n), mean(j) <= 1), "also used outside it"),
    "an index captured beside itself": (lambda: mean(j) <= f(j), "also used outside it"),
    "an index captured in a definition": (lambda: define("captured", [h, j, n], mean(j)), "also used outside it"),
    "a range that holds its index": (lambda: ForAll((n, 1, n), f(n) <= 1), "depends on n"),
    "a variable named e": (lambda: variables("e") <= 2, "like the constant"),
    "a variable named pi": (lambda: variables("pi") <= 2, "like the constant"),
    "a formula as a name": (lambda: variables("x+1"), "cannot name variables"),
    "a loose variable in a definition": (lambda: define("loose", [x], x + y), "depends on y"),
    "a definition named like notation": (lambda: define("Indicator", [x], x + 1), "already defined"),
    "a definition named like a function": (lambda: define("exp", [x], x + 1), "already defined"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gets_its_message(name):
    statement, message = MISTAKES[name]
    with pytest.raises(StatementError, match=message):
        to_statement(statement())


def test_a_definition_that_is_changed_is_another_one():
    shifted = define("shifted", [x], x + y, context=[y])
    assert define("shifted", [x], x + y, context=[y]) is shifted
    changes = [([x], x - y, [y]), ([y], x + y, [x]), ([y, x], x + y, [])]
    others = [define("shifted", parameters, body, context=context) for parameters, body, context in changes]
    assert len({each._constant for each in (shifted, *others)}) == 4
    assert shifted(1) != others[0](1)
    assert [repr(shifted), repr(others[-1])] == ["shifted#1(x) := x + y", "shifted(y, x) := x + y"]
    assert define("shifted", [x], x + y, context=[y], doc="Again.").doc == "Again."
    assert repr(shifted) == "shifted(x) := x + y"
    with pytest.raises(StatementError, match="takes 1 argument"):
        shifted(1, 2)


def test_a_definition_does_not_capture_its_argument():
    row = define("row_total", [i], Sum(h(i, j), (j, 1, n)), context=[h, n])
    point = POINT | {to_variable(h): lambda i, j: i, to_variable(j): 7}
    assert Model().value(to_term(row(j)), point) == 28
