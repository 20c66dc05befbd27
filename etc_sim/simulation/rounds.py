"""Playing a policy round by round."""

from collections.abc import Generator, Iterator

import numpy as np

from etc_sim.model.arrays import Floats, Integers
from etc_sim.model.bandit import Bandit
from etc_sim.policies.interface import Policy
from etc_sim.simulation import chunks
from etc_sim.simulation.draws import pull
from etc_sim.support.inputs import InputError


def play(
    bandit: Bandit, horizon: int, policy: Policy, runs: int, rng: np.random.Generator, policy_rng: np.random.Generator
) -> Iterator[tuple[Integers, Floats]]:
    """Each round's arms and rewards, one of each a run. The rewards are drawn from `rng`."""
    means = np.array([float(mean) for mean in bandit.means])
    is_instance = callable(policy) and not isinstance(policy, type)
    player = policy(bandit.k, horizon, runs, policy_rng) if is_instance else None
    if not isinstance(player, Generator):
        raise InputError("a policy is a generator function policy(k, horizon, runs, rng), such as ETC(10) or UCB()")
    rewards = None
    for played in range(horizon):
        chunks.stop_if_cancelled()
        try:
            choice = next(player) if rewards is None else player.send(rewards)
        except StopIteration:
            raise InputError(f"the policy stopped after {played} of {horizon} rounds") from None
        try:
            arms = np.asarray(choice)
        except ValueError:  # Rows of unequal lengths.
            arms = np.array(choice, dtype=object)
        if arms.shape != (runs,) or arms.dtype.kind not in "iu" or arms.min() < 0 or arms.max() >= bandit.k:
            raise InputError(
                f"in round {played + 1} the policy must yield {runs} integers from 0 to {bandit.k - 1}, "
                f"one for each run, not {np.array2string(arms, threshold=6)}"
            )
        arms = arms.astype(np.int64, copy=False)
        rewards = pull(bandit, means, arms, rng)
        yield arms, rewards
