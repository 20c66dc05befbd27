"""A dependency graph with one node a row, each below those that it uses. It grows downwards, so it fits a phone.

A node's lane runs down to the last node that uses it, with a branch to each. Lengths are in lanes and in rows.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import count
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)
Edges = Mapping[Node, Collection[Node]]  # What each node uses.


@dataclass(frozen=True)
class Graph(Generic[Node]):
    lanes: dict[Node, int]  # From the top row down.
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


def laid_out(uses: Edges[Node]) -> Graph[Node]:
    """Nodes keep their order, but wait for those that they use."""
    rows: dict[Node, int] = {}
    for row in range(len(uses)):
        rows[next(node for node in uses if node not in rows and all(used in rows for used in uses[node]))] = row
    ends = {used: row for user, row in rows.items() for used in uses[user]}
    lanes: dict[Node, int] = {}
    for node, row in rows.items():
        taken = {lane for other, lane in lanes.items() if ends.get(other, 0) > row}
        freed = [lanes[used] for used in uses[node] if ends[used] == row]
        lanes[node] = min(freed) if freed else next(lane for lane in count() if lane not in taken)
    paths = {
        (used, user): _path(lanes[used], rows[used], lanes[user], rows[user]) for user in rows for used in uses[user]
    }
    return Graph(lanes, paths)


def _path(lane: int, row: int, end_lane: int, end_row: int) -> str:
    """Down the lane, round a corner, and along the row."""
    side = (end_lane > lane) - (end_lane < lane)
    return f"M{lane} {row}V{end_row - 0.5}q0 .5 {0.7 * side} .5H{end_lane}"
