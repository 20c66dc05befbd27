"""The `banditproof` command, run in this process, where the imports and the proofs are already done."""

import pytest

from proofs.cli import main


def run(capture, *arguments):
    """The exit status, standard output and standard error. `capture` is pytest's `capsys` or `capfd`."""
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    return stop.value.code, *capture.readouterr()
