"""Polynomial arithmetic, helped by the few lemmas that rule out its spurious counterexamples."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from proofs.kernel.sorts import INT
from proofs.kernel.terms import NOT, Term
from proofs.language.constants import EXP, PI
from proofs.language.structure import arguments, head_of, subterms
from proofs.oracle.models import model
from proofs.prover.algebra.context import Context
from proofs.prover.core import elementary, laws, oracle
from proofs.prover.core.lazy_facts import Promise, consequence
from proofs.prover.methods.candidates import Pool
from proofs.prover.methods.occurrences import exponents, generators
from proofs.prover.methods.spurious import Bent, near_misses
from proofs.prover.numeric.floats import ROUNDING, Sample, Value, unknowns
from proofs.prover.numeric.sampling import around, sample

MAX_POINTS = 150
QUERY_WORK, FAILURE_WORK, CHOICE_WORK = 1, 30, 3


def follows(context: Context, raw: Term, allowance: int) -> Promise | None:
    """First from the hypotheses that bring no new function, then from all."""
    if context.sample.refutes(raw):
        return None
    known, equivalence = context.known(), context.normal(raw)
    goal = laws.right(equivalence)
    related = _related(known, goal)
    mentioned = set(subterms([goal]))
    near = [(r, n) for r, n in related if all(g in mentioned or not arguments(g) for g in generators([n.claim]))]
    is_enough = near != related and not sample([n.claim for _, n in near], [goal], {}).refutes(goal)
    for chosen in [near, related] if is_enough else [related]:
        problem = _Problem(context, goal, [normal for _, normal in chosen], [raw, *(claim for claim, _ in chosen)])
        if proof := problem.solve(allowance):
            return laws.backwards(equivalence, proof)
    return None


def _related(known: Sequence[tuple[Term, Promise]], goal: Term) -> list[tuple[Term, Promise]]:
    reached = set(unknowns([goal]))
    if not reached:  # Only a contradiction could help.
        return list(known)
    for _ in known:
        reached.update(*(found for _, n in known if reached.intersection(found := unknowns([n.claim]))))
    return [(raw, normal) for raw, normal in known if reached.issuperset(unknowns([normal.claim]))]


class _Problem:
    """A goal and premises in normal form, to which lemmas are added. `raw` is how they were written."""

    def __init__(self, context: Context, goal: Term, premises: list[Promise], raw: list[Term]) -> None:
        self._context, self._goal, self._raw = context, goal, raw
        self._conditions = [NOT(goal), *(premise.claim for premise in premises)]
        self._premises: dict[Term, Promise] = {}
        self._lemmas: list[Promise] = []
        self._generators: list[Term] = []
        self._explain(goal)
        for premise in premises:
            self._add(premise)
        self._given = 1 + len(self._premises)

    def _add(self, premise: Promise) -> None:
        self._premises[premise.claim] = premise
        self._explain(premise.claim)

    def _explain(self, formula: Term) -> None:
        for generator in generators([formula]):
            if generator not in self._generators:
                self._generators.append(generator)
                for meaning in self._context.meanings[generator]:
                    self._add(self._context.normalised(meaning))

    def solve(self, allowance: int) -> Promise | None:
        budget, is_strict = self._context.budget, False
        while True:
            formulas, count = [*self._premises, NOT(self._goal)], len(self._lemmas)
            budget.spend(QUERY_WORK)
            effort = oracle.BEFORE_LEMMAS._replace(seconds=budget.seconds)
            if (answer := oracle.answer(formulas, effort)) != "unsat":
                if self._can_be_helped() and not self._cover(allowance):
                    return None
                if len(self._lemmas) > count:
                    continue
            if answer == "unknown":
                effort = oracle.AFTER_LEMMAS._replace(seconds=effort.seconds)
                answer = oracle.answer(formulas, effort)
            if answer == "unsat":
                return consequence(self._goal, *self._premises.values(), efforts=(effort,))
            if answer == "unknown":
                budget.spend(FAILURE_WORK)
            if answer == "unknown" or not self._can_be_helped():
                return None
            if self._spent >= allowance or not self._rule_out(formulas, effort, allowance):
                if is_strict or not self._sharpen():
                    return None
                is_strict = True

    @property
    def _spent(self) -> int:
        """Bounds on constants cost the solver little."""
        return int(sum(1 if lemma.claim.free else 0.4 for lemma in self._lemmas))

    def _can_be_helped(self) -> bool:
        return any(g.sort == INT or g is PI or self._context.is_transcendental(g) for g in self._generators)

    @cached_property
    def _start(self) -> Sample:
        """True points. If the goal is algebraic, it is a hypothesis that must be bent, so the goal fails at them."""
        context = self._context
        algebraic = [c for c in self._conditions if not any(map(context.is_transcendental, subterms([c])))]
        if NOT(self._goal) in algebraic:
            return sample(algebraic, self._conditions, {})
        return context.sample

    def _spurious(self, start: Sample) -> Sample:
        spurious = near_misses(self._context, start, self._conditions, self._generators, len(self._lemmas))
        for lemma in self._lemmas:
            spurious = spurious.only(~spurious.fails(lemma.claim))
        return spurious

    def _cover(self, allowance: int) -> bool:
        """Add lemmas until no sampled point is spurious, if the allowance is enough for that."""
        while (spurious := self._spurious(self._start)).size:
            if not self._choose(spurious, allowance):
                return False
        return True

    def _rule_out(self, formulas: list[Term], effort: oracle.Effort, allowance: int) -> bool:
        """The solver's own point is wrong in every way at once, so its neighbours tell more about what is missing."""
        found = model(formulas, self._generators, effort)
        values = {term: np.array([float(value)]) for term, value in found.items()}
        point = Bent(self._context, {term: Value(v, ROUNDING * abs(v)) for term, v in values.items()}, 1, {})
        neighbours = self._spurious(around(point, unknowns(self._conditions)))
        return self._choose(neighbours if neighbours.size else point, allowance)

    def _choose(self, spurious: Sample, allowance: int) -> bool:
        self._context.budget.spend(CHOICE_WORK)
        given = [self._goal, *self._premises][: self._given]
        found = exponents(self._context, self._raw, given, self._generators)
        pool = Pool(self._context, found, subterms([*self._raw, *self._generators]))
        chosen = pool.cover(spurious.only(np.arange(spurious.size) < MAX_POINTS), allowance - self._spent)
        new = [lemma for lemma in chosen or () if all(lemma.claim is not known.claim for known in self._lemmas)]
        for lemma in new:
            self._lemmas.append(lemma)
            self._add(self._context.normalised(lemma))
        return bool(new)

    def _sharpen(self) -> bool:
        """Say where each tangent touches, which floats cannot show to matter."""
        touching = [arguments(arguments(k.claim)[1])[0] for k in self._lemmas if _is_tangent(k.claim)]
        for exponent in touching:
            self._add(self._context.normalised(elementary.exp_touches_line(exponent)))
        return bool(touching)


def _is_tangent(claim: Term) -> bool:
    [*_, last] = arguments(claim)
    return head_of(last) is EXP and claim is elementary.exp_above_line(arguments(last)[0]).claim
