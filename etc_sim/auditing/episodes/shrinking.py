"""Make a failing episode as small and as plain as it can be while it fails in the same way."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from etc_sim.auditing.episodes.reward_tables import Family
from etc_sim.auditing.episodes.runner import OutOfTime, Runner
from etc_sim.auditing.episodes.scenarios import Episode, Scenario, Size, Symptom, Table


def shorten(runner: Runner[Episode], episode: Episode, rounds: int) -> Episode:
    """End the episode after `rounds`, at its horizon if the policy plays the same then, and otherwise by a cut."""
    size = episode.size
    rounds = min(max(len(episode.played) + 1 if episode.error else rounds, size.budget + 1), size.horizon)
    cut = replace(episode, scenario=replace(episode.scenario, stop=rounds), played=episode.played[:rounds])
    if size.gap is None:
        with suppress(OutOfTime):
            short = runner.play(replace(cut.scenario, size=replace(size, horizon=rounds)))
            if short.played == cut.played and (short.symptom, short.error) == (cut.symptom, cut.error):
                return short
    return cut


def shrink(runner: Runner[Episode], episode: Episode, family: Family, *, keep_arms: bool) -> Episode:
    """Lower n, k and m with other tables of the family that found the fault, and then simplify the rewards."""
    with suppress(OutOfTime):
        if episode.size.gap is None:
            for field in ("horizon", "arms", "explore", "horizon"):
                if not (keep_arms and field == "arms"):
                    episode = _lowered(runner, episode, family, field)
        for simplify in (_without_later_rewards, _constant, _rounded):
            candidates = (replace(episode.scenario, rewards=table) for table in simplify(episode))
            episode = next(filter(None, (runner.shows(each, episode.symptom) for each in candidates)), episode)
    return episode


def _least(low: int, high: int, attempt: Callable[[int], Episode | None]) -> Episode | None:
    """The attempt that succeeds at the least value in [low, high), by doubling and then bisection."""
    found, step = None, 1
    while low < high:
        value = (low + high) // 2 if found else min(low + step, high) - 1
        if episode := attempt(value):
            found, high = episode, value
        else:
            low, step = value + 1, 2 * step
    return found


def _fails_at(runner: Runner[Episode], episode: Episode, family: Family, *sizes: Size) -> Episode | None:
    scenario, tail = episode.scenario, max(1, episode.departure - episode.size.budget)
    for size in dict.fromkeys(sizes):
        # Only a switch can need the rounds that a smaller exploration frees.
        stop = episode.departure if episode.symptom in (Symptom.SWITCH, Symptom.ERROR) else 0
        same = [scenario.rewards] if size.arms == episode.size.arms else []
        for table in dict.fromkeys([*same, *family(size, runner.support)]):
            smaller = Scenario(size, table, scenario.seed, stop=max(stop, size.budget + tail))
            if failing := runner.shows(smaller, episode.symptom):
                return failing
    return None


def _lowered(runner: Runner[Episode], episode: Episode, family: Family, field: str) -> Episode:
    size, scenario = episode.size, episode.scenario

    def attempt(value: int) -> Episode | None:
        smaller = replace(size, **{field: value})
        if field == "horizon":
            return runner.shows(replace(scenario, size=smaller), episode.symptom)
        # With as many rounds after the commit as before, and with the same horizon.
        shorter = replace(smaller, horizon=smaller.budget + size.horizon - size.budget)
        return _fails_at(runner, episode, family, shorter, smaller)

    least = {"horizon": max(size.budget + 1, episode.departure), "arms": 2, "explore": 1}[field]
    return _least(least, getattr(size, field), attempt) or episode


def _without_later_rewards(episode: Episode) -> Iterator[Table]:
    yield tuple(script[: episode.size.explore] for script in episode.scenario.rewards)


def _constant(episode: Episode) -> Iterator[Table]:
    """Constant rewards on every arm, or else on all but one."""
    constant, rewards = tuple((mean,) for mean in episode.means), episode.scenario.rewards
    yield constant
    yield from ((*constant[:arm], rewards[arm], *constant[arm + 1 :]) for arm in range(min(len(rewards), 8)))


def _rounded(episode: Episode) -> Iterator[Table]:
    for grid in (2.0**bits for bits in range(0, 17, 2)):
        yield tuple(tuple(round(reward * grid) / grid for reward in script) for script in episode.scenario.rewards)
