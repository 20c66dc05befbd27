"""Running generators in processes of their own.

A user's file then prints, exits and defines names without touching its caller or the next file.
"""

import os
import pickle
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, NoReturn

from proofs.processes import kill, start

Call = tuple[str, tuple[Any, ...]]  # A generator function as "module:name", and its arguments.


@dataclass(frozen=True)
class Ended:
    """The last item from each process."""

    status: int


@contextmanager
def running(calls: Sequence[Call]) -> Iterator[Iterator[Any]]:
    """What the calls yield, as it arrives. Bad input in one is raised here. Leaving the block stops them all."""
    arrivals: SimpleQueue[Any] = SimpleQueue()

    def collect(process: Any) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                arrivals.put(pickle.load(process.stdout))
        arrivals.put(Ended(process.wait()))

    def items() -> Iterator[Any]:
        ended = 0
        while ended < len(calls):
            if isinstance(item := arrivals.get(), Exception):
                raise item
            ended += isinstance(item, Ended)
            yield item

    with ExitStack() as stack:
        for call in calls:
            process = stack.enter_context(start(__name__, map(os.path.abspath, sys.path)))
            collector = threading.Thread(target=collect, args=[process], daemon=True)
            collector.start()
            stack.callback(collector.join)
            stack.callback(kill, process.pid)
            pickle.dump(call, process.stdin)
            process.stdin.flush()
        yield items()


def serve() -> NoReturn:
    function, arguments = pickle.load(sys.stdin.buffer)
    lifeline, channel = os.dup(0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
    try:
        for item in resolve_name(function)(*arguments):
            channel.write(pickle.dumps(item))
            channel.flush()
    except (ValueError, ChildProcessError) as error:
        channel.write(pickle.dumps(error))
    channel.close()
    sys.stderr.flush()
    os._exit(0)  # A thread that the file has left running must not keep the caller waiting.


def _end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    kill(os.getpid())
