"""The facts that give each function its meaning, and those that relate its applications."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from math import isclose

from proofs.kernel.rules import Fact
from proofs.kernel.terms import EQ, IMPLIES, App, Term
from proofs.language.constants import EXP, conjunction
from proofs.language.structure import atoms, is_comparison, unfolding
from proofs.prover.core import elementary, oracle
from proofs.prover.core.function_facts import facts_of, unfolds
from proofs.prover.core.lazy_facts import Promise
from proofs.prover.numeric.fingerprint import alike, fingerprint

MAX_EXPONENTS = 12


def meanings(terms: Iterable[Term]) -> list[Fact]:
    found: list[Fact] = []
    for atom in (waiting := atoms(terms)):
        meaning = facts_of(atom).meaning
        new = ([meaning(*atom.args).fact] if meaning else []) + ([unfolding(atom)] if unfolds(atom) else [])
        waiting += [other for other in atoms(fact.claim for fact in new) if other not in waiting]
        found += new
    return found


def twins(present: list[App]) -> Iterator[tuple[Term, list[Term]]]:
    """Equations between applications whose arguments seem equal, each with the equations that it needs."""
    first: list[App] = []
    for atom in present:
        twin = next((old for old in first if old.head is atom.head and all(map(alike, old.args, atom.args))), None)
        if twin is None:
            first.append(atom)
        else:
            yield EQ(twin, atom), [EQ(a, b) for a, b in zip(twin.args, atom.args, strict=True) if a is not b]


def congruences(present: list[App]) -> list[Fact]:
    """The solver for real polynomials does not know that functions respect equality."""
    claims = [IMPLIES(conjunction(needs), same) for same, needs in twins(present) if all(map(is_comparison, needs))]
    fact = oracle.attempt(conjunction(claims)) if claims else None
    return [fact] if fact else []


def _products(exponents: list[Term]) -> Iterator[Promise]:
    for a, b in combinations_with_replacement(exponents, 2):
        if isclose(fingerprint(a), -fingerprint(b)):
            yield from (elementary.exp_zero(), elementary.exp_product(a, b, 0))
        for c in exponents:
            if isclose(fingerprint(a) + fingerprint(b), fingerprint(c)):
                yield elementary.exp_product(a, b, c)


def search(goal: Term, premises: Sequence[Fact], seconds: float) -> Fact | None:
    efforts = tuple(effort._replace(seconds=seconds) for effort in oracle.BRIEF)
    terms = [goal, *(premise.claim for premise in premises)]
    known = meanings(terms)
    present = atoms([*terms, *(fact.claim for fact in known)])
    exponents = [atom.args[0] for atom in present if atom.head is EXP]
    known += [*premises, *congruences(present), *(product.fact for product in _products(exponents))]
    if (fact := oracle.attempt(goal, known, efforts)) or not 0 < len(exponents) <= MAX_EXPONENTS:
        return fact
    known += [elementary.exp_side_of_one(a).fact for a in exponents]
    known += [elementary.exp_order(a, b).fact for a, b in combinations(exponents, 2)]
    return oracle.attempt(goal, known, efforts)
