"""Audit in a child process, which survives what a thread cannot: C code that prints, crashes or never yields."""

import faulthandler
import functools
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from traceback import FrameSummary, format_exc
from typing import Any

from etc_sim import Audit, Finding, InputError, audit
from etc_sim.auditing.options import checked_timeout
from etc_sim.auditing.watchdog import POLL_SECONDS, StallClock
from etc_sim.inputs import checked_rate
from etc_sim.loading import load_factory
from etc_sim.tracebacks import whereabouts

LOADING_SECONDS = 60
GRACE_SECONDS = 2


@dataclass(frozen=True)
class _Channels:
    """How the child reports: its answer, a count that rises while Python runs, its last factory call, its stacks."""

    answer: Connection
    heartbeat: Any
    latest_call: Any
    stacks: Path


def audit_apart(target: str, **options: Any) -> Audit:
    timeout, rate = checked_timeout(options["timeout"]), checked_rate(options["false_alarm_rate"])
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder, receiver:
        channels = _Channels(sender, context.RawValue("q"), context.RawArray("q", 4), Path(folder, "stacks"))
        channels.stacks.touch()
        child = context.Process(target=_serve, args=(target, options, channels))
        child.start()
        sender.close()
        try:
            if stall := _wait(receiver, channels, timeout):
                child.terminate()
                child.join(GRACE_SECONDS)
                return _post_mortem(
                    target, channels, "never-returns", f"did not return within the timeout of {stall:g} s", rate
                )
            answer: Audit | Exception = receiver.recv()
        except EOFError:
            child.join(GRACE_SECONDS)
            return _post_mortem(target, channels, "crashes", f"ended the process with status {child.exitcode}", rate)
        finally:
            child.kill()
            child.join()
    if isinstance(answer, Exception):
        raise answer
    return answer


def _wait(receiver: Connection, channels: _Channels, timeout: float) -> float | None:
    """Wait for the child to answer or die. If it stalls instead, give the limit that it broke."""
    clock = StallClock()
    while not receiver.poll(POLL_SECONDS):
        limit = timeout if channels.heartbeat.value else max(timeout, LOADING_SECONDS)
        if clock.stalled_for(channels.heartbeat.value) > limit + GRACE_SECONDS:
            return limit
    return None


def _post_mortem(target: str, channels: _Channels, kind: str, story: str, false_alarm_rate: float) -> Audit:
    threads = channels.stacks.read_text(errors="replace").split("\n\n")
    stack = next((thread for thread in threads if "bench.py" in thread or "loading.py" in thread), "")
    frames = re.findall(r'File "(.*)", line (\d+) in (.*)', stack)
    story += whereabouts(FrameSummary(_unescaped(file), int(line), name) for file, line, name in reversed(frames))
    k, m, n, seed = channels.latest_call
    if not k:
        raise InputError(f"loading {target} {story}")
    message = f"{kind.replace('-', ' ')}: with k={k}, m={m}, n={n}, seed={seed}, it {story}"
    return Audit((Finding(kind, message, k, m, n, seed),), (), (), false_alarm_rate, None)


def _unescaped(path: str) -> str:
    """faulthandler writes ASCII only."""
    return re.sub(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))", lambda code: chr(int(code[1] or code[2], 16)), path)


def _serve(target: str, options: dict[str, Any], channels: _Channels) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with channels.stacks.open("w") as dump, open(os.devnull, "w") as sink:
        for descriptor in (1, 2):
            os.dup2(sink.fileno(), descriptor)
        faulthandler.enable(dump)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGTERM, dump, chain=True)
        try:
            factory = load_factory(target)
            threading.Thread(target=_beat, args=[channels.heartbeat], daemon=True).start()

            @functools.wraps(factory)
            def recording(*arguments: int) -> Any:
                channels.latest_call[:] = arguments
                return factory(*arguments)

            channels.answer.send(audit(recording, **options))
        except InputError as error:
            channels.answer.send(InputError(str(error)))
        except Exception:  # A fault of the audit itself must not be taken for a crash of the policy.
            channels.answer.send(RuntimeError(format_exc()))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _beat(heartbeat: Any) -> None:
    while True:
        heartbeat.value += 1
        time.sleep(POLL_SECONDS)
