"""Exit status, JSON, and what happens to the folder."""

import errno
import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import proofs
from proofs.folders import Folder, stamp
from proofs.reporting import contents
from tests import commands
from tests.report.reading import Page, words
from tests.sharing import PROVES_THE_LIBRARY

pytestmark = PROVES_THE_LIBRARY


@pytest.fixture
def run(capsys):
    return partial(commands.run, capsys, "report")


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def publish(folder, data, ok=True):
    files = {"data.csv": data}
    Folder(folder).publish(f'<meta name="banditproof-report" content="{stamp(ok, files)}">', files)


def test_a_report_is_written_beside_other_files_and_written_again(quick, run, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    status, out, err = run("--out", tmp_path, "--json")
    made = json.loads(out)
    assert (status, err) == (0, "")
    assert made == {"ok": True, "page": str(tmp_path / "index.html"), "files": made["files"], "problems": []}
    assert {*map(Path, made["files"]), tmp_path / "notes.txt"} == set(tmp_path.iterdir())
    assert "Every theorem is proved" in words(Page(tmp_path / "index.html").root)
    before = snapshot(tmp_path)
    assert run("--out", tmp_path)[1].startswith(f"OK: wrote {tmp_path / 'index.html'}")
    assert snapshot(tmp_path) == before
    assert before["notes.txt"] == b"mine"


def test_a_failed_run_exits_1_and_keeps_a_report_that_passed(quick, run, tmp_path):
    (tmp_path / "crash.py").write_text("import os\nos._exit(0)\n")
    publish(tmp_path / "out", b"1")
    before = snapshot(tmp_path / "out")
    status, out, _ = run(tmp_path / "crash.py", "--out", tmp_path / "out")
    assert status == 1
    assert "crash.py: its process ended" in out
    assert "earlier report passed, so it stays" in out
    assert snapshot(tmp_path / "out") == before


def test_a_failed_run_replaces_a_report_that_failed(library, monkeypatch, tmp_path):
    broken = replace(library, topics=[contents.Chapter("library", "", errors=["it stopped"])], drawings=[])
    monkeypatch.setattr(contents, "of_library", lambda progress: broken)
    publish(tmp_path, b"1", ok=False)
    made = proofs.report(out=tmp_path)
    assert not made
    assert "it stopped" in words(Page(made.page).root)


def test_problems_are_listed_but_an_open_conjecture_is_none(mixed):
    assert not mixed.ok
    assert any("free_commitment is refuted" in problem for problem in mixed.problems)
    assert not any(problem.startswith("hunch") for problem in mixed.problems)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--out"),
        (["--out", ""], "folder"),
        (["missing.py", "--out", "new"], "cannot read missing.py"),
        ([".", "--out", "new"], "is a folder"),
        (["--out", "index.html"], "not a folder"),
        (["--out", "index.html/below"], "not a folder"),
        (["--out", "."], "index.html is not as a report left it"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, monkeypatch, tmp_path, arguments, cause):
    monkeypatch.delattr(contents, "of_library")
    monkeypatch.chdir(tmp_path)
    Path("index.html").write_text("my own page")
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert snapshot(tmp_path) == {"index.html": b"my own page"}


def test_a_list_of_files_is_refused(tmp_path):
    with pytest.raises(ValueError, match="one an argument"):
        proofs.report(["a.py"], out=tmp_path)


def test_a_reports_own_files_are_replaced_until_someone_edits_them(tmp_path):
    publish(tmp_path, b"1")
    publish(tmp_path, b"2")
    assert (tmp_path / "data.csv").read_bytes() == b"2"
    (tmp_path / "data.csv").write_bytes(b"edited")
    before = snapshot(tmp_path)
    with pytest.raises(ValueError, match=r"data\.csv is not as a report left it"):
        publish(tmp_path, b"3")
    assert snapshot(tmp_path) == before


def test_a_link_is_not_written_through(tmp_path):
    (tmp_path / "data.csv").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(ValueError, match="not as a report left it"):
        publish(tmp_path, b"1")
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]


@pytest.mark.parametrize(
    ("error", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), ValueError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_stops_halfway_leaves_the_earlier_report(monkeypatch, tmp_path, error, raised):
    publish(tmp_path, b"1")
    before, write = snapshot(tmp_path), Path.write_bytes

    def stopping(path, content):
        if path.name == "index.html":
            raise error
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", stopping)
    with pytest.raises(raised):
        publish(tmp_path, b"2")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("has_report", [False, True])
def test_a_file_in_the_way_of_a_figure_is_found_before_any_work(monkeypatch, tmp_path, has_report):
    monkeypatch.delattr(contents, "of_library")
    if has_report:
        publish(tmp_path, b"1")
    (tmp_path / "tail-bound.csv").write_text("my own numbers")
    with pytest.raises(ValueError, match=r"tail-bound\.csv is not as a report left it"):
        proofs.report(out=tmp_path)


@pytest.mark.exhaustive
def test_figures_that_have_lost_their_page_get_a_new_one(quick, tmp_path):
    proofs.report(out=tmp_path).page.unlink()
    assert proofs.report(out=tmp_path).page.exists()


@pytest.mark.exhaustive
def test_the_errors_of_a_file_are_problems(quick, tmp_path):
    made = proofs.report(Path(__file__).parents[1] / "cases" / "proofs" / "overlooked.py", out=tmp_path)
    assert [problem.split()[0] for problem in made.problems] == ["overlooked.py:13:", "under_the_guard"]
