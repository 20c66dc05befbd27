"""What is public must keep working.

`public.txt` lists it, as `python -m tests.test_public` prints it. Add lines, but never change or remove one.
"""

import dataclasses
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import etc_sim
import proofs
import proofs.library
import proofs.testing
from proofs.cli import app, main
from proofs.language.definitions import Definition
from proofs.language.printing import text
from proofs.library import symbols
from proofs.tactics.proof import Chain

ROOT = Path(__file__).parent.parent


def signature(function):
    found = inspect.signature(function)
    parameters = [parameter.replace(annotation=parameter.empty) for parameter in found.parameters.values()]
    return str(found.replace(parameters=parameters, return_annotation=found.empty))


def describe(name, thing):
    yield name + (signature(thing) if inspect.isfunction(thing) else "")
    if inspect.isclass(thing) and not issubclass(thing, BaseException):
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        for place, field in enumerate(field for field in fields if not field.startswith("_")):
            yield f"{name} field {place} {field}"
        for attribute, value in inspect.getmembers(thing):
            if not attribute.startswith("_") and attribute not in fields:
                yield f"{name}.{attribute}" + (signature(value) if inspect.isroutine(value) and callable(value) else "")


def python_names():
    for module in (proofs, proofs.testing, etc_sim):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    yield from describe("Proof.calc()", Chain)
    for name, value in vars(symbols).items():
        if not name.startswith("_") and name != "variables":
            yield f"proofs.library.symbols.{name} is {value.name}: {getattr(value, 'sort', 'real')}"


def statements():
    for name in proofs.library.__all__:
        thing = getattr(proofs.library, name)
        if isinstance(thing, Definition):
            yield f"proofs.library.{name} defines {text(thing._equation)}"
        else:
            names = ", ".join(variable.name for variable in thing._general.variables)
            yield f"proofs.library.{'; '.join(map(str.strip, repr(thing).splitlines()))}; variables {names}"


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            yield f"banditproof {name} {'/'.join(parameter.opts)}" + (
                " required" if parameter.required else f" = {parameter.default}"
            )


def test_the_list_is_complete_and_unchanged():
    # In a process of its own, because bound variables are shown under the names that they were last given.
    run = [sys.executable, "-X", "utf8", "-m", "tests.test_public"]
    listed = subprocess.run(run, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    assert listed.splitlines() == (ROOT / "tests" / "public.txt").read_text(encoding="utf-8").splitlines()


def test_the_manual_names_all_of_it():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [
        name for module in (proofs, proofs.testing, etc_sim) for name in module.__all__ if f"`{name}`" not in manual
    ] == []


def keys(value):
    """The paths of all keys, such as `simulated.mean`."""
    if isinstance(value, list):
        return set().union(*map(keys, value))
    items = value.items() if isinstance(value, dict) else ()
    return {path for key, inner in items for path in (key, *(f"{key}.{path}" for path in keys(inner)))}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("show markov", "name label given claim steps uses axioms"),
        ("check x>0 --timeout 60", "status read_as witness.x explanation"),
        (
            "regret --means 0,-1 --horizon 10 --explore 2 --runs 10",
            "bound exact commit_probabilities simulated.mean simulated.low simulated.high simulated.runs",
        ),
        ("plan --means 0,-1 --horizon 10", "textbook.m textbook.regret bound.m bound.regret exact.m exact.regret"),
        ("plan --gap-between 0,1 --horizon 10", "minimax.m minimax.regret minimax.gap minimax.wrong_commit"),
    ],
)
def test_json_keys(command, expected, capsys):
    """Those of `verify`, `audit` and `report` are the fields of their results, which the list holds."""
    with pytest.raises(SystemExit):
        main([*command.split(), "--json"])
    assert set(expected.split()) <= keys(json.loads(capsys.readouterr().out))


def test_help_imports_nothing_heavy():
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "proofs", "--help"], cwd=ROOT, capture_output=True)
    imported = {line.rsplit(b"|", 1)[-1].strip() for line in run.stderr.splitlines()}
    assert b"typer" in imported
    assert imported.isdisjoint({b"sympy", b"z3", b"numpy"})


if __name__ == "__main__":
    print(*python_names(), *statements(), *flags(), sep="\n")
