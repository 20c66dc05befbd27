"""The library's bound on a built-in policy's regret, read from the statement of its theorem."""

import math
from dataclasses import dataclass
from typing import Any

from etc_sim import ETC, MOSS, UCB, UCB1, AdaptiveETC, Bandit, Elimination, Policy
from etc_sim.policies.built_in import ForSubgaussian, is_built_in
from etc_sim.support.inputs import exact_number
from proofs import library
from proofs.language.notation import StatementError
from proofs.numerics.regret import regret_theorem
from proofs.tactics.theorems import Theorem

THEOREMS = {
    UCB: "ucb_regret_sigma",
    UCB1: "ucb1_regret",
    MOSS: "moss_regret",
    Elimination: "elimination_regret",
    AdaptiveETC: "adaptive_etc_regret",
}


@dataclass(frozen=True)
class Bound:
    """The library's `theorem` says that the expected regret is at most `value`."""

    theorem: str
    value: float


def proved_bound(policy: Policy, bandit: Bandit, horizon: int) -> Bound | None:
    """None unless every hypothesis is met. Those that numbers decide are checked by the theorem itself."""
    if not (covering := _covering_theorem(policy, bandit)):
        return None
    theorem, values = covering
    try:
        exact = theorem.evaluate(n=horizon, digits=30, **values)
    except StatementError:
        return None
    value = float(exact) if float(exact) >= exact else math.nextafter(float(exact), math.inf)
    return Bound(theorem.name, value) if math.isfinite(value) else None


def _covering_theorem(policy: Policy, bandit: Bandit) -> tuple[Theorem, dict[str, Any]] | None:
    """Except on custom arms, of which nothing is known, rewards are independent and subgaussian at the bandit's σ."""
    if bandit.rewards == "custom" or not is_built_in(policy):
        return None
    if isinstance(policy, ETC):
        theorem, values = regret_theorem(bandit)
        return theorem, values | {"m": policy.explore}
    if not isinstance(policy, ForSubgaussian) or type(policy) not in THEOREMS:
        return None
    if policy.sigma < float(bandit.sigma) or (isinstance(policy, Elimination) and policy.level is not None):
        return None
    # Rewards are subgaussian at any greater σ too.
    sigma = bandit.sigma if policy.sigma == float(bandit.sigma) else exact_number(policy.sigma, "sigma")
    values = {"k": bandit.k, "mu": bandit.means, "best": bandit.best + 1, "sigma": sigma}
    if isinstance(policy, AdaptiveETC):
        values["Delta"] = max(bandit.gaps)
    return getattr(library, THEOREMS[type(policy)]), values
