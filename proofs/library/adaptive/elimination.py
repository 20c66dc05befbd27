"""Successive elimination, and its case of two arms: ETC that decides by itself when to commit."""

from typing import Any

from sympy import Implies, Lambda, Ne, Sum, exp, floor, log, sqrt

from proofs import Always, E, Exists, ForAll, Indicator, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    BestArm,
    Policy,
    Regret,
    Subgaussian,
    SubgaussianRewards,
    TwoArms,
    empirical_mean,
    gap,
    pulls,
    pulls_bounded,
    pulls_last,
    split_on_event,
    subgaussian_tail,
    sum_bounded,
    sum_linear,
    sum_single,
    two_arm_gaps,
    two_arm_regret,
    two_errors,
    union_bound,
    union_of_two,
)
from proofs.library.adaptive.partial_sums import sum_of_decay
from proofs.library.adaptive.pull_counts import BANDIT, NOISE, PLAYS_AN_ARM, gaps, over_gaps, regret_from_pulls
from proofs.library.estimates import error
from proofs.library.symbols import A, Alive, Delta, R, best, c, eps, i, j, k, m, n, s, sigma, t
from proofs.library.two_arms import worse
from proofs.tactics.transcript import print_derivations


def _margin(count: Any) -> Any:
    return sigma * sqrt(4 * c / count)


def _lead(arm: Any, other: Any, count: Any) -> Any:
    return empirical_mean(arm, count) - empirical_mean(other, count)


_own, _other = pulls(A(t), t - 1), pulls(i, t - 1)
_survives = Alive(i, s) & ForAll((j, 1, k), Implies(Alive(j, s), _lead(j, i, s) <= _margin(s)))
Elimination = define(
    "Elimination",
    [sigma, c],
    PLAYS_AN_ARM
    & Always(ForAll((i, 1, k), Alive(i, 1)))
    & Always(ForAll((i, 1, k), s, Implies((s >= 1) & Alive(i, s + 1), _survives)))
    & Always(ForAll((i, 1, k), s, Implies((s >= 1) & _survives, Alive(i, s + 1))))
    & Always(ForAll(t, Implies(t >= 1, Alive(A(t), _own + 1))))
    & Always(ForAll(t, (i, 1, k), Implies((t >= 1) & Alive(i, _other + 1), _own <= _other))),
    context=[k, A, R, Alive],
    doc="Each round plays a least pulled arm among those alive. An arm is dropped after s pulls if the empirical mean "
    "of one that is alive leads its own by more than σ√(4c/s). Any tie rule will do.",
)
_POLICY = [Elimination(sigma, c), c >= 0]
_ARM = [i >= 1, i <= k]


def _overtakes(arm: Any) -> Any:
    return Exists((s, 1, n - 1), _lead(arm, best, s) > _margin(s))


_overtaken = Exists((j, 1, k), _overtakes(j))
_unrivalled = Eq(Indicator(_overtaken), 0)


@theorem(given=_POLICY, claim=Policy(n))
def elimination_is_policy(proof: Proof) -> None:
    """Elimination plays one of the k arms in every round."""
    proof.unfold(Elimination, Policy)


@theorem(given=[*_POLICY, best >= 1, best <= k, m >= 0, m < n], claim=Always(_overtaken | Alive(best, m + 1)))
def best_stays(proof: Proof) -> None:
    """The best arm stays alive unless another leads it by more than the margin."""
    proof.induction(m)
    with proof.assume(Eq(m, 0)):
        proof.have(Alive(best, 1), by=Elimination)
    with proof.assume((m >= 1) & _unrivalled):
        with proof.fix(i, 1, k):
            with proof.assume(_lead(i, best, m) > _margin(m)):
                proof.witness(_overtakes(i), m)
                proof.witness(_overtaken, i)
            proof.have(_lead(i, best, m) <= _margin(m))
        proof.have(Alive(best, m))
        proof.have(Alive(best, m + 1), by=Elimination)


@theorem(given=[*_POLICY, *_ARM, m >= 0, t >= 0], claim=Always(Alive(i, m + 1) | (pulls(i, t) <= m)))
def dropped_stays_dropped(proof: Proof) -> None:
    """An arm that is dropped by its m-th pull gets no other."""
    proof.induction(t)
    with proof.assume(Eq(t, 0)):
        proof.conclude(by=pulls_bounded)
    with proof.assume(t >= 1):
        proof.have(Alive(A(t), _own + 1), by=Elimination)
        proof.have(Implies(Eq(A(t), i) & Eq(_other, m), Alive(i, m + 1)))
        proof.have(Eq(pulls(i, t), _other + Indicator(Eq(A(t), i))), by=pulls_last)
        proof.conclude()


