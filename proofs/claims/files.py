"""A file of claims, one to a line, decided on all cores."""

import os
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import get_args

from etc_sim.support.display import Displayed, counted
from etc_sim.support.machine import cores
from proofs.claims.trusted.verdict import Status
from proofs.claims.workers import Decide
from proofs.language.parsing import Claim, ReadingError
from proofs.processes import Inbox

MAX_BYTES, MAX_CLAIMS = 1_000_000, 2_000

_SKIPPED = re.compile(r"[\s\ufeff\u200b]*(#|$)")


@dataclass(frozen=True)
class Line(Displayed):
    """A verdict with its line's number. If the line cannot be read, `status` is "error" and `read_as` is None."""

    line: int
    status: str
    read_as: str | None
    witness: dict[str, str] | None
    explanation: str
    oracles: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __str__(self) -> str:
        lines = [*filter(None, [self.read_as]), *self.explanation.splitlines()]
        return f"line {self.line}: {self.status}: " + "\n    ".join(lines)


@dataclass(frozen=True)
class CheckedFile(Displayed):
    """The verdict on each claim of a file, in order. It is `ok`, and true, only if all are proved."""

    claims: tuple[Line, ...]
    _written: str = field(default="", repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return all(self.claims)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        counts = Counter(claim.status for claim in self.claims)
        parts = [f"{counts[status]} {status}" for status in get_args(Status) if counts[status]]
        parts += [f"{counts['error']} not read"] * ("error" in counts)
        totals = f"{counted(len(self.claims), 'claim')}: {', '.join(parts)}."
        return "\n\n".join(filter(None, ["\n".join(map(str, self.claims)), self._written, totals]))


def claims_in(file: str | os.PathLike[str]) -> dict[int, str]:
    """The lines that hold claims, by their numbers."""
    name = "standard input" if file == "-" else os.fspath(file)
    if file == "-" and sys.stdin is None:
        raise ReadingError("standard input is closed")
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise ReadingError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ReadingError(f"{name} is too large: a file of claims may have at most {MAX_BYTES:,} bytes")
    text = data.decode("utf-8-sig", errors="replace")  # A stray byte spoils only its own line.
    if "\0" in text:
        raise ReadingError(f"{name} is not UTF-8 text: save it as that")
    lines = {number: line for number, line in enumerate(re.split(r"\r*\n|\r", text), 1) if not _SKIPPED.match(line)}
    if not lines:
        raise ReadingError(f"{name} holds no claim")
    if len(lines) > MAX_CLAIMS:
        raise ReadingError(f"{name} is too large: a file may have at most {MAX_CLAIMS:,} claims")
    return lines


def decide_each(
    lines: dict[int, str],
    read: Callable[[str], Claim],
    timeout: float,
    decide: Decide,
    progress: Callable[[int, int], None],
) -> CheckedFile:
    inboxes = {number: Inbox() for number in lines}

    def settle(number: int) -> Line:
        deadline = time.monotonic() + timeout
        try:
            if "\ufffd" in lines[number]:
                raise ReadingError("this line is not UTF-8 text: save the file as that")
            claim = read(lines[number])
        except ValueError as error:
            return Line(number, "error", None, None, str(error))
        found = decide(deadline, claim, inbox=inboxes[number])
        return Line(number, found.status, found.read_as, found.witness, found.explanation, found.oracles)

    pool = ThreadPoolExecutor(cores())  # Each thread waits for a worker process.
    try:
        pending = set(futures := [pool.submit(settle, number) for number in lines])
        while pending:
            progress(len(lines) - len(pending), len(lines))
            pending = wait(pending, 0.25, FIRST_COMPLETED).not_done  # On Windows, Ctrl-C cannot break a wait.
        progress(len(lines), len(lines))
        return CheckedFile(tuple(future.result() for future in futures))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for inbox in inboxes.values():  # After Ctrl-C, this makes each thread kill its worker.
            inbox.put(ChildProcessError("it was interrupted."))
        pool.shutdown()
