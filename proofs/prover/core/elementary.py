"""Theorems about exp, log, roots and rounding that need no calculus. Each is proved when first used."""

from fractions import Fraction

from proofs.axioms import algebra
from proofs.kernel.terms import AND, EQ, LE, LT, NOT, OR, Term
from proofs.language.constants import EXP, FLOOR, INV, LAMBERT_W, LOG, SQRT, implies
from proofs.prover.core.lazy_facts import Lemma, Promise, axiom_at, lemma

HALF = Fraction(1, 2)


@lemma(lambda: EQ(EXP(0), 1))
def exp_zero() -> list[Promise]:
    return [axiom_at(algebra.exp_of_sum, 0, 0), axiom_at(algebra.exp_tangent, 0)]


@lemma(lambda x, y, z: implies(EQ(x + y, z), EQ(EXP(x) * EXP(y), EXP(z))))
def exp_product(x: Term, y: Term, z: Term) -> list[Promise]:
    return [axiom_at(algebra.exp_of_sum, x, y)]


@lemma(lambda x: LE(1 + x, EXP(x)))
def exp_above_line(x: Term) -> list[Promise]:
    return [axiom_at(algebra.exp_tangent, x)]


@lemma(lambda x: LT(0, EXP(x)))
def exp_positive(x: Term) -> list[Promise]:
    return [exp_zero(), exp_product(x, -x, 0), exp_above_line(x), exp_above_line(-x)]


@lemma(lambda x: AND(EQ(LT(0, x), LT(1, EXP(x))), EQ(LT(x, 0), LT(EXP(x), 1))))
def exp_side_of_one(x: Term) -> list[Promise]:
    return [exp_zero(), exp_product(x, -x, 0), exp_above_line(x), exp_above_line(-x)]


@lemma(lambda x, y: AND(EQ(LT(x, y), LT(EXP(x), EXP(y))), EQ(LT(y, x), LT(EXP(y), EXP(x)))))
def exp_order(x: Term, y: Term) -> list[Promise]:
    return [exp_product(x, y - x, y), exp_positive(x), exp_side_of_one(y - x)]


@lemma(lambda x: OR(LT(1 + x, EXP(x)), AND(EQ(x, 0), EQ(EXP(x), 1))))
def exp_touches_line(x: Term) -> list[Promise]:
    return [exp_product(HALF * x, HALF * x, x), exp_above_line(HALF * x), exp_positive(x), exp_side_of_one(x)]


@lemma(lambda x, y: LE(EXP(x) * (1 + y - x), EXP(y)))
def exp_above_tangent(x: Term, y: Term) -> list[Promise]:
    """exp(y) is above the tangent at x."""
    return [exp_product(x, y - x, y), exp_positive(x), exp_above_line(y - x)]


@lemma(lambda x, y: OR(LT(EXP(x) * (1 + y - x), EXP(y)), AND(EQ(x, y), EQ(EXP(x), EXP(y)))))
def exp_touches_tangent(x: Term, y: Term) -> list[Promise]:
    return [exp_product(x, y - x, y), exp_positive(x), exp_touches_line(y - x)]


@lemma(lambda x, y, z: implies(LE(x, y), LE(y, z), LE(EXP(y) * (z - x), EXP(x) * (z - y) + EXP(z) * (y - x))))
def exp_below_chord(x: Term, y: Term, z: Term) -> list[Promise]:
    return [exp_above_tangent(y, x), exp_above_tangent(y, z)]


@lemma(lambda x, y, u, v: implies(EQ(EXP(x), u), EQ(EXP(y), v), EQ(EXP(x + y), u * v)))
def exp_of_sum(x: Term, y: Term, u: Term, v: Term) -> list[Promise]:
    return [axiom_at(algebra.exp_of_sum, x, y)]


@lemma(lambda x, u: implies(EQ(EXP(x), u), EQ(EXP(-x), INV(u))))
def exp_of_negative(x: Term, u: Term) -> list[Promise]:
    return [exp_zero(), exp_product(x, -x, 0), axiom_at(algebra.inverse, u)]


@lemma(lambda x, u: implies(EQ(EXP(x), u), EQ(EXP(HALF * x), SQRT(u))))
def exp_of_half(x: Term, u: Term) -> list[Promise]:
    return [exp_product(HALF * x, HALF * x, x), exp_positive(HALF * x), axiom_at(algebra.square_root, u)]


@lemma(lambda x: implies(LT(0, x), EQ(EXP(LOG(x)), x)))
def exp_of_log(x: Term) -> list[Promise]:
    return [axiom_at(algebra.logarithm, x)]


@lemma(lambda x, u: implies(EQ(EXP(x), u), EQ(LOG(u), x)))
def log_of_exp(x: Term, u: Term) -> list[Promise]:
    return [exp_positive(x), exp_of_log(u), exp_order(x, LOG(u))]


@lemma(lambda x: implies(LE(0, x), LE(0, SQRT(x))))
def root_nonnegative(x: Term) -> list[Promise]:
    return [axiom_at(algebra.square_root, x)]


@lemma(lambda x: implies(LE(0, x), EQ(SQRT(x) * SQRT(x), x)))
def root_squared(x: Term) -> list[Promise]:
    return [axiom_at(algebra.square_root, x)]


@lemma(lambda x: implies(LE(0, x), EQ(SQRT(x * x), x)))
def root_of_square(x: Term) -> list[Promise]:
    return [axiom_at(algebra.square_root, x * x)]


@lemma(lambda x, y: implies(LE(0, x), LE(0, y), EQ(SQRT(x * y), SQRT(x) * SQRT(y))))
def root_of_product(x: Term, y: Term) -> list[Promise]:
    return [axiom_at(algebra.square_root, value) for value in (x, y, x * y)]


@lemma(lambda x, y: implies(LT(0, x), LE(0, y), EQ(SQRT(y), SQRT(x * y) * INV(SQRT(x)))))
def root_of_quotient(x: Term, y: Term) -> list[Promise]:
    return [root_of_product(x, y), root_squared(x), axiom_at(algebra.inverse, SQRT(x))]


@lemma(lambda x: implies(NOT(EQ(x, 0)), EQ(x * INV(x), 1)))
def inverse(x: Term) -> list[Promise]:
    return [axiom_at(algebra.inverse, x)]


@lemma(lambda x: AND(LE(FLOOR(x), x), LT(x, FLOOR(x) + 1)))
def floor_bounds(x: Term) -> list[Promise]:
    return [axiom_at(algebra.floor, x)]


@lemma(lambda i: EQ(FLOOR(i), i))
def floor_of_integer(i: Term) -> list[Promise]:
    return [floor_bounds(i)]


integer_gap = Lemma(lambda i, j: OR(LE(i, j), LE(j + 1, i)))


@lemma(lambda x: implies(LE(-EXP(-1), x), AND(LE(-1, LAMBERT_W(x)), EQ(LAMBERT_W(x) * EXP(LAMBERT_W(x)), x))))
def lambert(x: Term) -> list[Promise]:
    return [axiom_at(algebra.lambert_w, x)]


@lemma(lambda x: implies(LE(0, x), AND(LE(0, LAMBERT_W(x)), EQ(LAMBERT_W(x) * EXP(LAMBERT_W(x)), x))))
def lambert_of_nonnegative(x: Term) -> list[Promise]:
    return [lambert(x), exp_positive(-1), exp_positive(LAMBERT_W(x))]
