"""Textbook bounds on exp and Φ. The search that uses one is passed in, and proves it when it is first needed."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from proofs.axioms import calculus
from proofs.axioms.calculus import density
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import AND, EQ, LE, LT, MUL, POW, Number, Term, Var
from proofs.language.constants import EXP, INV, PHI, PI, SQRT, implies, over, total
from proofs.language.structure import arguments, head_of
from proofs.prover.algebra.context import Search
from proofs.prover.calculus.derivatives import differentiable, increases, slope, without_powers
from proofs.prover.core import laws
from proofs.prover.core.budget import APPROXIMATE, CALCULUS, ELEMENTARY, FULL, Budget
from proofs.prover.core.elementary import HALF
from proofs.prover.core.lazy_facts import Lemma, Promise, axiom_at, consequence, kept, lemma, supposed

MAX_DEGREE = 24

_t = Var("t")


def found(search: Search, claim: Term, level: int, *reasons: Promise) -> Promise:
    if proof := search(claim, reasons, Budget(level, 10_000)):
        return proof
    raise KernelError("a textbook bound could not be proved")


def _bound(level: int, statement: Callable[[Term], Term]) -> Lemma:
    return Lemma(lambda x, **_: statement(x), lambda x, *, search: [found(search, statement(x), level - 1)])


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


phi_reflected = Lemma(lambda x: EQ(PHI(x), 1 - PHI(-x)), lambda x: [axiom_at(calculus.phi_symmetry, x)])


@lemma(lambda x, y, **_: implies(LT(x, y), LT(PHI(x), PHI(y))))
def _phi_increases(x: Term, y: Term, *, search: Search) -> list[Promise]:
    derivative, sign = axiom_at(calculus.derivative_of_phi, _t), found(search, LT(0, density(_t)), ELEMENTARY)
    return [increases(x, y, _t, supposed(LT(x, y)), derivative, sign).discharging(LT(x, y))]


@lemma(lambda x, y, **_: AND(EQ(LT(x, y), LT(PHI(x), PHI(y))), EQ(LT(y, x), LT(PHI(y), PHI(x)))))
def phi_order(x: Term, y: Term, *, search: Search) -> list[Promise]:
    same = laws.inside(PHI, supposed(EQ(x, y))).discharging(EQ(x, y))
    return [_phi_increases(x, y, search=search), _phi_increases(y, x, search=search), same]


@lemma(lambda x, **_: AND(LT(0, PHI(x)), LT(PHI(x), 1)))
def phi_range(x: Term, *, search: Search) -> list[Promise]:
    at_most_one = laws.backwards(axiom_at(calculus.phi_supremum, 1), consequence(LE(1, 1)))
    further = (part for y in (x, -x) for part in (at_most_one.at(y + 1), phi_order(y, y + 1, search=search)))
    return [phi_reflected(x), *further]


@lemma(lambda x, **_: EQ(LE(0, x), LE(HALF, PHI(x))))
def _phi_side(x: Term, *, search: Search) -> list[Promise]:
    return [phi_reflected(x), phi_order(x, -x, search=search)]


@lemma(lambda x, **_: implies(LT(0, x), LE(PHI(-x), INV(x))))
def _tail_vanishes(x: Term, *, search: Search) -> list[Promise]:
    """1/x − Φ(−x) decreases, so if it were negative then Φ would stay away from 1."""
    positive, ceiling = supposed(LT(0, x)), 1 + INV(x) - PHI(-x)
    decreases = found(search, implies(LT(0, x), LT(x, _t), LE(INV(_t) - PHI(-_t), INV(x) - PHI(-x))), CALCULUS)
    signs = [found(search, implies(LT(0, y), LT(0, INV(y))), ELEMENTARY) for y in (x, _t)]
    reasons = [positive, decreases, *signs, phi_order(x, _t, search=search), phi_reflected(x), phi_reflected(_t)]
    everywhere = consequence(LE(PHI(_t), ceiling), *reasons).for_all(_t)
    return [laws.forwards(axiom_at(calculus.phi_supremum, ceiling), everywhere).discharging(LT(0, x))]


def _tail(claim: Callable[[Term], Term]) -> Lemma:
    return _bound(FULL, lambda x: implies(LE(0, x), claim(x)))


# With what each costs the solver, and the level that offers it.
NORMAL = (
    (_phi_side, 1, ELEMENTARY),
    (_tail_vanishes, 1.5, APPROXIMATE),
    (_tail(lambda x: LE(PHI(-x), HALF * EXP(-HALF * x * x))), 2, FULL),
    (_tail(lambda x: LE(x * PHI(-x), density(x))), 3, FULL),
    (_tail(lambda x: LE(x * density(x), (1 + x * x) * PHI(-x))), 3, FULL),
)


def _from_zero(search: Search, function: Callable[[Term], Term], x: Term, *reasons: Promise) -> list[Promise]:
    """Why 0 ≤ f(x) for x ≥ 0, where f(0) = 0 and the reasons give the sign of f′(t)."""
    body, zero, positive = without_powers(function(_t)), Number(0), supposed(LT(0, x))
    derivative = differentiable(body, _t, lambda condition: None)
    if not derivative:
        raise KernelError("the function is not smooth")
    sign = found(search, LE(0, slope(body, _t)), ELEMENTARY, supposed(AND(LT(0, _t), LT(_t, x))), *reasons)
    rise = increases(zero, x, _t, positive, derivative, sign).discharging(positive.claim)
    away = found(search, implies(LT(0, x), LE(0, function(x))), ELEMENTARY, rise)
    return [away, found(search, implies(EQ(x, 0), LE(0, function(x))), ELEMENTARY)]


def _exp_excess(degree: int, x: Term) -> Term:
    terms = [Fraction((-1) ** k, math.factorial(k)) * POW(x, k) for k in range(degree + 1)]
    return MUL((-1) ** degree, total(terms) - EXP(-x))


def _phi_excess(degree: int, x: Term) -> Term:
    terms = [(-HALF) ** k / math.factorial(k) / (2 * k + 1) * POW(x, 2 * k + 1) for k in range(degree + 1)]
    return MUL((-1) ** degree, HALF + over(total(terms), SQRT(2 * PI)) - PHI(x))


@lemma(lambda x, *, degree, **_: implies(LE(0, x), LE(0, _exp_excess(degree, x))))
def _exp_series(x: Term, *, degree: int, search: Search) -> list[Promise]:
    """The partial sums of the series for exp(−x) lie above and below it in turn."""
    previous = [_exp_series(_t, degree=degree - 1, search=search)] if degree else []
    return _from_zero(search, partial(_exp_excess, degree), x, *previous)


@lemma(lambda x, *, degree, **_: implies(LE(0, x), LE(0, _phi_excess(degree, x))))
def phi_series(x: Term, *, degree: int, search: Search) -> list[Promise]:
    """So do those of the series for Φ(x)."""
    # Lowest degree first, or each proof would wait inside the next and overflow the stack.
    series = [_exp_series(HALF * _t * _t, degree=k, search=search).fact for k in range(degree + 1)]
    return _from_zero(search, partial(_phi_excess, degree), x, kept(series[-1]))


def on_normal(terms: Sequence[Term], level: int, search: Search) -> Iterator[tuple[float, Promise]]:
    """The bounds that a level offers on the values of Φ among the terms, each with its cost."""
    points = [arguments(term)[0] for term in terms if head_of(term) is PHI]
    for point, sign, (bound, cost, least) in product(points, (1, -1), NORMAL):
        if level >= least:
            yield cost, bound(sign * point, search=search)
    for point, sign in product(points if level >= FULL else (), (1, -1)):
        for degree in range(MAX_DEGREE if not point.free else 4):
            yield 2 + degree / 2, phi_series(sign * point, degree=degree, search=search)
    for (first, second), sign in product(combinations(points, 2), (1, -1)):
        yield 1, phi_order(first, sign * second, search=search)
