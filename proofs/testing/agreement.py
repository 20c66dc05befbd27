"""Statistical assertions. Each draws from a seed of its instance, so Hypothesis's replays are no new tests."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from etc_sim import Audit, Estimate, Experiment, InputError, audit
from etc_sim.auditing.episodes.runner import Factory
from etc_sim.auditing.simulators import Simulator, compare, seed_for
from etc_sim.support.display import Displayed
from etc_sim.support.inputs import Number, checked_rate, exact_number


@dataclass(frozen=True)
class Agreement(Displayed):
    """An estimate whose interval holds the exact value."""

    estimate: Estimate
    exact: Number
    false_alarm_rate: float
    detectable_effect: float
    """The interval's width. A bias greater than that is missed at most at the false-alarm rate."""

    def __str__(self) -> str:
        return f"{self.estimate}\nagrees with {self.exact}; a bias of {self.detectable_effect:.3g} would show"


def assert_is_etc(factory: Factory, *, false_alarm_rate: float = 1e-9, **options: Any) -> Audit:
    """Fail with the findings of `etc_sim.audit`, which takes the same arguments, or if it is undecided."""
    __tracebackhide__ = True
    return _passed(audit(factory, false_alarm_rate=false_alarm_rate, **options))


def assert_is_policy(factory: Factory, policy: str, *, false_alarm_rate: float = 1e-9, **options: Any) -> Audit:
    """The same for `policy` "ucb1", "ucb", "moss" or "thompson", whose policies `factory(k, n, seed)` makes."""
    __tracebackhide__ = True
    return _passed(audit(factory, policy=policy, false_alarm_rate=false_alarm_rate, **options))


def assert_simulator_agrees(
    simulator: Simulator,
    experiment: Experiment,
    *,
    ties: str | None = None,
    runs: int = 10_000,
    seed: int = 0,
    false_alarm_rate: float = 1e-9,
    timeout: float = 60,
) -> Audit:
    """Fail unless `simulator(experiment, runs, seed)` returns regrets, one a run, that fit their exact law under ETC.

    The test is two-sided and exact. The arguments are those of `etc_sim.audit_simulator`.
    """
    __tracebackhide__ = True
    return _passed(compare(simulator, [checked_experiment(experiment)], ties, runs, seed, false_alarm_rate, timeout))


def assert_estimate_agrees(
    estimator: Callable[..., Estimate], exact: Number, *, seed: int = 0, false_alarm_rate: float = 1e-9
) -> Agreement:
    """Fail unless the interval of `estimator(seed=…, false_alarm_rate=…)` holds `exact`.

    `etc_sim.simulate` and the `simulate` of a tail event are such estimators, once `functools.partial` has filled in
    their other arguments.
    """
    __tracebackhide__ = True
    rate, value = checked_rate(false_alarm_rate), exact_number(exact, "exact")
    estimate = estimator(seed=seed_for(value, seed), false_alarm_rate=rate)
    if not isinstance(estimate, Estimate):
        raise InputError(f"the estimator must return an etc_sim.Estimate, not {type(estimate).__name__}")
    if not estimate.low <= float(value) <= estimate.high:  # The ends are rounded too.
        raise AssertionError(f"the exact value {_short(value)} is outside the interval of the estimate\n{estimate}")
    return Agreement(estimate, exact, rate, estimate.high - estimate.low)


def _short(value: Fraction) -> str:
    return f"{Decimal(value.numerator) / value.denominator:.6g}"


def checked_experiment(experiment: object) -> Experiment:
    if not isinstance(experiment, Experiment):
        raise InputError(f"expected an Experiment(bandit, horizon, explore), not {experiment!r}")
    return experiment


def _passed(result: Audit) -> Audit:
    __tracebackhide__ = True
    if not result.ok:
        raise AssertionError("\n\n".join(map(str, result.findings or [result])))
    return result
