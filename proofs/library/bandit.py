"""The stochastic bandit, and what holds for every policy."""

from typing import Any

from sympy import Implies, Lambda, Sum

from proofs import Always, E, ForAll, Indicator, Proof, define
from proofs.axioms.algebra import sum_recursion
from proofs.language.notation import Eq
from proofs.library.independence import IndependentTable
from proofs.library.subgaussian import Subgaussian
from proofs.library.sums import sum_single, sum_swap
from proofs.library.symbols import A, R, best, f, i, j, k, m, mus, n, sigma, t
from proofs.tactics.theorems import routine, theorem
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


@theorem(given=[n >= 1], claim=Always(Eq(pulls(i, n), pulls(i, n - 1) + Indicator(Eq(A(n), i)))))
def pulls_last(proof: Proof) -> None:
    """The last round adds a pull to the arm that it plays."""
    proof.conclude(by=sum_recursion)


@routine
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


@theorem(given=[Policy(n)], claim=Eq(E(Sum(f(A(t)), (t, 1, n))), Sum(f(i) * E(pulls(i, n)), (i, 1, k))))
def sum_by_arm(proof: Proof) -> None:
    """Sort the rounds by the arm that they play."""
    proof.unfold(Policy)
    share = f(i) * Indicator(Eq(A(t), i))
    (
        proof.calc(Sum(f(A(t)), (t, 1, n)))
        .eq(Sum(share, (i, 1, k), (t, 1, n)), by=sum_single)
        .eq(Sum(share, (t, 1, n), (i, 1, k)), by=sum_swap)
        .eq(Sum(f(i) * pulls(i, n), (i, 1, k)))
    )
    (
        proof.calc(E(Sum(f(A(t)), (t, 1, n))))
        .eq(Sum(E(f(i) * pulls(i, n)), (i, 1, k)))
        .eq(Sum(f(i) * E(pulls(i, n)), (i, 1, k)))
    )


@theorem(given=[n >= 0, Policy(n)], claim=Eq(Sum(E(pulls(i, n)), (i, 1, k)), n))
def total_pulls(proof: Proof) -> None:
    """Every round pulls exactly one arm."""
    rounds = E(Sum(1, (t, 1, n)))
    proof.calc(Sum(E(pulls(i, n)), (i, 1, k))).eq(rounds, by=sum_by_arm.at(f=Lambda(i, 1))).eq(E(n)).eq(n)


@theorem("(2.1)", given=[n >= 0, Policy(n)], claim=Eq(Regret(n), Sum(gap(i) * E(pulls(i, n)), (i, 1, k))))
def regret_decomposition(proof: Proof) -> None:
    """Count both what the best arm would earn and what the policy earns arm by arm."""
    count = E(pulls(i, n))
    (
        proof.calc(Regret(n))
        .eq(mus(best) * Sum(count, (i, 1, k)) - Sum(mus(i) * count, (i, 1, k)), by=[total_pulls, sum_by_arm.at(f=mus)])
        .eq(Sum((mus(best) - mus(i)) * count, (i, 1, k)))
    )


if __name__ == "__main__":
    print_derivations(globals())
