"""The report's figures, as the bytes of their files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from proofs.drawing import NARROW, WIDE, as_csv, house_style, saved
from proofs.reporting import experiments, plots
from proofs.reporting.experiments import Row

# Each figure's experiment, its plot and its height in inches.
FIGURES: dict[str, tuple[Callable[[], Sequence[Row]], Callable[[Figure, Any], None], float]] = {
    "regret-against-gap": (experiments.regret_against_gap, plots.regret_against_gap, 4.4),
    "regret-against-m": (experiments.regret_against_m, plots.regret_against_m, 5.4),
    "regret-against-time": (experiments.regret_against_time, plots.regret_against_time, 5.4),
    "tail-bound": (experiments.tails, plots.tails, 5.4),
}
_KINDS = ("svg", "pdf", "csv")
FILES = [f"{name}.{kind}" for name in FIGURES for kind in _KINDS]


@dataclass(frozen=True)
class Drawing:
    name: str
    rows: Sequence[Row]
    size: tuple[float, float]
    svg: bytes
    narrow_svg: bytes
    pdf: bytes

    @property
    def problems(self) -> list[str]:
        return [f"figure {self.name}: {fault}" for fault in experiments.faults(self.rows)]

    @property
    def files(self) -> dict[str, bytes]:
        contents = self.svg, self.pdf, as_csv([self.rows[0]._fields, *self.rows])
        return {f"{self.name}.{kind}": content for kind, content in zip(_KINDS, contents, strict=True)}


def drawing(name: str) -> Drawing:
    """Run an experiment and plot it. Seeds are fixed and no date is recorded, so the bytes are the same each time."""
    experiment, plot, height = FIGURES[name]
    rows = experiment()
    with house_style():
        wide, narrow = (Figure((width, height), layout="constrained") for width in (WIDE, NARROW))
        for figure in (wide, narrow):
            plot(figure, rows)
        return Drawing(name, rows, (WIDE, height), saved(wide, "svg"), saved(narrow, "svg"), saved(wide, "pdf"))
