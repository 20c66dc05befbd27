"""banditproof check"""

from typing import Annotated

import typer

from proofs.cli.shared import CertifyFlag, JsonFlag, print_result

_EXIT_STATUS = {"proved": 0, "refuted": 1, "undefined": 1, "vacuous": 1, "unknown": 3}


def check(
    context: typer.Context,
    words: Annotated[
        list[str], typer.Argument(metavar="CLAIM", help="In plain text, Unicode or LaTeX, such as 'e^x >= 1 + x'.")
    ],
    given: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A condition, such as '0 < x <= 1'. Repeatable.")
    ] = None,
    integer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A variable that is an integer. Repeatable.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The hard time limit: 10, or 60 with --certify.")
    ] = 10,
    certify: CertifyFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Prove or refute an inequality."""
    from proofs import claims

    if len(words) > 1:
        options = [word for word in words if word.startswith("--") and word[2:3].isalpha()]
        raise ValueError(
            f"no such option: {options[0]}" if options else "put the claim in quotes, and each condition after --given"
        )
    source = context.get_parameter_source("timeout")
    limit = {} if source and source.name == "DEFAULT" else {"timeout": timeout}
    verdict = claims.check(words[0], given, integer, **limit, certify=certify)
    print_result(verdict, as_json)
    raise typer.Exit(_EXIT_STATUS[verdict.status])
