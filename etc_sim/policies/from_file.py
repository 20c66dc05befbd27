"""A user's policy that is named as FILE.py:NAME or MODULE:NAME."""

import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from etc_sim.policies.built_in import is_built_in
from etc_sim.policies.interface import Play, Policy
from etc_sim.support.inputs import InputError
from etc_sim.support.loading import load_file, load_named, split_target
from etc_sim.support.tracebacks import describe_exception

SIGNATURE = "policy(k, horizon, runs, rng)"


def load_policy(target: str) -> Policy:
    source, name = split_target(target, "policy")
    arguments = sys.argv
    try:
        found = load_named(source, name)
    finally:
        sys.argv = arguments
    if not callable(found):
        raise InputError(f"{name} in {source} is not a generator function {SIGNATURE}")
    if isinstance(found, type):
        raise InputError(f"{name} in {source} is a class: name an instance of it, or a generator function {SIGNATURE}")
    if is_built_in(found):
        return found
    file = Path(source).expanduser()
    return FromFile(found, name, file.absolute(), file.read_bytes() if file.is_file() else None)


@dataclass(frozen=True)
class FromFile:
    """Whatever it raises becomes one message. It pickles as its file's text, which another machine may lack."""

    policy: Policy = field(repr=False, compare=False)
    name: str
    file: Path
    text: bytes | None = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.text is None:
            return FromFile, (self.policy, self.name, self.file, None)
        return _reloaded, (self.name, self.file, self.text)

    def __call__(self, k: int, horizon: int, runs: int, rng: np.random.Generator) -> Play:
        with _reporting(f"called as {SIGNATURE}, it"):
            player = self.policy(k, horizon, runs, rng)
        return _watched(player) if isinstance(player, Generator) else player


@cache
def _reloaded(name: str, file: Path, text: bytes) -> FromFile:
    return FromFile(attrgetter(name)(load_file(file, text)), name, file, text)


def _watched(player: Play) -> Play:
    with _reporting("it"):
        yield from player


@contextmanager
def _reporting(subject: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"{subject} {describe_exception(error)}") from error
