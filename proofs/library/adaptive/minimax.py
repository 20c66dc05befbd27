"""No policy has regret below √((k − 1)n)/27 on every Gaussian bandit."""

from typing import Any

from sympy import Ge, Lambda, Rational, Sum, exp, sqrt

from proofs import E, Exists, ForAll, Indicator, P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import (
    Policy,
    Regret,
    expectation_nonnegative,
    linearity,
    pulls,
    pulls_bounded,
    sum_linear,
    sum_single,
    total_pulls,
)
from proofs.library.adaptive.divergence import DivergenceAtMost, bretagnolle_huber
from proofs.library.adaptive.histories import (
    IsRule,
    Plays,
    arms_of,
    divergence_decomposition,
    rule_is_policy,
    rule_reads_past,
    same_seeds,
)
from proofs.library.adaptive.letters import r, xs, ys
from proofs.library.adaptive.normal import StandardNormal, normal_divergence
from proofs.library.adaptive.past import Causal, agree
from proofs.library.symbols import A, Delta, V, X, Zs, Zs_2, i, j, k, m, n, rule, s, t, u
from proofs.tactics.transcript import print_derivations

# In the first bandit, arm 1 leads by Δ. In the r-th, arm r is raised to lead arm 1 by Δ.
_first = Lambda(i, Delta * Indicator(Eq(i, 1)))
_raised = Lambda(i, Delta * Indicator(Eq(i, 1)) + 2 * Delta * Indicator(Eq(i, r)))
_neglects = pulls(1, n) <= n / 2


@theorem(given=[n >= 1, Delta > 0], claim=Regret(n, mu=_first, best=1) >= n * Delta / 2 * P(_neglects))
def regret_of_neglect(proof: Proof) -> None:
    """In the first bandit, playing arm 1 at most half the time costs nΔ/2."""
    earned, most = Sum(_first(A(t)), (t, 1, n)), n * Delta - n * Delta / 2 * Indicator(_neglects)
    proof.calc(earned).eq(Delta * pulls(1, n), by=sum_linear).le(most, by=pulls_bounded)
    proof.calc(E(earned)).le(E(most)).eq(n * Delta - n * Delta / 2 * P(_neglects), by=linearity)


@theorem(given=[n >= 1, r >= 2, Delta > 0], claim=Regret(n, mu=_raised, best=r) >= n * Delta / 2 * (1 - P(_neglects)))
def regret_of_loyalty(proof: Proof) -> None:
    """In any other, playing it more than half the time costs as much."""
    earned, most = Sum(_raised(A(t)), (t, 1, n)), 3 * n * Delta / 2 + n * Delta / 2 * Indicator(_neglects)
    (
        proof.calc(earned)
        .le(Sum(2 * Delta - Delta * Indicator(Eq(A(t), 1)), (t, 1, n)))
        .eq(2 * Delta * n - Delta * pulls(1, n), by=sum_linear)
        .le(most, by=pulls_bounded)
    )
    proof.calc(E(earned)).le(E(most)).eq(3 * n * Delta / 2 + n * Delta / 2 * P(_neglects), by=linearity)


def _statistic(history: Any) -> Any:
    """Minus the pulls of arm 1, so that neglect is an upper tail."""
    return -Sum(Indicator(Eq(rule(s, history), 1)), (s, 1, n))


@theorem(given=[IsRule(n)], claim=Causal(Lambda(xs, _statistic(xs)), n))
def statistic_causal(proof: Proof) -> None:
    """The arms played are functions of the history."""
    with proof.fix(xs), proof.fix(ys), proof.assume(agree(n)):
        proof.have(ForAll((s, 1, n), Eq(rule(s, xs), rule(s, ys))), by=rule_reads_past.at(t=s, x=xs, y=ys))
        proof.have(Eq(-_statistic(xs), -_statistic(ys)))
    proof.unfold(Causal)


def _gaussian(means: Any) -> Any:
    return Lambda(i, X + means(i))


def _count(arm: Any) -> Any:
    return E(pulls(arm, n, A=arms_of(Zs)))


def _raised_regret(history: Any) -> Any:
    return Regret(n, mu=_raised, best=r, A=arms_of(history))


_first_regret = Regret(n, mu=_first, best=1, A=arms_of(Zs))
_FIRST_RUN = [StandardNormal(X), IsRule(n), Plays(_gaussian(_first), Zs, n)]
_TWO_RUNS = [n >= 1, r >= 2, r <= k, *_FIRST_RUN, Plays(_gaussian(_raised), Zs_2, n), ForAll(j, same_seeds(Zs_2(j)))]


@theorem(given=_TWO_RUNS, claim=DivergenceAtMost(_statistic(Zs), _statistic(Zs_2), 2 * Delta**2 * _count(r)))
def two_bandits_diverge(proof: Proof) -> None:
    """Only the pulls of arm r tell the two bandits apart, and each by (2Δ)²/2."""
    cost, statistic = Lambda(i, 2 * Delta**2 * Indicator(Eq(i, r))), Lambda(xs, _statistic(xs))
    with proof.fix(i, 1, k):
        normal = normal_divergence.at(a=_first(i), b=_raised(i))
        proof.have(normal.claim, by=normal)
        proof.have(Eq((_raised(i) - _first(i)) ** 2 / 2, cost(i)))
        proof.have(DivergenceAtMost(X + _first(i), X + _raised(i), cost(i)))
    proof.have(Causal(statistic, n), by=statistic_causal)
    information = Sum(cost(i) * _count(i), (i, 1, k))
    decomposed = divergence_decomposition.at(F=statistic, d=cost, N=_gaussian(_first), N_2=_gaussian(_raised))
    proof.have(DivergenceAtMost(_statistic(Zs), _statistic(Zs_2), information), by=decomposed)
    proof.have(Eq(information, 2 * Delta**2 * _count(r)), by=sum_single)


