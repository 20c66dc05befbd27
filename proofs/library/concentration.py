"""Chernoff's step for sums, confidence intervals, and the expected maximum of subgaussians."""

from sympy import Abs, Lambda, Product, Sum, exp, log, sqrt

from proofs import Always, E, Exists, ForAll, Integrable, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    Independent,
    Subgaussian,
    chernoff,
    dominated,
    exp_sum,
    independent_sum_mgf,
    integrable_between,
    jensen_exp,
    mean_lower_tail,
    mean_upper_tail,
    sample_mean,
    subgaussian_mgf,
    term_le_sum,
    union_of_two,
)
from proofs.library.symbols import Xs, Y, delta, eps, f, g, i, j, lam, mu, n, sigma
from proofs.tactics.transcript import print_derivations

_total, _factor = Sum(Xs(j), (j, 1, n)), exp(lam * Xs(j))
_TERMS = [lam >= 0, Independent(Xs, n), ForAll((j, 1, n), Integrable(_factor))]


@theorem(
    given=[*_TERMS, ForAll((j, 1, n), E(_factor) <= f(j))],
    claim=P(_total >= eps) <= Product(f(j), (j, 1, n)) * exp(-lam * eps),
)
def independent_chernoff(proof: Proof) -> None:
    """Any bounds on the terms' moment generating functions bound the tail of an independent sum."""
    mgf = independent_sum_mgf.at(X=Xs, c=Lambda(j, lam))
    proof.have(Integrable(exp(lam * _total)), by=mgf)
    (proof.calc(E(exp(lam * _total))).eq(Product(E(_factor), (j, 1, n)), by=mgf).le(Product(f(j), (j, 1, n))))
    proof.conclude(by=chernoff)


@theorem(
    given=[*_TERMS, ForAll((j, 1, n), E(_factor) <= exp(g(j)))],
    claim=P(_total >= eps) <= exp(Sum(g(j), (j, 1, n)) - lam * eps),
)
def independent_chernoff_exp(proof: Proof) -> None:
    """The same when each bound is an exponential, so that the exponents add."""
    proof.conclude(by=[independent_chernoff.at(f=Lambda(j, exp(g(j))), lam=lam), exp_sum])


_mean, _width = sample_mean(Xs, n), sqrt(2 * sigma**2 * log(2 / delta) / n)


@theorem(
    "Confidence interval",
    given=[
        n >= 1,
        sigma > 0,
        Independent(Xs, n),
        ForAll((j, 1, n), Subgaussian(Xs(j) - mu, sigma)),
        delta > 0,
        delta < 1,
    ],
    claim=P(Abs(_mean - mu) >= _width) <= delta,
)
def confidence_interval(proof: Proof) -> None:
    """The width makes each tail of Corollary 5.5 equal to δ/2."""
    above, below = _mean >= mu + _width, _mean <= mu - _width
    proof.have(log(2 / delta) >= 0)
    proof.have(P(above) <= delta / 2, by=mean_upper_tail.at(eps=_width))
    proof.have(P(below) <= delta / 2, by=mean_lower_tail.at(eps=_width))
    proof.calc(P(Abs(_mean - mu) >= _width)).le(P(above | below)).le(delta, by=union_of_two)


IsMaximum = define(
    "IsMaximum",
    [Y, Xs, n],
    Always(Exists((j, 1, n), Eq(Y, Xs(j)))) & Always(ForAll((j, 1, n), Xs(j) <= Y)),
    doc="Y is the greatest of X(1), …, X(n).",
)
_MAXIMUM = [n >= 2, ForAll((j, 1, n), Subgaussian(Xs(j), sigma)), IsMaximum(Y, Xs, n)]


@theorem(given=_MAXIMUM, claim=[Integrable(exp(lam * Y)), E(exp(lam * Y)) <= n * exp(lam**2 * sigma**2 / 2)])
def maximum_mgf(proof: Proof) -> None:
    """exp(λY) is one term of a positive sum."""
    total = Sum(exp(lam * Xs(j)), (j, 1, n))
    proof.have(ForAll((i, 1, n), exp(lam * Xs(i)) <= total), by=term_le_sum.at(i=i))
    proof.have(Exists((j, 1, n), Eq(Y, Xs(j))), by=IsMaximum)
    proof.have(Integrable(exp(lam * Y)), by=dominated.at(Y=total))
    (
        proof.calc(E(exp(lam * Y)))
        .le(E(total))
        .eq(Sum(E(exp(lam * Xs(j))), (j, 1, n)))
        .le(Sum(exp(lam**2 * sigma**2 / 2), (j, 1, n)), by=subgaussian_mgf)
        .eq(n * exp(lam**2 * sigma**2 / 2))
    )


@theorem(given=_MAXIMUM, claim=lam * E(Y) <= log(n) + lam**2 * sigma**2 / 2)
def maximum_at_any_rate(proof: Proof) -> None:
    """Jensen's inequality, and then logarithms."""
    proof.have(Integrable(exp(Y)), by=maximum_mgf.at(lam=1, Y=Y))
    proof.have(Integrable(exp(-Y)), by=maximum_mgf.at(lam=-1, Y=Y))
    proof.have(Integrable(Y), by=integrable_between.at(Y=-exp(-Y), Z=exp(Y)))
    (
        proof.calc(exp(lam * E(Y)))
        .eq(exp(E(lam * Y)))
        .le(E(exp(lam * Y)), by=[jensen_exp, maximum_mgf])
        .le(exp(lam**2 * sigma**2 / 2) * n, by=maximum_mgf)
    )


@theorem("Expected maximum", given=_MAXIMUM, claim=E(Y) <= sqrt(2 * sigma**2 * log(n)))
def expected_maximum(proof: Proof) -> None:
    """The rate 2·log(n)/E(Y) is the best one at equality, and unlike √(2·log n)/σ it also serves when σ = 0."""
    proof.have(log(n) > 0)
    with proof.assume(E(Y) > 0):
        proof.have(E(Y) ** 2 <= 2 * sigma**2 * log(n), by=maximum_at_any_rate.at(lam=2 * log(n) / E(Y)))


if __name__ == "__main__":
    print_derivations(globals())
