"""The adaptive theory on finite models and enumerated bandits. Each check is shown to be able to fail."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from sympy import Abs, Eq, Implies, Lambda, Rational, Sum, exp, log, sqrt

from etc_sim import Bandit
from etc_sim.support.balls import working_bits
from proofs import Always, E, Exists, ForAll, Indicator, P, conjecture, define, variables, verify
from proofs import library as lib
from proofs.crosscheck import checks, conjectures, witnesses
from proofs.crosscheck.checks import cross_check, library_checks
from proofs.crosscheck.instances import ROUGHLY, Instance, Space, within
from proofs.crosscheck.models.coins import Coins
from proofs.crosscheck.models.tables import FAIR, PEEK, Table
from proofs.crosscheck.models.walks import Walk
from proofs.crosscheck.unknowns import taken_apart
from proofs.crosscheck.witnesses import WITNESSES, meets, played
from proofs.kernel.sorts import REAL
from proofs.language.from_sympy import to_term, to_variable
from proofs.language.structure import arguments, unfolded
from proofs.library import Known, Regret, gap, pulls, reward
from proofs.library.symbols import (
    Delta,
    F,
    M,
    N,
    R,
    W,
    X,
    Xs,
    Y,
    Zs,
    Zs_2,
    a,
    best,
    d,
    delta,
    ds,
    eps,
    i,
    j,
    k,
    mu,
    mus,
    n,
    rule,
    s,
    sigma,
    t,
    u,
    x,
)  # fmt: skip

HALF = Rational(1, 2)
GAPS = Sum(gap(i), (i, 1, k))
BANDIT = [lib.BestArm(), lib.IndependentRewards(), lib.SubgaussianRewards(sigma), sigma > 0, n >= 1]
STEPS, PROCESS = to_variable(Xs), to_variable(M)


def total(time):
    return Sum(Xs(j), (j, 1, time))


def stated(given, claim):
    return conjecture(given=given, claim=claim)(lambda: None)


def shrunk(name, factor):
    theorem = getattr(lib, name)
    return theorem.claim.lhs <= theorem.bound * Rational(factor)


def minimax_over(divisor):
    return lib.minimax_lower_bound.claim.subs(Rational(1, 27), Rational(1, divisor))


INFORMATION = Sum(ds(i) * E(pulls(i, n, A=Lambda(s, rule(s, Zs)))), (i, 1, k))
SPOILED = {
    "ville": lambda: shrunk("ville", "0.99"),
    "doob_maximal": lambda: shrunk("doob_maximal", "0.99"),
    "wald": lambda: Eq(E(total(N)), mu * n),
    "maximal_subgaussian": lambda: shrunk("maximal_subgaussian", "0.8"),
    "azuma_hoeffding": lambda: shrunk("azuma_hoeffding", "0.8"),
    "anytime_confidence": lambda: lib.anytime_confidence.claim.lhs <= delta / 100,
    "realised_regret": lambda: Eq(n * mus(best) - E(Sum(reward(t), (t, 1, n))), Regret(n - 1)),
    "ucb_regret_sigma": lambda: Regret(n) <= 3 * GAPS,
    "ucb1_regret": lambda: Regret(n) <= 3 * GAPS / 2,
    "moss_regret": lambda: Regret(n) <= sigma * sqrt(k * n) / 3 + GAPS,
    "elimination_regret": lambda: shrunk("elimination_regret", "0.2"),
    "adaptive_etc_regret": lambda: shrunk("adaptive_etc_regret", "0.2"),
    "chernoff_kl": lambda: shrunk("chernoff_kl", "0.99"),
    "chernoff_kl_lower": lambda: shrunk("chernoff_kl_lower", "0.99"),
    "pinsker": lambda: Rational(21, 10) * (P(X >= a) - P(Y >= a)) ** 2 <= d,
    "bretagnolle_huber": lambda: P(X >= a) + 1 - P(Y >= a) >= exp(-d),
    "divergence_decomposition": lambda: lib.DivergenceAtMost(F(Zs), F(Zs_2), INFORMATION * Rational(99, 100)),
    "minimax_lower_bound": lambda: minimax_over(4),
    "etc_lower_bound": lambda: Regret(n) >= n ** Rational(2, 3) / 2,
}


@pytest.mark.parametrize("name", SPOILED)
def test_a_spoiled_claim_fails_against_exact_values(name):
    check = cross_check(stated(getattr(lib, name).given, SPOILED[name]()))[0]
    assert (check.name.endswith("exact values"), check.ok) == (True, False)


def test_a_theorem_whose_hypotheses_nothing_meets_fails(monkeypatch):
    monkeypatch.setattr(checks, "MAX_DRAWS", 30)
    vacuous = stated([*lib.ville.given, E(M(1)) > E(M(0)), n >= 1], lib.ville.claim)
    assert [check.message for check in library_checks(vacuous) if not check.ok] == ["no instance meets its hypotheses"]


@pytest.mark.parametrize("name", WITNESSES)
def test_a_definition_tells_the_honest_from_the_cheat(name):
    assert witnesses.fault(name) == ""


def fair_unless(premise):
    steps = ForAll((t, 1, n), W, Implies(premise, Eq(E(W * Xs(t)), 0)))
    return define("SpoiledSteps", [Xs, n], steps, context=[Zs])


@pytest.mark.parametrize(
    ("premise", "fault"),
    [
        (Known(W, t), "not seen to hold"),
        (Known(W, t - 1) & Always(W > 0) & Always(W < 0), "not seen to fail"),
        (Known(W, 0), "not seen to fail"),
    ],
    ids=["nothing meets it", "it speaks of no weight", "it ignores the past"],
)
def test_a_spoiled_definition_fails_the_check_of_hypotheses(premise, fault, monkeypatch):
    monkeypatch.setattr(witnesses, "fault", witnesses.fault.__wrapped__)
    monkeypatch.setattr(witnesses, "library", SimpleNamespace(FairSteps=fair_unless(premise)))
    [check] = witnesses.against_witnesses("azuma", Space(lib.azuma_hoeffding._sequent, ()))
    assert not check.ok
    assert fault in check.message


def value(model, expression):
    with working_bits(256):
        return Instance({}, {}, model).evaluator(ROUGHLY).number(to_term(expression))


def test_a_policy_that_peeks_earns_more_than_its_regret_allows():
    honest = Table(2, Bandit.bernoulli(["0.5", "0.5"]), FAIR)
    earned = E(Sum(reward(t), (t, 1, 2)))
    assert (value(honest, earned), value(replace(honest, seed=PEEK), earned)) == (1, Fraction(9, 8))
    hidden_seed = Lambda(j, Indicator(j >= 1) * Zs(j))
    assert meets(honest, lib.NonAnticipating(2, Z=hidden_seed)) is False


@pytest.mark.parametrize(
    ("centre", "verdicts"), [("0.5", [True, True]), ("0.55", [True, False]), ("0.45", [False, True])]
)
@pytest.mark.parametrize("process", ["sum", "product"])
def test_supermartingales_and_submartingales(centre, verdicts, process):
    walk = Walk(3, centre=Fraction(centre), stake="·(1 + Z(t − 1))/2", process=process, processes=[PROCESS])
    assert [meets(walk, lib.Supermartingale(each, 3)) for each in (M, Lambda(s, -M(s)))] == verdicts
    assert meets(walk, lib.Supermartingale(Lambda(s, M(s + 1)), 2)) is False


def test_a_row_is_fresh_only_if_the_cells_before_its_first_are_hidden():
    row, table = Lambda(j, R(1, j)), witnesses.Leaky(2, Bandit.bernoulli([HALF]))
    assert (meets(table, lib.FreshRows()), meets(table, lib.Fresh(row, 2, Z=row))) == (True, False)


def test_a_policy_at_an_irrational_sigma_has_exact_values():
    given = [lib.BestArm(), lib.SubgaussianRewards(1), n >= 1, lib.UCBSigma(sqrt(2), n)]
    assert not cross_check(stated(given, Regret(n) <= 3 * GAPS))[0].ok


@pytest.mark.parametrize("heads", ["0.5", "0.1", "0.99"])
def test_what_a_walk_vouches_for_agrees_with_the_definition(heads):
    p = Fraction(heads)
    walk, rates = Walk(2, heads=p, centre=p, steps=[STEPS]), [Fraction(half, 2) for half in range(-20, 21, 3)]
    for noise in map(Rational, ("0.3", "0.33", "0.4", "0.43", "0.45", "0.5")):
        hypothesis = lib.SubgaussianSteps(Xs, Lambda(j, noise), 2)
        assert value(walk, hypothesis) is meets(walk, hypothesis, {REAL: rates})


POLICIES = [
    ("UCBSigma", HALF, 4),
    ("UCB1", Rational(1, 4)),
    ("MOSS", HALF, 5),
    ("Elimination", Rational(1, 4), log(2)),
    ("Elimination", HALF, 1),
    ("IndexPolicy", Lambda((t, s), t / Rational(4) / 2**s)),
]


@pytest.mark.parametrize(("arms", "rounds"), [(2, 4), pytest.param(3, 6, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_the_enumerated_play_meets_the_kernels_definition(policy, arms, rounds):
    name, *args = policy
    hypothesis = getattr(lib, name)(*args)
    model = played(hypothesis, Bandit.bernoulli([HALF] * arms), rounds, runs=1)
    rows = [[*start] * (arms * rounds) for start in product((0, 1), repeat=2)]
    assert meets(replace(model, tables=[*product(rows, repeat=arms)]), hypothesis) is True


@pytest.mark.parametrize(("risk", "is_broken"), [("0.8", True), ("0.75", False), ("0.6", True)])
def test_enumerated_ucb_breaks_the_kernels_definition_only_at_another_risk(risk, is_broken):
    """Balls cannot confirm that an index is at most itself, but they can show any choice to be wrong."""
    model = played(lib.UCB(Rational(3, 4)), Bandit.bernoulli([HALF] * 2), 8, runs=8)
    assert (meets(model, lib.UCB(Rational(risk))) is False) is is_broken


@dataclass(frozen=True)
class Quadrature(Coins):
    """Gauss and Hermite's nodes, on which means of smooth functions are those of a normal variable to many digits."""

    def _outcomes(self):
        nodes, weights = np.polynomial.hermite_e.hermegauss(40)
        return zip(map(Fraction, nodes), map(Fraction, weights / weights.sum()), strict=True)

    @cached_property
    def values(self):
        return {to_variable(X): self._random(lambda node: node)}


