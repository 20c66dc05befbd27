"""The regret of ETC on two arms at the textbook's m."""

from typing import Any

from sympy import Max, Min, exp, log, sqrt

from proofs import Proof, theorem
from proofs.language.notation import Eq
from proofs.library.bandit import Regret
from proofs.library.etc import ETC
from proofs.library.optimal_m import real_m, stationary_points, textbook_m
from proofs.library.symbols import Delta, m, n, sigma, u
from proofs.library.two_arms import etc_two_arm_sigma, tight_bound, two_arm_trivial, two_arms
from proofs.tactics.transcript import print_derivations


def tuned(noise: Any) -> list[Any]:
    """The hypotheses on two arms, and on ETC with the textbook's m."""
    return [Delta > 0, n >= 2, *two_arms(noise), ETC(m), Eq(m, textbook_m(noise))]


def difficulty(noise: Any) -> Any:
    return n * Delta**2 / (4 * noise**2)


def logarithmic_bound(noise: Any) -> Any:
    return Delta + 4 * noise**2 / Delta * (1 + Max(0, log(difficulty(noise))))


def tuned_bound(noise: Any) -> Any:
    return Min(n * Delta, logarithmic_bound(noise))


@theorem(
    given=[sigma > 0, Delta > 0, n >= 2, m >= real_m(sigma)],
    claim=exp(-m * Delta**2 / (4 * sigma**2)) <= 1 / difficulty(sigma),
)
def enough_exploration(proof: Proof) -> None:
    """From m₀ on, the chance of a wrong commitment is at most 4σ²/(nΔ²)."""


@theorem(
    given=[sigma > 0, Delta > 0, n >= 2, Eq(m, textbook_m(sigma))], claim=tight_bound(sigma) <= logarithmic_bound(sigma)
)
def tuned_tight_bound(proof: Proof) -> None:
    """Either m is at least m₀, or the cap has left at most one round after exploration."""
    wrong = exp(-m * Delta**2 / (4 * sigma**2))
    proof.have((m >= 1) & (2 * m <= n))
    with proof.assume(m >= real_m(sigma)):
        proof.have(m <= 1 + Max(0, real_m(sigma)))
        proof.have((n - 2 * m) * Delta * wrong <= 4 * sigma**2 / Delta, by=enough_exploration)
        proof.conclude()
    with proof.assume(m < real_m(sigma)):
        proof.have(n - 2 * m <= 1)
        proof.conclude()


@theorem("LS (6.6) for any σ", given=[sigma > 0, *tuned(sigma)], claim=Regret(n) <= tuned_bound(sigma))
def etc_tuned_regret_sigma(proof: Proof) -> None:
    """One branch comes from (2.4). The other, nΔ, holds for every policy."""
    proof.have((m >= 1) & (2 * m <= n))
    proof.calc(Regret(n)).le(tight_bound(sigma), by=etc_two_arm_sigma).le(
        logarithmic_bound(sigma), by=tuned_tight_bound
    )
    proof.have(Regret(n) <= n * Delta, by=two_arm_trivial)


@theorem("LS (6.6)", given=tuned(1), claim=Regret(n) <= tuned_bound(1))
def etc_tuned_regret(proof: Proof) -> None:
    """The case σ = 1."""
    proof.conclude(by=etc_tuned_regret_sigma.at(sigma=1))


# With u = nΔ²/4 ≥ 1, LS (6.6) exceeds Δ by √n times this. Its greatest value is the constant of (2.5).
_per_root_n = 2 * (1 + log(u)) / sqrt(u)
[_hardest] = stationary_points(_per_root_n, u)
WORST_CASE = _per_root_n.subs(u, _hardest)


@theorem(given=[u > 0], claim=Min(2 * u, 2 * (1 + Max(0, log(u)))) <= WORST_CASE * sqrt(u))
def worst_case_constant(proof: Proof) -> None:
    """The stationary point is the maximum."""


@theorem("(2.5) for any σ", given=[sigma > 0, *tuned(sigma)], claim=Regret(n) <= Delta + WORST_CASE * sigma * sqrt(n))
def etc_worst_case_sigma(proof: Proof) -> None:
    """Take the worst gap in LS (6.6)."""
    hard, scale = difficulty(sigma), 2 * sigma**2 / Delta
    proof.have(Eq(scale * sqrt(hard), sigma * sqrt(n)))
    (
        proof.calc(Regret(n))
        .le(tuned_bound(sigma), by=etc_tuned_regret_sigma)
        .le(Delta + scale * Min(2 * hard, 2 * (1 + Max(0, log(hard)))))
        .le(Delta + scale * WORST_CASE * sqrt(hard), by=worst_case_constant.at(u=hard))
        .eq(Delta + WORST_CASE * sigma * sqrt(n))
    )


@theorem("(2.5)", given=tuned(1), claim=Regret(n) <= Delta + WORST_CASE * sqrt(n))
def etc_worst_case(proof: Proof) -> None:
    """The case σ = 1."""
    proof.conclude(by=etc_worst_case_sigma.at(sigma=1))


@theorem("Gaps of at most 1", given=[*tuned(1), Delta <= 1], claim=Regret(n) <= 1 + WORST_CASE * sqrt(n))
def etc_unit_gap(proof: Proof) -> None:
    """A bound that is free of Δ."""
    proof.conclude(by=etc_worst_case)


if __name__ == "__main__":
    print_derivations(globals())
