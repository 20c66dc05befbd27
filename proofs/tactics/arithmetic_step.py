"""The end of every search: handing a goal and some facts to arithmetic, with the equations that connect them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache

from proofs import prover
from proofs.kernel.rules import Fact, extensionality, modus_ponens, specialise
from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import EQ, FORALL, IMPLIES, NOT, Lambda, Term, fresh, unused
from proofs.language.constants import INV
from proofs.language.structure import arguments, atoms, head_of, is_transparent, subterms, unfolded, unfolding
from proofs.prover.numeric.fingerprint import alike
from proofs.tactics.clauses import is_condition, is_elementary, is_structured

failed: set[prover.Question] = set()  # In the step at hand, whose searches ask much the same.


def is_abbreviation(term: Term) -> bool:
    return is_transparent(term) and not is_elementary(term)


def reachable(terms: Sequence[Term]) -> list[Term]:
    """The subterms, with those inside abbreviations."""
    found = subterms(terms)
    inside = [unfolded(term) for term in found if is_abbreviation(term)]
    return list(dict.fromkeys([*found, *reachable(inside)])) if inside else found


def settle(goal: Term, facts: Sequence[Fact], level: int = prover.QUICK, *, is_inner: bool = False) -> Fact | None:
    if known := next((fact for fact in facts if fact.claim is goal), None):
        return known
    equations = [equation for fact in facts if (equation := _pointwise_equation(fact))]
    facts = _relevant(goal, facts)
    terms = reachable([goal, *(fact.claim for fact in facts)])
    equations = [e for e in equations if any(alike(side, term) for side in arguments(e.claim) for term in terms)]
    terms = list(dict.fromkeys([*terms, *(side for equation in equations for side in arguments(equation.claim))]))
    equations += [unfolding(term) for term in terms if is_abbreviation(term)]
    plain = [fact for fact in facts if not fact.claim.height]
    equations += _equal_functions(terms, plain, reachable([goal]) if is_inner else terms)
    return prover.prove(goal, [*facts, *equations], level, failed=failed)


def has_failed_on_functions() -> bool:
    """Whether the step at hand has asked a deep question that calculus might answer."""
    asked = (term for goal, premises, level in failed if level != prover.QUICK for term in (goal, *premises))
    return any(is_elementary(atom) and atom.head is not INV for atom in atoms(asked))


def decided(facts: Sequence[Fact], incidental: Collection[Fact]) -> list[Fact]:
    """The facts, freed of the conditions that plainly hold, and less those whose conditions plainly fail.

    Sampled points seldom meet a conditional equation, and with no points the deep search cannot drop a false goal.
    So an `incidental` fact is kept only if all its conditions hold.
    """
    plain = [fact for fact in facts if head_of(fact.claim) is not IMPLIES and not is_structured(fact.claim)]
    kept = []
    for whole in facts:
        fact = whole
        while head_of(fact.claim) is IMPLIES and (condition := settle(arguments(fact.claim)[0], plain)):
            fact = modus_ponens(fact, condition)
        if head_of(fact.claim) is not IMPLIES or not (
            whole in incidental or settle(NOT(arguments(fact.claim)[0]), plain)
        ):
            kept.append(fact)
    return kept


@cache
def _pointwise_equation(fact: Fact) -> Fact | None:
    """λx. a = λx. b, if the fact says ∀x. a = b."""
    if head_of(fact.claim) is not FORALL:
        return None
    point = fresh(arguments(fact.claim)[0].sort.domain[0])
    equation = specialise(fact, point)
    return extensionality(point, equation) if head_of(equation.claim) is EQ else None


def _relevant(goal: Term, facts: Sequence[Fact]) -> list[Fact]:
    """The facts, less bare conditions and quantified formulas that nothing else mentions."""
    bare = {fact for fact in facts if is_condition(fact.claim) or head_of(fact.claim) is FORALL}
    mentioned = [t for t in subterms([goal, *(f.claim for f in facts if f not in bare)]) if t.sort == BOOL]
    heads = {head_of(term) for term in mentioned if is_condition(term)}
    return [f for f in facts if f not in bare or head_of(f.claim) in heads or any(alike(f.claim, t) for t in mentioned)]


def _equal_functions(terms: list[Term], facts: list[Fact], wanted: list[Term]) -> list[Fact]:
    """Equations between the lambdas whose bodies agree, since the solver cannot look inside them.

    Inside two lambdas only their own parts are `wanted`, or the facts would lead back to the same two.
    """
    distinct: list[Lambda] = []
    equations = []
    for function in (term for term in terms if isinstance(term, Lambda)):
        rivals = (known for known in distinct if alike(known, function) and (known in wanted or function in wanted))
        twins = (_same_function(known, function, facts) for known in rivals)
        if equation := next(filter(None, twins), None):
            equations.append(equation)
        else:
            distinct.append(function)
    return equations


def _same_function(left: Lambda, right: Lambda, facts: list[Fact]) -> Fact | None:
    point = unused(
        left.sort.domain[0], left.free.union(right.free, *(t.free for f in facts for t in (f.claim, *f.hypotheses)))
    )
    first, second = left(point), right(point)
    if isinstance(first, Lambda) and isinstance(second, Lambda):
        equation = _same_function(first, second, facts)
    else:
        equation = settle(EQ(first, second), facts, is_inner=True)
    return equation and extensionality(point, equation)
