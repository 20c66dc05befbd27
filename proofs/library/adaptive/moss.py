"""MOSS, whose regret is of the order √(kn), with no logarithm."""

from typing import Any

from sympy import Implies, Lambda, Le, Max, Rational, Sum, ceiling, exp, floor, log, sqrt

from proofs import Always, E, Exists, ForAll, Indicator, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    BestArm,
    Policy,
    Regret,
    Subgaussian,
    chernoff,
    empirical_mean,
    exp_above_tangent,
    expectation_sum,
    gap,
    linearity,
    log_below_rational_line,
    pulls,
    pulls_bounded,
    regret_decomposition,
    subgaussian_mgf,
    sum_bounded,
    sum_linear,
    sum_nonnegative,
    sum_of_pulls,
    term_le_sum,
)
from proofs.library.adaptive.index_policies import IndexPolicy, index_policy_is_policy, steady_index_pulls
from proofs.library.adaptive.letters import r, y
from proofs.library.adaptive.maximal import EVEN_STEPS, SubgaussianSteps, maximal_subgaussian, total
from proofs.library.adaptive.partial_sums import (
    sometime_either,
    sometime_monotone,
    sum_longer,
    sum_of_decay,
    sum_of_shares,
)
from proofs.library.adaptive.pull_counts import BANDIT, NOISE, gaps
from proofs.library.adaptive.rewards import FreshRows, arm_shortfalls, row
from proofs.library.estimates import one_error
from proofs.library.symbols import A, R, a, b, best, i, j, k, lam, m, mus, n, s, sigma, t, u, x
from proofs.tactics.transcript import print_derivations


def _excess(count: Any) -> Any:
    """How far a, which stands for n/k, exceeds a count, as a logarithm."""
    return log(Max(1, a / count))


_bonus = sigma * sqrt(4 * log(Max(1, n / (k * s))) / s)
MOSS = define(
    "MOSS",
    [sigma, n],
    IndexPolicy(Lambda((t, s), _bonus)),
    context=[k, A, R],
    doc="The index policy whose bonus vanishes once an arm has had its share n/k of the rounds.",
)


def _boundary(count: Any) -> Any:
    return sqrt(4 * count * _excess(count)) + count * x


_block_level = sqrt(2 * u * _excess(u)) + u * x / 2
_block_cost = 16 / (a * x**2) * (exp(-u * x**2 / 16) - exp(-u * x**2 / 8))


@theorem(given=[a > 0, x > 0, u > 0, y >= u / 2, y <= u], claim=_boundary(y) >= _block_level)
def boundary_on_block(proof: Proof) -> None:
    """From time u/2 to time u, the boundary stays above one level."""
    proof.have((Max(1, a / y) >= Max(1, a / u)) & (Max(1, a / u) >= 1))
    proof.have((_excess(y) >= _excess(u)) & (_excess(u) >= 0))
    proof.have((4 * y * _excess(y) >= 2 * u * _excess(u)) & (2 * u * _excess(u) >= 0))
    proof.have(sqrt(4 * y * _excess(y)) >= sqrt(2 * u * _excess(u)))


@theorem(given=[a > 0, x > 0, u > 0], claim=[_block_level >= 0, exp(-(_block_level**2) / (2 * u)) <= _block_cost])
def block_tail(proof: Proof) -> None:
    """The tail bound at that level is at most a difference that telescopes as u is halved."""
    root, decay = sqrt(2 * u * _excess(u)), u * x**2 / 8
    proof.have((_excess(u) >= 0) & (_excess(u) >= log(a / u)))
    proof.have((root >= 0) & (root**2 >= 2 * u * log(a / u)))
    proof.have(_block_level**2 / (2 * u) >= log(a / u) + decay)
    proof.have(exp(-decay / 2) >= exp(-decay) * (1 + decay / 2), by=exp_above_tangent.at(a=-decay, x=-decay / 2))
    (
        proof.calc(exp(-(_block_level**2) / (2 * u)))
        .le(exp(-log(a / u) - decay, evaluate=False))
        .eq(u / a * exp(-decay))
        .le(_block_cost)
    )


