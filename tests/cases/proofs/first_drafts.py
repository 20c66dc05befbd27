"""Textbook results that are not in the library, each as it was first written from the manual."""

from sympy import Abs, Eq, Implies, Lambda, Product, Rational, Sum, ceiling, exp, log, sqrt

from proofs import Always, E, Exists, ForAll, Indicator, Integrable, P, define, theorem
from proofs.library import (
    ETC,
    BestArm,
    BoundedRewards,
    Independent,
    IndependentRewards,
    Policy,
    Regret,
    Subgaussian,
    SubgaussianRewards,
    arm_lower_tail,
    arm_upper_tail,
    bounded_rewards_subgaussian,
    cauchy_schwarz,
    chernoff,
    empirical_mean,
    etc_expected_pulls,
    exp_sum,
    gap,
    independent_sum_mgf,
    markov,
    pulls,
    regret_decomposition,
    subgaussian_lower_tail,
    subgaussian_tail,
    sum_empty,
    sum_last,
    total_pulls,
    union_bound,
)
from proofs.library.symbols import A, X, Xs, a, b, best, c, delta, eps, i, j, k, lam, m, mu, mus, n, sigma, t

Spread = define("Spread", [X], E((X - E(X)) ** 2))


@theorem(given=[Integrable(X), Integrable(X**2)], claim=Eq(Spread(X), E(X**2) - E(X) ** 2))
def variance_formula(proof):
    proof.calc(Spread(X)).eq(E(X**2 - 2 * E(X) * X + E(X) ** 2)).eq(E(X**2) - E(X) ** 2)


@theorem(given=[Integrable(X), Integrable(X**2)], claim=E(X) ** 2 <= E(X**2))
def square_of_the_mean(proof):
    proof.have(Spread(X) >= 0)
    proof.conclude(by=variance_formula)


@theorem(
    given=[a > 0, sigma > 0, Integrable(X), Integrable(X**2), Eq(E(X), mu), Eq(Spread(X), sigma**2)],
    claim=P(Abs(X - mu) < a * sigma) >= 1 - 1 / a**2,
)
def chebyshev_interval(proof):
    (
        proof.calc(P(Abs(X - mu) >= a * sigma))
        .eq(P((X - mu) ** 2 >= a**2 * sigma**2))
        .le(E((X - mu) ** 2) / (a**2 * sigma**2), by=markov)
        .eq(1 / a**2)
    )


@theorem(given=[Always(X >= 0), Always(X <= 1), Eq(E(X), mu)], claim=Spread(X) <= mu * (1 - mu))
def variance_on_the_unit_interval(proof):
    proof.have(E(X**2) <= E(X))
    proof.conclude(by=variance_formula)


SubExponential = define(
    "SubExponential",
    [X, sigma, b],
    ForAll(lam, Implies(Abs(lam) * b <= 1, Integrable(exp(lam * X)) & (E(exp(lam * X)) <= exp(lam**2 * sigma**2 / 2)))),
)
total = Sum(Xs(j), (j, 1, n))
TERMS = [n >= 1, sigma > 0, b > 0, Independent(Xs, n), ForAll((j, 1, n), SubExponential(Xs(j), sigma, b))]


@theorem(given=[*TERMS, lam >= 0, lam * b <= 1], claim=P(total >= eps) <= exp(n * lam**2 * sigma**2 / 2 - lam * eps))
def subexponential_at_any_rate(proof):
    proof.unfold(SubExponential)
    mgf = independent_sum_mgf.at(c=Lambda(j, lam))
    proof.have(Integrable(exp(lam * total)), by=mgf)
    (
        proof.calc(E(exp(lam * total)))
        .eq(Product(E(exp(lam * Xs(j))), (j, 1, n)), by=mgf)
        .le(Product(exp(lam**2 * sigma**2 / 2), (j, 1, n)))
        .eq(exp(n * lam**2 * sigma**2 / 2), by=exp_sum)
    )
    proof.conclude(by=chernoff)


@theorem(
    given=[*TERMS, eps >= 0],
    claim=P(total >= eps) <= exp(-(eps**2) / (2 * n * sigma**2)) + exp(-eps / (2 * b)),
)
def subexponential_tail(proof):
    with proof.assume(eps * b <= n * sigma**2):
        proof.conclude(by=subexponential_at_any_rate.at(lam=eps / (n * sigma**2)))
    with proof.assume(eps * b > n * sigma**2):
        proof.conclude(by=subexponential_at_any_rate.at(lam=1 / b))


@theorem(
    given=[n >= 1, sigma > 0, delta > 0, delta < 1, ForAll((j, 1, n), Subgaussian(Xs(j), sigma))],
    claim=P(Exists((j, 1, n), Abs(Xs(j)) >= sigma * sqrt(2 * log(2 * n / delta)))) <= delta,
)
def largest_of_many(proof):
    width = sigma * sqrt(2 * log(2 * n / delta))
    with proof.fix(j, 1, n):
        (
            proof.calc(P(Abs(Xs(j)) >= width))
            .le(P(Xs(j) >= width) + P(Xs(j) <= -width))
            .le(2 * exp(-(width**2) / (2 * sigma**2)), by=[subgaussian_tail, subgaussian_lower_tail])
            .eq(delta / n)
        )
    proof.conclude(by=union_bound)


