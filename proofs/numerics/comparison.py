"""What `compare` finds, and how it is shown."""

import html
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

from etc_sim import ETC, Bandit, Policy, PolicySimulation
from etc_sim.simulation.tallies import Curve
from etc_sim.support.display import Displayed, confidence_level, counted, spelt, table
from proofs.numerics.policy_bounds import Bound

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_HEIGHT = 4.4
PERCENTS = (5, 25, 50, 75, 95)


@dataclass(frozen=True)
class PolicyRegret(PolicySimulation):
    """One policy in a comparison. [low, high] is guaranteed, while `stderr` and `quantiles` are approximate.

    `quantiles` gives, for 5, 25, 50, 75 and 95, the regret that so many runs in a hundred do not exceed.
    """

    name: str
    policy: Policy
    quantiles: dict[int, float]
    bound: Bound | None
    curve: Curve

    @property
    def stderr(self) -> float | None:
        """None for a single run, and for runs that are seen not to be independent."""
        return self.curve.stderr[-1] if self.curve.stderr else None

    @property
    def label(self) -> str:
        """The name, with the m that was chosen for ETC."""
        chosen = self.name == "etc" and isinstance(self.policy, ETC) and self.policy.explore
        return f"etc:{chosen}" if chosen else self.name

    def __str__(self) -> str:
        return f"{table([_HEADINGS, self._row()])}\n\n{self._key()}"

    def _row(self) -> tuple[str, ...]:
        return (
            self.label,
            _rounded(self.mean, 5),
            "" if self.stderr is None else _rounded(self.stderr, 2),
            ", ".join(_rounded(self.quantiles[percent], 3) for percent in (5, 50, 95)),
            f"[{_rounded(self.low, 4, ROUND_FLOOR)}, {_rounded(self.high, 4, ROUND_CEILING)}]",
            f"{_rounded(self.bound.value, 5, ROUND_CEILING)} ({self.bound.theorem})" if self.bound else "none",
        )

    def _key(self) -> str:
        return (
            "* Approximate: the standard error of the mean regret, and the quantiles of a single run's.\n"
            f"Each interval is guaranteed to hold the expected regret with {confidence_level(self.false_alarm_rate)}."
        )


_HEADINGS = ("policy", "regret", "stderr*", "5%, 50%, 95%*", "interval", "proved bound")


@dataclass(frozen=True)
class PolicyComparison(Displayed):
    """`left_out` says why each of the other built-in policies does not fit. `files` are those that were written."""

    bandit: Bandit
    horizon: int
    runs: int
    policies: tuple[PolicyRegret, ...]
    left_out: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()

    def __str__(self) -> str:
        notes = [self.policies[0]._key(), *(f"Left out {reason}." for reason in self.left_out)]
        if self.bandit.rewards != "gaussian":  # The heading does not show σ.
            notes.insert(1, f"Policies that are chosen by name take σ = {spelt(self.bandit.sigma)}.")
        if self.files:
            notes.append(f"Wrote {', '.join(map(str, self.files))}.")
        heading = f"{self.bandit}\nHorizon {self.horizon:,}, {counted(self.runs, 'run')} of each policy"
        return "\n\n".join([heading, table([_HEADINGS, *(each._row() for each in self.policies)]), "\n".join(notes)])

    def _repr_html_(self) -> str:
        image = b64encode(self._files(["svg"])["svg"]).decode()
        figure = f'<img alt="Regret against the round" src="data:image/svg+xml;base64,{image}">'
        return f"<pre>{html.escape(str(self))}</pre>{figure}"

    def _draw(self, figure: "Figure") -> None:
        """On an empty figure, inside `drawing.house_style`."""
        from proofs.numerics.regret_curves import regret_curves  # matplotlib is slow to load.

        regret_curves(figure, self.bandit, self.runs, [(each.label, each.curve) for each in self.policies])

    def _curve_rows(self) -> Iterator[Sequence[object]]:
        yield "policy", "round", "mean", "stderr"
        for each in self.policies:
            # A spreadsheet would run a name that starts like a formula.
            name = f"'{each.name}" if each.name.lstrip().startswith(("=", "+", "-", "@")) else each.name
            yield from zip(repeat(name), each.curve.rounds, each.curve.mean, each.curve.stderr or repeat(None))

    def _files(self, kinds: Sequence[str]) -> dict[str, bytes]:
        """The content of a file of each kind: svg, pdf or csv."""
        from matplotlib.figure import Figure

        from proofs.drawing import WIDE, as_csv, house_style, saved

        with house_style():
            self._draw(figure := Figure((WIDE, FIGURE_HEIGHT), layout="constrained"))
            return {kind: as_csv(self._curve_rows()) if kind == "csv" else saved(figure, kind) for kind in kinds}


def _rounded(number: float, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    return f"{float(Context(digits, rounding).create_decimal(repr(number))):.9g}"
