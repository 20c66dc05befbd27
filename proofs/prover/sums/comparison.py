"""Bounding one sum: its first terms are added up, and each of the rest is compared with some F(t) − F(t − 1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import AND, EQ, LE, LT, App, Lambda, Number, Term, Var, fresh, substitute
from proofs.language.constants import INV, PRODUCT, SUM, implies, total
from proofs.language.structure import applied, arguments, atoms, head_of, subterms
from proofs.prover.calculus.derivatives import SMOOTH, differentiable, increases, slope
from proofs.prover.core import laws, oracle
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence, supposed
from proofs.prover.methods.weakening import tighter
from proofs.prover.numeric.floats import Sample
from proofs.prover.sums.expansion import written_out
from proofs.prover.sums.folds import Induction, by_equal, constant, folds, has_sums, replaced, rewritten
from proofs.prover.sums.guesses import Guess, closed_value, guesses, summed_inside
from proofs.prover.sums.scope import Scope, conclusion, is_numeric, last_failure
from proofs.prover.sums.termwise import as_exponential, peeled, signs

HEADS = (0, 1, 2, 3, 4, 6, 8, 12, 20, 32, 50)  # How many terms may be added up.
MAX_PLANS = 4
_SLACKS = (*(Fraction(1, 10**digits) for digits in (2, 3, 4, 6)), None)


def _ordered(side: int, small: Term, large: Term) -> Term:
    return LE(*(small, large)[::side])


_exactly = Lemma(lambda x, y, *, side: implies(EQ(x, y), _ordered(side, x, y)))
_first = Lemma(lambda x, y, c, *, side: implies(_ordered(side, x, y), _ordered(side, x, y + (c - c))))
_next = Lemma(
    lambda x, y, z, h, u, v, c, *, side: implies(
        EQ(z, x + y), _ordered(side, y, v - u), _ordered(side, x, h + (u - c)), _ordered(side, z, h + (v - c))
    )
)
_unit_step = Lemma(
    lambda u, v, y, k, *, side: implies(LE(side * (u - (k + -1) * y), side * (v - k * y)), _ordered(side, y, v - u))
)
_rising = Lemma(lambda y, v, d, *, side: implies(_ordered(side, y, v), EQ(d, side * (v - y)), LE(0, d)))


class Plan(NamedTuple):
    head: int  # How many terms are added up.
    guess: Guess
    slack: Fraction | None  # By how much each of them may be rounded.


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


def by_closed_form(goal: Term, scope: Scope) -> Iterator[Promise | None]:
    """Put its value in the place of a sum or a product, however the goal depends on it."""
    present = folds([goal])
    for fold in () if head_of(goal) is EQ and present == [arguments(goal)[0]] else present:
        value = closed_value(fold)
        if not has_sums([value]) and scope.is_plausible(replaced(goal, {fold: value})):
            equation = scope.prove(EQ(fold, value))
            yield equation and conclusion(rewritten(goal, equation), scope.prove)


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
        body = summed_inside(applied(terms, t))
        along = self.scope.assuming(trial.within).sample(body, t, count, self.goal)
        across = self.scope.far_sample(count, body, self.goal)
        counts = np.broadcast_to(across.value(count).middle, across.size)

        def planned(guess: Guess) -> Iterator[Plan]:
            primitive = guess.primitive
            if is_numeric(primitive(t)) and along.size and not along.is_finite(primitive(t)).any():
                return
            step = _ordered(self.side, body, primitive(t) - primitive(t + -1))
            last = last_failure(along, step, t) if is_numeric(step) else 0
            for head in (head for head in HEADS if head >= last):
                first = total([substitute(body, {t: Number(i + 1)}) for i in range(head)])
                bound = first + (primitive(count) - primitive(Number(head)))
                if not is_numeric(self._with(bound)):
                    yield Plan(head, guess, None)
                elif np.isfinite(across.value(primitive(Number(head))).middle).any():
                    for slack in _SLACKS:
                        final = self._with(bound + self.side * 2 * head * (slack or 0))
                        if not across.fails(final)[counts >= head].any():
                            yield Plan(head, guess, slack)

        seen = set()
        for group in guesses(body, t, count, is_alone=len(folds([self.goal])) == 1):
            found = [plan for guess in group if guess not in seen for plan in islice(planned(guess), 1)]
            seen.update(group)
            yield from sorted(found, key=lambda plan: plan.head + plan.guess.cost)

    def carried_out(self, plan: Plan) -> Promise | None:
        values = [Number(value) for value in range(plan.head + 1)]
        cases = partial(self._at, plan), partial(self._beyond, plan)
        return self.scope.by_first_values(self.goal, self.fold.args[0], values, *cases)

    def _at(self, plan: Plan, equation: Promise, scope: Scope) -> Promise | None:
        """The goal, where the sum has so few terms that all are added up."""
        i, terms, count = fresh(INT), self.fold.args[1], int(constant(laws.right(equation)) or 0)
        if (head := self._rounded(count, plan.slack)) and scope.is_plausible(self._with(first := self._bound_in(head))):
            bounded = by_equal(Lambda(i, _ordered(self.side, SUM(i, terms), first)), equation).given(head)
            return self._concluded(bounded, scope.prove(self._with(first)))
        return conclusion(by_equal(Lambda(i, self._with(SUM(i, terms))), equation), scope.prove)

    def _beyond(self, plan: Plan, ordered: Promise, scope: Scope) -> Promise | None:
        (count, terms), i, start, primitive = self.fold.args, fresh(INT), Number(plan.head), plan.guess.primitive
        exact = written_out(self.fold, plan.head)
        head = self._rounded(plan.head, plan.slack) or _exactly(*arguments(exact.claim), side=self.side).given(exact)
        induction, first = Induction(start, count), self._bound_in(head)
        k, bound = induction.index, Lambda(i, first + (primitive(i) - primitive(start)))
        final = scope.prove(self._with(bound(count)))
        if not (step := final and self._step(applied(terms, k), plan.guess, k, scope.assuming(induction.within))):
            return None
        last = peeled(self.fold, induction)
        whole, parts = arguments(last.claim)
        onwards = _next(*arguments(parts), whole, first, *map(primitive, (k + -1, k, start)), side=self.side)
        base = _first(SUM(start, terms), first, primitive(start), side=self.side).given(head)
        claim = Lambda(i, _ordered(self.side, SUM(i, terms), bound(i)))
        return self._concluded(induction.concluded(claim, ordered, base, onwards.given(last, step)), final)

    def _bound_in(self, bounded: Promise) -> Term:
        return arguments(bounded.claim)[self.side > 0]

    @cached_property
    def _no_easier(self) -> Promise | None:
        arbitrary, is_bound, signed, need = self._monotone
        proof = signed.directly(need)
        return proof and proof.discharging(is_bound.claim).for_all(arbitrary)

    def _concluded(self, bounded: Promise, final: Promise | None) -> Promise | None:
        """The goal, from a bound on the sum and the goal for that bound."""
        if not (final and self._no_easier):
            return None
        bound = self._bound_in(bounded)
        return self._transfer(self.fold, bound).given(self._no_easier.at(bound).given(bounded), final)

    def _rounded(self, count: int, slack: Fraction | None) -> Promise | None:
        """A rational bound on the first terms, if they are irrational numbers, since many of those are slow."""
        terms = [applied(self.fold.args[1], Number(i + 1)) for i in range(count)]
        if not slack or count < 2 or self.fold.args[1].free or not all(map(is_numeric, terms)):
            return None
        values = [float(Sample({}, 1).value(term).middle) for term in terms]
        if all(atom.head is INV for atom in atoms(terms)) or not np.isfinite(values).all():
            return None
        bounds = [Number(slack * (round(Fraction(value) / slack) + self.side)) for value in values]
        proofs = [self.scope.of_numbers(_ordered(self.side, *pair)) for pair in zip(terms, bounds, strict=True)]
        claim = _ordered(self.side, SUM(count, self.fold.args[1]), Number(sum(bound.value for bound in bounds)))
        if not all(proofs):
            return None
        return consequence(claim, written_out(self.fold, count), *filter(None, proofs), efforts=oracle.LINEAR)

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
