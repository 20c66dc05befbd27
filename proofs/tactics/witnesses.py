"""Witnesses: those that a script takes or gives for ∃, and those that the search needs for nested quantifiers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from proofs.kernel.rules import Fact, assume, discharge, generalise, modus_ponens, specialise
from proofs.kernel.sorts import BOOL, INT, OUTCOME, Sort
from proofs.kernel.terms import FORALL, IMPLIES, NOT, Term, Var, fresh
from proofs.language.constants import conjunction
from proofs.language.notation import StatementError
from proofs.language.printing import text
from proofs.language.structure import applied, arguments, head_of, is_defined, unfolded
from proofs.prover.core.derived_rules import by_law, conjunct, fold, unfold
from proofs.tactics.arithmetic_step import reachable
from proofs.tactics.clauses import Rule
from proofs.tactics.scope import Scope

_p, _q, _r = (Var(name, BOOL) for name in "pqr")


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
        suffices, values = IMPLIES(IMPLIES(_p, _q), _r), [self.instance, self.quantified, fact.claim]
        everywhere = generalise(self.variable, by_law(_p, [suffices, NOT(_r)], values, conditional, assume(denial)))
        return by_law(_r, [suffices, IMPLIES(NOT(_r), _q)], values, conditional, discharge(denial, everywhere))


class Existence(NamedTuple):
    """A statement that some values exist, which the logic writes ¬∀x: ¬p, opened at particular ones."""

    statement: Term
    values: tuple[Term, ...]
    levels: tuple[Term, ...]  # What it denies, and what is left of that past each binder and each range.

    @classmethod
    def at(cls, statement: Term, values: Sequence[Any], read: Callable[[Any, Sort], Term]) -> Existence:
        """The statement may also be a name for one. `read` makes each value a term of the sort that is wanted."""
        body = unfolded(statement) if is_defined(statement) else statement
        levels, terms = [*arguments(body)] if head_of(body) is NOT else [], list[Term]()
        while levels and head_of(levels[-1]) is FORALL and len(terms) < len(values):
            [predicate] = arguments(levels[-1])
            terms.append(read(values[len(terms)], predicate.sort.domain[0]))
            levels.append(applied(predicate, terms[-1]))
            levels += arguments(levels[-1])[1:] if head_of(levels[-1]) is IMPLIES else []
        if not values or len(terms) < len(values) or head_of(levels[-1]) is not NOT:
            raise StatementError(f"{text(statement)} is no Exists(…) with {len(values)} variable(s): give one for each")
        return cls(statement, (*terms,), (*levels,))

    @property
    def conditions(self) -> Term:
        """All that it asks of the values."""
        return conjunction([arguments(level)[0] for level in self.levels if head_of(level) is not FORALL])

    def shown_by(self, conditions: Fact) -> Fact:
        """The statement, from the fact that the values meet its conditions."""
        denied, values = self.levels[0], iter(self.values)
        fact, met = assume(denied), _parts(conditions, len(self.levels) - len(self.values))
        for level in self.levels[:-1]:
            fact = specialise(fact, next(values)) if head_of(level) is FORALL else modus_ponens(fact, met.pop())
        [last] = met
        exists = by_law(NOT(_p), [IMPLIES(_p, NOT(_q)), _q], [denied, last.claim], discharge(denied, fact), last)
        return fold(self.statement, exists) if is_defined(self.statement) else exists

    @property
    def witnesses(self) -> list[Witness]:
        quantified = (level for level in self.levels if head_of(level) is FORALL)
        return [Witness(*pair) for pair in zip(cast(tuple[Var, ...], self.values), quantified, strict=True)]

    def taken_from(self, statement: Fact) -> Iterator[Fact]:
        """The conditions, if the values are new variables, under the hypotheses of their `witnesses`."""
        denial, hypotheses = unfold(statement) if is_defined(self.statement) else statement, iter(self.witnesses)
        for level in self.levels[:-1]:
            if head_of(level) is FORALL:
                choice = assume(next(hypotheses).hypothesis)
                denial = by_law(NOT(_p), [IMPLIES(_p, _q), NOT(_q)], arguments(choice.claim), choice, denial)
            else:
                yield by_law(_p, [NOT(IMPLIES(_p, _q))], arguments(level), denial)
                denial = by_law(NOT(_q), [NOT(IMPLIES(_p, _q))], arguments(level), denial)
        yield by_law(_p, [NOT(NOT(_p))], arguments(self.levels[-1]), denial)


def _parts(fact: Fact, count: int) -> list[Fact]:
    """The parts of a conjunction of so many, the last one first."""
    return [conjunct(fact, 1), *_parts(conjunct(fact, 0), count - 1)] if count > 1 else [fact]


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
