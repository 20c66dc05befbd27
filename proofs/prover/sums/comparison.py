"""Bounding one sum: its first terms are added up, and each of the rest is compared with some F(t) − F(t − 1)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from importlib import import_module
from itertools import islice
from typing import NamedTuple

import numpy as np

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import AND, EQ, LE, LT, App, Lambda, Number, Term, Var, fresh, substitute
from proofs.language.constants import EXP, LOG, POWER, PRODUCT, SUM, implies, total
from proofs.language.ranges import SUM_BETWEEN
from proofs.language.structure import applied, arguments, head_of, subterms
from proofs.prover.calculus.derivatives import SMOOTH, differentiable, increases, slope, without_powers
from proofs.prover.core import laws
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence, supposed
from proofs.prover.strategy import tighter, weakened
from proofs.prover.sums.expansion import written_out
from proofs.prover.sums.folds import Induction, folds, last_split_off, replaced, rewritten
from proofs.prover.sums.scope import Scope, conclusion, is_numeric
from proofs.prover.sums.termwise import as_exponential, signs

HEADS = (0, 1, 2, 3, 4, 6, 8, 12, 20, 32, 50)  # How many terms may be added up.
MAX_PLANS, MAX_VARIANTS = 4, 4
_HALF = Fraction(1, 2)
_MIDPOINT = 10  # The sharper comparison is harder to prove: about as hard as adding up so many more terms.


def _ordered(side: int, small: Term, large: Term) -> Term:
    return LE(*(small, large)[::side])


_first = Lemma(lambda x, y, c, *, side: implies(EQ(x, y), _ordered(side, x, y + (c - c))))
_next = Lemma(
    lambda x, y, z, h, u, v, c, *, side: implies(
        EQ(z, x + y), _ordered(side, y, v - u), _ordered(side, x, h + (u - c)), _ordered(side, z, h + (v - c))
    )
)
_unit_step = Lemma(
    lambda u, v, y, k, *, side: implies(LE(side * (u - (k + -1) * y), side * (v - k * y)), _ordered(side, y, v - u))
)


_rising = Lemma(lambda y, v, d, *, side: implies(_ordered(side, y, v), EQ(d, side * (v - y)), LE(0, d)))


class Guess(NamedTuple):
    primitive: Lambda  # F, of a real variable.
    slope: Lambda | None = None  # F′, if that is what the terms are to be compared with.
    cost: int = 0


class Plan(NamedTuple):
    head: int  # How many terms are added up.
    guess: Guess


def by_comparison(goal: Term, scope: Scope) -> Iterator[Promise | None]:
    fold = folds([goal])[-1]
    if fold.head is PRODUCT:
        if equation := as_exponential(fold, scope):
            step = rewritten(goal, equation)
            yield from (proof and step.given(proof) for proof in by_comparison(arguments(step.claim)[0], scope))
        return
    for side in (1, -1):
        if (comparison := _Comparison(goal, fold, side, scope)).would_help():
            yield from map(comparison.carried_out, islice(comparison.plans(), MAX_PLANS))
            return


@dataclass
class _Comparison:
    """`side` is 1 for an upper bound on the sum, and −1 for a lower one."""

    goal: Term
    fold: App
    side: int
    scope: Scope

    def _with(self, value: Term) -> Term:
        return replaced(self.goal, {self.fold: value})

    def _transfer(self, value: Term, bound: Term) -> Promise:
        """The goal for a value of the sum, if the gap between its sides is no less than for the bound."""
        return tighter(*arguments(self._with(bound)), *arguments(self._with(value)), order=head_of(self.goal))

    @cached_property
    def _monotone(self) -> tuple[Var, Promise, Scope, Term]:
        """Any bound, that it is one, and the claim that the goal is then no easier with it."""
        bound = fresh(REAL, "y")
        is_bound = supposed(_ordered(self.side, self.fold, bound))
        need = arguments(self._transfer(self.fold, bound).claim)[0]
        scope = self.scope.assuming(is_bound)
        if not scope.evident(need):
            scope = scope.assuming(*signs(self.goal, self.scope))
        return bound, is_bound, scope, need

    def would_help(self) -> bool:
        _, _, scope, need = self._monotone
        return not scope.sample(need).refutes(need)

    def plans(self) -> Iterator[Plan]:
        """Those that seem to work at sampled points, the likeliest first."""
        count, terms = self.fold.args
        trial = Induction(Number(0), count)
        t = trial.index
        body = _summed_inside(applied(terms, t))
        along = self.scope.assuming(trial.within).sample(body, t, count, self.goal)
        across = self.scope.sample(body, count, self.goal)
        indices, counts = (np.broadcast_to(s.value(x).middle, s.size) for s, x in ((along, t), (across, count)))

        def planned(guess: Guess) -> Iterator[Plan]:
            primitive = guess.primitive
            step = _ordered(self.side, body, primitive(t) - primitive(t + -1))
            is_undefined = ~along.is_finite(primitive(t) - primitive(t + -1)) & (indices <= 2)
            last = indices[along.fails(step) | is_undefined].max(initial=0) if is_numeric(step) else 0
            for head in (head for head in HEADS if head >= last):
                first = total([substitute(body, {t: Number(i + 1)}) for i in range(head)])
                final = self._with(first + (primitive(count) - primitive(Number(head))))
                if not np.isfinite(across.value(primitive(Number(head))).middle).any():
                    continue
                if not is_numeric(final) or not across.fails(final)[counts >= head].any():
                    yield Plan(head, guess)
                    return

        for group in _guesses(body, t, count):
            plans = [plan for guess in group for plan in planned(guess)]
            yield from sorted(plans, key=lambda plan: plan.head + plan.guess.cost)

    def carried_out(self, plan: Plan) -> Promise | None:
        (count, terms), i = self.fold.args, fresh(INT)
        values = [Number(value) for value in range(plan.head + 1)]
        goal = Lambda(i, self._with(SUM(i, terms)))
        return self.scope.by_first_values(goal, count, values, partial(self._beyond, plan))

    def _beyond(self, plan: Plan, ordered: Promise, scope: Scope) -> Promise | None:
        (count, terms), i, start, primitive = self.fold.args, fresh(INT), Number(plan.head), plan.guess.primitive
        induction, head = Induction(start, count), written_out(self.fold, plan.head)
        k, first = induction.index, laws.right(head)
        bound = Lambda(i, first + (primitive(i) - primitive(start)))
        inside = scope.assuming(induction.within)
        final = scope.prove(self._with(bound(count)))
        step = final and self._step(applied(terms, k), plan.guess, k, inside)
        arbitrary, is_bound, signed, need = self._monotone
        if not (final and step and (monotone := signed.directly(need))):
            return None
        last = last_split_off(self.fold, k).given(consequence(LE(1, k), induction.within))
        whole, parts = arguments(last.claim)
        onwards = _next(
            *arguments(parts), whole, first, primitive(k + -1), primitive(k), primitive(start), side=self.side
        )
        base = _first(*arguments(head.claim), primitive(start), side=self.side).given(head)
        claim = Lambda(i, _ordered(self.side, SUM(i, terms), bound(i)))
        bounded = induction.concluded(claim, ordered, base, onwards.given(last, step))
        harder = monotone.discharging(is_bound.claim).for_all(arbitrary).at(bound(count)).given(bounded)
        return self._transfer(self.fold, bound(count)).given(harder, final)

    def _step(self, term: Term, guess: Guess, k: Var, scope: Scope) -> Promise | None:
        """By the mean value theorem, if F′ stays on one side of the term from k − 1 to k. Otherwise as it stands."""
        u, low, primitive = fresh(REAL, "u"), k + -1, guess.primitive
        body = self.side * (primitive(u) - u * term)
        closed, within = (scope.assuming(supposed(AND(order(low, u), order(u, k)))) for order in (LE, LT))
        is_smooth = all(head_of(part) in (*SMOOTH, u) for part in subterms([body]) if u in part.free)
        if guess.slope and is_smooth and (derivative := differentiable(body, u, closed.prove)):
            law = _rising(term, guess.slope(u), slope(body, u), side=self.side)
            if rising := conclusion(law, within.prove, within.directly):
                grown = increases(low, k, u, consequence(LT(low, k)), derivative, rising)
                return _unit_step(primitive(low), primitive(k), term, k, side=self.side).given(grown)
        return scope.prove(_ordered(self.side, term, primitive(k) - primitive(low)))


def _guesses(body: Term, t: Var, count: Term) -> Iterator[list[Guess]]:
    """In groups, the simplest first."""
    x = fresh(REAL)

    def function(term: Term, shift: Fraction | int = 0) -> Lambda:
        return Lambda(x, without_powers(_smooth(replaced(term, {t: x + shift if shift else x}))))

    if is_numeric(body):
        ends = [substitute(body, {t: end}) for end in (count, Number(1))]
        yield [Guess(function(t * value)) for value in (Number(0), *ends)]
    proposals = import_module("proofs.prover.sums.proposals")  # Sympy takes longer to import than most proofs do.
    for variant in _variants(body, t, count, proposals.leading_term):
        if exact := proposals.closed_form(variant, t):
            yield [Guess(function(exact))]
        if integral := proposals.antiderivative(variant, t):
            plain = [Guess(function(integral, shift), function(variant, shift)) for shift in (0, 1)]
            yield [*plain, Guess(function(integral, _HALF), cost=_MIDPOINT)]
    # The rest of a quickly falling sum is a multiple of its last term, or of t times that.
    for shape in (body, t * body) if is_numeric(body) else ():
        yield [Guess(function(-scale * shape)) for scale in (Fraction(1, 4), _HALF, 1, 2, 4, 16)]


def _variants(body: Term, t: Var, count: Term, leading: Callable[[Term, Var], Term | None]) -> Iterator[Term]:
    """The terms, and simpler ones that may bound them: without rounding, with each logarithm at its greatest, …"""
    for variant in islice(dict.fromkeys(weakened(body)), MAX_VARIANTS):
        yield variant
        logarithms = [part for part in subterms([variant]) if head_of(part) is LOG and t in part.free]
        if logarithms:
            yield replaced(variant, {part: substitute(part, {t: count}) for part in logarithms})
        if first := leading(variant, t):
            yield first


def _smooth(term: Term) -> Term:
    """With each power as an exponential, which has a derivative."""
    if not isinstance(term, App) or term.height:
        return term
    args = [_smooth(arg) for arg in term.args]
    return EXP(args[1] * LOG(args[0])) if term.head is POWER else term.head(*args)


def _summed_inside(body: Term) -> Term:
    """With the closed form of each inner sum that has one."""
    for part in reversed([part for part in subterms([body]) if head_of(part) in (SUM, SUM_BETWEEN)]):
        *limits, terms = arguments(part)
        low, high = [Number(1), *limits][-2:]
        j = fresh(INT)
        exact = import_module("proofs.prover.sums.proposals").closed_form(_summed_inside(applied(terms, j)), j)
        if exact:
            body = replaced(body, {part: replaced(exact, {j: high}) - replaced(exact, {j: low - 1})})
    return body
