"""The entry point of `verify`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from etc_sim.simulation.chunks import Progress
from etc_sim.support.inputs import InputError
from proofs.verifying.gathering import gather_file, gather_library
from proofs.verifying.results import Result, Verification

if TYPE_CHECKING:
    from proofs.tactics.statements import Statement

_JOBS = "proofs.verifying.jobs"


def verify(*subjects: str | os.PathLike[str] | Statement, progress: Progress | None = None) -> Verification:
    """Check users' files, theorems and conjectures; with none, the whole library.

    Each proof is run and replayed, and each bound is held to exact values and simulation. A file that cannot be read
    raises a ValueError. `progress(done, total)` is called as work finishes.
    """
    if not subjects:
        return Verification._of(gather_library(_JOBS, progress))
    results: list[Result] = []
    for subject in dict.fromkeys([readable(s) if isinstance(s, str | os.PathLike) else _stated(s) for s in subjects]):
        if isinstance(subject, Path):
            results += gather_file(_JOBS, subject, progress)
        else:
            from proofs.verifying.jobs import examine

            results += examine(subject)
    return Verification._of(results)


def readable(path: str | os.PathLike[str]) -> Path:
    if path == "":
        raise InputError("the name of the file is empty")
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
