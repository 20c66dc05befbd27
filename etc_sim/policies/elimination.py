"""Successive elimination, and its case of two arms: ETC that decides for itself when to commit."""

from dataclasses import dataclass
from math import inf, log, sqrt

from etc_sim.policies.built_in import ForSubgaussian
from etc_sim.policies.rules import STAY, Run, compilable
from etc_sim.support.inputs import InputError, exact_number


@compilable
def elimination(run: Run, sigma: float, level: float) -> int:
    dropped, following = run.notes, _next_live(run, run.last + 1) if run.t > 1 else 0
    if following < run.k:
        return following
    # A sweep has ended, so all live arms have as many pulls as the last one.
    best, worst, margin = -inf, inf, sigma * sqrt(4 * level / run.pulls[run.last])
    for arm in range(run.k):
        if not dropped[arm]:
            best, worst = max(best, run.means[arm]), min(worst, run.means[arm])
    if best - worst > margin:
        for arm in range(run.k):
            if best - run.means[arm] > margin:
                dropped[arm] = True
    first = _next_live(run, 0)
    return STAY if first == run.last else first


@compilable
def _next_live(run: Run, arm: int) -> int:
    """The first from `arm` on, or k if there is none."""
    while arm < run.k and run.notes[arm]:
        arm += 1
    return arm


@dataclass(frozen=True, kw_only=True)
class Elimination(ForSubgaussian):
    """The live arms in turn. After each sweep, drop those whose mean is more than σ·√(4·level/pulls) behind the best.

    The level is log(k·horizon²) unless given.
    """

    level: float | None = None

    _rule, _COSTS = elimination, (10, 0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.level is not None:
            if (level := exact_number(self.level, "level")) < 0:
                raise InputError(f"level must be at least 0, not {self.level}")
            object.__setattr__(self, "level", float(level))

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        return self.sigma, log(k * horizon**2) if self.level is None else self.level


class AdaptiveETC(ForSubgaussian):
    """Two arms in turn, until their means are more than σ·√(4·log(horizon)/pulls) apart. Then the better for good."""

    _rule, _COSTS = elimination, (10, 0)

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        if k != 2:
            raise InputError(f"adaptive ETC needs two arms, not {k}: elimination takes any number")
        return self.sigma, log(horizon)
