"""What a theorem or a conjecture says, apart from any proof of it."""

from __future__ import annotations

import html
import inspect
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from textwrap import indent
from typing import Any, Self, TypeVar

import sympy
from flint import arb

from etc_sim.support.display import Displayed
from proofs.kernel.sorts import BOOL, REAL, Sort
from proofs.kernel.terms import AND, Term, Var, substitute
from proofs.language import authors, evaluation
from proofs.language.definitions import clarified
from proofs.language.from_sympy import to_term
from proofs.language.notation import StatementError
from proofs.language.printing import latex, sorts, text
from proofs.language.sequents import Sequent, has_expectation
from proofs.language.structure import operands, variables
from proofs.language.to_sympy import to_sympy
from proofs.tactics.failures import caller
from proofs.tactics.to_code import extend_printers

extend_printers()  # Users hand `.bound` to lambdify.


@dataclass(frozen=True, eq=False, repr=False)
class Statement(Displayed):
    """What theorems and conjectures share."""

    name: str
    label: str
    doc: str
    _place: str  # Its file and line.
    _author: str
    _general: Sequent
    _chosen: Mapping[Var, Term]

    @property
    def _sequent(self) -> Sequent:
        givens = tuple(substitute(given, self._chosen) for given in self._general.givens)
        return Sequent(givens, substitute(self._general.claim, self._chosen))

    @property
    def given(self) -> tuple[Any, ...]:
        """The hypotheses, as sympy."""
        return tuple(map(to_sympy, self._sequent.givens))

    @property
    def claim(self) -> Any:
        """The conclusion, as sympy."""
        return to_sympy(self._sequent.claim)

    @property
    def bound(self) -> Any:
        """The side of the claim that bounds the other, as sympy; None if the claim is no comparison."""
        sides = self._sequent.sides()
        return sides and to_sympy(sides[1])

    def at(self, **values: Any) -> Self:
        """The instance at these values, which are exact numbers or sympy expressions."""
        new = {variable: to_term(_exact(value), variable.sort) for variable, value in self._named(values).items()}
        earlier = {variable: substitute(value, new) for variable, value in self._chosen.items()}
        return replace(self, _chosen={v: value for v, value in new.items() if v in self._general.variables} | earlier)

    def evaluate(self, *, digits: int = 50, **values: Any) -> Decimal:
        """The bound at these numbers, which must meet every hypothesis that they decide. Lists count from 1."""
        return evaluation.decimal(*self._bound_at(values), digits=digits)

    def _enclose(self, *, digits: int = 50, **values: Any) -> arb:
        return evaluation.ball(*self._bound_at(values), digits=digits)

    def _bound_at(self, values: dict[str, Any]) -> tuple[Term, evaluation.Point]:
        sequent = self._sequent
        if not (sides := sequent.sides()):
            raise StatementError(f"{self.name} states no bound")
        point = {variable: _number(variable, value, variable.sort) for variable, value in self._named(values).items()}
        if lacking := [variable.name for variable in variables([sides[1]]) if variable not in point]:
            raise StatementError(f"{self.name} needs a value for {', '.join(lacking)}")
        for given in (part for whole in sequent.givens for part in operands(whole, AND)):
            if given.free <= point.keys() and not has_expectation(given):
                holds = evaluation.truth(given, point)
                if holds is False or (holds is None and not given.height):
                    raise StatementError(f"{self.name} needs {text(given)}, which these values do not meet")
        return sides[1], point

    def _named(self, values: dict[str, Any]) -> dict[Var, Any]:
        known = {variable.name: variable for variable in self._sequent.variables}
        if unknown := sorted(set(values) - set(known)):
            raise StatementError(f"{self.name} has no variable {unknown[0]}; it has {', '.join(known) or 'none'}")
        return {known[name]: value for name, value in values.items()}

    def _cited_as(self, reader: str = "") -> str:
        return authors.cited_name(self._author, self.name, reader)

    @property
    def _title(self) -> str:
        return f"{self._cited_as()} ({self.label})" if self.label else self._cited_as()

    @property
    def _standing(self) -> tuple[str, str]:
        """How far it is established, and on whose word or why not. Asking runs nothing."""
        return "a conjecture", ""

    @property
    def _notes(self) -> list[str]:
        """Whose the names are, where that could be mistaken."""
        notes = clarified([*self._sequent.givens, self._sequent.claim])
        if self._cited_as() != self.name:
            notes.append(f"this is {self._cited_as()}, not the library's {self.name}")
        return notes

    @property
    def _text(self) -> str:
        sequent = self._sequent
        kinds = [f"for {line}"] if (line := sorts(sequent.variables)) else []
        givens = (f"given {text(given)}" for given in sequent.givens)
        return "\n".join([*kinds, *givens, f"claim {text(sequent.claim)}", *self._notes])

    def __repr__(self) -> str:
        return f"{self._title}\n{indent(self._text, '  ')}"

    def __str__(self) -> str:
        standing, remark = self._standing
        return f"{self._title}: {standing}\n{indent(self._text, '  ')}\n\n{remark}".rstrip()

    def _repr_markdown_(self) -> str:
        sequent, (standing, remark) = self._sequent, self._standing
        rows = [rf"\text{{given}}\quad & {latex(given)}" for given in sequent.givens]
        rows.append(rf"\text{{claim}}\quad & {latex(sequent.claim)}")
        kinds = [f"for {line}"] if (line := sorts(sequent.variables)) else []
        formulas = r"$$\begin{aligned}" + r"\\".join(rows) + r"\end{aligned}$$"
        parts = _verbatim(f"{self._title}: {standing}", *kinds), formulas, _verbatim(*self._notes, remark)
        return "\n\n".join(parts).rstrip()


