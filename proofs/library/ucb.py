"""The upper confidence bound policy."""

from typing import Any

from sympy import Implies, Piecewise, Sum, exp, floor, log, sqrt

from proofs import Always, E, Exists, ForAll, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    BestArm,
    IndependentRewards,
    Policy,
    Regret,
    SubgaussianRewards,
    arm_lower_tail,
    arm_upper_tail,
    empirical_mean,
    gap,
    pulls,
    pulls_bounded,
    pulls_last,
    regret_decomposition,
    split_on_event,
    total_pulls,
    union_bound,
    union_of_two,
)
from proofs.library.symbols import A, R, best, delta, i, k, m, mus, n, s, t, x
from proofs.tactics.transcript import print_derivations

upper_bound = define(
    "upper_bound",
    [i, s, delta],
    empirical_mean(i, s) + sqrt(2 * log(1 / delta) / s),
    context=[R],
    doc="UCB's index of arm i after s pulls.",
)
_own, _other = pulls(A(t), t - 1), pulls(i, t - 1)

UCB = define(
    "UCB",
    [delta],
    Always(ForAll(t, Implies(t >= 1, (A(t) >= 1) & (A(t) <= k))))
    & Always(ForAll(t, (i, 1, k), Implies((t >= 1) & (_own >= 1), _other >= 1)))
    & Always(
        ForAll(
            t,
            (i, 1, k),
            Implies(
                (t >= 1) & (_own >= 1) & (_other >= 1), upper_bound(i, _other, delta) <= upper_bound(A(t), _own, delta)
            ),
        )
    ),
    context=[k, A, R],
    doc="Each round plays an arm that has not been pulled or, if there is none, an arm whose index is greatest. "
    "Any tie rule will do.",
)
_BANDIT = [BestArm(), IndependentRewards(), SubgaussianRewards(1)]
_TUNED = [*_BANDIT, n >= 1, UCB(1 / n**2)]


@theorem(given=[delta > 0, delta <= 1, UCB(delta)], claim=Policy(n))
def ucb_is_policy(proof: Proof) -> None:
    """UCB plays one of the k arms in every round."""
    proof.unfold(UCB, Policy)


def _underrated(level: Any) -> Any:
    return Exists((s, 1, n), upper_bound(best, s, level) <= mus(best))


def _overrated(count: Any, level: Any) -> Any:
    return upper_bound(i, count, level) >= mus(best)


@theorem(
    given=[delta > 0, delta <= 1, UCB(delta), best >= 1, best <= k, m >= 1, t >= 0, t <= n],
    claim=Always(_underrated(delta) | _overrated(m, delta) | (pulls(i, t) <= m)),
)
def ucb_stops_pulling(proof: Proof) -> None:
    """For a pull beyond the m-th, arm i's index after m pulls would have to reach one of the best arm's."""
    proof.induction(t)
    with proof.assume(Eq(t, 0)):
        proof.conclude(by=pulls_bounded)
    with proof.assume(t >= 1):
        seen = pulls(best, t - 1)
        with proof.assume(Eq(A(t), i) & Eq(pulls(i, t - 1), m)):
            proof.have((seen >= 1) & (seen <= n), by=[UCB, pulls_bounded])
            proof.have(upper_bound(best, seen, delta) <= upper_bound(i, m, delta), by=UCB)
        proof.conclude(by=pulls_last)


@theorem(given=[*_BANDIT, n >= 1, delta > 0, delta <= 1], claim=P(_underrated(delta)) <= n * delta)
def best_arm_underrated(proof: Proof) -> None:
    """Each of the n indices falls below the mean with probability at most δ."""
    low = upper_bound(best, s, delta) <= mus(best)
    proof.have(log(1 / delta) >= 0)
    with proof.fix(s, 1, n):
        width = sqrt(2 * log(1 / delta) / s)
        (
            proof.calc(P(low))
            .eq(P(empirical_mean(best, s) <= mus(best) - width))
            .le(exp(-log(1 / delta)), by=arm_lower_tail)
            .eq(delta)
        )
    proof.calc(P(_underrated(delta))).le(Sum(P(low), (s, 1, n)), by=union_bound).le(n * delta)


