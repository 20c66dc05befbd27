"""Givens that no bandit meets prove nothing, however the contradiction is hidden."""

import pytest
from sympy import Eq, Implies, Sum, exp, log

from proofs import Always, E, ForAll, Integrable, P, ProofError, define, theorem
from proofs.library import (
    ETC,
    BestArm,
    BoundedRewards,
    Policy,
    Regret,
    Subgaussian,
    TwoArms,
    etc_exploration_cost,
    etc_regret,
    etc_two_arm,
    gap,
    markov,
    pulls,
    pulls_bounded,
    subgaussian_mgf,
    two_arm_gaps,
)
from proofs.library.symbols import A, Delta, R, X, a, best, f, i, j, k, m, mus, n, sigma, x
from proofs.storage.modes import Mode
from tests.sharing import PROVES_THE_LIBRARY

pytestmark = PROVES_THE_LIBRARY

Small = define("Small", [x], exp(x) <= 1)
Tiny = define("Tiny", [x], Small(x + 1))


def citing(*sources):
    return lambda proof: proof.conclude(by=list(sources))


def in_two_cases(proof):
    with proof.assume(n >= 5):
        proof.conclude(by=two_arm_gaps)
    with proof.assume(n < 5):
        proof.conclude(by=two_arm_gaps)


def far_out(proof):
    with proof.fix(a), proof.assume(a > 2):
        proof.have(P(X >= a) <= E(X) / a, by=markov)
        proof.have(P(X >= a) <= 0)


NO_REGRET = Regret(n) <= 0
CONTRADICTORY = {
    "inside a definition": ([*etc_two_arm.given, k >= 3], NO_REGRET, citing(TwoArms)),
    "in place of a hint to unfold": ([*etc_two_arm.given, k >= 3], NO_REGRET, citing()),
    "beside a claim that is true anyway": ([TwoArms(Delta), Delta < 0], x**2 >= 0, citing()),
    "two definitions deep": ([TwoArms(Delta), best >= 3], NO_REGRET, citing(TwoArms, BestArm)),
    "through exp": ([Tiny(x), x > 0], n >= 1, citing(Tiny, Small)),
    "in each case of a split": ([*etc_two_arm.given, k >= 3], NO_REGRET, in_two_cases),
    "at one arm": ([BestArm(), i >= 1, i <= k, mus(i) > mus(best)], mus(i) >= 7, citing(BestArm)),
    "at an outcome": ([ETC(m), m >= 1, k >= 2, Always(Eq(A(1), 2))], Always(A(1) >= 9), citing(ETC)),
    "in the last round": ([Policy(n), n >= 1, Always(A(n) > k)], Always(A(n) >= 9), citing(Policy)),
    "at one reward": ([BoundedRewards(), k >= 1, Always(R(1, 1) >= 2)], Always(R(1, 1) >= 9), citing(BoundedRewards)),
    "term by term": (
        [n >= 1, ForAll((j, 1, n), f(j) > 0), ForAll((j, 1, n), f(j) < 0)],
        Sum(f(j), (j, 1, n)) <= Sum(-5, (j, 1, n)),
        citing(),
    ),
    "through a theorem": ([*etc_two_arm.given, Regret(n) < m * Delta], Regret(n) <= -1, citing(etc_exploration_cost)),
    "through a lemma's instance": (
        [Subgaussian(X, sigma), E(exp(3 * X)) > exp(9 * sigma**2 / 2)],
        E(exp(3 * X)) <= 0,
        citing(subgaussian_mgf),
    ),
    "through Markov": ([Always(X >= 0), Integrable(X), E(X) <= 1, P(X >= 4) >= 1], P(X >= 4) <= 0, citing(markov)),
    "through a pointwise lemma": ([n >= 0, Always(pulls(i, n) > n)], Always(pulls(i, n) <= 0), citing(pulls_bounded)),
    "beside a claim that needs no lemma": (
        [Subgaussian(X, sigma), E(exp(3 * X)) > exp(9 * sigma**2 / 2)],
        E(exp(3 * X)) > 0,
        citing(subgaussian_mgf),
    ),
    "at the best arm": ([*etc_regret.given, ForAll((i, 1, k), gap(i) > 0)], etc_regret.claim, citing(etc_regret)),
    "for every arm": (
        [n >= 1, k >= 1, ForAll((i, 1, k), Always(pulls(i, n) > n))],
        ForAll((i, 1, k), Always(pulls(i, n) <= 0)),
        citing(pulls_bounded),
    ),
    "inside a block": (
        [Always(X >= 0), Integrable(X), E(X) <= 1, ForAll(a, Implies(a > 0, 2 * P(X >= a) >= 1))],
        ForAll(a, Implies(a > 2, P(X >= a) <= 0)),
        far_out,
    ),
    "through calculus": ([x > 0, log(1 + x) < 2 * x / (2 + x)], log(1 + x) >= x, citing()),
}


@pytest.mark.parametrize("name", CONTRADICTORY)
@pytest.mark.parametrize("certify", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_contradictory_givens_are_refused_whether_the_steps_are_new_or_cached(name, certify):
    given, claim, script = CONTRADICTORY[name]
    for _ in range(2):
        with pytest.raises(ProofError, match="contradict each other"):
            theorem(given=given, claim=claim)(script)._derivation(Mode(certify=certify))


def test_a_case_that_cannot_occur_is_no_contradiction_among_the_givens():
    @theorem(given=[TwoArms(Delta)], claim=k <= 2)
    def few_arms(proof):
        with proof.assume(k >= 3):
            proof.have(Delta < 0, by=TwoArms)
        proof.conclude(by=TwoArms)

    assert few_arms.axioms == ()


def test_a_range_that_may_be_empty_is_no_contradiction():
    given = [ForAll((j, 1, n), f(j) > 0), ForAll((j, 1, n), f(j) < 0)]
    assert theorem(given=given, claim=x**2 >= 0)(citing()).axioms == ()


def test_a_false_lemma_is_blamed_and_not_the_givens():
    wrong = theorem(given=[x > 0], claim=x > 1)(citing())
    with pytest.raises(ProofError, match="which is not proved"):
        _ = theorem(given=[x > 0, x < 1], claim=x > 2)(citing(wrong)).axioms
