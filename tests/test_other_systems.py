"""What Windows does differently, simulated: narrow consoles, its error for a closed pipe, and a hang in numpy."""

import errno
import io
import os
import sys

import pytest

from proofs import check
from proofs.claims import workers
from proofs.cli import main
from proofs.library import exponential
from proofs.oracle import solver
from proofs.tactics.transcript import print_derivations
from tests.commands import python

# Windows lets one operation at a time onto a pipe, and numpy's libraries look at standard input as they load.
HANGS_AS_WINDOWS_DOES = """
import os, stat, sys, threading
def hook(event, arguments):
    if event == "import" and arguments[0].startswith("numpy"):
        if threading.active_count() > 1 and stat.S_ISFIFO(os.fstat(0).st_mode):
            os._exit(99)
sys.addaudithook(hook)
"""


class ClosedPipe(io.FileIO):
    code = errno.EINVAL

    def write(self, data):
        if os.path.sameopenfile(self.fileno(), self.original):
            raise OSError(self.code, os.strerror(self.code))
        return super().write(data)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    with ClosedPipe(os.dup(writer), "w") as pipe:
        pipe.original = writer
        yield pipe
    os.close(reader)
    os.close(writer)


def narrow_console(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), encoding))
    return written


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "cp932"])
def test_a_topic_prints_its_proofs_on_a_narrow_console(monkeypatch, encoding):
    written = narrow_console(monkeypatch, encoding)
    print_derivations(vars(exponential))
    assert rb"\u2264" in written.getvalue()


@pytest.mark.parametrize("arguments", [["check", "Δ^2 >= 0", "--timeout", "60"], ["show", "markov"]])
def test_a_command_prints_on_a_narrow_console(monkeypatch, arguments):
    written = narrow_console(monkeypatch, "cp1252")
    with pytest.raises(SystemExit, match="0"):
        main(arguments)
    assert rb"\u2265" in written.getvalue()


@pytest.mark.exhaustive
def test_a_topic_runs_as_a_module_on_a_narrow_console():
    done = python("-m", "proofs.library.exponential", PYTHONIOENCODING="cp1252")
    assert (done.returncode, r"\u2264" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("stream", "arguments", "status"),
    [("stdout", ["--version"], 0), ("stdout", ["check", "--help"], 0), ("stderr", ["check", "1 <"], 2)],
)
def test_a_reader_that_has_left_does_not_change_the_status(monkeypatch, closed_pipe, stream, arguments, status):
    monkeypatch.setattr(sys, stream, io.TextIOWrapper(closed_pipe, "utf-8"))
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == status


def test_a_full_disk_is_not_taken_for_a_reader_that_has_left(monkeypatch, closed_pipe):
    closed_pipe.code = errno.ENOSPC
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(closed_pipe, "utf-8"))
    with pytest.raises(OSError, match="No space"):
        main(["--version"])


def test_a_solver_that_has_died_is_replaced(monkeypatch, closed_pipe):
    solver.run("", 20)
    with (process := solver._processes[os.getpid()]).stdin:
        process.stdin = io.TextIOWrapper(closed_pipe, "utf-8")
        assert solver.run("(check-sat)", 20) == "unknown"
    assert solver.run("(check-sat)", 20).strip() == "sat"


def test_a_worker_that_has_died_is_replaced(closed_pipe):
    assert check("x^2 >= 0", timeout=60)
    with (process := workers._idle[os.getpid()][-1].process).stdin:
        process.stdin, process.poll = io.BufferedWriter(closed_pipe), lambda: None  # It dies just as it is hired.
    assert "ended unexpectedly" in check("x^2 >= 0", timeout=60).explanation
    assert check("x^2 >= 0", timeout=60)


@pytest.mark.exhaustive
def test_no_thread_waits_on_standard_input_while_numpy_loads(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(HANGS_AS_WINDOWS_DOES)
    done = python("-m", "proofs", "check", "log(x^2 + 1) <= x^2", "--timeout", 60, PYTHONPATH=tmp_path)
    assert done.stdout.startswith("proved")
