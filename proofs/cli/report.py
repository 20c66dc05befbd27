"""banditproof report"""

from dataclasses import asdict
from typing import Annotated

import typer

from proofs.cli.shared import JsonFlag, print_json, progress_bar
from proofs.console import print_text


def report(
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder for index.html and the figures.")],
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE.py", help="Your own theorems and conjectures.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write one offline page with every theorem, proof and figure."""
    with progress_bar("reporting") as progress:
        from proofs.reporting import writing

        made = writing.report(*files or (), out=out, progress=progress)
    print_json({"ok": made.ok, **asdict(made)}) if as_json else print_text(made)
    raise typer.Exit(0 if made.ok else 1)
