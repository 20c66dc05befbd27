import copy
import pickle
from fractions import Fraction

import pytest

from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL, KernelError
from proofs.kernel.terms import (
    ADD,
    EQ,
    IF,
    LE,
    MUL,
    POW,
    App,
    Const,
    Lambda,
    Number,
    Var,
    abstract,
    expanded,
    forall,
    substitute,
)
from proofs.language.constants import EXPECTATION, FLOOR, INTEGRABLE, SUM

x, y, z = map(Var, "xyz")
i, j, n = (Var(name, INT) for name in "ijn")
f, X, omega = Var("f", REAL.of(INT)), Var("X", REAL.of(OUTCOME)), Var("omega", OUTCOME)


def test_terms_are_equal_up_to_the_names_of_bound_variables():
    assert Lambda(x, ADD(x, z)) is Lambda(y, ADD(y, z))
    assert Lambda(x, ADD(x, z)) is not Lambda(z, ADD(z, z))
    assert abstract([x, y], x) is not abstract([x, y], y)
    assert SUM(n, f) is SUM(n, Lambda(j, f(j)))
    assert Var("n") is not n


def test_substitution_is_simultaneous():
    assert substitute(LE(x, y), {x: y, y: x}) is LE(y, x)


@pytest.mark.parametrize("name", ["x", "'0", "'1", "x#1"])
def test_substitution_captures_no_variable_whatever_its_name(name):
    outer = Var(name)
    assert substitute(abstract([x, z], ADD(MUL(x, z), y)), {y: outer}) is abstract([y, z], ADD(MUL(y, z), outer))


def test_substituting_a_function_reduces_under_binders():
    inner = Lambda(i, SUM(i, Lambda(j, MUL(i, j))))
    assert substitute(SUM(n, f), {f: inner}) is SUM(n, inner)
    assert substitute(SUM(n, Lambda(j, f(ADD(j, 1)))), {f: inner}) is SUM(n, Lambda(i, inner(ADD(i, 1))))


@pytest.mark.parametrize(
    ("term", "sort"),
    [
        (ADD(n, 1), INT),
        (ADD(n, x), REAL),
        (MUL(n, Fraction(1, 2)), REAL),
        (FLOOR(x), INT),
        (IF(LE(x, y), 1, 0), INT),
        (IF(LE(i, j), 1, x), REAL),
        (SUM(n, Lambda(j, j)), INT),
        (SUM(n, f), REAL),
        (EXPECTATION(Lambda(omega, Number(1))), REAL),
        (expanded(f), REAL.of(INT)),
    ],
)
def test_integers_are_inferred(term, sort):
    assert term.sort == sort


REFUSED = {
    "a float": lambda: Number(0.5),
    "a bool": lambda: Number(True),
    "a bound variable's name": lambda: Var("#1"),
    "a real index": lambda: f(x),
    "a real value for an integer": lambda: substitute(n, {n: x}),
    "too few arguments": lambda: ADD(x),
    "a statement as a number": lambda: ADD(LE(x, y), 1),
    "a number equal to a statement": lambda: EQ(x, LE(x, y)),
    "a function of integers for one of reals": lambda: EQ(Lambda(x, x), Lambda(j, j)),
    "a negative exponent": lambda: POW(x, -1),
    "a symbolic exponent": lambda: POW(x, n),
    "a constant made twice": lambda: Const("exp", REAL.of(REAL)),
    "a stranger as an argument": lambda: App(ADD, (x, object())),
    "a bound constant": lambda: Lambda(ADD, x),
    "a real quantifier in an event": lambda: IF(forall([x], LE(x, X(omega))), 1, 0),
    "an outcome quantifier in an event": lambda: IF(forall([omega], LE(x, X(omega))), 1, 0),
    "equal outcomes as an event": lambda: IF(EQ(omega, Var("other", OUTCOME)), 1, 0),
    "integrability as an event": lambda: IF(INTEGRABLE(X), 1, 0),
    "a real quantifier put into an event": lambda: Lambda(p := Var("p", BOOL), IF(p, 1, 0))(forall([x], LE(x, y))),
}


@pytest.mark.parametrize("name", REFUSED)
def test_ill_formed_terms_are_refused(name):
    with pytest.raises(KernelError):
        REFUSED[name]()


def test_an_event_may_quantify_over_integers():
    assert IF(forall([j], LE(f(j), X(omega))), 1, 0).sort == INT


@pytest.mark.parametrize("attack", [copy.copy, copy.deepcopy, pickle.dumps, lambda term: setattr(term, "sort", INT)])
def test_terms_are_sealed(attack):
    with pytest.raises(KernelError):
        attack(ADD(x, y))
