"""All that `show` knows by name, topic by topic."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofs.axioms import AXIOMS
from proofs.language.printing import text
from proofs.showing import typesetting
from proofs.showing.results import Contents
from proofs.verifying.areas import AREA_OF, AREAS
from proofs.verifying.loading import Source, load_library

_KINDS = ("theorems", "conjectures", "definitions", "axioms")


class Item(NamedTuple):
    topic: str
    kind: str
    name: str
    label: str
    doc: str


def of_file(file: Source) -> list[Item]:
    return [*_items(file.name, file)]


def of_library() -> list[Item]:
    topics = load_library()
    stated = (item for area in AREAS for topic in topics if AREA_OF[topic.name] == area for item in _items(area, topic))
    return [*stated, *(Item("Axioms", "axioms", name, "", text(axiom.claim)) for name, axiom in AXIOMS.items())]


def _items(topic: str, source: Source) -> Iterator[Item]:
    yield from (Item(topic, "definitions", each.name, "", each.doc) for each in source.definitions)
    yield from (Item(topic, "theorems", each.name, each.label, each.doc) for each in source.theorems)
    yield from (Item(topic, "conjectures", each.name, each.label, each.doc) for each in source.conjectures)


def contents(items: Iterable[Item], *, with_docs: bool = False) -> Contents:
    kinds: dict[str, dict[str, str]] = {kind: {} for kind in _KINDS}
    topics: dict[str, dict[str, str]] = {}
    for item in items:
        is_statement = item.kind in ("theorems", "conjectures")
        kinds[item.kind][item.name] = item.label if is_statement else item.doc
        marker = {"conjectures": "(conjecture)", "definitions": "(definition)"}.get(item.kind, "")
        about = ": ".join(filter(None, [item.label, item.doc * (with_docs or not is_statement)]))
        topics.setdefault(item.topic, {})[item.name] = " ".join(f"{marker} {about}".split())
    return Contents(**kinds, errors=(), latex=typesetting.contents(kinds), topics=topics)
