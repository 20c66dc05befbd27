"""The audit against the whole family. benchmarks/audit.py repeats this over many seeds."""

import random
import zlib
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etc_sim import audit
from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Size, Support
from etc_sim.auditing.watchdog import Watchdog, sandbox
from tests.auditing.implementations import FAULTY, VALID, Textbook, factory_of

SMALLEST = {
    "KeepsLearning": "never commits: with k=2, m=1, n=4, seed=0, arm 0 paying 1, 0, 0, … and arm 1 paying 0.75, "
    "it played 0 1 0 1. ETC plays 0 1 0 0.",
    "OneRoundTooMany": "explores too long: with k=2, m=1, n=4, ",
    "Median": "wrong statistic: with k=2, m=3, n=7, ",
    "AssumesTwoArms": "explores too little: with k=3, m=1, n=4, ",
    "ComparesNeighboursOnly": "wrong arm: with k=3, m=1, n=4, ",
    "ComparesTheFirstSixteenArms": "wrong arm: with k=17, m=1, n=18, ",
    "CapsM": "explores too little: with k=2, m=101, n=203, ",
    "WindowOf256": "drops a reward: with k=2, m=257, n=515, ",
    "ThinksAgainMuchLater": "never commits: with k=2, m=1, n=5003, ",
}

# The faults that need more than the scripts and the random tables.
SEARCHES = {
    "long horizons": "ThinksAgainMuchLater ExploresMoreOnHugeHorizons LapsesOnceInTenThousand LapsesLateWithTwoArms "
    "LapsesLateWithManyArms LapsesLateAfterALargeM SixteenBitClock PreallocatesTooLittle",
    "large k and m": "CapsM WindowOf256 WindowOf4096 ComparesTheFirstSixteenArms",
}
SLOW = {"WindowOf4096", "SixteenBitClock", "LapsesLateWithTwoArms"}


def reward(script, pull):
    return script[min(pull, len(script) - 1)]


def replay(factory, finding):
    """Follow a finding as a reader would, with none of the audit's code."""
    random.seed(finding.seed)
    np.random.seed(finding.seed)
    choose, observe, reset = factory(finding.arms, finding.explore, finding.horizon, finding.seed)
    for table, rounds in [
        *((each, finding.horizon) for each in finding.earlier),
        (finding.rewards, len(finding.played)),
    ]:
        played, pulls = [], [0] * finding.arms
        for _ in range(rounds):
            played.append(arm := choose())
            observe(arm, reward(table[arm], pulls[arm]))
            pulls[arm] += 1
        reset()
    return tuple(played)


def is_etc(trace, finding):
    k, m = finding.arms, finding.explore
    totals = [sum(Fraction(reward(script, pull)) for pull in range(m)) for script in finding.rewards]
    commits = set(trace[k * m :])
    return (
        sorted(trace[: k * m]) == sorted(list(range(k)) * m)
        and len(commits) <= 1
        and all(totals[arm] == max(totals) for arm in commits)
    )


@pytest.mark.parametrize("name", [pytest.param(n, marks=[pytest.mark.exhaustive] * (n in SLOW)) for n in FAULTY])
def test_each_fault_is_named_and_can_be_replayed(name, only):
    only(*[search for search, names in SEARCHES.items() if name in names.split()] or ["random tables"])
    factory, kinds = FAULTY[name]
    result = audit(factory, seed=zlib.crc32(name.encode()), timeout=600)
    assert not result.ok
    assert {finding.kind for finding in result.findings} == kinds
    assert result.findings[0].message.startswith(SMALLEST.get(name, ""))
    for finding in result.findings:
        if finding.kind == "crashes":
            with pytest.raises((ValueError, IndexError)):
                replay(factory, finding)
            continue
        assert replay(factory, finding) == finding.played
        if finding.kind != "invalid-arm":
            assert not is_etc(finding.played, finding)
            assert is_etc(finding.expected, finding)


@pytest.mark.parametrize(
    ("name", "order", "ties"),
    [
        ("Textbook", "the arms in turn", "the first arm"),
        ("BlocksAndLastTie", "in blocks", "the last arm"),
        ("ShuffledTurnsAndRandomTie", "reordered", "a random arm"),
        ("GlobalGenerators", "an order of its own", "a random arm"),
        ("LuckiestFirstAndSteadiestTie", "reordered", "the first arm"),
        ("Float32SumsAndCloseTies", "the arms in turn", "a random arm"),
    ],
)
@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_valid_policies_pass_with_their_habits_noted(name, order, ties, whole, only):
    if not whole:  # The one that comes closest to a fault meets the random tables too.
        only(*["random tables"] * (name == "Float32SumsAndCloseTies"))
    result = audit(VALID[name], seed=zlib.crc32(name.encode()), runs=100, timeout=600)
    assert result.findings == ()
    assert order in result.notes[0]
    assert ties in result.notes[1]


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(VALID)),
    st.builds(lambda k, m, rest: Size(k, m, k * m + rest), st.integers(2, 6), st.integers(1, 30), st.integers(0, 9)),
    st.sampled_from([Support(), Support(0, 1, binary=True), Support(0, 1), Support(-3, -2.5), Support(100, np.inf)]),
    st.integers(0, 2**30),
)
def test_no_seed_makes_the_trace_check_accuse_a_valid_policy(name, size, support, seed):
    runner = Runner(VALID[name], support, Watchdog(600), Episode)
    families = [
        reward_tables.seeded(reward_tables.photo_finishes, seed),
        reward_tables.seeded(reward_tables.noise, seed),
        reward_tables.all_tied,
    ]
    with sandbox():
        episodes = list(runner.each(size, [table for family in families for table in family(size, support)], [seed]))
    assert len(episodes) >= 4
    assert [episode for episode in episodes if episode.symptom] == []


@pytest.mark.parametrize("offset", range(4000, 8000, 1000))
def test_a_random_lapse_is_not_blamed_on_reset(offset, only):
    only("random tables")
    factory, _ = FAULTY["LapsesOnceInAHundred"]
    result = audit(lambda k, m, n, seed: factory(k, m, n, seed + offset), timeout=600)
    assert [finding.kind for finding in result.findings] == ["leaves-its-arm"]


def test_a_fault_that_shows_once_and_only_after_reset_is_still_reported(only):
    class LapsesOnceAfterReset(Textbook):
        lapses_left, resets = 1, -1

        def reset(self):
            self.resets += 1
            super().reset()

        def choose(self):
            if self.resets and self.t > self.end and LapsesOnceAfterReset.lapses_left:
                LapsesOnceAfterReset.lapses_left = 0
                return (self.arm + 1) % self.k
            return super().choose()

    only("random tables")
    result = audit(factory_of(LapsesOnceAfterReset), runs=0, timeout=600)
    assert [finding.kind for finding in result.findings] == ["survives-reset"]
