"""Probes of state that outlives an episode."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Runner, T
from etc_sim.auditing.episodes.scenarios import Episode, Scenario, Size, Support, Symptom, Table

SEEDS = range(12)
# A random lapse that is common enough to recur after reset() all but surely shows under one of these on a fresh object.
MORE_SEEDS = range(12, 400)


def shares_state(runner: Runner[T], size: Size) -> T | None:
    """Whether objects influence each other, as through a class attribute. This must see the very first object."""
    usual, swapped, *_ = (Scenario(size, table) for table in reward_tables.clear_winners(size, runner.support))
    if runner.play(usual).symptom:
        return None
    for _ in SEEDS:
        runner.play(swapped)
        runner.play(swapped)
        if (again := runner.play(usual)).symptom in (None, Symptom.ERROR):
            return None
    return again


def _sequences(size: Size, support: Support, seed: int) -> Iterator[tuple[Table, ...]]:
    """Rewards for successive episodes, where what is left of the earlier ones would mislead the last."""
    first, second, *_ = reward_tables.clear_winners(size, support)
    close = list(reward_tables.constant_duels(size, [support.scaled((0.625, 0.5))]))
    yield from [(first, second), (second, first)]
    yield from ((earlier, later) for earlier in (first, second) for later in close[:2])
    yield from ((first, later) for later in reward_tables.seeded(reward_tables.photo_finishes, seed)(size, support))
    yield from [(first, first, second), (*[second] * 10, first)]


def _outcome(episode: Episode) -> tuple[Symptom | None, int | None]:
    return episode.symptom, episode.played[-1] if episode.played else None


def survives_reset(runner: Runner[Episode], sizes: Sequence[Size], seed: int) -> Episode | None:
    """An episode that goes wrong after reset(), in a way that it does not on a fresh object."""
    for size in sizes:
        for *earlier, rewards in _sequences(size, runner.support, seed):
            if all(map(runner.support.admits, (*earlier, rewards))):
                episode = runner.play(Scenario(size, rewards, earlier=tuple(earlier), stop=size.probed_rounds))
                if episode.symptom and not episode.error and _reset_is_to_blame(runner, episode):
                    return episode
    return None


def _reset_is_to_blame(runner: Runner[Episode], episode: Episode) -> bool:
    used = [episode.scenario.reseeded(seed) for seed in SEEDS]
    fresh = {_outcome(runner.play(replace(scenario, earlier=()))) for scenario in used}
    if not runner.first_fault:
        others = (replace(episode.scenario.reseeded(seed), earlier=()) for seed in MORE_SEEDS)
        recurs = runner.recurs(episode, lambda again: again.symptom is not None)
        return recurs and not any(runner.play(scenario).symptom for scenario in others)
    return all(_outcome(runner.play(scenario)) not in fresh for scenario in used)
