"""A Python file as its top-level statements, so that a syntax error costs only the block that holds it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

_CONTINUES = re.compile(r"""$|[\s#)\]}]|(else|elif|except|finally)\b""")
_FUNCTION = re.compile(r"(async\s+)?(def|class)\b")


class Unparsed(NamedTuple):
    text: str
    error: SyntaxError


def top_level(source: str, file: str) -> Iterator[ast.stmt | Unparsed]:
    """Each statement in order, with its true line numbers."""
    lines = source.split("\n")
    first, starts = 0, [*_block_starts(lines), len(lines)]

    def parsed(end: int) -> list[ast.stmt] | SyntaxError:
        try:
            return ast.parse("\n" * first + "\n".join(lines[first:end]).rstrip() + "\n", file).body
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError) as error:  # Null bytes, or nesting beyond the parser.
            return SyntaxError(str(error) or "too complex to read", (file, first + 1, 1, ""))

    while first < len(lines):
        # What looks like a new block may lie inside a string or a bracket, so longer stretches are tried too.
        ends = [end for end in starts if end > first]
        for end in [len(lines), *ends]:
            if isinstance(body := parsed(end), list):
                yield from body
                break
        else:
            if isinstance(error := parsed(end := ends[0]), SyntaxError):
                yield Unparsed("\n".join(lines[first:end]), error)
        first = end


def _block_starts(lines: list[str]) -> Iterator[int]:
    decorating = False
    for number, line in enumerate(lines):
        if not _CONTINUES.match(line):
            if not decorating:
                yield number
            decorating = line.startswith("@") or (decorating and not _FUNCTION.match(line))
