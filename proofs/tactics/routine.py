"""The search that follows a failed one. It adds what a paper does without saying so."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from proofs import prover
from proofs.kernel.rules import Fact, extensionality, modus_ponens
from proofs.kernel.terms import EQ, FORALL, IMPLIES, LE, App, Lambda, Term, fresh
from proofs.language.constants import PRODUCT, SUM
from proofs.language.structure import arguments, atoms, head_of, is_comparison
from proofs.prover.methods.by_definitions import twins
from proofs.prover.numeric.floats import is_unknown
from proofs.tactics.arithmetic_step import reachable, settle
from proofs.tactics.clauses import Rule, clauses, is_structured
from proofs.tactics.equals import equations, seem_equal, variants
from proofs.tactics.instantiation import Instantiator
from proofs.tactics.magnitudes import magnitude
from proofs.tactics.merging import bounding_sums, kinds, merged, remainders
from proofs.tactics.scope import Scope
from proofs.tactics.search import MAX_INSTANCES, Search

MAX_PAIRS, MAX_MERGES, MAX_OPENED_GOALS = 6, 6, 100


class RoutineSearch(Search):
    """It also uses the routine lemmas, puts equals for equals, and compares whole sides term by term."""

    @classmethod
    def after(cls, search: Search) -> RoutineSearch:
        return cls(**vars(search))

    def opening(self, scope: Scope) -> RoutineSearch:
        """This search, looking inside every defined condition that is known."""
        return replace(self, unfolding=self.unfolding | scope.conditions, max_goals=MAX_OPENED_GOALS)

    def start(self, goal: Term, scope: Scope) -> Fact | None:
        return self.prove(goal, scope.opened)

    def _instantiator(self, goal: Term, scope: Scope) -> Instantiator:
        return replace(super()._instantiator(goal, scope), completes=not scope.aside)

    def _condition(self, at: Instantiator) -> Fact | None:
        return super()._condition(at) or next(filter(None, chain(self._restated(at), self._by_routine(at))), None)

    def _restated(self, at: Instantiator) -> Iterator[Fact | None]:
        """A condition, from the same condition on equal arguments."""
        goal, scope = at.goal, at.scope
        forms = variants(goal, known := equations(scope.equations, self.unfolding))
        for fact in scope.facts:
            if head_of(fact.claim) is head_of(goal) and _meet(forms, variants(fact.claim, known)):
                yield (same := self._equal(goal, fact.claim, scope)) and settle(goal, [fact, same])
        for form in forms[1:] if not scope.is_minor else []:
            if found := self.prove(form, replace(scope, is_minor=True)):
                yield (same := self._equal(goal, form, scope)) and settle(goal, [found, same])

    def _by_routine(self, at: Instantiator) -> Iterator[Fact | None]:
        """A condition, by a routine lemma. A variable that is left open is a bound on its argument."""
        goal, scope = at.goal, at.scope
        for rule in (rule for rule in self.routine if rule.statement not in scope.busy):
            inner = replace(self._for_premises(rule, scope), busy=scope.busy | {rule.statement})
            for clause in clauses(rule.statement):
                for values in clause.fit(clause.conclusion, goal, {}):
                    guesses = dict.fromkeys(clause.holes, magnitude(arguments(goal)[0], scope.clauses(self.unfolding)))
                    yield (fact := self.apply(rule, clause, guesses | values, inner)) and settle(goal, [fact])

    def _further(self, at: Instantiator, added: list[Fact], tried: set[object]) -> Fact | None:
        goal, scope = at.goal, at.scope
        # Only the step itself looks beyond its own terms, or each side condition would go through them all again.
        own = (a.conclusion for a in self.attempts if a.rule in self.cited and a.scope.trail == scope.trail)
        around = (
            []
            if scope.aside or scope.trail[1:]
            else [fact.claim for fact in scope.facts if not is_structured(fact.claim)]
        )
        steps = [] if scope.is_minor else [*around, *filter(None, own)]

        # Signs seldom help an equation, and each takes a search.
        splitting = [rule for rule in self.routine if head_of(clauses(rule.statement)[0].conclusion) is EQ]
        usual = splitting if head_of(goal) is EQ else self.routine

        def extended(routine: Sequence[Rule], claims: Sequence[Term], new: Sequence[Fact] = ()) -> Fact | None:
            """Add routine lemmas about these claims, and then the other rules about the terms that those bring."""
            count, sources = len(added), [*claims, *(fact.claim for fact in new)]
            added.extend(new)
            for rules in (routine, [*self.cited, *scope.rules, *self.automatic], routine):
                found = [*islice(self._instances(rules, atoms(reachable(sources)), at, tried), MAX_INSTANCES)]
                added.extend(found)
                sources += [fact.claim for fact in found if rules is routine or not scope.is_minor]
            return settle(goal, [*scope.facts, *added]) if len(added) > count else None

        def attempts() -> Iterator[Fact | None]:
            yield extended(usual, [goal])
            yield extended(usual, [goal, *steps])
            yield extended((), [], _twins(goal, scope, added))
            yield from (extended(usual, [], new) for new in self._equalities(at, steps) if new)
            yield self._settle_deeply(goal, scope, added, [])  # Comparing terms might use up the deep searches.
            comparisons = chain(self._sums_of_bounds(at, added), self._merges(at, steps))
            yield from (extended(usual, [], new) for new in comparisons if new)
            yield extended(self.routine, [goal])

        return next(filter(None, attempts()), None)

    def _equalities(self, at: Instantiator, steps: Sequence[Term]) -> Iterator[list[Fact]]:
        """Equations between terms in play, and then between the goal's terms and their variants."""
        goal, scope = at.goal, at.scope
        known = equations([*scope.equations, *self.cited], self.unfolding)
        own, others = _opaque([goal]), _opaque([*steps, *(f.claim for f in scope.facts if not is_structured(f.claim))])
        wanted = own if scope.is_minor else _opaque([goal, *steps])
        others += _opaque([fact.claim for fact in scope.facts if head_of(fact.claim) is head_of(goal)])
        forms = {atom: variants(atom, known) for atom in (*wanted, *others) if any(atom.head is w.head for w in wanted)}
        pairs = (
            (atom, other)
            for position, atom in enumerate(wanted)
            for other in forms
            if other.head is atom.head and other not in wanted[: position + 1] and _meet(forms[atom], forms[other])
        )
        yield self._all_equal(pairs, scope)
        if not scope.is_minor and (self.cited or scope.rules):
            yield self._all_equal(((atom, form) for atom in own for form in forms[atom][1:]), scope)

    def _all_equal(self, pairs: Iterable[tuple[Term, Term]], scope: Scope) -> list[Fact]:
        return [fact for pair in islice(pairs, MAX_PAIRS) if (fact := self._equal(*pair, scope))]

    def _equal(self, left: Term, right: Term, scope: Scope) -> Fact | None:
        """That two applications of one head are equal, because their arguments are."""
        goal, inner, parts = EQ(left, right), replace(scope, is_minor=True), []
        if isinstance(left, App) and isinstance(right, App) and left.head in (SUM, PRODUCT):
            # The terms need to agree only within the range.
            between = left.head(left.args[0], right.args[1])
            if isinstance(between, App) and between is not left:
                parts.append(next(self._termwise(goal, [(left, between)], inner), None))
            left = between
        for first, second in zip(arguments(left), arguments(right), strict=True):
            if first is not second and all(parts):
                parts.append(self._same(first, second, inner))
        return settle(goal, [*filter(None, parts)]) if all(parts) else None

    def _same(self, left: Term, right: Term, scope: Scope) -> Fact | None:
        if isinstance(left, Lambda) and isinstance(right, Lambda):
            point = fresh(left.sort.domain[0], "j")
            equation = self._same(left(point), right(point), scope)
            return equation and extensionality(point, equation)
        return self.prove(EQ(left, right), scope)

    def _sums_of_bounds(self, at: Instantiator, added: Sequence[Fact]) -> Iterator[list[Fact]]:
        """What is known of each term of a sum, summed."""
        scope, known = replace(at.scope, aside=True, is_minor=True), at.scope.clauses(self.unfolding)
        claims = [at.goal] if at.scope.is_minor else [at.goal, *(fact.claim for fact in added)]
        found = (bound for atom in _opaque(claims) if atom.head is SUM for bound in bounding_sums(atom, known))
        yield [
            fact for like, pair in islice(found, MAX_PAIRS) for fact in islice(self._termwise(like, [pair], scope), 1)
        ]

    def _merges(self, at: Instantiator, steps: Sequence[Term]) -> Iterator[list[Fact]]:
        """Compare the sides term by term, or what is left of them after some comparisons that are known."""
        goal, scope = at.goal, at.scope
        if head_of(goal) in (LE, EQ) and is_comparison(goal) and kinds(goal):
            rests = ((rest, pair) for rest in (goal, *remainders(goal, steps)) for pair in merged(rest))
            for rest, pair in islice(rests, MAX_MERGES):
                inner = scope if rest is goal else replace(scope, aside=True, is_minor=True)
                yield [*islice(self._termwise(goal, [pair], inner), 1)]

    def _settle_deeply(self, goal: Term, scope: Scope, added: list[Fact], incidental: list[Fact]) -> Fact | None:
        """What a cited lemma asks may take more than plain arithmetic too."""
        if not self._is_thorough(scope):
            return None
        if not scope.trail[1:]:  # Premises must not use up the step's own turn.
            self.deep_goals = 0
        cited = {attempt.conclusion for attempt in self.attempts if attempt.rule in self.cited}
        plain = [fact for fact in scope.facts if not is_structured(fact.claim)]
        freed = [_freed(fact, plain) if _conclusion(fact.claim) in cited else fact for fact in added]
        return super()._settle_deeply(goal, scope, freed, freed)


