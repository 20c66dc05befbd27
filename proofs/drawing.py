"""The look that all figures share, and the bytes of their files. Those are the same each time."""

import csv
import io
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

WIDE, NARROW = 7.0, 3.8  # Inches, for paper and for a phone.

# The Okabe-Ito colours, which readers with any common colour blindness can tell apart.
BLUE, GREEN, ORANGE, RED, INK = "#0072b2", "#009e73", "#e69f00", "#d55e00", "#222222"

STYLE: dict[str, Any] = {
    "font.family": "STIXGeneral",  # Ships with matplotlib.
    "font.size": 11.5,
    "mathtext.fontset": "stix",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#ececec",
    "lines.linewidth": 1.6,
    "legend.frameon": False,
    "legend.fontsize": 10.5,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "banditproof",  # Without it, each file gets random ids.
}


def house_style() -> AbstractContextManager[None]:
    """Draw and save inside this. The caller's own matplotlib settings neither reach the figure nor change."""
    return matplotlib.style.context(["default", STYLE])


def title(figure: Figure, subject: str, setting: str) -> None:
    """A PDF travels without its caption."""
    figure.suptitle(f"{subject}\n{setting}", fontsize="medium")


def saved(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, metadata={{"svg": "Date", "pdf": "CreationDate"}[kind]: None})
    return file.getvalue()


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(rows)
    return table.getvalue().encode(errors="backslashreplace")
