"""Tests and intervals that hold at every sample size: none rests on a normal approximation."""

import math
from bisect import bisect_left
from decimal import Decimal
from fractions import Fraction
from statistics import NormalDist
from typing import SupportsFloat

import numpy as np
from flint import arb

from etc_sim.support.balls import precision
from etc_sim.support.inputs import InputError, checked_rate, checked_runs, whole_number

Probability = float | Fraction | Decimal


def p_value(successes: int, runs: int, probability: Probability) -> float:
    """The exact two-sided binomial test: twice the smaller tail. It is at most α with probability at most α."""
    successes, runs = _checked_counts(successes, runs)
    log_odds = _log_odds(probability)
    smaller = min(_log_at_least(successes, runs, log_odds), _log_at_least(runs - successes, runs, -log_odds))
    return min(1.0, 2 * math.exp(smaller))


def agrees(successes: int, runs: int, probability: Probability, *, false_alarm_rate: float) -> bool:
    """Whether the count passes the two-sided test. If `probability` is right, it fails at most that often."""
    return p_value(successes, runs, probability) > checked_rate(false_alarm_rate)


def interval(successes: int, runs: int, *, false_alarm_rate: float) -> tuple[float, float]:
    """The Clopper-Pearson interval, which misses the true probability at most `false_alarm_rate` of the time."""
    successes, runs = _checked_counts(successes, runs)
    each_side = checked_rate(false_alarm_rate) / 2
    return (
        _logistic(_least_log_odds(successes, runs, each_side)),
        _logistic(-_least_log_odds(runs - successes, runs, each_side)),
    )


def accepted_counts(runs: int, probability: Probability, *, false_alarm_rate: float) -> range:
    """The counts with which `agrees` is true."""
    _, runs = _checked_counts(0, runs)
    log_odds, each_side = _log_odds(probability), checked_rate(false_alarm_rate) / 2
    return range(runs - _most_accepted(runs, -log_odds, each_side), _most_accepted(runs, log_odds, each_side) + 1)


def detectable_deviation(
    runs: int, probability: Probability, *, false_alarm_rate: float, miss_rate: float | None = None
) -> float:
    """The least d such that `agrees` catches any true probability further than d from `probability`.

    It may still miss one at `miss_rate`, which by default is the false-alarm rate.
    """
    accepted = accepted_counts(runs, probability, false_alarm_rate=false_alarm_rate)
    miss = checked_rate(false_alarm_rate if miss_rate is None else miss_rate, "miss_rate")
    lowest = _logistic(_least_log_odds(accepted[0], runs, miss))
    highest = _logistic(-_least_log_odds(runs - accepted[-1], runs, miss))
    return max(float(probability) - lowest, highest - float(probability))


def bounded_mean_interval(
    total: Fraction, squares: Fraction, runs: int, *, false_alarm_rate: float
) -> tuple[float, float]:
    """An interval for the mean of a variable in [0, 1], from the sum of its samples and of their squares.

    This is the empirical Bernstein bound (Maurer and Pontil 2009, Theorem 4), applied to each side.
    """
    log_term = math.log(4 / checked_rate(false_alarm_rate))
    if runs < 2:
        return 0.0, 1.0
    mean = total / runs
    variance = max(Fraction(0), squares - total * mean) / (runs - 1)
    radius = math.sqrt(2 * variance * log_term / runs) + 7 * log_term / (3 * (runs - 1))
    return max(0.0, mean - radius), min(1.0, mean + radius)


def _checked_counts(successes: int, runs: int) -> tuple[int, int]:
    runs = checked_runs(runs)
    return whole_number(successes, "successes", least=0, most=runs), runs


def _log_odds(probability: Probability) -> float:
    """log(p/(1 − p)), which unlike a float p keeps its accuracy at both ends."""
    if math.isnan(probability) or not 0 <= probability <= 1:
        raise InputError(f"a probability lies in [0, 1], unlike {probability}")
    return _log(probability) - _log(1 - probability)


def _log(number: SupportsFloat) -> float:
    return math.log(number) if float(number) else -math.inf


def _logistic(log_odds: float) -> float:
    return math.exp(-np.logaddexp(0, -log_odds))


def _log_mass(successes: int, runs: int, log_odds: float) -> float:
    # The terms are of size runs·log(runs) and nearly cancel, which floats cannot bear.
    with precision(30):
        ways = arb(runs + 1).lgamma() - arb(successes + 1).lgamma() - arb(runs - successes + 1).lgamma()
        return float(ways + successes * arb(log_odds) - runs * arb(log_odds).exp().log1p())


def _log_at_least(successes: int, runs: int, log_odds: float) -> float:
    """log P(S ≥ successes)."""
    if successes <= 0 or successes > runs or math.isinf(log_odds):
        return 0.0 if successes <= (runs if log_odds > 0 else 0) else -math.inf
    if log_odds > math.log(successes + 1) - _log(runs - successes + 1):  # The sum must start where the masses fall.
        return math.log1p(-math.exp(_log_at_least(runs - successes + 1, runs, -log_odds)))
    total, last, first, size = 1.0, 1.0, successes, 256
    while first < runs and last > 1e-20:
        counts = np.arange(first, min(first + size, runs), dtype=np.float64)
        masses = last * np.cumprod(math.exp(log_odds) * (runs - counts) / (counts + 1))
        total, last, first, size = total + masses.sum(), masses[-1], first + size, min(2 * size, 2**16)
    return _log_mass(successes, runs, log_odds) + math.log(total)


def _least_log_odds(successes: int, runs: int, tail: float) -> float:
    """The log-odds at which P(S ≥ successes) = tail.

    The log of that probability is concave in the log-odds, so Newton's steps never end above the root: they err wide.
    """
    if successes == 0:
        return -math.inf
    failures = runs + 1 - successes
    # The normal approximation only chooses where to start.
    log_odds = math.log(successes / failures) + NormalDist().inv_cdf(tail) * math.sqrt(1 / successes + 1 / failures)
    while True:
        log_tail = _log_at_least(successes, runs, log_odds)
        slope = successes * _logistic(-log_odds) * math.exp(_log_mass(successes, runs, log_odds) - log_tail)
        step = (math.log(tail) - log_tail) / slope
        log_odds += step
        if abs(step) < 1e-11:
            return log_odds


def _most_accepted(runs: int, log_odds: float, tail: float) -> int:
    """The greatest count s with P(S ≥ s) > tail."""
    return bisect_left(range(1, runs + 1), True, key=lambda s: _log_at_least(s, runs, log_odds) <= math.log(tail))
