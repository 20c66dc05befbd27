"""What `check` answers."""

from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["proved", "refuted", "undefined", "vacuous", "unknown"]


@dataclass(frozen=True)
class Best:
    """Values of a constant, as exact decimals, at which a claim is proved and at which it fails."""

    name: str
    side: Literal["least", "greatest"] | None = None  # None unless there are both.
    proved: str | None = None
    refuted: str | None = None


@dataclass(frozen=True)
class Verdict:
    """The outcome of checking a claim. It is true, as in `assert check(...)`, only if the claim is proved.

    `read_as` is the claim that was checked, with its givens. `witness` gives each variable an exact value, as text
    such as "1/3", at which the claim is refuted or undefined. `oracles` are the solvers on whose word it rests.
    If a `best` constant was asked for and found, the verdict is on the claim at its proved value.
    """

    status: Status
    read_as: str
    witness: dict[str, str] | None
    explanation: str
    oracles: tuple[str, ...] = ()
    best: Best | None = None

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __str__(self) -> str:
        return "\n    ".join([f"{self.status}: {self.read_as}", *self.explanation.splitlines()])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
