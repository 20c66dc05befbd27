"""Proof scripts reach the methods for sums, as `check` does."""

import pytest
from sympy import Eq, Product, Sum, binomial, factorial, log

from proofs import ProofError, library, theorem
from proofs.kernel.terms import EQ
from proofs.language.from_sympy import to_term
from proofs.language.functions import KL
from proofs.language.structure import arguments, unfolding
from proofs.library.symbols import j, n, p, x
from proofs.prover import ELEMENTARY, prove


def axioms(claim):
    return theorem(given=[n >= 1], claim=claim)(lambda proof: None).axioms


@pytest.mark.parametrize(
    "claim",
    [
        Sum(1 / j**2, (j, 1, n)) <= 2,
        pytest.param(Sum(1 / j, (j, 1, n)) <= 1 + log(n), marks=pytest.mark.exhaustive),
        pytest.param(Eq(Product(1 + 1 / j, (j, 1, n)), n + 1), marks=pytest.mark.exhaustive),
        pytest.param(factorial(n) >= 2 ** (n - 1), marks=pytest.mark.exhaustive),
        pytest.param(binomial(2 * n, n) <= 4**n, marks=pytest.mark.exhaustive),
    ],
    ids=str,
)
def test_an_empty_script_proves_it_by_induction(claim):
    assert "induction" in str(axioms(claim))


def test_a_false_bound_is_not_proved():
    with pytest.raises(ProofError):
        axioms(Sum(j, (j, 1, n)) <= 5 * n)


def test_the_kl_of_check_is_that_of_the_library():
    theirs = to_term(library.kl(p, x))
    assert prove(EQ(KL(*arguments(theirs)), theirs), [unfolding(theirs)], ELEMENTARY)
