"""Play scenarios to a user's policy."""

import inspect
import math
import operator
import reprlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from etc_sim.auditing.episodes.scenarios import Scenario, Size, Support, Symptom, Table, Trace
from etc_sim.auditing.watchdog import Abandoned, Watchdog, seed_globals
from etc_sim.support.display import counted
from etc_sim.support.inputs import InputError
from etc_sim.support.tracebacks import describe_exception

T = TypeVar("T", bound=Trace)
Factory = Callable[..., Any]
Judge = Callable[[Scenario, list[int], Support, tuple[str, str] | None], T]
Dealer = Callable[[int], float]
"""Gives the reward of the arm that has just been played."""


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

    def add(self, episode: Trace) -> None:
        self.episodes += 1
        self.arms, self.explore = max(self.arms, episode.size.arms), max(self.explore, episode.size.explore)
        self.rounds = max(self.rounds, len(episode.played))

    def __str__(self) -> str:
        episodes = counted(self.episodes, "episode")
        explore = f", m={self.explore:,}" if self.explore else ""
        return f"{episodes}, up to k={self.arms}{explore} and {self.rounds:,} rounds"


class Runner(Generic[T]):
    """Runs episodes and remembers what they showed."""

    def __init__(self, factory: Factory, support: Support, watchdog: Watchdog, judge: Judge[T]) -> None:
        self.factory, self.support, self.watchdog, self.judge = factory, support, watchdog, judge
        self.deadline = math.inf
        self.has_reset = False
        self.tally = Tally()
        self.committed_rounds = 0
        self.first_errors: dict[str, T] = {}
        self.first_fault: T | None = None
        """The first trace of a fresh object that failed its check."""
        self.first_fault_after_reset: T | None = None
        self.running: tuple[Scenario, list[int]]
        self.dealt: list[list[float]] = []
        self.cuts: list[tuple[int, int]] = []
        """The rounds played and the rounds meant, of each episode that used up its seconds."""

    def allow_time(self) -> None:
        self.deadline = time.monotonic() + self.watchdog.timeout

    def play(self, scenario: Scenario, *, judged: bool = True, dealer: Dealer | None = None, seconds: float = 0) -> T:
        """Run one episode. Its trace is not held against the policy unless it is `judged`.

        A `dealer` writes the rewards of a scenario that has none. The episode ends early once it has had `seconds` of
        CPU time, since a valid policy may go over its whole history in every round.
        """
        if time.monotonic() > self.deadline:
            raise OutOfTime
        error, in_time = None, True
        try:
            in_time = self._run(scenario, dealer, seconds)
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
        episode = self.latest(error)
        if error:
            self.first_errors.setdefault(error[0], episode)
        if judged:
            self._record(episode)
        if not (in_time or (judged and episode.symptom)):
            raise OutOfTime
        return episode

    def latest(self, error: tuple[str, str] | None) -> T:
        """The episode that is running or has just run."""
        scenario, played = self.running
        if not scenario.rewards:
            scenario = replace(
                scenario, rewards=tuple(tuple(script or self.support.window[:1]) for script in self.dealt)
            )
        return self.judge(scenario, played, self.support, error)

    def each(self, size: Size, tables: Iterable[Table], seeds: range = range(1), stop: int = 0) -> Iterator[T]:
        """Play the tables that the policy supports, under each seed, for a probe's rounds or up to `stop`."""
        supported, stop = list(filter(self.support.admits, tables)), stop or size.probed_rounds
        return (self.play(Scenario(size, table, seed, stop=stop)) for seed in seeds for table in supported)

    def _record(self, episode: T) -> None:
        self.tally.add(episode)
        self.committed_rounds += max(0, len(episode.played) - episode.size.budget)
        if episode.error or not episode.symptom:
            return
        if episode.scenario.earlier:
            self.first_fault_after_reset = self.first_fault_after_reset or episode
        else:
            self.first_fault = self.first_fault or episode

    def _run(self, scenario: Scenario, dealer: Dealer | None, seconds: float) -> bool:
        """Whether it ended in time."""
        self.dealt = [[] for _ in range(scenario.size.arms)] if dealer else []
        size, tables = scenario.size, (*scenario.earlier, scenario.rewards)
        for index, table in enumerate(tables):
            self.running = Scenario(size, table, scenario.seed, tables[:index], scenario.stop), []
            self.watchdog.called_at = time.monotonic()
            seed_globals(scenario.seed + index)
            if index == 0:
                choose, observe, *reset = self._build(size, scenario.seed)
            else:
                reset[0]()
            if not self._run_rounds(choose, observe, None if table else dealer, seconds):
                return False
        return True

    def _build(self, size: Size, seed: int) -> tuple[Callable[..., Any], ...]:
        policy = self.factory(*size.arguments, seed)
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

    def _run_rounds(
        self, choose: Callable[[], Any], observe: Callable[[int, float], Any], dealer: Dealer | None, seconds: float
    ) -> bool:
        scenario, played = self.running
        draws, kind = scenario.draws(), int if self.support.binary else float
        arms, watchdog, deadline, clock = scenario.size.arms, self.watchdog, self.deadline, time.monotonic
        for _ in self._within(seconds, scenario.rounds) if seconds else range(scenario.rounds):
            arm = choose()
            if type(arm) is not int or not 0 <= arm < arms:
                arm = _as_arm(arm, arms, choose)
            played.append(arm)
            reward = kind(dealer(arm) if dealer else next(draws[arm]))
            if dealer:
                self.dealt[arm].append(reward)
            observe(arm, reward)
            watchdog.called_at = now = clock()
            if now > deadline:
                return False
        return True

    def _within(self, seconds: float, rounds: int) -> Iterator[int]:
        """On a busy machine it also leaves the stage a part of its time."""
        spent, late = time.thread_time() + seconds, self.deadline - (self.deadline - time.monotonic()) / 4
        for turn in range(1, rounds + 1):
            yield turn
            if turn % 100 == 0 and turn < rounds and (time.thread_time() > spent or time.monotonic() > late):
                self.cuts.append((turn, rounds))
                return

    def recurs(self, episode: T, shows: Callable[[T], bool]) -> bool:
        """Whether other seeds show the same, as they would not if a rare accident were the cause."""
        seeds = range(episode.scenario.seed + 1, episode.scenario.seed + 13)
        showing = (True for seed in seeds if shows(self.play(episode.scenario.reseeded(seed))))
        return all(next(showing, False) for _ in range(3))

    def shows(self, scenario: Scenario, symptom: Symptom | None) -> T | None:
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
