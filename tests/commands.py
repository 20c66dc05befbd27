"""The `banditproof` command, run in this process, where the imports and the proofs are already done."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from proofs.cli import main

ROOT = Path(__file__).parents[1]


def python(*arguments, **variables):
    """For what needs an interpreter of its own. The keywords are added to its environment."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, errors="replace", cwd=ROOT, env=environment)


def run(capture, *arguments):
    """The exit status, standard output and standard error. `capture` is pytest's `capsys` or `capfd`."""
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    return stop.value.code, *capture.readouterr()
