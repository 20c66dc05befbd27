"""Printing to a console that may lack Δ, or to a reader that may have left."""

import errno
import io
import os
import sys
from typing import TextIO


def print_text(shown: object, stream: TextIO | None = None) -> None:
    """A reader that has left, as `head` does, changes nothing: the exit status still gives the verdict."""
    stream = stream or sys.stdout
    try:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        print(shown, file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is how Windows says it (cpython issue 79935).
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes once more as it exits.
