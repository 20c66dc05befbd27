"""The constants of the logic, beyond the kernel's own arithmetic.

All are total. Outside its domain a function's value is unspecified, and the axioms say nothing about it.
"""

from fractions import Fraction
from functools import reduce

from proofs.kernel.rules import define
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL
from proofs.kernel.terms import ADD, AND, EQ, IF, IMPLIES, LT, MUL, TRUE, Const, Number, Term, Var

INV, SQRT, EXP, LOG, LAMBERT_W, PHI = (
    Const(name, REAL.of(REAL)) for name in ("inv", "sqrt", "exp", "log", "LambertW", "Phi")
)
FLOOR = Const("floor", INT.of(REAL))
PI = Const("pi", REAL)
HAS_DERIVATIVE = Const("HasDerivative", BOOL.of(REAL.of(REAL), REAL, REAL))  # f is differentiable at x, and f′(x) = d.

# SUM(n, f) is f(1) + … + f(n).
SUM, PRODUCT = (Const(name, REAL.of(INT, REAL.of(INT)), keeps_integers=True) for name in ("Sum", "Product"))
EXPECTATION = Const("E", REAL.of(REAL.of(OUTCOME)))
INTEGRABLE = Const("Integrable", BOOL.of(REAL.of(OUTCOME)))


def negative(term: Term) -> Term:
    return Number(-term.value) if isinstance(term, Number) else MUL(-1, term)


def minus(left: Term, right: Term) -> Term:
    return ADD(left, negative(right))


def over(top: Term, bottom: Term) -> Term:
    return MUL(top, INV(bottom))


def total(terms: list[Term]) -> Term:
    return reduce(ADD, terms) if terms else Number(0)


def product(terms: list[Term]) -> Term:
    return reduce(MUL, terms) if terms else Number(1)


def conjunction(terms: list[Term]) -> Term:
    return reduce(AND, terms) if terms else TRUE


def implies(*parts: Term) -> Term:
    """The last part follows from the others."""
    return reduce(lambda rest, premise: IMPLIES(premise, rest), reversed(parts))


def is_whole(term: Term) -> Term:
    return EQ(FLOOR(term), term)


_x, _y, _half = Var("x"), Var("y"), Fraction(1, 2)

CEILING = define("ceiling", [_x], negative(FLOOR(negative(_x))))

# x^y for any exponent, where x > 0, or x = 0 and y ≥ 0 (with 0^0 = 1), or x < 0 and y is whole.
POWER = define(
    "power",
    [_x, _y],
    IF(
        LT(0, _x),
        EXP(MUL(_y, LOG(_x))),
        IF(
            EQ(_x, 0),
            IF(EQ(_y, 0), 1, 0),
            MUL(IF(is_whole(MUL(_half, _y)), 1, -1), EXP(MUL(_y, LOG(negative(_x))))),
        ),
    ),
)
