"""Steps that are subgaussian given the past, and how far their sum ever gets."""

from typing import Any

from sympy import Implies, Lambda, Sum, exp

from proofs import Always, E, Exists, ForAll, Integrable, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    Subgaussian,
    dominated,
    expectation_nonnegative,
    linearity,
    subgaussian_mgf,
    sum_empty,
    sum_last,
)
from proofs.library.adaptive.letters import chi, eta, v
from proofs.library.adaptive.martingales import Supermartingale, ville
from proofs.library.adaptive.partial_sums import sometime_monotone
from proofs.library.adaptive.past import Known
from proofs.library.symbols import W, Xs, Zs, c, eps, j, lam, n, s, sigma, sigmas, t, u, x
from proofs.tactics.transcript import print_derivations

_weight = Known(W, t - 1) & Integrable(W)
_factorises = Integrable(W * chi(Xs(t))) & Eq(E(W * chi(Xs(t))), E(W) * E(chi(Xs(t))))
Fresh = define(
    "Fresh",
    [Xs, n],
    ForAll((t, 1, n), Known(Xs(t), t))
    & ForAll((t, 1, n), W, chi, Implies(_weight & Integrable(chi(Xs(t))), _factorises)),
    context=[Zs],
    doc="Each X(t) is known at time t, and independent of all that is known before.",
)


def tilt_is_bounded(weight: Any, step: Any, noise: Any) -> Any:
    """The subgaussian bound at λ, under a weight."""
    tilted = weight * exp(lam * step)
    return Integrable(tilted) & (E(tilted) <= exp(lam**2 * noise**2 / 2) * E(weight))


SubgaussianSteps = define(
    "SubgaussianSteps",
    [Xs, sigmas, n],
    ForAll((t, 1, n), Known(Xs(t), t))
    & ForAll((t, 1, n), W, lam, Implies(_weight & Always(W >= 0), tilt_is_bounded(W, Xs(t), sigmas(t)))),
    context=[Zs],
    doc="Each X(t) is known at time t and, whatever the past, σ(t)-subgaussian.",
)
WEIGHT = _weight & Always(W >= 0)
_STEPS = SubgaussianSteps(Xs, sigmas, n)


@theorem(given=[Fresh(Xs, n), s >= 1, s <= n, s <= t], claim=Known(Xs(s), t), automatic=True)
def fresh_known(proof: Proof) -> None:
    """Each value is known from its own time on."""
    proof.unfold(Fresh)


@theorem(given=[_STEPS, s >= 1, s <= n, s <= t], claim=Known(Xs(s), t), automatic=True)
def step_known(proof: Proof) -> None:
    """So is each step."""
    proof.unfold(SubgaussianSteps)


@theorem(given=[Fresh(Xs, n), t >= 1, t <= n, _weight, Integrable(chi(Xs(t)))], claim=_factorises)
def fresh_factorises(proof: Proof) -> None:
    """The definition, at one time, one weight and one function."""
    proof.unfold(Fresh)


@theorem(given=[_STEPS, t >= 1, t <= n, WEIGHT], claim=tilt_is_bounded(W, Xs(t), sigmas(t)))
def step_mgf(proof: Proof) -> None:
    """The definition, at one time, one weight and one λ."""
    proof.unfold(SubgaussianSteps)


@theorem(given=[Fresh(Xs, n)], claim=Fresh(Lambda(j, eta(Xs(j))), n))
def fresh_mapped(proof: Proof) -> None:
    """A function of a fresh value is fresh."""
    value = chi(eta(Xs(t)))
    proof.have(ForAll((t, 1, n), Known(eta(Xs(t)), t)))
    with proof.fix(t, 1, n), proof.fix(W), proof.fix(chi), proof.assume(_weight & Integrable(value)):
        composed = fresh_factorises.at(X=Xs, chi=Lambda(x, chi(eta(x))), W=W, t=t)
        proof.have(Integrable(W * value) & Eq(E(W * value), E(W) * E(value)), by=composed)
    proof.unfold(Fresh)