@pytest.mark.parametrize(("variable", "is_standard"), [(X, True), (X + HALF, False), (X * Rational(11, 10), False)])
def test_the_definition_of_a_standard_normal_variable(variable, is_standard):
    (function, _, shift), body = taken_apart(arguments(unfolded(to_term(lib.StandardNormal(variable))))[1])
    with working_bits(128):
        point = {function: lambda y: Fraction(np.cos(float(y))), shift: 1}
        evaluator = within(Instance({}, {}, Quadrature(0, {})).evaluator(ROUGHLY), point)
        left, right = (float(evaluator.number(side)) for side in arguments(arguments(body)[1]))
    assert (left == pytest.approx(right, abs=1e-9)) is is_standard


@pytest.fixture
def brief(monkeypatch):
    for name, most in {"INSTANCES": 45, "MAX_DRAWS": 100, "CLIMBS": 1, "STEPS_PER_CLIMB": 3}.items():
        monkeypatch.setattr(conjectures, name, most)


def verdict(given, claim):
    [found] = verify(stated(given, claim)).conjectures
    return found


SLOW = pytest.mark.exhaustive
REACHED = P(Exists((s, 0, n), M(s) >= a))
OWN_BONUS = lib.IndexPolicy(Lambda((t, s), sigma / s))


