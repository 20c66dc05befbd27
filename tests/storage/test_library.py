"""The steps that the library ships."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest

from proofs import library
from proofs.library import _storing
from proofs.storage import files
from proofs.storage.tables import Table
from tests.commands import ROOT
from tests.sharing import PROVES_THE_LIBRARY


@PROVES_THE_LIBRARY
@pytest.mark.parametrize("topic", library._TOPICS)
def test_the_stored_steps_are_up_to_date_and_certified(topic):
    assert not _storing.is_stale(topic), "run python -m proofs.library"


def test_every_file_belongs_to_a_topic():
    assert not _storing.orphans()


@PROVES_THE_LIBRARY
@pytest.mark.parametrize("fault", ["a step is missing", "a step is left over", "a step is damaged", "an oracle"])
def test_stale_steps_are_noticed(fault, monkeypatch):
    real = files.shipped(files.LIBRARY / "expectation.py")
    steps, rows, first = dict(real.steps), list(real.rows), next(iter(real.steps))
    match fault:
        case "a step is missing":
            del steps[first]
        case "a step is left over":
            steps["spare"] = steps[first]
        case "a step is damaged":
            steps[first] = [0, [], []]
        case "an oracle":
            rows.append(["oracle", [False, 1, False], 0])
    monkeypatch.setattr(files, "shipped", lambda script: Table(steps, rows))
    assert _storing.is_stale("expectation")


def python(*arguments, folder, **environment):
    paths = os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": paths} | environment
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.exhaustive
def test_verify_needs_neither_z3_nor_a_cache(tmp_path, step_cache):
    (tmp_path / "z3.py").write_text("raise ImportError('no z3')")
    run = python("-m", "proofs", "verify", "--json", folder=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    assert {(t["status"], *t["oracles"]) for t in json.loads(run.stdout)["theorems"]} == {("proved",)}
    assert not step_cache.exists()
    assert "no z3" in python("-m", "proofs", "check", "x^2 >= 0", folder=tmp_path).stdout


@pytest.mark.exhaustive
def test_the_command_rewrites_only_what_has_changed_and_always_the_same(tmp_path):
    shutil.copytree(ROOT / "proofs", tmp_path / "proofs")
    steps, script = tmp_path / "proofs/library/steps", tmp_path / "proofs/library/exponential.py"

    def updated(seed):
        run = python("-m", "proofs.library", folder=tmp_path, PYTHONHASHSEED=seed)
        assert run.returncode == 0, run.stderr
        return {file.name: file.read_bytes() for file in steps.iterdir()}

    before = {file.name: file.read_bytes() for file in steps.iterdir()}
    (steps / "gone.json.gz").write_bytes(gzip.compress(b"{}"))
    with script.open("a", encoding="utf-8") as stream:
        stream.write("\n@theorem(given=[x > 2], claim=exp(x) > 1 + x + x / 3)\ndef added(proof):\n    pass\n")
    after = updated("1")
    assert [name for name in before | after if before.get(name) != after.get(name)] == ["exponential.json.gz"]
    (steps / "exponential.json.gz").write_bytes(b"damaged")
    assert updated("2") == after