def _conclusion(claim: Term) -> Term:
    return _conclusion(arguments(claim)[1]) if head_of(claim) is IMPLIES else claim


def _freed(fact: Fact, known: Sequence[Fact]) -> Fact:
    if head_of(fact.claim) is not IMPLIES:
        return fact
    condition = arguments(fact.claim)[0]
    met = settle(condition, known) or settle(condition, known, prover.ELEMENTARY)
    return _freed(modus_ponens(fact, met), known) if met else fact


def _opaque(terms: Sequence[Term]) -> list[App]:
    """The sums, expectations, conditions and values of families or of definitions."""
    return [atom for atom in atoms(reachable(terms)) if is_unknown(atom) and atom.head not in (EQ, FORALL)]


def _twins(goal: Term, scope: Scope, added: Sequence[Fact]) -> list[Fact]:
    """That sums and expectations which differ only by algebra are equal. Polynomial arithmetic has to be told."""
    present = [atom for atom in _opaque([goal, *(fact.claim for fact in added)]) if atom.height]
    plain = [fact for fact in scope.facts if not fact.claim.height]
    return [fact for same, _ in twins(present) if (fact := settle(same, plain))]


def _meet(first: Sequence[Term], second: Sequence[Term]) -> bool:
    return any(seem_equal(a, b) for a in first for b in second)
