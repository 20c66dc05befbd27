"""The entry point of `verify`, which shares the work out among processes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from etc_sim.inputs import InputError
from proofs.crosscheck.isolation import Call, Ended, running
from proofs.crosscheck.results import Result, Verification

if TYPE_CHECKING:
    from proofs.tactics.statements import Statement

Progress = Callable[[int, int], None]
_JOBS = "proofs.crosscheck.jobs"


def verify(*subjects: str | os.PathLike[str] | Statement, progress: Progress | None = None) -> Verification:
    """Check users' files, theorems and conjectures; with none, the whole library.

    Each proof is run and replayed, and each bound is held to exact values and simulation. A file that cannot be read
    raises a ValueError. `progress(done, total)` is called as work finishes.
    """
    if not subjects:
        # Two processes start at opposite ends of the library, and stop where they meet.
        ends = [False, True][: os.cpu_count() or 1]
        return Verification._of(gather("library", [(f"{_JOBS}:of_library", (end,)) for end in ends], progress))
    results: list[Result] = []
    for subject in dict.fromkeys([readable(s) if isinstance(s, str | os.PathLike) else _stated(s) for s in subjects]):
        if isinstance(subject, Path):
            results += gather(subject.name, [(f"{_JOBS}:of_file", (subject,))], progress)
        else:
            from proofs.crosscheck.jobs import examine

            results += examine(subject)
    return Verification._of(results)


def readable(path: str | os.PathLike[str]) -> Path:
    file = Path(os.path.expanduser(path))
    if file.is_dir():
        raise InputError(f"{path} is a folder: name the Python files in it")
    try:
        file.open("rb").close()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return file.resolve()


def _stated(subject: object) -> Statement:
    from proofs.tactics.statements import Statement

    if not isinstance(subject, Statement):
        raise InputError(f"each argument is a file, a theorem or a conjecture, not a {type(subject).__name__}")
    return subject


def gather(name: str, calls: Sequence[Call], progress: Progress | None) -> Iterable[Result]:
    done: dict[int, list[Result]] = {}
    unfinished: list[Result] = []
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
