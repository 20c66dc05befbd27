import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etc_sim import InputError
from etc_sim.simulation import statistics
from tests.simulation.oracles import binomial_masses

RATES = st.sampled_from([0.9, 0.05, 1e-3, 1e-10, 1e-20])
CHANCES = st.fractions(0, 1, max_denominator=100)


@given(st.integers(1, 60), CHANCES, st.data())
def test_p_values_are_the_exact_tails(runs, p, data):
    successes, masses = data.draw(st.integers(0, runs)), binomial_masses(runs, p)
    truth = min(1, 2 * sum(masses[successes:]), 2 * sum(masses[: successes + 1]))
    assert statistics.p_value(successes, runs, p) == pytest.approx(float(truth), rel=1e-10, abs=0)


@given(st.integers(1, 60), CHANCES, RATES)
def test_false_alarms_are_no_more_frequent_than_stated(runs, p, rate):
    accepted = statistics.accepted_counts(runs, p, false_alarm_rate=rate)
    assert sum(mass for s, mass in enumerate(binomial_masses(runs, p)) if s not in accepted) <= rate * (1 + 1e-9)


@given(st.integers(1, 60), RATES, st.data())
def test_each_end_of_an_interval_leaves_half_the_rate(runs, rate, data):
    successes = data.draw(st.integers(1, runs))
    low, _ = statistics.interval(successes, runs, false_alarm_rate=rate)
    _, high = statistics.interval(runs - successes, runs, false_alarm_rate=rate)
    assert float(sum(binomial_masses(runs, Fraction(low))[successes:])) == pytest.approx(rate / 2, rel=1e-8, abs=0)
    assert high == pytest.approx(1 - low)


def test_a_tiny_rate_still_rejects():
    accepted = statistics.accepted_counts(1000, 0.5, false_alarm_rate=1e-20)
    assert accepted == range(353, 648)
    assert [statistics.agrees(s, 1000, 0.5, false_alarm_rate=1e-20) for s in (352, 353, 647, 648)] == [0, 1, 1, 0]


def test_huge_counts_approach_the_normal_interval():
    low, high = statistics.interval(3 * 10**11, 10**12, false_alarm_rate=0.05)
    assert (high - low) / 2 == pytest.approx(1.959964 * math.sqrt(0.21 / 10**12), rel=1e-5)


def test_probabilities_next_to_0_and_1_keep_their_accuracy():
    tiny = Decimal("1e-25")
    assert statistics.p_value(1, 100, tiny) == pytest.approx(2e-23, rel=1e-9, abs=0)
    assert statistics.p_value(99, 100, 1 - Fraction(tiny)) == pytest.approx(2e-23, rel=1e-9, abs=0)
    assert statistics.p_value(0, 100, Decimal("1e-1000")) == 1


def test_the_detectable_deviation_is_caught_and_a_smaller_one_is_not():
    runs, p, rate = 300, 0.3, 1e-6
    accepted = statistics.accepted_counts(runs, p, false_alarm_rate=rate)
    deviation = statistics.detectable_deviation(runs, p, false_alarm_rate=rate, miss_rate=0.01)

    def missed(truth):
        return sum(binomial_masses(runs, truth)[accepted.start : accepted.stop])

    assert max(missed(p + deviation), missed(p - deviation)) <= 0.01 * (1 + 1e-6)
    assert max(missed(p + 0.98 * deviation), missed(p - 0.98 * deviation)) > 0.01


@pytest.mark.parametrize("p", [0.001, 0.02, 0.5])
def test_the_bounded_mean_interval_covers(p):
    runs, missed = 500, 0
    for hits, mass in enumerate(binomial_masses(runs, p)):
        low, high = statistics.bounded_mean_interval(Fraction(hits), Fraction(hits), runs, false_alarm_rate=1e-4)
        missed += mass * (not low <= p <= high)
        assert high - low < 0.31
    assert missed <= 1e-4


@pytest.mark.parametrize("arguments", [(1, 10, math.nan), (1, 10, 1.5), (11, 10, 0.5), (-1, 10, 0.5), (0, 0, 0.5)])
def test_nonsense_is_refused_rather_than_passed(arguments):
    with pytest.raises(InputError):
        statistics.agrees(*arguments, false_alarm_rate=0.01)
