"""How well the empirical means of a bandit's arms estimate the true ones."""

from typing import Any

from sympy import Lambda, Ne, Product, Sum, exp, sqrt

from proofs import E, ForAll, Indicator, Integrable, P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library.bandit import BestArm, IndependentRewards, SubgaussianRewards, bandit, empirical_mean, gap
from proofs.library.independence import IndependentTable, independent_table_mgf
from proofs.library.subgaussian import Subgaussian, subgaussian_lower_tail, subgaussian_mgf, subgaussian_tail
from proofs.library.sums import exp_sum, sum_single
from proofs.library.symbols import R, a, b, best, cs, eps, i, j, k, lam, m, mus, s, sigma, sigmas, t
from proofs.tactics.transcript import print_derivations


def error(arm: Any) -> Any:
    return empirical_mean(arm, m) - mus(arm)


_combined, _variance = Sum(cs(i) * error(i), (i, 1, k)), Sum(cs(i) ** 2 * sigmas(i) ** 2, (i, 1, k))


@theorem(
    given=[m >= 1, IndependentRewards(), ForAll((i, 1, k), (j, 1, m), Subgaussian(R(i, j) - mus(i), sigmas(i)))],
    claim=Subgaussian(_combined, sqrt(_variance / m)),
)
def weighted_errors(proof: Proof) -> None:
    """Any combination of the arms' errors is a weighted sum over the table, so its generating function factorises."""
    cells = (j, 1, m), (i, 1, k)
    proof.have(IndependentTable(R, k, m), by=IndependentRewards)
    with proof.fix(lam):
        weight = lam * cs(i) / m
        term, exponent = weight * (R(i, j) - mus(i)), weight**2 * sigmas(i) ** 2 / 2
        mgf = independent_table_mgf.at(c=Lambda(i, weight))
        proof.calc(Sum(term, *cells)).eq(Sum(lam * cs(i) * error(i), (i, 1, k))).eq(lam * _combined)
        proof.have(Integrable(exp(lam * _combined)), by=mgf)
        with proof.fix(i, 1, k):
            row = Product(E(exp(term)), (j, 1, m))
            (
                proof.calc(row)
                .le(Product(exp(exponent), (j, 1, m)), by=subgaussian_mgf)
                .eq(exp(m * exponent), by=exp_sum)
            )
        (
            proof.calc(E(exp(lam * _combined)))
            .eq(Product(row, (i, 1, k)), by=mgf)
            .le(Product(exp(m * exponent), (i, 1, k)))
            .eq(exp(Sum(m * exponent, (i, 1, k))), by=exp_sum)
            .eq(exp(lam**2 * _variance / (2 * m)))
        )
    proof.unfold(Subgaussian)


_ARMS = [m >= 1, i >= 1, i <= k, s >= 1, s <= k]
_NOISE = ForAll((t, 1, k), (j, 1, m), Subgaussian(R(t, j) - mus(t), sigmas(t)))


@theorem(
    given=[*_ARMS, Ne(i, s), IndependentRewards(), _NOISE],
    claim=Subgaussian(a * error(i) + b * error(s), sqrt((a**2 * sigmas(i) ** 2 + b**2 * sigmas(s) ** 2) / m)),
)
def two_errors(proof: Proof) -> None:
    """Give weight a to arm i, b to arm s, and 0 to the others."""
    first, second = Indicator(Eq(t, i)), Indicator(Eq(t, s))
    weight = a * first + b * second
    combined, variance = Sum(weight * error(t), (t, 1, k)), Sum(weight**2 * sigmas(t) ** 2, (t, 1, k))
    proof.have(Subgaussian(combined, sqrt(variance / m)), by=weighted_errors.at(c=Lambda(t, weight), sigma=sigmas))
    (
        proof.calc(combined)
        .eq(a * Sum(first * error(t), (t, 1, k)) + b * Sum(second * error(t), (t, 1, k)))
        .eq(a * error(i) + b * error(s), by=sum_single)
    )
    (
        proof.calc(variance)
        .eq(Sum(a**2 * first * sigmas(t) ** 2 + b**2 * second * sigmas(t) ** 2, (t, 1, k)))
        .eq(a**2 * sigmas(i) ** 2 + b**2 * sigmas(s) ** 2, by=sum_single)
    )


_ARM = [sigma > 0, IndependentRewards(), SubgaussianRewards(sigma), m >= 1, i >= 1, i <= k]


@theorem(given=_ARM, claim=Subgaussian(error(i), sigma / sqrt(m)))
def one_error(proof: Proof) -> None:
    """Give weight 1 to arm i, and 0 to the others."""
    weight = Indicator(Eq(t, i))
    combined, variance = Sum(weight * error(t), (t, 1, k)), Sum(weight**2 * sigma**2, (t, 1, k))
    single = weighted_errors.at(c=Lambda(t, weight), sigma=Lambda(t, sigma))
    proof.have(Subgaussian(combined, sqrt(variance / m)), by=[single, SubgaussianRewards])
    proof.have(Eq(combined, error(i)), by=sum_single)
    proof.calc(variance).eq(Sum(weight * sigma**2, (t, 1, k))).eq(sigma**2, by=sum_single)


_tail = exp(-m * eps**2 / (2 * sigma**2))


@theorem(given=[*_ARM, eps >= 0], claim=P(empirical_mean(i, m) >= mus(i) + eps) <= _tail)
def arm_upper_tail(proof: Proof) -> None:
    """Corollary 5.5 for one arm."""
    proof.conclude(by=[subgaussian_tail.at(X=error(i), sigma=sigma / sqrt(m), eps=eps), one_error])


@theorem(given=[*_ARM, eps >= 0], claim=P(empirical_mean(i, m) <= mus(i) - eps) <= _tail)
def arm_lower_tail(proof: Proof) -> None:
    """The same below the mean."""
    proof.conclude(by=[subgaussian_lower_tail.at(X=error(i), sigma=sigma / sqrt(m), eps=eps), one_error])


def misorder_bound(noise: Any) -> Any:
    return exp(-m * gap(i) ** 2 / (4 * noise**2))


_misordered = P(empirical_mean(i, m) >= empirical_mean(best, m))


@theorem(
    "(2.3) for any σ",
    given=[sigma > 0, *bandit(sigma), m >= 1, i >= 1, i <= k],
    claim=_misordered <= misorder_bound(sigma),
)
def etc_misorder_sigma(proof: Proof) -> None:
    """Arm i overtakes the best arm only if the difference of their errors reaches the gap."""
    proof.unfold(BestArm, SubgaussianRewards)
    with proof.assume(Eq(i, best)):
        proof.conclude()
    with proof.assume(Ne(i, best)):
        difference = error(i) - error(best)
        pair = two_errors.at(a=1, b=-1, i=i, s=best, sigma=Lambda(t, sigma))
        proof.have(Subgaussian(difference, sqrt(2 * sigma**2 / m)), by=pair)
        proof.calc(_misordered).eq(P(difference >= gap(i))).le(misorder_bound(sigma), by=subgaussian_tail)


@theorem("(2.3)", given=[*bandit(1), m >= 1, i >= 1, i <= k], claim=_misordered <= misorder_bound(1))
def etc_misorder(proof: Proof) -> None:
    """The case σ = 1."""
    proof.conclude(by=etc_misorder_sigma.at(sigma=1))


if __name__ == "__main__":
    print_derivations(globals())
