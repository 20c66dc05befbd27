"""Instances on which a test can see something.

Hypothesis chooses the instance and never the rewards: its choices are not random in the sense that a test needs.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from hypothesis import strategies as st

from etc_sim import Bandit, Experiment, InputError
from etc_sim.support.inputs import MAX_ARMS, MAX_HORIZON, Number, checked_count, exact_number, one_of, whole_number

LAWS: tuple[Literal["gaussian", "bernoulli"], ...] = ("gaussian", "bernoulli")

LEVELS = 64
"""How many values a range on a log scale is cut into."""

GREATEST_BERNOULLI_GAP = Fraction(9, 10)


def bandits(
    *,
    rewards: str = "gaussian",
    arms: int | tuple[int, int] = (2, 5),
    sigma: Number = 1,
    explore: int = 16,
    signal: tuple[Number, Number] = (1, 16),
) -> st.SearchStrategy[Bandit]:
    """Bandits whose best arm, in any place, is in doubt after `explore` pulls: each mΔ²/σ² is near the `signal` range.

    `arms` is a number of arms, or the least and the most. Bernoulli arms have σ = 1/2 and take no `sigma`.
    """
    law = one_of(rewards, "rewards", LAWS)
    if law == "bernoulli" and exact_number(sigma, "sigma") not in (1, Fraction(1, 2)):
        raise InputError("Bernoulli arms have σ = 1/2, and take no other sigma")
    scale = Bandit(law, (Fraction(0),), exact_number(sigma, "sigma")).sigma
    pulls = checked_count(explore, "explore")
    gap = _log_scale(*_signal_range(signal)).map(lambda level: scale * _two_digits(math.sqrt(level / pulls)))
    fewest, most = _arms_range(arms)

    @st.composite
    def bandit(draw: st.DrawFn) -> Bandit:
        gaps = [Fraction(0), *(draw(gap) for _ in range(draw(st.integers(fewest, most)) - 1))]
        if law == "gaussian":
            best = scale * draw(st.integers(-3, 3))
        else:
            gaps = [min(each, GREATEST_BERNOULLI_GAP) for each in gaps]
            best = max(gaps) + (1 - max(gaps)) * Fraction(5 + draw(st.integers(-4, 4)), 10)
        return Bandit(law, tuple(best - each for each in draw(st.permutations(gaps))), scale)

    return bandit()


def horizons(bandit: Bandit) -> st.SearchStrategy[int]:
    """Horizons with nΔ²/σ² from 1 to 10,000 for the least gap, which spans the worst case of a tuned m."""
    gap = min((gap for gap in bandit.gaps if gap), default=bandit.sigma)
    unit = (bandit.sigma / gap) ** 2
    return _log_scale(1, 10_000).map(lambda level: min(max(bandit.k, round(unit * Fraction(level))), MAX_HORIZON))


def experiments(
    *,
    rewards: str = "gaussian",
    arms: int | tuple[int, int] = (2, 5),
    sigma: Number = 1,
    signal: tuple[Number, Number] = (1, 16),
    max_explore: int = 100,
    max_horizon: int = 10_000,
) -> st.SearchStrategy[Experiment]:
    """A bandit as `bandits` draws it, with its m and a horizon above mk. A failure shrinks towards k = 2 and m = 1."""
    bandits(rewards=rewards, arms=arms, sigma=sigma, signal=signal)  # Refuse bad arguments now, not at the first draw.
    most_arms = _arms_range(arms)[1]
    longest = whole_number(max_horizon, "max_horizon", least=most_arms + 1, most=MAX_HORIZON)
    most_pulls = min(checked_count(max_explore, "max_explore"), (longest - 1) // most_arms)

    @st.composite
    def experiment(draw: st.DrawFn) -> Experiment:
        explore = draw(_whole_log_scale(most_pulls))
        bandit = draw(bandits(rewards=rewards, arms=arms, sigma=sigma, explore=explore, signal=signal))
        budget = bandit.k * explore
        return Experiment(bandit, budget + draw(_whole_log_scale(longest - budget)), explore)

    return experiment()


def _log_scale(low: float, high: float) -> st.SearchStrategy[float]:
    return st.integers(0, LEVELS).map(lambda level: float(low * (high / low) ** (level / LEVELS)))


def _whole_log_scale(most: int) -> st.SearchStrategy[int]:
    return _log_scale(1, most).map(lambda value: min(round(value), most))


def _two_digits(value: float) -> Fraction:
    return Fraction(f"{value:.1e}")


def _pair(value: object, name: str) -> Sequence[object]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InputError(f"{name} must be a pair, the least and the most, not {value!r}")
    return value


def _arms_range(arms: object) -> tuple[int, int]:
    least, most = _pair(arms, "arms") if isinstance(arms, tuple | list) else (arms, arms)
    fewest = whole_number(least, "arms", least=2, most=MAX_ARMS)
    return fewest, whole_number(most, "the most arms", least=fewest, most=MAX_ARMS)


def _signal_range(signal: object) -> tuple[float, float]:
    low, high = (float(exact_number(end, "signal")) for end in _pair(signal, "signal"))
    if not 0 < low <= high:
        raise InputError(f"signal must be two positive numbers, the lower first, not {signal}")
    return low, high
