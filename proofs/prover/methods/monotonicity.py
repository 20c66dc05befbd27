"""Proving 0 ≤ F(x) from the value of F at an anchor, and the sign of F′ between there and x."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from proofs.kernel.sorts import REAL
from proofs.kernel.terms import ABS, AND, EQ, LE, LT, Const, Lambda, Term, Var, fresh, substitute
from proofs.language.constants import EXP, INV, implies, total
from proofs.language.structure import arguments, head_of, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import ONE, Polynomial, factored
from proofs.prover.calculus.derivatives import SMOOTH, differentiable, increases, slope, varied, without_powers
from proofs.prover.core import elementary, laws
from proofs.prover.core.function_facts import Array
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence, supposed
from proofs.prover.methods import anchors
from proofs.prover.numeric.floats import Sample, exactly, unknowns

Prove = Callable[[Term, list[Promise]], Promise | None]

MAX_PLANS, MAX_VARIABLES, MAX_FUNCTIONS, FUNCTION_WORK = 3, 4, 10, 2


@dataclass(frozen=True, eq=False)
class Function:
    """The goal's polynomial over a positive divisor, as a function of x."""

    context: Context
    goal: Term
    x: Term
    divisor: Term
    t: Var = field(default_factory=lambda: fresh(REAL, "t"))
    far: Var = field(default_factory=lambda: fresh(REAL, "y"))

    @cached_property
    def body(self) -> Term:
        quotient = self.context.simplified(arguments(self.goal)[1] * INV(self.divisor))
        return without_powers(varied(quotient, self.x, self.t))

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.t: value})

    @cached_property
    def slope(self) -> Term:
        return substitute(slope(self.body, self.t), {self.t: self.x})

    @cached_property
    def difficulty(self) -> float:
        """A guess at how hard the sign of the slope is."""
        top = self.context.quotient(self.slope).top
        hard = [f for f, _ in (factored(top)[1] if top else ()) if len(f) > 1]
        functions = {u for factor in hard for u in _transcendental(self.context, factor)}
        own = [function for function in functions if self.x in subterms([function])]
        size = sum(len(factor) + int(factor.total_degree()) for factor in hard)
        return 3 * len(own) + len(functions) / 2 + math.log1p(size)

    def goal_from(self, positive: Promise) -> Promise:
        """The goal, from the sign of the function at x."""
        context, polynomial, value = self.context, arguments(self.goal)[1], self.at(self.x)
        sign = context.holds(LT(0, self.divisor)) or consequence(LT(0, self.divisor))
        product = context.equal(value * self.divisor, polynomial)
        return _scaled(value, self.divisor, polynomial, order=head_of(self.goal)).given(sign, product, positive)

    def rises(self, sample: Sample, start: Array, direction: int) -> bool:
        """Whether, at the sample, it seems to grow in this direction all the way between `start` and x."""
        end = sample.value(self.x).middle
        for share in (1, np.random.default_rng(0).random(sample.size) ** 3):
            with np.errstate(all="ignore"):
                between = exactly(start + share * (end - start))
            there = Sample({**sample.given, self.t: between}, sample.size, sample.solved)
            rate = direction * slope(self.body, self.t)
            if there.refutes(LE(0, rate)) or not there.is_finite(rate).any():
                return False
        return True


@dataclass(frozen=True)
class Plan:
    function: Function
    anchor: Term | None  # None is infinity.
    directions: tuple[int, ...]  # Those in which the function grows away from the anchor.
    cost: float


def by_monotonicity(context: Context, goal: Term, written: Term, prove: Prove) -> Promise | None:
    """`goal` is the normal form of `written`."""
    if head_of(goal) not in (LE, LT) or not context.sample.size:
        return None
    functions = sorted(_functions(context, goal, written), key=lambda function: function.difficulty)
    plans = [plan for function in functions[:MAX_FUNCTIONS] for plan in _plans(function, written)]
    for plan in sorted(plans, key=lambda plan: plan.cost)[:MAX_PLANS]:
        if proof := _from_anchor(plan, plan.anchor, prove) if plan.anchor else _from_infinity(plan, prove):
            return proof
    return None


def _transcendental(context: Context, polynomial: Polynomial) -> list[Term]:
    parts = subterms([context.ring.term(polynomial)], _is_rough)
    return [term for term in parts if context.is_transcendental(term) and term.free]


