"""Bounds as numerical code, against the certified evaluator."""

import builtins
import functools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from sympy import Lambda, LambertW, Max, Piecewise, Product, Sum, ceiling, lambdify, pycode

from proofs import E, Indicator, P, Phi, conjecture, define, library, variables
from proofs.kernel.sorts import INT
from proofs.language import evaluation
from proofs.language.from_sympy import to_term, to_variable
from proofs.language.sequents import has_expectation
from proofs.verifying.loading import load_library

pytestmark = pytest.mark.filterwarnings("error")

x = variables("x")
j, n = variables("j n", integer=True)
f = variables("f", indices=1)
partial_sum = define("partial_sum", [f, n], Sum(f(j), (j, 1, n)))
Above = define("Above", [x], x > 1)
two = define("two", [], sympy.Integer(2))

BOUNDED = [  # A function of a sequence has no value to give.
    theorem
    for topic in load_library()
    for theorem in topic.theorems
    if (sides := theorem._sequent.sides()) and not any(sort.domain for v in sides[1].free for sort in v.sort.domain)
]
WHOLE = {"k": 3, "best": 1, "i": 2, "m": 4, "n": 17}
OWN = [
    Phi(x) + 1 / (1 - Phi(x)),
    ceiling(10 * LambertW(x)) + LambertW(n),
    Sum(f(j), (j, 1, ceiling(3 * x))) + f(ceiling(x)),
    Sum(j, (j, 1, 2 - n)) + Product(j + 1, (j, 1, 2 - n)),
    Sum(j * x, (j, 3, n)) + Sum(j, (j, n, 3)),
    Piecewise((x, Above(x)), (0, True)) - Indicator(Above(x) & (x < 2)) ** 2 / two(),
    1 / partial_sum(Lambda(j, j * x), n) ** 2,
    Sum(partial_sum(f, j), (j, 1, n)),
    Sum(partial_sum(Lambda(variables("i", integer=True), j), 3), (j, 1, n)),
    Max(x, partial_sum(f, n)),
]


def value(symbol, number):
    """A function for a family, and else a number."""
    variable = to_variable(symbol)
    if variable.sort.domain:
        return lambda *places: number(
            Fraction(ord(variable.name[0]), 99 + sum(rank * int(at) for rank, at in enumerate(places, 1)))
        )
    return (
        WHOLE.get(variable.name, 5)
        if variable.sort == INT
        else number(Fraction(4 + sum(map(ord, variable.name)) % 11, 8))
    )


def assert_right(bound):
    symbols = sorted(bound.free_symbols, key=str)
    right = float(evaluation.decimal(to_term(bound), {to_variable(s): value(s, Fraction) for s in symbols}, digits=20))
    values = {symbol.name: value(symbol, float) for symbol in symbols}
    for modules in ("math", "numpy", "mpmath"):
        assert float(lambdify(symbols, bound, modules)(*values.values())) == pytest.approx(right, rel=1e-11), modules
    assert lambdify(symbols, bound, "numpy", dummify=True)(*values.values()) == pytest.approx(right, rel=1e-11)
    modules = {"math": math, "mpmath": mpmath, "builtins": builtins, "functools": functools}
    assert eval(pycode(bound), modules | values) == pytest.approx(right, rel=1e-11)


@pytest.mark.parametrize("theorem", BOUNDED, ids=lambda theorem: theorem.name)
def test_every_bound_of_the_library(theorem):
    if not (theorem.bound.has(E, P) or has_expectation(to_term(theorem.bound))):
        return assert_right(theorem.bound)
    for printed in (pycode, lambda bound: lambdify([*bound.free_symbols], bound)):
        with pytest.raises(ValueError, match=r"^[EP]\(.* has no value"):
            printed(theorem.bound)
    return None


@pytest.mark.parametrize("bound", OWN, ids=str)
def test_a_users_bound(bound):
    assert_right(conjecture(claim=variables("y") <= bound)(lambda: None).bound)


def test_arrays_and_plain_names():
    regret = lambdify(sympy.symbols("m n Delta"), library.etc_two_arm.bound)(np.array([1, 10]), 100, 0.5)
    assert regret == pytest.approx([float(library.etc_two_arm.evaluate(m=m, n=100, Delta="0.5")) for m in (1, 10)])
    assert lambdify(x, Phi(x) + LambertW(x))(np.array([0, math.e])) == pytest.approx([0.5, 1.99671890418])


@pytest.mark.parametrize("modules", [None, "math", "numpy", "mpmath"])
def test_a_far_tail_of_phi_is_not_lost(modules):
    tails = lambdify(x, Phi(x), modules)(-30), lambdify(x, Phi(-x), modules)(30)
    assert [*map(float, tails)] == pytest.approx([4.906713927148e-198] * 2, rel=1e-9, abs=0)


def test_a_symbol_may_be_put_for_an_expectation():
    mean, a = library.markov.bound.as_numer_denom()
    assert lambdify([x, a], library.markov.bound.subs(mean, x))(3, 4) == 0.75


def test_what_sympy_could_print_stays_as_it_was():
    index = sympy.Symbol("i")
    assert pycode(Sum(index, (index, 1, 3))) == "(builtins.sum(i for i in range(1, 3+1)))"
    assert lambdify(x, LambertW(x), [{"LambertW": lambda _: 7}, "math"])(1) == 7
    assert lambdify(x, LambertW(x), "sympy")(x) == LambertW(x)
