"""ETC when each arm has a noise level of its own. Check it with `banditproof verify examples/unequal_noise.py`."""

from sympy import Ne, Sum, exp, sqrt

from proofs import E, ForAll, P, Proof, theorem
from proofs.library import (
    ETC,
    BestArm,
    IndependentRewards,
    Regret,
    Subgaussian,
    empirical_mean,
    etc_pull_count,
    gap,
    pulls,
    regret_decomposition,
    subgaussian_tail,
    two_errors,
)
from proofs.library.symbols import R, best, i, j, k, m, mus, n, sigmas, t

# The hypotheses call an arm t, because i is the arm that the first theorem is about.
BANDIT = [
    BestArm(),
    IndependentRewards(),
    ForAll((t, 1, k), sigmas(t) > 0),
    ForAll((t, 1, k), (j, 1, m), Subgaussian(R(t, j) - mus(t), sigmas(t))),
    m >= 1,
]
variance = sigmas(i) ** 2 + sigmas(best) ** 2
misordered = P(empirical_mean(i, m) >= empirical_mean(best, m))
chance = exp(-m * gap(i) ** 2 / (2 * variance))


@theorem(given=[*BANDIT, i >= 1, i <= k], claim=misordered <= chance)
def unequal_misorder(proof: Proof) -> None:
    """The two arms' errors are independent, so their variances add. For the best arm itself the bound is 1."""
    with proof.assume(Ne(i, best)):
        difference = (empirical_mean(i, m) - mus(i)) - (empirical_mean(best, m) - mus(best))
        proof.have(Subgaussian(difference, sqrt(variance / m)), by=two_errors.at(a=1, b=-1, s=best, sigma=sigmas))
        proof.calc(misordered).eq(P(difference >= gap(i))).le(chance, by=subgaussian_tail)


bound = m * Sum(gap(i), (i, 1, k)) + (n - m * k) * Sum(gap(i) * chance, (i, 1, k))


@theorem("Unequal noise", given=[*BANDIT, ETC(m), m * k <= n], claim=Regret(n) <= bound)
def unequal_regret(proof: Proof) -> None:
    """Decompose the regret by arms, and bound each arm's pulls."""
    most_pulls = m + (n - m * k) * chance
    with proof.fix(i, 1, k):
        proof.have(E(pulls(i, n)) <= most_pulls, by=[etc_pull_count, unequal_misorder])
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * E(pulls(i, n)), (i, 1, k)), by=regret_decomposition)
        .le(Sum(gap(i) * most_pulls, (i, 1, k)))
        .eq(bound)
    )
