"""Theorems about exp, log, roots and rounding that need no calculus. Each is proved when first used."""

from fractions import Fraction
from functools import partial

from proofs.axioms import algebra
from proofs.kernel.terms import AND, EQ, LE, LT, OR, Term
from proofs.language.constants import EXP, FLOOR, INV, LAMBERT_W, LOG, SQRT, implies, over
from proofs.prover.core.lazy_facts import Lemma, Promise, axiom_at

HALF = Fraction(1, 2)

# The axioms' own instances.
inverse = partial(axiom_at, algebra.inverse)
square_root = partial(axiom_at, algebra.square_root)
exp_splits = partial(axiom_at, algebra.exp_of_sum)
exp_above_line = partial(axiom_at, algebra.exp_tangent)
exp_of_log = partial(axiom_at, algebra.logarithm)
floor_bounds = partial(axiom_at, algebra.floor)
lambert = partial(axiom_at, algebra.lambert_w)


def _both_signs(x: Term) -> list[Promise]:
    return [exp_zero(), exp_product(x, -x, 0), exp_above_line(x), exp_above_line(-x)]


# The order of exponentials.
exp_zero = Lemma(lambda: EQ(EXP(0), 1), lambda: [exp_splits(0, 0), exp_above_line(0)])
exp_product = Lemma(
    lambda x, y, z: implies(EQ(x + y, z), EQ(EXP(x) * EXP(y), EXP(z))), lambda x, y, z: [exp_splits(x, y)]
)
exp_positive = Lemma(lambda x: LT(0, EXP(x)), _both_signs)
exp_side_of_one = Lemma(lambda x: AND(EQ(LT(0, x), LT(1, EXP(x))), EQ(LT(x, 0), LT(EXP(x), 1))), _both_signs)
exp_order = Lemma(
    lambda x, y: AND(EQ(LT(x, y), LT(EXP(x), EXP(y))), EQ(LT(y, x), LT(EXP(y), EXP(x)))),
    lambda x, y: [exp_product(x, y - x, y), exp_positive(x), exp_side_of_one(y - x)],
)
exp_touches_line = Lemma(
    lambda x: OR(LT(1 + x, EXP(x)), AND(EQ(x, 0), EQ(EXP(x), 1))),
    lambda x: [exp_product(HALF * x, HALF * x, x), exp_above_line(HALF * x), exp_positive(x), exp_side_of_one(x)],
)
exp_above_tangent = Lemma(
    lambda x, y: LE(EXP(x) * (1 + y - x), EXP(y)),
    lambda x, y: [exp_product(x, y - x, y), exp_positive(x), exp_above_line(y - x)],
)

# New values of exp from known ones.
exp_of_sum = Lemma(
    lambda x, y, u, v: implies(EQ(EXP(x), u), EQ(EXP(y), v), EQ(EXP(x + y), u * v)),
    lambda x, y, u, v: [exp_splits(x, y)],
)
exp_of_negative = Lemma(
    lambda x, u: implies(EQ(EXP(x), u), EQ(EXP(-x), INV(u))),
    lambda x, u: [exp_zero(), exp_product(x, -x, 0), inverse(u)],
)
exp_of_half = Lemma(
    lambda x, u: implies(EQ(EXP(x), u), EQ(EXP(HALF * x), SQRT(u))),
    lambda x, u: [exp_product(HALF * x, HALF * x, x), exp_positive(HALF * x), square_root(u)],
)

# Logarithms.
log_of_exp = Lemma(
    lambda x, u: implies(EQ(EXP(x), u), EQ(LOG(u), x)),
    lambda x, u: [exp_positive(x), exp_of_log(u), exp_order(x, LOG(u))],
)
log_of_product = Lemma(
    lambda x, y: implies(LT(0, x), LT(0, y), EQ(LOG(x * y), LOG(x) + LOG(y))),
    lambda x, y: [exp_of_log(x), exp_of_log(y), exp_of_sum(LOG(x), LOG(y), x, y), log_of_exp(LOG(x) + LOG(y), x * y)],
)
log_of_quotient = Lemma(
    lambda x, y: implies(LT(0, x), LT(0, y), EQ(LOG(y), LOG(x * y) - LOG(x))), lambda x, y: [log_of_product(x, y)]
)
log_of_root = Lemma(
    lambda x: implies(LT(0, x), EQ(LOG(SQRT(x)), HALF * LOG(x))),
    lambda x: [exp_of_log(x), exp_of_half(LOG(x), x), log_of_exp(HALF * LOG(x), SQRT(x))],
)

# Roots.
root_nonnegative = Lemma(lambda x: implies(LE(0, x), LE(0, SQRT(x))), lambda x: [square_root(x)])
root_squared = Lemma(lambda x: implies(LE(0, x), EQ(SQRT(x) * SQRT(x), x)), lambda x: [square_root(x)])
root_of_square = Lemma(lambda x: implies(LE(0, x), EQ(SQRT(x * x), x)), lambda x: [square_root(x * x)])
root_of_product = Lemma(
    lambda x, y: implies(LE(0, x), LE(0, y), EQ(SQRT(x * y), SQRT(x) * SQRT(y))),
    lambda x, y: [square_root(x), square_root(y), square_root(x * y)],
)
root_of_quotient = Lemma(
    lambda x, y: implies(LT(0, x), LE(0, y), EQ(SQRT(y), over(SQRT(x * y), SQRT(x)))),
    lambda x, y: [root_of_product(x, y), root_squared(x), inverse(SQRT(x))],
)

# Integers.
floor_of_integer = Lemma(lambda i: EQ(FLOOR(i), i), lambda i: [floor_bounds(i)])
integer_gap = Lemma(lambda i, j: OR(LE(i, j), LE(j + 1, i)))

# Lambert's W.
lambert_of_nonnegative = Lemma(
    lambda x: implies(LE(0, x), AND(LE(0, LAMBERT_W(x)), EQ(LAMBERT_W(x) * EXP(LAMBERT_W(x)), x))),
    lambda x: [lambert(x), exp_positive(-1), exp_positive(LAMBERT_W(x))],
)
exp_of_lambert = Lemma(
    lambda x: implies(LT(0, x), EQ(EXP(LAMBERT_W(x)), over(x, LAMBERT_W(x)))),
    lambda x: [lambert_of_nonnegative(x), inverse(LAMBERT_W(x))],
)
