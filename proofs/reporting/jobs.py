"""The work behind a report, cut into jobs that run in processes of their own, as those of `verify` do."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from proofs.axioms import AXIOMS
from proofs.reporting import entries
from proofs.reporting.entries import Chapter, Entry
from proofs.verifying.jobs import examine, prove, run_jobs
from proofs.verifying.loading import Source, load_file, load_library


def of_library(backwards: bool) -> Iterator[Any]:
    """The figures come last, so that one process draws them while another proves."""
    from proofs.reporting.figures import FIGURES, drawing  # A user's file meets only what `verify` would have loaded.

    axioms = [Chapter("axioms", ""), *(entries.of_axiom(name, axiom.claim) for name, axiom in AXIOMS.items())]
    proofs = [job for topic in load_library() for job in _jobs(topic, lambda theorem: (prove(theorem), ()))]
    figures = [partial(lambda name: [drawing(name)], name) for name in FIGURES]
    jobs: list[Callable[[], Any]] = [lambda: axioms, *proofs, *figures]
    return run_jobs(jobs, backwards=backwards)


def of_file(file: Path, name: str) -> Iterator[Any]:
    return run_jobs(_jobs(load_file(file, name), examine))


def _jobs(source: Source, judge: Callable[[Any], Any]) -> list[Callable[[], Any]]:
    statements = (*source.theorems, *source.conjectures)
    failures = [f if isinstance(f, str) else Entry(f.name, "failed", message=f.message) for f in source.failures]
    return [
        lambda: [Chapter(source.name, source.doc), *failures, *map(entries.of_definition, source.definitions)],
        *(partial(lambda statement: [entries.of_statement(statement, *judge(statement))], s) for s in statements),
    ]
