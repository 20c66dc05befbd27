"""The processes in which claims are decided. Only a process can be stopped wherever a solver is stuck."""

import atexit
import os
import pickle
import sys
import threading
import time
import warnings
from contextlib import suppress
from dataclasses import replace
from subprocess import DEVNULL, TimeoutExpired

from proofs.claims import transport
from proofs.claims.trusted.verdict import Verdict
from proofs.language.parsing import Claim
from proofs.processes import kill, start

_MAX_IDLE = 4
_GRACE = 0.25  # Seconds that a worker gets to end its solver and itself.


class _Worker:
    def __init__(self) -> None:
        path = map(os.path.abspath, sys.path)
        self.process = start("proofs.claims.serving", path, stderr=DEVNULL)
        _alive.add(self)

    def stop(self) -> None:
        """Closing its input tells a worker to end, so it also ends if this process dies."""
        with suppress(OSError, ValueError):
            self.process.stdin.raw.close()
        if self.process.returncode is not None:
            return
        try:
            with suppress(TimeoutExpired):
                self.process.wait(_GRACE)
        finally:  # Even after a second Ctrl-C, and even if the worker has gone and left its solver.
            kill(self.process.pid)
            self.process.wait()

    def retire(self) -> None:
        self.stop()
        self.process.stdout.close()
        _alive.discard(self)


_alive: set[_Worker] = set()
_idle: list[_Worker] = []


def decide_by(deadline: float, claim: Claim) -> Verdict:
    """The last verdict that a worker gives before the deadline, which is a reading of `time.monotonic`."""
    verdict = Verdict("unknown", str(claim), None, "Nothing was settled.")
    request = transport.dumps((claim, deadline))
    worker, message = _hire(), None
    alarm = threading.Timer(deadline - time.monotonic(), worker.stop)
    try:
        alarm.start()
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            worker.process.stdin.write(request)
            worker.process.stdin.flush()
            while isinstance(message := pickle.load(worker.process.stdout), Verdict | Warning):
                if isinstance(message, Verdict):
                    verdict = message
                elif time.monotonic() < deadline:
                    warnings.warn(message, stacklevel=3)
    finally:
        alarm.cancel()
        if message == transport.READY and len(_idle) < _MAX_IDLE:
            alarm.join()
            _idle.append(worker)
        else:
            worker.retire()
    if verdict.status != "unknown" or message in (transport.READY, transport.WORN_OUT):
        return verdict
    cause = "was stopped at the time limit" if time.monotonic() >= deadline else "process ended unexpectedly"
    return replace(verdict, explanation=f"{verdict.explanation}\nThe search {cause}.")


def _hire() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.retire()
        return worker
    return _Worker()


@atexit.register
def stop_all() -> None:
    _idle.clear()
    for worker in list(_alive):
        worker.retire()


def _forget_all() -> None:
    """A forked child must neither use its parent's workers nor keep their input open."""
    for worker in _alive:
        worker.process.stdin.raw.close()
    _alive.clear()
    _idle.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_all)
