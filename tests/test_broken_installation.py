"""A solver or a worker that cannot start is blamed, and never the claim, the step or the clock."""

import json
import os
import shutil
import sys
import sysconfig
from functools import partial
from pathlib import Path

import numpy  # noqa: F401  (Only the workers are to find the broken one.)
import pytest

from proofs import check
from proofs.claims import workers
from proofs.kernel.sorts import KernelError
from proofs.oracle import solver
from tests.commands import ROOT, python, run

slow = partial(pytest.param, marks=pytest.mark.exhaustive)
PROOF = """
from proofs import theorem, variables
x, y = variables("x y")
@theorem(claim=2 * x * y <= x**2 + y**2)
def square(proof):
    pass
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """First on the path of the processes that start during the test."""
    (first := tmp_path / "first").mkdir()
    monkeypatch.syspath_prepend(first)
    monkeypatch.setattr(solver, "_PATH", [str(first), *solver._PATH])
    monkeypatch.setattr(solver, "_processes", {})
    monkeypatch.setattr(workers, "FIRST_PATH", [str(first), *workers.FIRST_PATH])
    monkeypatch.setitem(workers._idle, os.getpid(), idle := [])
    yield first
    solver.stop()
    for worker in idle:
        worker.close()


@pytest.mark.parametrize(
    ("z3", "cause"),
    [
        ("import libz3", "No module named 'libz3'"),
        ("", "has no attribute 'Context'"),
        ("import os; os._exit(7)", "it ended with status 7"),
    ],
)
def test_a_broken_solver_raises_what_no_search_takes_for_a_refusal(folder, z3, cause):
    (folder / "z3.py").write_text(z3)
    with pytest.raises(solver.SolverError, match=f"z3 could not start: .*{cause}") as raised:
        solver.run("(check-sat)", 20)
    assert not isinstance(raised.value, KernelError | ValueError | ArithmeticError)
    (folder / "z3.py").unlink()
    assert solver.run("(check-sat)", 20).strip() == "sat"


@pytest.mark.parametrize("interpreter", ["no-such-python", "", None])
def test_an_interpreter_that_cannot_be_run(folder, monkeypatch, interpreter):
    monkeypatch.setattr(sys, "executable", interpreter)
    with pytest.raises(solver.SolverError, match=r"z3 could not start: .*Error|z3 could not start: .*Errno"):
        solver.run("(check-sat)", 20)


def test_check_blames_a_broken_solver_and_still_refutes(folder):
    (folder / "z3.py").write_text("import libz3")
    verdict = check("2 > 1", timeout=60)
    assert verdict.status == "unknown"
    assert "z3 could not start: ModuleNotFoundError: No module named 'libz3'" in verdict.explanation
    assert "No proof" not in verdict.explanation
    assert check("x^2 < x", timeout=60).status == "refuted"


@pytest.mark.parametrize("command", [["verify"], slow(["show", "square", "--file"])])
def test_a_command_blames_a_broken_solver(folder, tmp_path, capfd, command):
    (folder / "z3.py").write_text("import libz3")
    (file := tmp_path / "square.py").write_text(PROOF)
    status, output, errors = run(capfd, *command, file, "--json")
    cause = "the solver z3 could not start: ModuleNotFoundError: No module named 'libz3'"
    assert (status, json.loads(output), errors) == (1, {"error": cause}, f"error: {cause}\n")


def test_check_blames_a_worker_that_cannot_start(folder):
    (folder / "flint.py").write_text("import libflint")
    verdict = check("2 > 1", timeout=60)
    assert verdict.status == "unknown"
    assert "a worker could not start: ModuleNotFoundError: No module named 'libflint'" in verdict.explanation


@pytest.mark.parametrize("command", ["verify", "show --file mine.py", slow("report --out out"), "audit mine.py:make"])
@pytest.mark.parametrize(("broken", "cause"), [slow("numpy", "No module named 'absent'"), ("python", "no-such-python")])
def test_a_command_blames_a_worker_that_cannot_start(folder, monkeypatch, capfd, command, broken, cause):
    monkeypatch.chdir(folder)
    Path("mine.py").write_text(PROOF)
    Path(f"{broken}.py").write_text("import absent")
    if broken == "python":
        monkeypatch.setattr(sys, "executable", "no-such-python")
    status, output, errors = run(capfd, *command.split())
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert errors.startswith("error: a worker could not start: ")
    assert cause in errors


@pytest.mark.exhaustive
def test_an_installed_backport_does_not_hide_the_standard_library(tmp_path):
    for package in ("proofs", "etc_sim"):
        shutil.copytree(ROOT / package, tmp_path / package)
    (tmp_path / "pathlib.py").write_text("from collections import Sequence")
    # Where an installation lies: after the standard library, and before any other copy of the project.
    path = [each for each in sys.path if Path(each).resolve() != ROOT]
    path.insert(path.index(sysconfig.get_path("purelib")), str(tmp_path))
    ask = "import proofs; print(proofs.check('x^2 >= 0', timeout=60).status, proofs.__path__[0])"
    script = f"import sys; sys.path[:] = {path}; {ask}"
    assert python("-c", script).stdout.strip() == f"proved {tmp_path / 'proofs'}"


def test_the_solver_finds_z3_where_its_parent_would(tmp_path):
    (tmp_path / "z3.py").write_text("raise ImportError('found on the path')")
    ask = "from proofs.oracle import solver; solver.run('', 20)"
    assert "found on the path" in python("-c", f"import sys; sys.path.insert(0, {str(tmp_path)!r}); {ask}").stderr


@pytest.mark.exhaustive
def test_the_neighbours_of_a_proof_file_stand_in_for_nothing_in_the_solver_or_in_check(tmp_path, capfd):
    for name in ("z3", "random", "flint"):
        (tmp_path / f"{name}.py").write_text("import absent")
    guess = "from proofs import conjecture\n@conjecture(claim=(x**2 < 2) | (x**2 > 2))\ndef guess(): ..."
    (file := tmp_path / "square.py").write_text(PROOF + guess)
    found = json.loads(run(capfd, "verify", file, "--json")[1])
    assert [each["status"] for each in found["theorems"] + found["conjectures"]] == ["proved", "refuted"]


def test_a_fault_in_a_stage_of_check_is_a_warning_which_fails_these_tests(folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(folder))
    (folder / "sitecustomize.py").write_text("from proofs.claims.search import proposals; proposals.distance = None")
    with pytest.raises(RuntimeWarning, match="a stage of check failed with TypeError"):
        check("x^2 >= 0", timeout=60)
