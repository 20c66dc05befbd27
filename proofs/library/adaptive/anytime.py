"""A confidence bound for all sample sizes at once."""

from typing import Any

from sympy import Abs, Gt, Implies, Lambda, Rational, Sum, exp, floor, log, sqrt

from proofs import E, Exists, ForAll, Indicator, P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import log_below_rational_line, sum_linear, union_bound
from proofs.library.adaptive.letters import q, r, y
from proofs.library.adaptive.maximal import EVEN_STEPS, SubgaussianSteps, maximal_subgaussian, steps_negated, total
from proofs.library.adaptive.partial_sums import sometime_either, sum_of_shares
from proofs.library.symbols import Xs, delta, eps, j, n, s, sigma, t, u, x
from proofs.tactics.transcript import print_derivations


@theorem(
    given=[EVEN_STEPS, n >= 1, sigma > 0, eps >= 0, u > 0],
    claim=P(Exists((s, 1, n), (s <= u) & (Abs(total(s)) >= eps))) <= 2 * maximal_subgaussian.bound,
)
def maximal_two_sided(proof: Proof) -> None:
    """LS Theorem 9.2 for X and for −X."""
    negated, bound = Lambda(j, -Xs(j)), maximal_subgaussian.bound
    far, high, low = ((s <= u) & (side >= eps) for side in (Abs(total(s)), total(s), Sum(-Xs(j), (j, 1, s))))
    proof.have(SubgaussianSteps(negated, Lambda(j, sigma), n), by=steps_negated)
    proof.have(P(Exists((s, 1, n), high)) <= bound, by=maximal_subgaussian.at(X=Xs))
    proof.have(P(Exists((s, 1, n), low)) <= bound, by=maximal_subgaussian.at(X=negated))
    proof.have(ForAll((s, 1, n), Implies(far, high | low)), by=sum_linear)
    proof.conclude(by=sometime_either.at(B=Lambda(s, far), C=Lambda(s, high), D=Lambda(s, low)))


def _level(epoch: Any) -> Any:
    return log(2 * epoch * (epoch + 1) / delta)


def _end(epoch: Any) -> Any:
    """Epoch r ends at time 2^r."""
    return exp(epoch * log(2), evaluate=False)


def _epoch_width(epoch: Any) -> Any:
    return sigma * sqrt(2 * _end(epoch) * _level(epoch))


_epoch = 1 + log(s) / log(2)
_width = 2 * sigma * sqrt(s * _level(_epoch))
_CONFIDENCE = [sigma > 0, delta > 0, delta <= 1]


@theorem(given=[delta > 0, delta <= 1, x >= 1, x <= y], claim=[_level(x) >= 0, _level(x) <= _level(y)])
def level_grows(proof: Proof) -> None:
    """Later epochs are given a smaller share of δ."""
    proof.have((2 * x * (x + 1) / delta >= 1) & (2 * x * (x + 1) / delta <= 2 * y * (y + 1) / delta))


@theorem(given=[s >= 1, r <= _epoch, _epoch < r + 1], claim=[r >= 1, r <= s, s <= _end(r), _end(r) <= 2 * s])
def epoch_of_time(proof: Proof) -> None:
    """Time s lies in the second half of the first 2^r, where r = ⌊1 + log₂ s⌋."""
    proof.have(Gt(log(2), Rational(1, 2), evaluate=False))
    proof.have((log(s) >= 0) & (log(s) <= 2 * s / 5), by=log_below_rational_line.at(x=s))
    proof.have((_epoch >= 1) & (_epoch < s + 1))
    proof.have((log(s) <= r * log(2)) & (r * log(2) <= log(2) + log(s)))


@theorem(given=[*_CONFIDENCE, s >= 1], claim=Exists((r, 1, s), (s <= _end(r)) & (_epoch_width(r) <= _width)))
def width_covers_epoch(proof: Proof) -> None:
    """The width at time s is at least that of its epoch."""
    with proof.fix(r), proof.assume((r <= _epoch) & (_epoch < r + 1)):
        proof.have(epoch_of_time.claim, by=epoch_of_time.at(r=r, s=s))
        proof.have((_level(r) >= 0) & (_level(r) <= _level(_epoch)), by=level_grows.at(x=r, y=_epoch))
        proof.have((2 * _end(r) * _level(r) >= 0) & (2 * _end(r) * _level(r) <= 4 * s * _level(_epoch)))
        proof.have(_epoch_width(r) <= _width)
    proof.witness(width_covers_epoch.claim, floor(_epoch))


def _fails_in(epoch: Any) -> Any:
    return Exists((s, 1, n), (s <= _end(epoch)) & (Abs(total(s)) >= _epoch_width(epoch)))


@theorem(given=[EVEN_STEPS, *_CONFIDENCE, n >= 1, r >= 1], claim=P(_fails_in(r)) <= delta / (r * (r + 1)))
def epoch_failure(proof: Proof) -> None:
    """The width of epoch r is chosen so that it fails with this probability."""
    proof.have(_level(r) >= 0, by=level_grows.at(x=r, y=r))
    proof.have((_epoch_width(r) >= 0) & Eq(_epoch_width(r) ** 2 / (2 * _end(r) * sigma**2), _level(r)))
    (
        proof.calc(P(_fails_in(r)))
        .le(2 * exp(-_level(r), evaluate=False), by=maximal_two_sided.at(u=_end(r), eps=_epoch_width(r)))
        .eq(delta / (r * (r + 1)))
    )


_fails = Exists((s, 1, n), Abs(total(s)) >= _width)


@theorem("A finite law of the iterated logarithm", given=[EVEN_STEPS, *_CONFIDENCE], claim=P(_fails) <= delta)
def anytime_confidence(proof: Proof) -> None:
    """A failure at some time is a failure in its epoch, and the epochs' shares add up to less than δ."""
    some_epoch = Exists((r, 1, n), _fails_in(r))
    with proof.fix(s, 1):
        proof.have(_epoch >= 1)
        proof.have(_level(_epoch) >= 0, by=level_grows.at(x=_epoch, y=_epoch))
    with proof.assume(Eq(Indicator(_fails), 1)), proof.obtain(_fails, t):
        covering = width_covers_epoch.at(s=t)
        with proof.obtain(covering.claim, q, by=covering):
            proof.witness(_fails_in(q), t)
            proof.witness(some_epoch, q)
            proof.have(Eq(Indicator(some_epoch), 1))
    with proof.assume(n <= 0):
        proof.calc(P(_fails)).eq(E(0)).le(delta)
    with proof.assume(n >= 1):
        (
            proof.calc(P(_fails))
            .le(P(some_epoch))
            .le(Sum(P(_fails_in(r)), (r, 1, n)), by=union_bound)
            .le(Sum(delta / (r * (r + 1)), (r, 1, n)), by=epoch_failure)
            .le(delta, by=sum_of_shares.at(c=delta))
        )


if __name__ == "__main__":
    print_derivations(globals())