@theorem(
    given=[*_BANDIT, delta > 0, delta <= 1, i >= 1, i <= k, m >= 1, m * gap(i) ** 2 >= 8 * log(1 / delta)],
    claim=P(_overrated(m, delta)) <= delta,
)
def worse_arm_overrated(proof: Proof) -> None:
    """After so many pulls the index adds at most half the gap, so the error must make up the other half."""
    proof.have((log(1 / delta) >= 0) & (gap(i) >= 0))
    proof.have(sqrt(2 * log(1 / delta) / m) <= gap(i) / 2)
    (
        proof.calc(P(_overrated(m, delta)))
        .le(P(empirical_mean(i, m) >= mus(i) + gap(i) / 2))
        .le(exp(-m * gap(i) ** 2 / 8), by=arm_upper_tail)
        .le(delta)
    )


@theorem(given=[*_TUNED, i >= 1, i <= k, gap(i) > 0], claim=E(pulls(i, n)) <= 3 + 16 * log(n) / gap(i) ** 2)
def ucb_pull_count(proof: Proof) -> None:
    """Unless an index misleads, arm i is dropped after about 16·log(n)/Δ² pulls."""
    level, enough = 1 / n**2, floor(16 * log(n) / gap(i) ** 2) + 1
    misled = _underrated(level) | _overrated(enough, level)
    proof.have((level > 0) & (level <= 1))
    proof.have(Eq(log(1 / level), 2 * log(n)))
    proof.have((enough >= 1) & (enough * gap(i) ** 2 >= 16 * log(n)))
    proof.have(misled | (pulls(i, n) <= enough), by=ucb_stops_pulling.at(delta=level, m=enough, t=n, i=i))
    proof.have(
        P(misled) <= n * level + level,
        by=[union_of_two, best_arm_underrated.at(delta=level), worse_arm_overrated.at(delta=level, m=enough)],
    )
    (
        proof.calc(E(pulls(i, n)))
        .le(enough + n * P(misled), by=[split_on_event.at(B=misled, a=enough, b=n), pulls_bounded])
        .le(enough + 2)
    )


_gaps = Sum(gap(i), (i, 1, k))
_learning = Piecewise((16 * log(n) / gap(i), gap(i) > 0), (0, True))


@theorem("LS Theorem 7.1", given=_TUNED, claim=Regret(n) <= 3 * _gaps + Sum(_learning, (i, 1, k)))
def ucb_regret(proof: Proof) -> None:
    """Decompose the regret by arms, and bound each arm's pulls."""
    proof.have(Policy(n), by=ucb_is_policy)
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * E(pulls(i, n)), (i, 1, k)), by=regret_decomposition)
        .le(Sum(3 * gap(i) + _learning, (i, 1, k)), by=ucb_pull_count)
        .eq(3 * _gaps + Sum(_learning, (i, 1, k)))
    )


@theorem(given=[*_TUNED, x > 0], claim=Regret(n) <= 3 * _gaps + n * x + 16 * k * log(n) / x)
def ucb_regret_split(proof: Proof) -> None:
    """An arm whose gap is below x costs at most x a pull, and the others are soon dropped."""
    count = E(pulls(i, n))
    most = 3 * gap(i) + x * count + 16 * log(n) / x
    proof.have(Policy(n), by=ucb_is_policy)
    proof.have(log(n) >= 0)
    with proof.fix(i, 1, k):
        proof.have(gap(i) * count <= most, by=ucb_pull_count)
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * count, (i, 1, k)), by=regret_decomposition)
        .le(Sum(most, (i, 1, k)))
        .eq(3 * _gaps + n * x + 16 * k * log(n) / x, by=total_pulls)
    )


@theorem("LS Theorem 7.2", given=_TUNED, claim=Regret(n) <= 8 * sqrt(n * k * log(n)) + 3 * _gaps)
def ucb_worst_case(proof: Proof) -> None:
    """Split where the small gaps account for half of the excess. Unlike √(16k·log(n)/n), that is positive at n = 1."""
    excess = Regret(n) - 3 * _gaps
    proof.have(log(n) >= 0)
    with proof.assume(excess > 0):
        proof.have(excess**2 <= 64 * n * k * log(n), by=ucb_regret_split.at(x=excess / (2 * n)))


if __name__ == "__main__":
    print_derivations(globals())
