"""The audit of Explore-then-Commit."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from etc_sim.auditing import wording
from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Factory, OutOfTime
from etc_sim.auditing.episodes.scenarios import Episode, Size, roomy
from etc_sim.auditing.episodes.shrinking import shorten, shrink
from etc_sim.auditing.inspections.engine import Inspection, Stages
from etc_sim.auditing.options import Options
from etc_sim.auditing.results import Finding
from etc_sim.auditing.stages import free_choices, frequencies, leftover_state, scripted, table_search

# Past this mk the probes cost too much to be run again just to name a fault.
LARGEST_PROBE = 2500


@dataclass(frozen=True)
class Plan:
    """The sizes that each stage uses, smallest first."""

    scripted: Sequence[Size]
    searches: Mapping[str, Iterable[table_search.Trial]]
    statistical: Sequence[Size]


class EtcInspection(Inspection[Episode]):
    def __init__(self, factory: Factory, options: Options, make_plan: Callable[["EtcInspection"], Plan]) -> None:
        super().__init__(factory, options, Episode)
        self.make_plan = make_plan

    def _stages(self) -> Stages:
        plan = self.make_plan(self)
        return {
            "scripted rewards": partial(self._probe, plan.scripted),
            **{title: partial(self._search, trials) for title, trials in plan.searches.items()},
            **({"commit frequencies": partial(self._count, plan.statistical)} if self.options.runs else {}),
        }

    def _follow(self) -> None:
        super()._follow()
        if not self.findings and (rounds := self.runner.committed_rounds):
            rarest = rounds / -math.log(frequencies.MISS_RATE)
            chance = f"99 times in 100, a switch of arm once in {rarest:,.0f} rounds would show"
            self.tried.append(f"after the commit: {rounds:,} rounds in all; {chance}")

    def _finding(self, kind: str, episode: Episode) -> Finding:
        return wording.etc_finding(kind, episode)

    def _report_strays(self) -> None:
        runner = self.runner
        if not self.findings and runner.first_fault:
            self._report_shrunk(runner.first_fault, reward_tables.clear_winners)
        for kind, episode in list(runner.first_errors.items()):
            self._report(kind, shorten(runner, episode, episode.departure))

    def _report_shrunk(self, episode: Episode, family: reward_tables.Family) -> None:
        small = shrink(self.runner, episode, family, keep_arms=bool(self.options.arms))
        size, kind = small.size, scripted.name_by_symptom(small)
        wider = size if size.gap else max(size, roomy(size.arms, size.explore), key=lambda each: each.horizon)
        try:
            if not small.error and size.budget <= LARGEST_PROBE:
                for fault in scripted.scripted_faults(self.runner, [wider], self.options.seed):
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
        for fault in scripted.scripted_faults(self.runner, sizes, self.options.seed):
            self._report(*fault)
        if not (self.runner.first_fault or self.runner.first_errors):
            size = max(sizes, key=lambda size: (size.arms, size.explore))
            self.notes += [free_choices.exploration_order(self.runner, size), free_choices.tie_rule(self.runner, size)]

    def _search(self, trials: Iterable[table_search.Trial]) -> None:
        if failure := table_search.first_failure(self.runner, trials, self.rng):
            self.runner.allow_time()
            self._report_shrunk(*failure)

    def _count(self, sizes: Sequence[Size]) -> str | None:
        races, runs = frequencies.close_races(sizes, self.runner.support), self.options.runs
        rate = self.options.false_alarm_rate / max(1, sum(size.arms for size, _ in races))
        effects = []
        for size, bandit in races:
            counts = frequencies.count_commits(self.runner, size, bandit, runs, self.rng)
            if isinstance(counts, Episode):
                return None
            for arm, chance in enumerate(frequencies.policy_chances(size, bandit, self.runner.support)):
                effects.append(chance.detectable(runs, rate))
                if not chance.admits(counts[arm], runs, rate):
                    story = frequencies.frequency_message(f"it committed to arm {arm}", counts[arm], runs, chance)
                    message = f"wrong frequencies: with {bandit}, m={size.explore} and n={size.horizon}, {story}"
                    kind = "wrong-frequencies"
                    self.findings[kind] = Finding(kind, message, size.arms, size.explore, size.horizon)
                    return None
        self.detectable_effect = max(effects, default=None)
        return frequencies.power(max(effects), self.options.false_alarm_rate) if effects else None
