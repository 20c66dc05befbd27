from fractions import Fraction
from itertools import pairwise

import pytest
from flint import arb
from hypothesis import example, given, settings
from hypothesis import strategies as st

from etc_sim import Bandit, best_explore, exact
from etc_sim.exact_values.regret import enclose
from etc_sim.support.balls import ball, precision
from etc_sim.tuning import integer_minimum
from etc_sim.tuning.screening import Screener

TIES = st.sampled_from(["random", "first"])
MEANS = st.lists(st.fractions(0, 1, max_denominator=12), min_size=2, max_size=4)


def scan(bandit, horizon, ties="random", digits=20):
    return [exact(bandit, horizon, m, ties=ties, digits=digits).regret for m in range(1, horizon // bandit.k + 1)]


def commit_gap(bandit, explore, ties):
    chances = enclose(bandit, 10**9, explore, ties=ties, digits=30).commit_probabilities
    return sum(ball(gap) * chance for gap, chance in zip(bandit.gaps, chances, strict=True))


@settings(max_examples=30)
@given(st.sampled_from([Bandit.gaussian, Bandit.bernoulli, Bandit.bernoulli]), MEANS, st.integers(4, 90), TIES)
def test_the_search_finds_what_a_scan_finds(law, means, horizon, ties):
    regrets = scan(law(means), horizon, ties)
    assert best_explore(law(means), horizon, ties=ties) == 1 + regrets.index(min(regrets))


@pytest.mark.parametrize(("means", "horizon", "deeper"), [("0.6,0.5", 400, 0), ("0.6,0.5", 700, 1)])
def test_the_deeper_of_two_dips_is_found(means, horizon, deeper):
    regrets = [float("inf"), *scan(Bandit.bernoulli(means), horizon, "first", digits=10)]
    dips = [m for m in range(1, len(regrets) - 1) if regrets[m - 1] > regrets[m] < regrets[m + 1]]
    assert len(dips) == 2
    assert best_explore(Bandit.bernoulli(means), horizon, ties="first") == dips[deeper] == regrets.index(min(regrets))


@pytest.mark.parametrize(
    ("bandit", "horizon", "ties"),
    [
        (Bandit.gaussian("0,-1e-3,-2e-3"), 10**18, "random"),
        (Bandit.gaussian("0,-1e-30,-3e-30"), 200, "random"),
        (Bandit.bernoulli("0.05,0.04,0.03,0.045"), 10**6, "first"),
        (Bandit.bernoulli("0.5,0.49"), 10**12, "random"),
    ],
    ids=str,
)
def test_long_horizons_end_in_a_dip(bandit, horizon, ties):
    best = best_explore(bandit, horizon, ties=ties)
    before, at, after = (exact(bandit, horizon, best + step, ties=ties).regret for step in (-1, 0, 1))
    assert before > at < after


def test_equal_regrets_give_the_smallest_m():
    assert best_explore(Bandit.gaussian("2,2,2"), 10**18) == best_explore(Bandit.bernoulli([1]), 9) == 1
    assert integer_minimum.least_among(lambda m, digits: arb(1) / 3, [5, 2, 9]) == 2


@given(st.lists(st.integers(0, 30), min_size=1, max_size=70))
def test_branch_and_bound_keeps_every_least_value(values):
    found = integer_minimum.contenders(
        lambda m: arb(values[m - 1]), lambda a, b: arb(min(values[a : b - 1])), arb(0), len(values)
    )
    assert sorted(found) == [m for m, value in enumerate(values, 1) if value == min(values)]


@settings(max_examples=25)
@given(MEANS.filter(lambda means: len(set(means)) > 1), st.integers(1, 30) | st.integers(1, 1000))
@example([Fraction(1, 2), 0], 1)
def test_the_float_screen_holds_the_certified_values(means, explore):
    bandit = Bandit.bernoulli(means)
    with precision(30):
        screen = Screener(bandit).screen(explore)
        assert screen.random.contains(commit_gap(bandit, explore, "random"))
        assert screen.first.contains(commit_gap(bandit, explore, "first"))
        for later in (explore, explore + 1, explore + 9):
            assert not commit_gap(bandit, later, "random") - commit_gap(bandit, later, "first") > screen.most_saved


@settings(max_examples=12)
@given(MEANS.filter(lambda means: len(set(means)) > 1), st.integers(1, 40))
def test_the_shapes_that_pruning_relies_on(means, start):
    explores = range(start, start + 3)
    with precision(30):
        gaussian = [commit_gap(Bandit.gaussian(means), m, "random") for m in explores]
        bernoulli = [commit_gap(Bandit.bernoulli(means), m, "random") for m in explores]
        assert not any(later > earlier for gaps in (gaussian, bernoulli) for earlier, later in pairwise(gaps))
        a, b, c = (gap / arb(m) ** ball(Fraction(len(means) - 1, 2)) for gap, m in zip(gaussian, explores, strict=True))
        assert a * c > b * b
        for ties in ("random", "first"):
            a, b, c = (commit_gap(Bandit.bernoulli([min(means), max(means)]), m, ties) for m in explores)
            assert not a + c < 2 * b
