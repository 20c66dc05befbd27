"""The figure of regret against time."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from etc_sim import Bandit
from etc_sim.simulation.tallies import Curve
from etc_sim.support.display import counted
from proofs.drawing import BLUE, GREEN, INK, ORANGE, RED, title

# Seven colours against four dashes, so that 28 lines differ.
COLOURS = (INK, BLUE, "#56b4e9", GREEN, ORANGE, RED, "#cc79a7")
DASHES = ("-", "--", "-.", ":")
LETTERS_PER_INCH, LONGEST_LABEL = 13, 36


def regret_curves(figure: Figure, bandit: Bandit, runs: int, curves: Sequence[tuple[str, Curve]]) -> None:
    """Each curve has a label. The legend lists them in the order in which they end, from the top."""
    axes, (width, height), setting = figure.subplots(), figure.get_size_inches(), str(bandit)
    banded = any(curve.stderr for _, curve in curves)
    subject = setting if len(setting) <= LETTERS_PER_INCH * width else setting.partition(" with ")[0]
    title(figure, subject, f"Mean of {counted(runs, 'run')}{', ± 2 standard errors' * banded}")
    entries: list[tuple[float, str, Line2D]] = []
    for (label, curve), colour, dash in zip(curves, cycle(COLOURS), cycle(DASHES), strict=False):
        rounds, mean = np.array([0, *curve.rounds]), np.array([0, *curve.mean])
        entries.append((curve.mean[-1], label, axes.plot(rounds, mean, dash, color=colour)[0]))
        if curve.stderr:
            margin = 2 * np.array([0, *curve.stderr])
            axes.fill_between(rounds, mean - margin, mean + margin, color=colour, alpha=0.15, linewidth=0)
    axes.set(xlabel="Round", ylabel="Expected regret", xlim=(0, rounds[-1]), ylim=(0, None))
    _, labels, lines = zip(*sorted(entries, key=lambda entry: -entry[0]), strict=True)
    wide, blanks = width > height, [""] * len(lines)
    legend = figure.legend(
        lines, blanks, loc="outside right center" if wide else "outside lower center", ncols=1 if wide else 2
    )
    # Set afterwards, because matplotlib gives meanings to "$" and to a leading "_".
    for text, label in zip(legend.get_texts(), labels, strict=True):
        shown = "".join(letter if letter.isprintable() else " " for letter in label)  # XML has no control characters.
        text.set(text=shown if len(shown) <= LONGEST_LABEL else f"…{shown[-LONGEST_LABEL:]}", parse_math=False)
