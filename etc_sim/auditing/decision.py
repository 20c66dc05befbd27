"""Probes of which arm a policy commits to, for one that explores as ETC does."""

from collections.abc import Iterable, Iterator, Sequence

from etc_sim.auditing import scripts
from etc_sim.auditing.bench import Bench
from etc_sim.auditing.scenarios import Episode, Scenario, Size, Symptom, Table

# Every statistic agrees on constant rewards, so those come first. One fault fails the later families as well.
CONSTANT_PROBES: list[tuple[str, scripts.Family]] = [
    ("rounds-rewards", scripts.fine_differences),
    ("clips-rewards", scripts.large_rewards),
    ("mishandles-negative-rewards", scripts.negative_rewards),
    ("clips-rewards", scripts.extreme_rewards),
    ("rounds-rewards", scripts.fine_differences_far_out),
    ("wrong-arm", scripts.rankings),
]

SEEDS = range(2)


def _misjudges(episode: Episode) -> bool:
    return episode.symptom is Symptom.CHOICE


def _misjudged(bench: Bench, size: Size, tables: Iterable[Table], seeds: range = SEEDS) -> Episode | None:
    """The first table on which the policy commits wrongly, other than by a rare accident."""
    supported = list(filter(bench.support.admits, tables))
    episodes = (bench.play(Scenario(size, table, seed, stop=size.budget + 1)) for seed in seeds for table in supported)
    return next((episode for episode in episodes if _misjudges(episode) and bench.recurs(episode, _misjudges)), None)


def _smallest(bench: Bench, sizes: Sequence[Size], family: scripts.Family) -> Episode | None:
    return next(filter(None, (_misjudged(bench, size, family(size, bench.support)) for size in sizes)), None)


def _dropped_rewards(bench: Bench, size: Size) -> list[Episode]:
    """An episode for each reward that cannot decide the commit, unless that is true of several pulls of one arm."""
    dropped: list[Episode] = []
    for arm in scripts.spread(size.arms):
        tables = (scripts.deciding_reward(size, bench.support, arm, pull) for pull in scripts.spread(size.explore))
        ignored = list(filter(None, (_misjudged(bench, size, pair, range(4)) for pair in tables)))
        if len(ignored) > 1:
            return []
        dropped += ignored
    return dropped


def decision_faults(bench: Bench, sizes: Sequence[Size]) -> Iterator[tuple[str, Episode]]:
    """At most one fault in how rewards are ranked, since each would confound the rest, and one in ties."""
    blunder = _smallest(bench, sizes, scripts.clear_winners)
    if fault := _ranking_fault(bench, sizes, blunder):
        yield fault
    if not blunder and (episode := _smallest(bench, sizes, scripts.some_tied)):
        yield "mishandles-ties", episode


def _ranking_fault(bench: Bench, sizes: Sequence[Size], blunder: Episode | None) -> tuple[str, Episode] | None:
    arms = (blunder.size if blunder else sizes[0]).arms
    alike = [size for size in sizes if size.arms == arms]
    roomiest = max(alike, key=lambda size: size.explore)
    if roomiest.explore > 2 and (dropped := _dropped_rewards(bench, roomiest)):
        return "drops-a-reward", next(filter(None, (_dropped_rewards(bench, size) for size in alike)), dropped)[0]
    if blunder:
        return "wrong-arm", blunder
    for kind, family in [*CONSTANT_PROBES, ("wrong-statistic", scripts.uneven_rewards)]:
        if episode := _smallest(bench, sizes, family):
            return kind, episode
    return None
