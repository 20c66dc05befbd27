"""What `verify` finds, and how that is shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Literal, Self

from etc_sim.support.display import Displayed, counted
from proofs.crosscheck.results import Check, ConjectureResult
from proofs.verifying import check_tables
from proofs.verifying.areas import AREAS
from proofs.verifying.layout import titled, wrapped

# The theorems whose derivations open the library's overview.
DERIVED = {
    "subgaussian_tail": "The tail bound",
    "etc_regret_sigma": "The regret of Explore-then-Commit",
    "etc_optimal_m_sigma": "The m that minimises the bound on two arms",
}
_MORE = "--verbose lists every theorem and cross-check. `banditproof show WORD` finds a theorem."
_MAX_NAMED = 40  # Beyond this many theorems, a sentence only counts them.


@dataclass(frozen=True)
class TheoremResult:
    """`message` says why a proof failed, or that a proved bound could not be cross-checked.

    `statement` is a file's statement as the kernel holds it. `oracles` are the solvers on whose word it rests; if
    certificates were asked for, that makes it `unknown`. The library's theorems have a `topic`.
    """

    name: str
    label: str
    status: Literal["proved", "failed", "unknown"]
    axioms: tuple[str, ...] = ()
    message: str = ""
    statement: str = ""
    oracles: tuple[str, ...] = ()
    topic: str = ""
    _derivation: tuple[str, ...] = field(default=(), repr=False)


Result = TheoremResult | ConjectureResult | Check | str  # Text is an error in a file.


@dataclass(frozen=True)
class Verification(Displayed):
    """It is true, as in `assert verify(...)`, only if it is `ok`. `errors` are the faults outside any one theorem."""

    theorems: tuple[TheoremResult, ...]
    conjectures: tuple[ConjectureResult, ...]
    checks: tuple[Check, ...]
    errors: tuple[str, ...]
    _whole_library: bool = field(default=False, repr=False, compare=False)
    _verbose: bool = field(default=False, repr=False, compare=False)
    _written: str = field(default="", repr=False, compare=False)

    @classmethod
    def _of(cls, results: Iterable[Result], *, whole_library: bool, verbose: bool) -> Self:
        found = list(results)
        return cls(
            tuple(result for result in found if isinstance(result, TheoremResult)),
            tuple(result for result in found if isinstance(result, ConjectureResult)),
            tuple(result for result in found if isinstance(result, Check)),
            tuple(result for result in found if isinstance(result, str)),
            whole_library,
            verbose,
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
        is_brief = self._whole_library and not self._verbose
        listed = [theorem for theorem in self.theorems if not is_brief or theorem.status != "proved"]
        verdicts: list[TheoremResult | ConjectureResult] = [*listed, *self.conjectures]
        parts = [
            *(self._overview() if self._whole_library else ()),
            _table(listed),
            *(() if is_brief else (check_tables.outcomes(self.checks), check_tables.examples(self.checks))),
            *(f"{verdict.name}\n{indent(verdict.statement, '  ')}" for verdict in verdicts if verdict.statement),
            *(f"conjecture {c.name} is {c.status}\n{indent(c.message, '    ')}" for c in self.conjectures),
            *(f"{check.name} FAILED\n{indent(check.message, '    ')}" for check in self.checks if not check.ok),
            *self.errors,
            *(theorem.message for theorem in listed),
            self._oracles(),
            self._written,
            f"{_MORE}\n" * is_brief + self._summary(),
        ]
        return "\n\n".join(filter(None, parts))

    def _overview(self) -> list[str]:
        topics = titled(("topic", "proved", "cross-checks", ""), map(self._topic, AREAS))
        return [*(self._derivation(theorem) for theorem in self.theorems if theorem._derivation), topics]

    def _derivation(self, theorem: TheoremResult) -> str:
        heading = f"{DERIVED[theorem.name]}: {theorem.label} ({theorem.name})"
        steps = (wrapped(f"  {line}") for line in theorem._derivation)
        return "\n".join([heading, *steps, *check_tables.one_example(theorem.name, self.checks)])

    def _topic(self, title: str) -> tuple[str, ...]:
        proved = {theorem.name: theorem.status == "proved" for theorem in self.theorems if theorem.topic == title}
        passed = [check.ok for check in self.checks if check_tables.statement_of(check) in proved]
        return title, _share([*proved.values()]), _share(passed), AREAS[title].about

    def _oracles(self) -> str:
        names = [theorem.name for theorem in self.theorems if theorem.oracles and theorem.status == "proved"]
        which = ", ".join(names) if len(names) <= _MAX_NAMED else counted(len(names), "theorem")
        return f"The arithmetic of {which} rests on z3's word. --certify has the kernel check that too." * bool(names)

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


def _table(theorems: Iterable[TheoremResult]) -> str:
    rows = [(t.name, t.status, len(t.axioms) if t.status != "failed" else "", t.label) for t in theorems]
    return titled(("theorem", "status", "axioms", "label"), rows)


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}" if outcomes else ""
