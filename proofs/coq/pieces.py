"""Parts of a Coq project as plain data. Several processes make them, so they get their names only when they meet."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

REFERENCE = re.compile(r"\0(\w+)\0")  # Where a text names a piece.


@dataclass(frozen=True)
class Topic:
    """Proofs that share a file, whatever their titles. Those of a lower rank come first."""

    rank: int
    file: str
    title: str = field(compare=False)


class Piece(NamedTuple):
    """`text` is what follows the name. A step is arithmetic on unknowns, and needs no other piece."""

    kind: Literal["definition", "step", "fact"]
    name: str
    text: str
    prose: str = ""
    topic: Topic | None = None  # Without one, it joins the first topic that needs it.


class Stated(NamedTuple):
    """A statement for people to read, whose proof only cites a piece."""

    prose: str
    text: str


class Result(NamedTuple):
    name: str
    topic: Topic
    statement: Stated
    guards: tuple[Stated, ...]


@dataclass(frozen=True)
class Development:
    """Each piece comes after those that it names."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)

    def add(self, piece: Piece, *meaning: object) -> str:
        """A reference to a piece. Another with its `meaning`, by default its text, will do as well."""
        key = hashlib.sha256(repr(meaning or piece.text).encode()).hexdigest()[:20]
        self.pieces.setdefault(key, piece)
        return f"\0{key}\0"

    def named(self, name: str) -> "Development":
        """With its one result under this name."""
        return Development(self.pieces, [result._replace(name=name) for result in self.results])
