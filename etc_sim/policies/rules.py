"""A rule is a function `rule(run, *settings)` that picks the next arm of one run. It is plain Python, for numba."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from etc_sim.model.arrays import Floats, Integers

Rule = Callable[..., int]
_Function = TypeVar("_Function", bound=Callable[..., Any])

STAY = -1
"""In place of an arm: the last one, for good. A rule that has said so once must keep saying so."""

COMPILABLE: list[Callable[..., Any]] = []


class Run(NamedTuple):
    """What one run knows as round `t` of `n` begins. Rounds count from 1, and the `k` arms from 0."""

    t: int
    n: int
    k: int
    last: int  # The arm of the round before.
    pulls: Integers
    totals: Floats
    means: Floats  # Divided afresh, so that equal means tie exactly.
    notes: Floats  # One number an arm for the rule's own use, at first 0.
    rng: np.random.Generator


def compilable(function: _Function) -> _Function:
    """Let compiled code call this function. numba is not loaded until it does."""
    COMPILABLE.append(function)
    return function


@compilable
def argmax(scores: Floats) -> int:
    """The first arm whose score is greatest. numpy's also looks for nan, and is slower."""
    leader, best = 0, scores[0]
    for arm in range(1, len(scores)):
        if scores[arm] > best:
            leader, best = arm, scores[arm]
    return leader
