import os
import subprocess
import sys

import pytest

from proofs import check, show
from proofs.cli import main


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["check", "1 <", "--json"], 2)])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_keeps_the_exit_status(arguments, status, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run(
            [sys.executable, "-m", "proofs", *arguments],
            stdout=pipe,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
            check=False,
        )
    assert done.returncode == status
    assert b"BrokenPipe" not in done.stderr


def test_help_gives_flags_no_value_and_cuts_no_summary(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit):
        main(["--help"])
    options = capsys.readouterr().out.partition("Options:")[2]
    assert "--version" in options
    assert "bool" not in options
    assert "..." not in options


def test_long_decimals_stay_decimals():
    assert show("pi_digits").claim == "3.14159265358979323846 < π ∧ π < 3.14159265358979323847"
    read_as = check("x^1.00000001/2 - 0.12345679 < -3.1415927 x + 1234567/7654321").read_as
    assert read_as == "x^1.00000001/2 − 0.12345679 < −3.1415927·x + 1234567/7654321"
    assert check(read_as).read_as == read_as
