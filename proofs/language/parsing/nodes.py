"""Looking at the nodes of a parse tree."""

from typing import Any

from lark import Token, Tree

Node = Any  # A Lark tree or token.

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
