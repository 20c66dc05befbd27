"""Further bounds for ETC on two arms."""

from sympy import Rational, ceiling, exp, log, sqrt

from proofs import P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import (
    ETC,
    IndependentRewards,
    Regret,
    SubgaussianRewards,
    TwoArms,
    empirical_mean,
    enough_exploration,
    etc_misorder,
    etc_pulls,
    etc_two_arm,
    etc_worst_case,
    exp_above_tangent,
    log_below_rational_line,
    pulls,
    two_arm_gaps,
    two_arm_trivial,
)
from proofs.library.symbols import A, Delta, best, delta, k, m, n, u, x
from proofs.tactics.transcript import print_derivations

_TWO_ARMS = [TwoArms(Delta), IndependentRewards(), SubgaussianRewards(1), ETC(m)]
_wrong = exp(-m * Delta**2 / 4)


@theorem(given=[u >= 1], claim=[1 + log(u) - 2 * log(u) / u <= sqrt(u), log(u) <= sqrt(u)])
def sharp_constant(proof: Proof) -> None:
    """A line through the origin bounds log √u well enough."""
    proof.have(Eq(log(u), 2 * log(sqrt(u))))
    proof.have((log(u) >= 0) & (log(u) <= 4 * sqrt(u) / 5), by=log_below_rational_line.at(x=sqrt(u)))


@theorem("(2.5) with C = 2", given=etc_worst_case.given, claim=Regret(n) <= Delta + 2 * sqrt(n))
def etc_worst_case_sharp(proof: Proof) -> None:
    """The textbook loses its constant by replacing n − 2m with n."""
    hard = n * Delta**2 / 4
    real_m, scale = 4 * log(hard) / Delta**2, 4 / Delta
    proof.have(Eq(scale * sqrt(hard), 2 * sqrt(n)))
    with proof.assume(hard <= 1):
        proof.calc(Regret(n)).le(n * Delta, by=two_arm_trivial).le(scale * sqrt(hard))
    with proof.assume(hard > 1):
        proof.have(real_m > 0)
        with proof.assume(m >= real_m):
            proof.have(m <= 1 + real_m)
            proof.have(_wrong <= 1 / hard, by=enough_exploration.at(sigma=1))
            (
                proof.calc(etc_two_arm.bound)
                .le(m * Delta + (n - 2 * m) * Delta / hard)
                .le((1 + real_m) * Delta + (n - 2 * real_m) * Delta / hard)
                .eq(Delta + scale * (1 + log(hard) - 2 * log(hard) / hard))
                .le(Delta + scale * sqrt(hard), by=sharp_constant.at(u=hard))
            )
        with proof.assume(m < real_m):
            proof.have(n - 2 * m <= 1)
            (
                proof.calc(etc_two_arm.bound)
                .le(m * Delta + Delta)
                .le(Delta + scale * log(hard))
                .le(Delta + scale * sqrt(hard), by=sharp_constant.at(u=hard))
            )
        proof.have(Regret(n) <= etc_two_arm.bound, by=etc_two_arm)


_PEAK = sqrt(2 / exp(1))


@theorem(given=[x >= 0], claim=x * exp(-(x**2) / 4) <= _PEAK)
def gaussian_peak(proof: Proof) -> None:
    """The maximum is at x = √2."""
    proof.have(
        exp(x**2 / 4) >= exp(Rational(1, 2)) * (2 + x**2) / 4, by=exp_above_tangent.at(a=Rational(1, 2), x=x**2 / 4)
    )
    proof.have(2 + x**2 >= 2 * sqrt(2) * x)


_budget = n ** Rational(2, 3)


@theorem(given=[n >= 10, x > 0, Eq(x**3, n**2)], claim=2 * ceiling(x) <= n)
def two_thirds_feasible(proof: Proof) -> None:
    """From n = 11 on, x is at most (n − 1)/2."""
    with proof.assume(Eq(n, 10)):
        proof.have(x <= 5)
    with proof.assume(n >= 11):
        proof.have(2 * x <= n - 1)


@theorem(
    "Tuning without the gap",
    given=[Delta >= 0, n >= 10, *_TWO_ARMS, Eq(m, ceiling(_budget))],
    claim=Regret(n) <= Delta + (Delta + _PEAK) * _budget,
)
def etc_gap_free(proof: Proof) -> None:
    """Whatever the gap, a wrong commitment costs at most √(2/(em)) a round."""
    root = n ** Rational(1, 3)
    proof.have((root > 0) & Eq(_budget, root * root))
    proof.have((m >= 1) & (2 * m <= n), by=two_thirds_feasible.at(x=_budget))
    (
        proof.calc(n * Delta * _wrong)
        .le(n * Delta * exp(-_budget * Delta**2 / 4))
        .le(_PEAK * _budget, by=gaussian_peak.at(x=root * Delta))
    )
    proof.calc(Regret(n)).le(m * Delta + n * Delta * _wrong, by=etc_two_arm).le(Delta + (Delta + _PEAK) * _budget)


_worse, _enough = 3 - best, 4 * log(1 / delta) / Delta**2
_costly = Delta * pulls(_worse, n) > Delta + Delta * _enough


@theorem(
    "High-probability bound",
    given=[Delta > 0, delta > 0, delta < 1, *_TWO_ARMS, Eq(m, ceiling(_enough)), 2 * m <= n],
    claim=P(_costly) <= delta,
)
def etc_high_probability(proof: Proof) -> None:
    """The worse arm gets more than its m pulls only if it is chosen."""
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.have(_enough > 0)
    proof.have((m >= 1) & (m * Delta <= Delta + Delta * _enough))
    (
        proof.calc(P(_costly))
        .le(P(Eq(A(m * k + 1), _worse)), by=etc_pulls)
        .le(P(empirical_mean(_worse, m) >= empirical_mean(best, m)), by=ETC)
        .le(_wrong, by=etc_misorder)
        .le(delta)
    )


if __name__ == "__main__":
    print_derivations(globals())
