"""Kernel terms as people read them. The layout follows the term exactly, so what is shown is what was checked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from enum import IntEnum, auto
from fractions import Fraction
from typing import NamedTuple

from proofs.kernel import terms
from proofs.kernel.sorts import BOOL, INT, OUTCOME
from proofs.kernel.terms import App, Const, Lambda, Number, Symbol, Term, Var, expanded
from proofs.language import authors, constants
from proofs.language.formats import Latex, MathML, Plain, Text
from proofs.language.functions import function_of
from proofs.language.names import GUARDED, OMEGA, bound_variable, contexts, names_in
from proofs.language.ranges import RANGES
from proofs.language.structure import arguments, head_of, ranged


def text(term: Term) -> str:
    return _Printer(Text(), names_in(term)).at(term)


def plain(term: Term) -> str:
    """Arithmetic in ASCII, as a program would write it."""
    return _Printer(Plain(), names_in(term)).at(term)


def latex(term: Term) -> str:
    return _Printer(Latex(), names_in(term)).at(term)


def mathml(term: Term) -> str:
    """The contents of a <math> element."""
    return _Printer(MathML(), names_in(term)).at(term)


def sorts(variables: Iterable[Var]) -> str:
    """Which variables are not plain real numbers, such as "integer k, n; random X", which no formula shows."""
    groups: dict[str, list[str]] = {}
    for variable in variables:
        sort = variable.sort
        words = ["random"] * (OUTCOME in sort.domain) + ["integer"] * (sort.result == INT)
        places = ", ".join("·" for place in sort.domain if place != OUTCOME)
        if sort.result == BOOL:
            words = ["event" if OUTCOME in sort.domain else "condition"]
        if kind := " ".join(words) or "real" * (variable.name in ("e", "pi")):  # Those would pass for constants.
            groups.setdefault(kind, []).append(Text().name(variable.name) + (places and f"({places})"))
    return "; ".join(f"{kind} {', '.join(names)}" for kind, names in sorted(groups.items()))


class Binds(IntEnum):
    """How tightly a piece holds together."""

    BINDER = auto()
    IMPLIES = auto()
    OR = auto()
    AND = auto()
    RELATION = auto()
    SUM = auto()
    SIGN = auto()
    BIG = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Piece(NamedTuple):
    shown: str
    binds: Binds = Binds.ATOM


# Each operator's symbol, and how tightly it, its left side and its right side must hold together.
_INFIX: dict[Term, tuple[str, Binds, Binds, Binds]] = {
    terms.IMPLIES: ("→", Binds.IMPLIES, Binds.OR, Binds.IMPLIES),
    terms.OR: ("∨", Binds.OR, Binds.OR, Binds.AND),
    terms.AND: ("∧", Binds.AND, Binds.AND, Binds.RELATION),
    terms.LE: ("≤", Binds.RELATION, Binds.SUM, Binds.SUM),
    terms.LT: ("<", Binds.RELATION, Binds.SUM, Binds.SUM),
    terms.EQ: ("=", Binds.RELATION, Binds.SUM, Binds.SUM),
}
_BIG: dict[Term, str] = {constants.SUM: "∑", constants.PRODUCT: "∏"}


@dataclass(frozen=True)
class _Printer:
    format: Text
    taken: frozenset[str]
    outcome: Var = OMEGA  # Only this outcome goes without saying, so a captured one cannot hide.

    def at(self, term: Term, binds: Binds = Binds.BINDER) -> str:
        piece = self._piece(term)
        return piece.shown if piece.binds >= binds else self.format.fenced(piece.shown)

    def _stacked(self, term: Term, binds: Binds) -> str:
        return self.at(term, Binds.BINDER if self.format.stacks else binds)

    def _infix(self, left: str, symbol: str, right: str) -> str:
        return self.format.row(left, self.format.symbol(symbol, spaced=True), right)

    def _prefix(self, symbol: str, rest: str) -> str:
        return self.format.row(self.format.symbol(symbol), rest)

    def _piece(self, term: Term) -> Piece:
        if isinstance(term, Number):
            return self._number(term)
        if isinstance(term, Lambda):
            return self._lambda(term)
        if isinstance(term, App) and (piece := self._logic(term) or self._arithmetic(term) or self._binder(term)):
            return piece
        return self._call(term)

    def _number(self, number: Number) -> Piece:
        if number.value < 0:
            return Piece(self._prefix("−", self.at(Number(-number.value))), Binds.SIGN)
        if self.format.decimals and (digits := _long_decimal(number.value)):
            return Piece(self.format.number(digits))
        top, bottom = (self.format.number(str(Decimal(part))) for part in number.value.as_integer_ratio())
        return Piece(top) if number.sort == INT else Piece(self.format.fraction(top, bottom), Binds.PRODUCT)

    def _logic(self, term: App) -> Piece | None:
        left, right = term.args[0], term.args[-1]
        if term.head in (terms.LE, terms.LT) and self._reads_better_reversed(left, right):
            symbol = "≥" if term.head is terms.LE else ">"
            return Piece(self._infix(self.at(right, Binds.SUM), symbol, self.at(left, Binds.SUM)), Binds.RELATION)
        if term.head is terms.EQ and left.sort == BOOL:
            return Piece(self._infix(self.at(left, Binds.OR), "↔", self.at(right, Binds.OR)), Binds.BINDER)
        if term.head in _INFIX:
            symbol, binds, left_binds, right_binds = _INFIX[term.head]
            return Piece(self._infix(self.at(left, left_binds), symbol, self.at(right, right_binds)), binds)
        if term.head is terms.NOT and head_of(left) is terms.EQ and arguments(left)[0].sort != BOOL:
            first, second = (self.at(side, Binds.SUM) for side in arguments(left))
            return Piece(self._infix(first, "≠", second), Binds.RELATION)
        if term.head is terms.NOT and head_of(left) is terms.FORALL and (piece := self._exists(*arguments(left))):
            return piece
        if term.head is terms.NOT:
            return Piece(self._prefix("¬", self.at(left, Binds.ATOM)), Binds.RELATION)
        return None

    def _reads_better_reversed(self, left: Term, right: Term) -> bool:
        """People write σ > 0 and X ≥ ε."""
        return (not left.free and bool(right.free)) or self.outcome in right.free - left.free

    def _arithmetic(self, term: App) -> Piece | None:
        left, right = term.args[0], term.args[-1]
        is_zero = head_of(right) is terms.MUL and arguments(right)[0] is Number(0)
        if term.head is terms.ADD and is_zero and isinstance(left, Var) and left.name.endswith(GUARDED):
            return self._piece(left)
        if term.head is terms.ADD:
            subtracted = _negated(right)
            symbol, right = ("−", subtracted) if subtracted else ("+", right)
            return Piece(self._infix(self.at(left, Binds.SUM), symbol, self.at(right, Binds.BIG)), Binds.SUM)
        if negated := _negated(term):
            return Piece(self._prefix("−", self.at(negated, Binds.BIG)), Binds.SIGN)
        if term.head is terms.MUL:
            return self._product(left, right)
        if term.head is constants.INV and head_of(left) is terms.POW:
            base, exponent = arguments(left)
            return self._piece(constants.POWER(base, constants.negative(exponent)))
        if term.head is constants.INV:
            return self._product(Number(1), term)
        if term.head in (terms.POW, constants.POWER):
            return Piece(self.format.power(self.at(left, Binds.ATOM), self._stacked(right, Binds.ATOM)), Binds.POWER)
        if term.head is constants.SQRT:
            return Piece(self.format.root(self._stacked(left, Binds.ATOM)), Binds.POWER)
        if (fences := function_of(term.head).fences) and self.format.symbols:
            return Piece(self.format.fenced(self.at(left), fences))
        if term is constants.EXP(1) and self.format.symbols and "e" not in self.taken:
            return Piece(self.format.word("e"))
        if term.head is terms.IF and term.args[1:] == (Number(1), Number(0)):
            return self._applied("Indicator", self.at(left))
        return None

    def _product(self, left: Term, right: Term) -> Piece:
        # A numeral over a numeral would read as one number.
        if (divisor := _divisor(right)) and not (isinstance(left, Number) and isinstance(right, Number)):
            fraction = self.format.fraction(self._stacked(left, Binds.PRODUCT), self._stacked(divisor, Binds.POWER))
            return Piece(fraction, Binds.PRODUCT)
        big = head_of(right) in _BIG
        factors = self.at(left, Binds.PRODUCT), self.at(right, Binds.BIG if big else Binds.POWER)
        return Piece(
            self.format.row(factors[0], self.format.symbol("·"), factors[1]), Binds.BIG if big else Binds.PRODUCT
        )

    def _open(self, function: Lambda) -> tuple[Var, Term, _Printer]:
        variable = bound_variable(function, self.taken)
        outcome = variable if variable.sort == OUTCOME else self.outcome
        return variable, function(variable), replace(self, taken=self.taken | {variable.name}, outcome=outcome)

    def _lambda(self, function: Lambda) -> Piece:
        for variable in function.free:
            if expanded(variable) is function:
                return Piece(self.format.name(variable.name))
        variable, body, inner = self._open(function)
        if variable.sort == OUTCOME:
            return inner._piece(body)
        return Piece(self._infix(self.format.name(variable.name), "↦", inner.at(body)), Binds.BINDER)

    def _binder(self, term: App) -> Piece | None:
        function = term.args[-1]
        if not isinstance(function, Lambda):
            return None
        variable, body, inner = self._open(function)
        name, show = self.format.name(variable.name), self.format
        if term.head in _BIG:
            operator = show.big(
                _BIG[term.head], show.row(name, show.symbol("="), show.number("1")), self.at(term.args[0])
            )
            return Piece(show.row(operator, inner.at(body, Binds.BIG)), Binds.BIG)
        if term.head in RANGES:
            low, high = map(self.at, term.args[:2])
            limits = show.row(name, show.symbol("="), low, show.symbol(".."), high)
            return self._applied(RANGES[term.head], self._listed(inner.at(body), limits))
        if term.head is constants.EXPECTATION:
            if head_of(body) is terms.IF and arguments(body)[1:] == (Number(1), Number(0)):
                return self._applied("P", inner.at(arguments(body)[0]))
            return Piece(show.row(show.word("E"), show.fenced(inner.at(body), "[]")))
        if term.head is not terms.FORALL:
            return None
        if variable.sort == OUTCOME:
            return self._applied("Always", inner.at(body))
        scope, body = self._scope(variable, body)
        return Piece(show.row(show.symbol("∀"), scope, show.symbol(":"), inner.at(body)), Binds.BINDER)

    def _exists(self, predicate: Term) -> Piece | None:
        """The negation of ∀x: ¬p, as ∃x: p."""
        if not isinstance(predicate, Lambda) or predicate.sort.domain == (OUTCOME,):
            return None
        variable, body, inner = self._open(predicate)
        scope, body = self._scope(variable, body)
        if head_of(body) is not terms.NOT:
            return None
        show = self.format
        return Piece(show.row(show.symbol("∃"), scope, show.symbol(":"), inner.at(arguments(body)[0])), Binds.BINDER)

    def _scope(self, variable: Var, body: Term) -> tuple[str, Term]:
        """A quantifier's variable with the set that it runs over, and what is said of it there."""
        name, show = self.format.name(variable.name), self.format
        if limits := ranged(variable, body):
            low, high, rest = limits
            members = self._listed(self.at(low), show.symbol("…"), self.at(high))
            return self._infix(name, "∈", show.fenced(members, "{}")), rest
        return self._infix(name, "∈", show.word("ℤ")) if variable.sort == INT else name, body

    def _call(self, term: Term) -> Piece:
        head, args = head_of(term), list(arguments(term))
        if not isinstance(head, Symbol):
            raise TypeError("only symbols are called")
        if args and args[-1] is self.outcome:
            args.pop()
        context = contexts.get(head, ()) if isinstance(head, Const) else ()
        shown = [self.at(arg) for arg in args[len(context) :]]
        for parameter, arg in zip(context, args, strict=False):
            if arg is not expanded(parameter):
                shown.append(self._infix(self.format.name(parameter.name), ":=", self.at(arg)))
        if isinstance(head, Const):
            name = self.format.word((self.format.symbols and function_of(head).symbol) or authors.shown_name(head))
        else:
            name = self.format.name(head.name)
        return Piece(self.format.row(name, self.format.fenced(self._listed(*shown))) if shown else name)

    def _applied(self, word: str, inside: str) -> Piece:
        return Piece(self.format.row(self.format.word(word), self.format.fenced(inside)))

    def _listed(self, first: str, *others: str) -> str:
        return self.format.row(first, *(self.format.symbol(",") + other for other in others))


def _long_decimal(value: Fraction) -> str | None:
    """The digits of a number such as 3.1415927, which nobody would know as a fraction."""
    if min(value.as_integer_ratio()) < 10**6:
        return None
    digits = Context(prec=40).divide(*value.as_integer_ratio())
    return f"{digits:f}" if digits == value and digits.adjusted() > -10 else None


def _negated(term: Term) -> Term | None:
    """The t for which this term is −t."""
    if isinstance(term, Number):
        return Number(-term.value) if term.value < 0 else None
    is_negation = head_of(term) is terms.MUL and arguments(term)[0] is Number(-1)
    return arguments(term)[1] if is_negation and head_of(arguments(term)[1]) not in (None, constants.INV) else None


def _divisor(factor: Term) -> Term | None:
    """The d for which this factor is 1/d."""
    if isinstance(factor, Number) and factor.value.numerator == 1 and factor.value < 1:
        return Number(factor.value.denominator)
    return arguments(factor)[0] if head_of(factor) is constants.INV else None
