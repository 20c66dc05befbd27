"""One audit of a policy, stage by stage."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from etc_sim.auditing import wording
from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Factory, OutOfTime, Runner, Tally
from etc_sim.auditing.episodes.scenarios import Episode, Size, roomy
from etc_sim.auditing.episodes.shrinking import shorten, shrink
from etc_sim.auditing.options import MAX_RUNS, checked_support, checked_timeout
from etc_sim.auditing.results import Audit, Finding
from etc_sim.auditing.stages import free_choices, frequencies, leftover_state, scripted, table_search
from etc_sim.auditing.watchdog import Stalled, Watchdog
from etc_sim.support.inputs import checked_rate, checked_seed, whole_number

# Past this mk the probes cost too much to be run again just to name a fault.
LARGEST_PROBE = 2500


@dataclass(frozen=True)
class Plan:
    """The sizes that each stage uses, smallest first."""

    scripted: Sequence[Size]
    searches: Mapping[str, Iterable[table_search.Trial]]
    statistical: Sequence[Size]


class Inspection:
    def __init__(
        self, factory: Factory, reward_range: object, binary: bool, runs: int, seed: int, rate: float, timeout: float
    ) -> None:
        self.runner = Runner(factory, checked_support(reward_range, binary), Watchdog(checked_timeout(timeout)))
        self.runs, self.seed = whole_number(runs, "runs", least=0, most=MAX_RUNS), checked_seed(seed)
        self.false_alarm_rate = checked_rate(rate)
        self.rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=[0]))
        self.findings: dict[str, Finding] = {}
        self.notes: list[str] = []
        self.tried: list[str] = []
        self.detectable_effect: float | None = None
        self.timed_out = False

    def run(self, make_plan: Callable[["Inspection"], Plan]) -> Audit:
        try:
            self.runner.watchdog.run(lambda: self._follow(make_plan(self)))
        except Stalled as stall:
            self._report("never-returns", Episode(*self.runner.running, self.runner.support, ("", str(stall))))
        if self.findings:
            self.notes.append("The audit ends with the first stage that finds a fault: mend these and run it again.")
        findings, notes, tried = tuple(self.findings.values()), tuple(self.notes), tuple(self.tried)
        return Audit(findings, notes, tried, self.false_alarm_rate, self.detectable_effect, self.timed_out)

    def _follow(self, plan: Plan) -> None:
        self._stage("scripted rewards", self._probe, plan.scripted)
        for title, trials in plan.searches.items():
            self._stage(title, self._search, trials)
        self._stage("commit frequencies", self._count, plan.statistical)
        # A rare lapse may show first after a reset by chance, so reset() is blamed only if no fresh object ever lapsed.
        if not self.findings and self.runner.first_fault_after_reset:
            self._report("survives-reset", self.runner.first_fault_after_reset)
        if self.findings:
            return
        if not self.runner.has_reset:
            self.notes.append("The factory returns no reset, so reuse of one object was not tried.")
        if rounds := self.runner.committed_rounds:
            rarest = rounds / -math.log(frequencies.MISS_RATE)
            chance = f"99 times in 100, a switch of arm once in {rarest:,.0f} rounds would show"
            self.tried.append(f"after the commit: {rounds:,} rounds in all; {chance}")

    def _stage(self, title: str, work: Callable[..., str | None], *arguments: object) -> None:
        if self.findings:
            return
        runner, remark = self.runner, None
        runner.tally = Tally()
        runner.allow_time()
        try:
            remark = work(*arguments)
        except OutOfTime:
            self.timed_out = True
            limit = f"{runner.watchdog.timeout:g} s"
            self.notes.append(f"The stage of {title} was cut short after {limit}. A longer timeout lets it finish.")
        if runner.tally.episodes:
            self.tried.append(f"{title}: {runner.tally}{remark or ''}")
        self._report_strays()

    def _report(self, kind: str, episode: Episode) -> None:
        if kind not in self.findings:
            self.findings[kind] = wording.finding(kind, episode)

    def _report_strays(self) -> None:
        """Whatever failed the trace check is a finding, even if no probe could name it."""
        runner = self.runner
        runner.allow_time()
        if not self.findings and runner.first_fault:
            self._report_shrunk(runner.first_fault, reward_tables.clear_winners)
        for kind, episode in list(runner.first_errors.items()):
            self._report(kind, shorten(runner, episode, episode.departure))

    def _report_shrunk(self, episode: Episode, family: reward_tables.Family) -> None:
        small = shrink(self.runner, episode, family)
        size, kind = small.size, scripted.name_by_symptom(small)
        wider = size if size.gap else max(size, roomy(size.arms, size.explore), key=lambda each: each.horizon)
        try:
            if not small.error and size.budget <= LARGEST_PROBE:
                for fault in scripted.scripted_faults(self.runner, [wider], self.seed):
                    self._report(*fault)
            kind = kind if self.findings else scripted.name_by_experiment(self.runner, small)
        except OutOfTime:
            pass
        if not self.findings:
            self._report(kind, shorten(self.runner, small, small.departure))

    def _probe(self, sizes: Sequence[Size]) -> None:
        if shared := leftover_state.shares_state(self.runner, sizes[0]):
            self._report("shares-state", shared)
            return
        for fault in scripted.scripted_faults(self.runner, sizes, self.seed):
            self._report(*fault)
        if not (self.runner.first_fault or self.runner.first_errors):
            size = max(sizes, key=lambda size: (size.arms, size.explore))
            self.notes += [free_choices.exploration_order(self.runner, size), free_choices.tie_rule(self.runner, size)]

    def _search(self, trials: Iterable[table_search.Trial]) -> None:
        if failure := table_search.first_failure(self.runner, trials, self.rng):
            self.runner.allow_time()
            self._report_shrunk(*failure)

    def _count(self, sizes: Sequence[Size]) -> str | None:
        races = frequencies.close_races(sizes, self.runner.support) if self.runs else []
        rate = self.false_alarm_rate / max(1, sum(size.arms for size, _ in races))
        effects = []
        for size, bandit in races:
            counts = frequencies.count_commits(self.runner, size, bandit, self.runs, self.rng)
            if isinstance(counts, Episode):
                return None
            for arm, chance in enumerate(frequencies.policy_chances(size, bandit, self.runner.support)):
                effects.append(chance.detectable(self.runs, rate))
                if not chance.admits(counts[arm], self.runs, rate):
                    story = frequencies.frequency_message(f"it committed to arm {arm}", counts[arm], self.runs, chance)
                    message = f"wrong frequencies: with {bandit}, m={size.explore} and n={size.horizon}, {story}"
                    kind = "wrong-frequencies"
                    self.findings[kind] = Finding(kind, message, size.arms, size.explore, size.horizon)
                    return None
        self.detectable_effect = max(effects, default=None)
        return frequencies.power(max(effects), self.false_alarm_rate) if effects else None
