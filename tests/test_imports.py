"""No module imports itself by way of others, even inside a function or only for its types."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would go unseen"
            yield from ((f"{node.module}.{alias.name}", node.module) for alias in node.names)


def in_order(sources):
    graph = {
        module: {member if member in sources else home for member, home in imported(source)}
        for module, source in sources.items()
    }
    return list(TopologicalSorter(graph).static_order())


def test_there_is_no_circle():
    files = [file for package in ("proofs", "etc_sim") for file in (ROOT / package).rglob("*.py")]
    names = [".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for file in files]
    sources = {name: file.read_text(encoding="utf-8") for name, file in zip(names, files, strict=True)}
    del sources["proofs"]  # Its table loads each name only on first use.
    assert "proofs.kernel.terms" in in_order(sources)


def test_a_hidden_circle_is_found():
    with pytest.raises(CycleError):
        in_order({"p.a": "def f():\n    from p import b", "p.b": "if TYPE_CHECKING:\n    from p.a import f"})
