"""The entry point of `verify`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from etc_sim.support.inputs import InputError
from proofs.coq import project
from proofs.coq.pieces import Development
from proofs.storage.modes import Mode
from proofs.verifying.gathering import gather_file, gather_library
from proofs.verifying.naming import Selection, nearest, selected, unknown
from proofs.verifying.results import Verification

if TYPE_CHECKING:
    from etc_sim.simulation.chunks import Progress
    from proofs.tactics.statements import Statement
    from proofs.verifying.jobs import Found

_JOBS = "proofs.verifying.jobs"


def verify(
    *subjects: str | os.PathLike[str] | Statement,
    only: str | Iterable[str] = (),
    fresh: bool = False,
    certify: bool = False,
    progress: Progress | None = None,
    verbose: bool = False,
    coq: str | os.PathLike[str] | None = None,
) -> Verification:
    """Check users' files, theorems and conjectures; with none, the whole library.

    Each proof is run and replayed, and each bound is held to exact values and simulation. `only` narrows that to the
    statements with these names or labels. A file that cannot be read, or a name that nothing has, raises a ValueError.
    `progress(done, total)` is called as work finishes. `fresh` ignores stored steps, and with `certify` a theorem that
    still rests on z3's word is `unknown`. The whole library prints as an overview, or with `verbose` in full.
    `coq` is a folder, in which a Coq project of the proved theorems is written. It implies `certify`.
    """
    folder = None if coq is None else project.folder_for(coq)
    mode, wanted = Mode(fresh, certify or bool(folder)), _wanted(only)
    results: list[Found] = [] if subjects else gather_library(_JOBS, progress, mode, wanted, bool(folder))
    names = named([subject for subject in subjects if isinstance(subject, str | os.PathLike)])
    for subject in dict.fromkeys([readable(s) if isinstance(s, str | os.PathLike) else _stated(s) for s in subjects]):
        if isinstance(subject, Path):
            results += gather_file(_JOBS, subject, names[subject], progress, mode, wanted, bool(folder))
        else:
            results += _examined(subject, mode, wanted, bool(folder))
    findings = (result for result in results if not isinstance(result, Selection | Development))
    found = Verification._of(findings, whole_library=not (subjects or wanted), verbose=bool(verbose))
    selections = [result for result in results if isinstance(result, Selection)]
    for name in wanted:
        if not any(name in selection.found for selection in selections):
            near = nearest(name, (spelling for selection in selections for spelling in selection.spellings))
            raise unknown("theorem or conjecture", name, near, found.errors)
    if not folder:
        return found
    developments = [result for result in results if isinstance(result, Development)]
    return replace(found, _written=project.write(folder, developments, is_library=not subjects))


def _wanted(only: object) -> list[str]:
    names = list(only) if isinstance(only, Iterable) and not isinstance(only, str) else [] if only is None else [only]
    if strange := [name for name in names if not isinstance(name, str)]:
        raise InputError(f"only takes names or labels, not a {type(strange[0]).__name__}")
    return [str(name).strip() for name in names]


def _examined(statement: Statement, mode: Mode, only: Sequence[str], coq: bool) -> list[Found]:
    from proofs.verifying.jobs import examine, for_coq

    chosen, selection = selected(only, [statement])
    if not chosen:
        return [selection]
    verdict, checks = examine(statement, mode)
    verdict = replace(verdict, statement=statement._text) if statement._notes else verdict
    return [selection, verdict, *checks, *(for_coq(chosen, mode) if coq else ())]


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
