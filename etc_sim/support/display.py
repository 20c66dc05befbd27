"""Plain-text display of results, the same in a terminal and in Jupyter."""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import Any


class Displayed:
    """Makes IPython and Jupyter show `str(self)`."""

    def __init_subclass__(cls) -> None:
        # IPython takes the nearest class that has either this method or a __repr__, and every dataclass has that.
        super().__init_subclass__()
        cls._repr_pretty_ = cls._repr_pretty_  # type: ignore[method-assign]

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def table(rows: Sequence[Sequence[object]]) -> str:
    """Left-aligned columns. A row's last cell may run on without widening its column."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*(row[:-1] for row in cells), fillvalue="")]
    return "\n".join("  ".join([*map(str.ljust, row[:-1], widths), *row[-1:]]).rstrip() for row in cells)


def spelt(number: Fraction) -> str:
    """A rational as a decimal where it is one, otherwise as a fraction."""
    context = Context(prec=number.numerator.bit_length() + number.denominator.bit_length())
    decimal = context.divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{decimal:g}" if decimal == number else str(number)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def confidence_level(false_alarm_rate: float) -> str:
    return f"{spelt(100 * (1 - Fraction(repr(false_alarm_rate))))}% confidence"
