"""One audit of a policy, stage by stage."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from etc_sim.auditing import frequencies, habits, memory, probes, scripts, search, wording
from etc_sim.auditing.bench import Bench, OutOfTime, Tally
from etc_sim.auditing.results import Audit, Finding
from etc_sim.auditing.scenarios import Episode, Size, roomy
from etc_sim.auditing.shrinking import shorten, shrink
from etc_sim.auditing.watchdog import Stalled

# Past this mk the probes cost too much to be run again just to name a fault.
LARGEST_PROBE = 2500


@dataclass(frozen=True)
class Plan:
    """The sizes that each stage uses, smallest first."""

    scripted: Sequence[Size]
    searches: Mapping[str, Iterable[search.Trial]]
    statistical: Sequence[Size]


class Inspection:
    def __init__(self, bench: Bench, *, runs: int, seed: int, false_alarm_rate: float) -> None:
        self.bench, self.runs, self.seed, self.false_alarm_rate = bench, runs, seed, false_alarm_rate
        self.rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[0]))
        self.findings: dict[str, Finding] = {}
        self.notes: list[str] = []
        self.tried: list[str] = []
        self.detectable_effect: float | None = None
        self.timed_out = False

    def run(self, make_plan: Callable[["Inspection"], Plan]) -> Audit:
        try:
            self.bench.watchdog.run(lambda: self._follow(make_plan(self)))
        except Stalled as stall:
            self._report("never-returns", Episode(*self.bench.running, self.bench.support, ("", str(stall))))
        if self.findings:
            self.notes.append("The audit ends with the first stage that finds a fault: mend these and run it again.")
        findings = tuple(self.findings.values())
        return Audit(
            findings,
            tuple(self.notes),
            tuple(self.tried),
            self.false_alarm_rate,
            self.detectable_effect,
            self.timed_out,
        )

    def _follow(self, plan: Plan) -> None:
        self._stage("scripted rewards", self._probe, plan.scripted)
        for title, trials in plan.searches.items():
            self._stage(title, self._search, trials)
        self._stage("commit frequencies", self._count, plan.statistical)
        # A rare lapse may show first after a reset by chance, so reset() is blamed only if no fresh object ever lapsed.
        if not self.findings and self.bench.first_fault_after_reset:
            self._report("survives-reset", self.bench.first_fault_after_reset)
        if self.findings:
            return
        if not self.bench.has_reset:
            self.notes.append("The factory returns no reset, so reuse of one object was not tried.")
        if rounds := self.bench.committed_rounds:
            rarest = rounds / -math.log(frequencies.MISS_RATE)
            chance = f"99 times in 100, a switch of arm once in {rarest:,.0f} rounds would show"
            self.tried.append(f"after the commit: {rounds:,} rounds in all; {chance}")

    def _stage(self, title: str, work: Callable[..., str | None], *arguments: object) -> None:
        if self.findings:
            return
        bench, remark = self.bench, None
        bench.tally = Tally()
        bench.allow_time()
        try:
            remark = work(*arguments)
        except OutOfTime:
            self.timed_out = True
            limit = f"{bench.watchdog.timeout:g} s"
            self.notes.append(f"The stage of {title} was cut short after {limit}. A longer timeout lets it finish.")
        if bench.tally.episodes:
            self.tried.append(f"{title}: {bench.tally}{remark or ''}")
        self._report_strays()

    def _report(self, kind: str, episode: Episode) -> None:
        if kind not in self.findings:
            self.findings[kind] = wording.finding(kind, episode)

    def _report_strays(self) -> None:
        """Whatever failed the trace check is a finding, even if no probe could name it."""
        bench = self.bench
        bench.allow_time()
        if not self.findings and bench.first_fault:
            self._report_shrunk(bench.first_fault, scripts.clear_winners)
        for kind, episode in list(bench.first_errors.items()):
            self._report(kind, shorten(bench, episode, episode.departure))

    def _report_shrunk(self, episode: Episode, family: scripts.Family) -> None:
        small = shrink(self.bench, episode, family)
        size, kind = small.size, probes.name_by_symptom(small)
        wider = size if size.gap else max(size, roomy(size.arms, size.explore), key=lambda each: each.horizon)
        try:
            if not small.error and size.budget <= LARGEST_PROBE:
                for fault in probes.scripted_faults(self.bench, [wider], self.seed):
                    self._report(*fault)
            kind = kind if self.findings else probes.name_by_experiment(self.bench, small)
        except OutOfTime:
            pass
        if not self.findings:
            self._report(kind, shorten(self.bench, small, small.departure))

    def _probe(self, sizes: Sequence[Size]) -> None:
        if shared := memory.shares_state(self.bench, sizes[0]):
            self._report("shares-state", shared)
            return
        for fault in probes.scripted_faults(self.bench, sizes, self.seed):
            self._report(*fault)
        if not (self.bench.first_fault or self.bench.first_errors):
            size = max(sizes, key=lambda size: (size.arms, size.explore))
            self.notes += [habits.exploration_order(self.bench, size), habits.tie_rule(self.bench, size)]

    def _search(self, trials: Iterable[search.Trial]) -> None:
        if failure := search.first_failure(self.bench, trials, self.rng):
            self.bench.allow_time()
            self._report_shrunk(*failure)

    def _count(self, sizes: Sequence[Size]) -> str | None:
        races = frequencies.close_races(sizes, self.bench.support) if self.runs else []
        rate = self.false_alarm_rate / max(1, sum(size.arms for size, _ in races))
        effects = []
        for size, bandit in races:
            counts = frequencies.count_commits(self.bench, size, bandit, self.runs, self.rng)
            if isinstance(counts, Episode):
                return None
            for arm, chance in enumerate(frequencies.policy_chances(size, bandit, self.bench.support)):
                effects.append(chance.detectable(self.runs, rate))
                if not chance.admits(counts[arm], self.runs, rate):
                    story = frequencies.frequency_message(f"it committed to arm {arm}", counts[arm], self.runs, chance)
                    message = f"wrong frequencies: with {bandit}, m={size.explore} and n={size.horizon}, {story}"
                    kind = "wrong-frequencies"
                    self.findings[kind] = Finding(kind, message, size.arms, size.explore, size.horizon)
                    return None
        self.detectable_effect = max(effects, default=None)
        return frequencies.power(max(effects), self.false_alarm_rate) if effects else None
