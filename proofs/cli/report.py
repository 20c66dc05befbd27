"""banditproof report"""

from typing import Annotated

import typer

from proofs.cli.shared import JsonFlag, print_result, progress_bar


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
    print_result(made, as_json)
    raise typer.Exit(0 if made.ok else 1)
