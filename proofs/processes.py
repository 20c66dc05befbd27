"""Helper processes that can be ended at any moment, together with their solvers.

They are plain subprocesses, because multiprocessing would run the user's script again or fork the user's threads.
"""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any


def start(module: str, path: Iterable[str], *, stderr: int | None = None) -> Any:
    """Run a module's `serve()`, importing from `path`. In a session of its own, Ctrl-C reaches it only through us."""
    return Popen(
        [sys.executable, "-P", "-c", f"from {module} import serve; serve()"],
        stdin=PIPE,
        stdout=PIPE,
        stderr=stderr,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
        start_new_session=True,
    )


def kill(leader: int) -> None:
    with suppress(OSError):
        os.kill(leader, signal.SIGTERM) if sys.platform == "win32" else os.killpg(leader, signal.SIGKILL)
