"""The audit against the family of UCB1, UCB, MOSS and Thompson sampling. benchmarks/audit.py uses many seeds."""

import math
import random
import re
import time
import zlib
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import QQ, Poly, Symbol

from etc_sim import InputError, audit
from etc_sim.auditing.episodes.scenarios import Scenario, Size, Support, Trace
from etc_sim.auditing.stages import posteriors
from etc_sim.auditing.stages.choice_counts import Series
from proofs.testing import assert_is_policy
from tests.auditing import index_policies, thompson_policies
from tests.auditing.index_policies import FAULTY, VALID, Ucb1, factory_of, variant

QUICK = {
    "Float32RunningMeansAndCloseTies",
    "Thompson",
    "LogBase10",
    "SwapsRoundAndPulls",
    "PrefersLowRewards",
    "RoundsToFourPlaces",
    "TwoArmsUndeclared",
    "MossUnclamped",
    "EveryPullFails",
}

BONUSES = {
    "ucb1": lambda t, s, n, k: math.sqrt(2 * math.log(t) / s),
    "ucb": lambda t, s, n, k: math.sqrt(math.log(n) / s),
    "moss": index_policies.moss,
}


def each_of(family):
    cases = [pytest.param(name, marks=[pytest.mark.exhaustive] * (name not in QUICK)) for name in family]
    return pytest.mark.parametrize("name", cases)


def replay(factory, finding, seed, rounds):
    """Follow a finding as a reader would, with none of the audit's code: each arm, and the history before it."""
    random.seed(seed)
    np.random.seed(seed)
    choose, observe, reset = factory(finding.arms, finding.horizon, seed)
    for table, length in [*((each, finding.horizon) for each in finding.earlier), (finding.rewards, rounds)]:
        steps, pulls, totals = [], [0] * finding.arms, [0] * finding.arms
        for _ in range(length):
            arm = choose()
            steps.append((arm, tuple(pulls), tuple(totals)))
            observe(arm, reward := table[arm][min(pulls[arm], len(table[arm]) - 1)])
            pulls[arm] += 1
            totals[arm] += reward
        reset()
    return steps


def check_index_finding(factory, finding, policy):
    steps = replay(factory, finding, finding.seed, len(finding.played))
    assert tuple(arm for arm, _, _ in steps) == finding.played
    (wrong, pulls, totals), right = steps[-1], finding.expected[-1]
    if finding.kind == "wrong-opening":
        assert pulls[right] == 0 < pulls[wrong]
        return
    for t in (len(steps) - 1, len(steps)):
        bonuses = [BONUSES[policy](t, s, finding.horizon, finding.arms) for s in pulls]
        indices = [total / s + bonus for total, s, bonus in zip(totals, pulls, bonuses, strict=True)]
        assert indices[wrong] < max(indices) - 1e-6
        assert t == len(steps) or indices[right] == pytest.approx(max(indices), abs=1e-9)


def check_thompson_finding(factory, finding):
    """Count again what the message counts, and add up the chances of it."""
    runs = np.array(
        [
            [(arm, *pulls, *won) for arm, pulls, won in replay(factory, finding, seed, finding.horizon)]
            for seed in finding.seeds
        ]
    )
    arms, (pulls, won) = runs[..., 0], np.split(runs[..., 1:], 2, axis=2)
    assert tuple(arms[0]) == finding.played
    k, message = finding.arms, finding.message.replace(",", "")
    chances = posteriors.chances(1.0 + won.reshape(-1, k), 1.0 + (pulls - won).reshape(-1, k)).reshape(won.shape)
    sorts = {
        **{f"arm {arm}": np.arange(k) == np.full(won.shape, arm) for arm in range(k)},
        **{f"an arm whose chance was below 1/{odds}": chances < 1 / odds for odds in (12, 120, 1200)},
        "the same arm as in the round before": np.diff(pulls, axis=1, prepend=0) == 1,
        "a most played arm": pulls == pulls.max(axis=2, keepdims=True),
        "a likeliest arm": chances > chances.max(axis=2, keepdims=True) - 1e-6,
    }
    pattern = r"it played (.*) (\d+) times? in rounds? (\d+)(?: to (\d+))?.* add up to (\S+)\."
    sort, count, first, last, total = re.search(pattern, message).groups()
    counted = (
        sorts[sort] & np.isin(np.arange(1, finding.horizon + 1), range(int(first), int(last or first) + 1))[:, None]
    )
    assert np.take_along_axis(counted, arms[..., None], axis=2).sum() == int(count)
    assert chances[counted].sum() == pytest.approx(float(total), abs=0.051)
    assert abs(int(count) - float(total)) > 4 * math.sqrt((chances * (1 - chances))[counted].sum())


@each_of(FAULTY)
def test_each_fault_is_named_and_can_be_replayed(name):
    factory, options, kind, words = FAULTY[name]
    [finding] = audit(factory, seed=zlib.crc32(name.encode()), timeout=600, **options).findings
    assert finding.kind == kind
    assert words in finding.message
    if kind == "crashes":
        with pytest.raises(ValueError, match=words):
            replay(factory, finding, finding.seed, finding.horizon)
    elif kind == "invalid-arm":
        with pytest.raises(IndexError):
            replay(factory, finding, finding.seed, len(finding.played) + 1)
    elif options["policy"] == "thompson":
        assert finding.message.count("\n") == (bool(words) or kind == "survives-reset")
        check_thompson_finding(factory, finding)
    else:
        check_index_finding(factory, finding, options["policy"])


@each_of(VALID)
def test_valid_policies_pass(name):
    factory, options = VALID[name]
    result = assert_is_policy(factory, seed=zlib.crc32(name.encode()), timeout=600, **options)
    assert result.policy == options["policy"]
    assert result.detectable_effect < 0.25 if result.policy == "thompson" else result.detectable_effect is None


