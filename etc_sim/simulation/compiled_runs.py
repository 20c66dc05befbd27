"""Playing a built-in policy at compiled speed, one run after another."""

import numpy as np

from etc_sim.model.arrays import Floats, Integers
from etc_sim.model.bandit import Bandit
from etc_sim.policies.built_in import BuiltIn
from etc_sim.policies.compiling import run_compiled
from etc_sim.policies.loops import LAWS, Arms, Runs, many_rounds
from etc_sim.simulation import chunks
from etc_sim.support.inputs import InputError


def check_fit(policy: BuiltIn, bandit: Bandit, horizon: int) -> None:
    """Refuse a policy that cannot play this bandit. A custom sampler's rewards are checked as they come."""
    policy._settings(bandit.k, horizon)
    least, most = float(min(bandit.means) - bandit.sigma), float(max(bandit.means) + bandit.sigma)
    telling = {"gaussian": [-np.inf, np.inf], "bernoulli": [0, 1], "uniform": [least, (least + most) / 2, most]}
    if objection := policy._objection(np.array(telling.get(bandit.rewards, []))):
        raise InputError(f"{objection}, unlike those of these {bandit.rewards.title()} arms")


def float_arms(policy: BuiltIn, bandit: Bandit, losses: Floats) -> Arms:
    # No policy that takes negative rewards minds a shift, and this one keeps means such as 1e20 and 1e20 + 1 apart.
    fixed = bandit.rewards == "bernoulli" or policy._objection(np.array([-1.0]))
    means = bandit.means if fixed else [-gap for gap in bandit.gaps]
    return Arms(LAWS.index(bandit.rewards), np.array(means, dtype=float), float(bandit.sigma), losses)


def play_compiled(
    policy: BuiltIn, arms: Arms, checkpoints: Integers, runs: int, noise: np.random.Generator, rng: np.random.Generator
) -> tuple[Floats, Integers]:
    """Each run's regret at the checkpoints, of which the last is the horizon, and its pulls of each arm."""
    k, horizon = len(arms.means), int(checkpoints[-1])
    state, regrets, settings = Runs.fresh(runs, k), np.empty((runs, len(checkpoints))), policy._settings(k, horizon)
    # Compiled code is deaf to Ctrl-C, so a run that outlasts a chunk's usual time is played in stretches.
    stretch = max(1, horizon * chunks.COST_PER_CHUNK // BuiltIn._cost(policy, k, horizon))
    played, all_stay = 0, False
    while played < horizon:
        chunks.stop_if_cancelled()
        stop = horizon if all_stay else min(horizon, played + stretch)
        all_stay = run_compiled(
            many_rounds, type(policy)._rule, state, played, stop, checkpoints, regrets, arms, noise, settings, rng
        )
        played = stop
    return regrets, state.pulls
