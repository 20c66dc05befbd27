"""New names for quantities and conditions."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from proofs.kernel import rules
from proofs.kernel.sorts import OUTCOME, KernelError
from proofs.kernel.terms import EQ, Const, Lambda, Symbol, Term, Var, expanded
from proofs.language.authors import (
    LIBRARY,
    author_of,
    is_replaced,
    kernel_name,
    library_modules,
    namesakes,
    owner,
    shown_name,
)
from proofs.language.from_sympy import to_term, to_variable
from proofs.language.names import OMEGA, bound_variable, contexts
from proofs.language.notation import Operator, StatementError
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, subterms

definitions: dict[Const, Definition] = {}
# The words that nobody may define. This list must never grow: a file may already have defined any other name.
_NOTATION = (
    "E", "P", "Indicator", "Integrable", "Always", "ForAll", "Exists", "Sum", "Product", "if", "e", "pi", "π", "Phi",
    "Φ", "exp", "log", "sqrt", "max", "min", "abs", "floor", "ceiling", "cosh", "sinh", "tanh", "LambertW",
)  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Definition:
    """A defined name. Call it to use it; pass it as `by=` to unfold it."""

    name: str
    doc: str
    _constant: Const
    _context: tuple[Any, ...] = field(repr=False)
    _equation: Term

    @property
    def _author(self) -> str:
        return owner(self._constant)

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
    A name that the library has, or that was defined before, gets a new meaning. Nothing stated so far changes.
    """
    if not name.isidentifier():
        raise StatementError(f"{name!r} cannot name a definition: use letters, digits and underscores")
    if name in _NOTATION:
        raise StatementError(f"{name} is already defined, as part of the notation: choose another name")
    author = author_of(sys._getframe(1).f_globals)
    if author != LIBRARY and name in library_modules:
        import_module(library_modules[name])  # So nothing depends on which of the two is loaded first.
    hidden = tuple(map(to_variable, context))
    bound = [*hidden, *map(to_variable, parameters)]
    meaning = to_term(body, outside=[variable.name for variable in bound])
    bound += [OMEGA] * (OMEGA in meaning.free)
    # The same words again, as when a cell is run twice, mean the same constant. Any others get a new one.
    earlier = namesakes.setdefault(name, [])
    usable = [constant for constant in earlier if author != LIBRARY or constant.name == name]
    if constant := next((c for c in usable if contexts[c] == hidden and _says(c, bound, meaning)), None):
        earlier.remove(constant)
    else:
        constant = _new_constant(author, name, bound, meaning)
        contexts[constant] = hidden
        equation = EQ(constant(*bound) if bound else constant, meaning)
        definitions[constant] = Definition(name, doc, constant, tuple(context), equation)
    earlier.append(constant)
    return definitions[constant] if doc == definitions[constant].doc else replace(definitions[constant], doc=doc)


def _new_constant(author: str, name: str, parameters: list[Var], meaning: Term) -> Const:
    called = kernel_name(author, name)
    try:
        return rules.define(called, parameters, meaning)
    except KernelError as error:
        raise StatementError(str(error).replace(called, name)) from None


def _says(constant: Const, parameters: list[Var], meaning: Term) -> bool:
    defined, body = arguments(definitions[constant]._equation)
    return body is meaning and arguments(defined) == tuple(map(expanded, parameters))


def mentioned(terms: Iterable[Term]) -> list[Definition]:
    """The definitions that these terms use directly."""
    heads = dict.fromkeys(_heads(terms))
    return [definitions[head] for head in heads if isinstance(head, Const) and head in definitions]


def _heads(terms: Iterable[Term]) -> Iterator[Symbol | None]:
    for term in subterms(terms):
        yield from _heads([term(bound_variable(term, ()))]) if isinstance(term, Lambda) else [head_of(term)]


def clarified(terms: Iterable[Term]) -> list[str]:
    """What each of a user's definitions in these terms means, if its name alone would not tell."""
    unclear = (
        each for each in mentioned(terms) if shown_name(each._constant) not in (each.name, f"{LIBRARY}.{each.name}")
    )
    return [f"where {each!r}{', an earlier definition' * is_replaced(each._constant)}" for each in unclear]
