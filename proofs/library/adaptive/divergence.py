"""The Kullback–Leibler divergence, and how it keeps the probabilities of an event under two laws close."""

from sympy import Abs, Implies, Lambda, exp, log

from proofs import E, Exists, ForAll, Indicator, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import exp_above_tangent, linearity, probability_at_most_one
from proofs.library.adaptive.letters import chi, v
from proofs.library.hoeffding import bernoulli_mgf
from proofs.library.symbols import X, Y, a, c, d, lam, p, x
from proofs.tactics.transcript import print_derivations

CHI_IS_BOUNDED = ForAll(v, (chi(v) >= -c) & (chi(v) <= c))
DivergenceAtMost = define(
    "DivergenceAtMost",
    [X, Y, d],
    ForAll(chi, c, Implies(CHI_IS_BOUNDED, exp(E(chi(X)) - d) <= E(exp(chi(Y))))),
    doc="The divergence KL(law of X, law of Y) is at most d, in the form of Donsker and Varadhan.",
)
_p, _q = P(X >= a), P(Y >= a)


@theorem(given=[DivergenceAtMost(X, Y, d), CHI_IS_BOUNDED], claim=exp(E(chi(X)) - d) <= E(exp(chi(Y))))
def divergence_at(proof: Proof) -> None:
    """The definition, at one bounded function."""
    proof.unfold(DivergenceAtMost)


@theorem(given=[DivergenceAtMost(X, Y, d)], claim=exp(lam * _p - d) <= 1 - _q + _q * exp(lam))
def divergence_of_event(proof: Proof) -> None:
    """Take the function that is λ from a on, and 0 below."""
    step = Lambda(x, lam * Indicator(x >= a))
    proof.have(Eq(exp(step(Y)), 1 + (exp(lam) - 1) * Indicator(Y >= a)))
    (
        proof.calc(exp(lam * _p - d))
        .eq(exp(E(step(X)) - d), by=linearity)
        .le(E(exp(step(Y))), by=divergence_at.at(chi=step, c=Abs(lam), X=X, Y=Y, d=d))
        .eq(E(1 + (exp(lam) - 1) * Indicator(Y >= a)))
        .eq(1 - _q + _q * exp(lam), by=linearity)
    )


@theorem("Pinsker's inequality", given=[DivergenceAtMost(X, Y, d)], claim=2 * (_p - _q) ** 2 <= d)
def pinsker(proof: Proof) -> None:
    """With p and q for the two probabilities, Hoeffding's lemma gives λ(p − q) − λ²/8 ≤ d. Take λ = 4(p − q)."""
    proof.have((_q >= 0) & (_q <= 1), by=probability_at_most_one)
    with proof.fix(lam):
        proof.have(divergence_of_event.claim, by=divergence_of_event.at(lam=lam, a=a))
        (
            proof.calc(exp(lam * _p - d - _q * lam))
            .le(exp(-_q * lam) * (1 - _q + _q * exp(lam)))
            .le(exp(lam**2 / 8), by=bernoulli_mgf.at(p=_q, x=lam))
        )
    rate = 4 * (_p - _q)
    proof.have(exp(rate * _p - d - _q * rate) <= exp(rate**2 / 8))


@theorem(given=[p >= 0], claim=2 * exp(lam * p + lam) >= 2 * exp(lam) - p)
def tangent_in_probability(proof: Proof) -> None:
    """The slope of the left side at p = 0 is 2λ·exp(λ), which is at least −1."""
    proof.have(exp(lam * p + lam) >= exp(lam) * (1 + lam * p), by=exp_above_tangent.at(a=lam, x=lam * p + lam))
    proof.have(2 * lam * exp(lam) >= -1)


@theorem("LS Theorem 14.2", given=[DivergenceAtMost(X, Y, d)], claim=_p + 1 - _q >= exp(-d) / 2)
def bretagnolle_huber(proof: Proof) -> None:
    """Take the λ for which exp(λ) is the bound."""
    halves = Exists(x, Eq(2 * exp(x), exp(-d)))
    proof.have((_p >= 0) & (_q >= 0) & (_q <= 1), by=probability_at_most_one)
    proof.witness(halves, log(exp(-d) / 2))
    with proof.obtain(halves, lam):
        (
            proof.calc(2 * exp(lam) - _p)
            .le(2 * exp(lam * _p + lam), by=tangent_in_probability.at(p=_p, lam=lam))
            .eq(exp(lam * _p - d))
            .le(1 - _q + _q * exp(lam), by=divergence_of_event.at(lam=lam, a=a))
        )
        proof.conclude()


if __name__ == "__main__":
    print_derivations(globals())
