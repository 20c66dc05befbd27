"""Proving one step: take the goal apart, instantiate the rules that match it, and settle it by arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Self

from proofs import prover
from proofs.kernel.rules import Fact, assume, discharge, generalise, modus_ponens, specialise
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import AND, EQ, FORALL, IMPLIES, LE, App, Const, Lambda, Term
from proofs.language.constants import EXPECTATION, PRODUCT, SUM
from proofs.language.names import bound_variable
from proofs.language.structure import arguments, atoms, head_of, unfolded
from proofs.prover.core import derived_rules
from proofs.prover.numeric.fingerprint import alike
from proofs.storage.modes import USUAL
from proofs.tactics.arithmetic_step import decided, reachable, settle
from proofs.tactics.clauses import PREMISE, UNFOLD, Clause, Rule, clauses, is_condition, is_structured
from proofs.tactics.composition import composition, recomposed
from proofs.tactics.instantiation import Instantiator
from proofs.tactics.matching import Values
from proofs.tactics.scope import Scope
from proofs.tactics.witnesses import Witness, witnesses

# Counts, not clocks, bound the search, so that its results do not depend on the machine.
MAX_GOALS, MAX_DEEP_GOALS, MAX_DEPTH, MAX_ROUNDS, MAX_INSTANCES, MAX_BRIDGES = 400, 3, 12, 3, 40, 4


@dataclass(frozen=True)
class Attempt:
    """A rule at some values, kept to explain a failure."""

    rule: Rule
    scope: Scope
    conditions: list[Term]  # Premises that were left to arithmetic.
    missing: Term | None = None  # A premise that could not be proved.
    conclusion: Term | None = None


@dataclass
class Search:
    cited: Sequence[Rule]
    automatic: Sequence[Rule]
    unfolding: frozenset[Const]
    routine: Sequence[Rule] = ()
    level: int = prover.QUICK
    attempts: list[Attempt] = field(default_factory=list)
    proved: dict[Term, Fact] = field(default_factory=dict)
    lemmas: dict[Term, Rule] = field(default_factory=dict)  # Those that its facts have as hypotheses.
    goals: int = 0
    deep_goals: int = 0
    max_goals: int = MAX_GOALS

    def deepened(self, level: int) -> Self:
        """This search with a new budget and a stronger arithmetic. It keeps what it has proved."""
        return replace(self, level=level, attempts=[], goals=0, deep_goals=0)

    def start(self, goal: Term, scope: Scope) -> Fact | None:
        return self.prove(goal, scope)

    def prove(self, goal: Term, scope: Scope) -> Fact | None:
        if known := scope.knows(goal):
            return known
        if goal in self.proved and self.proved[goal].hypotheses <= scope.hypotheses.union(self.lemmas):
            return self.proved[goal]
        self.goals += 1
        if self.goals > self.max_goals or len(scope.trail) > MAX_DEPTH:
            return None
        if any(alike(goal, waiting) for waiting in scope.trail):
            return None
        if fact := self._by_shape(goal, scope):
            self.proved[goal] = fact
        return fact

    def _by_shape(self, goal: Term, scope: Scope) -> Fact | None:
        head, args = head_of(goal), arguments(goal)
        if head is FORALL and isinstance(predicate := args[0], Lambda):
            variable = bound_variable(predicate, [v.name for v in scope.variables])
            body = self.prove(predicate(variable), scope)
            return body and generalise(variable, body)
        if head is IMPLIES:
            conclusion = self.prove(args[1], scope.adding(assume(args[0])))
            return conclusion and discharge(args[0], conclusion)
        if head is AND:
            left = self.prove(args[0], scope)
            right = left and self.prove(args[1], scope.adding(left))
            return left and right and derived_rules.both(left, right)
        at = self._instantiator(goal, replace(scope, trail=(*scope.trail, goal)))
        if not is_condition(goal):
            return self._comparison(at)
        fact = self._condition(at)
        if not fact and head in self.unfolding and (body := self.prove(unfolded(goal), scope)):
            return derived_rules.fold(goal, body)
        return fact

    def _instantiator(self, goal: Term, scope: Scope) -> Instantiator:
        return Instantiator(goal, scope, self.unfolding, self._is_thorough(scope))

    def _condition(self, at: Instantiator) -> Fact | None:
        """A named condition follows from the first rule that concludes it."""
        goal, scope, near_misses = at.goal, at.scope, []
        for rule in (*scope.rules, *self.cited, *self.automatic):
            inner = self._for_premises(rule, scope) if rule in self.cited else replace(scope, aside=True)
            for clause in clauses(rule.statement, self.unfolding):
                if head_of(clause.conclusion) is head_of(goal) and rule.statement not in scope.busy:
                    if found := self._by_parts(goal, rule, clause, inner):
                        return found
                    for values in at.values(rule, clause, [goal], is_cited=rule in self.cited):
                        if fact := self.apply(rule, clause, values, inner):
                            near_misses.append(fact)
                            if found := settle(goal, [*scope.facts, fact]):
                                return found
        if near_misses and not scope.aside:  # What they lack may follow from other rules.
            return self._saturate(replace(at, scope=replace(scope, facts=(*scope.facts, *near_misses))), [])
        # It may also hold by an equation, or in every case of a split.
        return settle(goal, scope.facts) or self._settle_deeply(goal, scope, [], [])

    def _by_parts(self, goal: Term, rule: Rule, clause: Clause, scope: Scope) -> Fact | None:
        """The parts of a term are smaller than it, so going down to them does not count towards the depth."""
        if not (parts := composition(clause, goal)):
            return None
        fact = self.apply(rule, clause, parts, replace(scope, trail=scope.trail[:-1]))
        return fact and recomposed(goal, fact)

    def _comparison(self, at: Instantiator) -> Fact | None:
        needed = witnesses(at.goal, at.scope)
        found = self._saturate(at, needed)
        for witness in reversed(needed):
            found = found and witness.dropped_from(found)
        return found

    def _saturate(self, at: Instantiator, needed: list[Witness]) -> Fact | None:
        """Add instances in rounds: those that match the goal, then those that match the facts and each other."""
        goal, scope, tried = at.goal, at.scope, set[object]()
        added, incidental = [assume(witness.hypothesis) for witness in needed], list[Fact]()
        rules = [*self.cited, *scope.rules, *(witness.rule for witness in needed), *self.automatic]
        left, right = _sides(goal)
        sources, termwise, earlier = [goal], self._termwise(goal, _pairs(left, right), scope), len(self.attempts)
        for count in range(MAX_ROUNDS):
            targets = atoms(reachable([*sources, *(fact.claim for fact in added)]))
            new = list(islice(self._instances(rules, targets, at, tried), MAX_INSTANCES))
            added += new
            incidental += new if count else []
            if not count and self._is_only_termwise(goal, [*scope.facts, *added]):
                added += islice(termwise, 1)
            if (new or not count) and (fact := settle(goal, [*scope.facts, *added])):
                return fact
            sources = [goal, *(fact.claim for fact in scope.facts if not is_structured(fact.claim))]
            if count:
                rules = [*self.cited, *self.automatic]
        if fact := self._further(at, added, tried):
            return fact
        for comparison in termwise:
            added.append(comparison)
            if fact := settle(goal, [*scope.facts, *added]):
                return fact
        if (fact := self._settle_deeply(goal, scope, added, incidental)) or not at.is_thorough:
            return fact
        # A cited lemma may be about a wider event than the goal's, or a sum with larger terms.
        given = atoms(a.conclusion for a in self.attempts[earlier:] if a.conclusion and a.rule in self.cited)
        new_terms = [atom for atom in given if not any(alike(atom, old) for old in (*left, *right))]
        pairs = [*_pairs(left, new_terms), *_pairs(new_terms, right)][:MAX_BRIDGES]
        bridges = list(self._termwise(goal, pairs, replace(scope, aside=True)))
        return settle(goal, [*scope.facts, *added, *bridges]) if bridges else None

    def _is_thorough(self, scope: Scope) -> bool:
        return self.level != prover.QUICK and not scope.aside

    def _settle_deeply(self, goal: Term, scope: Scope, added: list[Fact], incidental: list[Fact]) -> Fact | None:
        if not self._is_thorough(scope) or self.deep_goals >= MAX_DEEP_GOALS:
            return None
        self.deep_goals += 1
        return settle(goal, decided([*scope.facts, *added], incidental), self.level)

    def _further(self, at: Instantiator, added: list[Fact], tried: set[object]) -> Fact | None:
        """Further routes to the goal, which may add to `added`."""
        return None

    def _instances(
        self, rules: Sequence[Rule], targets: Sequence[Term], at: Instantiator, tried: set[object]
    ) -> Iterator[Fact]:
        functions = [arguments(target)[-1] for target in targets]
        while True:
            produced = []
            for rule in (rule for rule in rules if rule.statement not in at.scope.busy):
                is_cited, inner = rule in self.cited, self._for_premises(rule, at.scope)
                for clause in clauses(rule.statement, self.unfolding):
                    if is_condition(clause.conclusion) or (clause.is_termwise and rule in self.automatic):
                        continue
                    for values in at.values(rule, clause, targets, is_cited=is_cited):
                        if clause.key(values) not in tried:
                            tried.add(clause.key(values))
                            if fact := self.apply(rule, clause, values, inner):
                                produced += [fact.claim] * (is_cited or rule.is_routine)
                                yield fact
            # A cited rule that splits a sum or an expectation goes straight on to split the parts.
            targets = [atom for atom in atoms(produced) if _is_new(atom.args[-1], functions)]
            functions += [arguments(target)[-1] for target in targets]
            if not targets:
                return

    def _for_premises(self, rule: Rule, scope: Scope) -> Scope:
        if rule.is_routine:  # Its premises are about smaller terms, so it may serve them too.
            return replace(scope, aside=True, is_minor=True)
        return replace(scope, busy=scope.busy | {rule.statement}, aside=scope.aside or rule not in self.cited)

    @staticmethod
    def _is_only_termwise(goal: Term, facts: list[Fact]) -> bool:
        """Whether the goal compares two sums or expectations, and no fact mentions both."""
        sides = arguments(goal)
        if len(sides) != 2 or head_of(sides[0]) is not head_of(sides[1]) or alike(*sides):
            return False
        mentioned = (atoms([fact.claim]) for fact in facts)
        return not any(all(any(alike(side, atom) for atom in found) for side in sides) for found in mentioned)

    def _termwise(self, goal: Term, pairs: list[tuple[App, App]], scope: Scope) -> Iterator[Fact]:
        """Compare pairs of sums or of expectations term by term, by the goal's relation."""
        for rule in self.automatic:
            for clause in clauses(rule.statement):
                if clause.is_termwise and head_of(clause.conclusion) is head_of(goal):
                    first, second = clause.triggers
                    for a, b in pairs:
                        for values in (v for start in clause.fit(first, a, {}) for v in clause.fit(second, b, start)):
                            if fact := self.apply(rule, clause, values, scope):
                                yield fact

    def apply(self, rule: Rule, clause: Clause, values: Values, scope: Scope) -> Fact | None:
        """A clause's conclusion. Premises that are plain arithmetic stay as its conditions; the rest are proved."""
        # A lemma is only assumed, so that a script that fails does not wait for the proofs of all that it cites.
        is_lemma = rule in self.cited or rule in self.automatic or rule.is_routine
        fact, conditions, inner = assume(rule.statement) if is_lemma else rule.fact(USUAL), list[Term](), scope
        for step in clause.path:
            if isinstance(step, tuple):
                try:
                    fact = specialise(fact, *(values[hole] for hole in step))
                except KernelError:
                    return None
            elif step == PREMISE:
                premise = arguments(fact.claim)[0]
                if not inner.knows(premise) and (rule.is_case or not is_structured(premise)):
                    conditions.append(premise)
                    inner = replace(inner, facts=(*inner.facts, assume(premise)))
                if not (proved := self.prove(premise, inner)):
                    self.attempts.append(Attempt(rule, scope, conditions, missing=premise))
                    return None
                fact = modus_ponens(fact, proved)
            else:
                fact = derived_rules.unfold(fact) if step == UNFOLD else derived_rules.conjunct(fact, int(step))
        self.attempts.append(Attempt(rule, scope, conditions, conclusion=fact.claim))
        if is_lemma:
            self.lemmas.setdefault(rule.statement, rule)
        return derived_rules.discharged(conditions, fact)


def _sides(goal: Term) -> list[list[App]]:
    """The sums, products and expectations on each side of a comparison."""
    sides = arguments(goal) if head_of(goal) in (LE, EQ) else ()
    found = [[a for a in atoms(reachable([side])) if a.head in (SUM, PRODUCT, EXPECTATION)] for side in sides]
    return found or [[], []]


def _pairs(left: list[App], right: list[App]) -> list[tuple[App, App]]:
    return [(a, b) for a in left for b in right if a.head is b.head and a not in right and b not in left]


def _is_new(function: Term, seen: Sequence[Term]) -> bool:
    return isinstance(function, Lambda) and not any(alike(function, other) for other in seen)
