"""Put an episode into words that a reader can replay."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from etc_sim.auditing.episodes.scenarios import Episode, Script, Symptom, Table, first_rewards
from etc_sim.auditing.results import Finding

DECLARE_RANGE = "If the policy is meant for bounded rewards only, declare their range."

EXPLANATIONS = {
    "skips-an-arm": "There is an arm that it never explores, whatever the seed.",
    "explores-at-random": "How often it tries each arm is left to chance; ETC tries each exactly m times.",
    "explores-too-little": "It stops exploring before each arm has had m pulls.",
    "explores-too-long": "It is still exploring when it should have committed.",
    "wrong-budget": "ETC spends the first mk rounds on m pulls of each arm.",
    "never-commits": "ETC decides once, after round mk, whatever it is paid from then on.",
    "leaves-its-arm": "ETC plays the arm that it commits to in every remaining round.",
    "redraws-ties": "Any tie rule is valid, but ETC applies it once.",
    "mishandles-ties": "When several arms share the greatest mean, ETC commits to one of them.",
    "wrong-arm": "ETC commits to an arm of greatest empirical mean.",
    "drops-a-reward": "One of the m rewards of an arm has no say in the decision.",
    "rounds-rewards": "It cannot tell these rewards apart, as if they were rounded or truncated.",
    "clips-rewards": f"It cannot tell these rewards apart, as if they were clipped. {DECLARE_RANGE}",
    "mishandles-negative-rewards": f"A 0 may stand in for a reward or for a mean. {DECLARE_RANGE}",
    "wrong-statistic": "It ranks the arms by something other than the mean of their m rewards.",
    "survives-reset": "reset() does not restore the state of a fresh object.",
    "shares-state": "A fresh object played this scenario rightly until other objects had been used.",
}

MOST_ARMS, MOST_REWARDS = 24, 8


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _elided(items: Sequence[str], most: int = MOST_ARMS) -> list[str]:
    return list(items) if len(items) <= most else [*items[: most // 2], "…", *items[-most // 4 :]]


def _runs(items: Sequence[str]) -> list[str]:
    runs = ((item, len(list(run))) for item, run in groupby(items))
    return [text for item, count in runs for text in ([f"{item}×{count}"] if count > 5 else [item] * count)]


def listing(values: Sequence[float]) -> str:
    return ", ".join(_elided(_runs([f"{value:.9g}" for value in values])))


def trace(arms: Sequence[int], period: int) -> str:
    """The arms in order, with `1×9` for nine plays of arm 1 and `(0 1)×50` for fifty turns."""
    names = [str(arm) for arm in arms]
    turn, turns = names[:period], 1
    while turn and names[turns * period : (turns + 1) * period] == turn:
        turns += 1
    if turns > 3 and len(set(turn)) > 1:
        return " ".join([f"({' '.join(_elided(turn))})×{turns}", *_elided(_runs(names[turns * period :]))])
    return " ".join(_elided(_runs(names)))


def _pays(script: Script) -> str:
    *varying, (last, _) = [(reward, len(list(run))) for reward, run in groupby(script)]
    if not varying:
        return number(last)
    opening = [number(reward) for reward, count in varying for _ in range(count)]
    return ", ".join([*_elided(_runs(opening), MOST_REWARDS), number(last), number(last), "…"])


def _payments(table: Table) -> str:
    groups = [([arm for arm, _ in run], script) for script, run in groupby(enumerate(table), key=lambda item: item[1])]
    phrases = [
        f"arm {arms[0]} paying {_pays(script)}"
        if len(arms) == 1
        else f"arms {arms[0]} {'and' if len(arms) == 2 else 'to'} {arms[-1]} paying {_pays(script)}"
        for arms, script in groups
    ]
    return " and ".join(phrases if len(phrases) <= 6 else [*phrases[:5], "so on"])


def _setting(episode: Episode, rewards: Table) -> str:
    size, earlier = episode.size, episode.scenario.earlier
    tuning = f"m={size.explore}" if size.gap is None else f"gap={number(size.gap)}"
    if size.gap is not None and not episode.error:
        tuning += f" (taking m={size.explore})"
    setting = f"with k={size.arms}, {tuning}, n={size.horizon}, seed={episode.scenario.seed}, "
    if earlier:
        episodes = "an episode" if len(earlier) == 1 else f"{len(earlier)} episodes, the last"
        setting += f"{episodes} with {_payments(earlier[-1])}, then reset(), then "
    return setting + _payments(rewards)


def _evidence(episode: Episode) -> str:
    """What the reader would otherwise have to count."""
    turn, size = episode.departure, episode.size
    evidence = f" They part at round {turn}." if len(episode.played) > 12 else ""
    if episode.symptom is Symptom.BUDGET and len(episode.played) >= size.budget > 4:
        evidence += f" After round {size.budget} the pull counts are {listing(episode.pulls)}."
    if episode.symptom is Symptom.BUDGET and (unplayed := {*range(size.arms)} - {*episode.played}):
        evidence += f" Arm {max(unplayed)} is never played."
    if episode.symptom is Symptom.CHOICE and any(len(set(script)) > 1 for script in episode.explored):
        evidence += f" The means are {listing(episode.means)}."
    return evidence


def finding(kind: str, episode: Episode) -> Finding:
    size, played = episode.size, episode.played
    pulls = Counter(played)
    rewards = tuple(
        first_rewards(script, min(len(script), max(size.explore, pulls[arm])))
        for arm, script in enumerate(episode.scenario.rewards)
    )
    if episode.error:
        story = f"it played {trace(played, size.arms)} and then " if played else "it "
        story += episode.error[1]
    else:
        expected = trace(episode.expected[: len(played)], size.arms)
        story = f"it played {trace(played, size.arms)}. ETC plays {expected}.{_evidence(episode)}"
        story += f"\n    {EXPLANATIONS[kind]}"
    return Finding(
        kind=kind,
        message=f"{kind.replace('-', ' ')}: {_setting(episode, rewards)}, {story}",
        arms=size.arms,
        explore=size.explore,
        horizon=size.horizon,
        seed=episode.scenario.seed,
        rewards=rewards,
        earlier=episode.scenario.earlier,
        played=tuple(played),
        expected=tuple(episode.expected[: len(played) + bool(episode.error)]),
    )
