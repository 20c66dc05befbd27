"""What a term may denote."""

from __future__ import annotations

from typing import NamedTuple


class KernelError(Exception):
    """The kernel refuses a term or a step."""


class Sort(NamedTuple):
    """A plain sort or, with a domain, the measurable functions into it."""

    name: str
    domain: tuple[Sort, ...] = ()

    @property
    def result(self) -> Sort:
        return Sort(self.name) if self.domain else self

    def of(self, *domain: Sort) -> Sort:
        """The functions from `domain` to this sort."""
        return Sort(self.name, domain + self.domain)

    def fits(self, other: Sort) -> bool:
        """Integers are reals, and so an integer-valued function is real-valued."""
        return self == other or (self.domain == other.domain and (self.name, other.name) == (INT.name, REAL.name))

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.domain))}) → {self.name}" if self.domain else self.name


REAL, INT, BOOL, OUTCOME = Sort("real"), Sort("integer"), Sort("boolean"), Sort("outcome")
