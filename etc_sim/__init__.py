"""Exact values, simulation and audits of Explore-then-Commit. Only the names in `__all__` are public."""

from etc_sim.auditing.experiment import Experiment
from etc_sim.auditing.policies import audit, audit_tuned
from etc_sim.auditing.results import Audit, Finding
from etc_sim.auditing.simulators import audit_simulator
from etc_sim.bandit import Bandit
from etc_sim.chunks import LongRunWarning
from etc_sim.exact_regret import Exact, exact
from etc_sim.inputs import InputError
from etc_sim.planning import best_explore
from etc_sim.policies import ETC, UCB, Policy
from etc_sim.rounds import PolicySimulation, simulate_policy
from etc_sim.simulation import Estimate, Simulation, simulate
from etc_sim.tails import MeanTail, Misorder

__all__ = [
    "ETC",
    "UCB",
    "Audit",
    "Bandit",
    "Estimate",
    "Exact",
    "Experiment",
    "Finding",
    "InputError",
    "LongRunWarning",
    "MeanTail",
    "Misorder",
    "Policy",
    "PolicySimulation",
    "Simulation",
    "audit",
    "audit_simulator",
    "audit_tuned",
    "best_explore",
    "exact",
    "simulate",
    "simulate_policy",
]
