"""Whatever m it is given, ETC has regret of the order n^(2/3) on some pair of Gaussian arms."""

from typing import Any

from sympy import Implies, Lambda, Piecewise, Pow, Product, Rational, Sum, exp, sqrt

from proofs import E, ForAll, Indicator, Integrable, P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import (
    ETC,
    IndependentRewards,
    IndependentTable,
    Regret,
    TwoArms,
    empirical_mean,
    etc_expected_pulls,
    etc_exploration_cost,
    exp_sum,
    linearity,
    pulls,
    sum_linear,
    sum_single,
    two_arm_gaps,
    two_arm_regret,
)
from proofs.library.adaptive.letters import y
from proofs.library.adaptive.normal import StandardNormal, normal_mgf
from proofs.library.estimates import error
from proofs.library.etc import chosen
from proofs.library.independence import independent_table_mgf
from proofs.library.symbols import Delta, R, Y, best, cs, i, j, k, lam, m, mus, n, x
from proofs.library.two_arms import worse
from proofs.tactics.transcript import print_derivations

_NORMAL = [IndependentRewards(), ForAll((i, 1, k), j, Implies(j >= 1, StandardNormal(R(i, j) - mus(i))))]
_combined = Sum(cs(i) * error(i), (i, 1, k))


@theorem(
    given=[*_NORMAL, m >= 1],
    claim=[Integrable(exp(_combined)), Eq(E(exp(_combined)), exp(Sum(cs(i) ** 2 / (2 * m), (i, 1, k))))],
)
def normal_errors_mgf(proof: Proof) -> None:
    """A combination of the arms' errors is a weighted sum over the table, so its generating function factorises."""
    cells, weight = ((j, 1, m), (i, 1, k)), cs(i) / m
    term, mgf = weight * (R(i, j) - mus(i)), independent_table_mgf.at(c=Lambda(i, weight))
    proof.have(IndependentTable(R, k, m), by=IndependentRewards)
    with proof.fix(i, 1, k):
        each = normal_mgf.at(X=R(i, j) - mus(i), lam=weight)
        proof.have(ForAll((j, 1, m), Integrable(exp(term)) & Eq(E(exp(term)), exp(weight**2 / 2))), by=each)
        (
            proof.calc(Product(E(exp(term)), (j, 1, m)))
            .eq(Product(exp(weight**2 / 2), (j, 1, m)))
            .eq(exp(cs(i) ** 2 / (2 * m)), by=exp_sum)
        )
    proof.have(Eq(Sum(term, *cells), _combined), by=sum_linear)
    proof.have(Eq(exp(_combined), exp(Sum(term, *cells))))
    proof.have(Integrable(exp(Sum(term, *cells))), by=mgf)
    (
        proof.calc(E(exp(_combined)))
        .eq(Product(E(exp(term)), *cells), by=mgf)
        .eq(Product(exp(cs(i) ** 2 / (2 * m)), (i, 1, k)))
        .eq(exp(Sum(cs(i) ** 2 / (2 * m), (i, 1, k))), by=exp_sum)
    )


_luck = error(worse) - error(best)


@theorem(
    given=[TwoArms(Delta), *_NORMAL, m >= 1],
    claim=[Integrable(exp(lam * _luck)), Eq(E(exp(lam * _luck)), exp(lam**2 / m))],
)
def luck_mgf(proof: Proof) -> None:
    """Give weight λ to the worse arm, and −λ to the best."""
    weight = Lambda(i, lam * Indicator(Eq(i, worse)) - lam * Indicator(Eq(i, best)))
    combined, mgf = Sum(weight(i) * error(i), (i, 1, k)), normal_errors_mgf.at(c=weight)
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.have(mgf.claim, by=mgf)
    picked = [Sum(Indicator(Eq(i, arm)) * error(i), (i, 1, k)) for arm in (worse, best)]
    proof.calc(combined).eq(lam * picked[0] - lam * picked[1], by=sum_linear).eq(lam * _luck, by=sum_single)
    proof.have(Eq(exp(lam * _luck), exp(combined)))
    proof.calc(Sum(weight(i) ** 2 / (2 * m), (i, 1, k))).eq(Sum(lam**2 / (2 * m), (i, 1, k))).eq(lam**2 / m)


_quarter = Rational(1, 4)


