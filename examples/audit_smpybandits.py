"""Audit two policies of SMPyBandits 0.9.7. Each picks its own m from the gap and the horizon.

pip install . SMPyBandits==0.9.7 "scipy<1.15"
python examples/audit_smpybandits.py
"""

from functools import partial

from SMPyBandits.Policies.ExploreThenCommit import ETC_FixedBudget, ETC_KnownGap

from etc_sim import audit_tuned


def factory(policy_class, k, gap, n, seed):
    policy = policy_class(k, horizon=n, gap=gap)
    policy.startGame()
    return policy.choice, policy.getReward, policy.startGame


if __name__ == "__main__":
    for policy_class in (ETC_KnownGap, ETC_FixedBudget):
        print(f"\n{policy_class.__name__}\n{audit_tuned(partial(factory, policy_class))}")
