"""Reading and checking what callers pass in, and the limits that hold everywhere."""

import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import TypeVar

Number = str | int | float | Fraction | Decimal
Choice = TypeVar("Choice", bound=str)

MAX_ARMS = 1000
MAX_HORIZON = 10**18
MAX_RUNS = 10**15
MAX_SEED = 2**128 - 1
MAX_WORKERS = 1024
MAX_DIGITS = 1000
MAX_NUMBER_LENGTH = 1000
SMALLEST_EXPONENT, LARGEST_EXPONENT = -400, 100
TIE_RULES = ("random", "first")

_TO_ASCII = str.maketrans("−–‐‑－，０１２３４５６７８９", "-----,0123456789")
_POWER_OF_TEN = re.compile(r"10\s*(?:\^|\*\*)\s*(-?\d+)")
_THOUSANDS = r"(?:,\d{3})+(?:\.\d+)?"
# Signs that a comma or a space in a list lies inside a number.
_SPLIT_NUMBERS = (
    r"^(?=.*,).*;",  # 0,5;0,4
    r"\d[,\s]0\d|(?<![\w.])-0,\d",  # 1,000 and -0,2
    r"\d[\u00a0\u2009\u202f]\d{3}\b",  # The spaces that typesetting puts between thousands.
    r"^(?=.*[2-9])0,[1-9]\d*(?:,[-+]?0,[1-9]\d*)+$",  # 0,5,0,4
    rf"^[-+]?[1-9]\d?\d?{_THOUSANDS}(?:,(?:[-+]\d|[1-9])\d?{_THOUSANDS})+$",  # 1,500,2,500
    rf"^(?=.*\d,?\s)(?:.*\s)?[-+]?[1-9]\d?\d?{_THOUSANDS}(?:,?\s|$)",  # 1,500, 0.5
    r"^(?!.*\.)(?=.*\d,?\s)(?:.*\s)?[-+]?\d+,\d+(?:,?\s|$)",  # 0,5, 1
)
_INNER_MARKS = "may have decimal commas or thousands separators: write numbers as in 0.5 and 1000"


class InputError(ValueError):
    """An argument is malformed, out of range or past a stated limit."""


def exact_number(value: object, name: str) -> Fraction:
    """The rational that `value` spells. A float counts as the decimal that it prints as, so 0.1 is 1/10."""
    if isinstance(value, bool) or not isinstance(value, str | Decimal | numbers.Real):
        raise InputError(f"{name} must be a number, not {reprlib.repr(value)}")
    if isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        number = _read_number(str(value), name)
    if number and not Fraction(10) ** SMALLEST_EXPONENT <= abs(number) <= 10**LARGEST_EXPONENT:
        raise _out_of_range(name)
    return number


def _read_number(text: str, name: str) -> Fraction:
    if len(text) > MAX_NUMBER_LENGTH:
        raise InputError(f"{name} is longer than the limit of {MAX_NUMBER_LENGTH} characters")
    spelling = re.sub(r"^([-+])\s+", r"\1", text.translate(_TO_ASCII).strip())
    if power := _POWER_OF_TEN.fullmatch(spelling):
        spelling = f"1e{power[1]}"
    try:
        parts = [Decimal(part) for part in spelling.split("/", 1)]
    except InvalidOperation:
        if re.search(r"\d[,\s'’]\d", spelling):
            raise InputError(f"{name} {reprlib.repr(text)} {_INNER_MARKS}") from None
        raise InputError(f"{name} must be a number such as 1000, -0.2, 1e6 or 1/3, not {reprlib.repr(text)}") from None
    if not all(part.is_finite() for part in parts) or 0 in parts[1:]:
        raise InputError(f"{name} must be a finite number, not {reprlib.repr(text)}")
    # Checked before the conversion, which would write out all the digits of 1e999999999.
    if any(part and abs(part.adjusted()) > MAX_NUMBER_LENGTH for part in parts):
        raise _out_of_range(name)
    return Fraction(*map(Fraction, parts))


def _out_of_range(name: str) -> InputError:
    return InputError(f"{name} is past the limits: sizes go from 1e{SMALLEST_EXPONENT} to 1e{LARGEST_EXPONENT}")


