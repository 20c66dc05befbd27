"""A headline theorem's own script must fail once its constant is too good, or a hypothesis that it needs is gone."""

from dataclasses import replace
from itertools import islice

import pytest
from sympy import Rational, exp

from proofs import ProofError
from proofs.language.from_sympy import to_statement
from proofs.language.printing import text
from proofs.language.sequents import Sequent
from proofs.library import Regret, Subgaussian
from proofs.library.symbols import Delta, m, n
from proofs.storage.modes import Mode
from proofs.storage.tables import Table
from proofs.tactics import proof
from tests.library.catalogue import ADAPTIVE, CORE, FURTHER, THEOREMS
from tests.sharing import PROVES_THE_LIBRARY


@pytest.fixture(autouse=True)
def _brief_search(name, monkeypatch):
    """A whole search fails slowly. All but the principal theorems get its first stages, which prove the true ones."""
    monkeypatch.setattr(proof, "reasons", lambda *step: ())
    if name not in PRINCIPAL:
        stages = proof._searches
        monkeypatch.setattr(proof, "_searches", lambda *step: islice(stages(*step), 3))
        monkeypatch.setattr(proof.Proof, "_check_consistent", lambda *_: None)


def prove(name, *, claim=None, givens=None):
    stated = THEOREMS[name]
    assert stated.axioms  # Or its variants would fail for no fault of their own.
    old = stated._general
    new = Sequent(old.givens if givens is None else givens, old.claim if claim is None else to_statement(claim))
    return replace(stated, _general=new, _script=replace(stated._script, outcomes={})).axioms


def fails(name, **changes):
    with pytest.raises(ProofError, match=r"does not follow|do not reach its claim|may be undefined"):
        prove(name, **changes)


def doubled_exponent(claim):
    return claim.replace(exp, lambda exponent: exp(2 * exponent))


def shrunk(claim):
    return claim.func(claim.lhs, claim.rhs * Rational(99, 100))


def smaller_noise(claim):
    _, variable, noise = claim.args
    return Subgaussian(variable, noise * Rational(99, 100))


def grown(claim):
    return claim.func(claim.lhs * Rational(101, 100), claim.rhs)


def with_constant(value):
    return lambda claim: claim.subs(exp(-Rational(1, 2)), Rational(value) / 4)


TOO_GOOD = {
    **dict.fromkeys(["subgaussian_tail", "mean_upper_tail", "mean_lower_tail", "etc_misorder"], doubled_exponent),
    **dict.fromkeys(["etc_regret", "etc_two_arm", "hoeffding_inequality", "etc_bounded_rewards"], doubled_exponent),
    **dict.fromkeys(["markov", "regret_decomposition", "etc_pull_count", "etc_tuned_regret"], shrunk),
    **dict.fromkeys(["etc_optimal_m", "etc_optimal_m_lambert", "etc_m_feasible", "confidence_interval"], shrunk),
    **dict.fromkeys(["expected_maximum", "etc_worst_case_sharp", "etc_gap_free", "etc_high_probability"], shrunk),
    **dict.fromkeys(["ucb_regret", "ucb_worst_case"], shrunk),
    **dict.fromkeys(["subgaussian_sum", "hoeffding_lemma"], smaller_noise),
    **dict.fromkeys(["etc_worst_case", "etc_unit_gap", "worst_case_constant"], with_constant("2.426")),
    **dict.fromkeys(["maximal_subgaussian", "azuma_hoeffding", "chernoff_kl", "chernoff_kl_lower"], doubled_exponent),
    **dict.fromkeys(["ville", "doob_maximal", "anytime_confidence", "wald", "realised_regret", "pinsker"], shrunk),
    **dict.fromkeys(["ucb1_regret", "elimination_regret", "adaptive_etc_regret", "moss_regret"], shrunk),
    "ucb_regret_sigma": lambda claim: claim.func(*map(shrunk, claim.args)),
    "bretagnolle_huber": grown,
    "divergence_decomposition": lambda claim: claim.func(*claim.args[:-1], claim.args[-1] * Rational(99, 100)),
    "minimax_lower_bound": lambda claim: claim.xreplace({Rational(1, 27): Rational(1, 26)}),
    "etc_lower_bound": lambda claim: claim.xreplace({Rational(1, 24): Rational(1, 23)}),
    "etc_exploration_cost": lambda claim: Regret(n) >= (m + 1) * Delta,
}

# Failing takes the whole search, so the other theorems wait for `pytest -m exhaustive`.
PRINCIPAL = ["markov", "subgaussian_tail", "mean_upper_tail", "etc_misorder", "etc_regret", "worst_case_constant"]
NAMES = [*CORE, *FURTHER, *ADAPTIVE, "worst_case_constant"]
REDUNDANT = {("etc_two_arm", "Δ ≥ 0"), ("etc_gap_free", "Δ ≥ 0")}  # TwoArms(Δ) implies these.
REDUNDANT |= {("maximal_subgaussian", "n ≥ 1")}  # With no steps, the event is empty.
REDUNDANT |= {("elimination_regret", "k ≥ 1"), ("moss_regret", "k ≥ 1")}  # BestArm implies it.
REDUNDANT |= {("chernoff_kl", "μ < 1"), ("chernoff_kl_lower", "μ > 0")}  # At that end x = μ, and the bound is 1.


def case(name, *more, label=""):
    is_quick = name in PRINCIPAL and not (label and name == "etc_regret")
    mark = PROVES_THE_LIBRARY if is_quick else pytest.mark.exhaustive
    return pytest.param(name, *more, id=name + label, marks=mark)


@PROVES_THE_LIBRARY
@pytest.mark.parametrize("name", PRINCIPAL)
def test_a_theorem_that_is_only_restated_still_proves(name):
    assert prove(name, claim=THEOREMS[name].claim) == THEOREMS[name].axioms


@pytest.mark.parametrize("name", [case(name) for name in NAMES if name not in PRINCIPAL])
def test_the_brief_search_finds_every_step_of_the_true_theorem(name):
    stated = THEOREMS[name]
    fact, *_ = stated._proof(Table({}, []), Mode(fresh=True))._steps_of(stated._script.function, stated._place)
    assert fact.claim is stated._general.claim


@pytest.mark.parametrize("name", [*map(case, NAMES)])
def test_a_constant_that_is_too_good_fails(name):
    fails(name, claim=TOO_GOOD[name](THEOREMS[name].claim))


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        case(name, given, label=f" without {text(given)}")
        for name in NAMES
        for given in THEOREMS[name]._general.givens
        if (name, text(given)) not in REDUNDANT
    ],
)
def test_a_missing_hypothesis_fails(name, dropped):
    fails(name, givens=tuple(given for given in THEOREMS[name]._general.givens if given is not dropped))
