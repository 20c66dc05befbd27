"""The facts that give each function its meaning, and those that relate its applications."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from math import isclose

from proofs.axioms import algebra
from proofs.kernel.rules import Fact
from proofs.kernel.solver import Effort
from proofs.kernel.terms import EQ, IMPLIES, App, Lambda, Term
from proofs.language.constants import (
    CEILING,
    COSH,
    EXP,
    FLOOR,
    INV,
    LAMBERT_W,
    LOG,
    POWER,
    SINH,
    SQRT,
    TANH,
    conjunction,
)
from proofs.language.structure import atoms, unfolding
from proofs.tactics.analysis import lemmas
from proofs.tactics.fingerprint import alike, fingerprint
from proofs.tactics.logic import instance, try_arithmetic

_AXIOMS: dict[Term, Fact] = {
    INV: algebra.inverse,
    SQRT: algebra.square_root,
    FLOOR: algebra.floor,
    LOG: algebra.logarithm,
    LAMBERT_W: algebra.lambert_w,
}
_EFFORTS = (Effort(steps=30_000, seconds=2), Effort(relaxed=True, steps=100_000, seconds=2))


def meanings(terms: Iterable[Term]) -> list[Fact]:
    found: dict[Term, Fact] = {}
    waiting = atoms(terms)
    for atom in waiting:
        if atom in found:
            continue
        if atom.head in _AXIOMS:
            found[atom] = instance(_AXIOMS[atom.head], *atom.args)
        elif atom.head is EXP:
            found[atom] = instance(lemmas.exp_positive(), *atom.args)
        elif atom.head in (CEILING, COSH, SINH, TANH, POWER):
            found[atom] = unfolding(atom)
        else:
            continue
        waiting += atoms([found[atom].claim])
    return list(found.values())


def congruences(present: list[App]) -> list[Fact]:
    claims, first = [], list[App]()
    for atom in present:
        twin = next((old for old in first if old.head is atom.head and all(map(alike, old.args, atom.args))), None)
        if twin is None:
            first.append(atom)
            continue
        pairs = [(a, b) for a, b in zip(twin.args, atom.args, strict=True) if a is not b]
        if not any(isinstance(a, Lambda) for a, _ in pairs):
            claims.append(IMPLIES(conjunction([EQ(a, b) for a, b in pairs]), EQ(twin, atom)))
    fact = try_arithmetic(conjunction(claims)) if claims else None
    return [fact] if fact else []


def _products(exponents: list[Term]) -> Iterator[Fact]:
    for a, b in combinations_with_replacement(exponents, 2):
        if isclose(fingerprint(a), -fingerprint(b)):
            yield lemmas.exp_zero()
            yield instance(lemmas.exp_product(), a, b, 0)
        for c in exponents:
            if isclose(fingerprint(a) + fingerprint(b), fingerprint(c)):
                yield instance(lemmas.exp_product(), a, b, c)


def search(goal: Term, premises: Sequence[Fact], tangents: bool) -> Fact | None:
    terms = [goal, *(premise.claim for premise in premises)]
    known = meanings(terms)
    present = atoms([*terms, *(fact.claim for fact in known)])
    exponents = [atom.args[0] for atom in present if atom.head is EXP]
    known += [*premises, *congruences(present), *_products(exponents)]
    rounds = [[], [instance(lemmas.exp_order(), a, b) for a, b in combinations(exponents, 2)]]
    if tangents:
        rounds.append([instance(algebra.exp_tangent, a) for a in exponents])
        rounds.append([instance(lemmas.exp_above_tangent(), a, b) for a in exponents for b in exponents if a is not b])
    for number, more in enumerate(rounds):
        known += more
        if (more or not number) and (fact := try_arithmetic(goal, known, _EFFORTS)):
            return fact
    return None
