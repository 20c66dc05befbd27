"""The worker's side: reads claims from standard input, and writes each verdict as soon as it has it."""

import faulthandler
import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

from proofs.claims import transport
from proofs.claims.search.schedule import verdicts
from proofs.kernel import solver
from proofs.language.parsing import Claim
from proofs.processes import kill

_MAX_MEMORY = 2**31  # Bytes, for this process and for its solver.
_MAX_OBJECTS = 3_000_000  # Terms and facts are never freed, so a worker that holds more is replaced.


def serve() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    requests = SimpleQueue[tuple[Claim, float]]()
    sys.setrecursionlimit(5_000)
    _limit_memory()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()

    def reply(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    while True:
        claim, deadline = requests.get()
        # Native code can starve the listener, and the caller may be gone by then.
        faulthandler.dump_traceback_later(max(deadline - time.monotonic(), 0) + 2, exit=True)
        for verdict in verdicts(claim, deadline):
            reply(verdict)
        faulthandler.cancel_dump_traceback_later()
        reply(transport.READY if sys.getallocatedblocks() < _MAX_OBJECTS else transport.WORN_OUT)


def _listen(requests: SimpleQueue[tuple[Claim, float]]) -> None:
    """Ends the process, whatever it is doing, once the caller closes the pipe or dies."""
    try:
        with open(sys.stdin.fileno(), "rb") as stream:
            while True:
                requests.put(pickle.load(stream))
    finally:
        try:
            solver.stop()
        finally:
            kill(os.getpid())  # The whole group, as the search may have started another solver meanwhile.


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
