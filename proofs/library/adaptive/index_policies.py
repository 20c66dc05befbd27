"""Policies that play the arm whose empirical mean plus a bonus is greatest, with UCB and UCB1 as examples."""

from typing import Any

from sympy import Implies, Lambda, Max, Ne, Rational, Sum, exp, floor, log, sqrt

from proofs import Always, E, Exists, ForAll, Indicator, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    BestArm,
    Policy,
    Regret,
    arm_lower_tail,
    arm_upper_tail,
    empirical_mean,
    expectation_sum,
    gap,
    linearity,
    pulls,
    pulls_bounded,
    split_on_event,
    sum_bounded,
    sum_empty,
    sum_last,
    union_bound,
    union_of_two,
)
from proofs.library.adaptive.pull_counts import (
    BANDIT,
    NOISE,
    PLAYS_AN_ARM,
    gaps,
    over_gaps,
    pulls_excused,
    pulls_of_two,
    regret_from_pulls,
    worst_case_from_pulls,
)
from proofs.library.symbols import A, R, best, c, f, g, i, k, m, mus, n, p, s, sigma, t, w, x
from proofs.tactics.transcript import print_derivations

_own, _other = pulls(A(t), t - 1), pulls(i, t - 1)
_greatest = empirical_mean(i, _other) + w(t, _other) <= empirical_mean(A(t), _own) + w(t, _own)
IndexPolicy = define(
    "IndexPolicy",
    [w],
    PLAYS_AN_ARM
    & Always(ForAll(t, (i, 1, k), Implies((t >= 1) & (_own >= 1), _other >= 1)))
    & Always(ForAll(t, (i, 1, k), Implies((t >= 2) & (_own >= 1) & (_other >= 1), _greatest))),
    context=[k, A, R],
    doc="Round t plays an arm that has not been pulled or, if there is none, one whose index is greatest. "
    "After s pulls, that is the arm's empirical mean plus w(t, s). Any tie rule will do.",
)
_fixed, _growing = (sigma * sqrt(level / s) for level in (4 * log(n), 8 * log(t - 1)))
UCBSigma = define(
    "UCBSigma",
    [sigma, n],
    IndexPolicy(Lambda((t, s), _fixed)),
    context=[k, A, R],
    doc="UCB for σ-subgaussian rewards and n rounds.",
)
UCB1 = define(
    "UCB1",
    [sigma],
    IndexPolicy(Lambda((t, s), _growing)),
    context=[k, A, R],
    doc="The UCB of Auer, Cesa-Bianchi and Fischer, which needs no horizon.",
)


@theorem(given=[IndexPolicy(w)], claim=Policy(n))
def index_policy_is_policy(proof: Proof) -> None:
    """An index policy plays one of the k arms in every round."""
    proof.unfold(IndexPolicy, Policy)


def _underrated(bonus: Any, level: Any) -> Any:
    """In round t, some index that the best arm may have by then is at most the level."""
    return Exists((s, 1, t - 2), empirical_mean(best, s) + bonus(t, s) <= level)


def _overrated(cap: Any, count: Any, level: Any) -> Any:
    return (count >= m) & (empirical_mean(i, count) + cap(count) >= level)


@theorem(
    given=[
        IndexPolicy(w),
        ForAll((t, 2, n), (s, 1, n), w(t, s) <= f(s)),
        best >= 1,
        best <= k,
        Ne(i, best),
        m >= 1,
        n >= 0,
    ],
    claim=Always(
        pulls(i, n)
        <= m + Sum(Indicator(_underrated(w, x)), (t, 1, n)) + Sum(Indicator(_overrated(f, s, x)), (s, 1, n - 1))
    ),
)
def index_policy_pulls(proof: Proof) -> None:
    """To be pulled again, arm i must beat the best arm: its index reaches x, or the best arm's does not pass x."""
    own, seen = pulls(i, t - 1), pulls(best, t - 1)
    with proof.fix(t, 1, n), proof.assume(Eq(A(t), i) & (own >= m)):
        proof.have(seen >= 1, by=IndexPolicy)
        proof.have(own + seen <= t - 1, by=pulls_of_two.at(i=i, j=best, n=t - 1))
        proof.have(empirical_mean(best, seen) + w(t, seen) <= empirical_mean(i, own) + w(t, own), by=IndexPolicy)
        with proof.assume(empirical_mean(best, seen) + w(t, seen) <= x):
            proof.witness(_underrated(w, x), seen)
        proof.have(_underrated(w, x) | _overrated(f, own, x))
    proof.conclude(by=pulls_excused.at(B=Lambda(t, _underrated(w, x)), C=Lambda(s, _overrated(f, s, x)), i=i, m=m))


