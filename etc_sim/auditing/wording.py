"""Put an episode into words that a reader can replay."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from etc_sim.auditing.episodes.indices import IndexEpisode
from etc_sim.auditing.episodes.scenarios import Episode, Script, Symptom, Table, Trace, first_rewards
from etc_sim.auditing.results import Finding
from etc_sim.support.display import counted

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


def _setting(episode: Trace, rewards: Table) -> str:
    size, earlier = episode.size, episode.scenario.earlier
    tuning = f"m={size.explore}, " if size.explore else ""
    if size.gap is not None:
        tuning = f"gap={number(size.gap)}{'' if episode.error else f' (taking m={size.explore})'}, "
    setting = f"with k={size.arms}, {tuning}n={size.horizon}, seed={episode.scenario.seed}, "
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


def scenario_finding(kind: str, episode: Trace, story: str, rewards: Table = ()) -> Finding:
    """Unless `rewards` are given, it shows only those that the episode reached."""
    size, pulls = episode.size, Counter(episode.played)
    rewards = rewards or tuple(
        first_rewards(script, min(len(script), max(1, size.explore, pulls[arm])))
        for arm, script in enumerate(episode.scenario.rewards)
    )
    return Finding(
        kind=kind,
        message=f"{kind.replace('-', ' ')}: {_setting(episode, rewards)}, {story}",
        arms=size.arms,
        explore=size.explore or None,
        horizon=size.horizon,
        seed=episode.scenario.seed,
        rewards=rewards,
        earlier=episode.scenario.earlier,
        played=tuple(episode.played),
    )


def error_finding(kind: str, episode: Trace) -> Finding:
    story = f"it played {trace(episode.played, episode.size.arms)} and then " if episode.played else "it "
    return scenario_finding(kind, episode, story + (episode.error or ("", ""))[1])


def etc_finding(kind: str, episode: Episode) -> Finding:
    arms, played = episode.size.arms, episode.played
    expected = tuple(episode.expected[: len(played) + bool(episode.error)])
    if episode.error:
        return replace(error_finding(kind, episode), expected=expected)
    story = f"it played {trace(played, arms)}. ETC plays {trace(expected, arms)}.{_evidence(episode)}"
    return replace(scenario_finding(kind, episode, f"{story}\n    {EXPLANATIONS[kind]}"), expected=expected)


def index_finding(kind: str, episode: IndexEpisode, name: str, explanation: str) -> Finding:
    """The episode up to its first wrong choice."""
    if episode.error:
        return error_finding(kind, episode)
    turn = episode.departure
    played, indices = episode.played[:turn], episode.means[turn - 1] + episode.bonuses[0][turn - 1]
    if episode.symptom is Symptom.BUDGET:
        right = int(episode.pulls[turn - 1].argmin())
        evidence = "which is still untried"
    else:
        right, wrong = int(indices.argmax()), played[-1]
        shown = (
            f"{indices[arm]:.7g} after {counted(int(episode.pulls[turn - 1, arm]), 'pull')}" for arm in (right, wrong)
        )
        evidence = "whose index is {}, where arm {arm} has {}".format(*shown, arm=wrong)
    story = f"it played {trace(played, episode.size.arms)}. In round {turn:,} {name} plays arm {right}, {evidence}."
    found = scenario_finding(kind, replace(episode, played=played), f"{story}\n    {explanation}")
    return replace(found, expected=(*played[:-1], right))
