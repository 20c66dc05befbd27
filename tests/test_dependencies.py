"""What an installation brings is what the source imports."""

import ast
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = {"python-flint": "flint", "z3-solver": "z3"}
BROUGHT_OTHERWISE = {"distributed", "hypothesis", "markupsafe"}  # By extras, and by Jinja.


def imported(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            yield from (name.partition(".")[0] for name in names)


def test_each_dependency_is_imported_and_each_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"]}
    own = {"proofs", "etc_sim"}
    used = {name for package in own for file in (ROOT / package).rglob("*.py") for name in imported(file)}
    assert used - own - sys.stdlib_module_names - BROUGHT_OTHERWISE == {MODULES.get(name, name) for name in declared}
