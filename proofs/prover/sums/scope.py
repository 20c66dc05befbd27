"""The hypotheses of a goal about sums, and the ways to settle what is left of it once the sums are gone."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from proofs.kernel.terms import EQ, FALSE, FORALL, LE, LT, MUL, NOT, OR, POW, Term
from proofs.language.constants import CEILING, EXP, FLOOR, INV, LOG, POWER, implies, total
from proofs.language.structure import arguments, atoms, head_of, subterms, variables
from proofs.prover.core import elementary, laws, oracle
from proofs.prover.core.budget import ELEMENTARY, Budget, Exhausted
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence, kept
from proofs.prover.methods.by_definitions import meanings
from proofs.prover.numeric.floats import Sample, exactly, unknowns
from proofs.prover.strategy import FullContext, search
from proofs.prover.sums.folds import linear

InCase = Callable[[Promise, "Scope"], Promise | None]

_FAILURE = 10  # What a goal costs if it is not proved, where one that is proved costs 1.
_MAX_COST = 400
_VAST = 1e100

_absurd = Lemma(lambda p: implies(FALSE, p))
_by_logarithms = Lemma(
    lambda x, y, *, order: implies(LT(0, x), LT(0, y), order(LOG(x), LOG(y)), order(x, y)),
    lambda x, y, order: [elementary.exp_of_log(x), elementary.exp_of_log(y), elementary.exp_order(LOG(x), LOG(y))],
)


@dataclass(frozen=True)
class Scope:
    """Each goal without sums has the `allowance`. All scopes of one search share the `budget`, which counts goals."""

    method: Callable[[Term, Scope], Promise | None]
    allowance: Budget
    budget: Budget
    known: tuple[Promise, ...] = ()
    depth: int = 0
    constants: dict[Term, Promise | None] = field(default_factory=dict)
    _evident: dict[Term, Promise | None] = field(default_factory=dict, init=False)

    @classmethod
    def first(cls, method: Callable[[Term, Scope], Promise | None], allowance: Budget) -> Scope:
        return cls(method, allowance, replace(allowance, work=_MAX_COST))

    def assuming(self, *hypotheses: Promise) -> Scope:
        parts = (part for hypothesis in hypotheses for part in laws.conjuncts(hypothesis))
        usable = (part for part in parts if FORALL not in map(head_of, subterms([part.claim])))
        return replace(self, known=tuple({part.claim: part for part in (*self.known, *usable)}.values()))

    def deeper(self) -> Scope:
        return replace(self, depth=self.depth + 1)

    def prove(self, goal: Term) -> Promise | None:
        self.budget.spend(0)
        return self.method(goal, self)

    def evident(self, goal: Term) -> Promise | None:
        """By linear arithmetic, which is all that counts and limits need as a rule."""
        if goal not in self._evident:
            rounded = [a for a in atoms([goal, *(k.claim for k in self.known)]) if a.head in (FLOOR, CEILING)]
            premises = [*self.known, *map(kept, meanings(rounded))]
            proof = oracle.answer([*(p.claim for p in premises), NOT(goal)], oracle.LINEAR[0]) == "unsat"
            self._evident[goal] = consequence(goal, *premises, efforts=oracle.LINEAR) if proof else None
        return self._evident[goal]

    def context(self, *terms: Term) -> FullContext:
        """One whose sample has values for these terms."""
        mentioned = total(unknowns(terms))
        return FullContext(self._relevant(mentioned), EQ(mentioned, mentioned), replace(self.allowance))

    def sample(self, *terms: Term) -> Sample:
        return self.context(*terms).sample

    def far_sample(self, count: Term, *terms: Term) -> Sample:
        """A sample with copies of its points at a vast count, where a slowly rising sum has neared its limit."""
        near, growing = self.sample(count, *terms), [part for part, rate in linear(count).items() if rate > 0]
        far = {u: np.full(near.size, _VAST) if u in growing else value.middle for u, value in near.given.items()}
        given = {u: exactly(np.concatenate([near.given[u].middle, values])) for u, values in far.items()}
        both = Sample(given, 2 * near.size, near.solved)
        return both.only(np.all([np.ones(both.size, bool), *(~both.fails(k.claim) for k in self.known)], axis=0))

    def is_plausible(self, goal: Term) -> bool:
        return not (is_numeric(goal) and self.sample(goal).refutes(goal))

    def directly(self, goal: Term) -> Promise | None:
        """By the other methods of the prover, to which a sum is just an unknown."""
        proof = self.evident(goal) or self._by_logarithms(goal) or self._search(goal)
        self.budget.spend(1 if proof else _FAILURE)
        return proof

    def of_numbers(self, goal: Term) -> Promise | None:
        """A goal without variables, which many cases may share."""
        if goal not in self.constants:
            self.constants[goal] = search(goal, [], replace(self.allowance))
        return self.constants[goal]

    def _search(self, goal: Term) -> Promise | None:
        return search(goal, self._relevant(goal), replace(self.allowance))

    def _by_logarithms(self, goal: Term) -> Promise | None:
        """Products of powers such as (n/e)^n are best compared through their logarithms."""
        sides = arguments(goal)
        if head_of(goal) not in (LE, LT) or not any(map(_is_power, sides)):
            return None
        return conclusion(_by_logarithms(*sides, order=head_of(goal)), self._search, self._search, self._expanded)

    def _expanded(self, goal: Term) -> Promise | None:
        """With its logarithms split first, so that no method is drawn to the powers and roots that they cancel."""
        try:
            normal = self.context(goal).normal(goal)
        except Exhausted:
            return None
        proof = self._search(laws.right(normal))
        return proof and laws.backwards(normal, proof)

    def _relevant(self, goal: Term) -> list[Promise]:
        """The hypotheses, less those that only bound, on one side, a variable that the goal lacks."""
        known = list(self.known)
        for variable in variables(hypothesis.claim for hypothesis in known) * 2:
            about = [hypothesis for hypothesis in known if variable in hypothesis.claim.free]
            if variable not in goal.free and {_side(h.claim, variable) for h in about} in ({1}, {-1}):
                known = [hypothesis for hypothesis in known if hypothesis not in about]
        return known

    def by_cases(self, goal: Term, cases: Sequence[Term], prove: InCase) -> Promise | None:
        """The cases must evidently cover everything."""

        def in_case(case: Promise) -> Promise | None:
            scope = self.assuming(case)
            never = scope.evident(FALSE)
            if not never and not scope.sample(*(known.claim for known in scope.known)).size:
                never = search(FALSE, scope.known, replace(self.allowance, level=ELEMENTARY))
            return _absurd(goal).given(never) if never else prove(case, scope)

        split = self.evident(reduce(lambda rest, case: OR(case, rest), reversed(cases)))
        return split and laws.by_cases(split, in_case)

    def by_first_values(
        self, goal: Term, number: Term, values: Sequence[Term], at: InCase, beyond: InCase
    ) -> Promise | None:
        """The number is at one of the values, or at least the last."""
        last = LE(values[-1], number)
        possible = [EQ(number, value) for value in values[:-1] if not self.evident(LT(value, number))]
        return self.by_cases(
            goal, [last, *possible], lambda case, scope: (beyond if case.claim is last else at)(case, scope)
        )


def last_failure(sample: Sample, comparison: Term, index: Term) -> float:
    """The greatest index at which a step seems to fail. Where floats cannot tell, it is taken to go on failing."""
    indices = np.broadcast_to(sample.value(index).middle, sample.size)
    fails, is_defined = sample.fails(comparison), np.isfinite(sum(sample.value(total([*arguments(comparison)]))))
    later = indices > indices[fails].max(initial=0)
    if later.any() and fails.any() and not sample.holds(comparison)[later].any():
        return math.inf
    undefined = [first for first in (1, 2) if first in indices and not (is_defined & (indices == first)).any()]
    return float(max([indices[fails].max(initial=0), *undefined]))


def conclusion(law: Promise, *methods: Callable[[Term], Promise | None]) -> Promise | None:
    """The conclusion of a law, if each method in turn proves one of its premises."""
    for method in methods:
        if not (proof := method(arguments(law.claim)[0])):
            return None
        law = law.given(proof)
    return law


def is_numeric(term: Term) -> bool:
    """Whether floats can evaluate it. To them a sum is an unknown, which may take any value."""
    return not term.height


def _side(hypothesis: Term, variable: Term) -> int:
    """1 or −1 if the hypothesis is a linear lower or upper bound on the variable, and otherwise 0."""
    if head_of(hypothesis) not in (LE, LT):
        return 0
    form = linear(arguments(hypothesis)[1] - arguments(hypothesis)[0])
    holders = [part for part in form if variable in part.free]
    return 0 if holders != [variable] else 1 if form[variable] > 0 else -1


def _is_power(term: Term) -> bool:
    """Whether a factor has a variable in its exponent."""
    if head_of(term) in (MUL, INV, POW):
        return any(map(_is_power, arguments(term)))
    return head_of(term) in (EXP, POWER) and bool(arguments(term)[-1].free)
