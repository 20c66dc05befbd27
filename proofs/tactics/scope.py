"""What is known where a goal stands."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from proofs.kernel.rules import Fact, assume, discharge, modus_ponens
from proofs.kernel.sorts import OUTCOME
from proofs.kernel.terms import Term, Var
from proofs.language.structure import variables
from proofs.prover.core.derived_rules import conjuncts
from proofs.tactics.clauses import Rule, is_structured


@dataclass(frozen=True)
class Scope:
    facts: tuple[Fact, ...] = ()
    trail: tuple[Term, ...] = ()  # The goals that wait on this one.
    busy: frozenset[Term] = frozenset()  # The rules whose premises are being proved.
    aside: bool = False  # A side condition gets only a quick search.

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

    def outcome(self, goal: Term) -> Var | None:
        """The outcome that a pointwise goal is about."""
        return next((v for v in (*variables([goal]), *self.variables) if v.sort == OUTCOME), None)
