"""The standard normal law, described by what shifting does to it."""

from sympy import Implies, Lambda, exp

from proofs import E, ForAll, Integrable, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import bounded_expectation, dominated, integrable_between, jensen_exp, linearity
from proofs.library.adaptive.divergence import CHI_IS_BOUNDED, DivergenceAtMost
from proofs.library.adaptive.letters import chi
from proofs.library.symbols import X, a, b, c, lam, u, x
from proofs.tactics.transcript import print_derivations

_reweighted = E(chi(X) * exp(lam * X - lam**2 / 2))
StandardNormal = define(
    "StandardNormal",
    [X],
    ForAll(lam, Integrable(exp(lam * X)))
    & ForAll(chi, c, lam, Implies(CHI_IS_BOUNDED, Eq(E(chi(X + lam)), _reweighted))),
    doc="Shifting X by λ is the same as weighting it by exp(λX − λ²/2). Only the standard normal law does that.",
)


@theorem(given=[StandardNormal(X), CHI_IS_BOUNDED], claim=Eq(E(chi(X + lam)), _reweighted))
def normal_shift(proof: Proof) -> None:
    """The definition, at one bounded function and one λ."""
    proof.unfold(StandardNormal)


@theorem(given=[StandardNormal(X)], claim=[Integrable(exp(lam * X)), Eq(E(exp(lam * X)), exp(lam**2 / 2))])
def normal_mgf(proof: Proof) -> None:
    """The weights have mean 1."""
    proof.have(Integrable(exp(lam * X)), by=StandardNormal)
    proof.have(Eq(exp(lam * X - lam**2 / 2), exp(-(lam**2) / 2) * exp(lam * X)))
    (
        proof.calc(1)
        .eq(E(1))
        .eq(E(exp(lam * X - lam**2 / 2)), by=normal_shift.at(chi=Lambda(x, 1), c=1, lam=lam, X=X))
        .eq(E(exp(-(lam**2) / 2) * exp(lam * X)))
        .eq(exp(-(lam**2) / 2) * E(exp(lam * X)), by=linearity)
    )


@theorem(given=[StandardNormal(X)], claim=[Integrable(X), Eq(E(X), 0)])
def normal_mean(proof: Proof) -> None:
    """At λ = E(X), Jensen's inequality gives λ² ≤ λ²/2."""
    proof.have(Integrable(exp(X)), by=normal_mgf.at(lam=1))
    proof.have(Integrable(exp(-X)), by=normal_mgf.at(lam=-1))
    proof.have(Integrable(X), by=integrable_between.at(Y=-exp(-X), Z=exp(X)))
    proof.have(Integrable(exp(E(X) * X)), by=normal_mgf.at(lam=E(X)))
    (
        proof.calc(exp(E(X) ** 2))
        .eq(exp(E(E(X) * X)), by=linearity)
        .le(E(exp(E(X) * X)), by=jensen_exp.at(X=E(X) * X))
        .eq(exp(E(X) ** 2 / 2), by=normal_mgf.at(lam=E(X)))
    )
    proof.have(E(X) ** 2 <= E(X) ** 2 / 2)


@theorem(given=[StandardNormal(X)], claim=DivergenceAtMost(X + a, X + b, (b - a) ** 2 / 2))
def normal_divergence(proof: Proof) -> None:
    """Write the second law as the first with weights, and use Jensen's inequality."""
    proof.have(normal_mean.claim, by=normal_mean)
    shift = b - a
    with proof.fix(chi), proof.fix(c), proof.assume(CHI_IS_BOUNDED):
        value, weight = chi(X + a), exp(shift * X)
        power = value + shift * X - shift**2 / 2
        proof.have((value >= -c) & (value <= c))
        proof.have(Integrable(value), by=bounded_expectation.at(X=value, a=-c, b=c))
        proof.have(Integrable(weight), by=normal_mgf.at(lam=shift))
        proof.have(exp(power) <= exp(c) * weight)
        proof.have(Integrable(exp(power)), by=dominated.at(X=exp(power), Y=exp(c) * weight))
        proof.have(Eq(E(power), E(value) - shift**2 / 2), by=linearity)
        with proof.fix(u):
            proof.have((chi(u + a) >= -c) & (chi(u + a) <= c))
            proof.have((exp(chi(u + a)) >= -exp(c)) & (exp(chi(u + a)) <= exp(c)))
        (
            proof.calc(exp(E(value) - shift**2 / 2))
            .le(E(exp(power)), by=jensen_exp.at(X=power))
            .eq(E(exp(value) * exp(shift * X - shift**2 / 2)))
            .eq(E(exp(chi(X + b))), by=normal_shift.at(chi=Lambda(x, exp(chi(x + a))), c=exp(c), lam=shift, X=X))
        )
    proof.unfold(DivergenceAtMost)


if __name__ == "__main__":
    print_derivations(globals())
