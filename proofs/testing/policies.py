"""Hold any policy's simulated regret to a bound, or to the exact regret of a built-in policy."""

import reprlib
from decimal import Context, Decimal
from functools import partial
from typing import Any

from flint import arb

import etc_sim
from etc_sim import Bandit, InputError, Policy, PolicySimulation
from etc_sim.auditing.simulators import seed_for
from etc_sim.exact_values import enumeration
from etc_sim.model.bandit import check_bandit
from etc_sim.support.inputs import Number, checked_count, checked_seed, exact_number
from proofs.crosscheck.policies import has_few_histories
from proofs.testing.agreement import Agreement, assert_estimate_agrees
from proofs.testing.bounds import assert_at_least, variables_of

DIGITS, ROUNDING = 20, 1e-12


def assert_bounds_policy(
    bound: Any,
    policy: Policy,
    bandit: Bandit,
    horizon: Number,
    *,
    runs: Number = 10_000,
    seed: int = 0,
    false_alarm_rate: float = 1e-9,
) -> PolicySimulation:
    """Fail if the whole interval of the policy's simulated regret lies above `bound`.

    The policy is a built-in one or a generator function, as for `etc_sim.simulate_policy`. The bound is read as in
    `assert_bounds_regret`, but has no m.
    """
    __tracebackhide__ = True
    check_bandit(bandit)
    n, (values, families) = checked_count(horizon, "horizon"), variables_of(bandit)
    setting = f"with {bandit}, n={n}"
    seen = _simulated(policy, bandit, n, runs, seed_for(setting, checked_seed(seed)), false_alarm_rate)
    assert_at_least(bound, values | {"n": n}, families, arb(seen.low), "the simulated regret's lower limit", setting)
    return seen


def assert_policy_agrees(
    policy: Policy,
    reference: Policy,
    bandit: Bandit,
    horizon: Number,
    *,
    runs: Number = 100_000,
    seed: int = 0,
    false_alarm_rate: float = 1e-9,
) -> Agreement:
    """Fail if the interval of the policy's simulated regret misses the exact regret of `reference`, on either side.

    The reference is one of etc_sim's `ETC`, `UCB`, `UCB1`, `MOSS`, `Elimination` and `AdaptiveETC`. All but ETC need a
    small Bernoulli bandit, and give a tie to the first arm.
    """
    __tracebackhide__ = True
    check_bandit(bandit)
    n = checked_count(horizon, "horizon")
    exact = _exact_regret(reference, bandit, n)
    try:
        estimator = partial(_simulated, policy, bandit, n, runs)
        return assert_estimate_agrees(estimator, exact, seed=seed, false_alarm_rate=false_alarm_rate)
    except AssertionError as failure:
        failure.add_note(
            f"The exact value is the regret of {reference} with {bandit}, n={n}. Its rule for ties counts."
        )
        raise


def _simulated(
    policy: Policy, bandit: Bandit, n: int, runs: Number, seed: int, false_alarm_rate: float
) -> PolicySimulation:
    seen = etc_sim.simulate_policy(bandit, n, policy, runs=runs, seed=seed, false_alarm_rate=false_alarm_rate)
    if seen.low == 0 < seen.high == float(n * max(bandit.gaps)):
        raise InputError("these runs rule out no regret, so nothing could fail: they are too few, or not independent")
    return seen


def _exact_regret(reference: Policy, bandit: Bandit, n: int) -> Decimal:
    if type(reference) is etc_sim.ETC:
        return etc_sim.exact(bandit, n, reference.explore, ties=reference.ties, digits=DIGITS).regret
    rule = _rule(reference, bandit.k, n)
    if not has_few_histories(bandit, n):
        raise InputError(
            f"the exact regret of {reference} needs Bernoulli arms and few rounds: 41 on two arms, 18 on three, "
            "and fewer on more"
        )
    try:
        regret = enumeration.regret(enumeration.law_of_pulls(rule, bandit.means, n), bandit.gaps)
    except ArithmeticError:
        raise InputError(f"rounding decides a choice of {reference} here: take another sigma or level") from None
    return Context(prec=DIGITS).divide(regret.numerator, regret.denominator)


def _rule(reference: Any, k: int, n: int) -> enumeration.Rule:
    """A subclass may play in a way of its own."""
    kind = type(reference)
    if kind not in (etc_sim.UCB, etc_sim.UCB1, etc_sim.MOSS, etc_sim.Elimination, etc_sim.AdaptiveETC):
        raise InputError(
            "the reference must be an ETC, UCB, UCB1, MOSS, Elimination or AdaptiveETC from etc_sim, "
            f"such as UCB(sigma=0.5), not {reprlib.repr(reference)}"
        )
    sigma = exact_number(reference.sigma, "sigma")
    if kind is etc_sim.UCB1:
        return enumeration.ucb1(sigma)
    if kind in (etc_sim.UCB, etc_sim.MOSS):
        return (enumeration.ucb if kind is etc_sim.UCB else enumeration.moss)(sigma, n)
    _, level = reference._settings(k, n)
    # A lead within rounding of the margin is then too close to call, as no policy in floats could be held to it.
    return enumeration.elimination(sigma, arb(level, level * ROUNDING))
