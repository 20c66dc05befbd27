"""The work behind a report, cut into jobs that run in processes of their own, as those of `verify` do."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from proofs.axioms import AXIOMS
from proofs.reporting import entries
from proofs.reporting.entries import Entry
from proofs.verifying.jobs import examine, prove, run_jobs
from proofs.verifying.loading import Source, load_file, load_library


class Heading(NamedTuple):
    """The start of a topic or a file. What follows belongs to it."""

    name: str
    doc: str


def of_library(backwards: bool) -> Iterator[Any]:
    """The figures come last, so that one process draws them while another proves."""
    from proofs.reporting.figures import FIGURES, drawing  # A user's file meets only what `verify` would have loaded.

    axioms = [Heading("axioms", ""), *(entries.of_axiom(name, axiom.claim) for name, axiom in AXIOMS.items())]
    proofs = [job for topic in load_library() for job in _jobs(topic, lambda theorem: (prove(theorem), ()))]
    figures = [partial(lambda name: [drawing(name)], name) for name in FIGURES]
    jobs: list[Callable[[], Any]] = [lambda: axioms, *proofs, *figures]
    return run_jobs(jobs, backwards=backwards)


def of_file(file: Path, name: str) -> Iterator[Any]:
    source = load_file(file, name)
    return run_jobs(_jobs(source, examine))


def _jobs(source: Source, judge: Callable[[Any], Any]) -> list[Callable[[], Any]]:
    statements = (*source.theorems, *source.conjectures)
    failures = [Entry(f.theorem, "failed", message=f.message) if f.theorem else f.message for f in source.failures]
    return [
        lambda: [Heading(source.name, source.doc), *failures, *map(entries.of_definition, source.definitions)],
        *(partial(lambda statement: [entries.of_statement(statement, *judge(statement))], s) for s in statements),
    ]
