"""Textbook bounds on exp and Φ, which the search proves for itself when it first needs them."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from proofs.axioms import calculus
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import AND, EQ, LE, LT, MUL, POW, Number, Term, Var
from proofs.language.constants import EXP, INV, PHI, PI, SQRT, over, total
from proofs.prover.calculus.derivatives import differentiable, increases, slope, without_powers
from proofs.prover.core import laws
from proofs.prover.core.budget import APPROXIMATE, CALCULUS, ELEMENTARY, FULL, Budget
from proofs.prover.core.elementary import HALF
from proofs.prover.core.lazy_facts import Lemma, Promise, axiom_at, consequence, implies, kept, lemma, supposed

_t = Var("t")


def _found(claim: Term, level: int, *reasons: Promise) -> Promise:
    from proofs.prover.strategy import search  # The search in turn uses these bounds.

    if proof := search(claim, reasons, Budget(level, 10_000)):
        return proof
    raise KernelError("a textbook bound could not be proved")


def _bound(level: int, statement: Callable[[Term], Term]) -> Lemma:
    return lemma(statement)(lambda x: [_found(statement(x), level - 1)])


def _crossing(difference: Callable[[Term], Term]) -> Lemma:
    """A difference that has the sign of x."""
    return _bound(
        APPROXIMATE,
        lambda x: AND(implies(LE(0, x), LE(0, difference(x))), implies(LE(x, 0), LE(difference(x), 0))),
    )


# With what each costs the solver. At x = log y they are bounds on the logarithm.
EXPONENTIAL = (
    (_crossing(lambda x: 2 * EXP(x) - (2 + 2 * x + x * x)), 2),
    (_crossing(lambda x: 2 + x - (2 - x) * EXP(x)), 2),
    (_crossing(lambda x: EXP(x) * EXP(x) - 1 - 2 * x * EXP(x)), 2.5),
    (_bound(APPROXIMATE, lambda x: LE(6 + 6 * x + 3 * x * x + x * x * x, 6 * EXP(x))), 3),
    (_bound(APPROXIMATE, lambda x: LE((6 - 2 * x) * EXP(x), 6 + 4 * x + x * x)), 3),
    (_bound(APPROXIMATE, lambda x: LE(x * (4 * EXP(x) + 2), (EXP(x) - 1) * (EXP(x) + 5))), 3),
    (_crossing(lambda x: (12 - 6 * x + x * x) * EXP(x) - (12 + 6 * x + x * x)), 3.5),
)


@lemma(lambda x: EQ(PHI(x), 1 - PHI(-x)))
def phi_reflected(x: Term) -> list[Promise]:
    return [axiom_at(calculus.phi_symmetry, x)]


@lemma(lambda x, y: implies(LT(x, y), LT(PHI(x), PHI(y))))
def _phi_increases(x: Term, y: Term) -> list[Promise]:
    derivative, sign = axiom_at(calculus.derivative_of_phi, _t), _found(LT(0, calculus.density(_t)), ELEMENTARY)
    return [increases(x, y, _t, supposed(LT(x, y)), derivative, sign).discharging(LT(x, y))]


@lemma(lambda x, y: AND(EQ(LT(x, y), LT(PHI(x), PHI(y))), EQ(LT(y, x), LT(PHI(y), PHI(x)))))
def phi_order(x: Term, y: Term) -> list[Promise]:
    return [_phi_increases(x, y), _phi_increases(y, x), laws.inside(PHI, supposed(EQ(x, y))).discharging(EQ(x, y))]


@lemma(lambda x: AND(LT(0, PHI(x)), LT(PHI(x), 1)))
def phi_range(x: Term) -> list[Promise]:
    at_most_one = laws.backwards(axiom_at(calculus.phi_supremum, 1), consequence(LE(1, 1)))
    return [phi_reflected(x), *(part for y in (x, -x) for part in (at_most_one.at(y + 1), phi_order(y, y + 1)))]


@lemma(lambda x: EQ(LE(0, x), LE(HALF, PHI(x))))
def _phi_side(x: Term) -> list[Promise]:
    return [phi_reflected(x), phi_order(x, -x)]


@lemma(lambda x: implies(LT(0, x), LE(PHI(-x), INV(x))))
def _tail_vanishes(x: Term) -> list[Promise]:
    """1/x − Φ(−x) decreases, so if it were negative then Φ would stay away from 1."""
    positive, ceiling = supposed(LT(0, x)), 1 + INV(x) - PHI(-x)
    decreases = _found(implies(LT(0, x), LT(x, _t), LE(INV(_t) - PHI(-_t), INV(x) - PHI(-x))), CALCULUS)
    signs = [_found(implies(LT(0, y), LT(0, INV(y))), ELEMENTARY) for y in (x, _t)]
    reasons = [positive, decreases, *signs, phi_order(x, _t), phi_reflected(x), phi_reflected(_t)]
    everywhere = consequence(LE(PHI(_t), ceiling), *reasons).for_all(_t)
    return [laws.forwards(axiom_at(calculus.phi_supremum, ceiling), everywhere).discharging(LT(0, x))]


def _tail(claim: Callable[[Term], Term]) -> Lemma:
    return _bound(FULL, lambda x: implies(LE(0, x), claim(x)))


# With what each costs the solver, and the level that offers it.
NORMAL = (
    (_phi_side, 1, ELEMENTARY),
    (_tail_vanishes, 1.5, APPROXIMATE),
    (_tail(lambda x: LE(PHI(-x), HALF * EXP(-HALF * x * x))), 2, FULL),
    (_tail(lambda x: LE(x * PHI(-x), calculus.density(x))), 3, FULL),
    (_tail(lambda x: LE(x * calculus.density(x), (1 + x * x) * PHI(-x))), 3, FULL),
)


def _from_zero(function: Callable[[Term], Term], reasons: Callable[[Term], list[Promise]]) -> Lemma:
    """0 ≤ f(x) for x ≥ 0, where f(0) = 0 and the reasons give the sign of f′."""

    def prove(x: Term) -> list[Promise]:
        body, zero, positive = without_powers(function(_t)), Number(0), supposed(LT(0, x))
        derivative = differentiable(body, _t, lambda condition: None)
        if not derivative:
            raise KernelError("the function is not smooth")
        sign = _found(LE(0, slope(body, _t)), ELEMENTARY, supposed(AND(LT(0, _t), LT(_t, x))), *reasons(_t))
        rise = increases(zero, x, _t, positive, derivative, sign).discharging(positive.claim)
        away = _found(implies(LT(0, x), LE(0, function(x))), ELEMENTARY, rise)
        return [away, _found(implies(EQ(x, 0), LE(0, function(x))), ELEMENTARY)]

    return lemma(lambda x: implies(LE(0, x), LE(0, function(x))))(prove)


@cache
def _exp_series(order: int) -> Lemma:
    """The partial sums of the series for exp(−x) lie above and below it in turn."""

    def excess(x: Term) -> Term:
        terms = [Fraction((-1) ** k, math.factorial(k)) * POW(x, k) for k in range(order + 1)]
        return MUL((-1) ** order, total(terms) - EXP(-x))

    return _from_zero(excess, lambda t: [_exp_series(order - 1)(t)] if order else [])


@cache
def phi_series(order: int) -> Lemma:
    """So do those of the series for Φ(x)."""

    def excess(x: Term) -> Term:
        terms = [(-HALF) ** k / math.factorial(k) / (2 * k + 1) * POW(x, 2 * k + 1) for k in range(order + 1)]
        return MUL((-1) ** order, HALF + over(total(terms), SQRT(2 * PI)) - PHI(x))

    def reasons(t: Term) -> list[Promise]:
        # Lowest order first, or each proof would wait inside the next and overflow the stack.
        return [kept(_exp_series(k)(HALF * t * t).fact) for k in range(order + 1)][-1:]

    return _from_zero(excess, reasons)
