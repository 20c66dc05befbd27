"""Run other people's code so that it cannot hang the caller, print, or disturb the global generators."""

import contextvars
import ctypes
import os
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from typing import TextIO, TypeVar

import numpy as np

from etc_sim.support.tracebacks import whereabouts

T = TypeVar("T")

POLL_SECONDS = 0.05
_GLOBALS_IN_USE = threading.Lock()


class Abandoned(BaseException):
    """Raised inside code that is being stopped. `except Exception` does not catch it."""


class Stalled(Exception):
    """A call outlasted the time limit. The message says where it stood."""


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


@cache
def _sink() -> TextIO:
    """Never closed, since a policy may keep the stream that it found in sys.stdout."""
    return open(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8", errors="replace", closefd=False)


@contextmanager
def sandbox() -> Iterator[None]:
    with _GLOBALS_IN_USE, redirect_stdout(_sink()), redirect_stderr(_sink()):
        python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


class StallClock:
    """Times a lack of progress. A suspended process adds at most a second, so that Ctrl-Z is not taken for a hang."""

    def __init__(self) -> None:
        self.progress: object = None
        self.seconds, self.checked_at = 0.0, time.monotonic()

    def stalled_for(self, progress: object) -> float:
        now = time.monotonic()
        self.seconds = self.seconds + min(now - self.checked_at, 1) if progress == self.progress else 0
        self.progress, self.checked_at = progress, now
        return self.seconds


class Watchdog:
    """Runs a job in a thread of its own, and gives up on it when a call to the user's code lasts `timeout` seconds.

    A signal would work on one thread of one platform only, and a process would lose the caller's closures.
    """

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.called_at: float | None = None
        """When the running call to the user's code began. The job keeps this up to date."""

    def run(self, job: Callable[[], T]) -> T:
        results: list[T] = []
        errors: list[BaseException] = []

        def work() -> None:
            try:
                results.append(job())
            except BaseException as error:
                errors.append(error)

        worker = threading.Thread(target=contextvars.copy_context().run, args=[work], name="audit", daemon=True)
        with sandbox():
            try:
                worker.start()
                self._watch(worker)
            finally:
                _abandon(worker)
        if errors:
            raise errors[0]
        return results[0]

    def _watch(self, worker: threading.Thread) -> None:
        clock = StallClock()
        while worker.is_alive():
            called_at, frame = self.called_at, sys._current_frames().get(worker.ident or 0)
            if clock.stalled_for(called_at) > self.timeout and called_at is not None and frame:
                where = whereabouts(traceback.extract_stack(frame))
                raise Stalled(f"did not return within the timeout of {self.timeout:g} s{where}")
            worker.join(POLL_SECONDS)


def _abandon(worker: threading.Thread) -> None:
    """Stop the thread at its next bytecode. One that is blocked stops when it wakes, and never delays exit."""
    for _ in range(5):
        if worker.ident and worker.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker.ident), ctypes.py_object(Abandoned))
            worker.join(POLL_SECONDS)
