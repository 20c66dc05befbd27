"""`banditproof compare` and `proofs.compare`."""

import csv
import json
import math
import sys
import tracemalloc
from dataclasses import FrozenInstanceError, replace
from xml.etree import ElementTree

import numpy as np
import pytest

from etc_sim import ETC, MOSS, UCB, Bandit, Elimination, InputError, best_explore, exact, simulate_policy
from etc_sim.simulation import chunks
from etc_sim.simulation.tallies import RegretTally
from proofs import compare
from tests.cases import load
from tests.sharing import PROVES_THE_LIBRARY
from tests.simulation.commands import command

pytestmark = PROVES_THE_LIBRARY

TWO_ARMS = Bandit.gaussian("0,-0.5")
SMALL = "compare --means 0,-0.5 --horizon 60 --runs 40"
OWN = """
import sys
import numpy as np
from etc_sim import UCB

print("loading")
wide, number = UCB(sigma=2), 3

def second_arm(k, horizon, runs, rng):
    while True:
        print("playing")
        yield np.ones(runs, int)

def late_fault(k, horizon, runs, rng):
    for played in range(horizon):
        yield np.full(runs, 0 // (50 - played))

def leaves(k, horizon, runs, rng):
    yield sys.exit()

def one_arm_for_all(k, horizon, runs, rng):
    yield 0

def no_generator(k, horizon, runs, rng):
    return np.zeros(runs, int)

def other_arguments(k):
    yield
"""


