"""Running a simulation in fixed chunks, so that memory is flat and the result does not depend on who runs them.

Each chunk has its own random stream, and is reduced to integers or fractions, whose sum is the same in any order.
"""

import threading
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, islice
from typing import Any, Self

import numpy as np

from etc_sim.support.inputs import InputError, Number, checked_workers
from etc_sim.support.machine import cores

Totals = Sequence[Any]  # Integers and fractions, or arrays and counters of them.
Tally = Callable[[np.random.Generator, int], Totals]
Progress = Callable[[int, int], None]

# Costs are rough nanoseconds of one core. They are constants, not timings, so that chunks are the same everywhere.
COST_PER_CHUNK = 2**24
LONG_RUN_SECONDS = 3600
# Somebody else's executor may have many workers, and a cost per task that one chunk would not repay.
CHUNKS_PER_REMOTE_TASK = 16
REMOTE_WORKERS = 64

_this_thread = threading.local()


class LongRunWarning(UserWarning):
    """A simulation is about to take hours or more."""


@dataclass(frozen=True)
class Job:
    """`tally(rng, runs)` simulates one chunk. It must pickle, to reach other processes."""

    tally: Tally
    runs: int
    seed: int
    runs_per_chunk: int
    cost_per_run: int

    @classmethod
    def by_cost(cls, tally: Tally, runs: int, seed: int, cost_per_run: int) -> Self:
        """A job whose chunks take about equally long, whatever a run draws."""
        return cls(tally, runs, seed, max(1, COST_PER_CHUNK // cost_per_run), cost_per_run)

    @property
    def chunks(self) -> range:
        return range(-(-self.runs // self.runs_per_chunk))

    def run_chunks(self, chunks: range) -> Totals:
        """The number of runs in these chunks, followed by their totals."""
        return reduce(_add, map(self.run_chunk, chunks))

    def run_chunk(self, chunk: int) -> Totals:
        rng = np.random.Generator(np.random.SFC64(np.random.SeedSequence(self.seed, spawn_key=(chunk,))))
        runs = min(self.runs_per_chunk, self.runs - chunk * self.runs_per_chunk)
        return [runs, *self.tally(rng, runs)]


def stop_if_cancelled() -> None:
    """Called inside long chunks, so that Ctrl-C need not wait for them."""
    cancelled = getattr(_this_thread, "cancelled", None)
    if cancelled is not None and cancelled.is_set():
        raise CancelledError


def run(job: Job, *, workers: Number | None, executor: Executor | None, progress: Progress | None) -> Totals:
    """The totals over all runs, from `executor` or else from `workers` threads (by default one a core)."""
    if executor is not None and not isinstance(executor, Executor):
        raise InputError("executor must be a concurrent.futures.Executor; for Dask, pass client.get_executor()")
    workers = checked_workers(workers)
    _warn_if_long(job)
    if executor is None:
        results = _on_threads(job, min(workers or cores(), len(job.chunks)))
    else:
        workers = workers or REMOTE_WORKERS
        results = _on_executor(job, executor, workers, min(CHUNKS_PER_REMOTE_TASK, 1 + len(job.chunks) // workers))
    with closing(results):
        for done, *totals in accumulate(results, _add):  # noqa: B007
            if progress:
                progress(int(done), job.runs)
    return totals


def _on_threads(job: Job, threads: int) -> Generator[Totals, None, None]:
    if threads == 1:
        yield from map(job.run_chunk, job.chunks)
        return
    cancelled = threading.Event()
    with ThreadPoolExecutor(threads, initializer=setattr, initargs=(_this_thread, "cancelled", cancelled)) as pool:
        try:
            yield from _on_executor(job, pool, threads, 1)
        finally:
            cancelled.set()


def _on_executor(job: Job, executor: Executor, workers: int, batch: int) -> Generator[Totals, None, None]:
    """Keep two tasks a worker in flight: submitting them all would take memory in proportion to the runs."""
    batches = (job.chunks[first : first + batch] for first in job.chunks[::batch])
    pending: set[Future[Totals]] = set()
    try:
        while True:
            for chunks in islice(batches, 2 * workers - len(pending)):
                pending.add(executor.submit(job.run_chunks, chunks))
            if not pending:
                return
            # Without a timeout, Windows would not deliver Ctrl-C.
            finished, pending = wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    finally:
        for future in pending:
            future.cancel()


def _add(totals: Totals, more: Totals) -> Totals:
    return [a + b for a, b in zip(totals, more, strict=True)]


def _warn_if_long(job: Job) -> None:
    seconds = job.runs * job.cost_per_run / 10**9
    if seconds >= LONG_RUN_SECONDS:
        duration = f"{seconds / 86400:,.0f} days" if seconds >= 2 * 86400 else f"{seconds / 3600:.1f} hours"
        warnings.warn(f"this simulation would take roughly {duration} on one core", LongRunWarning, stacklevel=4)