_lingers = _lead(best, i, m) <= _margin(m)


@theorem(
    given=[*_POLICY, *_ARM, best >= 1, best <= k, m >= 1, n >= 0],
    claim=Always(_overtaken | _lingers | (pulls(i, n) <= m)),
)
def elimination_stops_pulling(proof: Proof) -> None:
    """If the best arm is alive and leads arm i by more than the margin after m pulls, that is the end of arm i."""
    with proof.assume((pulls(i, n) > m) & _unrivalled):
        proof.have(m < n, by=pulls_bounded)
        proof.have(Alive(i, m + 1), by=dropped_stays_dropped.at(i=i, m=m, t=n))
        proof.have(Alive(best, m), by=best_stays.at(m=m - 1))
        proof.have(ForAll((j, 1, k), Implies(Alive(j, m), _lead(j, i, m) <= _margin(m))), by=Elimination)
        proof.have(_lingers)


@theorem(
    given=[*NOISE, *_ARM, best >= 1, best <= k, Ne(i, best), m >= 1, eps >= 0],
    claim=P(_lead(i, best, m) + gap(i) >= eps) <= exp(-m * eps**2 / (4 * sigma**2)),
)
def lead_tail(proof: Proof) -> None:
    """Theorem 2.1 for the difference of two arms' errors."""
    difference = error(i) - error(best)
    pair = two_errors.at(a=1, b=-1, i=i, s=best, sigma=Lambda(t, sigma))
    proof.have(Subgaussian(difference, sqrt(2 * sigma**2 / m)), by=[pair, SubgaussianRewards])
    (
        proof.calc(P(_lead(i, best, m) + gap(i) >= eps))
        .eq(P(difference >= eps))
        .le(exp(-m * eps**2 / (4 * sigma**2)), by=subgaussian_tail)
    )


_decay = exp(-s * gap(j) ** 2 / (4 * sigma**2))
_threat = Indicator(Ne(j, best)) * Sum(_decay, (s, 1, n - 1))


@theorem(given=[*BANDIT, c >= 0, j >= 1, j <= k], claim=P(_overtakes(j)) <= exp(-c) * _threat)
def arm_overtakes(proof: Proof) -> None:
    """To lead by the margin, another arm's errors must make up the margin and its gap."""
    ahead = _lead(j, best, s) > _margin(s)
    proof.have((best >= 1) & (best <= k) & (gap(j) >= 0), by=BestArm)
    proof.have(ForAll((s, 1, n - 1), (_margin(s) >= 0) & Eq(s * _margin(s) ** 2, 4 * sigma**2 * c)))
    with proof.assume(Eq(j, best)):
        proof.have(ForAll((s, 1, n - 1), Eq(_lead(j, best, s), 0)))
        proof.calc(P(_overtakes(j))).eq(E(0)).eq(0)
    with proof.assume(Ne(j, best)):
        with proof.fix(s, 1, n - 1):
            needed = _margin(s) + gap(j)
            proof.have(s * needed**2 >= 4 * sigma**2 * c + s * gap(j) ** 2)
            (
                proof.calc(P(ahead))
                .le(P(_lead(j, best, s) + gap(j) >= needed))
                .le(exp(-s * needed**2 / (4 * sigma**2)), by=lead_tail.at(i=j, m=s, eps=needed))
                .le(exp(-c - s * gap(j) ** 2 / (4 * sigma**2)))
            )
        (
            proof.calc(P(_overtakes(j)))
            .le(Sum(P(ahead), (s, 1, n - 1)), by=union_bound)
            .le(Sum(exp(-c) * _decay, (s, 1, n - 1)))
            .eq(exp(-c) * Sum(_decay, (s, 1, n - 1)), by=sum_linear)
        )


@theorem(
    given=[*BANDIT, *_ARM, c >= 0, gap(i) > 0, m >= 1, m * gap(i) ** 2 >= 16 * sigma**2 * c],
    claim=P(_lingers) <= exp(-c),
)
def worse_arm_lingers(proof: Proof) -> None:
    """After so many pulls the margin is at most half the gap, so the errors must make up the other half."""
    proof.have((best >= 1) & (best <= k) & Ne(i, best), by=BestArm)
    proof.have(_margin(m) <= gap(i) / 2)
    (
        proof.calc(P(_lingers))
        .le(P(_lead(i, best, m) + gap(i) >= gap(i) / 2))
        .le(exp(-m * gap(i) ** 2 / (16 * sigma**2)), by=lead_tail.at(i=i, m=m, eps=gap(i) / 2))
        .le(exp(-c))
    )