def _is_rough(term: Term) -> bool:
    return head_of(term) not in SMOOTH


def _functions(context: Context, goal: Term, written: Term) -> Iterator[Function]:
    """Dividing by a logarithm's coefficient, or by the rest beside an exponential, leaves a simpler slope."""
    ring = context.ring
    polynomial = ring.polynomial(arguments(goal)[1])
    functions = _transcendental(context, polynomial)
    factors = factored(polynomial)[1]
    signs = [context.sign(factor) if len(factor) < len(polynomial) else 0 for factor, _ in factors]
    common = math.prod(((sign * f) ** k for sign, (f, k) in zip(signs, factors, strict=True) if sign), start=ONE)
    left, right = arguments(written)
    for x in [part for part in subterms(functions, _is_rough) if part.free and _is_rough(part)][:MAX_VARIABLES]:
        divisors = [common, context.expanded(context.quotient(right - left).bottom)]
        for function in ring.unknowns(polynomial):
            if function in functions and x in subterms([function]):
                rest, *_, top = ring.coefficients(polynomial, function)
                divisors += [top, rest, top * ring.unknown(function)] if head_of(function) is EXP else [top]
        signed = [context.sign(divisor) * divisor for divisor in divisors if divisor]
        for divisor in dict.fromkeys(ring.term(divisor) for divisor in signed if divisor):
            context.budget.spend(FUNCTION_WORK)
            yield Function(context, goal, x, divisor)


def _plans(function: Function, written: Term) -> Iterator[Plan]:
    context, x, sample = function.context, function.x, function.context.sample
    turns = list(anchors.zeros(context, function.slope, x))
    places = [*anchors.ends(context, x), *turns, *anchors.special(context, [written, function.goal], x)]
    places += [x + 1] * (head_of(function.goal) is LT)  # A strict bound at infinity is reached in two steps.
    seen = set()
    for place in places:
        values = np.broadcast_to(sample.value(place).middle, sample.size)
        key = np.round(values[:20], 9).tobytes()
        if key in seen or not np.isfinite(values).all():
            continue
        seen.add(key)
        place = laws.right(context.simplest(place))
        sides = {direction: sample.holds(_beyond(place, x, direction)) for direction in (1, -1)}
        value = function.at(place)
        good = tuple(
            direction
            for direction, chosen in sides.items()
            if chosen.any()
            and not (part := sample.only(chosen)).refutes(LE(0, value))
            and part.is_finite(value).mean() > 0.5
            and function.rises(part, values[chosen], direction)
        )
        left = sum(chosen.any() for direction, chosen in sides.items() if direction not in good)
        if good or (left == 2 and place in turns):
            touches = not sample.holds(LT(0, value)).any()
            yield Plan(function, place, good, function.difficulty + 2.5 * left + (0 if touches else 1.5))
    here = sample.value(x).middle
    for direction in (1, -1) if head_of(function.goal) is LE else ():
        if all(function.rises(sample, here - direction * far * (1 + abs(here)), direction) for far in (0.5, 5)):
            yield Plan(function, None, (direction,), function.difficulty + 2)


def _beyond(start: Term, end: Term, direction: int) -> Term:
    return LT(start, end) if direction > 0 else LT(end, start)


def _from_anchor(plan: Plan, place: Term, prove: Prove) -> Promise | None:
    function, context = plan.function, plan.function.context
    goal, x, value = function.goal, function.x, function.at(place)
    place_is_x, known = EQ(place, x), [normal for _, normal in context.known()]
    relation = LT if head_of(goal) is LT else LE
    is_strict = relation is LT and x not in subterms([place]) and context.sample.holds(LT(0, value)).mean() > 0.5
    start = LT if is_strict else LE
    growth = LE if start is relation else LT
    holds_throughout = plan.directions and not context.sample.refutes(start(0, value))
    at_anchor = prove(start(0, value), known) if holds_throughout else None
    if holds_throughout and not at_anchor:
        return None

    def in_case(case: Promise) -> Promise | None:
        if case.claim is place_is_x and at_anchor and start is relation:
            same = laws.inside(Lambda(function.t, function.body), case)
            return function.goal_from(_moved(*arguments(same.claim), order=relation).given(at_anchor, same))
        for direction in plan.directions:
            if case.claim is _beyond(place, x, direction):
                first = at_anchor or prove(start(0, value), [*known, case])
                rise = first and _rise(function, [*known, case], case, place, direction, growth, prove)
                if not (first and rise):
                    return None
                grown = _grown(value, function.at(x), start=start, growth=growth, direction=direction)
                return function.goal_from(grown.given(first, rise))
        return prove(goal, [*known, case])

    return laws.by_cases(laws.trichotomy(place, x), in_case)


