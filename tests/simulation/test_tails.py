import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etc_sim import Bandit, InputError, MeanTail, Misorder
from tests.simulation.budget import rate
from tests.simulation.oracles import binomial_masses, relative_error

CHANCES = st.fractions(0, 1, max_denominator=12)


@given(CHANCES, st.integers(1, 40), CHANCES)
def test_exact_bernoulli_tails_include_their_edge(p, pulls, epsilon):
    masses = {Fraction(s, pulls): mass for s, mass in enumerate(binomial_masses(pulls, p))}
    for side, sign in (("upper", 1), ("lower", -1)):
        truth = sum((mass for mean, mass in masses.items() if sign * (mean - p) >= epsilon), Fraction(0))
        found = MeanTail(Bandit.bernoulli([0, p]), pulls, epsilon, arm=1, side=side).exact()
        assert relative_error(found, truth) < 1e-49


@given(CHANCES, CHANCES, st.integers(1, 10))
def test_a_tie_is_a_misorder(p, q, pulls):
    best, worse = binomial_masses(pulls, max(p, q)), binomial_masses(pulls, min(p, q))
    truth = sum(mass * sum(best[: s + 1]) for s, mass in enumerate(worse))
    assert relative_error(Misorder(Bandit.bernoulli([max(p, q), min(p, q)]), pulls, arm=1).exact(), truth) < 1e-49


def test_exact_gaussian_tails():
    bandit = Bandit.gaussian("1,5,2", 3)
    with mpmath.workdps(70):
        assert relative_error(MeanTail(bandit, 100, 21, side="lower").exact(), mpmath.ncdf(-70)) < 1e-49
        assert relative_error(Misorder(bandit, 50, arm=2).exact(), mpmath.ncdf(-5)) < 1e-49


RARE = [
    MeanTail(Bandit.gaussian([3], 2), 100, "4.26"),
    MeanTail(Bandit.bernoulli([0.3]), 1000, "0.33"),
    Misorder(Bandit.gaussian("-1,0"), 905, arm=0),
    Misorder(Bandit.bernoulli("0.6,0.4"), 5600, arm=1),
]


@pytest.mark.parametrize("event", RARE, ids=str)
def test_one_in_a_googol_to_a_few_percent(event):
    truth, estimate = event.exact(), event.simulate(runs=2_000_000, false_alarm_rate=rate())
    assert truth < 1.1e-100
    assert 0.93 * float(truth) < estimate.low <= truth <= estimate.high < 1.07 * float(truth)


EDGES = [
    MeanTail(Bandit.gaussian([0], 3), 1, 0),
    MeanTail(Bandit.gaussian([0], 3), 9, 8, side="lower"),
    MeanTail(Bandit.bernoulli([0.8]), 20, "0.65", side="lower"),
    MeanTail(Bandit.bernoulli([0.3]), 10, 0),
    MeanTail(Bandit.bernoulli([0.3]), 30, "0.7"),
    MeanTail(Bandit.bernoulli([0.3]), 30, "0.3", side="lower"),
    MeanTail(Bandit.bernoulli([0.3]), 30, "0.71"),
    MeanTail(Bandit.bernoulli(["1e-50"]), 5, "0.1"),
    MeanTail(Bandit.bernoulli([1]), 5, 0),
    Misorder(Bandit.gaussian("1,1,-2", 0.5), 7, arm=2),
    Misorder(Bandit.gaussian("1,1,-2"), 7, arm=1),
    Misorder(Bandit.bernoulli("0.9,0.2"), 25, arm=1),
    Misorder(Bandit.bernoulli("0.5,0.5"), 6, arm=1),
    Misorder(Bandit.bernoulli("1,0.4"), 30, arm=1),
    Misorder(Bandit.bernoulli("0,0.7"), 30, arm=0),
    Misorder(Bandit.bernoulli("1,0"), 3, arm=1),
]


@pytest.mark.parametrize("engine", ["means", "rewards"])
@pytest.mark.parametrize("event", EDGES, ids=str)
def test_simulation_agrees_with_the_exact_value(event, engine):
    truth, estimate = event.exact(), event.simulate(runs=100_000, engine=engine, false_alarm_rate=rate())
    assert estimate.low <= truth <= estimate.high
    assert estimate.high - estimate.low < (0.2 * float(truth) or 0.001)


def test_a_probability_that_floats_cannot_hold_is_refused():
    event = MeanTail(Bandit.gaussian([0]), 1, 50)
    assert math.isclose(event.exact().log10(), -544.966, abs_tol=1e-3)
    with pytest.raises(InputError, match="below the simulation's limit"):
        event.simulate()