def _crosses_by(time: Any) -> Any:
    return (s <= time) & (total(s) >= sigma * _boundary(s))


def _crossing(time: Any) -> Any:
    return P(Exists((s, 1, n), _crosses_by(time)))


_WALK = [EVEN_STEPS, n >= 1, sigma > 0, a > 0, x > 0]


@theorem(given=[*_WALK, u > 0], claim=_crossing(u) <= _crossing(u / 2) + _block_cost)
def peel_one_block(proof: Proof) -> None:
    """A crossing after time u/2 reaches the level of the block, and LS Theorem 9.2 bounds that."""
    high = (s <= u) & (total(s) >= sigma * _block_level)
    proof.have(block_tail.claim, by=block_tail.at(a=a, u=u, x=x))
    (
        proof.calc(P(Exists((s, 1, n), high)))
        .le(exp(-(_block_level**2) / (2 * u)), by=maximal_subgaussian.at(eps=sigma * _block_level, u=u, sigma=sigma))
        .le(_block_cost)
    )
    with proof.fix(s, 1, n):
        proof.have(Implies((s >= u / 2) & (s <= u), _boundary(s) >= _block_level), by=boundary_on_block.at(y=s))
        proof.have(Implies(_crosses_by(u), _crosses_by(u / 2) | high))
    either = sometime_either.at(B=Lambda(s, _crosses_by(u)), C=Lambda(s, _crosses_by(u / 2)), D=Lambda(s, high))
    proof.conclude(by=either)


def _peeled(time: Any) -> Any:
    return 16 / (a * x**2) * (1 - exp(-time * x**2 / 8))


@theorem(given=[*_WALK, r >= 0], claim=ForAll(u, Implies((u > 0) & (u <= (r + 1) / 2), _crossing(u) <= _peeled(u))))
def peeling(proof: Proof) -> None:
    """Peel off blocks until no time is left. Halving u ≤ (r + 1)/2 leaves at most r/2, so no power of 2 is needed."""
    proof.induction(r)
    with proof.fix(u), proof.assume((u > 0) & (u <= (r + 1) / 2)):
        with proof.assume(Eq(r, 0)):
            proof.calc(_crossing(u)).eq(E(0)).eq(0).le(_peeled(u))
        with proof.assume(r >= 1):
            proof.have(_crossing(u / 2) <= _peeled(u / 2))
            proof.have(_crossing(u) <= _peeled(u), by=peel_one_block.at(u=u, x=x, a=a))
        proof.have(_crossing(u) <= _peeled(u))


def _low(depth: Any) -> Any:
    """The best arm's index is at some time this far below its mean."""
    return Exists((s, 1, n), empirical_mean(best, s) + _bonus <= mus(best) - depth)


_ROWS = [*BANDIT, k >= 1, FreshRows()]


@theorem(given=[*_ROWS, y > 0], claim=P(_low(y)) <= 16 * k * sigma**2 / (n * y**2))
def best_index_dips(proof: Proof) -> None:
    """LS Lemma 9.3: the index dips by y when the sum of the best arm's shortfalls crosses the boundary."""
    shortfalls, values = Lambda(j, mus(best) - R(best, j)), {"a": n / k, "x": y / sigma}
    shortfall, excess = Sum(shortfalls(j), (j, 1, s)), log(Max(1, n / (k * s)))
    crosses = (s <= n) & (shortfall >= sigma * (sqrt(4 * s * excess) + s * y / sigma))
    steps = SubgaussianSteps(shortfalls, Lambda(j, sigma), n, Z=row(best))
    proof.have(steps, by=[arm_shortfalls.at(i=best), BestArm])
    with proof.fix(s, 1, n):
        proof.have(Eq(shortfall, s * (mus(best) - empirical_mean(best, s))), by=sum_linear)
        proof.have(excess >= 0)
        proof.have(Eq(sqrt(4 * s * excess), s * sqrt(4 * excess / s)))
        proof.have(Implies(empirical_mean(best, s) + _bonus <= mus(best) - y, crosses))
    (
        proof.calc(P(_low(y)))
        .le(P(Exists((s, 1, n), crosses)), by=sometime_monotone)
        .le(_peeled(n).subs({a: n / k, x: y / sigma}), by=peeling.at(X=shortfalls, Z=row(best), r=2 * n, **values))
        .le(16 * k * sigma**2 / (n * y**2))
    )


