"""Elementary theorems about exp and log, each proved from the axioms when first needed."""

from functools import cache

from proofs.axioms.algebra import exp_of_sum, exp_tangent
from proofs.kernel.rules import Fact, arithmetic
from proofs.kernel.terms import ADD, AND, EQ, IMPLIES, LE, LT, MUL, Var
from proofs.language.constants import EXP, conjunction, minus, negative
from proofs.tactics.logic import for_all, instance

x, y, z = Var("x"), Var("y"), Var("z")


@cache
def exp_zero() -> Fact:
    return arithmetic(EQ(EXP(0), 1), [instance(exp_of_sum, 0, 0), instance(exp_tangent, 0)])


@cache
def exp_product() -> Fact:
    claim = IMPLIES(EQ(ADD(x, y), z), EQ(MUL(EXP(x), EXP(y)), EXP(z)))
    return for_all([x, y, z], arithmetic(claim, [instance(exp_of_sum, x, y)]))


@cache
def exp_positive() -> Fact:
    """exp(x) > 0, and it lies on the side of 1 that x does of 0."""
    known = [exp_zero(), instance(exp_product(), x, negative(x), 0)]
    known += [instance(exp_tangent, x), instance(exp_tangent, negative(x))]
    claim = conjunction([LT(0, EXP(x)), EQ(LT(0, x), LT(1, EXP(x))), EQ(LT(x, 0), LT(EXP(x), 1))])
    return for_all([x], arithmetic(claim, known))


@cache
def exp_order() -> Fact:
    gap = minus(y, x)
    known = [instance(exp_product(), x, gap, y), instance(exp_positive(), x), instance(exp_positive(), gap)]
    claim = AND(EQ(LT(x, y), LT(EXP(x), EXP(y))), EQ(LT(y, x), LT(EXP(y), EXP(x))))
    return for_all([x, y], arithmetic(claim, known))


@cache
def exp_above_tangent() -> Fact:
    """exp(y) is above the tangent at x."""
    gap = minus(y, x)
    known = [instance(exp_product(), x, gap, y), instance(exp_positive(), x), instance(exp_tangent, gap)]
    return for_all([x, y], arithmetic(LE(MUL(EXP(x), ADD(1, gap)), EXP(y)), known))
