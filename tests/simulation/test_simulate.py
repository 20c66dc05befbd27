import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from etc_sim import ETC, Bandit, InputError, exact, simulate, simulate_policy
from etc_sim.exact_values import binomial
from etc_sim.simulation import float_binomial, statistics
from etc_sim.simulation.draws import coin_flips
from etc_sim.support.balls import certified, precision
from tests.cases import load
from tests.simulation.bandits import case_name, from_case
from tests.simulation.budget import counts_agree, rate


def literal_commit_counts(bandit, explore, ties, runs):
    """With one round after the exploration, an arm's extra pulls count the commits to it."""
    result = simulate_policy(bandit, explore * bandit.k + 1, ETC(explore, ties=ties), runs=runs)
    return [round((pulls - explore) * runs) for pulls in result.pulls]


@pytest.mark.parametrize("engine", ["means", "rewards"])
@pytest.mark.parametrize("case", load("regret"), ids=case_name)
def test_engines_agree_with_the_labelled_cases(case, engine):
    bandit, explore, ties = from_case(case), case["explore"], case.get("ties", "random")
    runs = 200_000 if engine == "means" else min(200_000, 5_000_000 // (explore * bandit.k))
    result = simulate(bandit, case["horizon"], explore, runs=runs, ties=ties, engine=engine, false_alarm_rate=rate())
    assert sum(result.commit_counts) == result.runs == runs
    assert counts_agree(result.commit_counts, map(Fraction, case["commit_probabilities"]))
    assert result.low <= Fraction(case["exact"]) <= result.high
    assert result.low <= result.mean <= result.high


@pytest.mark.parametrize("ties", ["random", "first"])
@pytest.mark.parametrize(
    "bandit", [Bandit.gaussian("5,6,4", 2), Bandit.bernoulli("0.7,0.8,0.7,0"), Bandit.bernoulli("1,0.9,1")], ids=str
)
def test_the_literal_policy_and_both_engines_share_one_law(bandit, ties):
    truth = exact(bandit, 100, 3, ties=ties).commit_probabilities
    assert counts_agree(literal_commit_counts(bandit, 3, ties, 50_000), truth)
    for engine in ("means", "rewards"):
        assert counts_agree(simulate(bandit, 100, 3, ties=ties, engine=engine).commit_counts, truth)


@pytest.mark.parametrize("bandit", [Bandit.gaussian("0,-0.004"), Bandit.bernoulli("0.5,0.499")], ids=str)
def test_an_exploration_longer_than_a_block(bandit):
    explore = 70_001 if bandit.rewards == "gaussian" else 140_001
    result = simulate(bandit, 10**6, explore, runs=300, engine="rewards")
    assert counts_agree(result.commit_counts, exact(bandit, 10**6, explore, digits=10).commit_probabilities)


def test_uniform_arms():
    """The difference of two uniform rewards is triangular: it passes 1 of its reach of 4 with chance (3/4)²/2."""
    bandit, truth = Bandit.uniform([7, 8], width=4), [Fraction(9, 32), Fraction(23, 32)]
    assert counts_agree(simulate(bandit, 10, 1).commit_counts, truth)
    assert counts_agree(literal_commit_counts(bandit, 1, "random", 50_000), truth)


def test_a_custom_sampler():
    bandit = Bandit.custom([1, 3], lambda rng, arm, size: rng.exponential([1, 3][arm], size))
    truth = [Fraction(5, 32), Fraction(27, 32)]  # The ratio of the first sum to both is Beta(2, 2).
    assert counts_agree(simulate(bandit, 10, 2).commit_counts, truth)
    assert counts_agree(literal_commit_counts(bandit, 2, "random", 50_000), truth)


def test_rounding_does_not_break_the_ties_of_decimal_rewards():
    bandit = Bandit.custom([0.4, 0.4], lambda rng, arm, size: rng.choice([0.1, 0.7], size))
    truth = exact(Bandit.bernoulli("0.5,0.5"), 20, 7, ties="first").commit_probabilities
    assert counts_agree(simulate(bandit, 20, 7, ties="first").commit_counts, truth)
    assert counts_agree(literal_commit_counts(bandit, 7, "first", 50_000), truth)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [(lambda rng, arm, size: 1.0, "must return"), (lambda rng, arm, size: [math.nan] * size, "nan or infinite")],
)
def test_a_broken_sampler_is_named(sampler, message):
    with pytest.raises(InputError, match=message):
        simulate(Bandit.custom([0, 1], sampler), 10, 2, runs=10)


