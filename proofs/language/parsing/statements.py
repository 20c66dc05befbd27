"""A claim as it was typed: its terms, with the direction of each comparison and the chains kept for display."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from proofs.kernel.sorts import INT
from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, NOT, OR, Term, Var, substitute
from proofs.language.constants import FLOOR
from proofs.language.printing import text
from proofs.language.ranges import INFINITY, index_names, name_indices
from proofs.language.structure import variables

_CONNECTIVES = {"and": AND, "or": OR, "→": IMPLIES, "↔": EQ}


@dataclass(frozen=True)
class Chain:
    """Comparisons in a row, such as a < b ≤ c. One comparison is a chain too."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]

    @property
    def links(self) -> list[Chain]:
        return [Chain(self.sides[i : i + 2], (relation,)) for i, relation in enumerate(self.relations)]

    @property
    def term(self) -> Term:
        return reduce(AND, map(_comparison, self.sides, self.relations, self.sides[1:]))

    def substituted(self, values: Mapping[Var, Term]) -> Chain:
        sides = (name_indices(substitute(side, values), index_names(side)) for side in self.sides)
        return Chain(tuple(sides), self.relations)

    def __str__(self) -> str:
        rest = (f" {relation} {text(side)}" for relation, side in zip(self.relations, self.sides[1:], strict=True))
        return text(self.sides[0]) + "".join(rest)


def _comparison(left: Term, relation: str, right: Term) -> Term:
    if relation in "≥>":
        left, right = right, left
    return (
        NOT(EQ(left, right))
        if relation == "≠"
        else (EQ if relation == "=" else LT if relation in "<>" else LE)(left, right)
    )


@dataclass(frozen=True)
class Compound:
    """Statements joined by and, or, → or ↔, or one statement under not."""

    connective: str
    parts: tuple[Statement, ...]

    @property
    def term(self) -> Term:
        terms = [part.term for part in self.parts]
        return NOT(*terms) if self.connective == "not" else reduce(_CONNECTIVES[self.connective], terms)

    def substituted(self, values: Mapping[Var, Term]) -> Compound:
        return Compound(self.connective, tuple(part.substituted(values) for part in self.parts))

    def __str__(self) -> str:
        if self.connective == "not":
            return f"not ({self.parts[0]})"
        return f" {self.connective} ".join(f"({p})" if isinstance(p, Compound) else f"{p}" for p in self.parts)


Statement = Chain | Compound


def joined(connective: str, parts: Sequence[Statement]) -> Statement:
    return parts[0] if len(parts) == 1 else Compound(connective, tuple(parts))


def whole(term: Term) -> Chain:
    """That a term is an integer."""
    return Chain((FLOOR(term), term), ("=",))


def conjuncts(statement: Statement) -> list[Statement]:
    if isinstance(statement, Compound) and statement.connective == "and":
        return [inner for part in statement.parts for inner in conjuncts(part)]
    return [statement]


@dataclass(frozen=True)
class Claim:
    """`statement` holds at every point where all the `givens` are defined and true."""

    statement: Statement
    givens: tuple[Statement, ...]
    spellings: Mapping[str, str] = field(default_factory=dict)  # What the user called a variable, if not its name.
    remarks: tuple[str, ...] = ()  # On what the user may have meant otherwise.
    calls: tuple[Chain, ...] = ()  # Each says which value of an unknown function a variable stands for.

    @property
    def variables(self) -> list[Var]:
        free = variables(statement.term for statement in (self.statement, *self.givens, *self.calls))
        return [variable for variable in free if not variable.sort.domain]

    def substituted(self, values: Mapping[Var, Term]) -> Claim:
        givens = tuple(given.substituted(values) for given in self.givens)
        calls = tuple(call.substituted(values) for call in self.calls)
        return replace(self, statement=self.statement.substituted(values), givens=givens, calls=calls)

    def __str__(self) -> str:
        """Text that reads back as this very claim."""
        givens = [f"({given})" if isinstance(given, Compound) else f"{given}" for given in self.givens]
        givens += [
            f"{text(variable)} ∈ ℤ" for variable in self.variables if variable.sort == INT and variable is not INFINITY
        ]
        return f"{self.statement} given {' and '.join(givens)}" if givens else f"{self.statement}"
