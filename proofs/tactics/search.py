"""Proving one step: take the goal apart, instantiate the rules that match it, and settle it by arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

from proofs.kernel.rules import Fact, assume, discharge, generalise, modus_ponens, specialise
from proofs.kernel.sorts import INT, OUTCOME, KernelError
from proofs.kernel.terms import AND, EQ, FORALL, IMPLIES, LE, Const, Lambda, Term, Var, substitute
from proofs.language.names import bound_variable
from proofs.language.structure import arguments, atoms, head_of, unfolded, variables
from proofs.tactics import analysis, logic
from proofs.tactics.clauses import PREMISE, UNFOLD, Clause, Rule, clauses, is_condition, is_structured
from proofs.tactics.fingerprint import alike
from proofs.tactics.matching import Values
from proofs.tactics.settling import reachable, settle, without_witness, witness

# Counts, not clocks, bound the search, so that its results do not depend on the machine.
MAX_GOALS, MAX_DEEP_GOALS, MAX_DEPTH, MAX_ROUNDS, MAX_INSTANCES, MAX_MATCHES = 400, 4, 8, 6, 60, 12


@dataclass(frozen=True)
class Attempt:
    """A cited rule at some values, kept to explain a failure."""

    rule: Rule
    scope: Scope
    conditions: list[Term]  # Premises that were left to arithmetic.
    missing: Term | None = None  # A premise that could not be proved.
    conclusion: Term | None = None


@dataclass(frozen=True)
class Scope:
    """Where a goal stands in the search."""

    facts: tuple[Fact, ...]
    trail: tuple[Term, ...] = ()  # The goals that wait on this one.
    busy: frozenset[Term] = frozenset()  # The rules whose premises are being proved.
    aside: bool = False  # A side condition gets only a quick search.

    def adding(self, fact: Fact) -> Scope:
        return replace(self, facts=(*self.facts, *logic.conjuncts(fact)))

    def knows(self, claim: Term) -> Fact | None:
        return next((fact for fact in self.facts if fact.claim is claim), None)


@dataclass
class Search:
    cited: Sequence[Rule]
    automatic: Sequence[Rule]
    unfolding: frozenset[Const]
    level: int = analysis.QUICK
    attempts: list[Attempt] = field(default_factory=list)
    _proved: dict[Term, Fact] = field(default_factory=dict)
    _goals: int = 0
    _deep_goals: int = 0

    def deepened(self, level: int) -> Search:
        """This search with a new budget and a stronger arithmetic. It keeps what it has proved."""
        return replace(self, level=level, _goals=0, _deep_goals=0)

    def afresh(self) -> Search:
        return replace(self.deepened(analysis.QUICK), cited=(), attempts=[])

    def prove(self, goal: Term, scope: Scope) -> Fact | None:
        if known := scope.knows(goal):
            return known
        in_force = frozenset[Term]().union(*(fact.hypotheses for fact in scope.facts))
        if goal in self._proved and self._proved[goal].hypotheses <= in_force:
            return self._proved[goal]
        self._goals += 1
        if self._goals > MAX_GOALS or len(scope.trail) > MAX_DEPTH or any(alike(goal, t) for t in scope.trail):
            return None
        if fact := self._by_shape(goal, scope):
            self._proved[goal] = fact
        return fact

    def _by_shape(self, goal: Term, scope: Scope) -> Fact | None:
        head, args = head_of(goal), arguments(goal)
        if head is FORALL and isinstance(predicate := args[0], Lambda):
            mentioned = [term for fact in scope.facts for term in (fact.claim, *fact.hypotheses)]
            variable = bound_variable(predicate, [v.name for v in variables(mentioned)])
            body = self.prove(predicate(variable), scope)
            return body and generalise(variable, body)
        if head is IMPLIES:
            conclusion = self.prove(args[1], scope.adding(assume(args[0])))
            return conclusion and discharge(args[0], conclusion)
        if head is AND:
            left = self.prove(args[0], scope)
            right = left and self.prove(args[1], scope.adding(left))
            return left and right and logic.both(left, right)
        if not is_condition(goal):
            return self._comparison(goal, replace(scope, trail=(*scope.trail, goal)))
        fact = self._condition(goal, replace(scope, trail=(*scope.trail, goal)))
        if not fact and head in self.unfolding and (body := self.prove(unfolded(goal), scope)):
            return logic.fold(goal, body)
        return fact

    def _condition(self, goal: Term, scope: Scope) -> Fact | None:
        """A named condition follows from the first rule that concludes it."""
        plain = self._plain(scope)
        for rule in (*self._local(scope), *self.cited, *self.automatic):
            for clause in clauses(rule.statement, self.unfolding):
                if head_of(clause.conclusion) is head_of(goal):
                    for values in self._values(rule, clause, [goal], goal, scope):
                        fact = self._apply(rule, clause, values, scope, aside=True)
                        if fact and (
                            fact.claim is goal
                            or (fact := settle(goal, [*plain, fact], analysis.QUICK if scope.aside else self.level))
                        ):
                            return fact
        # It may also hold by an equation, or in every case of a split.
        return settle(goal, plain)

    def _comparison(self, goal: Term, scope: Scope) -> Fact | None:
        witnesses: list[tuple[Var, Fact]] = []
        inside = [goal, *(fact.claim for fact in self._plain(scope) if head_of(fact.claim) not in (FORALL, IMPLIES))]
        while nested := [t for t in reachable(inside) if head_of(t) is FORALL and t.args[0].sort.domain == (INT,)]:  # type: ignore[attr-defined]
            made = [witness(term) for term in nested]
            witnesses += made
            inside = [arguments(hypothesis.claim)[0] for _, hypothesis in made]
        found = self._saturate(goal, scope, [hypothesis for _, hypothesis in witnesses])
        for variable, hypothesis in reversed(witnesses):
            found = found and without_witness(variable, hypothesis.claim, found)
        return found

    def _saturate(self, goal: Term, scope: Scope, witnesses: list[Fact]) -> Fact | None:
        """Add instances in rounds: first those that match the goal, then those that match what has been added."""
        quantified = [arguments(hypothesis.claim)[1] for hypothesis in witnesses]
        local = [*self._local(scope), *(_as_rule(discharge(q, assume(q))) for q in quantified)]
        rules = [*self.cited, *local, *self.automatic]
        plain, added, tried = [*self._plain(scope), *witnesses], list[Fact](), set[object]()
        sources = [goal, *(hypothesis.claim for hypothesis in witnesses)]
        for count in range(1, MAX_ROUNDS + 1):
            targets = atoms(reachable([*sources, *(fact.claim for fact in added)]))
            new = list(islice(self._instances(rules, targets, goal, scope, tried), MAX_INSTANCES - len(added)))
            added += new
            if count == 1 or (new and count in (2, MAX_ROUNDS)) or (count > 3 and not new):
                if fact := settle(goal, [*plain, *added]):
                    return fact
                if count == 1:
                    sources += [fact.claim for fact in plain if not is_structured(fact.claim)]
            if count > 1 and not new:
                break
            if count == 2:
                rules = [*self.cited, *self.automatic]
        for fact in self._monotone(goal, scope):
            added.append(fact)
            if fact := fact if fact.claim is goal else settle(goal, [*plain, *added]):
                return fact
        if self.level == analysis.QUICK or scope.aside or self._deep_goals >= MAX_DEEP_GOALS:
            return None
        self._deep_goals += 1
        return settle(goal, [*plain, *added], self.level)

    def _instances(
        self, rules: Sequence[Rule], targets: Sequence[Term], goal: Term, scope: Scope, tried: set[object]
    ) -> Iterator[Fact]:
        for rule in rules:
            for clause in clauses(rule.statement, self.unfolding):
                skip = rule.statement in scope.busy or (rule in self.automatic and _relates_two(clause))
                if skip or is_condition(clause.conclusion):
                    continue
                for values in self._values(rule, clause, targets, goal, scope):
                    key = clause, *(values[hole] for hole in clause.holes)
                    if key not in tried:
                        tried.add(key)
                        busy = replace(scope, busy=scope.busy | {rule.statement})
                        if fact := self._apply(rule, clause, values, busy, aside=rule not in self.cited):
                            yield fact

    def _monotone(self, goal: Term, scope: Scope) -> Iterator[Fact]:
        """Compare a sum or an expectation on one side of the goal with one on the other, term by term."""
        if head_of(goal) not in (LE, EQ):
            return
        left, right = (atoms(reachable([side])) for side in arguments(goal))
        pairs = [(a, b) for a in left for b in right if a.head is b.head and a not in right and b not in left]
        for rule in self.automatic:
            for clause in filter(_relates_two, clauses(rule.statement)):
                if head_of(clause.conclusion) is head_of(goal):
                    first, second = clause.triggers
                    for a, b in pairs:
                        for values in (v for start in clause.fit(first, a, {}) for v in clause.fit(second, b, start)):
                            if fact := self._apply(rule, clause, values, scope, aside=False):
                                yield fact

    def _values(self, rule: Rule, clause: Clause, targets: Sequence[Term], goal: Term, scope: Scope) -> list[Values]:
        """Complete values for a clause. A lemma's variable that nothing determines stands for its namesake."""
        namesakes: Values = dict(zip(clause.holes, rule.variables, strict=False))
        start = {hole: rule.chosen[name] for hole, name in namesakes.items() if name in rule.chosen}
        outcomes = [v for v in variables([goal, *(fact.claim for fact in scope.facts)]) if v.sort == OUTCOME]
        if outcomes:
            outcome = next((v for v in outcomes if v in goal.free), outcomes[0])
            start |= {hole: outcome for hole in clause.holes if hole.sort == OUTCOME}
        known = self._known(goal, scope) if any(map(is_structured, clause.premises)) else []
        found = list(islice(clause.matches(targets, known, start), 10 * MAX_MATCHES))
        is_settled = len(start) == len(clause.holes) and not any(map(is_structured, clause.premises))
        if not found and (
            rule in self.cited
            if is_condition(goal)
            else is_settled or (rule in self.cited and (rule.chosen or not clause.triggers))
        ):
            found = list(clause.fit(clause.conclusion, goal, start)) or [start]
        # A value that does not occur in this clause's conclusion or premises is arbitrary.
        idle = {
            hole: hole
            for hole in clause.holes
            if not any(hole in t.free for t in (clause.conclusion, *clause.premises))
        }
        complete = {
            tuple(values[hole] for hole in clause.holes): values
            for partial in found
            if len(values := idle | namesakes | partial) == len(clause.holes)
        }
        return list(complete.values())

    def _apply(self, rule: Rule, clause: Clause, values: Values, scope: Scope, *, aside: bool) -> Fact | None:
        """A clause's conclusion. Premises that are plain arithmetic stay as its conditions; the rest are proved."""
        fact, conditions, inner = assume(rule.statement), list[Term](), replace(scope, aside=aside or scope.aside)
        for step in clause.path:
            if isinstance(step, Var):
                try:
                    fact = specialise(fact, values[step])
                except KernelError:
                    return None
            elif step == PREMISE:
                premise = arguments(fact.claim)[0]
                if (is_structured(premise) and rule.name != "case") or inner.knows(premise):
                    proved = self.prove(premise, inner)
                else:
                    proved = assume(premise)
                    conditions.append(premise)
                    inner = inner.adding(proved)
                if not proved:
                    self.attempts.append(Attempt(rule, scope, conditions, missing=premise))
                    return None
                fact = modus_ponens(fact, proved)
            else:
                fact = logic.unfold(fact) if step == UNFOLD else logic.conjunct(fact, int(step))
        self.attempts.append(Attempt(rule, scope, conditions, conclusion=fact.claim))
        for condition in reversed(conditions):
            fact = discharge(condition, fact)
        return modus_ponens(discharge(rule.statement, fact), rule.fact())

    def _known(self, goal: Term, scope: Scope) -> list[Term]:
        """The hypotheses, and the conditions that they give at the goal's own variables."""
        known = [fact.claim for fact in scope.facts]
        for clause in (clause for claim in list(known) for clause in clauses(claim, self.unfolding)):
            if clause.path and is_condition(clause.conclusion):
                choices = [[v for v in variables([goal]) if v.sort == hole.sort] for hole in clause.holes]
                for choice in islice(product(*choices), 4 * MAX_MATCHES):
                    known.append(substitute(clause.conclusion, dict(zip(clause.holes, choice, strict=True))))
        return known

    def _plain(self, scope: Scope) -> list[Fact]:
        return list(scope.facts)

    def _local(self, scope: Scope) -> list[Rule]:
        return [Rule("", fact.claim, lambda fact=fact: fact) for fact in scope.facts if is_structured(fact.claim)]  # type: ignore[misc]


def _as_rule(fact: Fact) -> Rule:
    return Rule("case", fact.claim, lambda: fact)


def _relates_two(clause: Clause) -> bool:
    """Whether a clause compares two terms of one kind, as in: if f ≤ g then Σf ≤ Σg."""
    sides = list(arguments(clause.conclusion))
    return len(sides) == 2 and sides == clause.triggers and sides[0].free != sides[1].free
