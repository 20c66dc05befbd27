"""Naming the pieces, sharing them out among files, and writing the folder."""

import itertools
import shlex
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from proofs.coq.layout import comment, wrapped
from proofs.coq.names import identifier
from proofs.coq.pieces import REFERENCE, Development, Piece, Result, Stated, Topic
from proofs.folders import Folder

_PRELUDE = ("Pi", "Gaussian", "Language", "Spaces", "Rules", "Laws", "Certificates")
_EXAMPLE, _EXEMPLIFIED = "Example", "etc_regret"  # The worked instance, and its theorem.
_OWN = ("Definitions", "Statements", "Definedness")
_ABOUT = {
    "Definitions": "The defined names that the statements and their proofs use. Language.v has the other words.",
    "Statements": "What is proved. Language.v and Definitions.v have the words, and Definedness.v shows that no\n"
    "statement leans on the value that Coq gives to 1 / 0 or ln 0.",
    "Definedness": "Under a theorem's hypotheses, each quotient, logarithm, root and power in it is defined.",
}


def folder_for(path: object) -> Folder:
    """The folder that a user asked for. One that cannot take a project is refused now, before any work."""
    folder = Folder.named(path, "Coq project")
    folder.check(["_CoqProject", *(f"{name}.v" for name in (*_PRELUDE, *_OWN))])
    return folder


def write(folder: Folder, developments: Sequence[Development], *, is_library: bool = False) -> str:
    """Write the project, unless nothing was proved, and say what was done."""
    if not (results := [result for development in developments for result in development.results]):
        return "No Coq project was written, since nothing was proved."
    pieces: dict[str, Piece] = {}
    for development in developments:
        pieces |= {key: piece for key, piece in development.pieces.items() if key not in pieces}
    sources = {name: _shipped(name) for name in _PRELUDE} | _Project(pieces, results).sources()
    if is_library and any(result.name == _EXEMPLIFIED for result in results):
        sources[_EXAMPLE] = _shipped(_EXAMPLE)
    texts = {f"{name}.v": text for name, text in sources.items()}
    texts["_CoqProject"] = "".join(f"{line}\n" for line in ("-R . Banditproof", *texts))
    folder.write({name: text.encode() for name, text in texts.items()})
    return (
        f"Wrote a Coq project, with what was proved in {folder.path / 'Statements.v'}. To have Coq check it:\n"
        f"    cd {shlex.quote(str(folder.path))} && {_build(folder.path)}"
    )


def _build(folder: Path) -> str:
    """coq_makefile would overwrite somebody's Makefile without a word, and make would prefer the other two."""
    found = filter(Path.exists, (folder / name for name in ("Makefile", "makefile", "GNUmakefile")))
    with suppress(OSError):
        if all(b"## GNUMakefile for Coq" in file.read_bytes() for file in found):
            return "coq_makefile -f _CoqProject -o Makefile && make"
    return "coq_makefile -f _CoqProject -o Banditproof.mk && make -f Banditproof.mk"


def _shipped(name: str) -> str:
    return files("proofs.coq").joinpath("prelude", f"{name}.v").read_text("utf-8")


class _Project:
    def __init__(self, pieces: Mapping[str, Piece], results: Sequence[Result]) -> None:
        self._results, self._taken = results, set[str]()
        topics = [*(piece.topic for piece in pieces.values() if piece.topic), *(result.topic for result in results)]
        self._topics = sorted(dict.fromkeys(topics), key=lambda topic: topic.rank)
        self._homes = self._shared_out(pieces)
        self._pieces = {key: piece for key, piece in pieces.items() if key in self._homes}
        self._numbers: dict[str, itertools.count[int]] = {}
        self._theorems = [self._new_name(identifier(result.name)) for result in results]  # They have first choice.
        self._names = {key: self._new_name(piece.name) for key, piece in self._pieces.items()}

    def _shared_out(self, pieces: Mapping[str, Piece]) -> dict[str, int]:
        """The place of the first topic that needs each piece. So a file needs only earlier ones."""
        homes = {
            key: self._topics.index(result.topic)
            for result in reversed(self._results)
            for stated in (result.statement, *result.guards)
            for key in REFERENCE.findall(stated.text)
        }
        for key, piece in reversed([*pieces.items()]):
            if key in homes:
                homes[key] = min(homes[key], self._topics.index(piece.topic) if piece.topic else homes[key])
                for needed in REFERENCE.findall(piece.text):
                    homes[needed] = min(homes[key], homes.get(needed, homes[key]))
        return homes

    def _new_name(self, wish: str) -> str:
        name = stem = wish.rstrip("'")
        while name in self._taken or (name == stem != wish):
            name = f"{stem}'{next(self._numbers.setdefault(stem, itertools.count(1 + (stem == wish))))}"
        self._taken.add(name)
        return name

    def sources(self) -> dict[str, str]:
        definitions = [key for key, piece in self._pieces.items() if piece.kind == "definition"]
        shown = (self._readable("Definition", self._names[key], self._pieces[key]) for key in definitions)
        sources = {"Definitions": _file(_ABOUT["Definitions"], _imports(["Language"]), *shown)}
        for place, topic in enumerate(self._topics):
            if keys := [key for key in self._pieces if self._homes[key] == place and key not in definitions]:
                sources[topic.file] = self._proofs(topic, keys)
        imports = _imports(["Language", *sources], "Spaces")
        theorems, guards = [], []
        pairs = zip(self._theorems, self._results, strict=True)
        for title, named in itertools.groupby(pairs, lambda pair: pair[1].topic.title):
            theorems.append(comment(f"* {title}"))
            for name, result in named:
                theorems.append(self._readable("Theorem", name, result.statement))
                guards += [self._readable("Lemma", self._new_name(f"{name}'defined'"), each) for each in result.guards]
        sources["Definedness"] = _file(_ABOUT["Definedness"], imports, *guards)
        return sources | {"Statements": _file(_ABOUT["Statements"], imports, *theorems)}

    def _proofs(self, topic: Topic, keys: Sequence[str]) -> str:
        """The steps come before the definitions are imported, so that no user's name can hide one of the checker's."""
        texts = {key: self._pieces[key].text for key in keys}
        cited = {key for text in texts.values() for key in REFERENCE.findall(text) if key not in texts}
        places = sorted({self._homes[key] for key in cited if self._pieces[key].kind != "definition"})
        lemmas = {key: f"Lemma {self._names[key]} {self._resolved(text)}\n" for key, text in texts.items()}
        steps, facts = ([lemmas[key] for key in keys if self._pieces[key].kind == kind] for kind in ("step", "fact"))
        earlier = ["Definitions", *(self._topics[place].file for place in places)]
        about = f"Proofs for Coq to read, printed from the kernel's records: {topic.title}"
        return _file(about, _imports(["Language", "Certificates"], "Rules Laws"), *steps, _imports(earlier), *facts)

    def _readable(self, keyword: str, name: str, stated: Stated | Piece) -> str:
        return comment(stated.prose) + wrapped(f"{keyword} {name} {self._resolved(stated.text)}")

    def _resolved(self, text: str) -> str:
        return REFERENCE.sub(lambda found: self._names[found[1]], text)


def _imports(names: Iterable[str], qualified: str = "") -> str:
    lines = [f"From Banditproof Require {qualified}."] * bool(qualified)
    return wrapped("\n".join([*lines, f"From Banditproof Require Import {' '.join(names)}."]))


def _file(about: str, *parts: str) -> str:
    return "\n".join([comment(about), *parts])
