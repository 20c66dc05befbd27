"""Derivatives, and what their sign says about a function."""

from collections.abc import Callable
from functools import cache

from proofs.axioms import calculus
from proofs.kernel.terms import ADD, AND, EQ, LE, LT, MUL, NOT, POW, App, Const, Lambda, Number, Term, Var
from proofs.language.constants import HAS_DERIVATIVE as D
from proofs.language.constants import implies
from proofs.language.structure import applied, arguments, exponent_of, head_of
from proofs.prover.algebra.polynomials import balanced
from proofs.prover.core import laws
from proofs.prover.core.function_facts import FACTS
from proofs.prover.core.lazy_facts import Lemma, Promise, axiom_at, supposed

_OUTER = {head: facts.derivative for head, facts in FACTS.items() if facts.derivative}
SMOOTH = (ADD, MUL, POW, *_OUTER)
_mean_step = Lemma(
    lambda a, b, u, v, d, *, order: implies(LT(a, b), order(0, d), NOT(order(u, v)), NOT(EQ(v - u, d * (b - a))))
)


@cache
def varied(term: Term, old: Term, new: Term) -> Term:
    """Replace `old` wherever only smooth functions stand above it. A floor, say, is held constant."""
    if term is old:
        return new
    if isinstance(term, App) and term.head in (*SMOOTH, LE, LT):
        return term.head(*(varied(arg, old, new) for arg in term.args))
    return term


@cache
def without_powers(term: Term) -> Term:
    if not (isinstance(term, App) and term.head in SMOOTH):
        return term
    args = [without_powers(arg) for arg in term.args]
    return balanced(MUL, [args[0]] * exponent_of(term)) if term.head is POW else term.head(*args)


@cache
def _outer(head: Const, point: Term) -> Promise:
    return axiom_at(_OUTER[head], point)


@cache
def slope(body: Term, t: Var) -> Term:
    """The derivative in t of a term without powers."""
    if t not in body.free or not isinstance(body, App):
        return Number(int(body is t))
    x, y = body.args[0], body.args[-1]
    if body.head is ADD:
        return slope(x, t) + slope(y, t)
    if body.head is MUL:
        return slope(x, t) * y + x * slope(y, t)
    rule = _outer(body.head, x).claim
    return arguments(rule if head_of(rule) is D else arguments(rule)[1])[2] * slope(x, t)


def differentiable(body: Term, t: Var, holds: Callable[[Term], Promise | None]) -> Promise | None:
    """That λt. body has its slope at t, if `holds` can show that t is inside every domain."""
    known: dict[Term, Promise | None] = {}

    def at(term: Term) -> Promise | None:
        if term not in known:
            known[term] = rule(term)
        return known[term]

    def rule(term: Term) -> Promise | None:
        if t not in term.free or not isinstance(term, App):
            axiom, values = (
                (calculus.derivative_of_identity, [t]) if term is t else (calculus.derivative_of_constant, [term, t])
            )
            return axiom_at(axiom, *values)
        x, y = term.args[0], term.args[-1]
        if term.head in (ADD, MUL):
            axiom, second = calculus.sum_rule if term.head is ADD else calculus.product_rule, at(y)
        else:
            axiom, second = calculus.chain_rule, _outer(term.head, x)
            if head_of(second.claim) is not D:
                inside = holds(arguments(second.claim)[0])
                second = inside and second.given(inside)
        if not (second and (first := at(x))):
            return None
        [f, _, a], [g, _, b] = arguments(first.claim), arguments(second.claim)
        return Promise(
            D(Lambda(t, term), t, slope(term, t)), lambda: axiom_at(axiom, t, a, b, f, g).given(first, second).fact
        )

    return at(body)


def increases(low: Term, high: Term, t: Var, ordered: Promise, derivative: Promise, sign: Promise) -> Promise:
    """f(low) ≤ f(high), or < if the sign is strict, by the mean value theorem.

    `ordered` is low < high. `derivative` holds under low ≤ t ≤ high, and `sign` under low < t < high.
    """
    f, _, g = arguments(derivative.claim)
    relation = LT if head_of(sign.claim) is LT else LE
    claim = relation(applied(f, low), applied(f, high))

    def derive() -> Promise:
        closed, open_ = AND(LE(low, t), LE(t, high)), AND(LT(low, t), LT(t, high))
        theorem = axiom_at(calculus.mean_value, f, Lambda(t, g), low, high)
        smooth = derivative.discharging(closed).for_all(t)
        somewhere = theorem.given(laws.both(ordered, smooth))
        step = _mean_step(low, high, *arguments(claim), g, order=relation).given(ordered, sign, supposed(NOT(claim)))
        nowhere = step.discharging(open_).for_all(t).discharging(NOT(claim))
        return laws.by_contradiction(claim, arguments(somewhere.claim)[0]).given(nowhere, somewhere)

    return Promise(claim, lambda: derive().fact)
