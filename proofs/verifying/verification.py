"""The entry point of `verify`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from etc_sim.simulation.chunks import Progress
from etc_sim.support.inputs import InputError
from proofs.storage.modes import Mode
from proofs.verifying.gathering import gather_file, gather_library
from proofs.verifying.results import Result, Verification

if TYPE_CHECKING:
    from proofs.tactics.statements import Statement

_JOBS = "proofs.verifying.jobs"


def verify(
    *subjects: str | os.PathLike[str] | Statement,
    fresh: bool = False,
    certify: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Check users' files, theorems and conjectures; with none, the whole library.

    Each proof is run and replayed, and each bound is held to exact values and simulation. A file that cannot be read
    raises a ValueError. `progress(done, total)` is called as work finishes. `fresh` ignores stored steps, and with
    `certify` a theorem that still rests on z3's word is `unknown`.
    """
    mode = Mode(fresh, certify)
    if not subjects:
        return Verification._of(gather_library(_JOBS, progress, mode))
    results: list[Result] = []
    names = named([subject for subject in subjects if isinstance(subject, str | os.PathLike)])
    for subject in dict.fromkeys([readable(s) if isinstance(s, str | os.PathLike) else _stated(s) for s in subjects]):
        if isinstance(subject, Path):
            results += gather_file(_JOBS, subject, names[subject], progress, mode)
        else:
            from proofs.verifying.jobs import examine

            verdict, checks = examine(subject, mode)
            results += [verdict, *checks]
    return Verification._of(results)


def named(paths: Sequence[str | os.PathLike[str]]) -> dict[Path, str]:
    """What messages call each file: its name or, if another has that too, the path that was given."""
    given = {readable(path): os.fspath(path) for path in paths}
    names = [file.name for file in given]
    return {file: path if names.count(file.name) > 1 else file.name for file, path in given.items()}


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
