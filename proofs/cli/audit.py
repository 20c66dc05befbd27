"""banditproof audit: is this policy Explore-then-Commit?"""

from typing import Annotated

import typer

from proofs.cli.shared import JsonFlag, print_result


def audit(
    target: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py:FACTORY",
            help="Or MODULE:FACTORY. factory(k, m, n, seed) returns (choose, observe) or (choose, observe, reset).",
        ),
    ],
    reward_range: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="The rewards that the policy supports, such as 0,1 or 0,inf.")
    ] = None,
    binary: Annotated[bool, typer.Option("--binary", help="The policy supports rewards of 0 and 1 only.")] = False,
    runs: Annotated[str, typer.Option(metavar="N", help="Episodes on each bandit of the statistical stage.")] = "2000",
    seed: Annotated[str, typer.Option(metavar="N", help="Seeds the random tables.")] = "0",
    false_alarm_rate: Annotated[
        str, typer.Option(metavar="RATE", help="The greatest chance of accusing a correct policy.")
    ] = "1e-9",
    timeout: Annotated[
        str, typer.Option(metavar="SECONDS", help="The time allowed for one round, and for one stage.")
    ] = "10",
    as_json: JsonFlag = False,
) -> None:
    """Look for ways in which a policy is not Explore-then-Commit."""
    from proofs.cli.audit_process import audit_apart

    result = audit_apart(
        target,
        reward_range=reward_range,
        binary=binary,
        runs=runs,
        seed=seed,
        false_alarm_rate=false_alarm_rate,
        timeout=timeout,
    )
    print_result(result, as_json)
    raise typer.Exit(0 if result.ok else 1 if result.findings else 3)
