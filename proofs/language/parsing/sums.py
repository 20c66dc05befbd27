"""From the parse tree of a sum or a product to its term."""

from __future__ import annotations

import re
from typing import Any, NoReturn, Protocol

from lark import Tree

from proofs.kernel.sorts import INT
from proofs.kernel.terms import ADD, Term, Var
from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.nodes import BRACKETS, Node, fences, items, kind
from proofs.language.parsing.spellings import HOW_TO_SUM, LETTERS
from proofs.language.printing import text
from proofs.language.ranges import INFINITY, PRODUCT_BETWEEN, SUM_BETWEEN, between

Limits = tuple[str, Term, Term]  # An index, with its first and last values.

_HEADS = {"∑": SUM_BETWEEN, "∏": PRODUCT_BETWEEN}
_MARKS = ("hat", "bar", "min", "max")
_LETTER = re.compile("|".join([*sorted((name for name in LETTERS if len(name) > 2), key=len, reverse=True), "."]))


class Reader(Protocol):
    indices: list[str]  # Those of the sums round the node that is being read.

    def term(self, node: Node) -> Term: ...

    def quote(self, first: Node, last: Node | None = None) -> str: ...


def is_prefix(node: Node) -> bool:
    """Whether a node is a ∑ or a ∏ with its limits, whose terms follow it."""
    return kind(node) == "operator" and (len(node.children) > 2 or kind(node.children[1].children[1]) == "range")


def is_open_ended(node: Node) -> bool:
    """Whether what follows a node may belong to the terms of a ∑ or a ∏ in it."""
    return any(map(is_prefix, _factors(node)))


def called(reader: Reader, node: Node) -> Term:
    """sum(f, t=1..n), or sympy's Sum(f, (t, 1, n)), in which the innermost limits come first."""
    if is_prefix(node):
        raise ReadingError(f"{reader.quote(node)} needs brackets, round its terms or round the whole: {HOW_TO_SUM}")
    symbol, group = node.children
    body, *limits = items(group.children[1])
    if not limits or fences(group) != "()":
        raise _no_limits(reader, node)
    if len(limits) == 3 and kind(limits[0]) == "NAME":
        limits = [Tree("range", [limits[0], "=", limits[1], "..", limits[2]])]
    return _folded(reader, symbol, [(part, None) for part in reversed(limits)], body)


def prefixed(reader: Reader, operator: Node, factors: list[Node]) -> Term:
    """A ∑ or a ∏ runs over the rest of the product in which it stands."""
    if not factors or kind(factors[0]) in ("TIMES", "OVER"):
        return called(reader, operator)
    symbol, below, *above = operator.children
    body = factors[0] if len(factors) == 1 else Tree("product", factors)
    term = _folded(reader, symbol, [(below.children[1], above[0] if above else None)], body)
    # In a sum it makes no difference whether a constant factor is inside.
    for start in range(1, len(factors)) if symbol == "∏" else ():
        has_own_index = any(Tree("", [factors[start]]).find_data("operator"))
        if has_own_index or not _mentions(factors[start:], operator):
            end = start - (kind(factors[start - 1]) in ("TIMES", "OVER"))
            _ambiguous(reader, operator, factors[:end], factors[end:])
    return term


def check_extent(reader: Reader, left: Node, sign: Node, right: Node) -> None:
    """In ∑ 1/t + 1 the 1 may belong to the terms, unless they stand in brackets or another sum follows."""
    factors = _factors(left)
    starts = [place for place, factor in enumerate(factors[:-1]) if is_prefix(factor)]
    others = [factor for factor in _factors(right) if kind(factor) == "operator"]
    for start in reversed(starts):
        operator = factors[start]
        is_closed = others or (len(factors) == starts[-1] + 2 and fences(factors[-1]) in ("()", "[]"))
        is_rebound = any(is_prefix(other) and _index(other) == _index(operator) for other in others)
        if not is_closed or (_mentions([right], operator) and not is_rebound):
            _ambiguous(reader, operator, factors[start + 1 :], [sign, right])


