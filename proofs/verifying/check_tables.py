"""Cross-checks as text. A check is named after its statement and the witness that it was held to."""

from collections.abc import Sequence
from decimal import Decimal

from proofs.crosscheck.results import Check, Comparison
from proofs.verifying.layout import titled, wrapped

_RARE = Decimal("1e-50")


def statement_of(check: Check) -> str:
    return check.name.partition(": ")[0]


def outcomes(checks: Sequence[Check]) -> str:
    """One row a statement."""
    cells: list[dict[str, str]] = []
    for check in checks:
        name, _, witness = check.name.partition(": ")
        if not cells or cells[-1]["name"] != name or witness in cells[-1]:  # Two statements may share a name.
            cells.append({"name": name})
        cells[-1][witness] = f"ok, {check.message}" if check.ok else "FAILED"
    titles = {"name": "cross-check", "simulation": "simulation", "exact values": "exact values, to 50 digits"}
    if any("hypotheses" in row for row in cells):
        titles["hypotheses"] = "hypotheses that a cheat fails"
    return titled((*titles.values(),), [tuple(row.get(witness, "") for witness in titles) for row in cells])


def examples(checks: Sequence[Check]) -> str:
    rows = [(statement_of(check), *_figures(c), c.instance) for check in checks for c in _telling(check)]
    return titled(("for example", "simulated", "exact", "bound", "at"), rows)


def one_example(name: str, checks: Sequence[Check]) -> list[str]:
    """The lines that set one statement's bound beside its witnesses, if it has any."""
    if not (found := [c for check in checks if statement_of(check) == name for c in _telling(check)]):
        return []
    simulated, exact, bound = _figures(found[-1])
    return [wrapped(f"  at {found[-1].instance}:"), f"    bound {bound}, exact {exact}, simulated {simulated}"]


def _telling(check: Check) -> list[Comparison]:
    """Its first comparison, and one of a rare event."""
    rare = [c for c in check.comparisons[1:] if c.exact and 0 < c.low <= c.exact < _RARE]
    return [*check.comparisons[:1], *rare[:1]]


def _figures(c: Comparison) -> tuple[str, str, str]:
    simulated = f"{c.low if abs(c.low) > c.high * 1e-6 else 0:.4g} to {c.high:.4g}"
    return simulated, "" if c.exact is None else f"{float(c.exact):.5g}", f"{float(c.bound):.5g}"
