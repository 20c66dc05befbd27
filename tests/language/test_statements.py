"""Statements that are true in the kernel, or seem to be, and would mislead."""

import copy
import dataclasses
import pickle

import pytest
from sympy import Eq, Implies, LambertW, Le, Ne, Piecewise, Rational, Sum, exp, log, sqrt

from proofs import Always, E, ProofError, conjecture, define, library, theorem, variables
from proofs.kernel import rules
from proofs.kernel.sorts import KernelError
from proofs.language.from_sympy import to_term
from proofs.language.notation import StatementError
from proofs.language.sequents import Sequent
from proofs.library import Subgaussian, subgaussian_mgf

x, y = variables("x y")
j, m, n = variables("j m n", integer=True)
X, h = variables("X", random=True), variables("h", indices=2)
reciprocal = define("reciprocal", [x], 1 / x)


def axioms(claim, given=(), script=lambda proof: None):
    return theorem(given=given, claim=claim)(script).axioms


@pytest.mark.parametrize(
    ("partial", "guard"),
    [
        (1 / x, Ne(x, 0)),
        (log(x), x > 0),
        (sqrt(x), x >= 0),
        (x ** Rational(1, 3), x >= 0),
        (LambertW(x), x >= 0),
        (reciprocal(x), x < 0),
        (Sum(1 / (j - n), (j, 1, m)), m < n),
        (E(log(X)), Always(X > 0)),
    ],
    ids=str,
)
def test_a_claim_that_holds_whatever_an_undefined_term_is_needs_its_guard(partial, guard):
    claim = Le(partial, partial + 1, evaluate=False)
    assert isinstance(axioms(claim, [guard]), tuple)
    with pytest.raises(ProofError, match="may be undefined"):
        axioms(claim)


def test_zero_times_one_over_zero_is_not_zero():
    with pytest.raises(ProofError, match=r"1/y may be undefined.*\n +y ≠ 0"):
        axioms(Eq(x / y, 0), [Eq(x, 0)])


def test_a_hypothesis_needs_its_guard_too():
    with pytest.raises(ProofError, match=r"log\(x\) may be undefined"):
        axioms(y >= 0, [y >= log(x) ** 2])


def test_a_guard_may_be_a_condition_inside_the_claim_but_not_a_block_of_the_proof():
    def supposing(proof):
        with proof.assume(x > 0):
            proof.have(Ne(x, 0))

    assert isinstance(axioms(Implies(x > 0, 1 / x**2 >= 0)), tuple)
    assert isinstance(axioms(Piecewise((1 / x, x > 0), (0, True)) >= 0), tuple)
    with pytest.raises(ProofError, match="may be undefined"):
        axioms(log(x) ** 2 >= 0, script=supposing)


@pytest.mark.parametrize(
    ("given", "claim", "message"),
    [
        ([], Eq(x / x, 1), "into True"),
        ([], sqrt(x) ** 2 <= x, "says nothing"),
        ([], [], "empty"),
        ([x == y], x <= y, r"write Eq\(a, b\)"),
        ([X >= 0], E(X) >= 0, "depends on chance"),
        ([variables("n") > 0], n >= 1, "both shown as n"),
        ([j >= 1], Sum(h(j, j), (j, 1, n)) >= 0, "also used outside it"),
    ],
)
def test_a_statement_that_has_lost_its_meaning_is_refused(given, claim, message):
    with pytest.raises(StatementError, match=message):
        theorem(given=given, claim=claim)


@pytest.mark.parametrize("given", [[x > 1, x < 0], [n > 0, n < 1], [exp(x) <= 0]], ids=str)
def test_contradictory_hypotheses_prove_nothing(given):
    with pytest.raises(ProofError, match="contradict each other"):
        axioms(y >= 0, given)


def test_a_contradiction_that_the_script_uncovers_proves_nothing():
    def script(proof):
        proof.have(E(exp(X)) <= exp(x**2 / 2), by=subgaussian_mgf.at(lam=1))

    with pytest.raises(ProofError, match="contradict each other"):
        axioms(y >= 0, [Subgaussian(X, x), E(exp(X)) > exp(x**2 / 2)], script)


def test_a_statement_shows_which_variables_are_integers():
    assert "integer n" in repr(conjecture(given=[n > 0], claim=n >= 1)(lambda: None))


def test_nothing_rests_on_a_conjecture_or_on_a_foreign_axiom(monkeypatch):
    monkeypatch.setattr(rules, "axioms", [])
    guess = conjecture(claim=x >= 0)(lambda: None)
    with pytest.raises(ProofError, match="is a conjecture"):
        axioms(y >= 0, script=lambda proof: proof.conclude(by=guess))
    wish = rules.axiom("wish", to_term(E(0) >= 1))
    with pytest.raises(ProofError, match="not an accepted axiom"):
        axioms(E(0) >= 1, script=lambda proof: proof.conclude(by=wish))


def test_a_theorem_cannot_lend_its_proof_to_another_statement():
    assert library.markov.axioms
    with pytest.raises(dataclasses.FrozenInstanceError):
        library.markov._general = Sequent.read([], x >= 0)
    for duplicate in (copy.deepcopy, lambda stated: pickle.dumps(stated._general)):
        with pytest.raises(KernelError):
            duplicate(library.markov)
    with pytest.raises((ProofError, KernelError), match="another statement"):
        _ = dataclasses.replace(library.markov, _general=Sequent.read([], x >= 0)).axioms


def test_an_instance_keeps_sorts_and_hypotheses():
    with pytest.raises(StatementError, match="must be integer"):
        library.etc_regret.at(m=4 * log(n) / x**2)
    with pytest.raises(StatementError, match="must be integer"):
        library.etc_two_arm.evaluate(m="2.5", n=10, Delta=1)
    with pytest.raises(StatementError, match="needs m ≥ 1"):
        library.etc_two_arm.evaluate(m=0, n=10, Delta=1)
