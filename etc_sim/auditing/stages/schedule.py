"""Probes of when a policy explores and whether it then stays put, read from episodes with one obvious best arm."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Size, Symptom

Evidence = Callable[[Episode], bool]

SURVEY_SEEDS = 8


@dataclass(frozen=True)
class Survey:
    """Episodes on constant rewards, with the best arm in each place, under several seeds."""

    size: Size
    episodes: Sequence[Episode]

    @classmethod
    def of(cls, runner: Runner[Episode], size: Size) -> "Survey":
        episodes = runner.each(size, reward_tables.steady_winners(size, runner.support), range(SURVEY_SEEDS))
        return cls(size, [episode for episode in episodes if not episode.error])

    @cached_property
    def exploration(self) -> int:
        """The number of rounds after which the policy stayed put in every episode: mk, for ETC."""
        return max([self.size.budget, *(episode.last_change for episode in self.episodes)])

    @property
    def settles(self) -> bool:
        return bool(self.episodes) and 4 * self.exploration <= self.size.budget + 3 * self.size.probed_rounds

    @property
    def regular(self) -> bool:
        return not any(_overspends(episode) or _switches(episode) for episode in self.episodes)

    @property
    def hangs_on_one_reward(self) -> bool:
        """Whether it explores rightly at m = 1, where a dropped reward leaves the arms tied."""
        return self.size.explore == 1 and not self.size.gap and not any(map(_overspends, self.episodes))

    def changes_late(self, episode: Episode) -> bool:
        return bool(episode.symptom) and not episode.error and episode.last_change > self.exploration

    def faults(self) -> Iterator[tuple[str, Evidence]]:
        """The kinds of fault that explain the episodes, each with a test for an episode that shows it."""
        overspends = any(map(_overspends, self.episodes))
        if self.settles and (overspends or 4 * sum(map(_lingers, self.episodes)) >= len(self.episodes)):
            yield from self._exploration_faults()
            return
        if overspends:
            yield "explores-at-random" if self._leaves_pulls_to_chance() else "wrong-budget", _overspends
        if any(map(_switches, self.episodes)):
            yield "never-commits" if all(map(_roams, self.episodes)) else "leaves-its-arm", _switches

    def _exploration_faults(self) -> Iterator[tuple[str, Evidence]]:
        tried = {arm for episode in self.episodes for arm in episode.played[: self.exploration]}
        skipped = set(range(self.size.arms)) - tried
        if skipped:
            yield "skips-an-arm", lambda episode: bool(skipped & {*episode.best_arms} - {*episode.played})
        excess = [
            episode.played.count(arm) - self.size.explore
            for episode in self.episodes
            for arm in tried - {episode.played[-1]}
        ]
        fewer, more = min(excess, default=0) < 0, max(excess, default=0) > 0
        if (fewer or skipped) and more and self._leaves_pulls_to_chance():
            yield "explores-at-random", _overspends
        elif skipped:
            return
        elif fewer == more:
            yield "wrong-budget", lambda episode: episode.symptom is not None
        elif fewer:
            yield "explores-too-little", _overspends
        else:
            yield "explores-too-long", lambda episode: _overspends(episode) or _switches(episode)

    def _leaves_pulls_to_chance(self) -> bool:
        outcomes = {(episode.scenario.rewards, tuple(episode.pulls)) for episode in self.episodes}
        return len(outcomes) > len({rewards for rewards, _ in outcomes})


def _overspends(episode: Episode) -> bool:
    return episode.symptom is Symptom.BUDGET


def _switches(episode: Episode) -> bool:
    return not _overspends(episode) and episode.last_change > episode.size.budget


def _lingers(episode: Episode) -> bool:
    """Whether the turn that follows round mk still plays other arms than the final one."""
    size = episode.size
    return any(arm != episode.played[-1] for arm in episode.played[size.budget : size.budget + size.arms])


def _roams(episode: Episode) -> bool:
    committed = episode.played[episode.size.budget :]
    return 4 * max(Counter(committed).values(), default=0) < 3 * len(committed)


def schedule_faults(surveys: Sequence[Survey]) -> Iterator[tuple[str, Episode]]:
    """Name the faults where m is greatest, since at m = 1 they all look alike, and show them where it is least."""
    irregular = [survey for survey in surveys if not survey.regular]
    if not irregular:
        return
    alike = [survey for survey in irregular if survey.size.arms == irregular[0].size.arms]
    episodes = [episode for survey in alike for episode in survey.episodes if episode.symptom]
    for kind, shows in max(alike, key=lambda survey: survey.size.explore).faults():
        if example := next(filter(shows, episodes), None):
            yield kind, example


def keeps_learning(runner: Runner[Episode], survey: Survey) -> Iterator[Episode]:
    """Episodes where the policy drops its arm because the rewards collapse once it has stopped exploring."""
    size, end = survey.size, survey.exploration
    after, shows = size.explore + end - size.budget, survey.changes_late
    # A policy that explores wrongly may still be exploring then, so it must also react to a much later collapse.
    late = reward_tables.collapses(size, runner.support, size.probed_rounds // 2)
    if not (survey.regular or any(map(shows, runner.each(size, late)))):
        return
    for episode in runner.each(size, reward_tables.collapses(size, runner.support, after)):
        if shows(episode) and len(episode.best_arms) == 1 and runner.recurs(episode, shows):
            steady = tuple(script[: size.explore] for script in episode.scenario.rewards)
            if not any(map(shows, runner.each(size, [steady], range(SURVEY_SEEDS)))):
                yield episode


def redraws_ties(runner: Runner[Episode], survey: Survey) -> Iterator[Episode]:
    size, shows = survey.size, survey.changes_late
    tables = [*reward_tables.all_tied(size, runner.support), *reward_tables.some_tied(size, runner.support)]
    return (
        episode for episode in runner.each(size, tables, range(2)) if shows(episode) and runner.recurs(episode, shows)
    )
