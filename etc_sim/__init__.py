"""Exact values, simulation and audits of Explore-then-Commit. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from etc_sim.auditing.policies import audit, audit_tuned
    from etc_sim.auditing.results import Audit, Finding
    from etc_sim.auditing.simulators import audit_simulator
    from etc_sim.exact_values.regret import Exact, exact
    from etc_sim.model.bandit import Bandit
    from etc_sim.model.experiment import Experiment
    from etc_sim.policies.etc import ETC
    from etc_sim.policies.interface import Policy
    from etc_sim.policies.ucb import UCB
    from etc_sim.simulation.chunks import LongRunWarning
    from etc_sim.simulation.commits import Estimate, Simulation, simulate
    from etc_sim.simulation.policy_regret import PolicySimulation, simulate_policy
    from etc_sim.simulation.tails import MeanTail, Misorder
    from etc_sim.support.inputs import InputError
    from etc_sim.tuning.best_explore import best_explore

__all__ = [
    "ETC", "UCB", "Audit", "Bandit", "Estimate", "Exact", "Experiment", "Finding", "InputError", "LongRunWarning",
    "MeanTail", "Misorder", "Policy", "PolicySimulation", "Simulation", "audit", "audit_simulator", "audit_tuned",
    "best_explore", "exact", "simulate", "simulate_policy",
]  # fmt: skip

# Names load on first use, so that whoever needs only Arb's lock waits for neither numpy nor the audit.
_HOMES = {
    "etc_sim.model.experiment": "Experiment",
    "etc_sim.auditing.policies": "audit audit_tuned",
    "etc_sim.auditing.results": "Audit Finding",
    "etc_sim.auditing.simulators": "audit_simulator",
    "etc_sim.model.bandit": "Bandit",
    "etc_sim.simulation.chunks": "LongRunWarning",
    "etc_sim.exact_values.regret": "Exact exact",
    "etc_sim.support.inputs": "InputError",
    "etc_sim.tuning.best_explore": "best_explore",
    "etc_sim.policies.etc": "ETC",
    "etc_sim.policies.interface": "Policy",
    "etc_sim.policies.ucb": "UCB",
    "etc_sim.simulation.policy_regret": "PolicySimulation simulate_policy",
    "etc_sim.simulation.commits": "Estimate Simulation simulate",
    "etc_sim.simulation.tails": "MeanTail Misorder",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'etc_sim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
