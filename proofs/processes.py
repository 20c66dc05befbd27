"""The child process that `check`, `verify`, `report`, `show` and `audit` work in. It can be killed at any moment.

It leads a process group, so whatever it starts ends with it, and Ctrl-C reaches it only through its parent. It is a
plain subprocess, because multiprocessing would run the user's script again or fork the user's threads.
"""

import atexit
import faulthandler
import gc
import math
import os
import pickle
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, STDOUT, Popen, run
from threading import Thread
from typing import IO, Any, NamedTuple

Call = tuple[str, tuple[Any, ...]]  # A generator function as "module:name", and its arguments.
Inbox = SimpleQueue[Any]

FIRST_PATH = [*map(os.path.abspath, sys.path)]  # Taken before a proof file puts its own folder first.
_ROOT = str(Path(__file__).parents[1])  # From where a child imports this very package.
_START = "import sys; sys.path[:], sys.argv[1:] = sys.argv[1:], []; from proofs.processes import _serve; _serve"
# The ends of the lines that a child writes. An item's pickle follows its line, and any other text is kept.
_STARTED, _ITEM = b"\0started\n", b"\0item\n"

_children: set["Child"] = set()
_channel: IO[bytes]  # In a child, the way to its parent.


class Ended(NamedTuple):
    """The last item from a child that has died. After a crash or SIGTERM, its last words are its threads' stacks."""

    status: int
    last_words: str


class Child:
    """Calls one generator function, as often as it is asked. What that prints goes to standard error, unless `quiet`.

    It imports from `path`, by default ours. On Linux, it and each process that it starts may take `memory` bytes.
    """

    def __init__(self, function: str, *, quiet: bool = False, memory: int = 0, path: Sequence[str] = ()) -> None:
        folders = [*map(os.path.abspath, path or sys.path)]
        folders = folders if _ROOT in folders else [_ROOT, *folders]
        reader, writer = os.pipe()
        self._lifeline, self._started = os.fdopen(writer, "wb", 0), False
        self._thread = Thread()
        try:
            self.process: Any = Popen(
                [sys.executable or "", "-Puc", f"{_START}{function, quiet, memory}", *folders],
                stdin=PIPE,
                stdout=PIPE,
                stderr=STDOUT if quiet else None,
                start_new_session=True,
                pass_fds=[reader] if sys.platform == "linux" else [],
            )
            _kill_when_closed(reader, self.process.pid)
        except OSError as error:
            self._lifeline.close()
            raise ChildProcessError(f"a worker could not start: {error}") from None
        finally:
            os.close(reader)
        _children.add(self)

    def call(self, arguments: tuple[Any, ...], inbox: Inbox) -> None:
        """The inbox gets each item as it is yielded, and at last None or an Ended."""
        self._thread = Thread(target=self._converse, args=[pickle.dumps(arguments), inbox], daemon=True)
        self._thread.start()

    def _converse(self, request: bytes, inbox: Inbox) -> None:
        with suppress(OSError, ValueError):  # It has died. Windows does not call that a broken pipe.
            self.process.stdin.write(request)
            self.process.stdin.flush()
        words = ""
        with suppress(Exception):  # A pickle that is cut short can raise anything.
            for line in self.process.stdout:
                if line.endswith(_STARTED):
                    self._started, words = True, ""
                elif line.endswith(_ITEM):
                    inbox.put(item := pickle.load(self.process.stdout))
                    if item is None:
                        return
                else:
                    words += line.decode(errors="replace")
        ended = Ended(self._end(), words)
        cause = words.strip().rpartition("\n")[2] or f"it ended with status {ended.status}"
        inbox.put(ended if self._started else ChildProcessError(f"a worker could not start: {cause}"))

    def _end(self) -> int:
        if self.process.returncode is None:  # After that, its number may be another's.
            _kill(self.process.pid)
        return int(self.process.wait())

    def close(self) -> None:
        self._end()
        if self._thread.is_alive():
            self._thread.join()
        self._let_go()
        self.process.stdout.close()
        _children.discard(self)

    def _let_go(self) -> None:
        self._lifeline.close()
        self.process.stdin.raw.close()


def receive(inbox: Inbox, deadline: float = math.inf) -> Any:
    """The next item. Raises TimeoutError at the deadline, and the child's own ValueError or ChildProcessError."""
    while time.monotonic() < deadline or not inbox.empty():
        with suppress(Empty):  # The waits are short, because on Windows Ctrl-C cannot break one.
            item = inbox.get(timeout=min(max(deadline - time.monotonic(), 0), 0.25))
            if isinstance(item, ValueError | ChildProcessError):
                raise item
            return item
    raise TimeoutError


@contextmanager
def running(calls: Sequence[Call]) -> Iterator[Iterator[Any]]:
    """What the calls yield, each in a child of its own, as it arrives. Leaving the block stops them all."""
    inbox = Inbox()

    def items() -> Iterator[Any]:
        for _ in calls:
            while (item := receive(inbox)) is not None:
                yield item
                if isinstance(item, Ended):
                    break

    with ExitStack() as stack:
        for function, arguments in calls:
            stack.enter_context(closing(Child(function))).call(arguments, inbox)
        yield items()


def _kill(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _kill_when_closed(reader: int, leader: int) -> None:
    """Linux itself ends the group when we die, even if native code keeps the child's listener from running."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(reader, fcntl.F_SETOWN, -leader)
            fcntl.fcntl(reader, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(reader, fcntl.F_SETFL, os.O_ASYNC)


@atexit.register
def _stop_all() -> None:
    for child in list(_children):
        child.close()


def _disown_all() -> None:
    """A fork of the parent must not keep its children alive."""
    while _children:
        _children.pop()._let_go()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)


def send(item: object) -> None:
    """From any thread of a child, as if its function had yielded the item."""
    _channel.write(_ITEM + pickle.dumps(item))
    _channel.flush()


def _serve(function: str, quiet: bool, memory: int) -> None:
    global _channel
    gc.disable()  # Modules, terms and facts are never freed, so collections find little, and are made rare.
    requests, channel, nothing = os.dup(0), os.dup(1), os.open(os.devnull, os.O_RDWR)
    output = nothing if quiet else os.dup(2)
    # No thread may wait on standard input: on Windows, numpy would then hang as it loads (numpy issue 24290).
    os.dup2(nothing, 0)
    os.dup2(channel, 2)  # So that the parent learns why an import fails.
    module, _, name = function.partition(":")
    generator = getattr(import_module(module), name)
    gc.freeze()
    gc.set_threshold(50_000, 50)
    gc.enable()
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdout, _channel = sys.stderr, os.fdopen(channel, "wb", closefd=False)
    faulthandler.enable(channel)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, channel, chain=True)
        # A fork that kept the channel open would hide our death.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, channel))
    if sys.platform == "linux" and memory:
        import resource

        with suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    os.write(channel, _STARTED)
    Thread(target=_listen, args=[requests, calls := Inbox()], daemon=True).start()
    while True:
        try:
            for item in generator(*calls.get()):
                send(item)
        except (ValueError, ChildProcessError) as error:
            send(error)
        send(None)


def _listen(requests: int, calls: Inbox) -> None:
    """Ends the group, whatever it is doing, once the parent has died."""
    try:
        with open(requests, "rb", closefd=False) as stream:
            while True:
                calls.put(pickle.load(stream))
    finally:
        _kill(os.getpid())
