"""Exact values, simulation and audits of Explore-then-Commit. Only the names in `__all__` are public."""

from etc_sim.bandit import Bandit
from etc_sim.exact_regret import Exact, exact
from etc_sim.inputs import InputError
from etc_sim.simulation import Estimate, Simulation, simulate

__all__ = [
    "Bandit",
    "Estimate",
    "Exact",
    "InputError",
    "Simulation",
    "exact",
    "simulate",
]
