"""Martingales with bounded steps."""

from sympy import Lambda, Sum, exp

from proofs import Always, E, Exists, ForAll, Integrable, P, Proof, theorem, variables
from proofs.language.notation import Eq
from proofs.library import (
    bounded_expectation,
    dominated,
    exp_above_tangent,
    expectation_nonnegative,
    integrable_between,
    integrable_linear,
    linearity,
    sum_linear,
)
from proofs.library.adaptive.martingales import FairSteps, fair_step
from proofs.library.adaptive.maximal import WEIGHT, SubgaussianSteps, maximal_steps, tilt_is_bounded, total
from proofs.library.adaptive.partial_sums import sometime_monotone, sum_longer
from proofs.library.adaptive.past import Known
from proofs.library.hoeffding import bernoulli_mgf
from proofs.library.symbols import W, X, Xs, a, b, eps, j, lam, n, s, t, x
from proofs.tactics.transcript import print_derivations

lows, highs = variables("a b", indices=1)
_chord = (b * exp(lam * a) - a * exp(lam * b)) / (b - a)  # Its height at 0.
_slope = (exp(lam * b) - exp(lam * a)) / (b - a)


@theorem(given=[a < b, a <= x, x <= b], claim=exp(lam * x) <= _chord + _slope * x)
def below_chord(proof: Proof) -> None:
    """Between a and b, exp(λx) lies below its chord: average the tangent at x over the two ends."""
    proof.have(exp(lam * a) >= exp(lam * x) * (1 + lam * a - lam * x), by=exp_above_tangent.at(a=lam * x, x=lam * a))
    proof.have(exp(lam * b) >= exp(lam * x) * (1 + lam * b - lam * x), by=exp_above_tangent.at(a=lam * x, x=lam * b))


@theorem(given=[a < b, a <= 0, b >= 0], claim=_chord <= exp(lam**2 * (b - a) ** 2 / 8))
def chord_at_zero(proof: Proof) -> None:
    """At 0 the chord is the moment generating function of a coin with faces a and b and mean 0."""
    heads, span = -a / (b - a), lam * (b - a)
    proof.have((heads >= 0) & (heads <= 1) & Eq(-heads * span, lam * a))
    proof.have(Eq(exp(-heads * span), exp(lam * a)) & Eq(exp(lam * a) * exp(span), exp(lam * b)))
    (
        proof.calc(_chord)
        .eq(exp(lam * a) * (1 - heads) + heads * exp(lam * b))
        .eq(exp(-heads * span) * (1 - heads + heads * exp(span)))
        .le(exp(span**2 / 8), by=bernoulli_mgf.at(p=heads, x=span))
    )


_BOUNDED = [Always((a <= X) & (X <= b)), Integrable(W), Always(W >= 0)]


@theorem(given=_BOUNDED, claim=Integrable(W * X))
def integrable_times_bounded(proof: Proof) -> None:
    """WX lies between aW and bW."""
    proof.conclude(by=integrable_between.at(X=W * X, Y=a * W, Z=b * W))


@theorem(given=[*_BOUNDED, a <= 0, b >= 0, Eq(E(W * X), 0)], claim=tilt_is_bounded(W, X, (b - a) / 2))
def weighted_hoeffding(proof: Proof) -> None:
    """Hoeffding's lemma under a weight W, which stands for the past."""
    tilted, bound = W * exp(lam * X), exp(lam**2 * (b - a) ** 2 / 8)
    with proof.assume(Eq(a, b)):
        proof.have(Eq(tilted, W))
        proof.conclude()
    with proof.assume(a < b):
        line = _chord * W + _slope * W * X
        proof.have(Integrable(W * X), by=integrable_times_bounded)
        proof.have(exp(lam * X) <= _chord + _slope * X, by=below_chord.at(x=X, a=a, b=b, lam=lam))
        proof.have((tilted >= 0) & (tilted <= line))
        proof.have(Integrable(line), by=integrable_linear.at(c=_chord, X=W, Y=_slope * W * X))
        proof.have(Integrable(tilted), by=dominated.at(X=tilted, Y=line))
        proof.have(E(W) >= 0, by=expectation_nonnegative)
        proof.have(_chord <= bound, by=chord_at_zero.at(a=a, b=b, lam=lam))
        proof.calc(E(tilted)).le(E(line)).eq(_chord * E(W), by=linearity).le(bound * E(W))
        proof.conclude()


_MARTINGALE = [FairSteps(Xs, n), ForAll((j, 1, n), Always((lows(j) <= Xs(j)) & (Xs(j) <= highs(j))))]
_noise = Lambda(j, (highs(j) - lows(j)) / 2)


@theorem(given=_MARTINGALE, claim=SubgaussianSteps(Xs, _noise, n))
def bounded_steps(proof: Proof) -> None:
    """A fair step has mean 0, so its range holds 0, and Hoeffding's lemma applies whatever the past."""
    proof.have(ForAll((t, 1, n), Known(Xs(t), t)))
    with proof.fix(t, 1, n), proof.fix(W), proof.fix(lam), proof.assume(WEIGHT):
        step = {"X": Xs(t), "a": lows(t), "b": highs(t)}
        proof.have((lows(t) <= Xs(t)) & (Xs(t) <= highs(t)))
        proof.have(bounded_expectation.at(**step).claim, by=bounded_expectation.at(**step))
        proof.have(Eq(E(Xs(t)), 0), by=fair_step.at(X=Xs, W=1, t=t))
        proof.have(Integrable(W * Xs(t)), by=integrable_times_bounded.at(**step, W=W))
        proof.have(Eq(E(W * Xs(t)), 0), by=fair_step.at(X=Xs, W=W, t=t))
        proof.have(tilt_is_bounded(W, Xs(t), _noise(t)), by=weighted_hoeffding.at(**step, W=W, lam=lam))
    proof.unfold(SubgaussianSteps)


_ranges = Sum((highs(j) - lows(j)) ** 2, (j, 1, n))


@theorem(
    "The Azuma–Hoeffding inequality",
    given=[*_MARTINGALE, _ranges > 0, eps >= 0],
    claim=P(Exists((s, 1, n), total(s) >= eps)) <= exp(-2 * eps**2 / _ranges),
)
def azuma_hoeffding(proof: Proof) -> None:
    """At every time, the variance is at most a quarter of the sum of the squared ranges."""
    spent = Sum(_noise(j) ** 2, (j, 1, s))
    proof.have(SubgaussianSteps(Xs, _noise, n), by=bounded_steps)
    with proof.fix(s, 1, n):
        (
            proof.calc(spent)
            .le(Sum(_noise(j) ** 2, (j, 1, n)), by=sum_longer.at(m=s, n=n))
            .eq(Sum((highs(j) - lows(j)) ** 2 / 4, (j, 1, n)))
            .eq(_ranges / 4, by=sum_linear)
        )
    (
        proof.calc(P(Exists((s, 1, n), total(s) >= eps)))
        .le(P(Exists((s, 1, n), (spent <= _ranges / 4) & (total(s) >= eps))), by=sometime_monotone)
        .le(exp(-2 * eps**2 / _ranges), by=maximal_steps.at(sigma=_noise, v=_ranges / 4, eps=eps))
    )


if __name__ == "__main__":
    print_derivations(globals())