# Gaps of up to x = 8σ√(k/n) are too small to matter.
_SCALE = [x > 0, Eq(n * x**2, 64 * k * sigma**2)]
_high = empirical_mean(i, s) + _bonus >= mus(i) + gap(i) / 2
_highs = Sum(Indicator(_high), (s, 1, n - 1))


@theorem(given=[sigma > 0, n >= 1, k >= 1, s >= 1, *_SCALE], claim=s * _bonus <= 32 * sigma**2 / (3 * x))
def bonus_decays(proof: Proof) -> None:
    """As log z ≤ 2z/5, the bonus is at most (4σ/3)·√(n/k)/s."""
    share = n / (k * s)
    excess = log(Max(1, share))
    proof.have(log(share) <= 2 * share / 5, by=log_below_rational_line.at(x=share))
    proof.have((excess >= 0) & (excess <= 2 * share / 5))
    proof.calc((s * _bonus) ** 2).eq(4 * sigma**2 * s * excess).le(8 * sigma**2 * n / (5 * k)).le(
        (32 * sigma**2 / (3 * x)) ** 2
    )


@theorem(
    given=[*NOISE, i >= 1, i <= k, s >= 1, lam > 0, gap(i) >= 2 * lam * sigma**2, lam * s * b <= 1],
    claim=P(empirical_mean(i, s) + b >= mus(i) + gap(i) / 2) <= exp(1) * exp(-s * lam * gap(i) / 4),
)
def index_above_midpoint(proof: Proof) -> None:
    """In Chernoff's bound at the rate sλ, a bonus b ≤ 1/(sλ) costs only a factor e."""
    error, margin = empirical_mean(i, s) - mus(i), gap(i) / 2 - b
    mgf = s * lam**2 * sigma**2 / 2
    proof.have(Subgaussian(error, sigma / sqrt(s)), by=one_error.at(m=s))
    proof.have(E(exp(s * lam * error)) <= exp(mgf), by=subgaussian_mgf.at(X=error, lam=s * lam))
    proof.have(mgf - s * lam * margin <= 1 - s * lam * gap(i) / 4)
    (
        proof.calc(P(empirical_mean(i, s) + b >= mus(i) + gap(i) / 2))
        .eq(P(error >= margin))
        .le(exp(mgf - s * lam * margin), by=chernoff.at(X=error, lam=s * lam, b=exp(mgf), eps=margin))
        .le(exp(1 - s * lam * gap(i) / 4))
    )


@theorem(given=[*BANDIT, k >= 1, *_SCALE, i >= 1, i <= k, gap(i) > x], claim=gap(i) * E(_highs) <= 120 * sigma**2 / x)
def worse_index_settles(proof: Proof) -> None:
    """For a larger gap, the chances that the index lies above the midpoint form a geometric series."""
    rate = 3 * x / (32 * sigma**2)
    decay = rate * gap(i) / 4
    proof.have((rate > 0) & (gap(i) >= 2 * rate * sigma**2) & (decay > 0))
    with proof.fix(s, 1, n - 1):
        proof.have(rate * s * _bonus <= 1, by=bonus_decays.at(s=s, x=x))
        proof.have(P(_high) <= exp(1) * exp(-s * decay), by=index_above_midpoint.at(i=i, s=s, lam=rate, b=_bonus))
    series = Sum(exp(-s * decay), (s, 1, n - 1))
    proof.have(series <= 1 / decay, by=sum_of_decay.at(x=decay, n=n - 1))
    proof.have(Le(exp(1), Rational(14, 5), evaluate=False))
    (
        proof.calc(E(_highs))
        .eq(Sum(P(_high), (s, 1, n - 1)), by=expectation_sum)
        .le(Sum(exp(1) * exp(-s * decay), (s, 1, n - 1)))
        .eq(exp(1) * series, by=sum_linear)
        .le(14 / (5 * decay))
    )