@theorem(given=[Fresh(Xs, n), ForAll((j, 1, n), Subgaussian(Xs(j), sigmas(j)))], claim=_STEPS)
def fresh_steps(proof: Proof) -> None:
    """A subgaussian that is independent of the past is subgaussian given the past."""
    proof.have(ForAll((t, 1, n), Known(Xs(t), t)))
    with proof.fix(t, 1, n), proof.fix(W), proof.fix(lam), proof.assume(WEIGHT):
        tilt = exp(lam * Xs(t))
        proof.have(Subgaussian(Xs(t), sigmas(t)))
        factorises = fresh_factorises.at(X=Xs, chi=Lambda(x, exp(lam * x)), W=W, t=t)
        proof.have(Integrable(W * tilt) & Eq(E(W * tilt), E(W) * E(tilt)), by=factorises)
        proof.have(
            E(W * tilt) <= exp(lam**2 * sigmas(t) ** 2 / 2) * E(W), by=[subgaussian_mgf, expectation_nonnegative]
        )
    proof.unfold(SubgaussianSteps)


@theorem(given=[_STEPS], claim=SubgaussianSteps(Lambda(j, -Xs(j)), sigmas, n))
def steps_negated(proof: Proof) -> None:
    """The bound at −λ is the bound at λ."""
    proof.have(ForAll((t, 1, n), Known(-Xs(t), t)))
    with proof.fix(t, 1, n), proof.fix(W), proof.fix(lam), proof.assume(WEIGHT):
        proof.have(tilt_is_bounded(W, -Xs(t), sigmas(t)), by=step_mgf.at(X=Xs, W=W, lam=-lam, t=t))
    proof.unfold(SubgaussianSteps)


def total(time: Any) -> Any:
    return Sum(Xs(j), (j, 1, time))


def variance(time: Any) -> Any:
    return Sum(sigmas(j) ** 2, (j, 1, time))


def _log_growth(time: Any) -> Any:
    return lam * total(time) - lam**2 * variance(time) / 2


def _growth(time: Any) -> Any:
    return exp(_log_growth(time))


@theorem(
    given=[_STEPS, t >= 1, t <= n, Known(W, t - 1), Always(W >= 0), Integrable(W * _growth(t - 1))],
    claim=[Integrable(W * _growth(t)), E(W * _growth(t)) <= E(W * _growth(t - 1))],
)
def growth_step(proof: Proof) -> None:
    """Step t multiplies exp(λ·ΣX − λ²·Σσ²/2) by a factor whose mean, given the past, is at most 1."""
    weight, discount = W * _growth(t - 1), exp(-(lam**2) * sigmas(t) ** 2 / 2)
    tilted = weight * exp(lam * Xs(t))
    proof.have(weight >= 0)
    proof.have(tilt_is_bounded(weight, Xs(t), sigmas(t)), by=step_mgf.at(X=Xs, W=weight, lam=lam, t=t))
    grown = _log_growth(t - 1) + lam * Xs(t) - lam**2 * sigmas(t) ** 2 / 2
    proof.have(Eq(_log_growth(t), grown), by=sum_last)
    proof.calc(W * _growth(t)).eq(W * exp(grown)).eq(discount * tilted)
    proof.have(Integrable(discount * tilted))
    proof.have(Integrable(W * _growth(t)))
    proof.calc(E(W * _growth(t))).eq(E(discount * tilted)).eq(discount * E(tilted), by=linearity).le(E(weight))


@theorem(given=[_STEPS, t >= 0, t <= n], claim=Integrable(_growth(t)))
def growth_integrable(proof: Proof) -> None:
    """It starts at 1, and each step keeps it integrable."""
    proof.induction(t)
    with proof.assume(Eq(t, 0)):
        proof.have(Integrable(1))
        proof.have(Eq(_growth(t), 1), by=sum_empty)
        proof.conclude()
    with proof.assume(t >= 1):
        proof.conclude(by=growth_step.at(X=Xs, sigma=sigmas, W=1, t=t, lam=lam))