@theorem(
    given=[*_TWO_RUNS, Delta > 0],
    claim=_first_regret + _raised_regret(Zs_2) >= n * Delta / 4 * exp(-2 * Delta**2 * _count(r)),
)
def two_bandit_regret(proof: Proof) -> None:
    """By Bretagnolle and Huber, the policy cannot be sure to keep to arm 1 in one and to leave it in the other."""
    information = 2 * Delta**2 * _count(r)
    first, second = (P(pulls(1, n, A=arms_of(history)) <= n / 2) for history in (Zs, Zs_2))
    proof.have(two_bandits_diverge.claim, by=two_bandits_diverge)
    proof.have(Eq(first, P(_statistic(Zs) >= -n / 2)) & Eq(second, P(_statistic(Zs_2) >= -n / 2)))
    tested = bretagnolle_huber.at(X=_statistic(Zs), Y=_statistic(Zs_2), d=information, a=-n / 2)
    proof.have(first + 1 - second >= exp(-information) / 2, by=tested)
    proof.have(_first_regret >= n * Delta / 2 * first, by=regret_of_neglect.at(A=arms_of(Zs)))
    proof.have(_raised_regret(Zs_2) >= n * Delta / 2 * (1 - second), by=regret_of_loyalty.at(A=arms_of(Zs_2)))


@theorem(given=[k >= 2, n >= 1, Policy(n)], claim=Exists((r, 2, k), (k - 1) * E(pulls(r, n)) <= 51 * n / 50))
def some_arm_is_rare(proof: Proof) -> None:
    """The arms 2, …, k cannot all have more than their share of the n rounds."""
    share = 51 * n / 50
    least = share - share * Indicator(Eq(i, 1))
    with proof.assume(~some_arm_is_rare.claim):
        with proof.fix(i, 1, k):
            proof.have(E(pulls(i, n)) >= 0, by=[expectation_nonnegative, pulls_bounded])
            proof.have(least <= (k - 1) * E(pulls(i, n)))
        proof.have(Eq(Sum(Indicator(Eq(i, 1)), (i, 1, k)), 1), by=sum_single.at(f=Lambda(j, 1), i=1, n=k))
        (
            proof.calc((k - 1) * share)
            .eq(Sum(least, (i, 1, k)), by=sum_linear)
            .le(Sum((k - 1) * E(pulls(i, n)), (i, 1, k)))
            .eq((k - 1) * n, by=[sum_linear, total_pulls])
        )


_least = sqrt((k - 1) * n) / 27


@theorem(
    given=[k >= 2, n >= 1, Delta > 0, Eq(4 * n * Delta**2, k - 1), (k - 1) * u <= 51 * n / 50],
    claim=n * Delta / 4 * exp(-2 * Delta**2 * u) >= 2 * _least,
)
def minimax_constant(proof: Proof) -> None:
    """The exponent is at least −0.51, and 16·exp(0.51) < 27."""
    proof.have(Eq(sqrt((k - 1) * n), 2 * n * Delta))
    proof.have(2 * Delta**2 * u <= Rational(51, 100))
    proof.have(Ge(exp(-Rational(51, 100)), Rational(16, 27), evaluate=False))
    proof.have(exp(-2 * Delta**2 * u) >= Rational(16, 27))


_run = Lambda(t, V(r, t))
_some_other = Exists((r, 2, k), _raised_regret(_run) >= _least)


@theorem(
    "LS Theorem 15.2",
    given=[
        k >= 2,
        n >= k - 1,
        Eq(Delta, sqrt((k - 1) / n) / 2),
        *_FIRST_RUN,
        ForAll((r, 2, k), Plays(_gaussian(_raised), _run, n)),
        ForAll(r, j, same_seeds(V(r, j))),
    ],
    claim=(_first_regret >= _least) | _some_other,
)
def minimax_lower_bound(proof: Proof) -> None:
    """Raise an arm that the policy seldom pulls in the first bandit. The two regrets add up to twice the bound."""
    rare = some_arm_is_rare.at(A=arms_of(Zs))
    proof.have((Delta > 0) & Eq(4 * n * Delta**2, k - 1))
    with proof.obtain(rare.claim, m, by=[rare, rule_is_policy]):
        run, regret = _run.subs(r, m), _raised_regret(_run).subs(r, m)
        (
            proof.calc(_first_regret + regret)
            .ge(n * Delta / 4 * exp(-2 * Delta**2 * _count(m)), by=two_bandit_regret.at(Z_2=run, r=m))
            .ge(2 * _least, by=minimax_constant.at(u=_count(m)))
        )
        with proof.assume(_first_regret < _least):
            proof.witness(_some_other, m)


if __name__ == "__main__":
    print_derivations(globals())
