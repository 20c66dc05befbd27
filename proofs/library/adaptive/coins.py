"""Chernoff's bound for variables in [0, 1], with the divergence of two coins as its exponent."""

from sympy import Implies, Lambda, Piecewise, Product, Sum, exp, log

from proofs import Always, E, ForAll, Indicator, Integrable, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    Independent,
    bounded_expectation,
    dominated,
    exp_below_chord,
    exp_sum,
    independent_chernoff_exp,
    independent_product,
    linearity,
    product_empty,
    product_last,
    product_nonnegative,
    sample_mean,
    sum_empty,
    sum_last,
    sum_linear,
)
from proofs.library.symbols import X, Xs, f, j, lam, mu, n, phi, x
from proofs.tactics.transcript import print_derivations

kl = define(
    "kl",
    [x, mu],
    Piecewise((x * log(x / mu), x > 0), (0, True)) + Piecewise(((1 - x) * log((1 - x) / (1 - mu)), x < 1), (0, True)),
    doc="The Kullback–Leibler divergence between coins with means x and μ, where 0·log 0 = 0.",
)
_EACH = ForAll((j, 1, n), Always((Xs(j) >= 0) & (Xs(j) <= 1)) & Eq(E(Xs(j)), mu))
_SAMPLE = [n >= 1, Independent(Xs, n), _EACH, mu > 0, mu < 1]
_total, _mean, _coin = Sum(Xs(j), (j, 1, n)), sample_mean(Xs, n), 1 - mu + mu * exp(lam)


@theorem(
    given=[Always((X >= 0) & (X <= 1)), Eq(E(X), mu)],
    claim=[Integrable(exp(lam * X)), E(exp(lam * X)) <= _coin],
)
def mgf_below_coin(proof: Proof) -> None:
    """By convexity, a coin has the greatest moment generating function for its mean."""
    chord = 1 - X + X * exp(lam)
    proof.have(Integrable(X), by=bounded_expectation.at(a=0, b=1))
    proof.have(exp(lam * X) <= chord, by=exp_below_chord.at(p=X, x=lam))
    proof.have(Integrable(exp(lam * X)), by=dominated.at(X=exp(lam * X), Y=chord))
    proof.calc(E(exp(lam * X))).le(E(chord)).eq(_coin, by=linearity)


@theorem(given=[*_SAMPLE, lam >= 0], claim=P(_mean >= x) <= exp(-n * (lam * x - log(_coin))))
def chernoff_at_any_rate(proof: Proof) -> None:
    """The moment generating functions multiply."""
    exponent = log(_coin)
    proof.have(_coin > 0)
    proof.have(Eq(exp(exponent, evaluate=False), _coin))
    proof.have(ForAll((j, 1, n), mgf_below_coin.at(X=Xs(j)).claim), by=mgf_below_coin.at(X=Xs(j), lam=lam))
    (
        proof.calc(P(_mean >= x))
        .le(P(_total >= n * x))
        .le(exp(-n * (lam * x - exponent)), by=independent_chernoff_exp.at(g=Lambda(j, exponent), lam=lam, eps=n * x))
    )


@theorem(
    given=[n >= 0, ForAll((j, 1, n), (f(j) >= 0) & (f(j) <= 1))],
    claim=[Sum(f(j), (j, 1, n)) <= n, Implies(Sum(f(j), (j, 1, n)) >= n, Eq(Product(f(j), (j, 1, n)), 1))],
)
def full_sum(proof: Proof) -> None:
    """If n numbers in [0, 1] add up to n, they are all 1."""
    proof.induction(n)
    with proof.assume(n >= 1):
        proof.have((f(n) >= 0) & (f(n) <= 1))
        proof.have(full_sum.at(n=n - 1).claim)
    proof.conclude(by=[sum_last, sum_empty, product_last, product_empty])


