"""Everything that goes on the page, gathered from the library and from users' files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from etc_sim.simulation.chunks import Progress
from proofs.reporting import jobs
from proofs.reporting.entries import Chapter, Entry
from proofs.reporting.figures import Drawing
from proofs.verifying.areas import AREA_OF, AREAS
from proofs.verifying.gathering import gather_file, gather_library


@dataclass(frozen=True)
class Contents:
    files: Sequence[Chapter]
    topics: Sequence[Chapter]
    drawings: Sequence[Drawing]

    @property
    def areas(self) -> dict[str, list[Chapter]]:
        """The library's topics, under the titles that readers see."""
        return {title: [topic for topic in self.topics if AREA_OF.get(topic.name) == title] for title in AREAS}

    @property
    def problems(self) -> list[str]:
        """What failed or was refuted."""
        chapters = [*self.files, *self.topics]
        return [
            *(error for chapter in chapters for error in chapter.errors),
            *(problem for chapter in chapters for entry in chapter.entries for problem in entry.problems),
            *(problem for drawing in self.drawings for problem in drawing.problems),
        ]


def of_library(progress: Progress | None) -> Contents:
    items = gather_library(jobs.__name__, progress)
    return Contents((), _chapters("library", items), [item for item in items if isinstance(item, Drawing)])


def of_file(file: Path, name: str, progress: Progress | None) -> Chapter:
    [chapter] = _chapters(name, gather_file(jobs.__name__, file, name, progress))
    return chapter


def _chapters(name: str, items: Iterable[object]) -> list[Chapter]:
    chapters = [Chapter(name, "")]  # For the error of a process that ends before its first chapter.
    for item in items:
        if isinstance(item, Chapter):
            chapters.append(item)
        elif isinstance(item, Entry):
            chapters[-1].entries.append(item)
        elif isinstance(item, str):
            chapters[-1].errors.append(item)
    return [chapter for chapter in chapters if chapter.entries or chapter.errors]
