"""Proving 0 ≤ F(x) from the value of F at an anchor, and the sign of F′ between there and x."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from proofs.kernel.sorts import REAL
from proofs.kernel.terms import AND, EQ, LE, LT, NOT, OR, Const, Lambda, Number, Term, Var, fresh
from proofs.language.constants import implies
from proofs.language.domains import guards
from proofs.language.structure import arguments, head_of, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.calculus.derivatives import differentiable, increases, slope, varied
from proofs.prover.calculus.limits import Approach, before
from proofs.prover.core import laws
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence, supposed
from proofs.prover.methods.divisors import Function, functions
from proofs.prover.methods.plans import Anchor, Plan, cheapest_first, is_level
from proofs.prover.numeric.floats import unknowns
from proofs.prover.numeric.sampling import sample
from proofs.prover.numeric.turning_points import Bracket

Prove = Callable[[Term, list[Promise]], Promise | None]
Later = Callable[[], Promise | None]

MAX_PLANS, MAX_FUNCTIONS, FEW_LEMMAS, LIMIT_WORK = 3, 10, 2, 100


def by_monotonicity(context: Context, goal: Term, prove: Prove, cheaper: Later) -> Promise | None:
    """The `cheaper` method is tried before any plan that is roundabout."""
    return _by_plans(context, goal, prove, cheaper, None)


def _by_plans(
    context: Context, goal: Term, prove: Prove, cheaper: Later, granted: tuple[Var, Var] | None
) -> Promise | None:
    """If `granted` is (x, u), `prove` can show the goal with u for x, though the context cannot."""
    if not context.sample.size:
        return None
    normal = context.reduced(goal)
    simplest = sorted(functions(context, laws.right(normal), goal, granted), key=lambda function: function.difficulty)
    known, direct = [fact for _, fact in context.known()], 0
    for position, plan in enumerate(cheapest_first(simplest[:MAX_FUNCTIONS], goal)):
        if plan.is_roundabout and position >= MAX_PLANS:
            continue
        if plan.is_roundabout and (proof := cheaper()):
            return proof
        if proof := _follow(plan, known, prove):
            return laws.backwards(normal, proof)
        if (direct := direct + (not plan.is_roundabout)) == MAX_PLANS:
            break
    return None


@dataclass(frozen=True)
class _Stretch:
    """From an anchor to x, in a direction. F starts at or above 0, and grows all the way."""

    function: Function
    anchor: Anchor
    direction: int
    known: list[Promise]  # If the anchor has a place, the last of these is that it comes before x.
    growth: Const
    prove: Prove
    first: Promise | None = None  # The sign of F at the anchor, if it is known already.
    tilt: Term | None = None  # What is added to the slope.
    t: Var = field(default_factory=lambda: fresh(REAL, "t"))

    @cached_property
    def body(self) -> Term:
        body = self.function.at(self.t)
        return self.direction * (body if self.tilt is None else body + self.tilt * self.t)

    @property
    def sign(self) -> Term:
        return self.growth(0, slope(self.body, self.t))

    def _between(self, start: Term, order: Const = LT) -> Term:
        low, high = (start, self.function.x)[:: self.direction]
        return AND(order(low, self.t), order(self.t, high))

    @cached_property
    def inside(self) -> Promise:
        place = self.anchor.place
        return supposed(before(self.t, self.function.x, self.direction) if place is None else self._between(place))

    def hypotheses(self) -> list[Promise]:
        """Under which the sign must hold. What is known of x is restated for t, which leaves one unknown fewer."""
        x, known = self.function.x, [*self.known, *laws.conjuncts(self.inside)]
        if x in subterms([self.sign, self.anchor.place or self.t]):
            return known
        between = self.function.context.other(known, self.sign)
        about_x = [f.claim for f in self.known if x in subterms([f.claim]) and head_of(f.claim) in (LE, LT)]
        moved = [between.holds(varied(claim, x, self.t)) for claim in about_x]
        return [fact for fact in (*known, *moved) if fact and x not in subterms([fact.claim])]

    def rise(self, start: Term, ordered: Promise, sign: Later, *extra: Promise) -> Promise | None:
        """That F(start) ≤ F(x), where `ordered` says that start is before x."""
        closed = supposed(self._between(start, LE))
        context = self.function.context.other([*self.known, *extra, closed], LE(0, self.body))
        derivative = differentiable(self.body, self.t, context.holds)
        if not (derivative and (proof := sign())):
            return None
        if start is not self.anchor.place:
            inside = consequence(self.inside.claim, supposed(self._between(start)), *extra)
            proof = proof.discharging(self.inside.claim).given(inside)
        low, high = arguments(ordered.claim)
        return increases(low, high, self.t, ordered, derivative, proof)

    def goal(self, sign: Later | None = None) -> Promise | None:
        """The goal, given a way to the sign of the slope if the usual one will not do."""
        function, place = self.function, self.anchor.place
        sign = sign or (lambda: self.prove(self.sign, self.hypotheses()))
        if place is None or self.anchor.is_limit:
            return self._from_limit(sign)
        value = function.at(place)
        start = LT if head_of(function.goal) is LT and self.growth is LE else LE
        first = self.first or self.prove(start(0, value), self.known)
        if not (first and (rise := self.rise(place, self.known[-1], sign))):
            return None
        choice = {"start": start, "growth": self.growth, "direction": self.direction}
        return function.goal_from(_grown(value, function.at(function.x), **choice).given(first, rise))

    def _from_limit(self, sign: Later) -> Promise | None:
        """F falls on the way to the anchor, yet stays above a floor that rises to 0. So it is not negative at x."""
        function, y = self.function, fresh(REAL, "y")
        way = Approach(self.anchor.place, self.direction, function.x, y)
        on_the_way, there, here = supposed(way.on_the_way), function.at(way.point), function.at(function.x)
        ordered, *rest = laws.conjuncts(on_the_way)
        floor = way.floor(there, function.scale)
        few = _needed(floor, known := [*self.known, ordered, *rest])
        far = function.context.other(few, floor)  # No sample shows that log(y − 1) needs more than y ≥ 1.
        is_defined = few == known or all(far.holds(guard.condition) for guard in guards(floor))
        with function.context.budget.at_most(LIMIT_WORK):
            tail = self.prove(floor, few if is_defined else known)
        if not (tail and (rise := self.rise(way.point, ordered, sign, on_the_way))):
            return None
        lower = _unsigned(there, here, direction=self.direction).given(rise)
        above = way.raised(there, here, function.scale).given(on_the_way, tail, lower)
        return function.goal_from(way.nonnegative(y, here, function.scale, above, *self.known[-1:] * bool(way.place)))


def _needed(goal: Term, hypotheses: Sequence[Promise]) -> list[Promise]:
    """Only those about the unknowns of the goal, if they seem to be enough."""
    mentioned = set(unknowns([goal]))
    few = [fact for fact in hypotheses if mentioned.issuperset(unknowns([fact.claim]))]
    points = sample([fact.claim for fact in few], [goal], {})
    return few if points.size and not points.refutes(goal) else list(hypotheses)


def _follow(plan: Plan, known: list[Promise], prove: Prove) -> Promise | None:
    function, anchor = plan.function, plan.anchor
    if isinstance(anchor, Bracket):
        return _around(function, anchor, known, prove)
    if (place := anchor.place) is None:
        return _Stretch(function, anchor, next(iter(plan.sides)), known, LE, prove).goal()
    goal, x, value, points = function.goal, function.x, function.at(place), function.context.sample
    relation = LT if head_of(goal) is LT else LE
    is_strict = relation is LT and x not in subterms([place]) and points.holds(LT(0, value)).mean() > 0.5
    start = LT if is_strict and not any(plan.sides.values()) else LE
    growth = LE if start is relation else LT
    seems_to_hold = place is function.granted or not points.refutes(start(0, value))
    holds_throughout = plan.sides and not anchor.is_limit and seems_to_hold
    first = prove(start(0, value), known) if holds_throughout else None
    if holds_throughout and not first:
        return None

    def in_case(case: Promise) -> Promise | None:
        if case.claim is EQ(place, x) and first and start is relation:
            same = laws.inside(Lambda(function.t, function.body), case)
            return function.goal_from(_moved(*arguments(same.claim), order=relation).given(first, same))
        for direction, other in plan.sides.items():
            if case.claim is before(place, x, direction):
                stretch = _Stretch(function, anchor, direction, [*known, case], growth, prove, first)
                return _over_arch(stretch, other) if other else stretch.goal()
        return prove(goal, [*known, case])

    return _by_order(function, place, in_case)


def _by_order(function: Function, place: Term, in_case: Callable[[Promise], Promise | None]) -> Promise | None:
    """The goal on each side of a place, and at it, as far as these can occur."""

    def unless_absurd(case: Promise) -> Promise | None:
        denial = function.context.holds(NOT(case.claim))
        return laws.absurd(case, denial, function.goal) if denial else in_case(case)

    return laws.by_cases(laws.trichotomy(place, function.x), unless_absurd)


def _over_arch(near: _Stretch, anchor: Anchor) -> Promise | None:
    """F rises and then falls, so it is least at one of two anchors. Where it turns need not be known."""
    function, goal = near.function, near.function.goal

    def between(*ordered: Promise) -> Promise | None:
        far = _Stretch(function, anchor, -near.direction, [*near.known, *ordered], near.growth, near.prove)
        # The slope is studied from the anchor at which it vanishes.
        inner, outer = (far, near) if is_level(function, anchor) else (near, far)
        rate = arguments(outer.sign)[1]
        falls = supposed((LT if near.growth is LE else LE)(rate, 0))

        def inner_sign() -> Promise | None:
            order = consequence(before(inner.t, outer.t, inner.direction), inner.inside, outer.inside)
            both = [replace(stretch, known=far.known).hypotheses() for stretch in (outer, inner)]
            return _crosses_once(inner, [*both[0], *both[1], order], falls, outer.t)

        def outer_sign() -> Promise | None:
            proof = inner.goal(inner_sign)
            step = _unless(rate, goal, growth=near.growth)
            return proof and step.given(proof.discharging(falls.claim), supposed(NOT(goal)))

        proof = outer.goal(outer_sign)
        return proof and _either_way(goal).given(proof.discharging(NOT(goal)))

    if anchor.place is None:
        return between()
    ordered = before(anchor.place, function.x, -near.direction)
    return _by_order(
        function,
        anchor.place,
        lambda case: between(case) if case.claim is ordered else near.prove(goal, [*near.known, case]),
    )


def _crosses_once(stretch: _Stretch, known: list[Promise], given: Promise, u: Var) -> Promise | None:
    """The slope's sign, from the same sign at u. That is kept from the sample, whose range it would cut short."""
    context, sign = stretch.function.context, stretch.sign
    wanted = implies(given.claim, sign)
    known = _needed(wanted, known)
    if proof := context.other([*known, given], sign).follows(sign, FEW_LEMMAS):
        return proof
    wide = context.other(known, wanted)
    normal = laws.right(wide.reduced(sign))

    def with_given(goal: Term, hypotheses: list[Promise]) -> Promise | None:
        is_relevant = goal is normal or u in goal.free
        return stretch.prove(goal, [*hypotheses, given] if is_relevant else _needed(goal, hypotheses))

    return _by_plans(wide, sign, with_given, lambda: None, (stretch.t, u))


