"""New names for quantities and conditions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from proofs.kernel import rules
from proofs.kernel.sorts import OUTCOME, KernelError
from proofs.kernel.terms import EQ, Const, Term, Var, expanded
from proofs.language.from_sympy import to_term, to_variable
from proofs.language.functions import FUNCTIONS
from proofs.language.names import OMEGA, contexts
from proofs.language.notation import Operator, StatementError
from proofs.language.printing import text
from proofs.language.structure import arguments

definitions: dict[str, Definition] = {}
# What is read or shown in a way of its own, and has no kernel constant of that name.
_NOTATION = ("P", "Indicator", "Always", "ForAll", "Exists", "e", *(f.symbol for f in FUNCTIONS.values()))


@dataclass(frozen=True, eq=False, repr=False)
class Definition:
    """A defined name. Call it to use it; pass it as `by=` to unfold it."""

    name: str
    doc: str
    _constant: Const
    _context: tuple[Any, ...] = field(repr=False)
    _equation: Term

    def __call__(self, *args: Any, **context: Any) -> Any:
        """The name at these arguments. Keywords give other values to the variables of its context."""
        if unknown := sorted(set(context) - {symbol.name for symbol in self._context}):
            raise StatementError(f"{self.name} has no context variable {', '.join(unknown)}")
        wanted = len([sort for sort in self._constant.sort.domain if sort != OUTCOME]) - len(self._context)
        if len(args) != wanted:
            raise StatementError(f"{self.name} takes {wanted} argument(s), not {len(args)}")
        leading = [context.get(symbol.name, symbol) for symbol in self._context]
        return Operator(self.name, self._constant)(*leading, *args)

    def __repr__(self) -> str:
        return " := ".join(map(text, arguments(self._equation)))


def define(
    name: str, parameters: Sequence[Any], body: Any, *, context: Sequence[Any] = (), doc: str = ""
) -> Definition:
    """Name a quantity or a condition. The body may use only the `parameters` and the variables of the `context`.

    Context variables are parameters that go without saying: they are passed along under their own names.
    """
    if not name.isidentifier():
        raise StatementError(f"{name!r} cannot name a definition: use letters, digits and underscores")
    if name in _NOTATION:
        raise StatementError(f"{name} is already defined")
    hidden = tuple(map(to_variable, context))
    bound = [*hidden, *map(to_variable, parameters)]
    meaning = to_term(body, outside=[variable.name for variable in bound])
    bound += [OMEGA] * (OMEGA in meaning.free)
    earlier = definitions.get(name)
    # Running a file or a notebook cell twice is no redefinition.
    if earlier and contexts[earlier._constant] == hidden and _says(earlier._equation, bound, meaning):
        return earlier
    try:
        constant = rules.define(name, bound, meaning)
    except KernelError as error:
        raise StatementError(str(error)) from None
    contexts[constant] = hidden
    definitions[name] = Definition(
        name, doc, constant, tuple(context), EQ(constant(*bound) if bound else constant, meaning)
    )
    return definitions[name]


def _says(equation: Term, parameters: list[Var], meaning: Term) -> bool:
    defined, body = arguments(equation)
    return body is meaning and arguments(defined) == tuple(map(expanded, parameters))
