"""Comments, and lines short enough to read."""

import re
import textwrap
from itertools import accumulate

_WIDTH, _INDENT = 118, "    "
# A line breaks after the weakest of these, and outside brackets, where it can.
_STRENGTH = {"->": 0, "/\\": 0, "\\/": 0, "<->": 0, ",": 1, "<=": 1, "<": 1, "=": 1, "+": 2, "−": 2, "*": 3, ")": 4}
_BRACKET, _NO_SIGN = 5, 12
_BEFORE_BREAK = re.compile(r"\S+(?= (?!(?:real|integer|Omega|Prop)\b))")  # A type stays whole.


def comment(prose: str) -> str:
    """Coq's comments nest, and a string inside one hides its end, so the prose loses those signs."""
    inert = "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in prose.strip())
    inert = inert.replace("(*", "( *").replace("*)", "* )").replace('"', "''")
    lines = (textwrap.fill(line, _WIDTH - 6, break_on_hyphens=False) for line in inert.split("\n"))
    return "(** " + textwrap.indent("\n".join(lines), _INDENT).lstrip() + " *)\n" if inert.strip() else ""


def wrapped(code: str) -> str:
    lines = []
    for line in code.splitlines():
        while len(line) > _WIDTH and (end := _best_break(line)):
            lines.append(line[:end])
            line = _INDENT + line[end:].lstrip()
        lines.append(line)
    return "\n".join(lines) + "\n"


def _best_break(line: str) -> int | None:
    depths = [*accumulate((sign == "(") - (sign == ")") for sign in line[:_WIDTH])]
    words = [word for word in _BEFORE_BREAK.finditer(line[: 2 * _WIDTH]) if _WIDTH // 4 < word.end() <= _WIDTH]

    def cost(word: re.Match[str]) -> int:
        return _BRACKET * depths[word.end() - 1] + _STRENGTH.get(word[0], _STRENGTH.get(word[0][-1], _NO_SIGN))

    return min(reversed(words), key=cost).end() if words else None
