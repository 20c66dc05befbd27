import shlex

from tests.commands import run


def command(capsys, arguments, status=0):
    """What `banditproof ARGUMENTS` prints on each stream, given that it exits with `status`."""
    exited, out, err = run(capsys, *shlex.split(arguments))
    assert exited == status
    return out, err