def _verbatim(*lines: str) -> str:
    """Lines that neither Markdown nor the search for formulas in it can take for anything but text."""
    escaped = html.escape("\n".join(filter(None, lines))).translate({ord(sign): f"&#{ord(sign)};" for sign in "$\\`\n"})
    return escaped and f"<pre>{escaped}</pre>"


def _exact(value: Any) -> Any:
    """A decimal that the user typed is that decimal, exactly."""
    if not isinstance(value, float | str | Decimal):
        return value
    try:
        number = Decimal(str(value).strip())
        if abs(number.adjusted()) <= 10_000:
            return sympy.Rational(*number.as_integer_ratio())
    except (ArithmeticError, ValueError):
        pass
    raise StatementError(f"{value!r} is not a finite decimal number of ordinary size")


def _number(variable: Var, value: Any, sort: Sort) -> Any:
    if not sort.domain:
        return Fraction(value) if type(value) is Fraction and sort == REAL else to_term(_exact(value), sort)
    if sort.result == BOOL or isinstance(value, str) or not hasattr(value, "__len__"):
        raise StatementError(f"{variable.name} is a family: give its values as a list")
    return _family(variable, [_number(variable, entry, sort.result.of(*sort.domain[1:])) for entry in value])


def _family(variable: Var, entries: list[Any]) -> Callable[..., Any]:
    def entry(index: int, *others: int) -> Any:
        if not 1 <= index <= len(entries):
            raise StatementError(
                f"{variable.name}({index}) is needed, but {variable.name} has {len(entries)} entries, counted from 1"
            )
        return entries[index - 1](*others) if others else entries[index - 1]

    return entry


_Kind = TypeVar("_Kind", bound=Statement)
STATED = "__stated__"  # A module's list of what it has stated as it ran, even under a name that it reused.


def stating(kind: str, label: str, given: Any, claim: Any, make: Callable[..., _Kind]) -> Callable[[Any], _Kind]:
    """The decorator that makes a statement. Until it is used, a complaint stands for it in the module's list."""
    place, sequent = caller(), Sequent.read(given, claim)
    complaint = f"{place}: this {kind} is attached to no function: write it as @{kind}(…) just above a def"
    waiting = [_running_module()]
    waiting[0].append(complaint)

    def decorate(function: Any) -> _Kind:
        name, doc = function.__name__, inspect.getdoc(function) or ""
        author = authors.author_of(getattr(inspect.unwrap(function), "__globals__", {}))
        made = make(
            function, name=name, label=label, doc=doc, _place=place, _author=author, _general=sequent, _chosen={}
        )
        authors.stated.add((author, name))
        if waiting:
            waiting.pop().remove(complaint)
        _running_module().append(made)
        return made

    return decorate


def _running_module() -> list[Statement | str]:
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    return next((f.f_globals.setdefault(STATED, []) for f in frames if f.f_code.co_name == "<module>"), [])


class Conjecture(Statement):
    """A statement with no proof. Nothing may rest on it."""


def conjecture(label: str = "", *, given: Any = (), claim: Any) -> Callable[[Callable[..., Any]], Conjecture]:
    """State a bound before it has a proof. The decorated function gives only its name and its docstring."""
    return stating("conjecture", label, given, claim, lambda _, **fields: Conjecture(**fields))
