"""Where each entry stands on the page, and which entry a name in a proof means."""

import re
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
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

    def find(self, name: str, within: Entry, *statuses: Status) -> Entry | None:
        """None for something that is not on the page, such as a lemma imported from a module of the user's."""
        author, _, plain = name.rpartition(".")
        names, name = (self._library, plain) if author == LIBRARY else (self._scopes[within], name)
        return next((names[name, status] for status in statuses if (name, status) in names), None)

    def theorem(self, name: str) -> Entry | None:
        """One of the library's, proved or not."""
        return self._library.get((name, "proved")) or self._library.get((name, "failed"))

    def uses(self) -> dict[Entry, Collection[Entry]]:
        return {e: [used for name in e.uses if (used := self.find(name, e, "proved"))] for e in self.anchors}


def _anchors(name: str) -> Iterator[str]:
    """The page's own ids hold a dot, and these never do."""
    plain = re.sub(r"\W", "-", name, flags=re.ASCII) or "-"
    yield plain
    yield from (f"{plain}-{number}" for number in count(2))
