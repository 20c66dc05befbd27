"""A goal as the sign of a function of one unknown, divided by whatever leaves a simple slope."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from proofs.kernel.sorts import REAL
from proofs.kernel.terms import ADD, EQ, LT, MUL, App, Number, Term, Var, fresh, substitute
from proofs.language.constants import EXP, INV, implies, total
from proofs.language.structure import arguments, head_of, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import ONE, Polynomial, factored
from proofs.prover.calculus.derivatives import SMOOTH, slope, varied, without_powers
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence
from proofs.prover.numeric.floats import unknowns

MAX_VARIABLES, FUNCTION_WORK = 4, 2

_scaled = Lemma(lambda v, c, u, *, order: implies(LT(0, c), EQ(v * c, u), order(0, v), order(0, u)))


@dataclass(frozen=True, eq=False)
class Function:
    """The goal's polynomial over a positive divisor, as a function of x. Its body has t in the place of x."""

    context: Context
    goal: Term
    x: Term
    divisor: Term
    granted: Term | None  # A value of x at which the goal may be taken to hold, whatever the sample says.
    t: Var = field(default_factory=lambda: fresh(REAL, "t"))

    @cached_property
    def body(self) -> Term:
        quotient = self.context.simplified(arguments(self.goal)[1] * INV(self.divisor))
        return without_powers(varied(quotient, self.x, self.t))

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.t: value})

    @cached_property
    def rate(self) -> Term:
        return _pruned(slope(self.body, self.t))

    def slope_at(self, value: Term) -> Term:
        return substitute(self.rate, {self.t: value})

    @cached_property
    def parameters(self) -> list[Term]:
        return [unknown for unknown in unknowns([self.body]) if unknown is not self.t]

    @property
    def scale(self) -> Term:
        """Generous enough, as a rule, to bound how slowly the function nears a limit."""
        return 100 * (1 + total([parameter * parameter for parameter in self.parameters]))

    @cached_property
    def difficulty(self) -> float:
        """A guess at how hard the sign of the slope is."""
        context, ring = self.context, self.context.ring
        top = context.quotient(ring.term(context.quotient(self.slope_at(self.x)).top)).top
        hard = [f for f, _ in (factored(top)[1] if top else ()) if len(f) > 1]
        functions = {u for factor in hard for u in transcendental(self.context, factor)}
        own = [function for function in functions if self.x in subterms([function])]
        size = sum(len(factor) + int(factor.total_degree()) for factor in hard)
        # Each power of a logarithm or of Φ takes one more derivative to remove.
        powers = [len(ring.coefficients(f, u)) - 2 for f in hard for u in own if head_of(u) is not EXP]
        return 3 * len(own) + 5 * max([0, *powers]) + len(functions) / 2 + math.log1p(size)

    def goal_from(self, positive: Promise) -> Promise:
        """The goal, from the sign of the function at x."""
        context, polynomial, value = self.context, arguments(self.goal)[1], self.at(self.x)
        sign = context.holds(LT(0, self.divisor)) or consequence(LT(0, self.divisor))
        product = context.equal(value * self.divisor, polynomial)
        return _scaled(value, self.divisor, polynomial, order=head_of(self.goal)).given(sign, product, positive)


@cache
def _pruned(term: Term) -> Term:
    """Without the terms 0 and factors 1 that make up most of a derivative."""
    if not (isinstance(term, App) and term.head in (ADD, MUL)):
        return term
    x, y = map(_pruned, term.args)
    if term.head is MUL and Number(0) in (x, y):
        return Number(0)
    neutral = Number(int(term.head is MUL))
    return y if x is neutral else x if y is neutral else term.head(x, y)


def transcendental(context: Context, polynomial: Polynomial) -> list[Term]:
    parts = subterms([context.ring.term(polynomial)], _is_rough)
    return [term for term in parts if context.is_transcendental(term) and term.free]


def _is_rough(term: Term) -> bool:
    return head_of(term) not in SMOOTH


def functions(context: Context, goal: Term, written: Term, granted: tuple[Var, Var] | None) -> Iterator[Function]:
    """Dividing by a logarithm's coefficient, or by the rest beside an exponential, leaves a simpler slope."""
    ring = context.ring
    polynomial = ring.polynomial(arguments(goal)[1])
    present = transcendental(context, polynomial)
    factors = factored(polynomial)[1]
    signs = [context.sign(factor) if len(factor) < len(polynomial) else 0 for factor, _ in factors]
    common = math.prod(((sign * f) ** k for sign, (f, k) in zip(signs, factors, strict=True) if sign), start=ONE)
    left, right = arguments(written)
    varying = [part for part in subterms(present, _is_rough) if part.free and _is_rough(part)]
    for x, u in [granted] if granted else [(x, None) for x in varying[:MAX_VARIABLES]]:
        divisors = [common, context.expanded(context.quotient(right - left).bottom)]
        for function in ring.unknowns(polynomial):
            if function in present and x in subterms([function]):
                rest, *_, top = ring.coefficients(polynomial, function)
                divisors += [top, rest, top * ring.unknown(function)] if head_of(function) is EXP else [top]
        signed = [context.sign(divisor) * divisor for divisor in divisors if divisor]
        shapes: dict[frozenset[tuple[Term, int]], Term] = {}  # A factor that is free of x changes no plan.
        for divisor in filter(None, signed):
            parts = ((ring.term(factor), count) for factor, count in factored(divisor)[1])
            shapes.setdefault(frozenset(part for part in parts if x in subterms(part[:1])), ring.term(divisor))
        for term in shapes.values():
            context.budget.spend(FUNCTION_WORK)
            yield Function(context, goal, x, term, u)
