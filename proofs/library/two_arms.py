"""ETC on two arms, for any m."""

from typing import Any

from sympy import Abs, Sum, exp

from proofs import E, Proof, define, theorem
from proofs.axioms.algebra import sum_recursion
from proofs.language.notation import Eq
from proofs.library.bandit import (
    BestArm,
    IndependentRewards,
    Policy,
    Regret,
    SubgaussianRewards,
    gap,
    pulls,
    regret_decomposition,
)
from proofs.library.etc import ETC, etc_expected_pulls, etc_regret_sigma, regret_bound
from proofs.library.symbols import Delta, best, f, j, k, m, mus, n, sigma
from proofs.tactics.transcript import print_derivations

TwoArms = define(
    "TwoArms",
    [Delta],
    Eq(k, 2) & BestArm() & Eq(Delta, Abs(mus(1) - mus(2))),
    context=[k, mus, best],
    doc="There are two arms, whose means lie Δ apart.",
)
worse = 3 - best
FEASIBLE = [ETC(m), m >= 1, 2 * m <= n]


def two_arms(noise: Any) -> list[Any]:
    """The hypotheses on two arms whose rewards are `noise`-subgaussian."""
    return [TwoArms(Delta), IndependentRewards(), SubgaussianRewards(noise)]


@theorem(given=[TwoArms(Delta)], claim=[Eq(k, 2), BestArm(), best >= 1, best <= 2, Eq(gap(worse), Delta), Delta >= 0])
def two_arm_gaps(proof: Proof) -> None:
    """The arm that is not the best has gap Δ."""
    proof.unfold(TwoArms, BestArm)


@theorem(given=[TwoArms(Delta)], claim=Eq(Sum(gap(j) * f(j), (j, 1, k)), Delta * f(worse)))
def two_arm_sum(proof: Proof) -> None:
    """Only the worse arm counts in a sum that is weighted by the gaps."""
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.calc(Sum(gap(j) * f(j), (j, 1, k))).eq(gap(1) * f(1) + gap(2) * f(2), by=sum_recursion)


@theorem(given=[TwoArms(Delta), n >= 0, Policy(n)], claim=Eq(Regret(n), Delta * E(pulls(worse, n))))
def two_arm_regret(proof: Proof) -> None:
    """The decomposition has a single term."""
    proof.conclude(by=[regret_decomposition, two_arm_sum])


@theorem(given=[TwoArms(Delta), n >= 0, Policy(n)], claim=Regret(n) <= n * Delta)
def two_arm_trivial(proof: Proof) -> None:
    """No policy pulls the worse arm more than n times."""
    proof.conclude(by=[two_arm_regret, two_arm_gaps])


@theorem("The cost of exploring", given=[TwoArms(Delta), *FEASIBLE], claim=Regret(n) >= m * Delta)
def etc_exploration_cost(proof: Proof) -> None:
    """ETC pulls the worse arm at least m times, so no bound that is free of Δ holds for all gaps."""
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.have(E(pulls(worse, n)) >= m, by=etc_expected_pulls)
    proof.conclude(by=two_arm_regret)


def tight_bound(noise: Any) -> Any:
    return m * Delta + (n - 2 * m) * Delta * exp(-m * Delta**2 / (4 * noise**2))


def loose_bound(noise: Any) -> Any:
    return m * Delta + n * Delta * exp(-m * Delta**2 / (4 * noise**2))


def _chain(noise: Any) -> list[Any]:
    return [Regret(n) <= tight_bound(noise), tight_bound(noise) <= loose_bound(noise)]


@theorem("(2.4) for any σ", given=[sigma > 0, Delta >= 0, *two_arms(sigma), *FEASIBLE], claim=_chain(sigma))
def etc_two_arm_sigma(proof: Proof) -> None:
    """Theorem 2.2, with one term in each sum."""
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.calc(Regret(n)).le(regret_bound(sigma), by=etc_regret_sigma).eq(tight_bound(sigma), by=two_arm_sum)


@theorem("(2.4)", given=[Delta >= 0, *two_arms(1), *FEASIBLE], claim=_chain(1))
def etc_two_arm(proof: Proof) -> None:
    """The case σ = 1."""
    proof.conclude(by=etc_two_arm_sigma.at(sigma=1))


if __name__ == "__main__":
    print_derivations(globals())
