"""The kernel's terms in Coq's syntax.

Every number is printed as a real, unless an integer is called for. The two ways have the same value by computation, so
putting a term for a variable needs no proof.
"""

import itertools
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from fractions import Fraction

from proofs.coq.names import identifier
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL, Sort
from proofs.kernel.terms import (
    ABS,
    ADD,
    AND,
    EQ,
    FORALL,
    IF,
    IMPLIES,
    LE,
    LT,
    MAX,
    MIN,
    MUL,
    NOT,
    OR,
    POW,
    App,
    Const,
    Lambda,
    Number,
    Symbol,
    Term,
    Var,
    expanded,
)
from proofs.language.constants import (
    EXP,
    EXPECTATION,
    FLOOR,
    HAS_DERIVATIVE,
    INTEGRABLE,
    INV,
    LAMBERT_W,
    LOG,
    PHI,
    PI,
    PRODUCT,
    SQRT,
    SUM,
)
from proofs.language.names import bound_variable
from proofs.language.structure import arguments, exponent_of, head_of

# Coq's own levels. A term of a higher one needs brackets.
ATOM, CALL, POWER, SIGN, FACTOR, SUMMAND, COMPARISON, NEGATION, PREMISE, BINDER = 0, 10, 30, 35, 40, 50, 70, 75, 98, 200
_INFIXES: dict[Symbol, tuple[str, int, int, int]] = {  # The levels of the whole, and of each side.
    ADD: ("+", SUMMAND, SUMMAND, FACTOR),
    MUL: ("*", FACTOR, FACTOR, SIGN),
    LE: ("<=", COMPARISON, SUMMAND, SUMMAND),
    LT: ("<", COMPARISON, SUMMAND, SUMMAND),
    AND: ("/\\", 80, NEGATION, 80),
    OR: ("\\/", 85, NEGATION, NEGATION),
    IMPLIES: ("->", 99, 85, BINDER),
}
_PRELUDE: dict[Symbol, str] = {
    ABS: "Rabs",
    MAX: "Rmax",
    MIN: "Rmin",
    IF: "If",
    SUM: "Sum",
    PRODUCT: "Product",
    FLOOR: "floor",
    PI: "PI",
    SQRT: "sqrt",
    EXP: "exp",
    LOG: "ln",
    PHI: "Phi",
    LAMBERT_W: "LambertW",
    HAS_DERIVATIVE: "HasDerivative",
    EXPECTATION: "E Omega",
    INTEGRABLE: "Integrable Omega",
}
_TYPES = {REAL: "real", INT: "integer", BOOL: "Prop", OUTCOME: "Omega"}
_DEFAULTS = {REAL: "0", INT: "0%int", BOOL: "0 <= 0", OUTCOME: "some_outcome Omega"}

Printed = tuple[str, int]  # A text and its level.


def type_of(sort: Sort) -> str:
    parts = (f"({type_of(part)})" if part.domain else type_of(part) for part in sort.domain)
    return " -> ".join([*parts, _TYPES[sort.result]])


def widened(sort: Sort) -> Sort:
    """The sort at which terms are compared: integers as reals."""
    return REAL.of(*sort.domain) if sort.result == INT else sort


def default(sort: Sort) -> str:
    """Some value, for a variable that a proof needs and its statement does not mention."""
    return "".join(f"fun _ : {type_of(part)} => " for part in sort.domain) + _DEFAULTS[sort.result]


def digits(number: int | Fraction) -> str:
    return f"{Decimal(int(number)):f}"  # Python's own conversion refuses long numbers.


def numeral(value: Fraction) -> Printed:
    if value.denominator != 1:
        return f"{digits(value.numerator)} / {digits(value.denominator)}", FACTOR
    return digits(value), SIGN if value < 0 else ATOM


def within(level: int, printed: Printed) -> str:
    return printed[0] if printed[1] <= level else f"({printed[0]})"


