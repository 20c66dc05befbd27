"""Some hypotheses, with all that the search works out from them."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from proofs.kernel.sorts import INT
from proofs.kernel.terms import EQ, LT, MUL, NOT, OR, Number, Term
from proofs.language.constants import EXP, POWER, minus
from proofs.language.structure import arguments, atoms, head_of, is_comparison, operands, subterms
from proofs.prover.algebra.polynomials import factored
from proofs.prover.algebra.quotients import Field
from proofs.prover.algebra.solving import isolated
from proofs.prover.core import laws
from proofs.prover.core.budget import Budget
from proofs.prover.core.function_facts import facts_of
from proofs.prover.core.lazy_facts import Promise, consequence
from proofs.prover.numeric.floats import Sample, is_unknown
from proofs.prover.numeric.sampling import sample

SIDE_LEMMAS = 3

Search = Callable[[Term, Sequence[Promise], Budget], Promise | None]


class Root(NamedTuple):
    degree: int
    equation: Promise  # The product of that many copies = the radicand.


class Context(Field):
    """The methods work on a context, and its side conditions need them in turn, so a subclass brings them in."""

    search: Search

    def __init__(self, hypotheses: Iterable[Promise], goal: Term, budget: Budget) -> None:
        super().__init__()
        parts = {part.claim: part for hypothesis in hypotheses for part in laws.conjuncts(hypothesis)}
        # Short hypotheses come first, because they are what makes the terms of long ones defined.
        self.hypotheses = sorted(parts.values(), key=lambda part: len(subterms([part.claim])))
        self.budget = budget
        self.meanings = defaultdict[Term, list[Promise]](list)  # What is known of each function's value.
        self.pairs: dict[Term, Promise] = {}  # For some terms a, exp(a) = something.
        self.roots: dict[Term, Root] = {}
        self.goal = goal
        self.solved: dict[Term, Promise] = {}  # Equations that get rid of an unknown.
        self._unsolved = [hypothesis for hypothesis in self.hypotheses if not self._solve(hypothesis)]
        # An unknown's value may be defined only by the hypotheses that do not mention it.
        involved = {unknown for unknown, equation in self.solved.items() if atoms([laws.right(equation)])}
        self._waiting = sorted(self._unsolved, key=lambda fact: not involved.isdisjoint(subterms([fact.claim])))
        self._is_reading = False
        self._known: list[tuple[Term, Promise]] = []
        self._sides: dict[Term, Promise | None] = {}

    @abstractmethod
    def follows(self, goal: Term, allowance: int, /) -> Promise | None:
        """The goal, by polynomial arithmetic with at most this many lemmas about its functions."""

    def other(self, hypotheses: Iterable[Promise], goal: Term) -> Self:
        """A new context that shares only the budget."""
        return type(self)(hypotheses, goal, self.budget)

    def _solve(self, hypothesis: Promise) -> bool:
        """Use an equation to get rid of an unknown, if it is linear in one."""
        if not (head_of(hypothesis.claim) is EQ and is_comparison(hypothesis.claim)):
            return False
        left, right = arguments(hypothesis.claim)
        for unknown, value in sorted(isolated(left - right).items(), key=lambda pair: pair[0].sort == INT):
            is_free = (is_unknown(unknown) or facts_of(unknown).implicit) and unknown not in self.solved
            if is_free and not self._leads_to(value, unknown):
                self.solved[unknown] = consequence(EQ(unknown, value), hypothesis)
                return True
        return False

    def _leads_to(self, term: Term, unknown: Term) -> bool:
        parts = subterms([term])
        return unknown in parts or any(
            self._leads_to(laws.right(self.solved[part]), unknown) for part in parts if part in self.solved
        )

    @cached_property
    def sample(self) -> Sample:
        solved = {unknown: laws.right(equation) for unknown, equation in self.solved.items()}
        return sample([hypothesis.claim for hypothesis in self._unsolved], [self.goal], solved)

    def known(self) -> list[tuple[Term, Promise]]:
        """Each hypothesis with its normal form. While one is being read, only the earlier ones are known."""
        if not self._is_reading:
            self._is_reading = True
            try:
                while self._waiting:
                    hypothesis = self._waiting.pop(0)
                    if not self._is_idle(hypothesis.claim):
                        self._known.append((hypothesis.claim, self.normalised(hypothesis)))
                    self._sides = {formula: proof for formula, proof in self._sides.items() if proof}
            finally:
                self._is_reading = False
        return self._known

    def _is_idle(self, claim: Term) -> bool:
        """Whether a disjunction, an inequation or a sign plainly follows from what is known, as most guards do."""
        if head_of(claim) is LT and arguments(claim)[0] is Number(0):
            # Its exponentials would burden every problem, though the goal may have only its logarithm.
            factors = operands(arguments(claim)[1], MUL)
            has_power = len(factors) > 1 and any(head_of(factor) in (EXP, POWER) and factor.free for factor in factors)
            return has_power and all(self.holds(LT(0, factor)) for factor in factors)
        if head_of(claim) is OR:
            return is_comparison(first := arguments(claim)[0]) and bool(self.holds(first))
        if not (head_of(claim) is NOT and head_of(equation := arguments(claim)[0]) is EQ and is_comparison(equation)):
            return False
        top = self.quotient(minus(*arguments(equation))).top
        return bool(top) and all(self.sign(factor) for factor, _ in factored(top)[1])

    def add_root(self, root: Term, degree: int, equation: Promise) -> None:
        self.roots[root] = Root(degree, equation)
        self.meanings[root].append(equation)

    def is_transcendental(self, term: Term) -> bool:
        return bool(facts_of(term).image) and term not in self.roots

    def holds(self, formula: Term) -> Promise | None:
        self.known()
        if formula not in self._sides:
            self._sides[formula] = None  # Proving it may ask the same question again.
            given = next((hypothesis for hypothesis in self.hypotheses if hypothesis.claim is formula), None)
            self._sides[formula] = given or self.follows(formula, SIDE_LEMMAS)
        return self._sides[formula]
