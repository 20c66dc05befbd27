"""banditproof check"""

from typing import Annotated

import typer

from proofs.cli.shared import CertifyFlag, CoqFolder, JsonFlag, print_result, progress_bar

# Of a file's statuses, the first here decides.
_EXIT_STATUS = {"error": 2, "refuted": 1, "undefined": 1, "vacuous": 1, "unknown": 3, "proved": 0}


def check(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLAIM", help="In plain text, Unicode or LaTeX, such as 'e^x >= 1 + x'."),
    ] = None,
    given: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A condition, such as '0 < x <= 1'. Repeatable.")
    ] = None,
    integer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A variable that is an integer. Repeatable.")
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="Hard limit: 10 a claim, or 60 with --certify, --coq or --best."),
    ] = 10,
    certify: CertifyFlag = False,
    as_json: JsonFlag = False,
    best: Annotated[
        str | None, typer.Option(metavar="NAME", help="Find the least or greatest value of this constant.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="CLAIMS.txt", help="Check one claim a line. Standard input is -.")
    ] = None,
    coq: CoqFolder = None,
) -> None:
    """Prove or refute an inequality."""
    from proofs import claims

    words = words or []
    if len(words) + (file is not None) != 1:
        if options := [word for word in words if word.startswith("--") and word[2:3].isalpha()]:
            raise ValueError(f"no such option: {options[0]}")
        if words and file is None:
            raise ValueError("put the claim in quotes, and each condition after --given")
        raise ValueError("give either a CLAIM, or one file of claims after --file")
    if file is not None and best is not None:
        raise ValueError("--best takes one claim, and not a file")
    source = context.get_parameter_source("timeout")
    limit = {} if source and source.name == "DEFAULT" else {"timeout": timeout}
    if file is None:
        verdict = claims.check(words[0], given, integer, **limit, certify=certify, best=best, coq=coq)
        print_result(verdict, as_json)
        raise typer.Exit(_EXIT_STATUS[verdict.status])
    with progress_bar("checking") as progress:
        checked = claims.check_file(file, given, integer, **limit, certify=certify, progress=progress, coq=coq)
    print_result(checked, as_json)
    statuses = {claim.status for claim in checked.claims}
    raise typer.Exit(next(code for status, code in _EXIT_STATUS.items() if status in statuses))
