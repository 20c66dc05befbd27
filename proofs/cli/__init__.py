"""The banditproof command. Each subcommand has a module, which imports anything heavy inside its function.

A command reports bad input by raising a ValueError, and any other exit status by raising typer.Exit.
"""

import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from io import StringIO
from typing import Annotated, NoReturn

import typer

from proofs.cli.audit import audit
from proofs.cli.check import check
from proofs.cli.compare import compare
from proofs.cli.plan import plan
from proofs.cli.regret import regret
from proofs.cli.report import report
from proofs.cli.shared import print_result
from proofs.cli.show import show
from proofs.cli.verify import verify
from proofs.console import print_text

FAILED, BAD_INPUT = 1, 2

app = typer.Typer(add_completion=False, rich_markup_mode=None)

app.command()(verify)
app.command()(show)
app.command(context_settings={"ignore_unknown_options": True})(check)  # A claim may start with a minus sign.
app.command()(regret)
app.command()(plan)
app.command()(compare)
app.command()(audit)
app.command()(report)


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print_text(f"banditproof {version('banditproof')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def banditproof(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Prove bandit regret bounds, and hold them to exact values and simulation."""
    if context.invoked_subcommand is None:
        print_text(context.get_help())


def _status(arguments: list[str]) -> int:
    """Typer prints nothing but help, which is held back so that it too goes through print_text."""
    with redirect_stdout(StringIO()) if "--help" in arguments else nullcontext() as page:
        status = typer.main.get_command(app).main(arguments, prog_name="banditproof", standalone_mode=False)
    if page:
        print_text(page.getvalue().rstrip("\n"))
    return status or 0


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run one command and exit with its status, which is 130 after Ctrl-C."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where: print_text(f"warning: {message}", sys.stderr)
            sys.exit(_status(arguments))
    except typer.TyperException as error:
        message, status = error.format_message(), BAD_INPUT
    except ValueError as error:
        message, status = str(error), BAD_INPUT
    except ChildProcessError as error:
        message, status = str(error), FAILED
    print_text(f"error: {message}", sys.stderr)
    if "--json" in arguments:
        print_result(message, True, {"error": message})
    sys.exit(status)
