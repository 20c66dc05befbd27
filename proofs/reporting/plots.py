"""Each experiment drawn on an empty matplotlib figure. Lines differ in dash as well as in colour, for print."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from etc_sim.simulation.tallies import Curve
from proofs import library
from proofs.drawing import BLUE, GREEN, INK, ORANGE, RED, title
from proofs.numerics.regret_curves import regret_curves
from proofs.reporting.experiments import (
    GAP_HORIZON,
    M_GAP,
    M_HORIZON,
    TAIL_PULLS,
    TIME_BANDIT,
    TIME_RUNS,
    ExploreRow,
    GapRow,
    Row,
    TailRow,
    TimeRow,
)


def regret_against_gap(figure: Figure, rows: Sequence[GapRow]) -> None:
    title(figure, "Explore-then-Commit at the textbook's $m$", f"Two Gaussian arms, $\\sigma$ = 1, $n$ = {GAP_HORIZON}")
    axes, gaps = figure.subplots(), _column(rows, "gap")
    axes.plot(gaps, _column(rows, "etc_tuned_regret"), "-.", color=RED, label=_bound("etc_tuned_regret"))
    axes.plot(gaps, _column(rows, "etc_regret"), "--", color=ORANGE, label=_bound("etc_regret"))
    axes.plot(gaps, _column(rows, "exact"), color=BLUE, label="Exact")
    _intervals(axes, rows, "gap", color=INK, markersize=figure.get_figwidth() / 3.2, label="Simulated")
    axes.plot(gaps, _column(rows, "exact_at_best_m"), ":", color=GREEN, linewidth=2, label="Exact, at the best $m$")
    axes.set(xlabel="Gap $\\Delta$", ylabel="Expected regret", xlim=(0, 1.005), ylim=(0, None))
    _legend(figure, axes)


def regret_against_m(figure: Figure, rows: Sequence[ExploreRow]) -> None:
    title(figure, "Explore-then-Commit", f"Two Gaussian arms, $\\sigma$ = 1, $\\Delta$ = {M_GAP}, $n$ = {M_HORIZON}")
    mean, deviation = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    m = _column(rows, "m")
    mean.plot(m, _column(rows, "etc_regret"), "--", color=ORANGE, label=_bound("etc_regret"))
    mean.plot(m, _column(rows, "exact"), color=BLUE, label="Exact")
    _intervals(mean, rows, "m", color=INK, markersize=2.6, label="Simulated")
    deviation.plot(m, _column(rows, "exact_deviation"), color=BLUE)
    deviation.plot(m, _column(rows, "simulated_deviation"), "o", color=INK, markersize=2.6)
    chosen = [row for row in rows if row.choice]
    for row, marker, colour in zip(chosen, "oDs", (GREEN, ORANGE, RED), strict=True):
        look: dict[str, Any] = {"color": colour, "markeredgecolor": "white", "markersize": 8, "zorder": 4}
        mean.plot(row.m, float(row.exact), marker, label=f"{row.choice.capitalize()}, $m$ = {row.m}", **look)
        deviation.plot(row.m, row.exact_deviation, marker, **look)
        mean.vlines(row.m, 0, float(row.etc_regret), color=colour, linewidth=0.8, zorder=1)
    mean.set(ylabel="Expected regret", ylim=(0, None))
    deviation.set(xlabel="Pulls of each arm, $m$", ylabel="Std. deviation", xlim=(0, 1.005 * m[-1]), ylim=(0, None))
    figure.align_ylabels()
    _legend(figure, mean, columns=2)


def regret_against_time(figure: Figure, rows: Sequence[TimeRow]) -> None:
    """The figure of `compare`, on logarithmic axes that make room for the bounds."""
    bounds = {row.policy: row.bound for row in rows}
    curves = [(name, _curve([row for row in rows if row.policy == name])) for name in bounds]
    regret_curves(figure, TIME_BANDIT, TIME_RUNS, curves)
    [axes] = figure.axes
    lines = dict(zip(bounds, axes.lines, strict=True))
    # Bounds come in close pairs, so their labels take turns at the two ends.
    ends = cycle([(0.02, "left"), (0.99, "right")])
    for name, (x, end) in zip(sorted(bounds, key=bounds.__getitem__), ends, strict=False):
        axes.axhline(bounds[name], color=lines[name].get_color(), linestyle=lines[name].get_linestyle(), linewidth=1)
        axes.annotate(
            f"Bound: {name}", (x, bounds[name]), xycoords=("axes fraction", "data"), ha=end, va="bottom", size="small"
        )
    axes.set(xlim=(10, None), ylim=(2, 2 * max(bounds.values())))
    axes.set(xscale="log", yscale="log")


def _curve(rows: Sequence[TimeRow]) -> Curve:
    return Curve(*(tuple(getattr(row, name) for row in rows) for name in ("round", "simulated", "stderr")))


def tails(figure: Figure, rows: Sequence[TailRow]) -> None:
    title(
        figure,
        f"The tail of the mean of {TAIL_PULLS} rewards",
        "Gaussian with $\\sigma$ = 1/2, or tosses of a fair coin",
    )
    tail, share = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    for rewards, line, colour, size, fill in (("gaussian", "-", BLUE, 6, "white"), ("bernoulli", ":", GREEN, 3, GREEN)):
        law = [row for row in rows if row.rewards == rewards]
        epsilon, bound, exact = (_column(law, name) for name in ("epsilon", "mean_upper_tail", "exact"))
        look: dict[str, Any] = {"color": colour, "markersize": size, "markerfacecolor": fill}
        tail.plot(epsilon, exact, line, color=colour, label=f"{rewards.title()}, exact")
        _intervals(tail, law, "epsilon", label=f"{rewards.title()}, simulated", **look)
        share.plot(epsilon, exact / bound, line, color=colour)
        _intervals(share, law, "epsilon", unit=bound, **look)
    tail.plot(epsilon, bound, "--", color=RED, label=_bound("mean_upper_tail"))
    share.axhline(1, linestyle="--", color=RED)
    tail.set(yscale="log", ylabel=r"$\mathrm{P}(\hat\mu \geq \mu + \varepsilon)$")
    tail.set(yticks=[10.0**power for power in range(0, -101, -20)], ylim=(1e-112, 1e4))
    share.set(yscale="log", xlabel=r"Deviation $\varepsilon$", ylabel="Tail / bound")
    for axes in (tail, share):
        axes.minorticks_off()
    figure.align_ylabels()
    _legend(figure, tail)


def _bound(name: str) -> str:
    return f"Bound: {getattr(library, name).label}"


def _column(rows: Sequence[Row], name: str) -> NDArray[np.float64]:
    """Empty cells become nan, which matplotlib leaves out."""
    return np.array([getattr(row, name) for row in rows], dtype=float)


def _intervals(axes: Axes, rows: Sequence[Row], across: str, unit: Any = 1, **look: Any) -> None:
    simulated = ~np.isnan(_column(rows, "simulated"))
    x = _column(rows, across)[simulated]
    mean, low, high = ((_column(rows, name) / unit)[simulated] for name in ("simulated", "low", "high"))
    axes.vlines(x, low, high, color=look["color"], linewidth=0.8)
    axes.plot(x, mean, "o", **look)


def _legend(figure: Figure, axes: Axes, columns: int = 1) -> None:
    """In the corner that the curves leave free or, on a figure for a phone, underneath."""
    if figure.get_figwidth() > figure.get_figheight():
        axes.legend(loc="upper right", ncols=columns, frameon=True, edgecolor="white", framealpha=1, borderpad=0.2)
    else:
        figure.legend(loc="outside lower center", ncols=2, columnspacing=1, handlelength=1.7, handletextpad=0.5)
