"""Equality, cases and cuts, for promises."""

from collections.abc import Callable

from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, NOT, OR, Symbol, Term
from proofs.language.constants import implies
from proofs.language.structure import arguments, head_of
from proofs.prover.core.lazy_facts import Lemma, Promise, supposed

same = Lemma(lambda x: EQ(x, x))
equivalent = Lemma(lambda p: EQ(p, p))
excluded_middle = Lemma(lambda p: OR(p, NOT(p)))
either_order = Lemma(lambda x, y: OR(LE(x, y), LE(y, x)))
trichotomy = Lemma(lambda x, y: OR(LT(x, y), OR(LT(y, x), EQ(x, y))))
by_contradiction = Lemma(lambda p, q: implies(implies(NOT(p), q), NOT(q), p))

_symmetry = Lemma(lambda x, y: implies(EQ(x, y), EQ(y, x)))
_transitivity = Lemma(lambda x, y, z: implies(EQ(x, y), EQ(y, z), EQ(x, z)))
_congruence = Lemma(lambda f, x, y: implies(EQ(x, y), EQ(f(x), f(y))))
_forwards = Lemma(lambda p, q: implies(EQ(p, q), p, q))
_backwards = Lemma(lambda p, q: implies(EQ(p, q), q, p))
_equivalences = Lemma(lambda p, q, r: implies(EQ(p, q), EQ(q, r), EQ(p, r)))
_absurd = Lemma(lambda p, q: implies(p, NOT(p), q))
_negations = Lemma(lambda p, q: implies(EQ(p, q), EQ(NOT(p), NOT(q))))
_connection = Lemma(lambda p, q, r, s, *, link: implies(EQ(p, q), EQ(r, s), EQ(link(p, r), link(q, s))))
_both = Lemma(lambda p, q: implies(p, q, AND(p, q)))
_cases = Lemma(lambda p, q, r: implies(OR(p, q), IMPLIES(p, r), IMPLIES(q, r), r))
_sides = Lemma(lambda p, q: implies(AND(p, q), p)), Lemma(lambda p, q: implies(AND(p, q), q))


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


def equivalences(first: Promise, second: Promise) -> Promise:
    """p ⟺ r, from p ⟺ q and q ⟺ r."""
    return _equivalences(*arguments(first.claim), right(second)).given(first, second)


def absurd(known: Promise, denial: Promise, claim: Term) -> Promise:
    return _absurd(known.claim, claim).given(known, denial)


def connected(connective: Symbol, equivalences: list[Promise]) -> Promise:
    """The equivalence of two formulas with the same connective, from that of their parts."""
    sides = [side for equivalence in equivalences for side in arguments(equivalence.claim)]
    return (_negations(*sides) if connective is NOT else _connection(*sides, link=connective)).given(*equivalences)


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
