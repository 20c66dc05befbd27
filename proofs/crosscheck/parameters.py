"""The short, round values that instances are made of."""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from etc_sim.support.display import spelt
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Var


@dataclass(frozen=True, eq=False)
class Parameter:
    """One choice that goes into an instance. `values` are in order of size, and `simplest` in order of preference."""

    name: str
    values: tuple[Any, ...]
    weights: tuple[float, ...]
    simplest: tuple[Any, ...]

    def draw(self, rng: random.Random) -> Any:
        return rng.choices(self.values, self.weights)[0]

    def near(self, value: Any, reach: int) -> Iterator[Any]:
        place = self.values.index(value)
        return (other for other in self.values[max(0, place - reach) : place + reach + 1] if other != value)


Setting = Mapping[Parameter, Any]


def choice(name: str, weights: Mapping[Any, float]) -> Parameter:
    return Parameter(name, (*weights,), (*weights.values(),), (*weights,))


_ROUND = [Fraction(tenths, 10) for tenths in (10, 12, 15, 17, 20, 25, 30, 35, 40, 50, 60, 70, 80, 90)]
_COUNTS = sorted(
    {*range(-2, 21), *(int(x * 10**e) for e in range(1, 6) for x in _ROUND), *(10**e for e in range(6, 10))}
)
_SIZES = sorted(
    {*(x * Fraction(10) ** e for e in range(-3, 2) for x in _ROUND), *(Fraction(10) ** e for e in (-100, -9, -4, 2, 3))}
    | {Fraction(99, 100)}
)


def count(name: str) -> Parameter:
    weights = (0.5 if x < 1 else 6 if x < 4 else 1 for x in _COUNTS)
    return Parameter(name, (*_COUNTS,), (*weights,), (*sorted(_COUNTS, key=lambda x: (abs(x), x < 0)),))


def size(name: str, *, signed: bool) -> Parameter:
    values = [*(-x for x in reversed(_SIZES) if signed), Fraction(0), *_SIZES]
    weights = (0.1 if x < 0 else 3 if x == 0 or 0.1 <= x <= 4 else 1 for x in values)
    simplest = sorted(values, key=lambda x: (x < 0, len(spelt(x)), abs(math.log(abs(x))) if x else 0.1))
    return Parameter(name, (*values,), (*weights,), (*simplest,))


def of_variable(variable: Var) -> Parameter:
    return count(variable.name) if variable.sort == INT else size(variable.name, signed=True)


LAW = choice("law", {"gaussian": 4, "bernoulli": 1, "bernoulli, first": 1})
BIAS = choice("bias", {Fraction(1, 2): 4, Fraction(1, 10): 1, Fraction(9, 10): 1})


def shown(number: Fraction) -> str:
    """Exactly, and in few characters."""
    digits = spelt(number)
    return digits if "/" in digits or len(digits) < 12 else f"{Decimal(digits):e}"
