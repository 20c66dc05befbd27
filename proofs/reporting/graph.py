"""A dependency graph laid out in rows, each result below those that it uses."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import accumulate, combinations, pairwise
from random import Random
from statistics import fmean
from typing import Any, Generic, TypeVar

BOX_HEIGHT, ROW_HEIGHT, SPACING, MARGIN = 36, 76, 12, 4  # Pixels.
STARTS, SWEEPS = 40, 4
CROSSING = 60  # The pixels of width that are as bad as one crossing.
LONE_PER_ROW = 5

Node = TypeVar("Node", bound=Hashable)
Edges = Mapping[Node, Collection[Node]]  # What each node uses.


@dataclass(eq=False)
class Box:
    """A node or, with none, the place where an edge crosses a row. `x` is its centre."""

    node: Any
    width: float
    row: int
    x: float = 0
    height: float = BOX_HEIGHT

    @property
    def top(self) -> float:
        return MARGIN + self.row * ROW_HEIGHT


@dataclass(frozen=True)
class Graph(Generic[Node]):
    width: float
    height: float
    boxes: list[Box]
    paths: dict[tuple[Node, Node], str]  # SVG path data, from the result that is used to the one that uses it.


def reduced(uses: Edges[Node], shown: Collection[Node]) -> dict[Node, list[Node]]:
    """The edges among the `shown` nodes, through any others, less those that a longer path implies."""
    below: dict[Node, set[Node]] = {}
    for node in TopologicalSorter(uses).static_order():
        below[node] = set(uses.get(node, ())).union(*(below[used] for used in uses.get(node, ())))
    edges = {}
    for node in shown:
        reached = [other for other in shown if other in below[node]]
        edges[node] = [other for other in reached if not any(other in below[between] for between in reached)]
    return edges


def laid_out(uses: Edges[Node], widths: Mapping[Node, float]) -> Graph[Node]:
    """Sugiyama's method: assign rows, order each row to cut crossings, then straighten the edges."""
    boxes = {node: Box(node, widths[node], row) for node, row in _rows(uses).items()}
    routes = {
        (used, user): [boxes[used], *(Box(None, 0, row) for row in range(boxes[used].row + 1, box.row)), box]
        for user, box in boxes.items()
        for used in uses[user]
    }
    everything = list(dict.fromkeys([*boxes.values(), *(box for route in routes.values() for box in route)]))
    rows = [[box for box in everything if box.row == row] for row in range(1 + max(box.row for box in everything))]
    links = [link for route in routes.values() for link in pairwise(route)]
    _arrange(rows, links, min(range(STARTS), key=lambda seed: _arrange(rows, links, seed)))
    left = min(box.x - box.width / 2 for box in everything)
    for box in everything:
        box.x += MARGIN - left
    width = max(box.x + box.width / 2 for box in everything) + MARGIN
    paths = {edge: _path(route) for edge, route in routes.items()}
    return Graph(width, rows[-1][0].top + BOX_HEIGHT + MARGIN, list(boxes.values()), paths)


def _rows(uses: Edges[Node]) -> dict[Node, int]:
    """As high as its lemmas allow, and then, to keep edges short, just above its first user. Lone nodes go last."""
    rows: dict[Node, int] = {}
    for node in TopologicalSorter(uses).static_order():
        rows[node] = max((rows[used] + 1 for used in uses[node]), default=0)
    for node in reversed(rows):
        users = [rows[user] for user in uses if node in uses[user]]
        if len(users) >= max(1, len(uses[node])):
            rows[node] = min(users) - 1
    lone = [node for node in uses if not uses[node] and not any(node in used for used in uses.values())]
    foot = 1 + max((rows[node] for node in uses if node not in lone), default=-1)
    return rows | {node: foot + place // LONE_PER_ROW for place, node in enumerate(lone)}


def _arrange(rows: list[list[Box]], links: Sequence[tuple[Box, Box]], seed: int) -> float:
    """Sweep down and up, moving each box towards its neighbours in the row just left, and at last towards all.

    The `seed` sets the order to start from. The result is a cost, of crossings and of width.
    """
    shuffler = Random(seed)
    rows = [shuffler.sample(row, len(row)) for row in rows]
    above: dict[Box, list[Box]] = {box: [] for row in rows for box in row}
    below: dict[Box, list[Box]] = {box: [] for box in above}
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    both = {box: above[box] + below[box] for box in above}
    for row in rows:
        _place(row, dict.fromkeys(row, 0))
    for neighbours, order in [(above, rows), (below, rows[::-1])] * SWEEPS + [(both, rows)] * SWEEPS:
        for row in order:
            _place(row, {box: fmean(other.x for other in neighbours[box] or [box]) for box in row})
    centre = fmean([box.x for box in both if both[box]] or [0])
    for row in rows:
        if not any(both[box] for box in row):
            _place(row, dict.fromkeys(row, centre))
    crossings = sum(a.row == c.row and (a.x - c.x) * (b.x - d.x) < 0 for (a, b), (c, d) in combinations(links, 2))
    return CROSSING * crossings + max(box.x for box in both) - min(box.x for box in both)


def _place(row: list[Box], wishes: Mapping[Box, float]) -> None:
    """Put each box as near its wish as the others allow: boxes that would overlap move as one block."""
    row.sort(key=wishes.__getitem__)
    offsets = [0.0, *accumulate((a.width + b.width) / 2 + SPACING for a, b in pairwise(row))]
    blocks: list[list[float]] = []
    for box, offset in zip(row, offsets, strict=True):
        blocks.append([wishes[box] - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    for box, offset, start in zip(row, offsets, (fmean(block) for block in blocks for _ in block), strict=True):
        box.x = start + offset


def _path(route: Iterable[Box]) -> str:
    """Curved between rows and straight across them, so that it passes behind no box."""
    curves = []
    for upper, lower in pairwise(route):
        bottom, middle = upper.top + BOX_HEIGHT, (upper.top + BOX_HEIGHT + lower.top) / 2
        start = f"M{upper.x:.0f} {bottom}" if upper.node else f"V{bottom}"
        curves.append(f"{start}C{upper.x:.0f} {middle} {lower.x:.0f} {middle} {lower.x:.0f} {lower.top}")
    return "".join(curves)
