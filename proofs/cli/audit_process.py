"""Audit in a child process, which survives what a thread cannot: C code that prints, crashes or never yields."""

import functools
import inspect
import pickle
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import FrameSummary, format_exc
from typing import Any

import etc_sim
from etc_sim.auditing.options import checked_timeout
from etc_sim.auditing.policies import audit, audit_tuned
from etc_sim.auditing.results import NAMES, Audit, Finding
from etc_sim.auditing.simulators import audit_simulator
from etc_sim.auditing.watchdog import POLL_SECONDS, StallClock
from etc_sim.support.inputs import InputError, checked_rate, one_of
from etc_sim.support.loading import load_factory
from etc_sim.support.tracebacks import whereabouts
from proofs.processes import Child, Ended, Inbox, receive, send

Method = Callable[..., Audit]

LOADING_SECONDS = 60
GRACE_SECONDS = 2


def audit_apart(target: str, tuned: bool, simulator: bool, options: dict[str, Any]) -> Audit:
    policy = one_of(options.pop("policy", "etc"), "policy", tuple(NAMES))
    method, options = _method(policy, tuned, simulator, options)
    settings = {name: each.default for name, each in inspect.signature(method).parameters.items()} | options
    timeout, rate = checked_timeout(settings["timeout"]), checked_rate(settings["false_alarm_rate"])
    with TemporaryDirectory() as folder:
        (log := Path(folder, "call")).touch()
        with closing(Child(f"{__name__}:serve", quiet=True)) as child:
            child.call((method, target, options, log), inbox := Inbox())
            if isinstance(outcome := _outcome(child, inbox, timeout), Audit):
                return outcome
        call = log.read_bytes()
    kind, story, stacks = outcome
    story += whereabouts(_audited_frames(stacks))
    if not call:
        raise InputError(f"loading {target} {story}")
    return Audit((_last_call(kind, story, method, pickle.loads(call)),), (), (), rate, None, policy=policy)


def _method(policy: str, tuned: bool, simulator: bool, options: dict[str, Any]) -> tuple[Method, dict[str, Any]]:
    """The function that the flags ask for, and its keywords."""
    if not (tuned or simulator):
        return audit, options | {"policy": policy}
    flag = "--simulator" if simulator else "--tuned"
    clashes = {
        "--tuned": (tuned and simulator, "a simulator is given its m"),
        f"--policy {policy}": (policy != "etc", f"{flag} is for ETC only"),
        "--sigma": ("sigma" in options, "ETC has no bonus to scale"),
        "--reward-range": (
            simulator and "reward_range" in options,
            "its arms are Gaussian, or Bernoulli with --binary",
        ),
    }
    for other, (clash, reason) in clashes.items():
        if clash:
            raise InputError(f"{flag} does not go with {other}: {reason}")
    if tuned:
        return audit_tuned, options
    rewards = "bernoulli" if options.pop("binary", False) else "gaussian"
    return audit_simulator, options | {"rewards": rewards}


def _last_call(kind: str, story: str, method: Method, arguments: tuple[Any, ...]) -> Finding:
    if method is audit_simulator:
        experiment, _, seed = arguments
        setting, k, m, n = str(experiment), experiment.bandit.k, experiment.explore, experiment.horizon
    else:
        k, *tuning, n, seed = arguments
        m = tuning[0] if tuning and method is audit else None
        setting = ", ".join([f"k={k}", *(f"{'m' if m else 'gap'}={value:g}" for value in tuning), f"n={n}"])
    return Finding(kind, f"{kind.replace('-', ' ')}: with {setting}, seed={seed}, it {story}", k, m, n, seed)


def _outcome(child: Child, inbox: Inbox, timeout: float) -> Audit | tuple[str, str, str]:
    """The audit, or else the kind of fault that has ended it, what happened, and the stacks."""
    clock, beats, limit, stacks = StallClock(), 0, max(timeout, LOADING_SECONDS), ""
    while clock.stalled_for(beats) <= limit + GRACE_SECONDS:
        with suppress(TimeoutError):
            match item := receive(inbox, time.monotonic() + POLL_SECONDS):
                case Audit():
                    return item
                case RuntimeError():
                    raise item
                case Ended():
                    return "crashes", f"ended the process with status {item.status}", item.last_words
            beats, limit = beats + 1, timeout
    child.process.terminate()
    with suppress(TimeoutError):
        stacks = getattr(receive(inbox, time.monotonic() + GRACE_SECONDS), "last_words", "")
    return "never-returns", f"did not return within the timeout of {limit:g} s", stacks


def _audited_frames(stacks: str) -> list[FrameSummary]:
    """Those of the newest thread that runs through etc_sim, outermost first."""
    for thread in stacks.split("\n\n"):
        found = re.findall(r'File "(.*)", line (\d+) in (\S*)', thread)
        frames = [FrameSummary(_unescaped(file), int(line), name) for file, line, name in reversed(found)]
        if any(Path(frame.filename).is_relative_to(*etc_sim.__path__) for frame in frames):
            return frames
    return []


def _unescaped(path: str) -> str:
    """faulthandler writes ASCII only."""
    return re.sub(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))", lambda code: chr(int(code[1] or code[2], 16)), path)


def serve(method: Method, target: str, options: dict[str, Any], log: Path) -> Iterator[Audit | Exception]:
    """The latest call to the factory goes to a file, since a pipe to a suspended parent would hold the policy up."""
    try:
        factory = load_factory(target)
        threading.Thread(target=_beat, daemon=True).start()
        with log.open("wb", buffering=0) as latest:

            @functools.wraps(factory)
            def recording(*arguments: object) -> Any:
                latest.seek(0)
                latest.write(pickle.dumps(arguments))
                return factory(*arguments)

            yield method(recording, **options)
    except InputError as error:
        yield InputError(str(error))
    except Exception:  # A fault of the audit itself must not be taken for a crash of the policy.
        yield RuntimeError(format_exc())


def _beat() -> None:
    """From when the file is loaded, for as long as Python runs."""
    while True:
        send("beat")
        time.sleep(POLL_SECONDS)
