"""The stages after the probes: many tables of many sizes, each held to the trace check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from etc_sim.auditing.episodes import reward_tables as tables
from etc_sim.auditing.episodes.reward_tables import Family
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Scenario, Size, Support, Table

SEED_LIMIT = 2**31 - 2**10
"""Seeds fit a signed 32-bit integer, with room for the small offsets that the audit and the policy add."""

SCRIPTED = (tables.clear_winners, tables.collapses, tables.all_tied, tables.some_tied, tables.deciding_rewards)
CONSTANTS = (tables.fine_differences, tables.large_rewards, tables.negative_rewards, tables.extreme_rewards)


@dataclass(frozen=True)
class Trial:
    size: Size
    families: Sequence[Family]
    stop: int | None = None


def first_failure(
    runner: Runner[Episode], trials: Iterable[Trial], rng: np.random.Generator
) -> tuple[Episode, Family] | None:
    for trial in trials:
        for family in trial.families:
            for table in filter(runner.support.admits, family(trial.size, runner.support)):
                seed = int(rng.integers(SEED_LIMIT if rng.random() < 0.5 else 100))
                if (episode := runner.play(Scenario(trial.size, table, seed, stop=trial.stop))).symptom:
                    return episode, family
    return None


def _one(family: Family, place: int) -> Family:
    return lambda size, support: islice(filter(support.admits, family(size, support)), place, place + 1)


def _random(rng: np.random.Generator) -> list[Family]:
    return [tables.seeded(family, int(rng.integers(SEED_LIMIT))) for family in (tables.photo_finishes, tables.noise)]


def random_tables(rng: np.random.Generator) -> Iterator[Trial]:
    """Every k to 9 with every m to 12, then every m to 64, at horizons from mk up."""
    shapes = [(arms, explore) for explore in range(1, 13) for arms in range(2, 10)]
    shapes += [(2 + explore % 2, explore) for explore in range(13, 65)]
    for arms, explore in sorted(shapes, key=lambda shape: shape[0] * shape[1]):
        budget = arms * explore
        yield Trial(Size(arms, explore, budget + int(rng.integers(2, budget + 20))), _random(rng))
        yield Trial(Size(arms, explore, budget + 1), _random(rng)[:1])
        if budget <= 12:
            yield Trial(Size(arms, explore, budget), _random(rng)[1:])
            yield Trial(Size(arms, explore, budget + 1), SCRIPTED)
    for arms, explore in ((2, 10), (3, 25), (7, 2)):
        size = Size(arms, explore, 3 * arms * explore)
        yield Trial(size, [*SCRIPTED, tables.uneven_rewards, *CONSTANTS], stop=2 * size.budget + 2)


def given_sizes(sizes: Iterable[Size], rng: np.random.Generator) -> Iterator[Trial]:
    """For a policy that picks its own m, whose sizes cannot be chosen freely."""
    for size in sizes:
        draws = [family for _ in range(1 + 2000 // size.horizon // 4) for family in _random(rng)]
        yield Trial(size, [*SCRIPTED, *draws] if size.horizon < 50_000 else [_one(tables.collapses, 1)])


def with_arms(trials: Iterable[Trial], arms: int | None) -> Iterator[Trial]:
    """The same trials for a policy that has a fixed k, but for those that this would make far longer."""
    for trial in trials:
        size = trial.size
        extra = ((arms or size.arms) - size.arms) * size.explore
        if extra <= (300 if size.explore < 100 else 6000):
            size = Size(arms or size.arms, size.explore, size.horizon + extra)
            yield replace(trial, size=size, stop=trial.stop and trial.stop + extra)


def large_sizes(rng: np.random.Generator) -> Iterator[Trial]:
    """Just past the usual caps, window lengths and integer widths."""
    for arms, explore in ((10, 3), (11, 1), (13, 2), (17, 2), (33, 1), (70, 2), (130, 1), (300, 1), (2, 130), (3, 300)):
        yield Trial(Size(arms, explore, (arms + 2) * explore + 7), [*SCRIPTED, *_random(rng)])
    yield Trial(Size(12, 100, 1210), [tables.clear_winners, *_random(rng)])
    yield Trial(Size(2, 1100, 2210), [tables.clear_winners, tables.deciding_rewards, *_random(rng)])
    yield Trial(Size(2, 5200, 10_410), [tables.clear_winners, _random(rng)[0]])
    yield Trial(Size(2, 66_000, 132_010), [_one(_late_winner, 0)])


def _late_winner(size: Size, support: Support) -> Iterator[Table]:
    """The last arm wins, but only over all of its rewards: it pays less in the first third and in the last."""
    third = size.explore // 3
    winner = support.scaled([0] * third + [1] * (size.explore - 2 * third) + [0])
    loser = support.scaled([1] * (third // 4) + [0] * (size.explore - 2 * (third // 4)) + [1])
    yield tables.one_against_rest(size, size.arms - 1, winner, loser)


def long_horizons(rng: np.random.Generator) -> Iterator[Trial]:
    collapse, tie = _one(tables.collapses, 1), _one(tables.all_tied, 0)
    # A horizon can change what a policy does from the start, which the first rounds show at little cost.
    for arms, explore, horizon in ((2, 1, 5000), (4, 30, 50_000), (2, 50, 10**5), (2, 3, 10**6), (3, 4, 2**21 + 1)):
        opening = [tables.clear_winners, tables.collapses, tables.all_tied, _random(rng)[0]]
        yield Trial(Size(arms, explore, horizon), opening, stop=2 * arms * explore + 10)
    yield Trial(Size(2, 2, 1200), [*SCRIPTED, *_random(rng)])
    yield Trial(Size(3, 20, 11_000), [_one(tables.collapses, 0), tie, _random(rng)[1]])
    for arms, explore, horizon in ((12, 5, 11_000), (3, 150, 22_000), (5, 2, 70_000), (2, 10, 270_000)):
        yield Trial(Size(arms, explore, horizon), [collapse])
