import shlex

import pytest

from proofs.cli import main


def command(capsys, arguments, status=0):
    """What `banditproof ARGUMENTS` prints, given that it exits with `status`."""
    with pytest.raises(SystemExit) as stop:
        main(shlex.split(arguments))
    assert stop.value.code == status
    return capsys.readouterr()
