"""What comes of trying a statement."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class ConjectureResult:
    """`message` gives the instance that refutes it, or says what was tried."""

    name: str
    label: str
    status: Literal["open", "refuted"]
    message: str
    statement: str = ""


@dataclass(frozen=True)
class Comparison:
    """A statement's bound at one instance, beside the exact value and the simulation's confidence interval."""

    instance: str
    low: float
    high: float
    exact: Decimal | None
    bound: Decimal


@dataclass(frozen=True)
class Check:
    """A statement held to exact values or simulation. Chance alone fails it at most at `false_alarm_rate`."""

    name: str
    ok: bool
    message: str
    false_alarm_rate: float = 0
    comparisons: tuple[Comparison, ...] = ()
