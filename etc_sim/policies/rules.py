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
    winners: Integers  # For `leader`.
    rng: np.random.Generator


def compilable(function: _Function) -> _Function:
    """Let compiled code call this function. numba is not loaded until it does."""
    COMPILABLE.append(function)
    return function


@compilable
def argmax(scores: Floats) -> int:
    """The first arm whose score is greatest. numpy's also looks for nan, and is slower."""
    first, best = 0, scores[0]
    for arm in range(1, len(scores)):
        if scores[arm] > best:
            first, best = arm, scores[arm]
    return first


@compilable
def leader(run: Run, scores: Floats) -> int:
    """Each arm once, and then `argmax(scores)`. Call it in every round, having changed only the last arm's score.

    The arms meet in a knockout tournament, so only that arm's matches are played again. Match j is between the winners
    of 2j and 2j + 1, and arm i enters as the winner of k + i.
    """
    arm, best, place = run.last, scores[run.last], run.k + run.last
    while place > 1 and best > scores[run.winners[place ^ 1]]:  # As usual; the processor can run ahead on that guess.
        run.winners[place] = arm
        place //= 2
    while place > 1:
        run.winners[place] = arm
        rival = run.winners[place ^ 1]
        if (scores[rival] > best) | ((scores[rival] == best) & (rival < arm)):
            arm, best = rival, scores[rival]
        place //= 2
    return run.t - 1 if run.t <= run.k else arm
