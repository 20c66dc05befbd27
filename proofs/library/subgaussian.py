"""Subgaussian variables: the tail bound, sums, and the concentration of a sample mean."""

from sympy import Lambda, Product, Sum, diff, exp, solve, sqrt

from proofs import E, ForAll, Integrable, P, Proof, define
from proofs.language.notation import Eq
from proofs.library.expectation import markov
from proofs.library.independence import Independent, independent_shifted, independent_sum_mgf
from proofs.library.sums import exp_sum
from proofs.library.symbols import X, Xs, c, cs, eps, j, lam, mu, n, sigma, sigmas, tau
from proofs.tactics.theorems import theorem
from proofs.tactics.transcript import print_derivations

Subgaussian = define(
    "Subgaussian",
    [X, sigma],
    ForAll(lam, Integrable(exp(lam * X)) & (E(exp(lam * X)) <= exp(lam**2 * sigma**2 / 2))),
    doc="X is σ-subgaussian.",
)
sample_mean = define("sample_mean", [Xs, n], Sum(Xs(j), (j, 1, n)) / n, doc="The mean of X(1), …, X(n).")


@theorem(given=[Subgaussian(X, sigma)], claim=Integrable(exp(lam * X)), automatic=True)
def subgaussian_integrable(proof: Proof) -> None:
    """The moment generating function is finite."""
    proof.unfold(Subgaussian)


@theorem(given=[Subgaussian(X, sigma)], claim=E(exp(lam * X)) <= exp(lam**2 * sigma**2 / 2))
def subgaussian_mgf(proof: Proof) -> None:
    """The definition, at one λ."""
    proof.unfold(Subgaussian)


@theorem(
    "Theorem 2.1",
    given=[sigma > 0, eps >= 0, Subgaussian(X, sigma)],
    claim=P(X >= eps) <= exp(-(eps**2) / (2 * sigma**2)),
)
def subgaussian_tail(proof: Proof) -> None:
    """Markov's inequality for exp(λX), at the λ that makes the resulting exponent least."""
    exponent = lam**2 * sigma**2 / 2 - lam * eps
    [best] = solve(diff(exponent, lam), lam, check=False, simplify=False)
    (
        proof.calc(P(X >= eps))
        .le(P(exp(best * X) >= exp(best * eps)))
        .le(E(exp(best * X)) / exp(best * eps), by=markov)
        .le(exp(exponent.subs(lam, best)), by=subgaussian_mgf)
    )


@theorem(given=[Subgaussian(X, sigma), c**2 * sigma**2 <= tau**2], claim=Subgaussian(c * X, tau))
def subgaussian_scaled(proof: Proof) -> None:
    """cX is |c|σ-subgaussian, and so τ-subgaussian for any larger τ."""
    with proof.fix(lam):
        proof.calc(E(exp(lam * c * X))).le(exp(lam**2 * c**2 * sigma**2 / 2), by=subgaussian_mgf).le(
            exp(lam**2 * tau**2 / 2)
        )
    proof.unfold(Subgaussian)


@theorem(given=subgaussian_tail.given, claim=P(X <= -eps) <= subgaussian_tail.bound)
def subgaussian_lower_tail(proof: Proof) -> None:
    """Theorem 2.1 for −X."""
    proof.have(Subgaussian(-X, sigma), by=subgaussian_scaled.at(c=-1))
    proof.conclude(by=subgaussian_tail.at(X=-X, eps=eps))


_weighted, _variance = Sum(cs(j) * Xs(j), (j, 1, n)), Sum(cs(j) ** 2 * sigmas(j) ** 2, (j, 1, n))


@theorem(
    "LS Lemma 5.4",
    given=[Independent(Xs, n), ForAll((j, 1, n), Subgaussian(Xs(j), sigmas(j)))],
    claim=Subgaussian(_weighted, sqrt(_variance)),
)
def subgaussian_sum(proof: Proof) -> None:
    """The moment generating functions multiply, so the variance proxies add."""
    with proof.fix(lam):
        term, exponent = lam * cs(j) * Xs(j), lam**2 * cs(j) ** 2 * sigmas(j) ** 2 / 2
        mgf = independent_sum_mgf.at(X=Xs, c=Lambda(j, lam * cs(j)))
        proof.have(Integrable(exp(lam * _weighted)), by=mgf)
        (
            proof.calc(E(exp(lam * _weighted)))
            .eq(Product(E(exp(term)), (j, 1, n)), by=mgf)
            .le(Product(exp(exponent), (j, 1, n)), by=subgaussian_mgf)
            .eq(exp(Sum(exponent, (j, 1, n))), by=exp_sum)
            .eq(exp(lam**2 * sqrt(_variance) ** 2 / 2))
        )
    proof.unfold(Subgaussian)


SAMPLE = [n >= 1, sigma > 0, Independent(Xs, n), ForAll((j, 1, n), Subgaussian(Xs(j) - mu, sigma))]


@theorem(given=SAMPLE, claim=Subgaussian(sample_mean(Xs, n) - mu, sigma / sqrt(n)))
def mean_subgaussian(proof: Proof) -> None:
    """Averaging n independent terms divides σ by √n."""
    centred = Lambda(j, Xs(j) - mu)
    error, variance = Sum((Xs(j) - mu) / n, (j, 1, n)), Sum(sigma**2 / n**2, (j, 1, n))
    proof.have(Independent(centred, n), by=independent_shifted)
    proof.have(Subgaussian(error, sqrt(variance)), by=subgaussian_sum.at(X=centred, c=Lambda(j, 1 / n)))
    proof.have(Eq(sample_mean(Xs, n) - mu, error))
    proof.have(Eq(sqrt(variance), sigma / sqrt(n)))


@theorem(
    "Corollary 5.5",
    given=[*SAMPLE, eps >= 0],
    claim=P(sample_mean(Xs, n) >= mu + eps) <= exp(-n * eps**2 / (2 * sigma**2)),
)
def mean_upper_tail(proof: Proof) -> None:
    """Theorem 2.1 for the error of the mean."""
    error = sample_mean(Xs, n) - mu
    proof.have(Subgaussian(error, sigma / sqrt(n)), by=mean_subgaussian)
    proof.conclude(by=subgaussian_tail.at(X=error, eps=eps))


@theorem(
    "Corollary 5.5",
    given=[*SAMPLE, eps >= 0],
    claim=P(sample_mean(Xs, n) <= mu - eps) <= exp(-n * eps**2 / (2 * sigma**2)),
)
def mean_lower_tail(proof: Proof) -> None:
    """The same below the mean."""
    error = sample_mean(Xs, n) - mu
    proof.have(Subgaussian(error, sigma / sqrt(n)), by=mean_subgaussian)
    proof.conclude(by=subgaussian_lower_tail.at(X=error, eps=eps))


if __name__ == "__main__":
    print_derivations(globals())