class Printer:
    """Gives each variable a name of its own, which is none of those `taken`. `defined` names a defined constant."""

    def __init__(self, defined: Callable[[Const], str], taken: Collection[str]) -> None:
        self._defined, self._taken = defined, set(taken)
        self._names: dict[Var, str] = {}
        self._numbers: dict[str, itertools.count[int]] = {}
        self._printed: dict[tuple[Term, Sort], Printed] = {}

    def name(self, variable: Var) -> str:
        if variable not in self._names:
            name = stem = identifier(variable.name)
            while name in self._taken:
                name = f"{stem}_{next(self._numbers.setdefault(stem, itertools.count(2)))}"
            self._names[variable] = name
            self._taken.add(name)
        return self._names[variable]

    def binders(self, variables: Iterable[Var]) -> list[str]:
        groups = itertools.groupby(variables, lambda variable: variable.sort)
        return [f"({' '.join(map(self.name, group))} : {type_of(sort)})" for sort, group in groups]

    def text(self, term: Term, sort: Sort | None = None, level: int = ATOM) -> str:
        """The term where one of this sort is expected."""
        return within(level, self._at(term, sort or widened(term.sort)))

    def typed(self, term: Term, sort: Sort) -> str:
        """The term where Coq does not know what to expect."""
        return f"({self.text(term, sort, CALL)} : {type_of(sort)})"

    def _at(self, term: Term, sort: Sort) -> Printed:
        if (term, sort) not in self._printed:
            self._printed[term, sort] = self._print(expanded(term), sort)
        return self._printed[term, sort]

    def _print(self, term: Term, sort: Sort) -> Printed:
        if isinstance(term, Lambda):
            return self._function(term, sort)
        if isinstance(term, Number) or head_of(term) in (ADD, MUL, POW):
            return (f"{within(ATOM, self._whole(term))}%int", ATOM) if sort == INT else self._real(term)
        if not isinstance(term, App):
            return self._call(term, (), sort)
        head, first, last = term.head, term.args[0], term.args[-1]
        if head is FORALL:
            return self._quantified("forall", *unquantified(term))
        if head is EQ:
            return self._equation(first, last)
        if head is INV:
            return f"/ {self.text(first, REAL, POWER)}", SIGN
        if head is NOT:
            variables, body = unquantified(first)
            if variables and head_of(body) is NOT:
                return self._quantified("∃", variables, *arguments(body))
            return f"~ {self.text(first, BOOL, CALL)}", NEGATION
        if head in _INFIXES:
            sign, level, left, right = _INFIXES[head]
            return f"{self.text(first, None, left)} {sign} {self.text(last, None, right)}", level
        return self._call(head, term.args, sort)

    def _real(self, term: Term) -> Printed:
        return _arithmetic(term, lambda operand: self._at(operand, REAL))

    def _whole(self, term: Term) -> Printed:
        """In the integers' own notation."""
        if isinstance(term, Number) or head_of(term) in (ADD, MUL, POW):
            return _arithmetic(term, self._whole)
        return self.text(term, INT) + "%R" * isinstance(term, App), ATOM

    def _call(self, head: Term, args: tuple[Term, ...], sort: Sort) -> Printed:
        domain = head.sort.domain
        if isinstance(head, Var):
            name = self.name(head)
        elif not isinstance(head, Const):
            raise TypeError("a head is a variable or a constant")
        elif head.keeps_integers and sort == INT:
            name = f"Integer.{_PRELUDE[head]}"
            domain = tuple(INT.of(*part.domain) if part.result == REAL else part for part in domain)
        else:
            name = _PRELUDE.get(head) or self._defined(head)
        words = [name, *map(self.text, args, domain)]
        return " ".join(words), CALL if args or " " in name else ATOM

    def _equation(self, left: Term, right: Term) -> Printed:
        if left.sort == BOOL:
            return f"{self.text(left, BOOL, 85)} <-> {self.text(right, BOOL, 85)}", 95
        sort, head = widened(left.sort), head_of(left)
        is_plain = left.sort in (REAL, OUTCOME) or not head or (isinstance(head, Const) and head.keeps_integers)
        equation = f"{self.text(left, sort, SUMMAND)} = {self.text(right, sort, SUMMAND)}"
        return equation + (f" :> ({type_of(sort)})" if sort.domain else " :> real" * (not is_plain)), COMPARISON

    def _quantified(self, sign: str, variables: Iterable[Var], body: Term) -> Printed:
        groups = self.binders(variables)
        binders = groups[0][1:-1] if len(groups) == 1 else " ".join(groups)
        return f"{sign} {binders}, {self.text(body, BOOL, BINDER)}", BINDER

    def _function(self, function: Term, sort: Sort) -> Printed:
        variables: list[Var] = []
        while isinstance(function, Lambda):
            function = _opened(function, variables)
        head, args = head_of(function), arguments(function)
        before, after = args[: -len(variables)], args[-len(variables) :]
        is_named = isinstance(head, Var) or (isinstance(head, Const) and not head.keeps_integers and head is not INV)
        is_apart = head and not any(variable in part.free for part in (head, *before) for variable in variables)
        if head and is_named and is_apart and [*after] == variables and head.sort.result == sort.result != BOOL:
            return self._call(head, before, sort.result)
        return f"fun {' '.join(map(self.name, variables))} => {self.text(function, sort.result, BINDER)}", BINDER


def unquantified(formula: Term) -> tuple[list[Var], Term]:
    """The variables of the leading quantifiers, and what is said of them."""
    variables: list[Var] = []
    while head_of(formula) is FORALL:
        formula = _opened(arguments(formula)[0], variables)
    return variables, formula


def _opened(function: Term, variables: list[Var]) -> Term:
    """The body of a lambda, at a variable that joins the list."""
    if not isinstance(function, Lambda):
        raise TypeError("an argument that is a function is always a lambda")
    variables.append(bound_variable(function, [variable.name for variable in variables]))
    return function(variables[-1])


def _arithmetic(term: Term, operand: Callable[[Term], Printed]) -> Printed:
    if isinstance(term, Number):
        return numeral(term.value)
    head, (first, last) = head_of(term), arguments(term)
    if head is POW:
        return f"{within(CALL, operand(first))} ^ {exponent_of(term)}", POWER
    if _is_negated(term):
        return f"− {within(POWER, operand(last))}", SIGN
    sign, level, left, right = _INFIXES[ADD if head is ADD else MUL]
    if head is ADD and _is_negated(last):
        sign, last = "−", arguments(last)[1]
    elif head is MUL and head_of(last) is INV:
        sign, last = "/", arguments(last)[0]
    return f"{within(left, operand(first))} {sign} {within(right, operand(last))}", level


def _is_negated(term: Term) -> bool:
    return head_of(term) is MUL and arguments(term)[0] is Number(-1)
