"""Steps that use that no integer lies between two neighbours."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from proofs.certifying.polynomials import Hypothesis, formulas, in_ring, variable
from proofs.certifying.refutation import Step
from proofs.kernel.certificates import Checker
from proofs.kernel.clauses import ONE, Literal, Polynomial, negated, plus
from proofs.oracle.models import model
from proofs.oracle.solver import GLANCE, Effort

_EFFORT = Effort(relaxed=True)


def roundings(checker: Checker, literals: Sequence[Literal]) -> list[Step]:
    """Each turns p > 0 into p ≥ 1, or 2·p ≥ 1 into p ≥ 1."""
    cuts = []
    for literal in literals:
        p = checker.side(literal)
        varying = {monomial: int(value) for monomial, value in p.items() if monomial}
        divisor = math.gcd(*varying.values())
        if checker.is_whole(p) and (literal < 0 or divisor > 1):
            constant = math.ceil(Fraction(p.get((), 0) + (literal > 0), divisor))
            cuts.append(plus({monomial: value // divisor for monomial, value in varying.items()}, ONE, constant))
    return _steps(checker, cuts)


def branch(checker: Checker, hypotheses: Sequence[Hypothesis], places: Sequence[int]) -> list[Step]:
    """Cases on a form that z3's real solution leaves fractional. The fewer of them are possible, the better."""
    whole = [place for place in places if checker.is_whole({(place,): 1})]
    values = model(formulas(hypotheses), map(variable, whole), _EFFORT)
    forms: list[Polynomial] = [{(place,): 1} for place in whole]
    forms += [{(a,): 1, (b,): sign} for a, b in combinations(whole, 2) for sign in (-1, 1)]
    best, fewest = [], 3
    for form in forms:
        value = sum(c * values.get(variable(place), Fraction(0)) for (place,), c in form.items())
        if value.denominator > 1 and fewest:
            cut = plus(form, ONE, -math.floor(value))
            cases = [formulas([*hypotheses, Hypothesis(1, side)]) for side in in_ring(_sides(cut), places)]
            if (possible := sum(not _EFFORT._replace(steps=GLANCE).refutes(case) for case in cases)) < fewest:
                best, fewest = [cut], possible
    return _steps(checker, best)


def _sides(cut: Polynomial) -> list[Polynomial]:
    return [negated(cut), plus(cut, ONE, -1)]


def _steps(checker: Checker, cuts: Iterable[Polynomial]) -> list[Step]:
    """Those that have not been taken."""
    atoms = {frozenset(p.items()): atom for atom, p in checker.atoms.items()}
    taken = set(map(frozenset, checker.clauses))
    new = {frozenset(p.items()): p for p in cuts if {atoms.get(frozenset(q.items())) for q in _sides(p)} not in taken}
    return [["whole", [[value, *monomial] for monomial, value in p.items()]] for p in new.values()]
