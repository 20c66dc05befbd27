"""Equality, cases and cuts, for promises."""

from collections.abc import Callable
from functools import cache

from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, NOT, OR, Symbol, Term
from proofs.language.structure import arguments, head_of
from proofs.prover.core.lazy_facts import Lemma, Promise, implies, law, supposed

same = law(lambda x: EQ(x, x))
equivalent = law(lambda p: EQ(p, p))
excluded_middle = law(lambda p: OR(p, NOT(p)))
either_order = law(lambda x, y: OR(LE(x, y), LE(y, x)))
trichotomy = law(lambda x, y: OR(LT(x, y), OR(LT(y, x), EQ(x, y))))
by_contradiction = law(lambda p, q: implies(implies(NOT(p), q), NOT(q), p))

_symmetry = law(lambda x, y: implies(EQ(x, y), EQ(y, x)))
_transitivity = law(lambda x, y, z: implies(EQ(x, y), EQ(y, z), EQ(x, z)))
_congruence = law(lambda f, x, y: implies(EQ(x, y), EQ(f(x), f(y))))
_forwards = law(lambda p, q: implies(EQ(p, q), p, q))
_backwards = law(lambda p, q: implies(EQ(p, q), q, p))
_negations = law(lambda p, q: implies(EQ(p, q), EQ(NOT(p), NOT(q))))
_both = law(lambda p, q: implies(p, q, AND(p, q)))
_cases = law(lambda p, q, r: implies(OR(p, q), IMPLIES(p, r), IMPLIES(q, r), r))
_sides = law(lambda p, q: implies(AND(p, q), p)), law(lambda p, q: implies(AND(p, q), q))


def right(equation: Promise) -> Term:
    return arguments(equation.claim)[1]


def reverse(equation: Promise) -> Promise:
    return _symmetry(*arguments(equation.claim)).given(equation)


def chain(first: Promise, *rest: Promise) -> Promise:
    """a = c, from a = b and b = c."""
    for equation in rest:
        first = _transitivity(*arguments(first.claim), right(equation)).given(first, equation)
    return first


def inside(function: Term, equation: Promise) -> Promise:
    """f(a) = f(b), from a = b."""
    return _congruence(function, *arguments(equation.claim)).given(equation)


def forwards(equivalence: Promise, known: Promise) -> Promise:
    return _forwards(*arguments(equivalence.claim)).given(equivalence, known)


def backwards(equivalence: Promise, known: Promise) -> Promise:
    return _backwards(*arguments(equivalence.claim)).given(equivalence, known)


def connected(connective: Symbol, equivalences: list[Promise]) -> Promise:
    """The equivalence of two formulas with the same connective, from that of their parts."""
    sides = [side for equivalence in equivalences for side in arguments(equivalence.claim)]
    return (_negations if connective is NOT else _connection(connective))(*sides).given(*equivalences)


@cache
def _connection(connective: Symbol) -> Lemma:
    return law(lambda p, q, r, s: IMPLIES(EQ(p, q), IMPLIES(EQ(r, s), EQ(connective(p, r), connective(q, s)))))


def both(first: Promise, second: Promise) -> Promise:
    return _both(first.claim, second.claim).given(first, second)


def by_cases(split: Promise, prove: Callable[[Promise], Promise | None]) -> Promise | None:
    """What follows from each side of a disjunction."""
    if head_of(split.claim) is not OR:
        return prove(split)
    cases, proofs = arguments(split.claim), []
    for case in cases:
        if not (proof := by_cases(supposed(case), prove)):
            return None
        proofs.append(proof.discharging(case))
    return _cases(*cases, right(proofs[0])).given(split, *proofs)


def conjuncts(known: Promise) -> list[Promise]:
    if head_of(known.claim) is not AND:
        return [known]
    return [part for side in _sides for part in conjuncts(side(*arguments(known.claim)).given(known))]
