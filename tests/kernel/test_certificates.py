"""The checker accepts only what is true, whatever is done to a certificate, and the finder finds only that."""

import json
import operator
import random
from fractions import Fraction

import pytest

from proofs.certifying.finder import find
from proofs.kernel import certificates, clauses
from proofs.kernel.certificates import Checker
from proofs.kernel.rules import arithmetic, assume
from proofs.kernel.sorts import BOOL, INT, REAL, KernelError
from proofs.kernel.terms import ABS, ADD, AND, EQ, IF, IMPLIES, LE, LT, MAX, MIN, MUL, NOT, OR, POW, App, Number, Var
from proofs.oracle.solver import Effort, decide

x, y, z, n, m, p = Var("x"), Var("y"), Var("z"), Var("n", INT), Var("m", INT), Var("p", BOOL)
f, g = Var("f", REAL.of(REAL)), Var("g", REAL.of(REAL))

# Premises, a claim that follows, and a near one that does not.
STEPS = {
    "linear": ([LE(x, y), LT(y, z)], LT(x, z), LT(x + 1, z)),
    "strict": ([LE(x, y), LE(y, z)], LE(x, z), LT(x, z)),
    "cases": ([OR(p, LE(1, x)), IMPLIES(p, LE(2, x))], LE(1, x), LE(2, x)),
    "choices": ([], LE(MIN(x, y), ABS(MAX(x, y))), LE(ABS(MIN(x, y)), MAX(x, y))),
    "rounding": ([LT(0, 2 * n - 1)], LE(1, n), LE(2, n)),
    "branching": ([LE(n, x), LT(x, m + 1)], LE(n, m), LE(x, m)),
    "congruence": ([EQ(x, y + 1)], EQ(f(x - 1), f(y)), EQ(f(x - 1), g(y))),
    "a product": ([LE(0, x), LE(1, y)], LE(x, x * y), LE(y, x * y)),
    "an equation": ([EQ(x * y, 1), LT(0, x)], LT(0, y), LT(1, y)),
    "a square": ([], LE(2 * x * y, x * x + y * y), LE(3 * x * y, x * x + y * y)),
    "elimination": ([EQ(x * y, z * z), LE(0, x), LE(0, y)], LE(2 * z, x + y), LT(2 * z, x + y)),
    "one unknown": ([], LT(0, POW(x, 4) - 3 * x + 3), LT(0, POW(x, 4) - 3 * x + 2)),
}
MEANINGS = {
    ADD: operator.add,
    MUL: operator.mul,
    POW: lambda a, b: a ** int(b),
    MAX: max,
    MIN: min,
    ABS: abs,
    LE: operator.le,
    LT: operator.lt,
    EQ: operator.eq,
    NOT: operator.not_,
    IMPLIES: operator.le,
    AND: operator.and_,
    OR: operator.or_,
    IF: lambda c, a, b: a if c else b,
    f: lambda a: a * a - 1,
    g: lambda a: 2 - a,
}


def value(term, point):
    if isinstance(term, App):
        return MEANINGS[term.head](*(value(arg, point) for arg in term.args))
    return term.value if isinstance(term, Number) else point[term]


def draw_point(chance):
    point = {v: Fraction(chance.randint(-4, 4), 2 if v.sort == REAL else 1) for v in (x, y, z, n, m)}
    return point | {p: chance.random() < 0.5}


def truths(checker, point):
    """The literals that hold at a point, by what each is meant to say."""
    values = [value(term, point) for term in checker.unknowns]
    holds = {1: True} | {checker.value(t): v for t, v in zip(checker.unknowns, values, strict=True) if t.sort == BOOL}
    for atom, polynomial in checker.atoms.items():
        total = 0
        for monomial, coefficient in polynomial.items():
            for place in monomial:
                coefficient *= values[place] if 0 <= place < len(values) else 0
            total += coefficient
        holds[atom] = total >= 0
    for number, parts in checker.conjunctions.items():
        holds[number] = all(holds[abs(part)] == (part > 0) for part in parts)
    return {number if is_true else -number for number, is_true in holds.items()}


def found(name):
    premises, claim, _ = STEPS[name]
    return find(claim, premises, Effort())


@pytest.mark.parametrize("name", STEPS)
def test_a_certificate_proves_its_claim_and_not_a_near_one(name):
    (certificate, premises), (_, claim, near) = found(name), STEPS[name]
    fact = arithmetic(certificate, claim, *map(assume, premises))
    assert (fact.claim, fact.hypotheses) == (claim, set(premises))
    with pytest.raises(KernelError):
        arithmetic(certificate, near, *map(assume, premises))
    for dropped in premises:
        with pytest.raises(KernelError):
            arithmetic(certificate, claim, *(assume(other) for other in premises if other is not dropped))


def spoiled(data, chance):
    """The same with one part changed, dropped, repeated or put in brackets."""
    if isinstance(data, list) and data and chance.random() < 0.85:
        place = chance.randrange(len(data))
        part = [spoiled(data[place], chance)] if chance.random() < 0.85 else [data[place]] * chance.choice([0, 2])
        return [*data[:place], *part, *data[place + 1 :]]
    if type(data) is int:
        return chance.choice([-data, data + 1, data - 1, 0, 2 * data, data / 2, True, str(data), None])
    return chance.choice([[], [data], "whole", "split", "resolvent", "congruence", 1, {}])


