"""The entry point of `report`."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from etc_sim.simulation.chunks import Progress
from etc_sim.support.display import Displayed, counted
from etc_sim.support.inputs import InputError
from proofs.folders import PAGE, Folder, stamp
from proofs.reporting import contents
from proofs.reporting.figures import FILES
from proofs.reporting.page import render
from proofs.verifying.verification import named


@dataclass(frozen=True)
class Report(Displayed):
    """`problems` are what failed or was refuted. `page` is None, and `files` empty, if an earlier report was kept."""

    page: Path | None
    files: tuple[Path, ...]
    problems: tuple[str, ...]

    @property
    def ok(self) -> bool:
        """Whether nothing failed and nothing was refuted. A conjecture may still be open."""
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        verdict = "OK" if self.ok else f"FAILED, with {counted(len(self.problems), 'problem')}"
        outcome = (
            f"wrote {self.page}, and {len(self.files) - 1} files of figures and data beside it"
            if self.page
            else "the folder's earlier report passed, so it stays; choose another folder to see this one"
        )
        return "\n\n".join([*self.problems, f"{verdict}: {outcome}"])


def report(*files: str | os.PathLike[str], out: str | os.PathLike[str], progress: Progress | None = None) -> Report:
    """Check the library and users' `files`, and write out/index.html with its figures.

    A run in which something fails does not replace a report that passed. A file that cannot be read, or a folder that
    cannot take the report, raises a ValueError. `progress(done, total)` is called as work finishes.
    """
    for path in (*files, out):
        if not isinstance(path, str | os.PathLike) or path == "":
            raise InputError(f"report takes the paths of files, one an argument, and of a folder, not {path!r}")
    names = named(files)
    folder = Folder(Path(os.path.expanduser(out)))
    folder.check(FILES)
    chapters = [contents.of_file(file, name, progress) for file, name in names.items()]
    found = replace(contents.of_library(progress), files=chapters)
    problems = tuple(found.problems)
    if problems and folder.holds_passed_report():
        return Report(None, (), problems)
    beside = {name: content for drawing in found.drawings for name, content in drawing.files.items()}
    written = folder.publish(render(found, stamp(not problems, beside)), beside)
    return Report(folder.path / PAGE, tuple(written), problems)
