"""Looking for a contradiction among a theorem's givens, under which any claim would hold."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from proofs import prover
from proofs.certifying.cores import shrunk
from proofs.kernel.replay import premises_of
from proofs.kernel.rules import Fact, arithmetic, assume, definitions, oracle
from proofs.kernel.sorts import INT, OUTCOME, REAL
from proofs.kernel.terms import FALSE, FORALL, IMPLIES, LE, LT, Number, Term, Var, substitute
from proofs.language.names import OMEGA
from proofs.language.printing import text
from proofs.language.structure import arguments, atoms, head_of, variables
from proofs.prover.core.derived_rules import discharged, for_all
from proofs.prover.core.oracle import BRIEF, attempt
from proofs.tactics.arithmetic_step import reachable, settle
from proofs.tactics.clauses import Clause, Rule, clauses
from proofs.tactics.matching import Values
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search


def contradiction(givens: Sequence[Term], shown: Sequence[Fact], search: Search) -> Fact | None:
    """The fact that 0 < 0, from the givens and lemmas alone. `shown` is all that the proof's steps have derived."""
    return next(filter(None, _attempts(givens, shown, search)), None) if givens else None


def _attempts(givens: Sequence[Term], shown: Sequence[Fact], search: Search) -> Iterator[Fact | None]:
    allowed, everything = {*givens, *search.lemmas}, Scope(tuple(dict.fromkeys(shown)))
    scope, known = reduce(Scope.adding, map(assume, givens), Scope()), everything.under(allowed)
    opening = replace(search, unfolding=frozenset(definitions))
    inside = _instances(scope.rules, opening, [])
    inside += _instances(scope.rules, opening, _indices(inside, variables(givens)))
    yield settle(FALSE, [*known.facts, *inside])
    if any(head_of(given) is FORALL for given in givens):
        yield search.prove(FALSE, known)

    for absurd in _absurd_steps(shown, search.lemmas, {*allowed, *(fact.claim for fact in known.facts)}):
        # It may lie in a case that cannot occur, or in a range that may be empty.
        absurd = everything.attached(known.attached(absurd))
        cases = sorted(absurd.hypotheses - allowed, key=text)
        arbitrary = [v for v in variables(cases) if not any(v in given.free for given in givens)]
        excluded = for_all(arbitrary, discharged(cases, absurd))
        yield settle(FALSE, [*known.facts, *inside, excluded, *_instances([Rule.of(excluded)], search, [])])

    plain = [fact for fact in inside if not fact.claim.height and head_of(fact.claim) is not IMPLIES]
    yield settle(FALSE, [*scope.facts, *plain], prover.ELEMENTARY)


def _absurd_steps(shown: Sequence[Fact], lemmas: Collection[Term], allowed: Collection[Term]) -> Iterator[Fact]:
    """0 < 0, from the premises of each step of arithmetic that has contradictory ones."""
    groups = [*dict.fromkeys(_premises_of_arithmetic(shown))]
    for group in groups:
        is_widest = not any(set(group) < set(other) for other in groups)
        if is_widest and not all(fact.hypotheses.issubset(lemmas) for fact in group) and attempt(FALSE, group, BRIEF):
            local_first = sorted(group, key=lambda fact: fact.hypotheses.issubset(allowed))
            needed = shrunk(local_first, lambda some: [fact.claim for fact in some])
            yield from filter(None, [attempt(FALSE, needed, BRIEF)])


def _premises_of_arithmetic(facts: Sequence[Fact]) -> Iterator[tuple[Fact, ...]]:
    """These hold each instance of a lemma or a definition that the proof has used, beside what it was used with."""
    record = dict.fromkeys(facts)
    for fact in (waiting := [*record]):
        if fact.rule in (arithmetic, oracle):
            yield premises_of(fact)
        new = [premise for premise in premises_of(fact) if premise.hypotheses and premise not in record]
        record |= dict.fromkeys(new)
        waiting += new


def _instances(rules: Sequence[Rule], search: Search, indices: Sequence[Var]) -> list[Fact]:
    """What quantified or defined statements say at these indices or, with none, at the ends of their ranges."""
    found = {}
    for rule in rules:
        for clause in clauses(rule.statement, search.unfolding):
            if clause.path and all(hole.sort == OUTCOME or hole.sort.fits(REAL) for hole in clause.holes):
                first = [hole for hole in clause.holes if hole.sort == INT][:1]
                choices = [_ends(clause, 0, {hole: index}) for hole in first for index in indices]
                for values in choices if indices else (_ends(clause, 0, {}), _ends(clause, 1, {})):
                    if fact := search.apply(replace(rule, is_case=True), clause, values, Scope()):
                        found[fact.claim] = fact
    return [*found.values()]


def _indices(facts: Sequence[Fact], own: Sequence[Var]) -> list[Var]:
    """The theorem's variables at which a family is taken, such as the best arm."""
    values = [atom for atom in atoms(reachable([fact.claim for fact in facts])) if isinstance(atom.head, Var)]
    return [variable for variable in own if variable.sort == INT and any(variable in atom.args for atom in values)]


def _ends(clause: Clause, side: int, chosen: Values) -> Values:
    values = dict(chosen)
    for hole in (hole for hole in clause.holes if hole not in chosen):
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
