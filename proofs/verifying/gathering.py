"""Sharing jobs out among processes, and putting what they find back in order.

`jobs` names a module whose generators `of_library` and `of_file` run them.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofs.processes import Call, Ended, running

if TYPE_CHECKING:
    from etc_sim.simulation.chunks import Progress


def gather_library(jobs: str, progress: Progress | None, *options: object) -> list[Any]:
    """Two processes start at opposite ends of the library, and stop where they meet."""
    ends = [False, True][: os.cpu_count() or 1]
    return _gather("library", [(f"{jobs}:of_library", (backwards, *options)) for backwards in ends], progress)


def gather_file(jobs: str, file: Path, name: str, progress: Progress | None, *options: object) -> list[Any]:
    return _gather(name, [(f"{jobs}:of_file", (file, name, *options))], progress)


def _gather(name: str, calls: Sequence[Call], progress: Progress | None) -> list[Any]:
    """What the jobs find, and a message if no process finished them."""
    done: dict[int, list[Any]] = {}
    unfinished: list[str] = []
    with running(calls) as items:
        for item in items:
            if isinstance(item, Ended):
                unfinished = [f"{name}: its process ended with status {item.status} before everything was checked"]
                continue
            place, total, results = item
            done.setdefault(place, results)
            if progress:
                progress(len(done), total)
            if len(done) == total:
                unfinished = []
                break
    return [result for place in sorted(done) for result in done[place]] + unfinished
