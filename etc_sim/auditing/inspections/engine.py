"""One audit, stage by stage, of whichever policy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Generic

import numpy as np

from etc_sim.auditing.episodes.runner import Factory, Judge, OutOfTime, Runner, T, Tally
from etc_sim.auditing.options import Options
from etc_sim.auditing.results import Audit, Finding
from etc_sim.auditing.watchdog import Stalled, Watchdog

Stages = Mapping[str, Callable[[], str | None]]
"""The work of each stage, by title. It may return a remark on what it tried."""


class Inspection(ABC, Generic[T]):
    def __init__(self, factory: Factory, options: Options, judge: Judge[T]) -> None:
        self.options = options
        self.runner = Runner(factory, options.support, Watchdog(options.timeout), judge)
        self.rng = np.random.default_rng(np.random.SeedSequence(options.seed, spawn_key=[0]))
        self.findings: dict[str, Finding] = {}
        self.notes: list[str] = []
        self.tried: list[str] = []
        self.detectable_effect: float | None = None
        self.timed_out = False
        self.stages_remain = True

    @abstractmethod
    def _stages(self) -> Stages: ...

    @abstractmethod
    def _finding(self, kind: str, episode: T) -> Finding: ...

    def run(self) -> Audit:
        try:
            self.runner.watchdog.run(self._follow)
        except Stalled as stall:
            self._report("never-returns", self.runner.latest(("", str(stall))))
        for played, meant in self.runner.cuts:
            self.notes.append(f"An episode of {meant:,} rounds was slow, and was stopped after {played:,}.")
        if self.findings and self.stages_remain:
            self.notes.append("The audit ends with the first stage that finds a fault: mend these and run it again.")
        if not self.options.arms and min((each.arms or 0 for each in self.findings.values()), default=0) == 3:
            self.notes.append("If the policy is meant for two arms only, say so with --arms 2, or arms=2 in Python.")
        findings, notes, tried = tuple(self.findings.values()), tuple(self.notes), tuple(self.tried)
        rate, policy = self.options.false_alarm_rate, self.options.policy
        return Audit(findings, notes, tried, rate, self.detectable_effect, self.timed_out, policy)

    def _follow(self) -> None:
        stages = self._stages()
        for place, (title, work) in enumerate(stages.items(), start=1):
            self.stages_remain = place < len(stages)
            self._stage(title, work)
            if self.findings:
                return
        # A rare lapse may show first after a reset by chance, so reset() is blamed only if no fresh object ever lapsed.
        if self.runner.first_fault_after_reset:
            self._report("survives-reset", self.runner.first_fault_after_reset)
        elif not self.runner.has_reset:
            self.notes.append("The factory returns no reset, so reuse of one object was not tried.")

    def _stage(self, title: str, work: Callable[[], str | None]) -> None:
        runner, remark = self.runner, None
        runner.tally = Tally()
        runner.allow_time()
        try:
            remark = work()
        except OutOfTime:
            self.timed_out = True
            limit = f"{runner.watchdog.timeout:g} s"
            self.notes.append(f"The stage of {title} was cut short after {limit}. A longer timeout lets it finish.")
        if runner.tally.episodes:
            self.tried.append(f"{title}: {runner.tally}{remark or ''}")
        runner.allow_time()
        self._report_strays()

    def _report_strays(self) -> None:
        """Whatever went wrong in a stage is a finding, even if no probe has named it."""
        for kind, episode in list(self.runner.first_errors.items()):
            self._report(kind, episode)

    def _report(self, kind: str, episode: T) -> None:
        if kind not in self.findings:
            self.findings[kind] = self._finding(kind, episode)
