"""banditproof verify"""

from typing import Annotated

import typer

from proofs.cli.shared import CertifyFlag, CoqFolder, JsonFlag, print_result, progress_bar


def verify(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE.py", help="Your own theorems and conjectures.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Check just the statement with this name or label.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore stored steps, and search for every proof.")] = False,
    certify: CertifyFlag = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="List all the library's theorems and checks.")] = False,
    as_json: JsonFlag = False,
    coq: CoqFolder = None,
) -> None:
    """Prove the library or your files, and cross-check each bound."""
    from proofs.verifying import verification

    with progress_bar("verifying") as progress:
        found = verification.verify(
            *files or (), only=only or (), fresh=fresh, certify=certify, progress=progress, verbose=verbose, coq=coq
        )
    print_result(found, as_json)
    raise typer.Exit(0 if found.ok else 1 if found._has_failed else 3)