_threats = Sum(_threat, (j, 1, k))


@theorem(
    given=[*BANDIT, *_POLICY, *_ARM, gap(i) > 0],
    claim=E(pulls(i, n)) <= 1 + 16 * sigma**2 * c / gap(i) ** 2 + n * exp(-c) * (1 + _threats),
)
def elimination_pull_count(proof: Proof) -> None:
    """Unless the best arm is overtaken or arm i lingers, arm i is dropped after about 16σ²c/Δ² pulls."""
    enough = floor(16 * sigma**2 * c / gap(i) ** 2) + 1
    misled = _overtaken | _lingers.subs(m, enough)
    proof.have((best >= 1) & (best <= k), by=BestArm)
    proof.have((enough >= 1) & (enough * gap(i) ** 2 >= 16 * sigma**2 * c))
    proof.have(misled | (pulls(i, n) <= enough), by=elimination_stops_pulling.at(i=i, m=enough))
    (
        proof.calc(P(_overtaken))
        .le(Sum(P(_overtakes(j)), (j, 1, k)), by=union_bound)
        .le(Sum(exp(-c) * _threat, (j, 1, k)), by=arm_overtakes)
        .eq(exp(-c) * _threats, by=sum_linear)
    )
    proof.have(P(misled) <= exp(-c) * (1 + _threats), by=[union_of_two, worse_arm_lingers.at(i=i, m=enough)])
    (
        proof.calc(E(pulls(i, n)))
        .le(enough + n * P(misled), by=[split_on_event.at(B=misled, a=enough, b=n), pulls_bounded])
        .le(enough + n * exp(-c) * (1 + _threats))
    )


_level = log(k * n**2)


@theorem(
    "Successive elimination",
    given=[*BANDIT, k >= 1, Elimination(sigma, _level)],
    claim=Regret(n) <= 2 * gaps + over_gaps(16 * sigma**2 * _level),
)
def elimination_regret(proof: Proof) -> None:
    """There are at most kn ways to be misled, each of probability at most 1/(kn²) and costing at most n pulls."""
    cost = 16 * sigma**2 * _level
    proof.have(_level >= 0)
    proof.have(Policy(n), by=elimination_is_policy.at(c=_level))
    with proof.fix(j, 1, k):
        proof.have(ForAll((s, 1, n - 1), _decay <= 1))
        proof.have(_threat <= n - 1, by=sum_bounded.at(c=1))
    proof.have(_threats <= k * (n - 1), by=sum_bounded.at(c=n - 1))
    proof.have(n * exp(-_level) * (1 + _threats) <= 1)
    with proof.fix(i, 1, k), proof.assume(gap(i) > 0):
        proof.have(E(pulls(i, n)) <= 2 + cost / gap(i) ** 2, by=elimination_pull_count.at(c=_level, i=i))
    proof.conclude(by=regret_from_pulls.at(a=2, b=cost))


@theorem(
    "ETC with adaptive stopping",
    given=[TwoArms(Delta), Delta > 0, *NOISE, n >= 1, Elimination(sigma, log(n))],
    claim=Regret(n) <= 2 * Delta + sigma**2 * (16 * log(n) + 4) / Delta,
)
def adaptive_etc_regret(proof: Proof) -> None:
    """The one threat to the best arm has gap Δ, so its chances form a geometric series, and the level log n will do."""
    rate = Delta**2 / (4 * sigma**2)
    proof.have(two_arm_gaps.claim, by=two_arm_gaps)
    proof.have((log(n) >= 0) & (rate > 0))
    proof.have(Policy(n), by=elimination_is_policy.at(c=log(n)))
    (
        proof.calc(_threats)
        .eq(Sum(Indicator(Eq(j, worse)) * Sum(_decay, (s, 1, n - 1)), (j, 1, k)))
        .eq(Sum(_decay.subs(j, worse), (s, 1, n - 1)), by=sum_single)
        .eq(Sum(exp(-s * rate), (s, 1, n - 1)))
        .le(1 / rate, by=sum_of_decay.at(x=rate, n=n - 1))
    )
    (
        proof.calc(E(pulls(worse, n)))
        .le(2 + 16 * sigma**2 * log(n) / Delta**2 + _threats, by=elimination_pull_count.at(c=log(n), i=worse))
        .le(2 + sigma**2 * (16 * log(n) + 4) / Delta**2)
    )
    proof.conclude(by=two_arm_regret)


if __name__ == "__main__":
    print_derivations(globals())