def _around(function: Function, bracket: Bracket, known: list[Promise], prove: Prove) -> Promise | None:
    """Inside the bracket F has no room to fall to 0. On each side of it there is one turn fewer."""
    x, (low, high, steepness) = function.x, map(Number, bracket[:3])

    def in_case(case: Promise) -> Promise | None:
        if head_of(case.claim) is not AND:
            return prove(function.goal, [*known, case])
        past, short = laws.conjuncts(case)
        stretch = _Stretch(function, Anchor(low, False), 1, [short, past], LE, prove, tilt=steepness)
        room = prove(LE(steepness * (high - low), function.at(low)), [])
        rise = room and stretch.rise(low, past, lambda: prove(stretch.sign, stretch.hypotheses()))
        if not (room and rise):
            return None
        step = _tilted(function.at(low), function.at(x), x, low, high, steepness, order=head_of(function.goal))
        return function.goal_from(step.given(consequence(LT(0, steepness)), short, room, rise))

    return laws.by_cases(_three_ways(x, low, high), in_case)


def _rose(growth: Const, direction: int, start: Term, end: Term) -> Term:
    return growth(*[direction * start, direction * end][::direction])


_unsigned = Lemma(lambda u, v, *, direction: implies(_rose(LE, direction, u, v), LE(u, v)))
_grown = Lemma(
    lambda u, v, *, start, growth, direction: implies(
        start(0, u), _rose(growth, direction, u, v), (LT if LT in (start, growth) else LE)(0, v)
    )
)
_moved = Lemma(lambda u, v, *, order: implies(order(0, u), EQ(u, v), order(0, v)))
_unless = Lemma(lambda v, p, *, growth: implies(implies((LT if growth is LE else LE)(v, 0), p), NOT(p), growth(0, v)))
_either_way = Lemma(lambda p: implies(implies(NOT(p), p), p))
_three_ways = Lemma(lambda x, a, b: OR(AND(LT(a, x), LT(x, b)), OR(LE(x, a), LE(b, x))))
_tilted = Lemma(
    lambda u, v, x, a, b, m, *, order: implies(
        LT(0, m), LT(x, b), LE(m * (b - a), u), _rose(LE, 1, u + m * a, v + m * x), order(0, v)
    )
)
