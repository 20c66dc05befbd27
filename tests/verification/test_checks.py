"""Simulations here, and in the other tests of this folder, raise a false alarm at most at 1e-11 each."""

import json
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO

import pytest
from sympy import Rational, Sum, log, sqrt

import etc_sim
from etc_sim import Bandit, MeanTail
from proofs import E, conjecture, library, verify
from proofs.cli import main
from proofs.crosscheck import measurements
from proofs.crosscheck.checks import cross_check, library_checks
from proofs.crosscheck.witnesses import WITNESSES
from proofs.library.symbols import X, Xs, Y, a, b, cs, j, n, sigma, sigmas
from proofs.verifying.loading import load_library
from tests.sharing import PROVES_THE_LIBRARY, in_this_process
from tests.verification.test_adaptive import SPOILED
from tests.verification.test_policies import THEOREMS

pytestmark = PROVES_THE_LIBRARY

WITH_EXACT_VALUES = """subgaussian_tail mean_upper_tail mean_lower_tail etc_misorder etc_regret etc_two_arm
etc_tuned_regret etc_worst_case etc_unit_gap etc_exploration_cost etc_worst_case_sharp etc_gap_free
etc_bounded_rewards etc_high_probability confidence_interval hoeffding_inequality
subgaussian_sum expected_maximum hoeffding_lemma"""


@pytest.fixture(scope="module", params=["in this process", pytest.param("apart", marks=pytest.mark.exhaustive)])
def whole(request, command):
    if request.param == "apart":
        result = command("verify", "--json")
        status, out = result.returncode, result.stdout
    else:
        with in_this_process(), redirect_stdout(StringIO()) as printed, pytest.raises(SystemExit) as stop:
            main(["verify", "--json"])
        status, out = stop.value.code, printed.getvalue()
    found = json.loads(out)
    return found | {"exit": status, "checks": {check["name"]: check for check in found["checks"]}}


@pytest.fixture
def fresh_measurements():
    caches = (measurements.exact_ball, measurements.simulated_ball)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


def verdicts(statement):
    return [check.ok for check in cross_check(statement)]


def test_the_whole_library_is_proved(whole):
    assert [t["message"] for t in whole["theorems"] if t["status"] != "proved"] == []
    assert [t["name"] for t in whole["theorems"]] == [t.name for topic in load_library() for t in topic.theorems]
    assert (whole["exit"], whole["ok"], whole["errors"]) == (0, True, [])


def test_every_bound_is_cross_checked(whole):
    expected = {f"{name}: {kind}" for name in WITH_EXACT_VALUES.split() for kind in ("exact values", "simulation")}
    assert expected <= whole["checks"].keys()
    assert all(check["ok"] for check in whole["checks"].values())
    assert sum(check["false_alarm_rate"] for check in whole["checks"].values()) <= 1e-8


@pytest.mark.parametrize("name", [*THEOREMS, "ucb_worst_case"])
def test_a_policy_is_simulated_beside_its_exact_regret_and_at_a_long_horizon(whole, name):
    comparisons = whole["checks"][f"{name}: simulation"]["comparisons"]
    small, large = ([c for c in comparisons if (c["exact"] is None) == is_large] for is_large in (False, True))
    assert len(small) >= 2
    assert all(c["low"] <= float(c["exact"]) <= c["high"] < 1.1 * c["low"] for c in small)
    assert len(large) >= 2
    assert all(c["high"] < float(c["bound"]) for c in large)


def test_the_adaptive_theory_has_exact_values_and_hypotheses_that_can_be_met(whole):
    assert {f"{name}: exact values" for name in SPOILED} <= whole["checks"].keys()
    assumed = [check["message"] for name, check in whole["checks"].items() if name.endswith(": hypotheses")]
    assert {*", ".join(assumed).split(", ")} == WITNESSES.keys() - {"Fresh"}  # That one is inside FreshRows.


def test_a_labelled_theorem_is_cross_checked_or_says_why_not(whole):
    checked = {name.partition(":")[0] for name in whole["checks"]}
    others = {t["name"]: t["message"] for t in whole["theorems"] if t["label"] and t["name"] not in checked}
    assert others.keys() == {"etc_optimal_m_sigma", "etc_optimal_m", "etc_optimal_m_lambert", "etc_m_feasible"}
    assert all("is exempt from cross-checks: it speaks of numbers alone" in message for message in others.values())


def test_an_exemption_is_printed_and_nothing_else_goes_unchecked():
    assert "etc_m_feasible is exempt from cross-checks" in str(verify(library.etc_m_feasible))
    assert [check.ok for check in library_checks(library.exp_above_tangent)] == [False]


