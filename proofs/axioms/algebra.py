"""Real functions, the integers, and finite sums and products."""

from proofs.kernel.rules import Fact, axiom
from proofs.kernel.sorts import BOOL, INT, REAL
from proofs.kernel.terms import ADD, AND, EQ, IF, IMPLIES, LE, LT, MUL, NOT, Const, Var, forall
from proofs.language.constants import EXP, FLOOR, INV, LAMBERT_W, LOG, PRODUCT, SQRT, SUM, negative

x, y, n = Var("x"), Var("y"), Var("n", INT)
f, Q = Var("f", REAL.of(INT)), Var("Q", BOOL.of(INT))

inverse = axiom("inverse", forall([x], IMPLIES(NOT(EQ(x, 0)), EQ(MUL(x, INV(x)), 1))))
square_root = axiom("square_root", forall([x], IMPLIES(LE(0, x), AND(LE(0, SQRT(x)), EQ(MUL(SQRT(x), SQRT(x)), x)))))
exp_of_sum = axiom("exp_of_sum", forall([x, y], EQ(EXP(ADD(x, y)), MUL(EXP(x), EXP(y)))))
exp_tangent = axiom("exp_tangent", forall([x], LE(ADD(1, x), EXP(x))))
logarithm = axiom("logarithm", forall([x], IMPLIES(LT(0, x), EQ(EXP(LOG(x)), x))))
floor = axiom("floor", forall([x], AND(LE(FLOOR(x), x), LT(x, ADD(FLOOR(x), 1)))))
lambert_w = axiom(
    "lambert_w",
    forall(
        [x], IMPLIES(LE(negative(EXP(-1)), x), AND(LE(-1, LAMBERT_W(x)), EQ(MUL(LAMBERT_W(x), EXP(LAMBERT_W(x))), x)))
    ),
)

# For n ≤ 0 the step has no induction hypothesis, so it holds the base case.
induction = axiom(
    "induction", forall([Q], IMPLIES(forall([n], IMPLIES(IMPLIES(LE(1, n), Q(ADD(n, -1))), Q(n))), forall([n], Q(n))))
)


def _recursion(name: str, fold: Const, operation: Const, empty: int) -> Fact:
    return axiom(name, forall([n, f], EQ(fold(n, f), IF(LE(1, n), operation(fold(ADD(n, -1), f), f(n)), empty))))


sum_recursion = _recursion("sum_recursion", SUM, ADD, 0)
product_recursion = _recursion("product_recursion", PRODUCT, MUL, 1)

AXIOMS = (
    inverse,
    square_root,
    exp_of_sum,
    exp_tangent,
    logarithm,
    floor,
    lambert_w,
    induction,
    sum_recursion,
    product_recursion,
)