_steady = Lambda((t, s), f(s))


def _ever_low(level: Any) -> Any:
    return Exists((s, 1, n), empirical_mean(best, s) + f(s) <= level)


def _times_high(level: Any) -> Any:
    return Sum(Indicator(_overrated(f, s, level)), (s, 1, n - 1))


@theorem(
    given=[IndexPolicy(_steady), best >= 1, best <= k, Ne(i, best), m >= 1, n >= 0],
    claim=Always(_ever_low(x) | (pulls(i, n) <= m + _times_high(x))),
)
def steady_index_pulls(proof: Proof) -> None:
    """If the bonus is the same in every round, one event covers all the rounds in which the best arm is underrated."""
    lows = Sum(Indicator(_underrated(_steady, x)), (t, 1, n))
    proof.have(pulls(i, n) <= m + lows + _times_high(x), by=index_policy_pulls.at(w=_steady, f=f, i=i, m=m, x=x))
    with proof.assume(Eq(Indicator(_ever_low(x)), 0)):
        proof.calc(lows).le(Sum(0, (t, 1, n))).eq(0)


_ever_high = Exists((s, 1, n), empirical_mean(i, s) - f(s) >= mus(i))


@theorem(
    given=[BestArm(), IndexPolicy(_steady), gap(i) > 0, m >= 1, n >= 0, ForAll((s, m, n), f(s) <= gap(i) / 2)],
    claim=E(pulls(i, n)) <= m + n * (P(_ever_low(mus(best))) + P(_ever_high)),
)
def optimism(proof: Proof) -> None:
    """While the bonus f(s) covers both arms' errors, arm i is pulled only until that is down to half its gap."""
    misled = _ever_low(mus(best)) | _ever_high
    counted = steady_index_pulls.at(f=f, i=i, m=m, x=mus(best))
    with proof.assume(Eq(Indicator(_ever_high), 0)):
        proof.calc(_times_high(mus(best))).le(Sum(0, (s, 1, n - 1))).eq(0)
    proof.have(misled | (pulls(i, n) <= m), by=[counted, BestArm])
    (
        proof.calc(E(pulls(i, n)))
        .le(m + n * P(misled), by=[split_on_event.at(B=misled, a=m, b=n), pulls_bounded])
        .le(m + n * (P(_ever_low(mus(best))) + P(_ever_high)), by=union_of_two)
    )


def _tail(bonus: Any) -> Any:
    """A bound on the chance that the mean of s rewards falls short by the bonus."""
    return exp(-s * bonus**2 / (2 * sigma**2))


_cap = Lambda(s, sigma * sqrt(2 * c / s))


@theorem(
    given=[BestArm(), *NOISE, t >= 2, ForAll((s, 1, t - 2), (w(t, s) >= 0) & (_tail(w(t, s)) <= p))],
    claim=P(_underrated(w, mus(best))) <= (t - 2) * p,
)
def best_index_too_low(proof: Proof) -> None:
    """Each of the t − 2 indices falls below the mean with probability at most p."""
    low = empirical_mean(best, s) + w(t, s) <= mus(best)
    proof.have((best >= 1) & (best <= k), by=BestArm)
    with proof.fix(s, 1, t - 2):
        proof.calc(P(low)).le(_tail(w(t, s)), by=arm_lower_tail.at(i=best, m=s, eps=w(t, s))).le(p)
    (
        proof.calc(P(_underrated(w, mus(best))))
        .le(Sum(P(low), (s, 1, t - 2)), by=union_bound)
        .le((t - 2) * p, by=sum_bounded)
    )


