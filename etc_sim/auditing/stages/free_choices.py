"""Describe the choices that ETC leaves open: the order of exploration and the tie rule."""

from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.runner import Runner
from etc_sim.auditing.episodes.scenarios import Episode, Size

SEEDS = range(16)


def exploration_order(runner: Runner[Episode], size: Size) -> str:
    episodes = runner.each(size, reward_tables.clear_winners(size, runner.support), range(4))
    orders = [list(episode.played[: size.budget]) for episode in episodes]
    arms = list(range(size.arms))
    if all(order == arms * size.explore for order in orders):
        return "It explores the arms in turn."
    if all(sorted(order, key=order.index) == order for order in orders):
        return "It explores in blocks, one arm after another, which is valid."
    turns = [order[start : start + size.arms] for order in orders for start in range(0, size.budget, size.arms)]
    if all(sorted(turn) == arms for turn in turns):
        return "It explores in turns of one pull an arm, reordered, which is valid."
    return "It explores in an order of its own, with m pulls of each arm, which is valid."


def tie_rule(runner: Runner[Episode], size: Size) -> str:
    tie = next(reward_tables.all_tied(size, runner.support))
    winners = {arm for episode in runner.each(size, [tie], SEEDS) for arm in episode.played[size.budget :]}
    if len(winners) > 1:
        return "Ties go to a random arm; any rule is valid."
    rule = {0: "to the first arm", size.arms - 1: "to the last arm"}.get(max(winners, default=-1), "by its own rule")
    return f"Ties go {rule}; any rule is valid."
