"""`banditproof regret` and `banditproof plan`."""

import json
import math
import signal
import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs
from etc_sim import Bandit, exact, simulate
from tests.cases import load
from tests.sharing import PROVES_THE_LIBRARY
from tests.simulation.bandits import case_name
from tests.simulation.commands import command
from tests.simulation.oracles import bernoulli_commits, relative_error

pytestmark = PROVES_THE_LIBRARY


def options(case, *keys):
    flags = [f"--{key} {case[key]}" for key in ("rewards", "sigma", "ties", "horizon", *keys) if key in case]
    return " ".join([f"--means {','.join(case['means'])}", *flags, "--json"])


@pytest.mark.parametrize("case", load("regret"), ids=case_name)
def test_regret_matches_the_labelled_cases(case, capsys):
    result = json.loads(command(capsys, f"regret {options(case, 'explore')} --runs 0")[0])
    assert result["simulated"] is None
    assert Decimal(result["exact"]) <= Decimal(result["bound"])
    for key in {"exact", "bound"} & set(case):
        assert relative_error(result[key], case[key]) < 1e-49
    for found, label in zip(result["commit_probabilities"], case["commit_probabilities"], strict=True):
        assert relative_error(found, label) < 1e-49


@pytest.mark.parametrize("case", load("plan"), ids=case_name)
def test_plan_matches_the_labelled_cases(case, capsys):
    result = json.loads(command(capsys, f"plan {options(case)}")[0])
    assert {name: choice["m"] for name, choice in result.items()} == {
        name: case[name] for name in ("textbook", "bound", "exact")
    }
    at_textbook = command(capsys, f"regret {options(case)} --explore {case['textbook']} --runs 0")[0]
    assert result["textbook"]["regret"] == json.loads(at_textbook)["exact"]


def test_bernoulli_arms_get_the_bound_for_bounded_rewards():
    result = proofs.regret(Bandit.bernoulli("0.4,0.6"), 300, 30, runs=0)
    assert result.theorem == "etc_bounded_rewards"
    assert float(result.bound) == pytest.approx(6 + 48 * math.exp(-30 * 0.2**2))


@settings(max_examples=15)
@given(
    st.sampled_from([Bandit.gaussian, Bandit.bernoulli, lambda means: Bandit.gaussian(means, "1/8")]),
    st.lists(st.fractions(0, 1, max_denominator=12), min_size=1, max_size=3),
    st.integers(3, 300),
)
def test_the_least_bound_is_what_a_scan_finds(law, means, n):
    bandit = law(means)
    costs = [
        sum(gap * (m + (n - m * bandit.k) * math.exp(-m * (gap / bandit.sigma) ** 2 / 4)) for gap in bandit.gaps)
        for m in range(1, n // bandit.k + 1)
    ]
    plan = proofs.plan(bandit, n)
    assert plan.bound.m == 1 + costs.index(min(costs))
    assert (plan.textbook is None) == (len(set(means)) != 2 or len(means) != 2)


def test_plan_says_what_the_textbook_costs(capsys):
    assert "brings 37% more regret" in command(capsys, "plan --means 0,-0.1 --horizon 1000")[0]


@pytest.mark.parametrize(
    ("means", "ties"),
    [("0.6,0.5", "first"), ("0.5,0.75,0.75", "random"), ("0.75,0.5,0.75,0.25", "first"), ("1,1", "first")],
)
def test_a_commit_to_any_best_arm_is_not_wrong(means, ties, capsys):
    bandit = Bandit.bernoulli(means)
    result = json.loads(
        command(capsys, f"plan --means {means} --rewards bernoulli --ties {ties} --horizon 20 --json")[0]
    )
    for choice in filter(None, result.values()):
        commits = zip(bernoulli_commits(bandit.means, choice["m"], ties), bandit.gaps, strict=True)
        assert relative_error(choice["wrong_commit"], sum(chance for chance, gap in commits if gap)) < 1e-49


def test_a_tiny_chance_of_a_wrong_commit_keeps_its_digits():
    chance = proofs.plan(Bandit.gaussian([0, -100]), 10).exact.wrong_commit
    assert chance == exact(Bandit.gaussian([0, -100]), 10, 1).commit_probabilities[1] < Decimal("1e-1000")


def test_the_options_reach_the_simulation(capsys):
    flags = "--rewards bernoulli --ties first --engine rewards --seed 5 --runs 1e3 --workers 2 --digits 3 --json"
    result = json.loads(command(capsys, f"regret --means 0.5,0.6 --horizon 1e2 --explore 1 {flags}")[0])
    direct = simulate(Bandit.bernoulli("0.5,0.6"), 100, 1, ties="first", engine="rewards", seed=5, runs=1000)
    assert result["exact"] == "6.96"
    assert result["simulated"] == {
        "mean": direct.mean,
        "low": direct.low,
        "high": direct.high,
        "runs": 1000,
        "confidence": 0.999,
        "commit_counts": list(direct.commit_counts),
    }


@pytest.mark.parametrize("means", ["-1,0", "'[-1, 0]'", "'−1.0 0'", "'-2/2; 0;'"])
def test_means_as_people_type_them(means, capsys):
    out = command(capsys, f"regret --means {means} --horizon 1e18 --explore 1e17 --digits 2")[0]
    assert "means -1, 0 and" in out
    assert "exact regret        1.0e+17" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("regret --means 0,1 --horizon 10 --explore 6", "explore can be at most 5"),
        ("regret --means 0,1 --horizon 10 --explore 0", "explore must be at least 1"),
        ("regret --means 0,nan --horizon 10 --explore 1", "arm 1 must be a finite number"),
        ("regret --means 0,1 --horizon 10.5 --explore 1", "horizon must be a whole number"),
        ("regret --means 0,1 --horizon 10 --explore 1 --digits 1e9", "digits is past the limit"),
        ("regret --means 0,1 --horizon 10 --explore 1 --runs 0 --engine fast", "engine must be means or rewards"),
        ("regret --means 0.4,0.5 --rewards bernoulli --horizon 1e18 --explore 1e17", "pulls of each"),
        ("regret --means 0,1 --horizon 10", "--explore"),
        ("plan --means 0,1.5 --rewards bernoulli --horizon 10", "a probability in [0, 1]"),
        ("plan --means 0,1 --rewards bernoulli --sigma 2 --horizon 10", "--sigma is for Gaussian rewards"),
        ("plan --means 0,1 --sigma 0 --horizon 10", "sigma must be positive"),
        ("plan --means 0,1,2 --horizon 2", "too short"),
        ("plan --means 0,1 --horizon 1e19", "horizon is past the limit"),
        ("plan --means 0.5,0.500001 --rewards bernoulli --horizon 1e18", "too close"),
    ],
)
def test_bad_input_gets_one_message(arguments, cause, capsys):
    out, err = command(capsys, arguments, status=2)
    assert cause in err
    assert (out, err.count("\n")) == ("", 1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_run_of_days_says_so_and_ctrl_c_stops_it():
    arguments = "regret --means 0,1 --horizon 1e18 --explore 1e12 --runs 100 --engine rewards --workers 2"
    with subprocess.Popen(
        [sys.executable, "-m", "proofs", *arguments.split()],
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts background jobs with SIGINT ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "would take roughly 28 days" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()
