"""banditproof audit: is this policy what it claims to be?"""

from typing import Annotated

import typer

from proofs.cli.shared import JsonFlag, print_result


def audit(
    context: typer.Context,
    target: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py:FACTORY",
            help="Or MODULE:FACTORY. factory(k, m, n, seed) for ETC, and factory(k, n, seed) for the other policies, "
            "returns (choose, observe) or (choose, observe, reset).",
        ),
    ],
    policy: Annotated[
        str, typer.Option(metavar="NAME", help="What it claims to be: etc, ucb1, ucb, moss or thompson.")
    ] = "etc",
    sigma: Annotated[
        str | None, typer.Option(metavar="SCALE", help="The σ in the bonus of ucb1, ucb or moss, if it is not 0.5.")
    ] = None,
    arms: Annotated[str | None, typer.Option(metavar="K", help="The only number of arms that it supports.")] = None,
    tuned: Annotated[
        bool, typer.Option("--tuned", help="An ETC that picks its own m: factory(k, gap, n, seed).")
    ] = False,
    simulator: Annotated[
        bool, typer.Option("--simulator", help="A simulator of ETC: simulator(experiment, runs, seed) gives regrets.")
    ] = False,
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
    """Find where a policy is not the ETC, UCB or Thompson it claims."""
    from proofs.cli.audit_process import audit_apart

    options = {
        "policy": policy,
        "sigma": sigma,
        "arms": arms,
        "reward_range": reward_range,
        "binary": binary,
        "runs": runs,
        "seed": seed,
        "false_alarm_rate": false_alarm_rate,
        "timeout": timeout,
    }
    # A simulator has other defaults, so only what was typed is passed on.
    typed = {name for name in options if getattr(context.get_parameter_source(name), "name", "") != "DEFAULT"}
    result = audit_apart(target, tuned, simulator, {name: options[name] for name in typed})
    print_result(result, as_json)
    raise typer.Exit(0 if result.ok else 1 if result.findings else 3)
