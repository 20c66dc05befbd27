"""Quantifiers over the integers that stand inside an event or under a negation."""

from collections.abc import Sequence
from typing import NamedTuple

from proofs.kernel.rules import Fact, assume, discharge, generalise
from proofs.kernel.sorts import BOOL, INT, OUTCOME, Sort
from proofs.kernel.terms import FORALL, IMPLIES, NOT, Term, Var, fresh
from proofs.language.structure import applied, arguments, head_of
from proofs.prover.core.oracle import derived
from proofs.tactics.arithmetic_step import reachable
from proofs.tactics.clauses import Rule
from proofs.tactics.scope import Scope


class Witness(NamedTuple):
    """A new variable c for ∀x. p(x): if anything is a counterexample, c is."""

    variable: Var
    quantified: Term

    @property
    def instance(self) -> Term:
        return applied(arguments(self.quantified)[0], self.variable)

    @property
    def hypothesis(self) -> Term:
        return IMPLIES(self.instance, self.quantified)

    @property
    def rule(self) -> Rule:
        """In the case where the quantified formula holds, it holds at any value."""
        return Rule.of(discharge(self.quantified, assume(self.quantified)), is_case=True)

    def dropped_from(self, fact: Fact) -> Fact:
        """Some value always meets the hypothesis, so a fact that does not mention c can do without it."""
        if self.hypothesis not in fact.hypotheses:
            return fact
        conditional, denial = discharge(self.hypothesis, fact), NOT(fact.claim)
        everywhere = generalise(self.variable, derived(self.instance, [conditional, assume(denial)]))
        return derived(fact.claim, [conditional, discharge(denial, everywhere)])


def witnesses(goal: Term, scope: Scope) -> list[Witness]:
    """A witness for each nested quantifier, outer ones first."""
    claims, outcome = [fact.claim for fact in scope.facts], scope.outcome(goal)
    if outcome:
        claims += [applied(arguments(claim)[0], outcome) for claim in claims if _ranges_over(claim, OUTCOME)]
    # Quantifiers at the top of a fact are rules already.
    return _inside([goal, *(claim for claim in claims if head_of(claim) not in (FORALL, IMPLIES))])


def _inside(formulas: Sequence[Term]) -> list[Witness]:
    found = [Witness(fresh(INT, "j"), term) for term in reachable(formulas) if _ranges_over(term, INT)]
    return found and found + _inside([witness.instance for witness in found])


def _ranges_over(term: Term, sort: Sort) -> bool:
    return head_of(term) is FORALL and arguments(term)[0].sort == BOOL.of(sort)
