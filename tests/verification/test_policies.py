"""The policies' bounds are held to simulation, and the simulation to exact values. Either can fail."""

from dataclasses import replace
from functools import cache, partial

import pytest
from sympy import Rational, Sum, log, sqrt

import etc_sim
from etc_sim import simulate_policy
from proofs import conjecture, verify
from proofs import library as lib
from proofs.crosscheck import checks, conjectures
from proofs.crosscheck.checks import cross_check
from proofs.crosscheck.measurements import simulated_ball
from proofs.library import Regret, gap
from proofs.library.symbols import i, k, n, sigma

SLOW = pytest.mark.exhaustive
GAPS = Sum(gap(i), (i, 1, k))
BANDIT = [lib.BestArm(), lib.IndependentRewards(), lib.SubgaussianRewards(sigma), sigma > 0, n >= 1]
THEOREMS = ("ucb_regret", "ucb_regret_sigma", "ucb1_regret", "moss_regret", "elimination_regret", "adaptive_etc_regret")
each_theorem = pytest.mark.parametrize(
    "name", [name if name == "adaptive_etc_regret" else pytest.param(name, marks=SLOW) for name in THEOREMS]
)


def stated(given, claim):
    return conjecture(given=given, claim=claim)(lambda: None)


@pytest.fixture(name="spoil")
def spoiling(monkeypatch):
    """Simulations are cached, so a spoiled one must neither meet an honest one nor outlive its test."""

    def spoil(factor, *, from_horizon=0):
        monkeypatch.setattr(etc_sim, "simulate_policy", partial(mistuned, factor, from_horizon))
        monkeypatch.setattr(checks, "simulated_ball", cache(simulated_ball.__wrapped__))

    return spoil


def mistuned(factor, from_horizon, bandit, horizon, policy, **options):
    wrong = replace(policy, sigma=policy.sigma * factor)
    return simulate_policy(bandit, horizon, wrong if horizon >= from_horizon else policy, **options)


@each_theorem
def test_a_bound_that_is_false_only_at_long_horizons_fails_the_simulation(name):
    exact, simulated = cross_check(stated(getattr(lib, name).given, Regret(n) <= GAPS * 41**2 / n))
    assert (exact.ok, simulated.ok) == (True, False)
    assert "the simulation contradicts the claim" in simulated.message


@each_theorem
@pytest.mark.parametrize("factor", [0.9, 1.1])
def test_a_mistuned_policy_misses_its_exact_regret_on_either_side(name, factor, spoil):
    spoil(factor)
    exact, simulated = cross_check(getattr(lib, name))
    assert (exact.ok, simulated.ok) == (True, False)
    assert "but the exact value is" in simulated.message


@each_theorem
def test_a_policy_that_never_settles_in_a_long_game_breaks_its_bound(name, spoil):
    spoil(1000, from_horizon=100)
    assert "the simulation contradicts the claim" in cross_check(getattr(lib, name))[1].message


@pytest.mark.parametrize(
    ("policy", "laws"),
    [
        (lib.Elimination(sigma, 1), ["Gaussian"]),
        pytest.param(lib.Elimination(sigma, log(3)), ["Gaussian", "Bernoulli"], marks=SLOW),
        pytest.param(lib.UCB1(sqrt(2) * sigma), ["Gaussian", "Bernoulli"], marks=SLOW),
        pytest.param(lib.MOSS(sigma, n + 1), [], marks=SLOW),
        pytest.param(lib.UCB(Rational(1, 10)), [], marks=SLOW),
    ],
    ids=str,
)
def test_a_policy_is_simulated_only_where_the_simulator_plays_that_very_policy(policy, laws):
    found = cross_check(stated([*BANDIT, policy], Regret(n) <= n * GAPS))
    assert {check.ok for check in found} == {True}
    instances = " ".join(each.instance for check in found for each in check.comparisons)
    assert [law for law in ("Gaussian", "Bernoulli") if law in instances] == laws


@pytest.mark.parametrize(
    ("given", "tried"),
    [pytest.param([], "no counterexample in", marks=SLOW), ([n >= 100], "only held to simulation")],
)
def test_simulation_alone_fails_a_check_but_refutes_nothing(given, tried, monkeypatch):
    for name, most in {"INSTANCES": 20, "MAX_DRAWS": 300, "CLIMBS": 1, "STEPS_PER_CLIMB": 1}.items():
        monkeypatch.setattr(conjectures, name, most)
    found = verify(stated([*lib.ucb_regret.given, *given], Regret(n) <= 42 * GAPS))
    assert (found.conjectures[0].status, found.ok) == ("open", False)
    assert tried in found.conjectures[0].message
    assert "the simulation contradicts the claim" in str(found)
