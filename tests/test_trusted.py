"""The list of trusted files in the manual is the whole list."""

import ast
import re
from importlib.util import resolve_name

import pytest

from tests.commands import ROOT

TABLE = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8").split("| Files |")[1].split("\n\n")[0]
LISTED = re.findall(r"^\| `(.*?)` \|", TABLE, re.MULTILINE)
FILES = {file for name in LISTED for file in ((ROOT / name).rglob("*.py") if name.endswith("/") else [ROOT / name])}


def file_of(module):
    path = ROOT.joinpath(*module.split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def imported(source, package):
    """The project's files that any import names, even inside a function or for types alone."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {file_of(alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            found |= {file_of(f"{module}.{alias.name}") or file_of(module) for alias in node.names}
    return found - {None}


def test_the_list_does_not_grow_unnoticed():
    assert LISTED == [
        "proofs/kernel/",
        "proofs/axioms/",
        "proofs/oracle/",
        "proofs/language/",
        "proofs/tactics/acceptance.py",
        "proofs/claims/trusted/",
        "etc_sim/support/balls.py",
    ]
    assert all((ROOT / name).exists() for name in LISTED)


def test_trusted_files_import_only_trusted_files():
    for file in FILES:
        package = ".".join(file.parent.relative_to(ROOT).parts)
        assert imported(file.read_text(encoding="utf-8"), package) <= FILES, file


@pytest.mark.parametrize(
    "source",
    [
        "from proofs import prover",
        "from proofs import check",
        "import proofs.claims.search.targets",
        "def f():\n    from ..search.targets import normal_form",
    ],
)
def test_an_untrusted_import_would_be_noticed(source):
    assert imported(source, "proofs.claims.trusted") - FILES