def exact_means(means: str | Iterable[Number]) -> tuple[Fraction, ...]:
    """One exact mean an arm, from numbers or from a typed list such as "0, -0.2"."""
    if isinstance(means, str):
        means = split_list(means, "means")
    if not isinstance(means, Iterable) or isinstance(means, Mapping | Set | bytes):
        raise InputError(f"means must be a list of numbers, not {reprlib.repr(means)}")
    exact = []
    for arm, mean in enumerate(means):
        if arm == MAX_ARMS:
            raise InputError(f"means has more than the limit of {MAX_ARMS} arms")
        exact.append(exact_number(mean, f"the mean of arm {arm}"))
    if not exact:
        raise InputError("means must list at least one arm")
    return tuple(exact)


def split_list(text: str, name: str) -> list[str]:
    """The numbers of a typed list, between commas, semicolons or spaces."""
    text = text.translate(_TO_ASCII).strip()
    if text[:1] + text[-1:] in ("[]", "()", "{}"):
        text = text[1:-1].strip()
    text = text.removesuffix(",").removesuffix(";")
    if any(re.search(sign, text, re.DOTALL) for sign in _SPLIT_NUMBERS):
        raise InputError(f"{name} {reprlib.repr(text)} {_INNER_MARKS}, with a comma and a space between them")
    return re.split("[,;]", text) if re.search("[,;]", text) else text.split()


def whole_number(value: object, name: str, *, least: int, most: int) -> int:
    """An integer in [least, most], however it is spelt: 1e6 and 1,000,000 will do."""
    if isinstance(value, str) and (groups := re.fullmatch(r"\s*[1-9]\d?\d?([,.\s'’])\d{3}(\1\d{3})*\s*", value)):
        if groups[1] in ",." and not groups[2]:
            raise InputError(f"{name} {value!r} may have a decimal mark or a thousands separator: write plain digits")
        value = value.replace(groups[1], "")
    number = exact_number(value, name)
    if number.denominator != 1:
        raise InputError(f"{name} must be a whole number, not {value}")
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {value}")
    if number > most:
        raise InputError(f"{name} is past the limit of {most:,}")
    return int(number)


def one_of(value: object, name: str, choices: Sequence[Choice]) -> Choice:
    for choice in choices:
        if isinstance(value, str) and value.strip().lower() == choice:
            return choice
    raise InputError(f"{name} must be {' or '.join(choices)}, not {reprlib.repr(value)}")


def checked_count(count: object, name: str) -> int:
    """A number of rounds or of pulls."""
    return whole_number(count, name, least=1, most=MAX_HORIZON)


def checked_horizon(k: int, horizon: object) -> int:
    """A horizon with room to try each of k arms."""
    rounds = checked_count(horizon, "horizon")
    if rounds < k:
        raise InputError(f"a horizon of {rounds} is too short to try each of {k} arms once")
    return rounds


def checked_schedule(k: int, horizon: object, explore: object) -> tuple[int, int]:
    """The horizon n and the pulls m of each arm, with 1 ≤ m and mk ≤ n."""
    n = checked_horizon(k, horizon)
    m = checked_count(explore, "explore")
    if m * k > n:
        raise InputError(
            f"exploring {k} arms {m} times each takes {m * k} rounds, more than the horizon of {n}: "
            f"explore can be at most {n // k}"
        )
    return n, m


def checked_digits(digits: object) -> int:
    return whole_number(digits, "digits", least=1, most=MAX_DIGITS)


def checked_runs(runs: object, *, least: int = 1) -> int:
    return whole_number(runs, "runs", least=least, most=MAX_RUNS)


def checked_seed(seed: object) -> int:
    return whole_number(seed, "seed", least=0, most=MAX_SEED)


def checked_workers(workers: object) -> int | None:
    return None if workers is None else whole_number(workers, "workers", least=1, most=MAX_WORKERS)


def checked_rate(rate: object, name: str = "false_alarm_rate") -> float:
    """The chance of an error that a statistical statement allows itself."""
    number = exact_number(rate, name)
    if not Fraction(1, 10**100) <= number < 1:
        raise InputError(f"{name} must be at least 1e-100 and less than 1, not {rate}")
    return float(number)
