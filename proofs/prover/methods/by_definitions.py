"""The facts that give each function its meaning, and those that relate its applications."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement
from math import isclose

from proofs.axioms import algebra
from proofs.kernel.rules import Fact
from proofs.kernel.terms import EQ, IMPLIES, App, Term
from proofs.language.constants import EXP, FLOOR, INV, LAMBERT_W, LOG, SQRT, conjunction
from proofs.language.structure import atoms, is_comparison, unfolding
from proofs.prover.core import elementary, oracle
from proofs.prover.core.lazy_facts import Promise, axiom_at
from proofs.prover.numeric.fingerprint import alike, fingerprint
from proofs.prover.numeric.floats import ABBREVIATIONS

MAX_EXPONENTS = 12

_MEANINGS: dict[Term, Callable[..., Promise]] = {
    INV: elementary.inverse,
    SQRT: partial(axiom_at, algebra.square_root),
    FLOOR: elementary.floor_bounds,
    EXP: elementary.exp_positive,
    LOG: elementary.exp_of_log,
    LAMBERT_W: elementary.lambert,
}


def meanings(terms: Iterable[Term]) -> list[Fact]:
    found: dict[Term, Fact] = {}
    waiting = atoms(terms)
    for atom in waiting:
        if atom not in found and atom.head in (*_MEANINGS, *ABBREVIATIONS):
            found[atom] = _MEANINGS[atom.head](*atom.args).fact if atom.head in _MEANINGS else unfolding(atom)
            waiting += atoms([found[atom].claim])
    return list(found.values())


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