@pytest.mark.parametrize(
    ("given", "claim", "shown"),
    [
        ([*BANDIT, lib.UCB1(sigma)], Regret(n) <= GAPS, "Bernoulli arms"),
        pytest.param([*BANDIT, lib.MOSS(sigma, n)], E(pulls(best, n)) >= n / k, "Bernoulli arms", marks=SLOW),
        pytest.param(lib.ucb_regret.given, Regret(n) <= 1, "Bernoulli arms", marks=SLOW),
        pytest.param([*BANDIT, OWN_BONUS], Regret(n) <= GAPS, "Bernoulli arms", marks=SLOW),
        pytest.param(lib.adaptive_etc_regret.given, Regret(n) <= 2 * Delta, "Bernoulli arms", marks=SLOW),
        ([lib.Supermartingale(M, n), a > 0, n >= 0], lib.ville.claim, "M(s) = ∑"),
        pytest.param(lib.ville.given, REACHED <= E(M(n)) / a, "M(s) = ", marks=SLOW),
        (lib.wald.given[:2], lib.wald.claim, "N is the last t before"),
        ([lib.HasMeans(), lib.Policy(n)], lib.realised_regret.claim, "Z(0) is R(1, 1)"),
        (lib.pinsker.given, lib.DivergenceAtMost(Y, X, d), "independently"),
    ],
)
def test_a_false_conjecture_is_refuted(given, claim, shown):
    found = verdict(given, claim)
    assert found.status == "refuted"
    assert shown in found.message


