"""Finding the topics whose stored steps are stale, and storing them anew."""

import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from proofs import library
from proofs.console import print_text
from proofs.language.printing import text
from proofs.processes import running
from proofs.storage import files
from proofs.storage.modes import Mode
from proofs.storage.tables import Table, Writer
from proofs.tactics.failures import ProofError
from proofs.tactics.recall import Memory
from proofs.tactics.theorems import Theorem
from proofs.tactics.transcript import theorems_in


def update(*, fresh: bool) -> None:
    stale = [topic for topic in library._TOPICS if fresh or is_stale(topic)]
    for file in orphans():
        file.unlink()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [failure for failures in pool.map(_store_apart, stale) for failure in failures]
    if failures:
        raise SystemExit("\n".join(map(str, failures)))


def orphans() -> set[Path]:
    return {*files.STEPS.glob("*")} - {files.topic_file(_script(topic)) for topic in library._TOPICS}


def is_stale(topic: str) -> bool:
    """Whether its file holds anything but a certified step for each of its scripts' steps."""
    table, keys = files.shipped(_script(topic)), set[str]()
    for theorem in _theorems(topic):
        try:
            memory = _run(theorem, table, Mode())
        except ProofError:
            return True
        if memory.found or memory.cached:
            return True
        keys.update(memory.keys)
    return keys != table.steps.keys() or any(row[0] == "oracle" for row in table.rows)


def _store_apart(topic: str) -> list[object]:
    """In a process that has done nothing else, so that the same scripts give the same bytes."""
    with running([(f"{__name__}:store", (topic,))]) as failures:
        return [*failures]


def store(topic: str) -> Iterator[str]:
    """Gives what has kept the topic from being stored, if anything."""
    writer, file = Writer(), files.topic_file(_script(topic))
    for theorem in _theorems(topic):
        try:
            memory = _run(theorem, Table({}, []), Mode(fresh=True, certify=True))
        except ProofError as error:
            yield str(error)
            return
        if memory.uncertified:
            yield f"{theorem._place}: no certificate was found for {text(memory.uncertified[0])}: split that step"
            return
        for key, entry in memory.found.items():
            writer.add(key, entry._replace(asides=()))
    # Another version of zlib may pack the same text differently.
    stored = Table.read(file)
    if {"steps": stored.steps, "rows": stored.rows} != json.loads(writer.text()):
        files.save(file, writer)
        print_text(f"stored {topic}")


def _run(theorem: Theorem, shipped: Table, mode: Mode) -> Memory:
    """Its own steps alone: the theorems that they cite stay assumed."""
    (proof := theorem._proof(shipped, mode))._steps_of(theorem._script.function, theorem._place)
    return proof._memory


def _theorems(topic: str) -> list[Theorem]:
    return theorems_in(vars(import_module(f"{library.__name__}.{topic}")))


def _script(topic: str) -> Path:
    return files.LIBRARY / f"{topic.replace('.', '/')}.py"
