"""The stochastic bandit, and what holds for every policy."""

from typing import Any

from sympy import Eq, Implies, Sum

from proofs import Always, E, ForAll, Indicator, Proof, define
from proofs.axioms.algebra import sum_recursion
from proofs.library.expectation import expectation_sum, linearity
from proofs.library.independence import IndependentTable
from proofs.library.subgaussian import Subgaussian
from proofs.library.sums import sum_linear, sum_single, sum_swap
from proofs.library.symbols import A, R, best, i, j, k, m, mus, n, sigma, t
from proofs.tactics.theorems import theorem
from proofs.tactics.transcript import print_derivations

BestArm = define(
    "BestArm",
    [],
    (best >= 1) & (best <= k) & ForAll((i, 1, k), mus(i) <= mus(best)),
    context=[k, mus, best],
    doc="Of the k arms, arm `best` has the greatest mean.",
)
IndependentRewards = define(
    "IndependentRewards", [], ForAll(m, IndependentTable(R, k, m)), context=[k, R], doc="All rewards are independent."
)
SubgaussianRewards = define(
    "SubgaussianRewards",
    [sigma],
    ForAll((i, 1, k), j, Implies(j >= 1, Subgaussian(R(i, j) - mus(i), sigma))),
    context=[k, mus, R],
    doc="Each reward, less the mean μ(i) of its arm, is σ-subgaussian.",
)
Policy = define(
    "Policy",
    [n],
    Always(ForAll((t, 1, n), (A(t) >= 1) & (A(t) <= k))),
    context=[k, A],
    doc="In each of the first n rounds, one of the k arms is played.",
)

gap = define("gap", [i], mus(best) - mus(i), context=[mus, best], doc="How far arm i's mean is below the best.")
pulls = define(
    "pulls", [i, n], Sum(Indicator(Eq(A(t), i)), (t, 1, n)), context=[A], doc="How often arm i is played in n rounds."
)
empirical_mean = define(
    "empirical_mean", [i, m], Sum(R(i, j), (j, 1, m)) / m, context=[R], doc="The mean of arm i's first m rewards."
)
observed_total = define(
    "observed_total",
    [i, n],
    Sum(Indicator(Eq(A(t), i)) * R(A(t), pulls(A(t), t)), (t, 1, n)),
    context=[A, R],
    doc="The sum of the rewards that the player receives from arm i in n rounds.",
)
Regret = define(
    "Regret",
    [n],
    n * mus(best) - E(Sum(mus(A(t)), (t, 1, n))),
    context=[mus, best, A],
    doc="What n rounds of the policy lose, in expectation, against always playing the best arm.",
)


def bandit(noise: Any) -> list[Any]:
    """The hypotheses on a bandit whose rewards are `noise`-subgaussian."""
    return [BestArm(), IndependentRewards(), SubgaussianRewards(noise)]


@theorem(given=[BestArm(), i >= 1, i <= k], claim=gap(i) >= 0, automatic=True)
def gap_nonnegative(proof: Proof) -> None:
    """No arm beats the best."""
    proof.unfold(BestArm)


@theorem(given=[n >= 0], claim=Always((pulls(i, n) >= 0) & (pulls(i, n) <= n)))
def pulls_bounded(proof: Proof) -> None:
    """Each round adds at most one pull."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(given=[n >= 0], claim=Always(Eq(observed_total(i, n), Sum(R(i, j), (j, 1, pulls(i, n))))))
def observed_rewards(proof: Proof) -> None:
    """Under any policy, the rewards received from an arm are the first entries of its row of the table."""
    proof.induction(n)
    proof.conclude(by=[sum_recursion, pulls_bounded])


@theorem("(2.1)", given=[n >= 0, Policy(n)], claim=Eq(Regret(n), Sum(gap(i) * E(pulls(i, n)), (i, 1, k))))
def regret_decomposition(proof: Proof) -> None:
    """Sort the rounds by the arm played: each pull of arm i costs its gap."""
    proof.unfold(Policy)
    cost, earned = gap(i) * Indicator(Eq(A(t), i)), Sum(mus(A(t)), (t, 1, n))
    lost = Sum(gap(i) * pulls(i, n), (i, 1, k))
    with proof.fix(t, 1, n):
        proof.calc(gap(A(t))).eq(Sum(Indicator(Eq(i, A(t))) * gap(i), (i, 1, k)), by=sum_single)
    (
        proof.calc(n * mus(best) - earned)
        .eq(Sum(mus(best) - mus(A(t)), (t, 1, n)), by=sum_linear)
        .eq(Sum(cost, (i, 1, k), (t, 1, n)))
        .eq(Sum(cost, (t, 1, n), (i, 1, k)), by=sum_swap)
        .eq(lost, by=sum_linear)
    )
    proof.calc(E(earned)).eq(E(n * mus(best) - lost)).eq(n * mus(best) - E(lost), by=linearity)
    (
        proof.calc(E(lost))
        .eq(Sum(E(gap(i) * pulls(i, n)), (i, 1, k)), by=expectation_sum)
        .eq(Sum(gap(i) * E(pulls(i, n)), (i, 1, k)), by=linearity)
    )


if __name__ == "__main__":
    print_derivations(globals())