def check_name(reader: Reader, name: str) -> None:
    """A name such as x_t stands for one number, and inside a sum over t its writer means many."""
    subscript = name.partition("_")[2]
    words = [word for word in re.findall(r"[A-Za-z]+", subscript) if word not in _MARKS]
    parts = {
        part for word in words for part in (word, *_LETTER.findall(word)) if _is_run_of_letters(word) or part == word
    }
    for index in reader.indices:
        if (
            name not in reader.indices
            and index.partition("_")[0] in parts
            and index.replace("_", "") in subscript.replace("_", "")
        ):
            raise ReadingError(
                f"{text(Var(name))} varies with the index {text(Var(index))} in an unknown way: write its formula, or "
                "use a proof script"
            )


def _is_run_of_letters(word: str) -> bool:
    """ij and iτ are two indices each, but best is a word."""
    return len(letters := _LETTER.findall(word)) < 4 or set(letters).isdisjoint("aeou")


def _folded(reader: Reader, symbol: str, limits: list[tuple[Node, Node | None]], body: Node) -> Term:
    if not limits:
        return reader.term(body)
    index, low, high = _limits(reader, *limits[0])
    if high is INFINITY and symbol == "∏":
        raise ReadingError("an infinite product is not supported: bound the product up to n, for every n")
    reader.indices.append(index)
    try:
        return between(_HEADS[symbol], Var(index, INT), low, high, _folded(reader, symbol, limits[1:], body))
    finally:
        reader.indices.pop()


def _limits(reader: Reader, below: Node, above: Node | None) -> Limits:
    """Each way to give limits: t=1..n, (t, 1, n), t=1 below with n above, t ≥ 1, and 1 ≤ t ≤ n."""
    parts: list[Any] = below.children if kind(below) in ("range", "chain") else []
    if fences(below) in BRACKETS and len(listed := items(below.children[1])) == 3:
        parts = [listed[0], "=", listed[1], "..", listed[2]]
    elif above is not None:
        parts = [*parts, "..", above.children[1]]
    match parts:
        case [index, "=", low, "..", high] if kind(index) == "NAME":
            return str(index), reader.term(low), _upper(reader, high)
        case [index, "≥" | ">" as relation, low] if kind(index) == "NAME":
            return str(index), _inner(reader.term(low), relation, 1), INFINITY
        case [low, "≤" | "<" as first, index, "≤" | "<" as second, high] if kind(index) == "NAME":
            return str(index), _inner(reader.term(low), first, 1), _inner(_upper(reader, high), second, -1)
    raise _no_limits(reader, below)


def _upper(reader: Reader, node: Node) -> Term:
    bare = node.children[1] if kind(node) == "signed" and node.children[0] == "+" else node
    return INFINITY if kind(bare) == "INFINITY" else reader.term(node)


def _inner(limit: Term, relation: str, step: int) -> Term:
    return ADD(limit, step) if relation in "<>" and limit is not INFINITY else limit


def _factors(node: Node) -> list[Node]:
    if kind(node) == "signed":
        return _factors(node.children[1])
    return [factor for child in node.children for factor in _factors(child)] if kind(node) == "product" else [node]


def _index(operator: Node) -> Node:
    parts = getattr(operator.children[1].children[1], "children", [])
    return next(iter(parts[2:] if parts[1:2] in (["≤"], ["<"]) else parts), None)


def _mentions(nodes: list[Node], operator: Node) -> bool:
    return any(Tree("", nodes).scan_values(lambda token: token == _index(operator)))


def _no_limits(reader: Reader, node: Node) -> ReadingError:
    return ReadingError(f"{reader.quote(node)} does not give an index with both its limits: {HOW_TO_SUM}")


def _ambiguous(reader: Reader, operator: Node, body: list[Node], rest: list[Node]) -> NoReturn:
    start, short, long = reader.quote(operator), reader.quote(operator, body[-1]), reader.quote(body[0], rest[-1])
    raise ReadingError(
        f"{reader.quote(operator, rest[-1])} is ambiguous: write {start} ({long}) or "
        f"({short}) {reader.quote(rest[0], rest[-1])}"
    )