@SLOW
def test_a_refutation_gives_the_whole_instance():
    bound = exp(-(eps**2) / (n * sigma**2))
    found = verdict(lib.maximal_subgaussian.given[:4], P(Exists((s, 1, n), total(s) >= eps)) <= bound)
    place, chance, _ = found.message.splitlines()
    coin = "Z(0) = 0, and each later Z(t) is a new flip: 1 with probability 0.1, else 0"
    assert place == f"false at n = 1, ε = 4, σ = 2; {coin}; X(t) = 4.68·(Z(t) − 0.1)"
    assert chance.endswith(" = 0.1")


def test_users_own_names_are_understood():
    gain, rounds = variables("gain", random=True, indices=1), variables("rounds", integer=True)
    given = [lib.FairSteps(gain, rounds), rounds >= 1, ForAll((j, 1, rounds), Always(Abs(gain(j)) <= 1))]
    assert "gain(t) = " in verdict(given, E(Sum(gain(j), (j, 1, rounds)) ** 2) <= rounds / 2).message


LEAK = Lambda(j, Zs(j) + Indicator(Eq(j, -3)) * Zs(1))
G = variables("G", sequence_arguments=1)
ys = variables("y", indices=1)


@pytest.mark.parametrize(
    "given",
    [
        [lib.FairSteps(Xs, n, Z=LEAK), Known(Xs(1), 1), n >= 1, P(Xs(1) > 0) > 0],
        [lib.FairSteps(Xs, 1), ForAll(W, Implies(Known(W, 0), E(W * (Xs(1) - 1)) <= 0))],
        [lib.FairSteps(Xs, 1), ForAll(W, Implies(Always(W >= 0), E(W**2) <= E(W)))],
        [lib.FairSteps(Xs, 1), ForAll(ys, ys(0) * (ys(0) - 1) <= 0)],
        [lib.FairSteps(Xs, 1), ForAll(x, E(exp(x * Xs(1))) <= 2), P(Xs(1) > 0) > 0],
        [lib.IsRule(1), lib.Causal(Lambda(ys, ys(1) * (ys(1) - 1)), 0)],
        [lib.IsRule(1), ForAll(G, Implies(lib.Causal(G, 0), Eq(E(G(LEAK)), E(G(Zs))))), P(Zs(1) > 0) > 0],
        [lib.IsRule(1), ForAll(j, Implies(j <= 1, Always(Eq(Zs(j), Zs_2(j))))), P(Zs(1) > Zs_2(1)) > 0],
        [lib.Elimination(-1, 1), lib.BestArm()],
        [lib.Elimination(1, log(2)), lib.Elimination(1, log(3000)), Eq(k, 2), lib.SubgaussianRewards(1)],
        [lib.UCB1(1), lib.MOSS(1, n)],
        [ForAll(j, Implies(j >= 1, lib.StandardNormal(R(1, j) - mus(1) + j - 1)))],
        [lib.StandardNormal(X), lib.Plays(Lambda(i, X), Zs, 1), lib.Plays(Lambda(i, X + 1), Zs, 1)],
    ],
)
def test_a_hypothesis_that_is_not_certainly_met_refutes_nothing(given, brief):
    found = verdict(given, u > u**2 + 1)
    assert (found.status, found.message.startswith("not tried")) == ("open", True)


@pytest.mark.parametrize(
    "given",
    [
        [lib.FairSteps(Xs, 1), ForAll(W, Implies(Known(W, 0) & Always(W >= 0), E(W * (Xs(1) - 1)) <= 0))],
        [lib.IsRule(1), ForAll(G, Implies(lib.Causal(G, 0), Eq(E(G(Zs_2)), E(G(Zs))))), P(Zs(1) > Zs_2(1)) > 0],
        [lib.Elimination(1, log(2)), lib.NonAnticipating(3)],
        [ForAll(j, Implies(j >= 1, lib.StandardNormal(R(1, j) - mus(1))))],
        [lib.StandardNormal(X), lib.Plays(Lambda(i, X), Zs, 1), lib.Plays(Lambda(i, X + 1), Zs_2, 1)],
    ],
)
def test_their_neighbours_that_are_met_do_refute(given, brief):
    assert verdict(given, u > u**2 + 1).status == "refuted"


@pytest.mark.parametrize(
    "name", [name if name in ("wald", "pinsker") else pytest.param(name, marks=SLOW) for name in SPOILED]
)
def test_a_true_conjecture_is_tried_and_stays_open(name, brief):
    found = verdict(getattr(lib, name).given, getattr(lib, name).claim)
    assert (found.status, found.message.startswith("no counterexample in")) == ("open", True)