@pytest.mark.parametrize("name", STEPS)
def test_no_spoiled_step_adds_a_clause_that_is_false_or_proves_a_false_claim(name):
    """Without formulas to contradict, every clause that the checker takes must hold at every point."""
    (certificate, premises), (_, claim, near), chance = found(name), STEPS[name], random.Random(name)
    taken = refused = 0
    for _ in range(150):
        steps, checker = spoiled(json.loads(certificate), chance), Checker([])
        with pytest.raises(KernelError):
            arithmetic(json.dumps(steps), near, *map(assume, premises))
        for formula in (*premises, NOT(claim)):
            checker.value(formula)
        for step in steps if isinstance(steps, list) else ():
            try:
                checker.take(step)
                taken += 1
            except (KernelError, ValueError, TypeError, LookupError):
                refused += 1
        for _ in range(5):
            true = truths(checker, draw_point(chance))
            known = {abs(literal) for literal in true}
            assert all(true.intersection(c) or not known.issuperset(map(abs, c)) for c in checker.clauses), steps
    assert not json.loads(certificate) or (taken and refused)


def draw_number(chance, depth):
    if not depth or chance.random() < 0.25:
        return chance.choice([x, y, n, m, Number(1), Number(-2), Number(Fraction(1, 2))])
    a, b = draw_number(chance, depth - 1), draw_number(chance, depth - 1)
    return chance.choice([a + b, a - b, a * b, POW(a, 2), MAX(a, b), MIN(a, b), ABS(a), f(a), IF(p, a, b)])


def draw_formula(chance, depth=1):
    if not depth or chance.random() < 0.6:
        return chance.choice([LE, LT, EQ])(draw_number(chance, 2), draw_number(chance, 1))
    a, b = draw_formula(chance, depth - 1), draw_formula(chance, depth - 1)
    return chance.choice([AND(a, b), OR(a, b), IMPLIES(a, b), EQ(a, b), EQ(p, a), NOT(a)])


def test_clauses_mean_what_their_formulas_do():
    chance = random.Random(0)
    for _ in range(500):
        formula, point, checker = draw_formula(chance, 2), draw_point(chance), Checker([])
        literal = checker.value(formula)
        true = truths(checker, point)
        assert (literal in true) == value(formula, point)
        assert all(true.intersection(clause) for clause in checker.clauses)


@pytest.mark.parametrize("count", [25, pytest.param(150, marks=pytest.mark.exhaustive)])
def test_a_satisfiable_query_gets_no_certificate(count):
    chance = random.Random(count)
    for _ in range(count):
        point, drawn = draw_point(chance), [draw_formula(chance) for _ in range(4)]
        *premises, last = [formula if value(formula, point) else NOT(formula) for formula in drawn]
        assert find(NOT(last), premises, Effort()) is None


def test_most_unsatisfiable_queries_get_one():
    chance, results = random.Random(1), []
    while len(results) < 20:
        *premises, claim = [draw_formula(chance) for _ in range(6)]
        if decide([*premises, NOT(claim)], Effort(steps=15_000)) == "unsat":
            results.append(result := find(claim, premises, Effort()))
            assert not result or arithmetic(result.certificate, claim, *map(assume, result.premises))
    assert sum(map(bool, results)) >= 18


WIDE = [[1, place] for place in range(300)]
LATE = [["split", [[-1], [-1, 0, 0]]], ["sum", [[1, [3], [[1]]], [1, [], [[1]]], [1, [], [[1, 0]]]], []]]  # x² + 1 > 0.
TOO_MUCH = {
    "long": (json.dumps([["split", [[1, 0]]]] * 30_000), "at most 500,000 characters"),
    "deep": ("[" * 200_000 + "]" * 200_000, "malformed"),
    "deep data": (json.loads("[" * 500 + "]" * 500), "is a text"),
    "a vast number": (f'[["whole", [[{"9" * 100_000}]]]]', "malformed"),
    "a vast product": (json.dumps([["split", WIDE], ["sum", [[1, [3] * 50, [[1]]]], []]]), "too long"),
    "a vast power": (json.dumps([["split", [[10**4000, 0], [1]]], ["sum", [[1, [3] * 10**5, [[1]]]], []]]), "too long"),
    "a vast product with zero": (json.dumps([["split", WIDE], ["sum", [[1, [-3] * 10**5, []]], []]]), "too long"),
    "endless propagation": (
        json.dumps([["split", [[1, 0]]]] * 9000 + [*LATE, *[["resolvent", -3]] * 9000]),
        "too long",
    ),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_certificate_past_a_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(clauses, "MAX_WORK", clauses.MAX_WORK // 10)
    certificate, message = TOO_MUCH[name]
    with pytest.raises(KernelError, match=message):
        certificates.check((LE(0, x),), certificate)
