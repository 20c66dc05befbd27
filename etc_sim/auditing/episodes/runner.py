"""Play scenarios to a user's policy."""

import inspect
import math
import operator
import reprlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from etc_sim.auditing.episodes.scenarios import Episode, Scenario, Size, Support, Symptom, Table
from etc_sim.auditing.watchdog import Abandoned, Watchdog, seed_globals
from etc_sim.support.display import counted
from etc_sim.support.inputs import InputError
from etc_sim.support.tracebacks import describe_exception

Factory = Callable[..., Any]


class OutOfTime(BaseException):
    """The current stage has used its allowance."""


class _NotAnArm(Exception):
    pass


class _NotAPolicy(Exception):
    pass


@dataclass
class Tally:
    episodes: int = 0
    arms: int = 0
    explore: int = 0
    rounds: int = 0

    def add(self, episode: Episode) -> None:
        self.episodes += 1
        self.arms, self.explore = max(self.arms, episode.size.arms), max(self.explore, episode.size.explore)
        self.rounds = max(self.rounds, len(episode.played))

    def __str__(self) -> str:
        episodes = counted(self.episodes, "episode")
        return f"{episodes}, up to k={self.arms}, m={self.explore:,} and {self.rounds:,} rounds"


class Runner:
    """Runs episodes and remembers what they showed."""

    def __init__(self, factory: Factory, support: Support, watchdog: Watchdog) -> None:
        self.factory, self.support, self.watchdog = factory, support, watchdog
        self.deadline = math.inf
        self.has_reset = False
        self.tally = Tally()
        self.committed_rounds = 0
        self.first_errors: dict[str, Episode] = {}
        self.first_fault: Episode | None = None
        """The first trace of a fresh object that was not ETC."""
        self.first_fault_after_reset: Episode | None = None
        self.running: tuple[Scenario, list[int]]

    def allow_time(self) -> None:
        self.deadline = time.monotonic() + self.watchdog.timeout

    def play(self, scenario: Scenario, *, judged: bool = True) -> Episode:
        """Run one episode. Its trace is not held against the policy unless it is `judged`."""
        if time.monotonic() > self.deadline:
            raise OutOfTime
        error = None
        try:
            self._run(scenario)
        except _NotAPolicy as problem:
            raise InputError(str(problem)) from None
        except _NotAnArm as problem:
            error = "invalid-arm", str(problem)
        except Abandoned:
            raise
        except BaseException as problem:
            error = "crashes", describe_exception(problem)
        finally:
            self.watchdog.called_at = None
        episode = Episode(*self.running, self.support, error)
        if error:
            self.first_errors.setdefault(error[0], episode)
        if judged:
            self._record(episode)
        if len(episode.played) < scenario.rounds and not (error or (judged and episode.symptom)):
            raise OutOfTime
        return episode

    def each(self, size: Size, tables: Iterable[Table], seeds: range = range(1), stop: int = 0) -> Iterator[Episode]:
        """Play the tables that the policy supports, under each seed, for a probe's rounds or up to `stop`."""
        supported, stop = list(filter(self.support.admits, tables)), stop or size.probed_rounds
        return (self.play(Scenario(size, table, seed, stop=stop)) for seed in seeds for table in supported)

    def _record(self, episode: Episode) -> None:
        self.tally.add(episode)
        self.committed_rounds += max(0, len(episode.played) - episode.size.budget)
        if episode.error or not episode.symptom:
            return
        if episode.scenario.earlier:
            self.first_fault_after_reset = self.first_fault_after_reset or episode
        else:
            self.first_fault = self.first_fault or episode

    def _run(self, scenario: Scenario) -> None:
        size, tables = scenario.size, (*scenario.earlier, scenario.rewards)
        for index, table in enumerate(tables):
            self.running = Scenario(size, table, scenario.seed, tables[:index], scenario.stop), []
            self.watchdog.called_at = time.monotonic()
            seed_globals(scenario.seed + index)
            if index == 0:
                choose, observe, *reset = self._build(size, scenario.seed)
            else:
                reset[0]()
            if not self._run_rounds(choose, observe):
                return

    def _build(self, size: Size, seed: int) -> tuple[Callable[..., Any], ...]:
        policy = self.factory(size.arms, size.explore if size.gap is None else size.gap, size.horizon, seed)
        parts = tuple(policy) if isinstance(policy, tuple | list) else ()
        if len(parts) == 3 and parts[2] is None:
            parts = parts[:2]
        if len(parts) not in (2, 3) or not all(map(callable, parts)):
            raise _NotAPolicy(
                "the factory must return the functions (choose, observe) or (choose, observe, reset), "
                f"but it returned {reprlib.repr(policy)}"
            )
        self.has_reset = len(parts) == 3
        return parts

    def _run_rounds(self, choose: Callable[[], Any], observe: Callable[[int, float], Any]) -> bool:
        """Whether the episode ended in time."""
        scenario, played = self.running
        draws = [chain(script, repeat(script[-1])) for script in scenario.rewards]
        kind = int if self.support.binary else float
        arms, watchdog, deadline, clock = scenario.size.arms, self.watchdog, self.deadline, time.monotonic
        for _ in range(scenario.rounds):
            arm = choose()
            if type(arm) is not int or not 0 <= arm < arms:
                arm = _as_arm(arm, arms, choose)
            played.append(arm)
            observe(arm, kind(next(draws[arm])))
            watchdog.called_at = now = clock()
            if now > deadline:
                return False
        return True

    def recurs(self, episode: Episode, shows: Callable[[Episode], bool]) -> bool:
        """Whether other seeds show the same, as they would not if a rare accident were the cause."""
        seeds = range(episode.scenario.seed + 1, episode.scenario.seed + 13)
        showing = (True for seed in seeds if shows(self.play(episode.scenario.reseeded(seed))))
        return all(next(showing, False) for _ in range(3))

    def shows(self, scenario: Scenario, symptom: Symptom | None) -> Episode | None:
        episode = self.play(scenario) if self.support.admits(scenario.rewards) else None
        return episode if episode and episode.symptom is symptom else None


def _as_arm(value: Any, arms: int, choose: Callable[[], Any]) -> int:
    try:
        if 0 <= (arm := operator.index(value)) < arms:
            return int(arm)
    except TypeError:
        pass
    code = getattr(inspect.unwrap(choose), "__code__", None)
    where = f"\n    {code.co_filename}:{code.co_firstlineno}, in {code.co_name}" if code else ""
    raise _NotAnArm(f"chose {reprlib.repr(value)}, where an arm is an integer from 0 to {arms - 1}{where}")