@theorem(given=_SAMPLE, claim=P(_mean >= 1) <= exp(n * log(mu), evaluate=False))
def all_ones(proof: Proof) -> None:
    """No finite rate is best for x = 1. But that event lies below the product of the values, whose mean is μⁿ."""
    product, factorises = Product(Xs(j), (j, 1, n)), independent_product.at(X=Xs, phi=Lambda((j, x), x))
    proof.have(ForAll((j, 1, n), Integrable(Xs(j))), by=bounded_expectation.at(X=Xs(j), a=0, b=1))
    proof.have(Integrable(product), by=factorises)
    proof.have(Indicator(_mean >= 1) <= product, by=[full_sum.at(f=Xs), product_nonnegative])
    (
        proof.calc(P(_mean >= 1))
        .le(E(product))
        .eq(Product(E(Xs(j)), (j, 1, n)), by=factorises)
        .eq(Product(exp(log(mu), evaluate=False), (j, 1, n)))
        .eq(exp(n * log(mu), evaluate=False), by=exp_sum.at(f=Lambda(j, log(mu))))
    )


_odds = x * (1 - mu) / (mu * (1 - x))


@theorem(given=[mu > 0, mu <= x, x < 1], claim=[_odds >= 1, Eq(log(_odds) * x - log(1 - mu + mu * _odds), kl(x, mu))])
def best_rate(proof: Proof) -> None:
    """The exponent is greatest at the logarithm of the odds ratio, where it is the divergence."""
    proof.have((_odds >= 1) & Eq(1 - mu + mu * _odds, (1 - mu) / (1 - x)))
    proof.have(Eq(log(_odds), log(x / mu) - log((1 - x) / (1 - mu))))
    proof.have(Eq(log((1 - mu) / (1 - x)), -log((1 - x) / (1 - mu))))


@theorem("LS Lemma 10.3", given=[*_SAMPLE, x >= mu, x <= 1], claim=P(_mean >= x) <= exp(-n * kl(x, mu)))
def chernoff_kl(proof: Proof) -> None:
    """Chernoff's bound at the best rate."""
    with proof.assume(x < 1):
        proof.have(best_rate.claim, by=best_rate.at(x=x, mu=mu))
        proof.have(log(_odds) >= 0)
        (
            proof.calc(P(_mean >= x))
            .le(exp(-n * (log(_odds) * x - log(1 - mu + mu * _odds))), by=chernoff_at_any_rate.at(lam=log(_odds), x=x))
            .eq(exp(-n * kl(x, mu)))
        )
    with proof.assume(Eq(x, 1)):
        proof.have(Eq(kl(x, mu), -log(mu)))
        proof.calc(P(_mean >= x)).eq(P(_mean >= 1)).le(exp(-n * kl(x, mu)), by=all_ones)


_flipped = Lambda(j, 1 - Xs(j))


@theorem(given=[Independent(Xs, n)], claim=Independent(_flipped, n))
def independent_flipped(proof: Proof) -> None:
    """A function of 1 − X(j) is a function of X(j)."""
    factor, flipped = phi(j, 1 - Xs(j)), independent_product.at(X=Xs, phi=Lambda((j, x), phi(j, 1 - x)))
    with proof.fix(phi), proof.assume(ForAll((j, 1, n), Integrable(factor))):
        proof.have(flipped.claim, by=flipped)
    proof.unfold(Independent)


@theorem("LS Lemma 10.3", given=[*_SAMPLE, x >= 0, x <= mu], claim=P(_mean <= x) <= exp(-n * kl(x, mu)))
def chernoff_kl_lower(proof: Proof) -> None:
    """The upper tail of 1 − X."""
    proof.have(Independent(_flipped, n), by=independent_flipped)
    with proof.fix(j, 1, n):
        proof.have(Integrable(Xs(j)), by=bounded_expectation.at(X=Xs(j), a=0, b=1))
        proof.have(Eq(E(1 - Xs(j)), 1 - mu), by=linearity)
    proof.have(Eq(sample_mean(_flipped, n), 1 - _mean), by=sum_linear)
    proof.have(Eq(kl(1 - x, 1 - mu), kl(x, mu)))
    (
        proof.calc(P(_mean <= x))
        .eq(P(sample_mean(_flipped, n) >= 1 - x))
        .le(exp(-n * kl(x, mu)), by=chernoff_kl.at(X=_flipped, x=1 - x, mu=1 - mu))
    )


if __name__ == "__main__":
    print_derivations(globals())
