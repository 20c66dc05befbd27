"""Audit other people's UCB1, UCB, MOSS and Thompson sampling: python -m benchmarks.audit_libraries"""

from functools import partial

from mabwiser.mab import MAB, LearningPolicy
from SMPyBandits import Policies

from etc_sim import audit


def smpybandits(make):
    def factory(k, n, seed):
        policy = make(k, n)
        policy.startGame()
        return policy.choice, policy.getReward, policy.startGame

    return factory


def mabwiser(learning_policy, k, n, seed):
    bandit = MAB(list(range(k)), learning_policy, seed=seed)
    # Its UCB1 gives an untried arm no bonus, so the opening is the caller's to play.
    opening = list(range(k)) if isinstance(learning_policy, LearningPolicy.UCB1) else []
    if not opening:
        bandit.fit([], [])
    return lambda: opening.pop(0) if opening else bandit.predict(), lambda arm, paid: bandit.partial_fit([arm], [paid])


CASES = [
    ("SMPyBandits UCB", "ucb1", smpybandits(lambda k, n: Policies.UCB(k))),
    ("SMPyBandits MOSSH", "moss", smpybandits(lambda k, n: Policies.MOSSH(k, horizon=n))),
    ("SMPyBandits Thompson", "thompson", smpybandits(lambda k, n: Policies.Thompson(k))),
    ("SMPyBandits UCBalpha(alpha=1)", "ucb1", smpybandits(lambda k, n: Policies.UCBalpha(k, alpha=1))),
    ("SMPyBandits UCBH", "ucb", smpybandits(lambda k, n: Policies.UCBH(k, horizon=n))),
    ("SMPyBandits MOSS", "moss", smpybandits(lambda k, n: Policies.MOSS(k))),
    ("MABWiser UCB1(alpha=1)", "ucb1", partial(mabwiser, LearningPolicy.UCB1(alpha=1))),
    ("MABWiser ThompsonSampling", "thompson", partial(mabwiser, LearningPolicy.ThompsonSampling())),
]

if __name__ == "__main__":
    for name, policy, factory in CASES:
        result = audit(factory, policy=policy, timeout=600)
        print(f"{name}, as {policy}:", *(result.findings or [str(result).splitlines()[0]]), flush=True)