WEIGHTED, VARIANCE = Sum(cs(j) * Xs(j), (j, 1, n)), Sum(cs(j) ** 2 * sigmas(j) ** 2, (j, 1, n))


@pytest.mark.parametrize(
    ("name", "spoiled"),
    [
        ("subgaussian_sum", library.Subgaussian(WEIGHTED, sqrt(Rational(99, 100) * VARIANCE))),
        ("subgaussian_sum", library.Subgaussian(WEIGHTED, sqrt(n) * cs(1) * sigmas(1))),
        ("expected_maximum", E(Y) <= sqrt(Rational(3, 2) * sigma**2 * log(n))),
        ("hoeffding_lemma", library.Subgaussian(X - E(X), (b - a) / Rational(202, 100))),
        ("hoeffding_lemma", library.Subgaussian(X - (a + b) / 2, (b - a) / 2)),
    ],
)
def test_a_spoiled_lemma_fails_against_exact_values(name, spoiled):
    assert verdicts(conjecture(given=getattr(library, name).given, claim=spoiled)(lambda: None))[0] is False


@pytest.mark.parametrize("name", ["subgaussian_sum", "expected_maximum", "hoeffding_lemma"])
def test_wrong_samples_fail_the_simulation_of_a_lemma(name, monkeypatch, fresh_measurements):
    monkeypatch.setattr(measurements, "pull", lambda *arguments, pull=measurements.pull: 0.8 * pull(*arguments))
    assert verdicts(getattr(library, name)) == [True, False]


@pytest.mark.parametrize("name", ["subgaussian_tail", "mean_upper_tail", "mean_lower_tail", "etc_misorder"])
def test_rare_events_are_seen(whole, name):
    rare = [c for c in whole["checks"][f"{name}: simulation"]["comparisons"] if 0 < float(c["exact"]) < 1e-100]
    assert rare
    assert all(c["high"] / 1.3 < c["low"] < float(c["exact"]) < c["high"] < float(c["bound"]) for c in rare)


def test_the_published_experiment_is_among_the_instances(whole):
    first = whole["checks"]["etc_tuned_regret: simulation"]["comparisons"][0]
    assert first["instance"].startswith("m = 367, n = 1000, Δ = 0.1;")
    assert float(first["exact"]) == pytest.approx(39.03, abs=0.01)
    assert float(first["bound"]) == pytest.approx(float(library.etc_tuned_regret.evaluate(n=1000, Delta="0.1")))


def test_a_bound_that_is_too_good_fails_against_exact_values():
    halved = conjecture(given=library.etc_two_arm.given, claim=library.Regret(n) <= library.etc_two_arm.bound / 2)
    assert verdicts(halved(lambda: None)) == [False, True]


@pytest.mark.parametrize("factor", ["0.95", "1.05"])
def test_a_simulator_with_the_wrong_noise_fails_from_either_side(factor, monkeypatch, fresh_measurements):
    def noisy(bandit, *schedule, simulate=etc_sim.simulate, **options):
        wrong = replace(bandit, sigma=factor) if bandit.rewards == "gaussian" else bandit
        return simulate(wrong, *schedule, **options)

    monkeypatch.setattr(etc_sim, "simulate", noisy)
    assert verdicts(library.etc_regret) == [True, False]


def test_a_fault_in_rare_events_alone_is_caught(monkeypatch, fresh_measurements):
    def off_far_out(event, simulate=MeanTail.simulate, **options):
        seen = simulate(event, **options)
        return replace(seen, low=seen.low * 1.5, high=seen.high * 1.5) if seen.mean < 1e-50 else seen

    monkeypatch.setattr(MeanTail, "simulate", off_far_out)
    assert verdicts(library.mean_upper_tail) == [True, False]


def test_a_library_bound_that_cannot_be_tried_fails(monkeypatch, fresh_measurements):
    def refuse(*arguments):
        raise ArithmeticError

    monkeypatch.setattr(Bandit, "__post_init__", refuse)
    assert [check.ok for check in library_checks(library.etc_regret)] == [False]


def test_a_theorem_is_verified_in_place_and_reads_as_a_table():
    found = verify(library.subgaussian_tail)
    assert found
    lines = [line.split() for line in str(found).splitlines()]
    assert lines[1][:2] == ["subgaussian_tail", "proved"]
    assert ["5.6761e-101", "3.0372e-99"] in [line[4:6] for line in lines]
    assert str(found).splitlines()[-1].startswith("OK: 1 of 1 theorem proved, 2 of 2 cross-checks passed (false-alarm")
