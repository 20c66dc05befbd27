"""The audit of Thompson sampling, for binary rewards and a uniform prior."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from etc_sim.auditing import wording
from etc_sim.auditing.episodes import dealers
from etc_sim.auditing.episodes.reward_tables import one_against_rest
from etc_sim.auditing.episodes.runner import Factory
from etc_sim.auditing.episodes.scenarios import Scenario, Script, Size, Trace
from etc_sim.auditing.inspections.engine import Inspection, Stages
from etc_sim.auditing.options import Options
from etc_sim.auditing.results import Finding
from etc_sim.auditing.stages import choice_counts
from etc_sim.auditing.stages.choice_counts import Count, Series
from etc_sim.auditing.stages.frequencies import power
from etc_sim.auditing.stages.table_search import SEED_LIMIT
from etc_sim.support.display import counted

Duel = tuple[int, int, Script, Script, float]
"""k, n, the rewards of the last arm, those of the others, and the share of `runs` to play."""

# A prior shows in the first rounds, and the shape of a law in its tail, where an arm that never pays is tried again.
EARLY: list[Duel] = [
    (2, 5, (1,), (0,), 1),
    (2, 6, (0, 1, 0), (1, 0, 1), 1 / 4),
    (3, 6, (1, 0), (0,), 1 / 4),
    (5, 200, (1, 0, 0, 0, 0) * 40, (0,), 1 / 60),
]
LATER: list[Duel] = [
    (2, 60, (1, 1, 1, 0, 1) * 12, (1,), 1 / 40),
    (12, 100, (1, 0) * 50, (0, 0, 1) * 33, 1 / 200),
    (3, 1500, (1,), (0,), 1 / 1000),
]
RACES = [(3, 2000, 0.25, 0.5), (2, 20_000, 0.7, 2)]
"""k, n, the mean reward and the seconds allowed."""
REUSED: Duel = (2, 30, (1, 0) * 15, (0, 1) * 15, 1 / 20)

# One share of the false-alarm rate for each series, and one for the probe of shared state.
SHARES = len(EARLY) + len(LATER) + len(RACES) + 2
SEED_STEP = 101
"""Far enough apart that a policy may seed each arm's generator with the seed plus the arm."""


class ThompsonInspection(Inspection[Trace]):
    def __init__(self, factory: Factory, options: Options) -> None:
        super().__init__(factory, options, Trace)
        self.rate = options.false_alarm_rate / SHARES
        self.next_seed = int(self.rng.integers(SEED_LIMIT // 1000))

    def _stages(self) -> Stages:
        return {
            "short episodes": self._early,
            "longer episodes and more arms": lambda: self._test(map(self._duel, LATER)),
            "long close races": lambda: self._test(self._races()),
            "episodes after reset()": self._reused,
        }

    def _seeds(self, count: int) -> list[int]:
        start, self.next_seed = self.next_seed, self.next_seed + SEED_STEP * count
        return [seed % SEED_LIMIT for seed in range(start, self.next_seed, SEED_STEP)]

    def _size(self, arms: int, horizon: int) -> Size:
        return Size(self.options.arms or arms, 0, horizon)

    def _series(self, scenario: Scenario, runs: int) -> Series:
        episodes = []
        for seed in self._seeds(runs):
            episodes.append(self.runner.play(scenario.reseeded(seed)))
            if episodes[-1].error:
                break
        return Series(episodes)

    def _duel(self, duel: Duel, *, reused: bool = False) -> Series:
        arms, horizon, last, others, share = duel
        size = self._size(arms, horizon)
        earlier = (one_against_rest(size, 0, (1,), (0,)),) * reused
        scenario = Scenario(size, one_against_rest(size, size.arms - 1, last, others), earlier=earlier)
        return self._series(scenario, math.ceil(self.options.runs * share * min(1, 12 / size.arms)))

    def _races(self) -> Iterator[Series]:
        for (arms, horizon, level, seconds), seed in zip(RACES, self._seeds(len(RACES)), strict=True):
            size = self._size(arms, min(horizon, 100_000 // (self.options.arms or arms)))
            dealer = dealers.close_race(size, level)
            yield Series([self.runner.play(Scenario(size, (), seed), dealer=dealer, seconds=seconds)])

    def _early(self) -> str | None:
        if self._shares_state() or self.runner.first_errors:
            return None
        early = list(map(self._duel, EARLY))
        remark = self._test(early)
        if (finding := self.findings.get("wrong-frequencies")) and (cause := choice_counts.explanation(early)):
            self.findings[finding.kind] = replace(finding, message=f"{finding.message}\n    {cause}")
        return remark

    def _reused(self) -> str | None:
        return self._test([self._duel(REUSED, reused=True)], "survives-reset") if self.runner.has_reset else None

    def _test(self, all_series: Iterable[Series], kind: str = "wrong-frequencies") -> str | None:
        effects = []
        for series in all_series:
            if self.runner.first_errors:
                return None
            if count := series.discrepancy(self.rate):
                self.findings[kind] = _miscounted(kind, series, count)
                return None
            effects.append(series.detectable(self.rate))
        self.detectable_effect = max(self.detectable_effect or 0, *effects)
        return power(max(effects), self.options.false_alarm_rate, "an arm's chance in every round")

    def _shares_state(self) -> bool:
        """Whether fresh objects open with the arm that another object has learnt, first one arm and then another.

        If objects are independent, both happen with probability at most 4^−tries, whatever the policy.
        """
        tries = math.ceil(-math.log(self.rate, 4))
        size = self._size(2, 500 * (self.options.arms or 2))
        for arm, rounds in enumerate([size.horizon // 16, size.horizon]):
            lesson = Scenario(size, one_against_rest(size, arm, (1,), (0,)), stop=rounds)
            self._series(lesson, 1)
            pupils = self._series(replace(lesson, stop=1), tries).runs
            if any(pupil.played != [arm] for pupil in pupils):
                return False
        story = (
            f"once one object had played it all, {tries} fresh objects in a row opened with arm 1. "
            "Before that, when arm 0 had been the one to pay, as many had opened with arm 0."
        )
        self.findings["shares-state"] = wording.scenario_finding("shares-state", pupils[-1], story)
        return True

    def _finding(self, kind: str, episode: Trace) -> Finding:
        return wording.error_finding(kind, episode)


def _miscounted(kind: str, series: Series, count: Count) -> Finding:
    first, rounds, seeds = series.runs[0], count.rounds, tuple(run.scenario.seed for run in series.runs)
    when = f"round {rounds[0]:,}" if len(rounds) == 1 else f"rounds {rounds[0]:,} to {rounds[-1]:,}"
    if len(seeds) > 1:
        when += f" of {len(seeds):,} runs, whose seeds rise from that one in steps of {SEED_STEP}"
    expected = f"{count.expected:,.1f}" if count.expected > 1 else f"{count.expected:.2g}"
    story = (
        f"it played {count.sort} {counted(count.found, 'time')} in {when}. "
        f"Thompson sampling's chances of that, given each history, add up to {expected}."
    )
    if kind == "survives-reset":
        story += f"\n    {wording.EXPLANATIONS[kind]}"
    return replace(wording.scenario_finding(kind, first, story, first.scenario.rewards), seeds=seeds)
