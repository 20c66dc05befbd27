"""Where each entry stands on the page, what it is called there, and which entry a name in a proof means."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from proofs.language.authors import LIBRARY
from proofs.reporting.contents import Contents
from proofs.reporting.entries import Entry, Status

Names = Mapping[tuple[str, Status], Entry]


class Links:
    def __init__(self, contents: Contents) -> None:
        self.anchors: dict[Entry, str] = {}
        self._library = {(e.name, e.status): e for topic in contents.topics for e in topic.entries}
        self._scopes: dict[Entry, Names] = dict.fromkeys(self._library.values(), self._library)
        for file in contents.files:
            # As in Python, a file's name means the latest thing so called, and otherwise the library's.
            earlier: dict[tuple[str, Status], Entry] = {(e.name, e.status): e for e in file.entries if not e.steps}
            for entry in file.entries:
                self._scopes[entry] = ChainMap(dict(earlier), self._library)
                earlier[entry.name, entry.status] = entry
        for entry in self._scopes:
            self.anchors[entry] = next(a for a in _anchors(entry.plain_name) if a not in self.anchors.values())
        self.files = {entry: file.name for file in contents.files for entry in file.entries}
        labelled = [entry for entry in self.anchors if entry.label]
        self.titles = {entry: self._title(entry, labelled) for entry in labelled}
        self.uses = {entry: self._found(entry.uses, entry, "proved") for entry in self.anchors}
        self.users: dict[Entry, list[Entry]] = {entry: [] for entry in self.anchors}
        for entry, lemmas in self.uses.items():
            for used in (*lemmas, *self._found(entry.definitions, entry, "definition")):
                self.users[used].append(entry)

    def find(self, name: str, within: Entry, *statuses: Status) -> Entry | None:
        """None for something that is not on the page, such as a lemma imported from a module of the user's."""
        author, _, plain = name.rpartition(".")
        names, name = (self._library, plain) if author == LIBRARY else (self._scopes[within], name)
        return next((names[name, status] for status in statuses if (name, status) in names), None)

    def theorem(self, name: str) -> Entry | None:
        """One of the library's, proved or not."""
        return self._library.get((name, "proved")) or self._library.get((name, "failed"))

    def _found(self, names: Sequence[str], within: Entry, status: Status) -> list[Entry]:
        return [found for name in names if (found := self.find(name, within, status))]

    def _title(self, entry: Entry, labelled: Sequence[Entry]) -> str:
        """A label that is shared gains its file, or the words of its name that set it apart: Corollary 5.5 (upper)."""
        file = self.files.get(entry, "")
        alike = [other for other in labelled if other.label == entry.label]
        names = [other.plain_name.split("_") for other in alike if self.files.get(other, "") == file]
        own = " ".join(word for word in entry.plain_name.split("_") if not all(word in name for name in names))
        apart = ", ".join(filter(None, [file * (len(names) < len(alike)), own]))
        return f"{entry.label} ({apart})" if apart else entry.label


def _anchors(name: str) -> Iterator[str]:
    """The page's own ids hold a dot, and these never do."""
    plain = re.sub(r"\W", "-", name, flags=re.ASCII) or "-"
    yield plain
    yield from (f"{plain}-{number}" for number in count(2))
