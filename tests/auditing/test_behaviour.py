"""What the audit does round the verdict: misbehaving code, declared rewards, tuned policies and bad arguments."""

import math
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pytest

from etc_sim import Bandit, InputError, audit, audit_tuned
from etc_sim.auditing import policies
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode
from etc_sim.auditing.stages import frequencies
from proofs.testing import assert_is_etc
from tests.auditing.implementations import FAULTY, VALID, Textbook, factory_of, variant


def kinds(result):
    return [finding.kind for finding in result.findings]


def spin():
    while True:  # spinning
        time.monotonic()


def block():
    threading.Event().wait(60)  # blocked


def swallow():
    while True:
        try:
            spin()
        except Exception:
            continue


@pytest.mark.parametrize(("hang", "line"), [(spin, "in spin"), (block, "# blocked"), (swallow, "in spin")])
def test_a_policy_that_never_returns_is_a_finding(hang, line):
    class Hangs(Textbook):
        def decide(self):
            return hang()

    with ThreadPoolExecutor(1) as other_thread:
        [finding] = other_thread.submit(audit, factory_of(Hangs), timeout=0.5).result().findings
    assert (finding.kind, finding.played) == ("never-returns", (0, 1))
    assert f"{__file__}:" in finding.message
    assert line in finding.message


@pytest.mark.parametrize("error", [ZeroDivisionError, SystemExit, InputError])
def test_an_exception_is_a_finding_with_the_users_line(error):
    def factory(k, m, n, seed):
        raise error  # the user's line

    [finding] = audit(factory).findings
    assert finding.kind == "crashes"
    assert error.__name__ in finding.message
    assert finding.message.endswith("in factory: raise error  # the user's line")


@pytest.mark.parametrize(
    ("choose", "file"), [(lambda: random.choice([]), "random.py"), (lambda: np.random.beta(0, 0), ".pyx")]
)
def test_an_exception_inside_a_library_shows_the_users_line_too(choose, file):
    [finding] = audit(lambda k, m, n, seed: (choose, print)).findings
    users, librarys = finding.message.splitlines()[1:]
    assert __file__ in users
    assert file in librarys


@pytest.mark.parametrize("arm", [-1, 2**70, 0.0, None, "0", np.array([0])])
def test_what_is_not_an_arm(arm):
    assert kinds(audit(lambda k, m, n, seed: (lambda: arm, print))) == ["invalid-arm"]


def test_objects_that_share_state():
    class Shares(Textbook):
        shared = ([], [], [], [], [])

        def reset(self):
            super().reset()
            self.seen = self.shared[: self.k]

    assert kinds(audit(factory_of(Shares))) == ["shares-state"]


def test_global_generators_are_seeded_and_restored_and_nothing_is_printed(capsys):
    class Noisy(Textbook):
        def explore(self):
            print("exploring")
            print("exploring", file=sys.stderr)
            return (random.randrange(self.k) + np.random.randint(self.k)) % self.k

    results = []
    for seed in (1, 2):
        random.seed(seed)
        np.random.seed(seed)
        results.append(audit(factory_of(Noisy)))
        assert random.random() == random.Random(seed).random()
        assert np.random.random() == np.random.RandomState(seed).random()
    assert results[0] == results[1]
    assert capsys.readouterr() == ("", "")


def test_a_slow_policy_is_undecided_and_not_accused(monkeypatch):
    monkeypatch.setattr(Runner, "allow_time", lambda runner: setattr(runner, "deadline", time.monotonic() + 0.05))
    slow = factory_of(variant("Slow", read=lambda reward: time.sleep(0.002) or reward))
    result = audit(slow)
    assert (result.findings, result.timed_out, result.detectable_effect) == ((), True, None)
    assert not result.ok
    assert not result
    assert not audit_tuned(tuned(slow), explore=textbook_m)
    with pytest.raises(AssertionError, match=r"Undecided: time ran out(.|\n)*scripted rewards was cut short"):
        assert_is_etc(slow)


@pytest.mark.parametrize(
    ("options", "supported"),
    [
        pytest.param({"reward_range": (0, 1)}, lambda reward: 0 <= reward <= 1, marks=pytest.mark.exhaustive),
        ({"reward_range": "0.1, 0.3"}, lambda reward: 0.1 <= reward <= 0.3),
        ({"reward_range": (-math.inf, -5)}, lambda reward: reward <= -5),
        ({"binary": True}, lambda reward: type(reward) is int and reward in (0, 1)),
    ],
)
def test_declared_rewards_are_respected_and_faults_within_them_still_found(options, supported, only):
    only("random tables")
    strict = variant("Strict", read=lambda reward: reward if supported(reward) else 1 / 0)
    result = audit(factory_of(strict), runs=100, timeout=600, **options)
    assert result.findings == ()
    assert result.detectable_effect is not None
    for name in ("KeepsLearning", "Median"):
        assert not audit(FAULTY[name][0], **options).ok


