"""From a parse tree to a numeric term. What readers would group in different ways is refused."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import pairwise, takewhile
from typing import NoReturn

from lark import Token, Tree

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import ADD, MAX, MIN, MUL, Number, Term, Var
from proofs.language.constants import EXP, PI, minus, negative
from proofs.language.functions import BINOMIAL, FACTORIAL, FUNCTIONS
from proofs.language.names import GREEK
from proofs.language.parsing import functions, sums
from proofs.language.parsing.limits import MAX_DIGITS, ReadingError
from proofs.language.parsing.nodes import BRACKETS, Node, fences, items, kind, span
from proofs.language.parsing.tokens import Source

_FENCES = {function.fences: head for head, function in FUNCTIONS.items() if function.fences}
_WEDGES = {"∧", "∨", "\\wedge", "\\vee", "\\land", "\\lor"}
_COUNTERS = tuple("kmntKNT")  # After x^2, one of these is as likely to be part of the exponent as not.
_LABEL = re.compile(r"\([1-9]\d{0,2}(\.\d+)*\)(\s*([<>=≤≥≠,;]|\\[lg]e|$)| *[\n\v]|\s+[a-z]{2,}\s)")
_SECOND_INDEX = re.compile(r"\[([^\[\]]*)\]|\(\s*(\\?\w+(?:\s*[-−+]\s*\d+)?)\s*\)")  # As in N[i][t] and N[i](t − 1).
COMMAS = "write decimals with a point, and thousands without commas or spaces"


class Expressions:
    def __init__(self, source: Source, condition: Callable[[Node], Term]) -> None:
        self._source, self._condition = source, condition
        self.indices: list[str] = []

    def quote(self, first: Node, last: Node | None = None) -> str:
        return self._source.quote(span(first)[0], span(first if last is None else last)[1])

    def term(self, node: Node) -> Term:
        build: Callable[[Node], Term] | None = getattr(self, f"_{kind(node).lower()}", None)
        if build is None:
            advice = f": {COMMAS}" if re.search(r"\d,\d", self.quote(node)) else ""
            raise ReadingError(f"{self.quote(node)} stands where one number belongs{advice}")
        return build(node)

    def _number(self, token: Token) -> Term:
        digits, _, exponent = token.lower().partition("e")
        if re.match(r"0[0-9]", digits):
            raise ReadingError(f"the numeral {token} starts with 0: {COMMAS}")
        too_long = len(digits) > 2 * MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > 2 * MAX_DIGITS
        return functions.numeral(Fraction(10**MAX_DIGITS if too_long else str(token)))

    def _name(self, token: Token) -> Term:
        sums.check_name(self, token)
        return Var(str(token), INT if token in self.indices else REAL)

    def _unknown(self, node: Node) -> Term:
        name, group = node.children
        sums.check_name(self, name)
        if fences(group) not in BRACKETS:
            raise ReadingError(f"the brackets of {self.quote(node)} do not match")
        if second := _SECOND_INDEX.match(self._source.text, span(node)[1]):
            first = self.quote(group.children[1])
            both = f"{self.quote(name)}({first}, {second[1] or second[2]})"
            raise ReadingError(f"{self.quote(node)}{second[0]} is ambiguous: write {both}, or a product with *")
        args = [self.term(item) for item in items(group.children[1])]
        return Var(str(name), REAL.of(*[REAL] * len(args)))(*args)

    def _constant(self, token: Token) -> Term:
        return PI if token == "pi" else EXP(1)

    def _infinity(self, token: Token) -> NoReturn:
        raise ReadingError("∞ is not a number: it may only end an interval, a series or a chain such as 0 < x < ∞")

    def _dots(self, token: Token) -> NoReturn:
        raise ReadingError("… may stand only in a set of integers, such as {1, …, n}")

    def _extreme(self, node: Node) -> Term:
        """Between numbers, ∧ is the minimum and ∨ the maximum."""
        operands, operators = node.children[::2], map(self.quote, node.children[1::2])
        if any(kind(operand) in ("sum", "conjunction") for operand in operands) or not _WEDGES.issuperset(operators):
            raise ReadingError(f"{self.quote(node)} is not clearly a number: write min(…) or max(…)")
        if any(map(sums.is_open_ended, operands[:-1])):
            raise ReadingError(f"{self.quote(node)} is ambiguous: write min(…) or max(…), round the sum or inside it")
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
        return (BINOMIAL if node.children[0] == "binom" else functions.quotient)(*map(self.term, node.children[1:]))

    def _factorial(self, node: Node) -> Term:
        if kind(node.children[0]) == "factorial":
            raise ReadingError(f"{self.quote(node)} is not supported: for a factorial of a factorial write (n!)!")
        return FACTORIAL(self.term(node.children[0]))

    def _operator(self, node: Node) -> Term:
        return sums.called(self, node)

    def _root(self, node: Node) -> Term:
        return functions.root(*map(self.term, node.children[1:]))

    def _power(self, node: Node) -> Term:
        base, exponent = node.children
        if kind(_unsigned(exponent)) == "factorial":
            inner = self.quote(exponent, _unsigned(exponent).children[0])
            self._ambiguous(node, node, f"{self.quote(base)}^({inner}!)", f"({self.quote(base)}^{inner})!")
        return functions.power(self.term(base), self.term(exponent))

    def _signed(self, node: Node) -> Term:
        sign, operand = node.children
        return negative(self.term(operand)) if sign == "-" else self.term(operand)

    def _sum(self, node: Node) -> Term:
        result = self.term(node.children[0])
        for left, sign, operand in zip(node.children[::2], node.children[1::2], node.children[2::2], strict=False):
            sums.check_extent(self, left, sign, operand)
            power = _bare_power(left.children[-1] if kind(left) == "product" else left)
            if power and power.children[1] == "1" and _touch(left, sign) and kind(operand) == "NAME":  # As in t^1-a.
                self._ambiguous_exponent(power, [sign, operand])
            result = (minus if sign == "-" else ADD)(result, self.term(operand))
        return result

    def _product(self, node: Node) -> Term:
        previous, *rest = node.children
        if kind(previous) == "signed":  # A leading sign covers the whole product.
            sign, first = previous.children
            return self._signed(Tree("signed", [sign, Tree("product", [first, *rest])]))
        if sums.is_prefix(previous):
            return sums.prefixed(self, previous, rest)
        result, operator, divided = self.term(previous), "", False
        for index, child in enumerate(rest):
            if kind(child) in ("TIMES", "OVER"):
                operator = child
                continue
            if operator == "/":
                self._check_division(previous, rest[index - 1 :])
            elif not operator:
                self._check_side_by_side(previous, rest[index:], divided)
            if operator != "/" and sums.is_prefix(child):
                return MUL(result, sums.prefixed(self, child, rest[index + 1 :]))
            result = (functions.quotient if operator == "/" else MUL)(result, self.term(child))
            previous, operator, divided = child, "", operator == "/"
        return result

    def _check_division(self, top: Node, rest: list[Node]) -> None:
        last, (slash, bottom) = _unsigned(top), rest[:2]
        if power := _bare_power(last):
            base, exponent = power.children
            is_loose = _touch(top, slash) and "**" not in self.quote(power)  # Python's own rule settles t**-a/2.
            unfinished = kind(exponent) == "signed" or (kind(exponent) == "power" and not self.term(base).free)
            if (unfinished and (base == "e" or is_loose)) or (
                exponent == "1" and (is_loose or kind(bottom) == "NUMBER")
            ):
                self._ambiguous_exponent(power, _run(top, rest))  # As in e^-x^2/2 and x^1/n.
        argument = _bare_argument(last)
        if argument is None or last.children[0] == "√" or kind(argument) == "fraction":
            return
        is_plain = not _touch(top, slash) or kind(bottom) == "application" or self.quote(argument) == self.quote(bottom)
        if argument == "1" or not is_plain:
            run = _run(top, rest)
            self._ambiguous(last, run[-1], *self._extents(last, argument, run)[::-1])

    def _check_side_by_side(self, left: Node, rest: list[Node], divided: bool) -> None:
        last, right, run = _unsigned(left), rest[0], _run(left, rest)
        first, second, touching = self.quote(left), self.quote(right), _touch(left, right)
        if kind(right) == "NUMBER" and first[-1] in ")]|⌋⌉":  # Copying (a + b)² from a page gives (a + b)2.
            self._ambiguous(left, right, f"{first}^{second}", f"{first}*{second}")
        if kind(_base(right)) == "NUMBER" and (
            kind(last) == "NUMBER"
            or (kind(right) == "NUMBER" and (first[-1] != "}" or kind(last) == "NAME"))
            or (touching and first[-1].isdigit())
        ):
            raise ReadingError(f"an operator is missing in {self.quote(left, right)}")
        # Nobody multiplies like this: the first is `x > 0 y > 0`, and the second an equation's number.
        is_label = _LABEL.match(self._source.text, span(right)[0]) and not re.match(r"\([\d.]+\)", first)
        if not touching and (first in ("0", "1") or is_label):
            raise ReadingError(f"an operator or a comma is missing in {self.quote(left, right)}")
        if kind(last) == "NUMBER" and kind(right) == "fraction" and re.fullmatch(r"\\\w*frac[\d{} ]+", second):
            self._ambiguous(last, right, f"({last} + {second})", f"({last}*{second})")
        if touching and (power := _bare_power(last)) and self._may_go_on(power, right):
            self._ambiguous_exponent(power, run)
        argument = _bare_argument(last)
        if argument and kind(right) != "application" and (touching or last.children[0] not in ("√", "sqrt")):
            if match := re.fullmatch(r"([a-z]+)(\d+)", first) if kind(right) == "group" else None:  # As in ln2(x).
                base = [f"log_{match[2]}{second}"] * (last.children[0] == "log")
                self._ambiguous(
                    last, right, f"{match[1]}{second}^{match[2]}", *base, f"{match[1]}({match[2]})*{second}"
                )
            self._ambiguous(last, run[-1], *self._extents(last, argument, run))
        if divided:
            factors = "*".join(map(self.quote, takewhile(lambda node: kind(node) != "OVER", [left, *run])))
            raise ReadingError(f"…/{self.quote(left, right)} is ambiguous: write …/({factors}) or …/{factors}")

    def _may_go_on(self, power: Node, factor: Node) -> bool:
        """Whether the factor that touches an exponent may belong to it, as in e^2x and t^-2a, but not in x^2y."""
        base, exponent = power.children
        is_open = kind(exponent) == "signed" or (not self.term(base).free and base != "pi")
        if self._source.is_latex and kind(exponent) != "signed":  # It raises one symbol only.
            return is_open and kind(_base(factor)) in ("NAME", "CONSTANT")
        if kind(_base(factor)) == "group":  # The variable of e^x(1 − x) would hardly come twice in an exponent.
            return is_open and self.term(power).free.isdisjoint(self.term(factor).free)
        counts = factor in _COUNTERS and not (kind(base) in ("NAME", "CONSTANT") and base.split("_")[0] in GREEK)
        return is_open or (kind(factor) == "NAME" and (counts or kind(exponent) not in ("NUMBER", "fraction")))

    def _ambiguous_exponent(self, power: Node, run: list[Node]) -> NoReturn:
        *longer, shortest = self._extents(power, power.children[1], run)
        if kind(run[0]) not in ("OVER", "SIGN"):
            shortest = f"{self.quote(power)}*{self.quote(run[0], run[-1])}"
        self._ambiguous(power, run[-1], *longer, shortest)

    def _extents(self, whole: Node, part: Node, run: list[Node]) -> list[str]:
        """The ways to bracket an exponent or an argument with what follows it, from the longest to the shortest."""
        head = self._source.quote(span(whole)[0], span(part)[0])
        tail = "*" * (kind(run[0]) not in ("OVER", "SIGN")) + self.quote(run[0], run[-1])
        cuts = {0, len(tail), *(len(tail) - len(self.quote(node, run[-1])) for node in run if kind(node) == "OVER")}
        return [f"{head}({self.quote(part)}{tail[:cut]}){tail[cut:]}" for cut in sorted(cuts, reverse=True)]

    def _ambiguous(self, first: Node, last: Node, *ways: str) -> NoReturn:
        raise ReadingError(f"{self.quote(first, last)} is ambiguous: write {', '.join(ways[:-1])} or {ways[-1]}")

    def _application(self, node: Node) -> Term:
        name, base, exponent, operand = node.children
        if kind(last := _base(operand)) == "factorial" and (name == "√" or kind(last.children[0]) == "group"):
            written, inner = self.quote(name), self.quote(last.children[0])
            self._ambiguous(name, last, f"{written}({inner}!)", f"({written}{inner})!")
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
                raise ReadingError(
                    f"{written}^{self.quote(exponent)} may be an inverse, which is not supported, or {written}(…)^…"
                )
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
        count, function = functions.CALLS[name]
        if len(args) != count if count else len(args) < 2:
            wanted = {0: "two or more arguments", 1: "one argument"}.get(count, f"{count} arguments")
            raise ReadingError(f"{written} takes {wanted}, not {len(args)}")
        if base is not None and name != "log":
            raise ReadingError(f"{written} takes no subscript")
        return function(*args) if base is None else functions.logarithm(args[0], self.term(base))


def _unsigned(node: Node) -> Node:
    return _unsigned(node.children[1]) if kind(node) == "signed" else node


def _base(node: Node) -> Node:
    return node.children[0] if kind(node) == "power" else node


def _touch(left: Node, right: Node) -> bool:
    return span(left)[1] == span(right)[0]


def _run(left: Node, rest: list[Node]) -> list[Node]:
    """The start of the rest of a product that a writer may have meant as one piece with `left`."""
    end = 1 + (kind(rest[0]) == "OVER")
    for previous, node in pairwise(rest[end - 1 :]):
        is_parted = not _touch(previous, node) and (_touch(left, rest[0]) or kind(node) == "application")
        if kind(previous) != "OVER" and (kind(node) == "TIMES" or is_parted):
            break
        end += 1
    return rest[:end]


def _bare_power(node: Node) -> Node | None:
    """The power at the end of `x^2` or `log(x)^-a`, if no bracket marks where its exponent ends."""
    if kind(node) in ("signed", "application"):
        return _bare_power(node.children[-1])
    return node if kind(node) == "power" and kind(node.children[1]) != "group" else None


def _bare_argument(node: Node) -> Node | None:
    """The x of `log x` or `log log x`, whose end no bracket marks."""
    if kind(node) != "application":
        return None
    operand = node.children[3]
    if kind(operand) == "application":
        return operand if _bare_argument(operand) is not None else None
    return None if kind(_base(operand)) == "group" else operand
