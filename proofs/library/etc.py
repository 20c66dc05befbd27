"""Explore-then-Commit: its definition, and the regret theorem."""

from typing import Any

from sympy import Implies, Sum

from proofs import Always, E, ForAll, Indicator, P, Proof, define, theorem
from proofs.axioms.algebra import sum_recursion
from proofs.language.notation import Eq
from proofs.library.bandit import (
    BestArm,
    Policy,
    Regret,
    bandit,
    empirical_mean,
    gap,
    observed_rewards,
    observed_total,
    pulls,
    regret_decomposition,
)
from proofs.library.estimates import etc_misorder_sigma, misorder_bound
from proofs.library.sums import sum_single, sum_split
from proofs.library.symbols import A, R, best, i, j, k, m, n, s, sigma, t
from proofs.tactics.transcript import print_derivations

chosen = A(m * k + 1)

ETC = define(
    "ETC",
    [m],
    Always(ForAll((s, 0, m - 1), (i, 1, k), Eq(A(s * k + i), i)))
    & Always((chosen >= 1) & (chosen <= k))
    & Always(ForAll((i, 1, k), Implies(m >= 1, empirical_mean(i, m) <= empirical_mean(chosen, m))))
    & Always(ForAll(t, Implies(t > m * k, Eq(A(t), chosen)))),
    context=[k, A, R],
    doc="The arms are played in turn, m times each, and from then on one whose empirical mean was greatest. "
    "Any tie rule will do.",
)
FEASIBLE = [ETC(m), m >= 1, m * k <= n]


@theorem(given=[ETC(m), s >= 0, s < m, i >= 1, i <= k], claim=Always(Eq(A(s * k + i), i)))
def etc_explores(proof: Proof) -> None:
    """The first part of the definition."""
    proof.unfold(ETC)


@theorem(given=[ETC(m), s >= 0, s <= m], claim=Policy(s * k))
def etc_explores_arms(proof: Proof) -> None:
    """Every round of exploration falls in one of the m passes over the arms."""
    proof.induction(s)
    proof.unfold(Policy)
    with proof.fix(t, 1, s * k), proof.assume(t > (s - 1) * k):
        proof.have(Eq(A(t), t - (s - 1) * k), by=etc_explores.at(m=m, s=s - 1, i=t - (s - 1) * k))


@theorem(given=[ETC(m), m >= 0], claim=Policy(n), automatic=True)
def etc_is_policy(proof: Proof) -> None:
    """ETC plays one of the k arms in every round."""
    proof.have(Policy(m * k), by=etc_explores_arms.at(s=m))
    proof.unfold(ETC, Policy)


@theorem(given=[ETC(m), s >= 0, s <= m, i >= 1, i <= k], claim=Always(Eq(pulls(i, s * k), s)))
def etc_exploration_pulls(proof: Proof) -> None:
    """Each pass over the arms pulls arm i once."""
    proof.induction(s)
    with proof.assume(Eq(s, 0)):
        proof.conclude(by=sum_recursion)
    with proof.assume(s >= 1):
        before = (s - 1) * k
        last_pass = Sum(Indicator(Eq(A(before + j), i)), (j, 1, k))
        proof.have(ForAll((j, 1, k), Eq(A(before + j), j)), by=etc_explores.at(s=s - 1))
        proof.calc(last_pass).eq(Sum(Indicator(Eq(j, i)), (j, 1, k))).eq(1, by=sum_single)
        proof.calc(pulls(i, s * k)).eq(pulls(i, before) + last_pass, by=sum_split.at(m=before, n=k)).eq(s)


@theorem(given=[ETC(m), m >= 1, i >= 1, i <= k], claim=Always(Eq(observed_total(i, m * k) / m, empirical_mean(i, m))))
def etc_observed_mean(proof: Proof) -> None:
    """The mean that the definition reads from the table is the mean of the m rewards that the player has seen."""
    proof.have(Eq(pulls(i, m * k), m), by=etc_exploration_pulls.at(s=m))
    proof.conclude(by=observed_rewards)


_rest, _wins = n - m * k, Indicator(Eq(chosen, i))


@theorem(given=[*FEASIBLE, i >= 1, i <= k], claim=Always(Eq(pulls(i, n), m + _rest * _wins)))
def etc_pulls(proof: Proof) -> None:
    """An arm gets its m pulls, and all the remaining rounds if it is chosen."""
    later = Sum(Indicator(Eq(A(m * k + j), i)), (j, 1, _rest))
    proof.calc(later).eq(Sum(_wins, (j, 1, _rest)), by=ETC).eq(_rest * _wins)
    (
        proof.calc(pulls(i, n))
        .eq(pulls(i, m * k) + later, by=sum_split.at(m=m * k, n=_rest))
        .eq(m + _rest * _wins, by=etc_exploration_pulls.at(s=m))
    )


@theorem(given=[*FEASIBLE, i >= 1, i <= k], claim=Eq(E(pulls(i, n)), m + _rest * P(Eq(chosen, i))))
def etc_expected_pulls(proof: Proof) -> None:
    """The same in expectation."""
    proof.calc(E(pulls(i, n))).eq(E(m + _rest * _wins), by=etc_pulls).eq(m + _rest * E(_wins))


@theorem(
    "(2.2)",
    given=[BestArm(), *FEASIBLE, i >= 1, i <= k],
    claim=E(pulls(i, n)) <= m + (n - m * k) * P(empirical_mean(i, m) >= empirical_mean(best, m)),
)
def etc_pull_count(proof: Proof) -> None:
    """To be chosen, an arm must look at least as good as the best one."""
    proof.have(P(Eq(chosen, i)) <= P(empirical_mean(i, m) >= empirical_mean(best, m)), by=ETC)
    proof.conclude(by=etc_expected_pulls)


def regret_bound(noise: Any) -> Any:
    return m * Sum(gap(i), (i, 1, k)) + (n - m * k) * Sum(gap(i) * misorder_bound(noise), (i, 1, k))


@theorem("Theorem 2.2 for any σ", given=[sigma > 0, *bandit(sigma), *FEASIBLE], claim=Regret(n) <= regret_bound(sigma))
def etc_regret_sigma(proof: Proof) -> None:
    """Decompose the regret by arms, and bound each arm's pulls by (2.2) and (2.3)."""
    most_pulls = m + (n - m * k) * misorder_bound(sigma)
    proof.have(ForAll((i, 1, k), E(pulls(i, n)) <= most_pulls), by=[etc_pull_count, etc_misorder_sigma])
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * E(pulls(i, n)), (i, 1, k)), by=regret_decomposition)
        .le(Sum(gap(i) * most_pulls, (i, 1, k)))
        .eq(regret_bound(sigma))
    )


@theorem("Theorem 2.2", given=[*bandit(1), *FEASIBLE], claim=Regret(n) <= regret_bound(1))
def etc_regret(proof: Proof) -> None:
    """The case σ = 1."""
    proof.conclude(by=etc_regret_sigma.at(sigma=1))


if __name__ == "__main__":
    print_derivations(globals())
