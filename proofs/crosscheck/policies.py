"""The policies that a bandit statement may assume: one record each."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb

import etc_sim
from etc_sim.exact_values import enumeration
from etc_sim.exact_values.regret import enclose
from etc_sim.support.balls import ball, precision
from proofs.crosscheck.measurements import FALSE_ALARM_RATE, Measurement, check_size
from proofs.kernel.terms import Number, Term
from proofs.language import evaluation
from proofs.language.evaluation import EvaluationError
from proofs.language.structure import applied

MAX_ROUNDS = 10_000
ROUNDS_PER_SIMULATION, MAX_RUNS = 3_000_000, 30_000
MAX_HISTORIES = 150_000  # As counted by their wins and losses. That allows 41 rounds on two arms, and 18 on three.

Argument = Fraction | Term  # A function or an irrational number is a term with no variables, which can be compared.


@dataclass(frozen=True)
class Policy:
    """`definition` is its name in the library. The functions raise an EvaluationError where they do not apply.

    One with a `rule`, which is made from the definition's arguments, is enumerated on small Bernoulli bandits.
    """

    definition: str
    simulator: Callable[[Regret], etc_sim.Estimate] | None = None
    exact_regret: Callable[[Regret, int], arb] | None = None
    rule: Callable[..., enumeration.Rule] | None = None

    def rule_at(self, arguments: tuple[Argument, ...]) -> enumeration.Rule:
        if not self.rule:
            raise EvaluationError(f"{self.definition} has no exact values")
        numbers = (evaluation.value(x) if isinstance(x, Term) and not x.sort.domain else x for x in arguments)
        return self.rule(*numbers)


def has_few_histories(bandit: etc_sim.Bandit, horizon: int) -> bool:
    counts = 2 * max(2, bandit.k)
    return bandit.rewards == "bernoulli" and math.comb(horizon + counts, counts) <= MAX_HISTORIES


@lru_cache(maxsize=256)
def law_of_pulls(
    policy: Policy, arguments: tuple[Argument, ...], bandit: etc_sim.Bandit, horizon: int
) -> list[tuple[tuple[int, ...], Fraction]]:
    """Each way in which the policy may share the rounds among the arms, with its chance."""
    if not has_few_histories(bandit, horizon):
        raise EvaluationError("there are too many histories")
    return [*enumeration.law_of_pulls(policy.rule_at(arguments), bandit.means, horizon).items()]


@dataclass(frozen=True)
class Regret(Measurement):
    """The regret of a policy whose definition has these `arguments`, such as m in ETC(m)."""

    policy: Policy
    arguments: tuple[Any, ...]
    bandit: etc_sim.Bandit
    horizon: int
    ties: str

    def exact(self, digits: int) -> arb:
        if self.policy.exact_regret:
            return self.policy.exact_regret(self, digits)
        law = law_of_pulls(self.policy, self.arguments, self.bandit, self.horizon)
        with precision(digits):
            return ball(enumeration.regret(dict(law), self.bandit.gaps))

    def interval(self) -> tuple[float, float]:
        if not self.policy.simulator:
            raise EvaluationError(f"{self.policy.definition} has no simulator")
        seen = self.policy.simulator(self)
        return seen.low, math.nextafter(seen.high, math.inf)  # The regret may be the worst possible, which is rounded.

    def played_by(self, player: etc_sim.Policy, *, only_if: bool = True) -> etc_sim.Estimate:
        if not (only_if and 1 <= self.horizon <= MAX_ROUNDS):
            raise EvaluationError("the simulator does not play at these values")
        runs = min(MAX_RUNS, ROUNDS_PER_SIMULATION // self.horizon)
        return etc_sim.simulate_policy(self.bandit, self.horizon, player, runs=runs, false_alarm_rate=FALSE_ALARM_RATE)


def _simulated_etc(of: Regret) -> etc_sim.Estimate:
    return etc_sim.simulate(of.bandit, of.horizon, of.arguments[0], ties=of.ties, false_alarm_rate=FALSE_ALARM_RATE)


def _exact_etc(of: Regret, digits: int) -> arb:
    check_size(of.bandit, int(of.arguments[0]))
    return enclose(of.bandit, of.horizon, of.arguments[0], ties=of.ties, digits=digits).regret


def _simulated_ucb(of: Regret) -> etc_sim.Estimate:
    return of.played_by(etc_sim.UCB(), only_if=of.arguments == (Fraction(1, of.horizon**2),))


def _simulated_ucb_sigma(of: Regret) -> etc_sim.Estimate:
    sigma, horizon = of.arguments
    return of.played_by(etc_sim.UCB(sigma=_rounded(sigma)), only_if=horizon == of.horizon)


def _simulated_ucb1(of: Regret) -> etc_sim.Estimate:
    return of.played_by(etc_sim.UCB1(sigma=_rounded(*of.arguments)))


def _simulated_moss(of: Regret) -> etc_sim.Estimate:
    sigma, horizon = of.arguments
    return of.played_by(etc_sim.MOSS(sigma=_rounded(sigma)), only_if=horizon == of.horizon)


def _simulated_elimination(of: Regret) -> etc_sim.Estimate:
    """At their usual levels the policies work the level out themselves, so that is witnessed too."""
    sigma, level = map(_rounded, of.arguments)
    player: etc_sim.Policy = etc_sim.Elimination(sigma=sigma, level=level)
    if math.isclose(level, math.log(of.bandit.k * of.horizon**2)):
        player = etc_sim.Elimination(sigma=sigma)
    elif of.bandit.k == 2 and math.isclose(level, math.log(of.horizon)):
        player = etc_sim.AdaptiveETC(sigma=sigma)
    # At a rational level a coin's lead can equal the margin, and rounding would decide.
    return of.played_by(player, only_if=of.bandit.rewards != "bernoulli" or isinstance(of.arguments[1], Term))


def _rounded(number: Argument) -> float:
    return float(evaluation.ball(number) if isinstance(number, Term) else number)


def _with_bonus(bonus: Term) -> enumeration.Rule:
    def at(k: int, played: int, pulls: int) -> arb:
        return evaluation.ball(applied(bonus, Number(played + 1), Number(pulls)))

    return enumeration.index_policy(at)


ETC = Policy("ETC", _simulated_etc, _exact_etc)
POLICIES = (
    ETC,
    Policy("UCB", _simulated_ucb, rule=enumeration.ucb_with_risk),
    Policy("UCBSigma", _simulated_ucb_sigma, rule=lambda sigma, n: enumeration.ucb(sigma, int(n))),
    Policy("UCB1", _simulated_ucb1, rule=enumeration.ucb1),
    Policy("MOSS", _simulated_moss, rule=lambda sigma, n: enumeration.moss(sigma, int(n))),
    Policy("IndexPolicy", rule=_with_bonus),
    Policy("Elimination", _simulated_elimination, rule=enumeration.elimination),
)
