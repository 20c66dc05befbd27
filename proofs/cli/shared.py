"""What every command shares: the --json flag, printing a result, and the progress bar."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any

import typer

from proofs.console import print_text

CertifyFlag = Annotated[
    bool, typer.Option("--certify", help="Find a certificate for every step, so that z3 is not believed.")
]
CoqFolder = Annotated[
    str | None, typer.Option(metavar="DIR", help="Certify, and write the proofs in this folder as a Coq project.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def print_result(result: Any, as_json: bool, fields: Mapping[str, object] | None = None) -> None:
    """As text, or as one JSON object: of `fields`, or else of the result's public ones and whether it is ok.

    Decimals and fractions become strings, so that no digit is lost.
    """
    fields = fields or ({"ok": result.ok} if hasattr(result, "ok") else {}) | asdict(result, dict_factory=_public)
    print_text(json.dumps(fields, default=str, allow_nan=False) if as_json else result)


def _public(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {key: value for key, value in fields if not key.startswith("_")}


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function of (done, total) that draws a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
