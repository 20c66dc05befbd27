"""The policies that a bandit statement may assume: one record each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

import etc_sim
from etc_sim.exact_values.regret import enclose
from proofs.crosscheck.measurements import FALSE_ALARM_RATE, Measurement, check_size
from proofs.language.evaluation import EvaluationError

MAX_ROUNDS = 10_000


@dataclass(frozen=True)
class Policy:
    """`definition` is its name in the library. The functions raise an EvaluationError where they do not apply."""

    definition: str
    simulator: Callable[[Regret], etc_sim.Estimate]
    exact_regret: Callable[[Regret, int], arb] | None = None


@dataclass(frozen=True)
class Regret(Measurement):
    """The regret of a policy whose definition has these `arguments`, such as m in ETC(m)."""

    policy: Policy
    arguments: tuple[Fraction, ...]
    bandit: etc_sim.Bandit
    horizon: int
    ties: str

    def exact(self, digits: int) -> arb:
        if not self.policy.exact_regret:
            raise EvaluationError(f"{self.policy.definition}'s regret has no exact value")
        return self.policy.exact_regret(self, digits)

    def interval(self) -> tuple[float, float]:
        seen = self.policy.simulator(self)
        return seen.low, seen.high

    def played_by(self, player: etc_sim.Policy, *, only_if: bool = True) -> etc_sim.Estimate:
        if not only_if or self.horizon > MAX_ROUNDS:
            raise EvaluationError("the simulator does not play at these values")
        return etc_sim.simulate_policy(self.bandit, self.horizon, player, runs=2000, false_alarm_rate=FALSE_ALARM_RATE)


def _simulated_etc(of: Regret) -> etc_sim.Estimate:
    return etc_sim.simulate(of.bandit, of.horizon, of.arguments[0], ties=of.ties, false_alarm_rate=FALSE_ALARM_RATE)


def _exact_etc(of: Regret, digits: int) -> arb:
    check_size(of.bandit, int(of.arguments[0]))
    return enclose(of.bandit, of.horizon, of.arguments[0], ties=of.ties, digits=digits).regret


ETC = Policy("ETC", _simulated_etc, _exact_etc)
POLICIES = (
    ETC,
    Policy("UCB", lambda of: of.played_by(etc_sim.UCB(), only_if=of.arguments[0] * of.horizon**2 == 1)),
)
