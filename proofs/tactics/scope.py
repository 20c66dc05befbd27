"""What is known where a goal stands."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from proofs.kernel.rules import Fact, assume, definitions, discharge, modus_ponens
from proofs.kernel.sorts import OUTCOME
from proofs.kernel.terms import EQ, Const, Term, Var
from proofs.language.structure import head_of, is_defined, variables
from proofs.prover.core.derived_rules import conjuncts, unfold
from proofs.tactics.clauses import Clause, Rule, clauses, is_condition, is_structured


@dataclass(frozen=True)
class Scope:
    facts: tuple[Fact, ...] = ()
    trail: tuple[Term, ...] = ()  # The goals that wait on this one.
    busy: frozenset[Term] = frozenset()  # The rules whose premises are being proved.
    aside: bool = False  # A side condition gets only a quick search.
    is_minor: bool = False  # A routine step waits on it, so it is routine only about its own terms.

    def adding(self, fact: Fact) -> Scope:
        return replace(self, facts=(*self.facts, *conjuncts(fact)))

    def under(self, hypotheses: Collection[Term]) -> Scope:
        return Scope(tuple(fact for fact in self.facts if fact.hypotheses.issubset(hypotheses)))

    def attached(self, fact: Fact) -> Fact:
        """With what is known here in the place of its assumptions."""
        for known in self.facts:
            if known.claim in fact.hypotheses and known.rule is not assume:
                fact = modus_ponens(discharge(known.claim, fact), known)
        return fact

    def knows(self, claim: Term) -> Fact | None:
        return next((fact for fact in self.facts if fact.claim is claim), None)

    @cached_property
    def hypotheses(self) -> frozenset[Term]:
        return frozenset[Term]().union(*(fact.hypotheses for fact in self.facts))

    @cached_property
    def variables(self) -> list[Var]:
        return variables([*self.hypotheses, *(fact.claim for fact in self.facts)])

    @cached_property
    def rules(self) -> list[Rule]:
        """The facts that arithmetic cannot use as they stand."""
        return [Rule.of(fact) for fact in self.facts if is_structured(fact.claim)]

    @cached_property
    def equations(self) -> list[Rule]:
        """The facts that may hold an equation."""
        return [Rule.of(fact) for fact in self.facts if head_of(fact.claim) is EQ or is_structured(fact.claim)]

    @cached_property
    def conditions(self) -> frozenset[Const]:
        """The defined conditions that the facts conclude, and those that stand inside these."""
        found = (clause.conclusion for clause in self.clauses(frozenset(definitions)))
        return frozenset(definitions).intersection(head_of(term) for term in found if is_condition(term))

    @cached_property
    def opened(self) -> Scope:
        """With what its defined conditions say outside any quantifier, as BestArm says that 1 ≤ best ≤ k."""
        inside = [part for fact in self.facts for part in _plain_parts(fact) if not self.knows(part.claim)]
        return replace(self, facts=(*self.facts, *inside))

    def clauses(self, unfolding: frozenset[Const]) -> list[Clause]:
        return [clause for rule in self.rules for clause in clauses(rule.statement, unfolding)]

    def outcome(self, goal: Term) -> Var | None:
        """The outcome that a pointwise goal is about."""
        return next((v for v in (*variables([goal]), *self.variables) if v.sort == OUTCOME), None)


def _plain_parts(fact: Fact) -> Iterator[Fact]:
    if is_condition(fact.claim) and is_defined(fact.claim):
        for part in conjuncts(unfold(fact)):
            if is_condition(part.claim) or not is_structured(part.claim):
                yield from (part, *_plain_parts(part))