@pytest.fixture
def own_file(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(chunks, "run", lambda *job, **options: pytest.fail("it began to simulate"))


@pytest.mark.parametrize("runs", [1000, pytest.param(20_000, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("case", load("policies"), ids=lambda case: f"{case['policy']}:{case['means']}")
def test_the_regret_matches_the_labelled_cases(case, runs):
    bandit = Bandit(case["rewards"], case["means"])
    name = "thompson" if case["policy"].startswith("thompson") else case["policy"]
    [result] = compare(bandit, case["horizon"], name, runs=runs, workers=1).policies
    # Few runs may all be alike, and then show no spread.
    expected_stderr = case["stderr"] * math.sqrt(case["runs"] / runs)
    assert abs(result.mean - case["mean"]) <= 4 * math.hypot(case["stderr"], expected_stderr)
    assert runs == 1000 or result.stderr == pytest.approx(expected_stderr, rel=0.25)
    assert result.low <= case["mean"] <= result.high
    assert result.bound is None or case["mean"] <= result.bound.value


def bounds(bandit, horizon, policy=None):
    return {each.name: each.bound for each in compare(bandit, horizon, policy, runs=1).policies}


@pytest.mark.parametrize(("bandit", "sigma"), [(Bandit.gaussian("0,0.4", 3), 3), (Bandit.bernoulli("0.1,0.5"), 0.5)])
def test_each_bound_is_its_theorems(bandit, sigma):
    n, gap, found = 100, 0.4, bounds(bandit, 100, "etc:5, ucb, ucb1, moss, elimination, adaptive-etc, thompson")
    assert found.pop("thompson") is None
    assert {name: bound.value for name, bound in found.items()} == pytest.approx(
        {
            "etc:5": 5 * gap + 90 * gap * math.exp(-5 * gap**2 / (4 * sigma**2)),
            "ucb": 3 * gap + 16 * sigma**2 * math.log(n) / gap,
            "ucb1": 1.5 * gap + 32 * sigma**2 * math.log(n) / gap,
            "moss": gap + 39 * sigma * math.sqrt(2 * n),
            "elimination": 2 * gap + 16 * sigma**2 * math.log(2 * n**2) / gap,
            "adaptive-etc": 2 * gap + sigma**2 * (16 * math.log(n) + 4) / gap,
        },
        rel=1e-14,
    )


def test_there_is_no_bound_where_a_hypothesis_fails():
    class Mine(UCB):
        pass

    unmet = [UCB(sigma=0.99), MOSS(sigma=0.5), Elimination(level=0.1), Mine()]
    assert [*bounds(TWO_ARMS, 9, unmet).values()] == [None] * 4
    assert bounds(Bandit.gaussian("1,1"), 9, "adaptive-etc") == {"adaptive-etc": None}
    heavy_tails = Bandit.custom([0, 1], lambda rng, arm, size: arm + rng.standard_t(2, size))
    assert bounds(heavy_tails, 9, ["ucb", "etc:2"]) == {"ucb": None, "etc:2": None}


def test_a_cautious_policy_gets_the_bound_at_its_own_sigma():
    assert [*bounds(TWO_ARMS, 9, UCB(sigma=2)).values()] == [*bounds(Bandit.gaussian("0,-0.5", 2), 9, "ucb").values()]


def test_etcs_curve_spread_and_quantiles_are_the_exact_ones():
    [result] = compare(TWO_ARMS, 1000, ETC(10), runs=20_000).policies
    wrong = float(exact(TWO_ARMS, 1000, 10).commit_probabilities[1])  # About 0.13.
    assert result.quantiles == {5: 5, 25: 5, 50: 5, 75: 5, 95: 495}
    assert result.stderr == pytest.approx(490 * math.sqrt(wrong * (1 - wrong) / 20_000), rel=0.05)
    for played, mean, stderr in zip(result.curve.rounds, result.curve.mean, result.curve.stderr, strict=True):
        assert mean == pytest.approx((min(played, 20) // 2 + max(0, played - 20) * wrong) / 2, abs=5 * stderr + 1e-12)
        assert (stderr == 0) == (played <= 20)
    assert (result.curve.rounds[-1], result.curve.mean[-1]) == (1000, result.mean)


def test_tallies_of_chunks_add_up_to_numpys_statistics():
    regrets = 0.5 + 1e-9 * np.random.default_rng(0).random((301, 2))  # Σx² − (Σx)²/n in floats would be all rounding.
    regrets[:, 1] = np.random.default_rng(1).random(301) ** 9
    parts = [RegretTally.of(part.copy(), np.ones((1, 1), int)) for part in np.split(regrets, [1, 100])]
    tally = RegretTally._make(a + b + c for a, b, c in zip(*parts, strict=True))
    assert tally.means() == pytest.approx(regrets.mean(axis=0), rel=1e-14)
    assert tally.standard_errors() == pytest.approx(regrets.std(axis=0, ddof=1) / 301**0.5, rel=1e-9, abs=0)
    expected = np.percentile(regrets[:, 1], [5, 50, 95], method="inverted_cdf")
    assert [*map(tally.quantile, [5, 50, 95])] == pytest.approx(expected, rel=3e-4, abs=0)


def test_only_the_seed_decides_a_policys_result():
    reports = []
    both = compare(TWO_ARMS, 30, ["etc", "ucb"], runs=12_000, workers=3, progress=lambda *at: reports.append(at))
    [alone] = compare(TWO_ARMS, 30, "ucb", runs=12_000, workers=1).policies
    assert both.policies[1] == alone
    assert simulate_policy(TWO_ARMS, 30, UCB(), runs=12_000).pulls == alone.pulls
    assert compare(TWO_ARMS, 30, "ucb", runs=12_000, seed=1).policies[0].mean != alone.mean
    assert len(reports) > 2 and reports == sorted(set(reports)) and reports[-1] == (24_000, 24_000)


def test_memory_is_flat_in_the_runs_and_the_horizon():
    def peak(horizon, runs):
        tracemalloc.start()
        compare(TWO_ARMS, horizon, "ucb", runs=runs, workers=1)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    compare(TWO_ARMS, 9, "ucb")
    assert peak(50, 100_000) < 1.2 * peak(50, 10_000)
    assert peak(10**7, 1) < peak(10**4, 1) + 10**5


@pytest.mark.parametrize(
    ("bandit", "horizon", "left_out"),
    [
        (TWO_ARMS, 20, ["kl-ucb"]),
        (Bandit.bernoulli("0,1,1"), 2, ["etc", "adaptive-etc"]),
        (Bandit.uniform([0.5]), 1, ["etc", "adaptive-etc"]),
    ],
    ids=str,
)
def test_by_default_all_that_fit_play(bandit, horizon, left_out):
    result = compare(bandit, horizon, runs=2)
    assert [reason.partition(":")[0] for reason in result.left_out] == left_out
    assert len(result.policies) == 9 - len(left_out)
    assert all(sum(each.pulls) == horizon for each in result.policies)
    assert all(f"Left out {reason}" in str(result) for reason in result.left_out)
    assert ("by name take σ = 0.5." in str(result)) == (bandit.rewards != "gaussian")


def test_names_as_people_type_them():
    typed = [" UCB ", "UCB-1", "Epsilon_Greedy : 0.05", "ε-greedy", "adaptive ETC,ETC:1e1", "Thompson sampling"]
    usual = ["ucb", "ucb1", "epsilon-greedy:0.05", "epsilon-greedy", "adaptive-etc", "etc:1e1", "thompson"]
    result = compare(TWO_ARMS, 20, typed, runs=2)
    assert [each.name for each in result.policies] == usual
    assert (result.policies[2].policy.epsilon, result.policies[5].policy) == (0.05, ETC(10))


@pytest.mark.usefixtures("own_file", "no_work")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--policy kl-ucb", "kl-ucb: KL-UCB needs rewards in [0, 1], unlike those of these Gaussian arms"),
        ("--policy adaptive-etc --means 0,1,2", "needs two arms, not 3"),
        ("--policy thomson", "did you mean thompson?"),
        ("--policy ''", "the choices are etc, ucb, "),
        ("--policy ucb:2", "ucb takes no number"),
        ("--policy etc:31", "explore can be at most 30"),
        ("--policy etc:", "etc:: explore must be a number"),
        ("--policy etc:best", "explore must be a number"),
        ("--policy epsilon-greedy:0,05", "decimal commas"),
        ("--policy epsilon-greedy:5", "epsilon is a probability"),
        ("--runs 0", "runs must be at least 1"),
        ("--out mine.py", "mine.py is not a folder"),
        ("--policy mine.py", "name the policy as FILE.py:POLICY"),
        ("--policy absent.py:policy", "cannot read absent.py"),
        ("--policy mine.py:secondarm", "did you mean second_arm?"),
        ("--policy mine.py:number", "not a generator function policy(k, horizon, runs, rng)"),
        ("--policy mine.py:UCB", "UCB in mine.py is a class: name an instance"),
        ("--policy mine.py:no_generator", "a policy is a generator function"),
        ("--policy mine.py:other_arguments", "called as policy(k, horizon, runs, rng), it raised TypeError"),
        ("--policy mine.py:one_arm_for_all", "mine.py:one_arm_for_all: in round 1 the policy must yield"),
        ("--policy mine.py:leaves", "it raised SystemExit"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message, capsys):
    out, err = command(capsys, f"{SMALL} --policy ucb {arguments} --json", status=2)
    assert message in err
    assert message in json.loads(out)["error"]


@pytest.mark.usefixtures("own_file")
def test_a_users_file_plays_beside_the_others(capsys):
    arguments = sys.argv
    out, _ = command(capsys, f"{SMALL} --policy mine.py:second_arm --policy mine.py:wide --policy etc --json")
    mine, wide, etc = json.loads(out)["policies"]
    assert (mine["name"], mine["mean"], mine["pulls"], mine["bound"]) == ("mine.py:second_arm", 30, [0, 60], None)
    assert mine["curve"]["mean"] == pytest.approx([played / 2 for played in mine["curve"]["rounds"]])
    assert wide["bound"] == {"theorem": "ucb_regret_sigma", "value": pytest.approx(1.5 + 128 * math.log(60))}
    assert (etc["name"], etc["label"]) == ("etc", f"etc:{best_explore(TWO_ARMS, 60)}")
    assert etc["low"] <= etc["mean"] <= etc["high"] and etc["stderr"] > 0
    assert sys.argv is arguments


@pytest.mark.usefixtures("own_file")
def test_a_late_fault_names_the_policy_and_its_line(capsys):
    _, err = command(capsys, f"{SMALL} --policy mine.py:late_fault", status=2)
    assert "mine.py:late_fault: it raised ZeroDivisionError" in err
    assert "in late_fault: yield np.full(runs, 0 // (50 - played))" in err


def always(arm):
    def stubborn(k, horizon, runs, rng):
        while True:
            yield np.full(runs, arm)

    return stubborn


def test_policies_that_share_a_name_are_numbered():
    result = compare(TWO_ARMS, 4, [always(0), always(1)], runs=2)
    assert [(each.name, each.mean) for each in result.policies] == [("stubborn", 0), ("stubborn (2)", 2)]


def test_a_generator_shows_progress_within_its_one_chunk():
    reports = []
    compare(TWO_ARMS, 4, [always(0), always(1)], runs=8, progress=lambda *at: reports.append(at))
    assert reports == [(done, 16) for done in range(2, 17, 2)]


def test_dependent_runs_get_no_standard_error():
    def shared(k, horizon, runs, rng):
        while True:
            yield np.full(runs, rng.integers(k))

    with pytest.warns(UserWarning, match="shared's runs are not independent"):
        [result] = compare(TWO_ARMS, 20, shared).policies
    assert (result.stderr, result.low, result.high) == (None, 0, 10)


def test_the_files_hold_the_curves_and_replace_only_their_own(tmp_path):
    result = compare(TWO_ARMS, 30, {"=1+$x^$\x01\udcff": "ucb", "_mine": ETC(2)}, runs=5, out=tmp_path)
    svg, pdf, table = result.files
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")
    assert "=1+$x^$" in svg.read_text(encoding="utf-8") and "_mine" in svg.read_text(encoding="utf-8")
    assert pdf.read_bytes().startswith(b"%PDF")
    rows = [*csv.DictReader(table.read_text(encoding="utf-8").splitlines())]
    assert {row["policy"] for row in rows} == {"'=1+$x^$\x01\\udcff", "_mine"}
    assert [float(row["mean"]) for row in rows] == [mean for each in result.policies for mean in each.curve.mean]
    assert compare(TWO_ARMS, 1, "ucb", runs=1, out=tmp_path).files == result.files
    table.write_text("edited")
    with pytest.raises(InputError, match=r"regret\.csv is not as a comparison left it"):
        compare(TWO_ARMS, 30, "ucb", out=tmp_path)
    assert table.read_text() == "edited"


def test_the_result_is_frozen_and_shows_its_figure_in_jupyter():
    result = compare(TWO_ARMS, 30, {"<b>": "ucb"}, runs=5)
    page = result._repr_html_()
    assert "&lt;b&gt;" in page and "<b>" not in page and "data:image/svg+xml" in page
    with pytest.raises(FrozenInstanceError):
        result.runs = 1


def test_the_table_rounds_intervals_and_bounds_outwards():
    [result] = compare(TWO_ARMS, 30, "ucb", runs=5).policies
    shown = str(replace(result, low=1.99999, high=2.00001, bound=replace(result.bound, value=3.000001)))
    assert "[1.999, 2.001]" in shown and "3.0001 (ucb_regret_sigma)" in shown
