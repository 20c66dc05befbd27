"""What the built-in policies share: each has a rule, and that alone makes it a generator function too."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import count
from typing import ClassVar, TypeGuard

import numpy as np

from etc_sim.model.arrays import Floats
from etc_sim.policies.compiling import run_compiled
from etc_sim.policies.interface import Play
from etc_sim.policies.loops import Runs, one_round
from etc_sim.policies.rules import Rule
from etc_sim.support.inputs import InputError, exact_number


class BuiltIn(ABC):
    _rule: ClassVar[Rule]
    # Rough nanoseconds for a round, and for each arm in it. These size the chunks, so they decide the random streams.
    _COSTS: ClassVar[tuple[int, int]] = (15, 1)

    @abstractmethod
    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        """The rule's arguments after the run. An InputError says why the policy cannot play this game."""

    def _objection(self, rewards: Floats) -> str | None:
        """What the policy needs that these rewards lack."""
        return None

    def _cost(self, k: int, horizon: int) -> int:
        """Rough nanoseconds for a run."""
        return horizon * (self._COSTS[0] + k * self._COSTS[1])

    def __call__(self, k: int, horizon: int, runs: int, rng: np.random.Generator) -> Play:
        settings, state, rewards = self._settings(k, horizon), Runs.fresh(runs, k), np.zeros(runs)
        rng = np.random.default_rng(rng)  # A caller may pass None to a policy that draws nothing.
        for t in count(1):
            run_compiled(one_round, type(self)._rule, state, t, int(horizon), rewards, settings, rng)
            rewards[:] = yield state.last.copy()
            if objection := self._objection(rewards):
                raise InputError(f"{objection}, unlike those of round {t}")


def is_built_in(policy: object) -> TypeGuard[BuiltIn]:
    """A user's subclass may play in a way of its own."""
    return isinstance(policy, BuiltIn) and type(policy).__module__.startswith("etc_sim.")


@dataclass(frozen=True, kw_only=True)
class ForSubgaussian(BuiltIn):
    """A policy that is tuned for σ-subgaussian rewards."""

    sigma: float = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", float(exact_number(self.sigma, "sigma")))
        if self.sigma <= 0:
            raise InputError(f"sigma must be positive, not {self.sigma:g}")

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        return (self.sigma,)