_PLAYED = [*_ROWS, MOSS(sigma, n)]


@theorem(given=[*_PLAYED, gap(i) > 0], claim=Always(_low(gap(i) / 2) | (pulls(i, n) <= 1 + _highs)))
def moss_pulls(proof: Proof) -> None:
    """The lemma on index policies, at the midpoint between the two means."""
    proof.have(IndexPolicy(Lambda((t, s), _bonus)), by=MOSS)
    counted = steady_index_pulls.at(f=Lambda(s, _bonus), x=mus(best) - gap(i) / 2, i=i, m=1)
    proof.have(Sum(Indicator((s >= 1) & _high), (s, 1, n - 1)) <= _highs)
    proof.conclude(by=[counted, BestArm])


_dips = Sum(Indicator(_low(r * x / 2)), (r, 1, m))  # The depth of the dip, in whole units of x/2.
_toll = x * (1 + _dips)


@theorem(given=[sigma > 0, n >= 1, k >= 1, x > 0, y >= 0, y <= m * x], claim=Always(~_low(y / 2) | (y <= _toll)))
def dip_covers_gap(proof: Proof) -> None:
    """A dip by y/2 passes the first ⌊y/x⌋ of the marks."""
    marks, dip = floor(y / x), Indicator(_low(r * x / 2))
    proof.have((marks >= 0) & (marks <= m) & (marks * x <= y) & (y <= x * (1 + marks)))
    with proof.assume(Eq(Indicator(_low(y / 2)), 1)), proof.obtain(_low(y / 2), t):
        with proof.fix(r, 1, marks):
            proof.have(r * x <= y)
            proof.witness(_low(r * x / 2), t)
            proof.have(dip >= 1)
        (
            proof.calc(marks)
            .eq(Sum(1, (r, 1, marks)))
            .le(Sum(dip, (r, 1, marks)))
            .le(_dips, by=sum_longer.at(f=Lambda(r, dip), m=marks, n=m))
        )
        proof.have(y <= _toll)


@theorem(given=[*_ROWS, *_SCALE, m >= 0], claim=E(_dips) <= 2)
def mean_dip(proof: Proof) -> None:
    """The r-th mark is passed with probability at most 1/r²."""
    with proof.fix(r, 1, m):
        (
            proof.calc(P(_low(r * x / 2)))
            .le(64 * k * sigma**2 / (n * r**2 * x**2), by=best_index_dips.at(y=r * x / 2))
            .eq(1 / r**2)
            .le(2 / (r * (r + 1)))
        )
    (
        proof.calc(E(_dips))
        .eq(Sum(P(_low(r * x / 2)), (r, 1, m)), by=expectation_sum)
        .le(Sum(2 / (r * (r + 1)), (r, 1, m)))
        .le(2, by=sum_of_shares.at(c=2))
    )


_learning = Indicator(gap(i) > x) * gap(i) * _highs