def test_clipping_inside_the_declared_range_is_found():
    assert kinds(audit(FAULTY["ClipsAtZero"][0], reward_range=(-0.5, 1))) == ["clips-rewards"]


def test_the_statistical_stage_stands_on_its_own(monkeypatch, only):
    only()
    monkeypatch.setattr(Episode, "symptom", None)
    result = audit(FAULTY["Argmin"][0], runs=300)
    assert kinds(result) == ["wrong-frequencies"]
    assert "ETC does so with probability 0.69" in result.findings[0].message


def test_the_audit_says_that_it_ended_early_only_if_it_did(monkeypatch, only):
    def ended_early(result):
        assert result.findings
        return any(note.startswith("The audit ends") for note in result.notes)

    only()
    assert ended_early(audit(FAULTY["Argmin"][0]))
    monkeypatch.setattr(Episode, "symptom", None)
    assert not ended_early(audit(FAULTY["Argmin"][0], runs=300))


def test_a_policy_for_two_arms_is_told_to_say_so(only):
    only("random tables")
    factory, _ = FAULTY["AssumesTwoArms"]
    assert "--arms 2" in audit(factory).notes[-1]
    assert audit(factory, arms=2, runs=100, timeout=600).ok


@pytest.mark.parametrize("name", ["KeepsLearning", "CapsM", "WindowOf256"])
def test_a_fault_is_shown_at_the_declared_number_of_arms(name, only):
    only("large k and m")
    factory, expected = FAULTY[name]
    findings = audit(factory, arms=3, timeout=600).findings
    assert {(finding.kind, finding.arms) for finding in findings} == {(kind, 3) for kind in expected}


def test_commit_chances_span_every_tie_rule():
    better, worse = frequencies.commit_chances(Bandit.bernoulli([0.6, 0.5]), 1)
    assert (worse.low, worse.high, better.low, better.high) == tuple(map(Decimal, ("0.2", "0.7", "0.3", "0.8")))


def textbook_m(gap, n):
    return min(n // 2, max(1, math.ceil(4 / gap**2 * math.log(n * gap**2 / 4))))


def tuned(factory, choose_m=textbook_m):
    return lambda k, gap, n, seed: factory(k, choose_m(gap, n), n, seed)


@pytest.mark.parametrize(
    ("name", "choose_m", "arms"),
    [("BlocksAndLastTie", textbook_m, 2), ("Textbook", lambda gap, n: n // 2, 2), ("OrderCarriesOver", textbook_m, 3)],
)
def test_a_valid_policy_may_pick_any_m(monkeypatch, name, choose_m, arms):
    monkeypatch.setattr(policies, "OTHER_TUNINGS", policies.OTHER_TUNINGS[:-1])
    result = audit_tuned(tuned(VALID[name], choose_m), arms=arms, runs=100, timeout=600)
    assert result.findings == ()
    assert f"m={choose_m(1, 50 * arms)} at gap=1, n={50 * arms}" in result.notes[0]


@pytest.mark.parametrize("name", ["KeepsLearning", "TwoFaults", "NeverTriesTheLastArm", "Median", "RedrawsTies"])
def test_faults_of_a_policy_that_picks_its_own_m(name):
    factory, expected = FAULTY[name]
    assert set(kinds(audit_tuned(tuned(factory)))) == expected


def test_a_tuned_factory_in_the_plain_audit_is_told_of_the_other():
    assert "--tuned" in audit(tuned(VALID["Textbook"])).notes[-1]


def test_a_policy_is_held_to_its_declared_m():
    rounds_down = tuned(VALID["Textbook"], lambda gap, n: textbook_m(gap, n) - 1)
    assert kinds(audit_tuned(rounds_down, explore=textbook_m)) == ["explores-too-little"]


@pytest.mark.parametrize(
    ("factory", "options", "cause"),
    [
        (3, {}, "expected a function"),
        (lambda k, m: None, {}, r"cannot be called as factory\(k, m, n, seed\)"),
        (Textbook, {}, r"must return the functions \(choose, observe\)"),
        (lambda k, m, n, seed: (0, print), {}, "must return the functions"),
        (VALID["Textbook"], {"reward_range": (1, 0)}, "the lower first"),
        (VALID["Textbook"], {"reward_range": 1}, "two numbers"),
        (VALID["Textbook"], {"reward_range": (0, math.nan)}, "finite"),
        (VALID["Textbook"], {"reward_range": (0, 5), "binary": True}, "no other reward range"),
        (VALID["Textbook"], {"runs": 10**9}, "past the limit"),
        (VALID["Textbook"], {"timeout": 0}, "timeout must be above 0"),
        (VALID["Textbook"], {"false_alarm_rate": 1}, "less than 1"),
    ],
)
def test_bad_arguments(factory, options, cause):
    with pytest.raises(InputError, match=cause):
        audit(factory, **options)
