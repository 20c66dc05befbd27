"""What `verify` finds, and how that is shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from textwrap import indent
from typing import Literal, Self

from etc_sim.support.display import Displayed, counted, table
from proofs.crosscheck.results import Check, ConjectureResult

_MAX_LISTED = 40  # Beyond this many theorems, those without a label are only counted.
_RARE = Decimal("1e-50")


@dataclass(frozen=True)
class TheoremResult:
    """`message` says why a proof failed, or that a proved bound could not be cross-checked.

    `statement` is a file's statement as the kernel holds it. `oracles` are the solvers on whose word it rests; if
    certificates were asked for, that makes it `unknown`.
    """

    name: str
    label: str
    status: Literal["proved", "failed", "unknown"]
    axioms: tuple[str, ...] = ()
    message: str = ""
    statement: str = ""
    oracles: tuple[str, ...] = ()


Result = TheoremResult | ConjectureResult | Check | str  # Text is an error in a file.


@dataclass(frozen=True)
class Verification(Displayed):
    """It is true, as in `assert verify(...)`, only if it is `ok`. `errors` are the faults outside any one theorem."""

    theorems: tuple[TheoremResult, ...]
    conjectures: tuple[ConjectureResult, ...]
    checks: tuple[Check, ...]
    errors: tuple[str, ...]

    @classmethod
    def _of(cls, results: Iterable[Result]) -> Self:
        found = list(results)
        return cls(
            tuple(result for result in found if isinstance(result, TheoremResult)),
            tuple(result for result in found if isinstance(result, ConjectureResult)),
            tuple(result for result in found if isinstance(result, Check)),
            tuple(result for result in found if isinstance(result, str)),
        )

    @property
    def ok(self) -> bool:
        """Whether every theorem is proved, and nothing failed or was refuted. A conjecture may still be open."""
        return not self._has_failed and all(theorem.status == "proved" for theorem in self.theorems)

    @property
    def _has_failed(self) -> bool:
        return bool(
            self.errors
            or any(theorem.status == "failed" for theorem in self.theorems)
            or any(conjecture.status == "refuted" for conjecture in self.conjectures)
            or not all(check.ok for check in self.checks)
        )

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        conjectures = (f"conjecture {c.name} is {c.status}\n{indent(c.message, '    ')}" for c in self.conjectures)
        failures = (theorem.message for theorem in self.theorems if theorem.message)
        faults = (f"{check.name} FAILED\n{indent(check.message, '    ')}" for check in self.checks if not check.ok)
        tables = filter(None, [self._theorems(), self._checks(), self._comparisons()])
        verdicts: list[TheoremResult | ConjectureResult] = [*self.theorems, *self.conjectures]
        stated = (f"{r.name}\n{indent(r.statement, '  ')}" for r in verdicts if r.statement)
        return "\n\n".join(
            [*tables, *stated, *conjectures, *faults, *self.errors, *failures, *self._oracles(), self._summary()]
        )

    def _theorems(self) -> str:
        listed = [t for t in self.theorems if t.label or t.status != "proved" or len(self.theorems) <= _MAX_LISTED]
        rows = [(t.name, t.status, len(t.axioms) if t.status != "failed" else "", t.label) for t in listed]
        if lemmas := len(self.theorems) - len(listed):
            rows.append((counted(lemmas, "other lemma"), "proved", "", ""))
        return _titled(("theorem", "status", "axioms", "label"), rows)

    def _checks(self) -> str:
        """One row a statement. A check is named after its statement and the witness that it was held to."""
        cells: list[dict[str, str]] = []
        for check in self.checks:
            name, _, witness = check.name.partition(": ")
            if not cells or cells[-1]["name"] != name or witness in cells[-1]:  # Two statements may share a name.
                cells.append({"name": name})
            cells[-1][witness] = f"ok, {check.message}" if check.ok else "FAILED"
        titles = {"name": "cross-check", "simulation": "simulation", "exact values": "exact values, to 50 digits"}
        if any("hypotheses" in row for row in cells):
            titles["hypotheses"] = "hypotheses that a cheat fails"
        return _titled((*titles.values(),), [tuple(row.get(witness, "") for witness in titles) for row in cells])

    def _comparisons(self) -> str:
        """Each check's first comparison, and its rarest event."""
        rows = []
        for check in (check for check in self.checks if check.comparisons):
            rare = [c for c in check.comparisons[1:] if c.exact and 0 < c.low <= c.exact < _RARE]
            for c in [check.comparisons[0], *rare[:1]]:
                exact = "" if c.exact is None else f"{float(c.exact):.5g}"
                simulated = f"{c.low if abs(c.low) > c.high * 1e-6 else 0:.4g} to {c.high:.4g}"
                rows.append((check.name.partition(":")[0], simulated, exact, f"{float(c.bound):.5g}", c.instance))
        return _titled(("for example", "simulated", "exact", "bound", "at"), rows)

    def _oracles(self) -> list[str]:
        names = [theorem.name for theorem in self.theorems if theorem.oracles and theorem.status == "proved"]
        which = ", ".join(names) if len(names) <= _MAX_LISTED else counted(len(names), "theorem")
        return [f"The arithmetic of {which} rests on z3's word. --certify has the kernel check that too."] * bool(names)

    def _summary(self) -> str:
        proved = sum(theorem.status == "proved" for theorem in self.theorems)
        parts = [f"{proved} of {counted(len(self.theorems), 'theorem')} proved"] if self.theorems else []
        for status in ("open", "refuted"):
            if count := sum(conjecture.status == status for conjecture in self.conjectures):
                parts.append(f"{counted(count, 'conjecture')} {status}")
        if self.checks:
            passed, rate = sum(check.ok for check in self.checks), sum(check.false_alarm_rate for check in self.checks)
            alarm = f" (false-alarm rate at most {rate:.3g})" if rate else ""
            parts.append(f"{passed} of {counted(len(self.checks), 'cross-check')} passed{alarm}")
        if self.errors:
            parts.append(counted(len(self.errors), "error"))
        return f"{'OK' if self.ok else 'FAILED' if self._has_failed else 'UNDECIDED'}: {', '.join(parts)}"


def _titled(titles: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    rows = list(rows)
    return table([titles, *rows]) if rows else ""
