"""Counting an arm's pulls, and passing from bounds on the pulls to bounds on the regret."""

from typing import Any

from sympy import Implies, Lambda, Ne, Piecewise, Sum, sqrt

from proofs import Always, E, ForAll, Indicator, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import (
    BestArm,
    IndependentRewards,
    Policy,
    Regret,
    SubgaussianRewards,
    expectation_nonnegative,
    gap,
    pulls,
    pulls_bounded,
    pulls_last,
    regret_decomposition,
    sum_last,
    sum_linear,
    sum_nonnegative,
    total_pulls,
)
from proofs.library.adaptive.letters import Cs
from proofs.library.adaptive.partial_sums import sum_longer
from proofs.library.symbols import A, Bs, a, b, i, j, k, m, n, s, sigma, t, x
from proofs.tactics.transcript import print_derivations

NOISE = [IndependentRewards(), SubgaussianRewards(sigma), sigma > 0]
BANDIT = [BestArm(), *NOISE, n >= 1]
PLAYS_AN_ARM = Always(ForAll(t, Implies(t >= 1, (A(t) >= 1) & (A(t) <= k))))
gaps = Sum(gap(i), (i, 1, k))


def over_gaps(top: Any) -> Any:
    """The sum of top/Δᵢ over the arms with Δᵢ > 0."""
    return Sum(Piecewise((top / gap(i), gap(i) > 0), (0, True)), (i, 1, k))


@theorem(given=[n >= 0, Ne(i, j)], claim=Always(pulls(i, n) + pulls(j, n) <= n))
def pulls_of_two(proof: Proof) -> None:
    """No round pulls two arms."""
    proof.induction(n)
    proof.conclude(by=[pulls_last, pulls_bounded])


def _excused(rounds: Any, counts: Any) -> Any:
    return Sum(Indicator(Bs(j)), (j, 1, rounds)) + Sum(Indicator(Cs(s)), (s, 1, counts))


_before = pulls(i, j - 1)
_EXCUSES = [m >= 1, ForAll((j, 1, n), Always(Implies(Eq(A(j), i) & (_before >= m), Bs(j) | Cs(_before))))]


@theorem(given=[*_EXCUSES, t >= 0, t <= n], claim=Always(pulls(i, t) <= m + _excused(t, pulls(i, t) - 1)))
def pulls_excused_so_far(proof: Proof) -> None:
    """Each pull after the m-th has an excuse of its own: B of its round, or C of the number of earlier pulls."""
    proof.induction(t)
    earlier = pulls(i, t - 1)
    proof.have(_excused(t, pulls(i, t) - 1) >= 0, by=sum_nonnegative)
    with proof.assume(Eq(t, 0)):
        proof.conclude(by=pulls_bounded)
    with proof.assume(t >= 1):
        proof.have(Eq(pulls(i, t), earlier + Indicator(Eq(A(t), i))), by=pulls_last)
        proof.have(Implies(Eq(A(t), i) & (earlier >= m), Indicator(Bs(t)) + Indicator(Cs(earlier)) >= 1))
        proof.have(Eq(_excused(t, earlier - 1), _excused(t - 1, earlier - 1) + Indicator(Bs(t))), by=sum_last)
        with proof.assume(earlier >= m):
            proof.have(Eq(_excused(t, earlier), _excused(t, earlier - 1) + Indicator(Cs(earlier))), by=sum_last)
        proof.conclude()


@theorem(given=[*_EXCUSES, n >= 0], claim=Always(pulls(i, n) <= m + _excused(n, n - 1)))
def pulls_excused(proof: Proof) -> None:
    """No pull has more than n − 1 earlier ones."""
    fewer = sum_longer.at(f=Lambda(s, Indicator(Cs(s))), m=pulls(i, n) - 1, n=n - 1)
    (
        proof.calc(pulls(i, n))
        .le(m + _excused(n, pulls(i, n) - 1), by=pulls_excused_so_far.at(B=Bs, C=Cs, i=i, t=n))
        .le(m + _excused(n, n - 1), by=[fewer, pulls_bounded])
    )


_count = E(pulls(i, n))
_PULLS = [BestArm(), n >= 0, Policy(n), ForAll((i, 1, k), Implies(gap(i) > 0, _count <= a + b / gap(i) ** 2))]


@theorem(given=_PULLS, claim=Regret(n) <= a * gaps + over_gaps(b))
def regret_from_pulls(proof: Proof) -> None:
    """Decompose the regret by arms, and bound each arm's pulls."""
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * _count, (i, 1, k)), by=regret_decomposition)
        .le(Sum(a * gap(i) + over_gaps(b).function, (i, 1, k)))
        .eq(a * gaps + over_gaps(b), by=sum_linear)
    )


@theorem(given=[*_PULLS, a >= 0, b >= 0, x > 0], claim=Regret(n) <= a * gaps + n * x + k * b / x)
def regret_split_at(proof: Proof) -> None:
    """An arm whose gap is below x costs at most x a pull, and the others are soon dropped."""
    most = a * gap(i) + x * _count + b / x
    proof.have(k >= 1, by=BestArm)
    with proof.fix(i, 1, k):
        proof.have((_count >= 0) & (gap(i) >= 0), by=[expectation_nonnegative, pulls_bounded])
        with proof.assume(gap(i) >= x):
            proof.calc(gap(i) * _count).le(a * gap(i) + b / gap(i)).le(most)
        proof.have(gap(i) * _count <= most)
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * _count, (i, 1, k)), by=regret_decomposition)
        .le(Sum(most, (i, 1, k)))
        .eq(a * gaps + n * x + k * b / x, by=[sum_linear, total_pulls])
    )


@theorem(given=[*_PULLS, n >= 1, a >= 0, b >= 0], claim=Regret(n) <= a * gaps + 2 * sqrt(n * k * b))
def worst_case_from_pulls(proof: Proof) -> None:
    """Split where the small gaps account for half of the excess."""
    excess = Regret(n) - a * gaps
    proof.have(k >= 1, by=BestArm)
    with proof.assume(excess > 0):
        proof.have(excess**2 <= 4 * n * k * b, by=regret_split_at.at(a=a, b=b, x=excess / (2 * n)))


if __name__ == "__main__":
    print_derivations(globals())
