"""Families of reward tables. Each takes a size and the supported rewards, and is built to expose some faults."""

from collections.abc import Callable, Iterable, Iterator
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from etc_sim.auditing.episodes.scenarios import Script, Size, Support, Table

Family = Callable[[Size, Support], Iterable[Table]]
RandomFamily = Callable[[Size, Support, np.random.Generator], Iterable[Table]]


def spread(count: int) -> list[int]:
    """Every index below `count` or, if those are many, the ends and the middle."""
    return list(range(count)) if count <= 5 else [0, count - 1, count // 2]


def one_against_rest(size: Size, arm: int, script: Script, rest: Script) -> Table:
    return tuple(script if other == arm else rest for other in range(size.arms))


def duels(size: Size, pairs: Iterable[tuple[Script, Script]]) -> Iterator[Table]:
    """The first script of each pair in each place, against the second in all the others."""
    return (one_against_rest(size, arm, *pair) for pair in pairs for arm in spread(size.arms))


def constant_duels(size: Size, pairs: Iterable[Script]) -> Iterator[Table]:
    return duels(size, (((better,), (worse,)) for better, worse in pairs))


def clear_winners(size: Size, support: Support) -> Iterator[Table]:
    return constant_duels(size, [support.scaled((1, 0))])


def steady_winners(size: Size, support: Support) -> Iterator[Table]:
    """Clear winners where the losers pay more than 0, so that they do not tie with an arm that was never tried."""
    return constant_duels(size, [support.scaled((1, 0 if support.binary else 0.25))])


def collapses(size: Size, support: Support, after: int | None = None) -> Iterator[Table]:
    """The leader pays well `after` times (m, unless given), and badly from then on."""
    high, low, close = support.scaled((1, 0, 0.75))
    good = (high,) * (after or size.explore)
    # The second sinks a total as well as a mean; the third serves where rewards are 0 or 1.
    falls = [((*good, low), (close,)), ((*good, low - 8 * support.unit * len(good)), (low,))]
    return duels(size, [*falls, ((*good, low), (*(high,) * (size.explore - 1), low))])


def all_tied(size: Size, support: Support) -> Iterator[Table]:
    return (((reward,),) * size.arms for reward in support.scaled((1, 0, 0.5)))


def some_tied(size: Size, support: Support) -> Iterator[Table]:
    return constant_duels(size, [support.scaled((0, 1))] if size.arms > 2 else [])


def spike(pull: int, reward: float = 1, otherwise: float = 0) -> Script:
    return (*(otherwise,) * pull, reward, otherwise)


def deciding_reward(size: Size, support: Support, arm: int, pull: int) -> Iterator[Table]:
    """Tables that `arm` wins by its reward number `pull` alone."""
    for rest in (0, 2.0 ** -size.explore.bit_length()):
        yield one_against_rest(size, arm, support.scaled(spike(pull)), support.scaled([rest]))


def deciding_rewards(size: Size, support: Support) -> Iterator[Table]:
    for arm, pull in ((0, 0), (size.arms - 1, size.explore - 1)):
        yield from deciding_reward(size, support, arm, pull)


def uneven_rewards(size: Size, support: Support) -> Iterator[Table]:
    """One outlier, at each pull in turn, against a constant just above or below the mean."""
    step = 2.0 ** -(size.explore - 1).bit_length() / 8
    for pull in spread(size.explore):
        for outlier, usual in permutations((1, 0)):
            mean = round((usual + (outlier - usual) / size.explore) / step) * step
            script = support.scaled(spike(pull, outlier, usual))
            above, below = support.scaled([mean + step]), support.scaled([mean - step])
            yield from duels(size, [(script, below), (above, script)])


def fine_differences(size: Size, support: Support) -> Iterator[Table]:
    pairs = [(0.375, 0.25), (0.75, 0.625), (0.25, 0), *((0.5 + 2.0**-bits, 0.5) for bits in (5, 8, 11, 14))]
    return constant_duels(size, map(support.scaled, [*pairs, (2**-18, 0)]))


def fine_differences_far_out(size: Size, support: Support) -> Iterator[Table]:
    return constant_duels(size, [(1024.25, 1024), (-1024, -1024.25)])


def rankings(size: Size, support: Support) -> Iterator[Table]:
    """Distinct constant rewards in every order, while the orders are few."""
    levels = [support.scaled([rank / 4]) for rank in range(1, size.arms + 1)]
    return permutations(levels) if size.arms <= 4 else iter(())


LARGE = (2, 16, 128, 1024, 2**20)


def large_rewards(size: Size, support: Support) -> Iterator[Table]:
    return constant_duels(size, [(2 * reward, reward) for reward in LARGE])


def negative_rewards(size: Size, support: Support) -> Iterator[Table]:
    return constant_duels(size, [(-1, -2), (1, -2), (0, -1), *((-reward, -2 * reward) for reward in LARGE)])


def extreme_rewards(size: Size, support: Support) -> Iterator[Table]:
    """Rewards at the ends of the declared range."""
    pairs = [(end, end - max(support.unit, abs(end)) / 8) for end in [support.high] if np.isfinite(end)]
    pairs += [(end + max(support.unit, abs(end)) / 8, end) for end in [support.low] if np.isfinite(end)]
    return constant_duels(size, pairs)


def as_table(rewards: NDArray[np.float64], support: Support) -> Table:
    return tuple(map(tuple, rewards.astype(np.float32).astype(float).clip(support.low, support.high).tolist()))


def _uniform(shape: tuple[int, int], support: Support, rng: np.random.Generator) -> NDArray[np.float64]:
    """Rewards in the window, skewed and spread differently on each arm."""
    skewed: NDArray[np.float64] = rng.random(shape) ** rng.choice([0.2, 1, 1, 5], (shape[0], 1))
    return support.window[0] + support.unit * skewed


def _unbounded(shape: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    """Rewards of both signs, with heavy tails and a random scale."""
    return rng.standard_t(3, shape) * rng.uniform(0.2, 2, (shape[0], 1)) * float(rng.choice([1, 1, 1 / 16, 64]))


def noise(size: Size, support: Support, rng: np.random.Generator) -> Iterator[Table]:
    """Random rewards on every pull, after the commit too: continuous ones, then coin flips, which often tie."""
    shape = size.arms, min(size.horizon, size.explore + 20_000)
    if not support.binary:
        wide = _unbounded(shape, rng) + rng.normal(0, 2)
        yield as_table(wide if rng.random() < 0.5 else _uniform(shape, support, rng), support)
    flips = rng.random(shape) < rng.uniform(0.1, 0.9)
    yield tuple(map(support.scaled, flips.astype(int).tolist()))


def photo_finishes(size: Size, support: Support, rng: np.random.Generator) -> Iterator[Table]:
    """One random table twice, shifted so that first one arm and then another wins by just more than the tolerance.

    Whatever a policy ranks the arms by, if it is not the mean then it prefers the same arm both times.
    """
    shape = size.arms, size.explore
    if support.binary:
        level = rng.permuted(np.tile(np.arange(size.explore) < rng.integers(size.explore), (size.arms, 1)), axis=1)
    else:
        level = _unbounded(shape, rng)
        level -= level.mean(axis=1, keepdims=True)
        if rng.random() < 0.5 or not support.admits(((level.min() - 1, level.max() + 1),)):
            level = sum(support.window) / 2 + level * 0.45 * support.unit / (abs(level).max() or 1)
    for winner in rng.permutation(size.arms)[:2]:
        rewards = level.astype(float)
        if support.binary:
            rewards[winner, rng.choice(np.flatnonzero(rewards[winner] == 0))] = 1
        else:
            rewards[winner] += 2 * support.tolerance(size.explore, abs(level).mean(axis=1).max())
        yield as_table(rewards, support)


def seeded(family: RandomFamily, seed: int) -> Family:
    """Fix the draws of a random family, on a stream that no generator made from a policy's seed shares."""

    def tables(size: Size, support: Support) -> Iterable[Table]:
        stream = np.random.SeedSequence(seed, spawn_key=(size.arms, size.explore, size.horizon))
        return family(size, support, np.random.default_rng(stream))

    return tables
