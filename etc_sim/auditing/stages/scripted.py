"""The scripted stage: run the probes in an order that lets one fault be named once, and several be told apart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Size, Symptom, roomy
from etc_sim.auditing.episodes.shrinking import shorten
from etc_sim.auditing.stages import decision, leftover_state, schedule

Fault = tuple[str, Episode]


def scripted_faults(runner: Runner[Episode], sizes: Sequence[Size], seed: int) -> Iterator[Fault]:
    """Each kind of fault that the probes find, at the first of `sizes` that shows it."""
    surveys = [schedule.Survey.of(runner, size) for size in sizes]
    if not any(survey.episodes for survey in surveys):
        return  # Every episode ended in an error, which is the finding.
    surveys = _unconfounded(runner, surveys)
    for kind, episode in schedule.schedule_faults(surveys):
        yield kind, shorten(runner, episode, _rounds_needed(kind, episode))

    settled = [survey for survey in surveys if survey.settles]
    for kind, probe in (("never-commits", schedule.keeps_learning), ("redraws-ties", schedule.redraws_ties)):
        if found := next(((survey, episode) for survey in settled for episode in probe(runner, survey)), None):
            survey, episode = found
            yield kind, shorten(runner, episode, _first_change(episode, survey.exploration + 1))

    if all(survey.regular for survey in surveys):
        for kind, episode in decision.decision_faults(runner, sizes):
            yield kind, shorten(runner, episode, episode.departure)

    if runner.has_reset and (leak := leftover_state.survives_reset(runner, sizes[:7], seed)):
        # Beside another fault, it takes a few more rounds to see which arm the policy has settled on.
        rounds = _explored(surveys, leak.size) + (4 if runner.first_fault else 1)
        yield "survives-reset", shorten(runner, leak, max(leak.departure, rounds))


def _unconfounded(runner: Runner[Episode], surveys: list[schedule.Survey]) -> list[schedule.Survey]:
    """Leave out the switches that a dropped reward explains: they are between arms that the policy takes for tied."""
    irregular = [survey for survey in surveys if not survey.regular]
    suspect = irregular and all(survey.hangs_on_one_reward for survey in irregular)
    if suspect and decision.dropped_rewards(runner, roomy(irregular[0].size.arms, 3)):
        return [survey for survey in surveys if survey.regular]
    return surveys


def _explored(surveys: Sequence[schedule.Survey], size: Size) -> int:
    return next((survey.exploration for survey in surveys if survey.size == size and survey.settles), size.budget)


def _first_change(episode: Episode, after: int) -> int:
    played = episode.played
    return next(turn + 1 for turn in range(after, len(played)) if played[turn] != played[turn - 1])


def _rounds_needed(kind: str, episode: Episode) -> int:
    if kind == "explores-too-long":
        return episode.last_change + 1
    if kind in ("leaves-its-arm", "never-commits"):
        return _first_change(episode, episode.size.budget + 1)
    return max(episode.departure, episode.size.budget)


def name_by_symptom(episode: Episode) -> str:
    if episode.error:
        return episode.error[0]
    names = {Symptom.BUDGET: "wrong-budget", Symptom.CHOICE: "wrong-arm", Symptom.SWITCH: "leaves-its-arm"}
    return next(name for symptom, name in names.items() if symptom is episode.symptom)


def name_by_experiment(runner: Runner[Episode], episode: Episode) -> str:
    """The kind of a fault that no probe names, from a shrunk episode: what is left in its rewards is needed."""
    explore = episode.size.explore
    if episode.symptom is Symptom.CHOICE and any(len(set(script)) > 1 for script in episode.explored):
        kind = "wrong-statistic"
    elif episode.symptom is not Symptom.SWITCH:
        return name_by_symptom(episode)
    elif any(len(set(script[explore - 1 :])) > 1 for script in episode.scenario.rewards):
        kind = "never-commits"
    elif len(episode.best_arms) > 1 and _needs_tie(runner, episode):
        kind = "redraws-ties"
    else:
        return name_by_symptom(episode)
    return kind if runner.recurs(episode, lambda again: again.symptom is episode.symptom) else name_by_symptom(episode)


def _needs_tie(runner: Runner[Episode], episode: Episode) -> bool:
    untied = reward_tables.clear_winners(episode.size, runner.support)
    return not any(runner.play(replace(episode.scenario, rewards=table)).symptom for table in untied)