@theorem(
    given=[BestArm(), *NOISE, i >= 1, i <= k, c >= 0, s >= 1, m * gap(i) ** 2 >= 8 * sigma**2 * c],
    claim=P(_overrated(_cap, s, mus(best))) <= exp(-c),
)
def worse_index_too_high(proof: Proof) -> None:
    """After m pulls the bonus is at most half the gap, so the error must make up the other half."""
    overrated = _overrated(_cap, s, mus(best))
    with proof.assume(s < m):
        proof.calc(P(overrated)).eq(E(0)).le(exp(-c))
    with proof.assume(s >= m):
        proof.have((gap(i) >= 0) & (s * gap(i) ** 2 >= 8 * sigma**2 * c))
        proof.have(_cap(s) <= gap(i) / 2)
        (
            proof.calc(P(overrated))
            .le(P(empirical_mean(i, s) >= mus(i) + gap(i) / 2))
            .le(exp(-s * gap(i) ** 2 / (8 * sigma**2)), by=arm_upper_tail)
            .le(exp(-c))
        )


def _suits(bonus: Any, level: Any, chance: Any) -> Any:
    """The bonus is at most σ√(2·level/s), yet so large that each error exceeds it with at most this chance."""
    return (bonus >= 0) & (bonus <= _cap(s).subs(c, level)) & (_tail(bonus) <= chance)


def _misleading(chance: Any) -> Any:
    return Sum(Max(t - 2, 0) * chance, (t, 1, n))


@theorem(
    given=[
        *BANDIT,
        IndexPolicy(w),
        c >= 0,
        ForAll((t, 2, n), (s, 1, n), _suits(w(t, s), c, g(t))),
        i >= 1,
        i <= k,
        gap(i) > 0,
    ],
    claim=E(pulls(i, n)) <= 1 + 8 * sigma**2 * c / gap(i) ** 2 + (n - 1) * exp(-c) + _misleading(g(t)),
)
def index_policy_pull_count(proof: Proof) -> None:
    """A bonus of at most σ√(2c/s) drops arm i after about 8σ²c/Δ² pulls, unless an index misleads."""
    enough = floor(8 * sigma**2 * c / gap(i) ** 2) + 1
    low, high = _underrated(w, mus(best)), _overrated(_cap, s, mus(best)).subs(m, enough)
    lows, highs = Sum(Indicator(low), (t, 1, n)), Sum(Indicator(high), (s, 1, n - 1))
    proof.have((best >= 1) & (best <= k) & Ne(i, best), by=BestArm)
    proof.have((enough >= 1) & (enough * gap(i) ** 2 >= 8 * sigma**2 * c))
    counted = index_policy_pulls.at(w=w, f=_cap, i=i, m=enough, x=mus(best))
    proof.have(pulls(i, n) <= enough + lows + highs, by=counted)
    with proof.fix(t, 1, n):
        with proof.assume(Eq(t, 1)):
            proof.calc(P(low)).eq(E(0)).eq(0)
        proof.have(P(low) <= Max(t - 2, 0) * g(t), by=best_index_too_low.at(w=w, p=g(t), t=t))
    proof.calc(E(lows)).eq(Sum(P(low), (t, 1, n)), by=expectation_sum).le(_misleading(g(t)))
    proof.have(ForAll((s, 1, n - 1), P(high) <= exp(-c)), by=worse_index_too_high.at(i=i, m=enough, s=s, c=c))
    proof.calc(E(highs)).eq(Sum(P(high), (s, 1, n - 1)), by=expectation_sum).le((n - 1) * exp(-c), by=sum_bounded)
    proof.calc(E(pulls(i, n))).le(E(enough + lows + highs)).eq(enough + E(lows) + E(highs), by=linearity)