@theorem(
    given=[
        Integrable(exp(Y)),
        Integrable(exp(2 * Y)),
        Eq(E(exp(Y)), exp(Rational(1, 2))),
        Eq(E(exp(2 * Y)), exp(2)),
    ],
    claim=P(Y > _quarter) >= Rational(1, 40),
)
def normal_exceeds_quarter(proof: Proof) -> None:
    """Two moments of exp(Y) suffice: with u = (exp(Y) − exp(1/4))/13, the indicator is at least 2u − u²."""
    root, excess = exp(_quarter), (exp(Y) - exp(_quarter)) / 13

    def parabola(first: Any, second: Any) -> Any:
        return 2 * (first - root) / 13 - (second - 2 * root * first + exp(2 * _quarter)) / 169

    proof.calc(parabola(exp(Y), exp(2 * Y))).eq(2 * excess - excess**2).le(Indicator(Y > _quarter))
    (
        proof.calc(P(Y > _quarter))
        .ge(E(parabola(exp(Y), exp(2 * Y))))
        .eq(parabola(E(exp(Y)), E(exp(2 * Y))), by=linearity)
        .eq(parabola(exp(2 * _quarter), exp(2)))
        .ge(Rational(1, 40))
    )


_RUN = [TwoArms(Delta), *_NORMAL, ETC(m), m >= 1, 2 * m <= n]


@theorem(given=[*_RUN, Eq(8 * m * Delta**2, 1)], claim=Regret(n) >= n * Delta / 40)
def etc_misses_small_gap(proof: Proof) -> None:
    """At this gap, ETC commits to the worse arm whenever a standard normal exceeds 1/4."""
    rate = 2 * m * Delta
    standard = rate * _luck
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.have((Delta > 0) & Eq(rate**2 / m, Rational(1, 2)))
    for power in (1, 2):
        moment = Integrable(exp(power * standard)) & Eq(E(exp(power * standard)), exp(Rational(power**2, 2)))
        proof.have(moment, by=luck_mgf.at(lam=power * rate))
    with proof.assume(standard > _quarter):
        proof.have(empirical_mean(worse, m) > empirical_mean(best, m))
        proof.have(Eq(chosen, worse), by=ETC)
    (
        proof.calc(P(Eq(chosen, worse)))
        .ge(P(standard > _quarter))
        .ge(Rational(1, 40), by=normal_exceeds_quarter.at(Y=standard))
    )
    proof.have(E(pulls(worse, n)) >= n / 40, by=etc_expected_pulls.at(i=worse))
    proof.conclude(by=two_arm_regret)


@theorem(given=[x > 0, y > 0], claim=[Implies(x**3 >= y**3, x >= y), Implies(x**3 < y**3, x < y)])
def cubes_in_order(proof: Proof) -> None:
    """Trade one factor at a time."""
    with proof.assume(x < y):
        proof.calc(x**3).lt(x**2 * y).lt(x * y**2).lt(y**3)
    with proof.assume(x >= y):
        proof.calc(x**3).ge(x**2 * y).ge(x * y**2).ge(y**3)


_m_is_large = (24 * m) ** 3 >= n**2
_ROOT = [m >= 1, n >= 1, y > 0, Eq(y**3, n**2)]  # y is n^(2/3).


@theorem(given=[*_ROOT, _m_is_large], claim=m >= y / 24)
def large_m_costs(proof: Proof) -> None:
    """Take cube roots."""
    proof.conclude(by=cubes_in_order.at(x=24 * m, y=y))


@theorem(given=[*_ROOT, ~_m_is_large, Delta > 0, Eq(8 * m * Delta**2, 1)], claim=n * Delta / 40 >= y / 24)
def small_m_costs(proof: Proof) -> None:
    """Here 24m < y, so that Δ² ≥ 3/y, and √3/40 exceeds 1/24."""
    proof.have(24 * m < y, by=cubes_in_order.at(x=24 * m, y=y))
    proof.have(y * Delta**2 >= 3)
    proof.have((n * Delta) ** 2 >= 3 * y**2)


_power = n ** Rational(2, 3)


@theorem(
    "No fixed m beats n^(2/3)",
    given=[*_RUN, Eq(Delta, Piecewise((1, _m_is_large), (1 / sqrt(8 * m), True)))],
    claim=Regret(n) >= _power / 24,
)
def etc_lower_bound(proof: Proof) -> None:
    """A large m wastes its exploration on a gap of 1, and a small one cannot make out a gap of 1/√(8m)."""
    proof.have((_power > 0) & Eq(Pow(_power, 3, evaluate=False), n**2))
    with proof.assume(_m_is_large):
        proof.have(Eq(Delta, 1))
        proof.calc(Regret(n)).ge(m * Delta, by=etc_exploration_cost).eq(m).ge(
            _power / 24, by=large_m_costs.at(y=_power)
        )
    with proof.assume(~_m_is_large):
        proof.have((Delta > 0) & Eq(8 * m * Delta**2, 1))
        (
            proof.calc(Regret(n))
            .ge(n * Delta / 40, by=etc_misses_small_gap)
            .ge(_power / 24, by=small_m_costs.at(y=_power))
        )


if __name__ == "__main__":
    print_derivations(globals())
