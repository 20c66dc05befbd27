"""The order in which methods are tried, and those that reduce a goal to easier ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, product

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import AND, EQ, IF, IMPLIES, LE, LT, MAX, MIN, NOT, OR, App, Const, Term, fresh
from proofs.language.constants import CEILING, EXP, FLOOR, LAMBERT_W
from proofs.language.structure import arguments, head_of, subterms, variables
from proofs.prover.algebra.polynomials import power
from proofs.prover.algebra.quotients import is_comparison
from proofs.prover.core import laws
from proofs.prover.core.budget import CALCULUS, Budget, Exhausted
from proofs.prover.core.lazy_facts import Lemma, Promise, implies, law, supposed
from proofs.prover.methods.monotonicity import Prove, by_monotonicity
from proofs.prover.methods.rewriting import CHOICES, cases
from proofs.prover.methods.setting import Setting
from proofs.prover.numeric.floats import is_unknown

MAX_DEPTH, FEW_LEMMAS, MANY_LEMMAS, MAX_WEAKENINGS, MAX_FIRST_INTEGER = 7, 4, 14, 200, 100

_denied = {
    LE: law(lambda x, y: implies(LT(y, x), NOT(LE(x, y)))),
    LT: law(lambda x, y: implies(LE(y, x), NOT(LT(x, y)))),
}
_antisymmetry = law(lambda x, y: implies(LE(x, y), LE(y, x), EQ(x, y)))
_unequal = law(lambda x, y: implies(OR(LT(x, y), LT(y, x)), NOT(EQ(x, y))))
_otherwise = law(lambda p, q: implies(IMPLIES(NOT(p), q), OR(p, q)))
_first_or_later = law(lambda i, j: implies(LE(j, i), OR(EQ(i, j), LE(j + 1, i))))
_swapped = law(lambda p, q: implies(OR(q, p), OR(p, q)))


def search(goal: Term, hypotheses: Sequence[Promise], budget: Budget, depth: int = 0) -> Promise | None:
    if depth > MAX_DEPTH:
        return None
    head, args = head_of(goal), arguments(goal)
    again = partial(search, budget=budget, depth=depth)
    if head is IMPLIES:
        conclusion = again(args[1], [*hypotheses, supposed(args[0])])
        return conclusion and conclusion.discharging(args[0])
    if head is AND:
        first = again(args[0], hypotheses)
        second = first and again(args[1], hypotheses)
        return first and second and laws.both(first, second)
    try:
        budget.spend(1)
        setting = Setting(hypotheses, goal, budget)
        if setting.sample.refutes(goal):
            return None
        return next(filter(None, _attempts(setting, goal, again, partial(again, depth=depth + 1))), None)
    except Exhausted:
        return None


def _attempts(setting: Setting, goal: Term, again: Prove, deeper: Prove) -> Iterator[Promise | None]:
    normal = setting.normal(goal)
    split = _split(setting, laws.right(normal))
    yield setting.follows(goal, 2 if split else FEW_LEMMAS)
    if head_of(goal) not in (LE, LT):
        yield from _by_logic(setting, goal, again)
    else:
        yield _by_weakening(setting, goal, deeper)
    if split:
        yield laws.by_cases(split, lambda case: deeper(goal, [*setting.hypotheses, case]))
        return
    if either := next((known for known in setting.hypotheses if head_of(known.claim) is OR), None):
        others = [known for known in setting.hypotheses if known is not either]
        yield laws.by_cases(either, lambda case: deeper(goal, [*others, case]))
        return
    if head_of(goal) in (LE, LT) and setting.budget.level >= CALCULUS:
        for method in (_by_substitution, partial(by_monotonicity, written=goal)):
            proof = method(setting, laws.right(normal), prove=deeper)
            yield proof and laws.backwards(normal, proof)
    yield setting.follows(goal, MANY_LEMMAS)
    if setting.budget.level >= CALCULUS and (first := _first_integer(setting, goal)):
        yield laws.by_cases(first, lambda case: deeper(goal, [*setting.hypotheses, case]))


def _by_logic(setting: Setting, goal: Term, prove: Prove) -> Iterator[Promise | None]:
    head, args, known = head_of(goal), arguments(goal), setting.hypotheses
    if head is NOT and is_comparison(args[0]):
        x, y = arguments(args[0])
        relation = head_of(args[0])
        step = _denied[relation](x, y) if relation in (LE, LT) else _unequal(x, y)
        proof = prove(arguments(step.claim)[0], known)
        yield proof and step.given(proof)
    elif head is EQ and is_comparison(goal):
        proof = prove(AND(LE(*args), LE(*args[::-1])), known)
        yield proof and _antisymmetry(*args).given(*laws.conjuncts(proof))
    elif head is OR:
        p, q = args
        proof = prove(IMPLIES(NOT(p), q), known)
        yield proof and _otherwise(p, q).given(proof)
        proof = prove(IMPLIES(NOT(q), p), known)
        yield proof and _swapped(p, q).given(_otherwise(q, p).given(proof))


def _split(setting: Setting, goal: Term) -> Promise | None:
    """The cases of the innermost maximum, minimum or condition that is still open."""
    known = [normal for _, normal in setting.known()]
    for term in subterms([goal, *(fact.claim for fact in known)]):
        if head_of(term) in CHOICES and setting.simplified(term) is term:
            condition = cases(term)[0][0]
            if head_of(term) is not IF:
                return laws.either_order(*arguments(condition))
            if is_comparison(condition):
                return laws.trichotomy(*arguments(condition))
            return laws.excluded_middle(condition)
    return None


def _first_integer(setting: Setting, goal: Term) -> Promise | None:
    """An integer variable is at its least value, or above it. A claim may fail for the reals in between."""
    for n in (n for n in variables([goal]) if n.sort == INT and n in setting.sample.points.given):
        least = int(setting.sample.points.value(n).middle.min(initial=MAX_FIRST_INTEGER))
        if abs(least) < MAX_FIRST_INTEGER and (bounded := setting.holds(LE(least, n))):
            return _first_or_later(n, least).given(bounded)
    return None


def _by_weakening(setting: Setting, goal: Term, prove: Prove) -> Promise | None:
    """Put a bound in place of each floor and ceiling, or one operand in place of a maximum or a minimum."""
    left, right = arguments(goal)
    relation = LT if head_of(goal) is LT else LE
    steps = (_tighter(relation)(*arguments(other), left, right) for other in islice(_weakened(goal), MAX_WEAKENINGS))
    for step in steps if setting.sample.size else ():
        is_tighter, rest = arguments(step.claim)
        stronger = arguments(rest)[0]
        gain = arguments(is_tighter)[1] - arguments(is_tighter)[0]
        if not setting.sample.refutes(AND(stronger, is_tighter)) and setting.quotient(gain).top:
            first = setting.follows(is_tighter, FEW_LEMMAS)
            second = first and prove(stronger, setting.hypotheses)
            return first and second and step.given(first, second)
    return None


@cache
def _tighter(relation: Const) -> Lemma:
    return law(lambda u, v, x, y: implies(LE(v - u, y - x), relation(u, v), relation(x, y)))


def _weakened(term: Term) -> Iterator[Term]:
    """Every way to replace some of them, the simplest results first."""
    if not isinstance(term, App) or is_unknown(term) or term.head is IF:
        yield term
        return
    for args in product(*(islice(_weakened(arg), MAX_WEAKENINGS) for arg in term.args)):
        if term.head in (MAX, MIN):
            yield from args
        elif term.head in (FLOOR, CEILING):
            yield from (args[0], args[0] + (1 if term.head is CEILING else -1))
        yield term.head(*args)


def _by_substitution(setting: Setting, goal: Term, prove: Prove) -> Promise | None:
    """Take a root, or W, as the variable. Unlike the root, its inverse is smooth at 0."""
    if not any(map(setting.is_transcendental, subterms([goal]))):
        return None
    for term in subterms([goal]):
        if term in setting.roots:
            degree, equation = setting.roots[term]
            inner, s = laws.right(equation), fresh(REAL, "s")
            condition = AND(LE(0, s), EQ(power(s, degree), inner))
        elif head_of(term) is LAMBERT_W:
            inner, s = arguments(term)[0], fresh(REAL, "w")
            condition = AND(AND(LE(-1, s), EQ(s * EXP(s), inner)), EQ(term, s))
        else:
            continue
        polynomial = setting.ring.polynomial(inner)
        slopes = [
            setting.ring.coefficients(polynomial, u)[1:] for u in setting.ring.unknowns(polynomial) if is_unknown(u)
        ]
        if any(len(slope) == 1 and slope[0].is_constant() for slope in slopes):
            proof = prove(goal, [*(normal for _, normal in setting.known()), supposed(condition)])
            instance = proof and proof.discharging(condition).for_all(s).at(term)
            met = instance and setting.holds(arguments(instance.claim)[0])
            return instance and met and instance.given(met)
    return None