@theorem(given=[n >= 0], claim=Sum(1 / sqrt(t), (t, 1, n)) <= 2 * sqrt(n))
def inverse_roots(proof):
    proof.induction(n)
    proof.conclude(by=[sum_last, sum_empty])


@theorem(given=[n >= 1, c >= 0], claim=Sum(sqrt(c * log(n) / t), (t, 1, n)) <= 2 * sqrt(c * n * log(n)))
def sum_of_widths(proof):
    (
        proof.calc(Sum(sqrt(c * log(n) / t), (t, 1, n)))
        .eq(sqrt(c * log(n)) * Sum(1 / sqrt(t), (t, 1, n)))
        .le(sqrt(c * log(n)) * 2 * sqrt(n), by=inverse_roots)
    )


count = E(pulls(i, n))


@theorem(
    given=[BestArm(), Policy(n), n >= 1, c >= 0, ForAll((i, 1, k), gap(i) ** 2 * count <= c)],
    claim=Regret(n) <= sqrt(c * k * n),
)
def regret_by_cauchy_schwarz(proof):
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * count, (i, 1, k)), by=regret_decomposition)
        .eq(Sum(gap(i) * sqrt(count) * sqrt(count), (i, 1, k)))
        .le(Sum(sqrt(c) * sqrt(count), (i, 1, k)))
    )
    proof.have(Sum(sqrt(c) * sqrt(count), (i, 1, k)) ** 2 <= c * k * Sum(count, (i, 1, k)), by=cauchy_schwarz)
    proof.conclude(by=total_pulls)


@theorem(given=[BestArm(), BoundedRewards(), Policy(n), n >= 0], claim=Regret(n) <= n)
def regret_at_most_linear(proof):
    proof.calc(Regret(n)).eq(Sum(gap(i) * count, (i, 1, k)), by=regret_decomposition).le(Sum(count, (i, 1, k))).eq(
        n, by=total_pulls
    )


radius = sqrt(2 * log(n) / m)
unclean = Exists((i, 1, k), Abs(empirical_mean(i, m) - mus(i)) >= radius)
BANDIT = [BestArm(), IndependentRewards(), BoundedRewards(), n >= 2, m >= 1]
chosen = A(m * k + 1)


@theorem(given=BANDIT, claim=P(unclean) <= 2 * k / n**4)
def clean_event(proof):
    half = Rational(1, 2)
    proof.have(SubgaussianRewards(half), by=bounded_rewards_subgaussian)
    with proof.fix(i, 1, k):
        above, below = empirical_mean(i, m) >= mus(i) + radius, empirical_mean(i, m) <= mus(i) - radius
        proof.have(P(above) <= 1 / n**4, by=arm_upper_tail)
        proof.have(P(below) <= 1 / n**4, by=arm_lower_tail)
        proof.have(P(Abs(empirical_mean(i, m) - mus(i)) >= radius) <= P(above) + P(below))
    (
        proof.calc(P(unclean))
        .le(Sum(P(Abs(empirical_mean(i, m) - mus(i)) >= radius), (i, 1, k)), by=union_bound)
        .le(2 * k / n**4)
    )


@theorem(given=[*BANDIT, ETC(m)], claim=E(gap(chosen)) <= 2 * radius + P(unclean))
def chosen_arm_is_good(proof):
    proof.have((chosen >= 1) & (chosen <= k), by=ETC)
    proof.have(empirical_mean(best, m) <= empirical_mean(chosen, m), by=ETC)
    proof.have(Implies(~unclean, gap(chosen) <= 2 * radius))
    proof.have(gap(chosen) <= 2 * radius + Indicator(unclean))


third = Rational(1, 3)
rate = n ** (2 * third) * (k * log(n)) ** third


@theorem(
    given=[n >= 2, k >= 1, Eq(m, ceiling((n / k) ** (2 * third) * log(n) ** third))],
    claim=m * k + 2 * n * radius <= k + 4 * rate,
)
def two_thirds_rate(proof):
    budget = (n / k) ** (2 * third) * log(n) ** third
    proof.have(m >= budget)
    proof.calc(m * k).le((budget + 1) * k).eq(rate + k)
    proof.calc(n * radius).le(n * sqrt(2 * log(n) / budget)).eq(sqrt(2) * rate)


@theorem(
    given=[BestArm(), BoundedRewards(), ETC(m), m >= 1, m * k <= n],
    claim=Regret(n) <= m * k + n * Sum(gap(i) * P(Eq(chosen, i)), (i, 1, k)),
)
def exploring_costs_at_most_mk(proof):
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * count, (i, 1, k)), by=regret_decomposition)
        .eq(Sum(gap(i) * (m + (n - m * k) * P(Eq(chosen, i))), (i, 1, k)), by=etc_expected_pulls)
        .le(m * k + n * Sum(gap(i) * P(Eq(chosen, i)), (i, 1, k)))
    )
