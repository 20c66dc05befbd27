"""Looking for a contradiction among a theorem's givens, under which any claim would hold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from proofs import prover
from proofs.kernel.replay import premises_of
from proofs.kernel.rules import Fact, arithmetic, assume, definitions, oracle
from proofs.kernel.sorts import OUTCOME, REAL
from proofs.kernel.terms import FALSE, FORALL, IMPLIES, LE, LT, Number, Term, Var, substitute
from proofs.language.names import OMEGA
from proofs.language.structure import arguments, head_of
from proofs.prover.core.oracle import BRIEF, attempt
from proofs.tactics.arithmetic_step import settle
from proofs.tactics.clauses import Clause, Rule, clauses
from proofs.tactics.matching import Values
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search


def contradiction(givens: Sequence[Term], shown: Sequence[Fact], search: Search) -> Fact | None:
    """The fact that 0 < 0, from the givens and lemmas alone. `shown` is all that the proof's steps have derived."""
    return next(filter(None, _attempts(givens, shown, search)), None) if givens else None


def _attempts(givens: Sequence[Term], shown: Sequence[Fact], search: Search) -> Iterator[Fact | None]:
    def usable(facts: Iterable[Fact]) -> tuple[Fact, ...]:
        return tuple(fact for fact in facts if fact.hypotheses <= allowed)

    allowed = {*givens, *search.lemmas}
    allowed |= {fact.claim for fact in usable(shown)}  # A recalled step assumes what earlier ones have shown.
    scope = reduce(Scope.adding, map(assume, givens), Scope())
    opening = replace(search, unfolding=frozenset(definitions))
    inside = [fact for rule in scope.rules for fact in _instances_at_ends(rule, opening)]
    known = Scope(usable(dict.fromkeys(shown)))
    yield settle(FALSE, [*known.facts, *inside])
    if any(head_of(given) is FORALL for given in givens):
        yield search.prove(FALSE, known)

    groups = [*dict.fromkeys(map(usable, _premises_of_arithmetic(shown)))]
    for group in groups:
        is_widest = not any(set(group) < set(other) for other in groups)
        if is_widest and not all(fact.hypotheses.issubset(search.lemmas) for fact in group):
            yield attempt(FALSE, group, BRIEF)

    plain = [fact for fact in inside if not fact.claim.height and head_of(fact.claim) is not IMPLIES]
    yield settle(FALSE, [*scope.facts, *plain], prover.ELEMENTARY)


def _premises_of_arithmetic(facts: Sequence[Fact]) -> Iterator[tuple[Fact, ...]]:
    """These hold each instance of a lemma or a definition that the proof has used, beside what it was used with."""
    record = dict.fromkeys(facts)
    for fact in (waiting := [*record]):
        if fact.rule in (arithmetic, oracle):
            yield premises_of(fact)
        new = [premise for premise in premises_of(fact) if premise.hypotheses and premise not in record]
        record |= dict.fromkeys(new)
        waiting += new


def _instances_at_ends(rule: Rule, search: Search) -> Iterator[Fact]:
    """What a quantified or defined given says at the first and the last value of each range, where no term asks."""
    for clause in clauses(rule.statement, search.unfolding):
        if clause.path and all(hole.sort == OUTCOME or hole.sort.fits(REAL) for hole in clause.holes):
            for values in {clause.key(found): found for found in (_ends(clause, 0), _ends(clause, 1))}.values():
                if fact := search.apply(replace(rule, is_case=True), clause, values, Scope()):
                    yield fact


def _ends(clause: Clause, side: int) -> Values:
    values: Values = {}
    for hole in clause.holes:
        values[hole] = OMEGA if hole.sort == OUTCOME else _end(hole, clause.premises, side, values)
    return values


def _end(hole: Var, premises: Sequence[Term], side: int, earlier: Values) -> Term:
    """The limit that a premise sets on this side of a variable, or else 1."""
    for premise in premises:
        if head_of(premise) in (LE, LT) and arguments(premise)[1 - side] is hole:
            limit = substitute(arguments(premise)[side], earlier)
            if limit.sort.fits(hole.sort) and hole not in limit.free:
                return limit if head_of(premise) is LE else limit + (1, -1)[side]
    return Number(1)
