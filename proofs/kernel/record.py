"""Terms to and from a flat table of plain data, in which a row refers to earlier ones by their places."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from proofs.kernel.sorts import KernelError, Sort
from proofs.kernel.terms import App, Const, Lambda, Number, Term, Var, _interned, unused

Row = Sequence[Any]


class Writer:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._places: dict[Term, int] = {}

    def term(self, term: Term) -> int:
        """The place of a term's row, which is added if it is new."""
        if term not in self._places:
            self.rows.append(self._row(term))
            self._places[term] = len(self.rows) - 1
        return self._places[term]

    def _row(self, term: Term) -> Row:
        match term:
            case App(head, args):
                return "apply", *map(self.term, (head, *args))
            case Number(value):
                return "number", value.numerator, value.denominator
            case Var(name):
                return "variable", name, term.sort
            case Const(name):
                return "constant", name
            case Lambda():
                variable = unused(term.sort.domain[0], term.free)
                return "lambda", self.term(variable), self.term(term(variable))
        raise KernelError("only terms are recorded")


def read(row: Row, earlier: Any) -> Term:
    """The term of a row, where `earlier[place]` is that of another row. A constant is looked up, and never made."""
    match row:
        case ["apply", head, *args]:
            return App(earlier[head], tuple(earlier[arg] for arg in args))
        case ["number", int(top), int(bottom)] if bottom:
            return Number(Fraction(top, bottom))
        case ["variable", str(name), sort]:
            return Var(name, _sort(*sort))
        case ["constant", str(name)] if isinstance(constant := _interned.get((Const, name)), Const):
            return constant
        case ["lambda", variable, body]:
            return Lambda(earlier[variable], earlier[body])
    raise KernelError("a row of the table is not a term")


def terms(rows: Sequence[Row]) -> list[Term]:
    """The term of each row."""
    found: list[Term] = []
    for row in rows:
        found.append(read(row, found))
    return found


def _sort(name: str, domain: Sequence[Any]) -> Sort:
    return Sort(name, tuple(_sort(*part) for part in domain))