@theorem(given=[_STEPS], claim=Supermartingale(Lambda(s, _growth(s)), n))
def growth_supermartingale(proof: Proof) -> None:
    """So it is a supermartingale."""
    with proof.fix(t, 0, n):
        proof.have(Integrable(_growth(t)) & Known(_growth(t), t), by=growth_integrable.at(t=t, lam=lam))
    with proof.fix(t, 1, n), proof.fix(W), proof.assume(Known(W, t - 1) & Always((W >= 0) & (W <= 1))):
        before = _growth(t - 1)
        proof.have(Integrable(before), by=growth_integrable.at(t=t - 1, lam=lam))
        proof.have(Integrable(W * before), by=dominated.at(X=W * before, Y=before))
        proof.have(E(W * _growth(t)) <= E(W * before), by=growth_step.at(W=W, t=t, lam=lam))
    proof.unfold(Supermartingale)


@theorem(given=[_STEPS], claim=P(Exists((s, 1, n), _log_growth(s) >= c)) <= exp(-c))
def line_crossing(proof: Proof) -> None:
    """Ville's inequality for that supermartingale: Chernoff's bound holds at all times at once."""
    crosses, process = Exists((s, 1, n), _log_growth(s) >= c), Lambda(s, _growth(s))
    with proof.assume(n <= 0):
        proof.calc(P(crosses)).eq(E(0)).le(exp(-c))
    with proof.assume(n >= 1):
        proof.have(Supermartingale(process, n), by=growth_supermartingale.at(lam=lam))
        proof.calc(E(_growth(0))).eq(E(1), by=sum_empty).eq(1)
        (
            proof.calc(P(crosses))
            .le(P(Exists((s, 0, n), _growth(s) >= exp(c))), by=sometime_monotone)
            .le(E(_growth(0)) / exp(c), by=ville.at(M=process, a=exp(c)))
            .le(exp(-c))
        )


@theorem(
    given=[_STEPS, eps >= 0, v > 0],
    claim=P(Exists((s, 1, n), (variance(s) <= v) & (total(s) >= eps))) <= exp(-(eps**2) / (2 * v)),
)
def maximal_steps(proof: Proof) -> None:
    """While the variance is at most v, the line for λ = ε/v lies below ε."""
    rate, level = eps / v, eps**2 / (2 * v)
    high, crosses = (variance(s) <= v) & (total(s) >= eps), rate * total(s) - rate**2 * variance(s) / 2 >= level
    proof.have(ForAll((s, 1, n), Implies(high, crosses)))
    (
        proof.calc(P(Exists((s, 1, n), high)))
        .le(P(Exists((s, 1, n), crosses)), by=sometime_monotone)
        .le(exp(-level), by=line_crossing.at(lam=rate, c=level))
    )


EVEN_STEPS = SubgaussianSteps(Xs, Lambda(j, sigma), n)


@theorem(
    "LS Theorem 9.2",
    given=[EVEN_STEPS, n >= 1, sigma > 0, eps >= 0, u > 0],
    claim=P(Exists((s, 1, n), (s <= u) & (total(s) >= eps))) <= exp(-(eps**2) / (2 * u * sigma**2)),
)
def maximal_subgaussian(proof: Proof) -> None:
    """Up to time u, the variance is at most uσ²."""
    early = Sum(sigma**2, (j, 1, s)) <= u * sigma**2
    proof.have(ForAll((s, 1, n), Implies(s <= u, early)))
    (
        proof.calc(P(Exists((s, 1, n), (s <= u) & (total(s) >= eps))))
        .le(P(Exists((s, 1, n), early & (total(s) >= eps))), by=sometime_monotone)
        .le(exp(-(eps**2) / (2 * u * sigma**2)), by=maximal_steps.at(sigma=Lambda(j, sigma), v=u * sigma**2, eps=eps))
    )


if __name__ == "__main__":
    print_derivations(globals())