@pytest.mark.parametrize("p", [0, 1e-4, 1 / 256, 0.3, 0.5])
def test_coin_flips_are_fair_beyond_their_first_byte(p):
    flips = coin_flips(p, 20_000_001, np.random.default_rng(0))
    assert statistics.agrees(np.count_nonzero(flips), len(flips), p, false_alarm_rate=rate())


@pytest.mark.parametrize(("trials", "p"), [(1, "1/2"), (5, "0"), (7, "1e-6"), (231, "0.3"), (200_000, "1/2")])
def test_tabled_binomials_have_the_exact_tails(trials, p):
    p, counts = Fraction(p), np.empty(2_000_001)
    float_binomial.draw(trials, p, np.random.default_rng(0), counts)
    for deviations in (-4.3, -2, -0.5, 0, 0.5, 2, 4.3):
        least = math.ceil(trials * p + deviations * math.sqrt(trials * p * (1 - p)))
        with precision(20, 40):
            chance = certified(binomial.at_least(trials, p, least, 20), 20)
        assert statistics.agrees(np.count_nonzero(counts >= least), len(counts), chance, false_alarm_rate=rate())


@pytest.mark.parametrize("engine", ["means", "rewards"])
def test_floats_do_not_blur_extreme_means(engine):
    def counts(means, sigma=1):
        return simulate(Bandit.gaussian(means, sigma), 10, 2, runs=1000, engine=engine).commit_counts

    assert counts([10**20, 10**20 + 1]) == counts([0, 1]) == counts("0,1e-350", "1e-350")
    assert counts("-1e100,1e100", "1e-400") == (0, 1000)


def test_a_chance_below_a_floats_epsilon_among_too_many_arms_for_tables():
    bandit = Bandit.bernoulli([0] + ["5e-17"] * 100)
    result = simulate(bandit, 10**18, 10**12, ties="first", false_alarm_rate=rate())
    assert result.low < 49.7456 < result.high


def test_a_huge_exploration_costs_the_means_engine_nothing():
    for bandit, explore in [
        (Bandit.gaussian("0,-1e-8"), 10**16),
        (Bandit.bernoulli("1e-12,3e-12"), 10**12),
        (Bandit.bernoulli("0.5,0.501"), 250_000),
    ]:
        truth = exact(bandit, 10**18, explore).commit_probabilities
        assert counts_agree(simulate(bandit, 10**18, explore).commit_counts, truth)


def test_the_interval_is_honest_when_no_run_goes_wrong():
    bandit = Bandit.gaussian("0,-1")
    result = simulate(bandit, 10**12, 110, runs=100, false_alarm_rate=rate())
    assert result.mean < exact(bandit, 10**12, 110).regret < result.high


def test_a_regret_too_small_for_a_float_is_still_inside_the_interval():
    bandit = Bandit.gaussian("0,1e-400")
    result = simulate(bandit, 10, 1, runs=10)
    assert result.low <= exact(bandit, 10, 1).regret <= result.high


def test_no_gap_means_no_regret():
    for means in ([1], [2, 2, 2]):
        result = simulate(Bandit.gaussian(means), 10, 2, runs=100)
        assert (result.low, result.mean, result.high) == (0, 0, 0)


@pytest.mark.parametrize(("explore", "runs", "engine"), [(10, 5_000_000, "means"), (5_000_000, 1, "rewards")])
def test_memory_is_flat(explore, runs, engine):
    tracemalloc.start()
    try:
        simulate(Bandit.gaussian("0,1"), 10**9, explore, runs=runs, engine=engine, workers=1)
        assert tracemalloc.get_traced_memory()[1] < 8e6  # All the draws at once would take ten times that.
    finally:
        tracemalloc.stop()
