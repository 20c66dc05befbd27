"""Derivatives, π and the standard normal distribution function Φ.

Each rule is stated at a point. The rules for inv, log and sqrt hold only where the function is specified on a whole
neighbourhood of that point.
"""

from fractions import Fraction

from proofs.kernel.rules import Fact, axiom
from proofs.kernel.sorts import REAL
from proofs.kernel.terms import ADD, AND, EQ, IMPLIES, LE, LT, MUL, NOT, Lambda, Number, Term, Var, forall
from proofs.language.constants import EXP, INV, LOG, PHI, PI, SQRT, minus, negative, over
from proofs.language.constants import HAS_DERIVATIVE as D

a, b, c, t, x = (Var(name) for name in "abctx")
f, g = (Var(name, REAL.of(REAL)) for name in "fg")


def density(point: Term) -> Term:
    """The standard normal density."""
    return over(EXP(MUL(Fraction(-1, 2), MUL(point, point))), SQRT(MUL(2, PI)))


def _rule(name: str, inner: Term, body: Term, slope: Term) -> Fact:
    """If f′(x) = a and g′(inner) = b, then λt. body has this slope at x."""
    return axiom(
        name, forall([x, a, b, f, g], IMPLIES(D(f, x, a), IMPLIES(D(g, inner, b), D(Lambda(t, body), x, slope))))
    )


derivative_of_constant = axiom("derivative_of_constant", forall([c, x], D(Lambda(t, c), x, 0)))
derivative_of_identity = axiom("derivative_of_identity", forall([x], D(Lambda(t, t), x, 1)))
sum_rule = _rule("sum_rule", x, ADD(f(t), g(t)), ADD(a, b))
product_rule = _rule("product_rule", x, MUL(f(t), g(t)), ADD(MUL(a, g(x)), MUL(f(x), b)))
chain_rule = _rule("chain_rule", f(x), g(f(t)), MUL(b, a))

derivative_of_exp = axiom("derivative_of_exp", forall([x], D(EXP, x, EXP(x))))
derivative_of_inverse = axiom(
    "derivative_of_inverse", forall([x], IMPLIES(NOT(EQ(x, 0)), D(INV, x, negative(MUL(INV(x), INV(x))))))
)
derivative_of_log = axiom("derivative_of_log", forall([x], IMPLIES(LT(0, x), D(LOG, x, INV(x)))))
derivative_of_sqrt = axiom("derivative_of_sqrt", forall([x], IMPLIES(LT(0, x), D(SQRT, x, INV(MUL(2, SQRT(x)))))))
derivative_of_phi = axiom("derivative_of_phi", forall([x], D(PHI, x, density(x))))

# "Some x" is written "not for all x, not".
_differentiable = forall([x], IMPLIES(AND(LE(a, x), LE(x, b)), D(f, x, g(x))))
_nowhere = forall([x], IMPLIES(AND(LT(a, x), LT(x, b)), NOT(EQ(minus(f(b), f(a)), MUL(g(x), minus(b, a))))))
mean_value = axiom("mean_value", forall([f, g, a, b], IMPLIES(AND(LT(a, b), _differentiable), NOT(_nowhere))))

phi_symmetry = axiom("phi_symmetry", forall([x], EQ(ADD(PHI(x), PHI(negative(x))), 1)))
phi_supremum = axiom("phi_supremum", forall([c], EQ(forall([x], LE(PHI(x), c)), LE(1, c))))

_digits = Fraction("3.14159265358979323846")
pi_digits = axiom("pi_digits", AND(LT(Number(_digits), PI), LT(PI, _digits + Fraction(1, 10**20))))

AXIOMS = (
    derivative_of_constant,
    derivative_of_identity,
    sum_rule,
    product_rule,
    chain_rule,
    derivative_of_exp,
    derivative_of_inverse,
    derivative_of_log,
    derivative_of_sqrt,
    derivative_of_phi,
    mean_value,
    phi_symmetry,
    phi_supremum,
    pi_digits,
)
