import ast
from pathlib import Path

import pytest

import proofs.kernel

SOURCES = [file.read_text(encoding="utf-8") for file in sorted(Path(proofs.kernel.__file__).parent.glob("*.py"))]


def lines_of_code(source):
    """Those that are not blank, a comment or a docstring."""
    strings = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)]
    prose = {number for node in strings for number in range(node.lineno, node.end_lineno + 1)}
    lines = enumerate(map(str.strip, source.splitlines()), 1)
    return sum(bool(line) and not line.startswith("#") and number not in prose for number, line in lines)


def test_the_kernel_has_at_most_600_lines_of_code():
    assert 0 < sum(map(lines_of_code, SOURCES)) <= 600


@pytest.mark.parametrize("source", SOURCES, ids=range(len(SOURCES)))
def test_no_guard_is_an_assert(source):
    assert not any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(source)))
