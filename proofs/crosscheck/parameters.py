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


def _choice(name: str, weights: Mapping[Any, float]) -> Parameter:
    return Parameter(name, (*weights,), (*weights.values(),), (*weights,))


_ROUND = [Fraction(tenths, 10) for tenths in (10, 12, 15, 17, 20, 25, 30, 35, 40, 50, 60, 70, 80, 90)]
_COUNTS = sorted(
    {*range(-2, 21), *(int(x * 10**e) for e in range(1, 6) for x in _ROUND), *(10**e for e in range(6, 10))}
)
_SIZES = sorted(
    {*(x * Fraction(10) ** e for e in range(-3, 2) for x in _ROUND), *(Fraction(10) ** e for e in (-100, -9, -4, 2, 3))}
    | {Fraction(99, 100)}
)


def _count(name: str) -> Parameter:
    weights = (0.5 if count < 1 else 6 if count < 4 else 1 for count in _COUNTS)
    return Parameter(name, (*_COUNTS,), (*weights,), (*sorted(_COUNTS, key=lambda count: (abs(count), count < 0)),))


def _size(name: str, *, signed: bool) -> Parameter:
    values = [*(-size for size in reversed(_SIZES) if signed), Fraction(0), *_SIZES]
    weights = (0.1 if x < 0 else 3 if x == 0 or 0.1 <= x <= 4 else 1 for x in values)
    simplest = sorted(values, key=lambda x: (x < 0, len(spelt(x)), abs(math.log(abs(x))) if x else 0.1))
    return Parameter(name, (*values,), (*weights,), (*simplest,))


def of_variable(variable: Var) -> Parameter:
    return _count(variable.name) if variable.sort == INT else _size(variable.name, signed=True)


ARMS = _choice("k", {1: 1, 2: 90, 3: 6, 4: 1.5, 5: 1, 6: 0.1, 7: 0.1, 8: 0.1, 9: 0.1, 10: 0.3})
LAW = _choice("law", {"gaussian": 4, "bernoulli": 1, "bernoulli, first": 1})
BIAS = _choice("bias", {Fraction(1, 2): 4, Fraction(1, 10): 1, Fraction(9, 10): 1})
GAP = _size("gap", signed=False)
SPACING = _choice("spacing", {"equal": 2, "growing": 1, "one worse arm": 1})
ORDER = _choice("order", {"best first": 1, "best last": 1})
EXPLORE = _count("m")  # For a statement about any policy, which ETC stands in for.
OF_GAMES = (ARMS, LAW, GAP, BIAS, SPACING, ORDER)
OF_SAMPLES = (LAW, BIAS)


def means(setting: Setting, gap: Fraction) -> list[Fraction]:
    """Gaussian arms have 0 as their best mean, unless a `bias` places them in the unit interval like coins."""
    k = setting[ARMS]
    steps = {"equal": [0] + [1] * (k - 1), "growing": [*range(k)], "one worse arm": [0] * (k - 1) + [int(k > 1)]}
    gaps = [step * gap for step in steps[setting[SPACING]]]
    centred = setting[LAW] == "gaussian" and setting[BIAS] == Fraction(1, 2)
    top = 0 if centred else max(gaps) + (1 - max(gaps)) * setting[BIAS]
    return [top - below for below in (gaps if setting[ORDER] == "best first" else gaps[::-1])]


def shown(number: Fraction) -> str:
    """Exactly, and in few characters."""
    digits = spelt(number)
    return digits if "/" in digits or len(digits) < 12 else f"{Decimal(digits):e}"
