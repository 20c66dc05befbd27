import subprocess
import sys
from textwrap import dedent

import pytest

HEADER = """\
from sympy import exp
from proofs import conjecture, define, theorem, variables
x, y = variables("x y")
"""


@pytest.fixture(scope="session")
def command():
    """The command in a process of its own."""

    def run(*arguments):
        line = [sys.executable, "-m", "proofs", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", check=False)

    return run


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Writes a file whose body starts on line 4."""

    def write(body, name="mine.py"):
        file = tmp_path_factory.mktemp("files") / name
        file.write_text(HEADER + dedent(body).lstrip("\n"), encoding="utf-8")
        return file

    return write
