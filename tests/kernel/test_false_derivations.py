"""Ways to a false theorem that a careless kernel would allow."""

import pytest

from proofs.axioms import AXIOMS
from proofs.kernel.rules import assume, extensionality, generalise, specialise
from proofs.kernel.sorts import INT, OUTCOME, REAL, KernelError
from proofs.kernel.terms import ADD, EQ, LE, MUL, Lambda, Number, Var, forall
from proofs.language.constants import EXPECTATION as E
from proofs.language.constants import INTEGRABLE, INV, LOG, SUM
from proofs.oracle.solver import derived
from proofs.prover.core.derived_rules import instance

c, x = map(Var, "cx")
j, m, n = (Var(name, INT) for name in "jmn")
omega, other = Var("omega", OUTCOME), Var("other", OUTCOME)
X, Y = (Var(name, REAL.of(OUTCOME)) for name in "XY")
f, N = Var("f", REAL.of(INT)), Var("N", INT.of(OUTCOME))


def refused(claim, *premises):
    with pytest.raises(KernelError, match="does not follow"):
        derived(claim, premises)


def test_a_random_variable_is_not_its_own_expectation():
    with pytest.raises(KernelError, match="sort"):
        specialise(AXIOMS["expectation_constant"], X)
    frozen = specialise(AXIOMS["expectation_constant"], X(omega))
    derived(EQ(E(Lambda(other, X(omega))), X(omega)), [frozen])
    refused(EQ(E(X), X(omega)), frozen)


def test_a_random_factor_does_not_leave_an_expectation():
    premises = instance(AXIOMS["expectation_linear"], X(omega), X, Y), assume(INTEGRABLE(X)), assume(INTEGRABLE(Y))
    pulled_out = ADD(MUL(X(omega), E(X)), E(Y))
    derived(EQ(E(Lambda(other, ADD(MUL(X(omega), X(other)), Y(other)))), pulled_out), premises)
    refused(EQ(E(Lambda(omega, ADD(MUL(X(omega), X(omega)), Y(omega)))), pulled_out), *premises)


def test_linearity_needs_integrability():
    linear = instance(AXIOMS["expectation_linear"], c, X, Y)
    claim = EQ(E(Lambda(omega, ADD(MUL(c, X(omega)), Y(omega)))), ADD(MUL(c, E(X)), E(Y)))
    derived(claim, [linear, assume(INTEGRABLE(X)), assume(INTEGRABLE(Y))])
    refused(claim, linear, assume(INTEGRABLE(X)))


def test_a_sum_with_a_random_number_of_terms_does_not_leave_an_expectation():
    def swapped(count, inside):
        return EQ(E(Lambda(inside, SUM(count, Lambda(j, X(inside))))), SUM(count, Lambda(j, E(X))))

    frozen = specialise(assume(forall([n], swapped(n, omega))), N(omega))
    assert frozen.claim is swapped(N(omega), other)
    refused(swapped(N(omega), omega), frozen)


def test_a_sum_of_constants_does_not_capture_its_index():
    constant = specialise(assume(forall([c], EQ(SUM(n, Lambda(j, c)), MUL(n, c)))), j)
    assert constant.claim is EQ(SUM(n, Lambda(m, j)), MUL(n, j))
    refused(EQ(SUM(n, Lambda(j, j)), MUL(n, j)), constant)


@pytest.mark.parametrize("rule", [generalise, extensionality])
@pytest.mark.parametrize(
    ("variable", "hypothesis"),
    [(omega, EQ(X(omega), 0)), (x, EQ(x, 0)), (f, EQ(f(1), 0)), (X, EQ(E(X), 0)), (x, EQ(SUM(n, Lambda(j, x)), 0))],
)
def test_what_a_hypothesis_mentions_is_not_arbitrary(rule, variable, hypothesis):
    with pytest.raises(KernelError, match="not arbitrary"):
        rule(variable, assume(hypothesis))


def test_a_real_does_not_stand_for_an_integer():
    with pytest.raises(KernelError, match="has sort integer"):
        specialise(assume(forall([m], LE(m, n))), MUL(4, LOG(n)))
    with pytest.raises(KernelError, match="sort"):
        specialise(assume(forall([N], LE(N(omega), n))), X)


def test_zero_has_no_inverse():
    refused(EQ(MUL(x, INV(x)), 1), specialise(AXIOMS["inverse"], x))
    refused(EQ(INV(0), 0), specialise(AXIOMS["inverse"], Number(0)))