@theorem(
    given=[*_PLAYED, x > 0, i >= 1, i <= k, gap(i) <= m * x],
    claim=Always(gap(i) * pulls(i, n) <= _toll * pulls(i, n) + gap(i) + _learning),
)
def moss_arm_cost(proof: Proof) -> None:
    """A pull costs at most the toll if the gap is small or the dip is deep. Otherwise the arm has few pulls."""
    proof.have((pulls(i, n) >= 0) & (gap(i) >= 0), by=pulls_bounded)
    proof.have((_dips >= 0) & (_highs >= 0), by=sum_nonnegative)
    proof.have(~_low(gap(i) / 2) | (gap(i) <= _toll), by=dip_covers_gap.at(y=gap(i), x=x, m=m))
    with proof.assume(gap(i) > x):
        proof.have(_low(gap(i) / 2) | (pulls(i, n) <= 1 + _highs), by=moss_pulls.at(i=i))
    proof.have((gap(i) <= _toll) | ((gap(i) > x) & (pulls(i, n) <= 1 + _highs)))


@theorem(given=[*_PLAYED, *_SCALE, m >= 0, gaps <= m * x], claim=Regret(n) <= 3 * n * x + 120 * k * sigma**2 / x + gaps)
def moss_regret_at_scale(proof: Proof) -> None:
    """The tolls of all n rounds have mean at most 3nx, and each arm's learning adds at most 120σ²/x."""
    loss, learning = Sum(gap(i) * pulls(i, n), (i, 1, k)), Sum(_learning, (i, 1, k))
    proof.have(Policy(n), by=[index_policy_is_policy, MOSS])
    with proof.fix(j, 1, k):
        proof.have(gap(j) <= m * x, by=term_le_sum.at(f=Lambda(i, gap(i)), i=j, n=k))
    (
        proof.calc(loss)
        .le(Sum(_toll * pulls(i, n) + gap(i) + _learning, (i, 1, k)), by=moss_arm_cost)
        .eq(_toll * Sum(pulls(i, n), (i, 1, k)) + gaps + learning, by=sum_linear)
        .eq(n * _toll + gaps + learning, by=sum_of_pulls)
    )
    with proof.fix(i, 1, k):
        (
            proof.calc(E(_learning))
            .eq(Indicator(gap(i) > x) * gap(i) * E(_highs), by=linearity)
            .le(120 * sigma**2 / x, by=worse_index_settles.at(i=i, x=x))
        )
    (
        proof.calc(E(learning))
        .eq(Sum(E(_learning), (i, 1, k)), by=expectation_sum)
        .le(120 * k * sigma**2 / x, by=sum_bounded)
    )
    (
        proof.calc(Regret(n))
        .eq(Sum(gap(i) * E(pulls(i, n)), (i, 1, k)), by=regret_decomposition)
        .eq(Sum(E(gap(i) * pulls(i, n)), (i, 1, k)), by=linearity)
        .eq(E(loss), by=expectation_sum)
        .le(E(n * _toll + gaps + learning))
        .eq(n * x * (1 + E(_dips)) + gaps + E(learning), by=linearity)
        .le(3 * n * x + 120 * k * sigma**2 / x + gaps, by=mean_dip.at(x=x, m=m))
    )


@theorem("LS Theorem 9.1", given=_PLAYED, claim=Regret(n) <= 39 * sigma * sqrt(k * n) + gaps)
def moss_regret(proof: Proof) -> None:
    """At x = 8σ√(k/n), the two parts are 24σ√(kn) and 15σ√(kn)."""
    scale = 8 * sigma * sqrt(k * n) / n
    marks = ceiling(gaps / scale)
    proof.have((scale > 0) & Eq(n * scale**2, 64 * k * sigma**2))
    proof.have(gaps >= 0, by=sum_nonnegative)
    proof.have((marks >= 0) & (gaps <= marks * scale))
    (
        proof.calc(Regret(n))
        .le(3 * n * scale + 120 * k * sigma**2 / scale + gaps, by=moss_regret_at_scale.at(x=scale, m=marks))
        .eq(39 * sigma * sqrt(k * n) + gaps)
    )


if __name__ == "__main__":
    print_derivations(globals())
