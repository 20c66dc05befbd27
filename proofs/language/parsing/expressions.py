"""From a parse tree to a numeric term. What readers would group in different ways is refused."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from lark import Token, Tree

from proofs.kernel.terms import ABS, ADD, MAX, MIN, MUL, Number, Term, Var
from proofs.language.constants import CEILING, EXP, FLOOR, PI, minus, negative
from proofs.language.parsing import functions
from proofs.language.parsing.limits import MAX_DIGITS, ReadingError
from proofs.language.parsing.tokens import Source

Node = Any  # A Lark tree or token.

_FENCES: dict[str, Callable[[Term], Term]] = {"||": ABS, "⌊⌋": FLOOR, "⌈⌉": CEILING}
_WEDGES = {"∧", "∨", "\\wedge", "\\vee", "\\land", "\\lor"}
BRACKETS = ("()", "[]", "{}")


def kind(node: Node) -> str:
    """The rule or the terminal."""
    return str(node.data if isinstance(node, Tree) else node.type)


def fences(node: Node) -> str:
    return f"{node.children[0]}{node.children[2]}" if kind(node) == "group" else ""


def items(node: Node) -> list[Node]:
    return list(node.children[::2]) if kind(node) == "list" else [node]


def span(node: Node) -> tuple[int, int]:
    tokens = list(node.scan_values(lambda value: isinstance(value, Token))) if isinstance(node, Tree) else [node]
    return tokens[0].start_pos, tokens[-1].end_pos


class Expressions:
    def __init__(self, source: Source, condition: Callable[[Node], Term]) -> None:
        self._source, self._condition = source, condition

    def quote(self, first: Node, last: Node | None = None) -> str:
        return self._source.quote(span(first)[0], span(first if last is None else last)[1])

    def term(self, node: Node) -> Term:
        build: Callable[[Node], Term] | None = getattr(self, f"_{kind(node).lower()}", None)
        if build is None:
            advice = ": write decimals with a point" if re.search(r"\d,\d", self.quote(node)) else ""
            raise ReadingError(f"{self.quote(node)} stands where one number belongs{advice}")
        return build(node)

    def _number(self, token: Token) -> Term:
        digits, _, exponent = token.lower().partition("e")
        if re.match(r"0[0-9]", digits):
            raise ReadingError(f"the numeral {token} starts with 0: write numbers without commas or spaces")
        too_long = len(digits) > 2 * MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > 2 * MAX_DIGITS
        return functions.numeral(Fraction(10**MAX_DIGITS if too_long else str(token)))

    def _name(self, token: Token) -> Term:
        return Var(str(token))

    def _constant(self, token: Token) -> Term:
        return PI if token == "pi" else EXP(1)

    def _infinity(self, token: Token) -> NoReturn:
        raise ReadingError("∞ is not a number: it may only end an interval, or a chain such as 0 < x < ∞")

    def _dots(self, token: Token) -> NoReturn:
        raise ReadingError("… may stand only in a set of integers, such as {1, …, n}")

    def _extreme(self, node: Node) -> Term:
        """Between numbers, ∧ is the minimum and ∨ the maximum."""
        operands, operators = node.children[::2], map(self.quote, node.children[1::2])
        if any(kind(operand) in ("sum", "conjunction") for operand in operands) or not _WEDGES.issuperset(operators):
            raise ReadingError(f"{self.quote(node)} is not clearly a number: write min(…) or max(…)")
        return reduce(MIN if kind(node) == "conjunction" else MAX, map(self.term, operands))

    _conjunction = _disjunction = _extreme

    def _group(self, node: Node) -> Term:
        if fences(node) not in (*BRACKETS, *_FENCES):
            raise ReadingError(f"the brackets of {self.quote(node)} do not match")
        inside = self.term(node.children[1])
        return inside if fences(node) in BRACKETS else _FENCES[fences(node)](inside)

    def _positive_part(self, node: Node) -> Term:
        return MAX(0, self.term(node.children[0]))

    def _fraction(self, node: Node) -> Term:
        return functions.quotient(*map(self.term, node.children[1:]))

    def _root(self, node: Node) -> Term:
        return functions.root(*map(self.term, node.children[1:]))

    def _power(self, node: Node) -> Term:
        return functions.power(*map(self.term, node.children))

    def _signed(self, node: Node) -> Term:
        sign, operand = node.children
        return negative(self.term(operand)) if sign == "-" else self.term(operand)

    def _sum(self, node: Node) -> Term:
        result = self.term(node.children[0])
        for sign, operand in zip(node.children[1::2], node.children[2::2], strict=True):
            result = (minus if sign == "-" else ADD)(result, self.term(operand))
        return result

    def _product(self, node: Node) -> Term:
        previous, *rest = node.children
        if kind(previous) == "signed":  # A leading sign covers the whole product.
            sign, first = previous.children
            return self._signed(Tree("signed", [sign, Tree("product", [first, *rest])]))
        result, operator, divided = self.term(previous), "", False
        for child in rest:
            if kind(child) in ("TIMES", "OVER"):
                operator = child
                continue
            if operator == "/":
                self._check_division(previous, operator, child)
            elif not operator:
                self._check_side_by_side(previous, child, divided)
            result = (functions.quotient if operator == "/" else MUL)(result, self.term(child))
            previous, operator, divided = child, "", operator == "/"
        return result

    def _check_division(self, top: Node, slash: Node, bottom: Node) -> None:
        last, below = _unsigned(top), self.quote(bottom)
        if kind(last) == "power":
            base, exponent = last.children
            unfinished = base == "e" and kind(exponent) in ("signed", "power")  # As in e^-x^2/2.
            if unfinished or (exponent == "1" and kind(bottom) == "NUMBER"):
                raised, above = self.quote(base), self.quote(exponent)
                self._ambiguous(last, bottom, f"{raised}^({above}/{below})", f"{raised}^({above})/{below}")
        argument = _bare_argument(last)
        if argument is None or last.children[0] == "√" or kind(argument) == "fraction":
            return
        spaced = span(top)[1] < slash.start_pos
        if argument == "1" or not (spaced or kind(bottom) == "application" or self.quote(argument) == below):
            function, inside = self._source.quote(span(last)[0], span(argument)[0]), self.quote(argument)
            self._ambiguous(last, bottom, f"{function}({inside})/{below}", f"{function}({inside}/{below})")

    def _check_side_by_side(self, left: Node, right: Node, divided: bool) -> None:
        first, second = self.quote(left), self.quote(right)
        if divided:
            raise ReadingError(
                f"…/{self.quote(left, right)} is ambiguous: write …/({first}*{second}) or …/{first}*{second}"
            )
        last, touching = _unsigned(left), span(left)[1] == span(right)[0]
        leading = right.children[0] if kind(right) == "power" else right
        ends_in_digit = first[-1].isdigit()
        if kind(leading) == "NUMBER" and (
            kind(last) == "NUMBER" or (leading is right and first[-1] not in ")]}|⌋⌉") or (touching and ends_in_digit)
        ):
            raise ReadingError(f"an operator is missing in {self.quote(left, right)}")
        # Nobody multiplies like this: the first is `x > 0 y > 0`, and the second an equation's number.
        if not touching and (first in ("0", "1") or re.fullmatch(r"\([\d.]+\)", second)):
            raise ReadingError(f"an operator or a comma is missing in {self.quote(left, right)}")
        if kind(last) == "NUMBER" and kind(right) == "fraction" and re.fullmatch(r"\\\w*frac[\d{} ]+", second):
            self._ambiguous(left, right, f"{first} + {second}", f"{first}*{second}")
        argument = _bare_argument(last)
        if argument is not None and kind(right) != "application":
            function, inside = self._source.quote(span(last)[0], span(argument)[0]), self.quote(argument)
            if touching or last.children[0] not in ("√", "sqrt"):
                self._ambiguous(last, right, f"{function}({inside}*{second})", f"{function}({inside})*{second}")
        if kind(last) == "power" and touching and kind(leading) in ("NAME", "CONSTANT"):
            base, exponent = last.children
            if kind(base) in ("CONSTANT", "NUMBER") and base != "pi" and kind(_unsigned(exponent)) != "group":
                below, above = self.quote(base), self.quote(exponent)
                self._ambiguous(last, right, f"{below}^({above}*{second})", f"{below}^{above}*{second}")

    def _ambiguous(self, first: Node, last: Node, one: str, other: str) -> NoReturn:
        raise ReadingError(f"{self.quote(first, last)} is ambiguous: write {one} or {other}")

    def _application(self, node: Node) -> Term:
        name, base, exponent, operand = node.children
        # In log(x)^2 the power is of the logarithm; in log x^2 it is of x.
        raised = kind(operand) == "power" and fences(operand.children[0]) in BRACKETS
        if raised and name != "sqrt" and self.quote(name).startswith("\\") and self._is_bare(operand.children[0]):
            written, inside, above = map(self.quote, (name, operand.children[0].children[1], operand.children[1]))
            self._ambiguous(name, operand, f"{written}({inside})^{above}", f"{written}({inside}^{above})")
        result = self._call(name, base, operand.children[0] if raised else operand)
        if exponent is not None:
            times = self.term(exponent)
            if not (isinstance(times, Number) and times.value > 0):
                written = self.quote(name)
                raise ReadingError(f"{written}^{self.quote(exponent)} is ambiguous: for a power write {written}(…)^…")
            result = functions.power(result, times)
        return functions.power(result, self.term(operand.children[1])) if raised else result

    def _is_bare(self, group: Node) -> bool:
        """Whether LaTeX shows no bracket round a group."""
        return self.quote(group).startswith("{") and fences(group.children[1]) not in BRACKETS

    def _call(self, name: Token, base: Node | None, operand: Node) -> Term:
        written, parts = self.quote(name), [operand]
        while len(parts) == 1 and fences(parts[0]) in BRACKETS:
            parts = items(parts[0].children[1])
        conditions = name in ("if", "Indicator")
        args = [self._condition(part) if conditions and i == 0 else self.term(part) for i, part in enumerate(parts)]
        if name == "log" and base is None and len(args) == 2:
            if fences(operand) != "()" or (not args[0].free and args[1].free):
                raise ReadingError(f"in {self.quote(name, operand)} either could be the base: write log_b(x)")
            return functions.logarithm(*args)
        count, function = functions.FUNCTIONS[name]
        if len(args) != count if count else len(args) < 2:
            wanted = {0: "two or more arguments", 1: "one argument"}.get(count, f"{count} arguments")
            raise ReadingError(f"{written} takes {wanted}, not {len(args)}")
        if base is not None and name != "log":
            raise ReadingError(f"{written} takes no subscript")
        return function(*args) if base is None else functions.logarithm(args[0], self.term(base))


def _unsigned(node: Node) -> Node:
    return _unsigned(node.children[1]) if kind(node) == "signed" else node


def _bare_argument(node: Node) -> Node | None:
    """The x of `log x` or `log log x`, whose end no bracket marks."""
    if kind(node) != "application":
        return None
    operand = node.children[3]
    if kind(operand) == "application":
        return operand if _bare_argument(operand) is not None else None
    return None if kind(operand.children[0] if kind(operand) == "power" else operand) == "group" else operand
