"""Hypothesis strategies and assertions for your own pytest suite. docs/testing.md explains the error budget."""

from proofs.testing.agreement import (
    Agreement,
    assert_estimate_agrees,
    assert_is_etc,
    assert_is_policy,
    assert_simulator_agrees,
)
from proofs.testing.bounds import assert_bounds_regret, assert_bounds_tail
from proofs.testing.policies import assert_bounds_policy, assert_policy_agrees
from proofs.testing.strategies import bandits, experiments, horizons

__all__ = [
    "Agreement",
    "assert_bounds_policy",
    "assert_bounds_regret",
    "assert_bounds_tail",
    "assert_estimate_agrees",
    "assert_is_etc",
    "assert_is_policy",
    "assert_policy_agrees",
    "assert_simulator_agrees",
    "bandits",
    "experiments",
    "horizons",
]
