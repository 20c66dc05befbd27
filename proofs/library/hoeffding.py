"""Bounded variables are subgaussian, and what follows for sample means and for ETC."""

from sympy import Implies, Lambda, Rational, Sum, exp, log

from proofs import Always, E, ForAll, Integrable, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    ETC,
    BestArm,
    Independent,
    IndependentRewards,
    Regret,
    Subgaussian,
    SubgaussianRewards,
    bounded_expectation,
    dominated,
    etc_regret_sigma,
    exp_below_chord,
    gap,
    independent_shifted,
    mean_upper_tail,
    sample_mean,
)
from proofs.library.symbols import R, X, Xs, a, b, eps, i, j, k, lam, m, mus, n, p, x
from proofs.tactics.theorems import routine
from proofs.tactics.transcript import print_derivations


@theorem(given=[p >= 0, p <= 1], claim=exp(-p * x) * (1 - p + p * exp(x)) <= exp(x**2 / 8))
def bernoulli_mgf(proof: Proof) -> None:
    """Hoeffding's lemma for a coin: the second derivative of the logarithm is at most 1/4."""
    proof.have(log(1 - p + p * exp(x)) - p * x <= x**2 / 8)


@theorem("Hoeffding's lemma", given=[Always(a <= X), Always(X <= b)], claim=Subgaussian(X - E(X), (b - a) / 2))
def hoeffding_lemma(proof: Proof) -> None:
    """By convexity, the worst case is a coin with faces a and b."""
    proof.have(bounded_expectation.claim, by=bounded_expectation)
    with proof.fix(lam):
        centred, bound = exp(lam * (X - E(X))), exp(lam**2 * (b - a) ** 2 / 8)
        with proof.assume(Eq(a, b)):
            proof.have(Integrable(centred), by=dominated.at(Y=1))
            proof.calc(E(centred)).eq(E(1)).eq(bound)
        with proof.assume(a < b):
            span, heads, share = lam * (b - a), (E(X) - a) / (b - a), (X - a) / (b - a)
            chord = exp(-heads * span) * (1 - share + share * exp(span))
            proof.have((share >= 0) & (share <= 1))
            proof.calc(centred).eq(exp(-heads * span) * exp(share * span)).le(
                chord, by=exp_below_chord.at(p=share, x=span)
            )
            proof.have(Integrable(centred), by=dominated.at(Y=chord))
            (
                proof.calc(E(centred))
                .le(E(chord))
                .eq(exp(-heads * span) * (1 - heads + heads * exp(span)))
                .le(bound, by=bernoulli_mgf.at(p=heads, x=span))
            )
    proof.unfold(Subgaussian)


_mean = sample_mean(Xs, n)


@theorem(
    "Hoeffding's inequality",
    given=[n >= 1, a < b, eps >= 0, Independent(Xs, n), ForAll((j, 1, n), Always((a <= Xs(j)) & (Xs(j) <= b)))],
    claim=P(_mean - E(_mean) >= eps) <= exp(-2 * n * eps**2 / (b - a) ** 2),
)
def hoeffding_inequality(proof: Proof) -> None:
    """Corollary 5.5 for the centred variables, which need not share a mean."""
    centred = Lambda(j, Xs(j) - E(Xs(j)))
    proof.have(ForAll((j, 1, n), Subgaussian(centred(j), (b - a) / 2)), by=hoeffding_lemma.at(X=Xs(j)))
    proof.have(Independent(centred, n), by=independent_shifted)
    total = Sum(Xs(j), (j, 1, n))
    proof.calc(E(_mean)).eq(E(total / n)).eq(Sum(E(Xs(j)), (j, 1, n)) / n)
    proof.have(Eq(_mean - E(_mean), sample_mean(centred, n)))
    (
        proof.calc(P(_mean - E(_mean) >= eps))
        .eq(P(sample_mean(centred, n) >= eps))
        .le(exp(-2 * n * eps**2 / (b - a) ** 2), by=mean_upper_tail.at(X=centred, mu=0, sigma=(b - a) / 2))
    )


BoundedRewards = define(
    "BoundedRewards",
    [],
    ForAll((i, 1, k), j, Implies(j >= 1, Always((R(i, j) >= 0) & (R(i, j) <= 1)) & Eq(E(R(i, j)), mus(i)))),
    context=[k, mus, R],
    doc="Each reward lies in [0, 1], and those of arm i have mean μ(i).",
)


@routine
@theorem(given=[BoundedRewards(), i >= 1, i <= k], claim=[mus(i) >= 0, mus(i) <= 1])
def bounded_means(proof: Proof) -> None:
    """An arm's mean is that of its first reward."""
    proof.unfold(BoundedRewards)
    proof.have(Eq(E(R(i, 1)), mus(i)))
    proof.conclude(by=bounded_expectation.at(X=R(i, 1), a=0, b=1))


@theorem(given=[BestArm(), BoundedRewards(), i >= 1, i <= k], claim=[gap(i) >= 0, gap(i) <= 1])
def bounded_gaps(proof: Proof) -> None:
    """Both means lie in [0, 1]."""


@theorem(given=[BoundedRewards()], claim=SubgaussianRewards(Rational(1, 2)))
def bounded_rewards_subgaussian(proof: Proof) -> None:
    """Hoeffding's lemma for each reward."""
    with proof.fix(i, 1, k), proof.fix(j, 1):
        reward = R(i, j)
        proof.have(
            Subgaussian(reward - E(reward), Rational(1, 2)), by=[hoeffding_lemma.at(X=reward, a=0, b=1), BoundedRewards]
        )
        proof.have(Subgaussian(reward - mus(i), Rational(1, 2)), by=BoundedRewards)
    proof.unfold(SubgaussianRewards)


_at_half = etc_regret_sigma.at(sigma=Rational(1, 2))


@theorem(
    "Theorem 2.2 for rewards in [0, 1]",
    given=[BestArm(), IndependentRewards(), BoundedRewards(), ETC(m), m >= 1, m * k <= n],
    claim=Regret(n) <= _at_half.bound,
)
def etc_bounded_rewards(proof: Proof) -> None:
    """The case σ = 1/2."""
    proof.conclude(by=[_at_half, bounded_rewards_subgaussian])


if __name__ == "__main__":
    print_derivations(globals())