@theorem(
    "LS Theorems 7.1 and 7.2 for any σ",
    given=[*BANDIT, UCBSigma(sigma, n)],
    claim=[
        Regret(n) <= 3 * gaps + over_gaps(16 * sigma**2 * log(n)),
        Regret(n) <= 3 * gaps + 8 * sigma * sqrt(n * k * log(n)),
    ],
)
def ucb_regret_sigma(proof: Proof) -> None:
    """The level is 2·log n throughout, so each index misleads with probability at most 1/n²."""
    level, chance, cost = 2 * log(n), 1 / n**2, 16 * sigma**2 * log(n)
    proof.have(IndexPolicy(Lambda((t, s), _fixed)), by=UCBSigma)
    proof.have(Policy(n) & (k >= 1) & (log(n) >= 0), by=[index_policy_is_policy, BestArm])
    proof.have(ForAll((s, 1, n), _suits(_fixed, level, chance)))
    proof.calc(_misleading(chance)).le(Sum(1 / n, (t, 1, n))).eq(1)
    proof.have(Eq(exp(-level, evaluate=False), chance) & ((n - 1) * chance <= 1))
    with proof.fix(i, 1, k), proof.assume(gap(i) > 0):
        counted = index_policy_pull_count.at(w=Lambda((t, s), _fixed), g=Lambda(t, chance), c=level, i=i)
        proof.have(E(pulls(i, n)) <= 3 + cost / gap(i) ** 2, by=counted)
    proof.have(Regret(n) <= 3 * gaps + over_gaps(cost), by=regret_from_pulls.at(a=3, b=cost))
    proof.have(Regret(n) <= 3 * gaps + 2 * sqrt(n * k * cost), by=worst_case_from_pulls.at(a=3, b=cost))
    proof.have(Eq(sqrt(n * k * cost), 4 * sigma * sqrt(n * k * log(n))))


_shrinking = 1 / Max(t - 1, 1) ** 4


@theorem(given=[n >= 1], claim=_misleading(_shrinking) <= Rational(1, 4) - 1 / (2 * Max(n, 2) * Max(n - 1, 1)))
def ucb1_series(proof: Proof) -> None:
    """With u = t − 1 ≥ 2, the term (u − 1)/u⁴ is at most 1/((u − 1)·u·(u + 1)), which telescopes."""
    proof.induction(n)
    with proof.assume(n >= 3):
        proof.have((n - 2) / (n - 1) ** 4 <= 1 / (2 * (n - 1) * (n - 2)) - 1 / (2 * n * (n - 1)))
    proof.conclude(by=[sum_last, sum_empty])


@theorem(
    "Auer, Cesa-Bianchi and Fischer, Theorem 1",
    given=[*BANDIT, UCB1(sigma)],
    claim=Regret(n) <= 3 * gaps / 2 + over_gaps(32 * sigma**2 * log(n)),
)
def ucb1_regret(proof: Proof) -> None:
    """In round t each index misleads with probability at most 1/(t − 1)⁴, and all these add up to at most 1/2."""
    level, cost = 4 * log(n), 32 * sigma**2 * log(n)
    proof.have(IndexPolicy(Lambda((t, s), _growing)), by=UCB1)
    proof.have(Policy(n) & (log(n) >= 0), by=index_policy_is_policy)
    with proof.fix(t, 2, n), proof.fix(s, 1, n):
        proof.have((log(t - 1) >= 0) & (log(t - 1) <= log(n)) & Eq(_shrinking, 1 / (t - 1) ** 4))
        proof.have(_suits(_growing, level, _shrinking))
    proof.have(_misleading(_shrinking) <= Rational(1, 4), by=ucb1_series)
    proof.have(Eq(exp(-level, evaluate=False), 1 / n**4) & ((n - 1) / n**4 <= Rational(1, 4)))
    with proof.fix(i, 1, k), proof.assume(gap(i) > 0):
        counted = index_policy_pull_count.at(w=Lambda((t, s), _growing), g=Lambda(t, _shrinking), c=level, i=i)
        proof.have(E(pulls(i, n)) <= Rational(3, 2) + cost / gap(i) ** 2, by=counted)
    proof.conclude(by=regret_from_pulls.at(a=Rational(3, 2), b=cost))


if __name__ == "__main__":
    print_derivations(globals())
