"""Checks on the arguments of an audit."""

import inspect
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass

from etc_sim.auditing.episodes.scenarios import Support
from etc_sim.support.inputs import InputError, checked_rate, checked_seed, exact_number, split_list, whole_number

MAX_RUNS = 10**7
MAX_THOMPSON_RUNS = 10**5
LARGEST_END = 1e30
MAX_TIMEOUT = 10**6
MAX_ARMS = 50
MAX_TUNED_ARMS = 10
"""Also the limit for a closed simulator."""


@dataclass(frozen=True)
class Options:
    policy: str
    arms: int | None
    support: Support
    runs: int
    seed: int
    false_alarm_rate: float
    timeout: float


def checked_options(
    policy: str, arms: object, support: Support, runs: object, seed: object, rate: object, timeout: object
) -> Options:
    """Thompson sampling has no test but the statistical one, which therefore cannot be skipped."""
    least, most = (1, MAX_THOMPSON_RUNS) if policy == "thompson" else (0, MAX_RUNS)
    runs = whole_number(runs, "runs", least=least, most=most)
    arms = None if arms is None else whole_number(arms, "arms", least=2, most=MAX_ARMS)
    return Options(policy, arms, support, runs, checked_seed(seed), checked_rate(rate), checked_timeout(timeout))


def checked_sigma(sigma: object) -> float:
    scale = exact_number(sigma, "sigma")
    if not 1 / LARGEST_END <= scale <= LARGEST_END:
        raise InputError(f"sigma must be positive, from {1 / LARGEST_END:g} to {LARGEST_END:g}, not {sigma}")
    return float(scale)


def check_signature(function: object, usage: str, advice: str = "") -> None:
    """Refuse a function that cannot be called as `usage` shows, which would otherwise look like a crash."""
    if not callable(function):
        raise InputError(f"expected a function {usage}, not {reprlib.repr(function)}")
    try:
        signature = inspect.signature(function)
    except ValueError:  # Compiled functions may have none.
        return
    try:
        signature.bind(*usage.split(","))
    except TypeError as error:
        name = getattr(function, "__name__", type(function).__name__)
        raise InputError(f"{name}{signature} cannot be called as {usage}: {error}{advice}") from None


def checked_timeout(timeout: object) -> float:
    seconds = exact_number(timeout, "timeout")
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(f"timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds, not {timeout}")
    return float(seconds)


def checked_support(reward_range: object, binary: bool) -> Support:
    if reward_range is None:
        return Support(0, 1, binary=True) if binary else Support()
    parts = reward_range
    if isinstance(parts, str):
        parts = split_list(parts.strip().strip("[]()"), "the reward range")
    ends = [_end(end) for end in parts] if isinstance(parts, Iterable) else []
    if len(ends) != 2 or not ends[0] < ends[1]:
        raise InputError(
            f"a reward range is two numbers, the lower first, such as 0,1 or 0,inf, not {reprlib.repr(reward_range)}"
        )
    if binary and ends != [0, 1]:
        raise InputError("binary rewards are 0 or 1, so they take no other reward range")
    return Support(ends[0], ends[1], binary)


def _end(value: object) -> float:
    spelling = str(value).strip().lower().replace("−", "-").replace("∞", "inf").removeprefix("+")
    if spelling.removeprefix("-") in ("inf", "infinity"):
        return float(spelling)
    end = float(exact_number(value, "each end of the reward range"))
    if abs(end) > LARGEST_END:
        raise InputError(f"the ends of a reward range are at most {LARGEST_END:g} in size; write inf for no limit")
    return end
