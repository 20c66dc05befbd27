"""The public names."""

from etc_sim.auditing.policies import audit, audit_tuned
from etc_sim.auditing.results import Audit, Finding
from etc_sim.auditing.simulators import audit_simulator
from etc_sim.exact_values.regret import Exact, exact
from etc_sim.model.bandit import Bandit
from etc_sim.model.experiment import Experiment
from etc_sim.policies.elimination import AdaptiveETC, Elimination
from etc_sim.policies.epsilon_greedy import EpsilonGreedy
from etc_sim.policies.etc import ETC
from etc_sim.policies.interface import Policy
from etc_sim.policies.kl_ucb import KLUCB
from etc_sim.policies.moss import MOSS
from etc_sim.policies.thompson import BetaThompson, GaussianThompson
from etc_sim.policies.ucb import UCB
from etc_sim.policies.ucb1 import UCB1
from etc_sim.simulation.chunks import LongRunWarning
from etc_sim.simulation.commits import Estimate, Simulation, simulate
from etc_sim.simulation.policy_regret import PolicySimulation, simulate_policy
from etc_sim.simulation.tails import MeanTail, Misorder
from etc_sim.support.inputs import InputError
from etc_sim.tuning.best_explore import best_explore

__all__ = [
    "ETC", "KLUCB", "MOSS", "UCB", "UCB1", "AdaptiveETC", "Audit", "Bandit", "BetaThompson", "Elimination",
    "EpsilonGreedy", "Estimate", "Exact", "Experiment", "Finding", "GaussianThompson", "InputError", "LongRunWarning",
    "MeanTail", "Misorder", "Policy", "PolicySimulation", "Simulation", "audit", "audit_simulator", "audit_tuned",
    "best_explore", "exact", "simulate", "simulate_policy",
]  # fmt: skip
