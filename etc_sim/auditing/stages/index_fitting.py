"""Name the fault of an index policy, by finding another index that explains every one of its choices."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from etc_sim.auditing.episodes.indices import INDICES, Index, IndexEpisode
from etc_sim.model.arrays import Floats

Term = Callable[[IndexEpisode, Floats], Floats]
"""A part of an index in each round, given the clock t."""


def _root(level: Callable[[Floats, Floats, int, int], Floats]) -> Term:
    return lambda episode, t: np.sqrt(level(t, episode.divisors, episode.size.horizon, episode.size.arms))


def _stale(episode: IndexEpisode, t: Floats) -> Floats:
    """The clock as it stood after each arm's latest pull."""
    stamps = np.roll(episode.chosen, 1, axis=0) * t
    return np.maximum(np.maximum.accumulate(stamps), 1)


# A constant under a root is the square of the bonus's weight.
BONUSES: dict[str, Term] = {
    **{index.formula: _root(index.level) for index in INDICES.values()},
    "√({}·log s/t)": _root(lambda t, s, n, k: np.log(s) / t),
    "√({}·log s/s)": _root(lambda t, s, n, k: np.log(s) / s),
    "√({}·log t/(s + 1))": _root(lambda t, s, n, k: np.log(t) / (s + 1)),
    "√({}·log n/(s + 1))": _root(lambda t, s, n, k: np.log(n) / (s + 1)),
    "√({}·log(t + 1)/s)": _root(lambda t, s, n, k: np.log(t + 1) / s),
    "√({}·t/s)": _root(lambda t, s, n, k: t / s),
    "√({}/s)": _root(lambda t, s, n, k: 1 / s),
    "√({}·log t)/s": _root(lambda t, s, n, k: np.log(t) / s**2),
    "√({}·log⁺(n/s)/s)": _root(lambda t, s, n, k: np.log(np.maximum(1, n / s)) / s),
    "√({}·log⁺(t/(ks))/s)": _root(lambda t, s, n, k: np.log(np.maximum(1, t / (k * s))) / s),
    "√({}·log t/s) with t as it was at the arm's last pull": lambda e, t: np.sqrt(np.log(_stale(e, t)) / e.divisors),
    "{}·log t/s": lambda episode, t: np.log(t) / episode.divisors,
    "{}·log n/s": lambda episode, t: math.log(episode.size.horizon) / episode.divisors,
}

STATISTICS: dict[str, Term] = {
    "the total of the rewards": lambda episode, t: episode.means * episode.pulls,
    "minus the mean": lambda episode, t: -episode.means,
    "total/(s + 1)": lambda episode, t: episode.means * episode.pulls / (episode.pulls + 1),
}


def _mean(episode: IndexEpisode, t: Floats) -> Floats:
    return episode.means


@dataclass(frozen=True)
class Weights:
    """The w for which statistic + w·bonus explains the play."""

    low: float
    high: float

    def __contains__(self, weight: float) -> bool:
        return self.low <= weight <= self.high

    @property
    def pinned(self) -> bool:
        return self.high <= 1.02 * self.low


def _simplest(weights: Weights, powers: Sequence[int]) -> float:
    """The weight that has the fewest digits as its author may have typed it: as one of these powers."""
    middle = (weights.low + weights.high) / 2
    rounded = (float(f"{middle**power:.{digits}g}") ** (1 / power) for digits in range(1, 10) for power in powers)
    return next((weight for weight in rounded if weight in weights), middle)


def _weights(episodes: Sequence[IndexEpisode], statistic: Term, bonus: Term) -> Iterator[Weights]:
    """By each valid clock that leaves any. A choice bounds w from one side for each arm that it passes over."""
    for lag in (1, 0):
        low, high = 0.0, math.inf
        for episode in episodes:
            t = np.maximum(episode.turns - lag, 1)
            values, widths, slack = statistic(episode, t), bonus(episode, t), episode.allowances
            leads = ((values + slack)[episode.chosen][:, None] - (values - slack))[episode.opened]
            gains = (widths[episode.chosen][:, None] - widths)[episode.opened]
            low = max(low, (-leads[gains > 0] / gains[gains > 0]).max(initial=0))
            high = min(high, (-leads[gains < 0] / gains[gains < 0]).min(initial=math.inf))
            if low > high or (leads[gains == 0] < 0).any():
                break
        else:
            yield Weights(low, high)


def _shown(constant: float, unlike: float) -> str:
    """To two decimals or two digits, or as many more as tell it from the right one."""
    least = max(2, 1 - math.floor(math.log10(constant)))
    places = next((each for each in range(least, least + 4) if round(constant, each) != round(unlike, each)), least)
    return f"{round(constant, places):.10g}"


def diagnose(episodes: Sequence[IndexEpisode], name: str) -> tuple[str, str] | None:
    """The kind of fault and its explanation, if the policy errs again and again and one other index fits it all."""
    if sum(episode.symptom is not None for episode in episodes) < 3:
        return None
    index = episodes[0].index
    own = BONUSES[index.formula]
    if any(0 in weights for weights in _weights(episodes, _mean, own)):
        return "wrong-bonus", f"It always plays the greatest mean, with no sign of the bonus {index} of {name}."
    fits: list[tuple[str, str] | None] = []
    for formula, bonus in BONUSES.items():
        if fitting := list(_weights(episodes, _mean, bonus)):
            # A form whose constant is left loose cannot be named, but it is a rival to those that can.
            fits.append(next((_other_bonus(formula, each, index, name) for each in fitting if each.pinned), None))
            if bonus is own and fits[-1]:
                return fits[-1]
    for words, statistic in STATISTICS.items():
        if any(math.sqrt(index.factor) in weights for weights in _weights(episodes, statistic, own)):
            fits.append(("wrong-statistic", f"Its play fits an index with {words} in place of the mean."))
    return fits[0] if len(fits) == 1 else None


def _other_bonus(formula: str, weights: Weights, index: Index, name: str) -> tuple[str, str]:
    power = 2 if formula.startswith("√") else 1
    constant = index.factor if index.factor ** (1 / power) in weights else _simplest(weights, (power, 1)) ** power
    lead = "By every choice that it made, its bonus is"
    if formula != index.formula:
        return "wrong-bonus", f"{lead} {formula.format(_shown(constant, 0))}, where {name} has {index}."
    cause = ""
    for base in (2, 10):
        if math.sqrt(index.factor / math.log(base)) in weights:
            constant, cause = index.factor / math.log(base), f"a logarithm to base {base} or "
    # With fewer digits, a policy that has just this constant would fail at this σ.
    cause += f"σ = {math.sqrt(constant / index.constant):.6g}"
    story = f"{lead} {formula.format(_shown(constant, index.factor))}, where {name} has {index.factor:g}."
    return "wrong-constant", f"{story} That is what {cause} would give."
