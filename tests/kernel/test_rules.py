from fractions import Fraction

import pytest

from proofs.certifying.facts import certified
from proofs.certifying.finder import find
from proofs.kernel import rules
from proofs.kernel.rules import (
    arithmetic,
    assume,
    define,
    discharge,
    extensionality,
    generalise,
    modus_ponens,
    specialise,
)
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL, KernelError
from proofs.kernel.terms import ABS, ADD, AND, EQ, IF, IMPLIES, LE, LT, MAX, MIN, MUL, POW, Lambda, Number, Var, forall
from proofs.language.constants import EXP, INV, SQRT, SUM
from proofs.oracle.solver import Effort, derived

x, y = map(Var, "xy")
j, n = (Var(name, INT) for name in "jn")
p, q = (Var(name, BOOL) for name in "pq")
f, g = (Var(name, REAL.of(INT)) for name in "fg")


def says(fact, claim, *hypotheses):
    return fact.claim is claim and fact.hypotheses == set(hypotheses)


def test_assume():
    assert says(assume(p), p, p)
    with pytest.raises(KernelError, match="true or false"):
        assume(x)


def test_discharge_removes_only_its_hypothesis():
    assert says(discharge(p, assume(p)), IMPLIES(p, p))
    assert says(discharge(p, assume(q)), IMPLIES(p, q), q)


def test_modus_ponens_keeps_the_hypotheses_of_both():
    assert says(modus_ponens(assume(IMPLIES(p, q)), assume(p)), q, IMPLIES(p, q), p)
    with pytest.raises(KernelError, match="not the implication's condition"):
        modus_ponens(assume(IMPLIES(p, q)), assume(q))
    with pytest.raises(KernelError, match="head is =>"):
        modus_ponens(assume(AND(p, q)), assume(p))


def test_generalise_keeps_hypotheses_about_other_variables():
    square = derived(LE(y, MUL(x, x)), [assume(LE(y, 0))])
    assert says(generalise(x, square), forall([x], LE(y, MUL(x, x))), LE(y, 0))


def test_specialise_reduces_and_takes_integers_for_reals():
    everywhere = assume(forall([f], LE(f(n), x)))
    assert says(specialise(everywhere, Lambda(j, MUL(j, j))), LE(MUL(n, n), x), everywhere.claim)
    assert specialise(assume(forall([x], LE(x, y))), n).claim is LE(n, y)
    with pytest.raises(KernelError, match="head is forall"):
        specialise(assume(p), x)


def test_specialise_takes_only_measurable_predicates():
    everywhere = assume(forall([event := Var("B", BOOL.of(OUTCOME))], event(omega := Var("omega", OUTCOME))))
    value = Var("X", REAL.of(OUTCOME))(omega)
    assert specialise(everywhere, Lambda(omega, LE(x, value))).claim is LE(x, value)
    with pytest.raises(KernelError, match="must be an event"):
        specialise(everywhere, Lambda(omega, forall([x], LE(x, value))))


def test_extensionality_lets_arithmetic_see_inside_a_sum():
    sums = EQ(SUM(n, Lambda(j, ADD(f(j), 0))), SUM(n, f))
    with pytest.raises(KernelError):
        derived(sums)
    assert says(derived(sums, [extensionality(j, derived(EQ(ADD(f(j), 0), f(j))))]), sums)


@pytest.mark.parametrize(
    "claim",
    [
        IMPLIES(LT(0, n), LE(1, n)),
        IMPLIES(EQ(n, j), EQ(f(n), f(j))),
        IMPLIES(EQ(x, n), EQ(EXP(x), EXP(n))),
        LE(MUL(2, MUL(x, y)), ADD(POW(x, 2), POW(y, 2))),
        EQ(ADD(MAX(x, n), MIN(x, n)), ADD(x, n)),
        EQ(ABS(x), IF(LT(x, 0), MUL(-1, x), x)),
        AND(EQ(POW(x, 0), 1), EQ(POW(n, 1), n)),
        EQ(MUL(MUL(n, Fraction(-1, 2)), -2), n),
        LT(10**5000, ADD(10**5000, Fraction(1, 10**5000))),
    ],
)
def test_arithmetic_accepts(claim):
    assert says(derived(claim), claim)
    assert certified(derived(claim)).rule is arithmetic


@pytest.mark.parametrize("effort", [Effort(), Effort(relaxed=True), Effort(linear=True)])
@pytest.mark.parametrize(
    "claim",
    [
        IMPLIES(LT(0, x), LE(1, x)),
        IMPLIES(LT(0, MUL(n, Fraction(1, 2))), LE(2, n)),
        IMPLIES(EQ(MUL(2, SUM(n, f)), 1), LT(0, 0)),
        EQ(MUL(x, INV(x)), 1),
        LE(0, SQRT(x)),
        EQ(f(n), g(n)),
        EQ(SUM(n, f), SUM(n, g)),
        EQ(Var("n"), n),
        EQ(MAX(x, y), MIN(x, y)),
        LE(0, POW(x, 3)),
        EQ(forall([x], LE(0, x)), forall([x], LE(x, x))),
    ],
)
def test_arithmetic_refuses(claim, effort):
    with pytest.raises(KernelError, match="does not follow"):
        derived(claim, efforts=[effort])
    assert find(claim, [], effort) is None


def test_arithmetic_keeps_the_hypotheses_of_its_premises():
    assert says(derived(LE(0, x), [assume(LE(1, x)), assume(p)]), LE(0, x), LE(1, x), p)


def test_define_gives_one_equation():
    double = define("kernel_double", [x], ADD(x, x))
    assert says(rules.definitions[double], forall([x], EQ(double(x), ADD(x, x))))
    three = define("kernel_three", [], Number(3))
    assert says(rules.definitions[three], EQ(three, 3))


def test_a_defined_condition_is_an_event_only_if_its_body_is():
    assert IF(define("kernel_positive", [x], LT(0, x))(y), 1, 0).sort == INT
    with pytest.raises(KernelError, match="an event may hold only"):
        IF(define("kernel_least", [x], forall([y], LE(x, y)))(y), 1, 0)


@pytest.mark.parametrize(
    ("name", "parameters", "body", "cause"),
    [
        ("kernel_loose", [x], ADD(x, y), "depends on y"),
        ("kernel_loose_function", [n], f(n), "depends on f"),
        ("kernel_repeated", [x, x], x, "same parameter twice"),
        ("cosh", [x], x, "already defined"),
        ("exp", [x], x, "already defined"),
    ],
)
def test_define_refuses(name, parameters, body, cause):
    with pytest.raises(KernelError, match=cause):
        define(name, parameters, body)


def test_an_axiom_is_closed():
    with pytest.raises(KernelError, match="free variable"):
        rules.axiom("loose", LE(0, x))
