"""Choosing the values at which to use a rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from proofs.kernel.sorts import OUTCOME
from proofs.kernel.terms import Const, Term, substitute
from proofs.language.constants import INTEGRABLE
from proofs.language.structure import atoms, head_of, is_comparison, variables
from proofs.tactics.clauses import Clause, Rule, is_condition, is_structured
from proofs.tactics.matching import Values
from proofs.tactics.scope import Scope

MAX_MATCHES = 100


@dataclass(frozen=True)
class Instantiator:
    """Finds values for one goal."""

    goal: Term
    scope: Scope
    unfolding: frozenset[Const]
    is_thorough: bool  # Whether a quick search has failed.
    completes: bool = False  # Whether to look further for a cited lemma's variables that are left open.

    def values(self, rule: Rule, clause: Clause, targets: Sequence[Term], *, is_cited: bool) -> list[Values]:
        """Values for all of a clause's holes. A lemma's variable that nothing determines stands for its namesake."""
        namesakes: Values = dict(zip(clause.holes, rule.variables, strict=False))
        start = {hole: rule.chosen[name] for hole, name in namesakes.items() if name in rule.chosen}
        if outcome := self.scope.outcome(self.goal):
            start |= {hole: outcome for hole in clause.holes if hole.sort == OUTCOME}
        has_side_goals = any(map(is_structured, clause.premises))
        known = self._known if has_side_goals else []
        if rule.is_routine:  # Or linearity would go through every pair of integrable variables.
            known = [formula for formula in known if head_of(formula) is not INTEGRABLE]
        found = list(islice(clause.matches(targets, known, start), MAX_MATCHES))
        if is_cited and self.is_thorough:
            found = [*islice(clause.bounding(self.goal, start), MAX_MATCHES), *found]
        if is_cited and self.completes:
            found = [more for values in found for more in (*self._completed(clause, values), values)]

        is_wanted = is_cited and (rule.chosen or not clause.triggers or is_condition(self.goal))
        costs_nothing = len(start) == len(clause.holes) and not has_side_goals
        if not found and (is_wanted or costs_nothing):
            found = list(clause.fit(clause.conclusion, self.goal, start)) or [start]
        filled = (clause.idle | namesakes | partial for partial in found)
        return list({clause.key(values): values for values in filled if len(values) == len(clause.holes)}.values())

    def _completed(self, clause: Clause, values: Values) -> Iterator[Values]:
        """With the variables still open taken from a known comparison that is a premise, or from the goal's bound."""
        if clause.is_open(clause.conclusion, values):
            for premise in clause.premises:
                if is_comparison(premise) and atoms([premise]) and clause.is_open(premise, values):
                    yield from (more for fact in self.scope.facts for more in clause.fit(premise, fact.claim, values))
            yield from clause.bounding(self.goal, values)

    @cached_property
    def _known(self) -> list[Term]:
        """The facts, and the conditions that they give at the goal's own variables."""
        known = [fact.claim for fact in self.scope.facts]
        for clause in self.scope.clauses(self.unfolding):
            if clause.path and is_condition(clause.conclusion):
                choices = [[v for v in variables([self.goal]) if v.sort == hole.sort] for hole in clause.holes]
                for choice in islice(product(*choices), MAX_MATCHES):
                    known.append(substitute(clause.conclusion, dict(zip(clause.holes, choice, strict=True))))
        return known