def _rise(
    function: Function, known: list[Promise], ordered: Promise, place: Term, direction: int, growth: Const, prove: Prove
) -> Promise | None:
    """That direction·F grows between the two sides of `ordered`, which are x and `place`."""
    context, t, x = function.context, function.t, function.x
    low, high = arguments(ordered.claim)
    body = direction * function.body
    closed = context.other([*known, supposed(AND(LE(low, t), LE(t, high)))], LE(0, body))
    if not (derivative := differentiable(body, t, closed.holds)):
        return None
    sign, inside = growth(0, slope(body, t)), laws.conjuncts(supposed(AND(LT(low, t), LT(t, high))))
    if x in subterms([sign, place]) or place is function.far:
        hypotheses = [*known, *inside]
    else:
        # What is known of x is restated for t, which leaves one unknown fewer.
        between = context.other([*known, *inside], sign)
        about_x = [fact.claim for fact in known if x in subterms([fact.claim]) and head_of(fact.claim) in (LE, LT)]
        moved = [between.holds(varied(claim, x, t)) for claim in about_x]
        hypotheses = [fact for fact in (*known, *inside, *moved) if fact and x not in subterms([fact.claim])]
    proof = prove(sign, hypotheses)
    return proof and increases(low, high, t, ordered, derivative, proof)


def _from_infinity(plan: Plan, prove: Prove) -> Promise | None:
    """F falls towards infinity, where it is at least −K/|y|, so it cannot be negative at x."""
    function, [direction] = plan.function, plan.directions
    x, y, known = function.x, function.far, [normal for _, normal in function.context.known()]
    distance, here = -direction * y, function.at(x)
    beyond, far = supposed(_beyond(y, x, direction)), supposed(LE(1, distance))
    others = [u for u in unknowns([function.body]) if u is not function.t]
    scale = 100 * (1 + total([u * u for u in others]))
    tail = prove(LE(-scale, distance * function.at(y)), [*known, beyond, far])
    rise = tail and _rise(function, [*known, beyond], beyond, y, direction, LE, prove)
    if not (tail and rise):
        return None
    bounded = _bounded(function.at(y), here, distance, scale, direction=direction).given(far, tail, rise)
    everywhere = bounded.discharging(far.claim).discharging(beyond.claim).for_all(y)
    witness = _far_enough(direction, x, here, scale)
    return function.goal_from(_vanishing(x, here, scale, direction=direction).given(everywhere.at(witness)))


def _far_enough(direction: int, x: Term, value: Term, scale: Term) -> Term:
    return -direction * (1 + ABS(x) + ABS(scale) * INV(-value))


def _rose(growth: Const, direction: int, start: Term, end: Term) -> Term:
    return growth(*[direction * start, direction * end][::direction])


def _vanishes(x: Term, v: Term, k: Term, *, direction: int) -> Term:
    y = _far_enough(direction, x, v, k)
    distance = -direction * y
    return implies(implies(_beyond(y, x, direction), LE(1, distance), LE(-k, distance * v)), LE(0, v))


_vanishing = Lemma(_vanishes, lambda x, v, k, direction: [elementary.inverse(-v)])
_bounded = Lemma(
    lambda u, v, d, k, *, direction: implies(LE(1, d), LE(-k, d * u), _rose(LE, direction, u, v), LE(-k, d * v))
)
_grown = Lemma(
    lambda u, v, *, start, growth, direction: implies(
        start(0, u), _rose(growth, direction, u, v), (LT if LT in (start, growth) else LE)(0, v)
    )
)
_moved = Lemma(lambda u, v, *, order: implies(order(0, u), EQ(u, v), order(0, v)))
_scaled = Lemma(lambda v, c, u, *, order: implies(LT(0, c), EQ(v * c, u), order(0, v), order(0, u)))
