"""The check that passes the simulator must fail it once a bug is planted in it."""

import math
from statistics import NormalDist

import pytest

from etc_sim import Bandit, exact, simulate
from etc_sim.simulation import commits, draws, statistics
from tests.simulation.budget import RATE, counts_agree, rate

RUNS, EXPLORE = 400_000, 4
GAUSSIAN, BERNOULLI = Bandit.gaussian("0,-1"), Bandit.bernoulli("0.6,0.5")


def wrong_commit(pulls, variance_of_difference):
    return NormalDist().cdf(-math.sqrt(pulls / variance_of_difference))


def with_noise(change):
    """Plant a bug in the Gaussian noise: `change(noise, noise of arm 0)` replaces it."""

    def plant(monkeypatch):
        fill = draws.RewardSums.fill

        def faulty(sums, rng, out):
            fill(sums, rng, out)
            noise = out + sums.lags
            for arm, lag in enumerate(sums.lags):
                out[arm] = change(noise[arm], noise[0] if arm else None) - lag

        monkeypatch.setattr(draws.RewardSums, "fill", faulty)

    return plant


def one_sample_short(monkeypatch):
    monkeypatch.setattr(commits, "RewardSums", lambda b, pulls, engine: draws.RewardSums(b, pulls - 1, engine))


def argmin(monkeypatch):
    count = commits.count_winners
    monkeypatch.setattr(commits, "count_winners", lambda scores, *rest: count(-scores, *rest))


def biased_ties(monkeypatch):
    count = commits.count_winners
    monkeypatch.setattr(commits, "count_winners", lambda scores, slack, _, rng: count(scores, slack, "first", rng))


def correlate(noise, first):
    return noise if first is None else 0.2 * first + math.sqrt(0.96) * noise


# Each with the chance that the faulty simulator commits to arm 1.
BUGS = {
    "m - 1 samples": (GAUSSIAN, one_sample_short, wrong_commit(3, 2)),
    "variance 10% high": (GAUSSIAN, with_noise(lambda noise, _: noise * math.sqrt(1.1)), wrong_commit(4, 2.2)),
    "variance 10% low": (GAUSSIAN, with_noise(lambda noise, _: noise * math.sqrt(0.9)), wrong_commit(4, 1.8)),
    "no noise": (GAUSSIAN, with_noise(lambda noise, _: 0), 0),
    "correlated arms": (GAUSSIAN, with_noise(correlate), wrong_commit(4, 1.6)),
    "argmin": (GAUSSIAN, argmin, 1 - wrong_commit(4, 2)),
    "biased ties": (
        BERNOULLI,
        biased_ties,
        float(exact(BERNOULLI, 100, EXPLORE, ties="first").commit_probabilities[1]),
    ),
}


@pytest.mark.parametrize("engine", ["means", "rewards"])
@pytest.mark.parametrize("bug", BUGS)
def test_the_bug_is_caught(bug, engine, monkeypatch):
    bandit, plant, faulty_chance = BUGS[bug]
    truth = exact(bandit, 100, EXPLORE).commit_probabilities

    def counts():
        return simulate(bandit, 100, EXPLORE, runs=RUNS, engine=engine, workers=1).commit_counts

    assert counts_agree(counts(), truth)
    plant(monkeypatch)
    faulty = counts()
    assert counts_agree(faulty, [1 - faulty_chance, faulty_chance]), "the bug is not the one meant"
    # A miss would fail this test by chance too, so it is paid for from the budget.
    smallest = statistics.detectable_deviation(RUNS, truth[1], false_alarm_rate=RATE, miss_rate=rate())
    assert abs(faulty_chance - float(truth[1])) > smallest
    assert not counts_agree(faulty, truth)
