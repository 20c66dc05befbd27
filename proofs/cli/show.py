"""banditproof show"""

from dataclasses import asdict
from typing import Annotated

import typer

from proofs.cli.shared import JsonFlag, print_result


def show(
    name: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME", help="A theorem, definition or axiom, or words to search for. Leave it out to list them."
        ),
    ] = None,
    file: Annotated[str | None, typer.Option(metavar="FILE.py", help="Look in your own file first.")] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Write a LaTeX document.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show a checked statement and its steps, or search for one."""
    from proofs.showing import request

    shown = request.show(" ".join(name) if name else None, file=file)
    fields = {key: value for key, value in asdict(shown).items() if latex or key != "latex"}
    print_result(shown.latex if latex else shown, as_json, fields)
    raise typer.Exit(1 if fields.get("errors") or fields.get("status") == "failed" else 0)
