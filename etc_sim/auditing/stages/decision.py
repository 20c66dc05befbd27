"""Probes of which arm a policy commits to, for one that explores as ETC does."""

from collections.abc import Iterable, Iterator, Sequence

from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Size, Symptom, Table

# Every statistic agrees on constant rewards, so those come first. One fault fails the later families as well.
CONSTANT_PROBES: list[tuple[str, reward_tables.Family]] = [
    ("rounds-rewards", reward_tables.fine_differences),
    ("clips-rewards", reward_tables.large_rewards),
    ("mishandles-negative-rewards", reward_tables.negative_rewards),
    ("clips-rewards", reward_tables.extreme_rewards),
    ("rounds-rewards", reward_tables.fine_differences_far_out),
    ("wrong-arm", reward_tables.rankings),
]

SEEDS = range(2)


def _misjudges(episode: Episode) -> bool:
    return episode.symptom is Symptom.CHOICE


def _misjudged(runner: Runner[Episode], size: Size, tables: Iterable[Table], seeds: range = SEEDS) -> Episode | None:
    """The first table on which the policy commits wrongly, other than by a rare accident."""
    episodes = runner.each(size, tables, seeds, stop=size.budget + 1)
    return next((episode for episode in episodes if _misjudges(episode) and runner.recurs(episode, _misjudges)), None)


def _smallest(runner: Runner[Episode], sizes: Sequence[Size], family: reward_tables.Family) -> Episode | None:
    return next(filter(None, (_misjudged(runner, size, family(size, runner.support)) for size in sizes)), None)


def dropped_rewards(runner: Runner[Episode], size: Size) -> list[Episode]:
    """An episode for each reward that cannot decide the commit, unless that is true of several pulls of one arm."""
    dropped: list[Episode] = []
    for arm in reward_tables.spread(size.arms):
        tables = (
            reward_tables.deciding_reward(size, runner.support, arm, pull)
            for pull in reward_tables.spread(size.explore)
        )
        ignored = list(filter(None, (_misjudged(runner, size, pair, range(4)) for pair in tables)))
        if len(ignored) > 1:
            return []
        dropped += ignored
    return dropped


def decision_faults(runner: Runner[Episode], sizes: Sequence[Size]) -> Iterator[tuple[str, Episode]]:
    """At most one fault in how rewards are ranked, since each would confound the rest, and one in ties."""
    blunder = _smallest(runner, sizes, reward_tables.clear_winners)
    if fault := _ranking_fault(runner, sizes, blunder):
        yield fault
    if not blunder and (episode := _smallest(runner, sizes, reward_tables.some_tied)):
        yield "mishandles-ties", episode


def _ranking_fault(
    runner: Runner[Episode], sizes: Sequence[Size], blunder: Episode | None
) -> tuple[str, Episode] | None:
    arms = (blunder.size if blunder else sizes[0]).arms
    alike = [size for size in sizes if size.arms == arms]
    roomiest = max(alike, key=lambda size: size.explore)
    if roomiest.explore > 2 and (dropped := dropped_rewards(runner, roomiest)):
        return "drops-a-reward", next(filter(None, (dropped_rewards(runner, size) for size in alike)), dropped)[0]
    if blunder:
        return "wrong-arm", blunder
    for kind, family in [*CONSTANT_PROBES, ("wrong-statistic", reward_tables.uneven_rewards)]:
        if episode := _smallest(runner, sizes, family):
            return kind, episode
    return None