@pytest.mark.parametrize(("family", "policy"), [(index_policies, "ucb1"), (thompson_policies, "thompson")])
def test_objects_that_share_state(family, policy):
    [finding] = audit(family.sharing(), policy=policy).findings
    assert finding.kind == "shares-state"
    factory = family.sharing()
    openings = [[arm for arm, _, _ in replay(factory, finding, seed, finding.horizon)[:2]] for seed in range(6)]
    assert openings[1:] == [[1, 1]] * 5 if policy == "thompson" else openings[0] == [0, 1] != openings[1]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("name", "sigma"), [("HalfInPlaceOfTwo", "0.25"), ("ConstantOutside", "0.707107"), ("NearlyTwo", "0.49851")]
)
def test_the_scale_that_a_finding_names_makes_the_policy_valid(name, sigma):
    factory, *_ = FAULTY[name]
    with pytest.raises(AssertionError, match=f"That is what σ = {sigma} would give"):
        assert_is_policy(factory, "ucb1")
    assert_is_policy(factory, "UCB1", sigma=sigma, timeout=600)


@pytest.mark.exhaustive
def test_a_form_is_not_named_while_another_fits():
    factory, *_ = FAULTY["BonusTooFaintToName"]
    assert "its bonus is" not in str(audit(factory, policy="ucb1"))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["Ucb1", "Thompson"])
def test_only_the_declared_number_of_arms_is_tried(name):
    factory, options = VALID[name]
    result = audit(lambda k, n, seed: factory({4: 4}[k], n, seed), arms=4, runs=200, timeout=600, **options)
    assert result.ok


@pytest.mark.exhaustive
def test_a_policy_that_slows_down_passes_with_its_longest_episode_cut():
    def mean(self, arm):
        sum(range(10 * self.t * (self.n == 70_000)))
        return Ucb1.mean(self, arm)

    result = audit(factory_of(variant("Slow", mean=mean)), policy="ucb1", timeout=600)
    assert result.ok
    assert any(note.startswith("An episode of 70,000 rounds was slow") for note in result.notes)


def test_a_hang_is_shown_with_the_rewards_dealt_so_far():
    def observe(self, arm, reward):
        while self.t == 35:
            time.monotonic()
        Ucb1.observe(self, arm, reward)

    [finding] = audit(factory_of(variant("Hangs", observe=observe)), policy="ucb1", timeout=1).findings
    assert (finding.kind, len(finding.played), sum(map(len, finding.rewards))) == ("never-returns", 36, 36)


def exact_chances(laws):
    x = Symbol("x")
    curves = [(Poly(x, x, domain=QQ) ** (a - 1) * Poly(1 - x, x, domain=QQ) ** (b - 1)).integrate() for a, b in laws]
    curves = [curve.quo_ground(curve(1)) for curve in curves]
    others = [math.prod(curves[:arm] + curves[arm + 1 :]) for arm in range(len(laws))]
    return [float((curve.diff() * rest).integrate()(1)) for curve, rest in zip(curves, others, strict=True)]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 12), st.integers(1, 12)), min_size=2, max_size=5))
def test_chances_agree_with_exact_integrals(laws):
    alphas, betas = np.array(laws, dtype=float).T[:, None]
    assert posteriors.chances(alphas, betas)[0] == pytest.approx(exact_chances(laws), abs=posteriors.ERROR / 10)


@pytest.mark.parametrize(
    ("a", "b", "c", "d"), [(60, 25, 7000, 3000), (1, 1, 9000, 1), (2, 9000, 1, 4000), (300, 30, 8000, 1000)]
)
def test_chances_after_long_histories(a, b, c, d):
    # A draw from Beta(a, b) is the a-th of a + b − 1 uniform ones, so this counts the orders of two such samples.
    orders = sum(math.comb(c - 1 + j, j) * math.comb(a + b + d - 2 - j, d - 1) for j in range(a))
    exact = Fraction(orders, math.comb(a + b + c + d - 2, a + b - 1))
    [(found, _)] = posteriors.chances(np.array([[a, c]], dtype=float), np.array([[b, d]], dtype=float))
    assert found == pytest.approx(float(exact), abs=posteriors.ERROR / 10)


@pytest.mark.exhaustive
def test_false_alarms_are_no_commoner_than_stated():
    scenario, alarms = Scenario(Size(2, 0, 8), ((1, 0, 1), (0, 1))), 0
    factory, _ = VALID["Thompson"]

    class Table:
        arms, horizon, rewards, earlier = 2, 8, scenario.rewards, ()

    for start in range(0, 4000, 20):
        traces = [[arm for arm, _, _ in replay(factory, Table, seed, 8)] for seed in range(start, start + 20)]
        alarms += bool(Series([Trace(scenario, trace, Support()) for trace in traces]).discrepancy(0.05))
    assert alarms <= 10


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"policy": "ucb2"}, "policy must be etc or ucb1 or ucb or moss or thompson"),
        ({"policy": "thompson", "sigma": 1}, "Thompson sampling has none"),
        ({"sigma": 1}, "ETC has none"),
        ({"policy": "thompson", "reward_range": (0, 5)}, "no other reward range"),
        ({"policy": "thompson", "runs": 0}, "runs must be at least 1"),
        ({"policy": "ucb", "sigma": 0}, "sigma must be positive"),
        ({"policy": "moss", "arms": 1}, "arms must be at least 2"),
        ({"policy": "moss", "arms": 51}, "past the limit"),
        ({}, r"cannot be called as factory\(k, m, n, seed\).*--policy"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(InputError, match=cause):
        audit(VALID["Ucb1"][0], **options)
