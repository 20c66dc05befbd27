"""What statements need beyond sympy's own classes: sorted variables, expectations and quantifiers."""

from __future__ import annotations

from typing import Any, NoReturn

import sympy
from sympy.logic.boolalg import Boolean

from proofs.kernel import terms
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL, Sort
from proofs.language import authors, constants
from proofs.language.formats import Latex

_PYTHON_LOGIC = "Python's and, or, not and if cannot be used on a statement: write &, | or ~"


class StatementError(ValueError):
    """Something that was written cannot be read as mathematics."""


class TypedSymbol(sympy.Symbol):
    """A symbol with a sort. It has no sympy assumptions, which would evaluate hypotheses away.

    Sympy's printers go by a class's name, and would take one called Variable for their own.
    """

    __slots__ = ("sort",)
    sort: Sort

    def __new__(cls, name: str, sort: Sort) -> TypedSymbol:
        variable: TypedSymbol = sympy.Symbol.__xnew__(cls, name)
        variable.sort = sort
        return variable

    def __getnewargs_ex__(self) -> tuple[tuple[str, Sort], dict[str, Any]]:
        return (self.name, self.sort), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, str(self.sort)

    def __call__(self, *args: Any) -> Any:
        return (Holds if self.sort.result == BOOL else Call)(self, *args)

    def __bool__(self) -> bool:
        # Otherwise P(B or C) would quietly mean P(B).
        if self.sort.result == BOOL:
            raise StatementError(_PYTHON_LOGIC)
        return True


def variables(
    names: str,
    *,
    integer: bool = False,
    random: bool = False,
    event: bool = False,
    indices: int = 0,
    real_arguments: int = 0,
    sequence_arguments: int = 0,
) -> Any:
    """Variables for statements: one, or a tuple if there are several names.

    They are real numbers unless they are `integer`, `random` or an `event`. With `indices` each is a family, written
    `X(j)` or `R(i, j)`, and with `real_arguments` a function of that many further numbers. After those come its
    `sequence_arguments`, each a whole family of numbers with one index, as in `F(X)`.
    """
    domain = [INT] * indices + [REAL] * real_arguments + [REAL.of(INT)] * sequence_arguments
    sort = (BOOL if event else INT if integer else REAL).of(*domain, *[OUTCOME] * (random or event))
    listed = names.replace(",", " ").split()
    if not listed or not all(name.rstrip("'").isidentifier() for name in listed):
        raise StatementError(f'{names!r} cannot name variables: write names such as "x Delta m_0"')
    made = [sympy.Symbol(name) if sort == REAL else TypedSymbol(name, sort) for name in listed]
    return made[0] if len(made) == 1 else tuple(made)


class Operator(sympy.Atom):
    """A name that sympy knows nothing about, and the kernel constant for which it stands."""

    __slots__ = ("constant", "name")
    name: str
    constant: terms.Const

    def __new__(cls, name: str, constant: terms.Const) -> Operator:
        operator: Operator = sympy.Atom.__new__(cls)
        operator.name, operator.constant = name, constant
        return operator

    def _hashable_content(self) -> tuple[str, str]:
        return self.name, self.constant.name

    def sort_key(self, order: Any = None) -> Any:
        # Sympy's own key is the printed name, so a user's namesake would reorder the library's terms.
        return self.class_key(), (1, self._hashable_content()), sympy.S.One.sort_key(), sympy.S.One

    def _sympystr(self, _: Any) -> str:
        return authors.shown_name(self.constant) if self.name in authors.namesakes else self.name

    def _latex(self, _: Any) -> str:
        return Latex().word(str(self))

    def __call__(self, *args: Any) -> Any:
        return (Holds if self.constant.sort.result == BOOL else Call)(self, *args)


class Application(sympy.Basic):
    """A variable or an operator, which is `args[0]`, applied to the other `args`."""

    def __new__(cls, *args: Any) -> Any:
        return super().__new__(cls, *map(strictly, args))

    def _sympystr(self, printer: Any) -> str:
        head, *args = map(printer._print, self.args)
        return f"{head}({', '.join(args)})"

    def _latex(self, printer: Any) -> str:
        head, *args = map(printer._print, self.args)
        return rf"{head}\left({', '.join(args)}\right)"


class Call(Application, sympy.Expr):
    """An application whose value is a number."""

    is_commutative = True


class Holds(Application, Boolean):
    """An application that is true or false."""

    def __bool__(self) -> NoReturn:
        raise StatementError(_PYTHON_LOGIC)


def strictly(value: Any) -> Any:
    """A number as sympy's. Text is refused, because sympy would run it as code."""
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise StatementError(f"{value!r} is not a sympy expression") from None


E = Operator("E", constants.EXPECTATION)
P = Operator("P", constants.EXPECTATION)
Integrable = Operator("Integrable", constants.INTEGRABLE)
Indicator = Operator("Indicator", terms.IF)
Always = Operator("Always", terms.FORALL)
Phi = Operator("Phi", constants.PHI)
EVERY = Operator("ForAll", terms.FORALL)


def Eq(left: Any, right: Any) -> Any:
    """Sympy's `Eq`, without its slow attempt to decide the equation, for which every use of the library would wait."""
    return sympy.Eq(left, right, evaluate=False)


def ForAll(*parts: Any) -> Any:
    """`ForAll(x, statement)`, or `ForAll((j, 1, n), statement)` for 1 ≤ j ≤ n. Several variables may come first."""
    *binders, statement = parts
    for binder in reversed(binders):
        if isinstance(binder, tuple):
            binder, low, high = binder
            if binder in strictly(low).free_symbols | strictly(high).free_symbols:
                raise StatementError(f"{binder} runs over a range that depends on {binder}: give it another name")
            inside = sympy.And(sympy.Le(low, binder), sympy.Le(binder, high))
            statement = sympy.Implies(inside, strictly(statement), evaluate=False)
        if not isinstance(binder, sympy.Symbol):
            raise StatementError(f"ForAll binds a variable or a range such as (j, 1, n), not {binder}")
        statement = EVERY(sympy.Lambda(binder, strictly(statement)))
    return statement


def Exists(*parts: Any) -> Any:
    """`Exists(x, statement)` or `Exists((j, 1, n), statement)`, as with `ForAll`."""
    return ~ForAll(*parts[:-1], sympy.Not(strictly(parts[-1]), evaluate=False))
