"""The m that minimises each side of (2.4). Sympy finds it, and the kernel checks that nothing does better."""

from typing import Any

from sympy import LambertW, Max, Min, ceiling, diff, exp, floor, solve

from proofs import Proof, theorem
from proofs.language.notation import Eq
from proofs.library.exponential import exp_above_tangent, log_below_rational_line
from proofs.library.symbols import Delta, a, m, m_0, n, sigma, u, x
from proofs.library.two_arms import loose_bound, tight_bound
from proofs.tactics.transcript import print_derivations


def stationary_points(function: Any, variable: Any) -> list[Any]:
    """Sympy need not check its roots, since the kernel will."""
    return list(solve(diff(function, variable), variable, check=False, simplify=False))


[_best_real_m] = stationary_points(loose_bound(sigma).subs(m, x), x)


def real_m(noise: Any) -> Any:
    return _best_real_m.subs(sigma, noise)


def rounded_m(noise: Any) -> Any:
    return Max(1, ceiling(real_m(noise)))


def textbook_m(noise: Any) -> Any:
    """The rounded minimiser, capped so that exploration fits into the horizon."""
    return Min(rounded_m(noise), floor(n / 2))


def _least_at_m_0(bound: Any) -> Any:
    return bound.subs(m, m_0) <= bound.subs(m, x)


@theorem(
    "Optimal m for any σ",
    given=[sigma > 0, Delta > 0, n >= 1, Eq(m_0, real_m(sigma))],
    claim=_least_at_m_0(loose_bound(sigma)),
)
def etc_optimal_m_sigma(proof: Proof) -> None:
    """The exponential lies above its tangent at m₀, whose slope cancels that of mΔ."""
    rate = Delta**2 / (4 * sigma**2)
    proof.have(Eq(exp(-rate * m_0), 1 / (n * rate)))
    proof.have(
        exp(-rate * x) >= exp(-rate * m_0) * (1 - rate * (x - m_0)), by=exp_above_tangent.at(a=-rate * m_0, x=-rate * x)
    )


@theorem("Optimal m", given=[Delta > 0, n >= 1, Eq(m_0, real_m(1))], claim=_least_at_m_0(loose_bound(1)))
def etc_optimal_m(proof: Proof) -> None:
    """The case σ = 1."""
    proof.conclude(by=etc_optimal_m_sigma.at(sigma=1, x=x, m_0=m_0))


@theorem(given=[u > 0], claim=u * x + (u - 1 - x) * exp(-x) >= u - 1)
def lambert_excess(proof: Proof) -> None:
    """Both u(x + e⁻ˣ − 1) and 1 − (1 + x)e⁻ˣ are non-negative."""
    proof.have(exp(-x) >= 1 - x)
    proof.have((1 + x) * exp(-x) <= 1)


# With a = Δ²/4 the tight bound is Δ times this. Sympy's root with W at a negative number is spurious.
_per_gap = x + (n - 2 * x) * exp(-a * x)
[_lambert_m] = [
    root.expand(deep=False)
    for root in stationary_points(_per_gap, x)
    if not any(w.args[0].could_extract_minus_sign() for w in root.atoms(LambertW))
]


@theorem(given=[a > 0, Eq(m_0, _lambert_m)], claim=_per_gap.subs(x, m_0) <= _per_gap)
def lambert_minimum(proof: Proof) -> None:
    """With w the value of W, and y = a(x − m₀), the excess is (w(y + e⁻ʸ − 1) + 1 − (1 + y)e⁻ʸ)/(aw)."""
    [w] = _lambert_m.atoms(LambertW)
    y = a * (x - m_0)
    proof.have(w > 0)
    proof.have(Eq(a * m_0, 1 + a * n / 2 - w))
    proof.calc(exp(-a * m_0)).eq(exp(w - 1 - a * n / 2)).eq(1 / (2 * w))
    proof.have(w * y + (w - 1 - y) * exp(-y) >= w - 1, by=lambert_excess.at(u=w, x=y))


@theorem(
    "Optimal m, exactly",
    given=[Delta > 0, Eq(m_0, _lambert_m.subs(a, Delta**2 / 4))],
    claim=_least_at_m_0(tight_bound(1)),
)
def etc_optimal_m_lambert(proof: Proof) -> None:
    """Keeping the factor n − 2m brings in Lambert's W."""
    proof.conclude(by=lambert_minimum.at(a=Delta**2 / 4, x=x, m_0=m_0, n=n))


@theorem("Feasibility of m", given=[Delta > 0, Eq(n, 2) | (n >= 4)], claim=2 * rounded_m(1) <= n)
def etc_m_feasible(proof: Proof) -> None:
    """m₀ is at most n/e, which leaves room to round up unless n is 1 or 3."""
    proof.have(real_m(1) <= 2 * n / 5, by=log_below_rational_line)


if __name__ == "__main__":
    print_derivations(globals())
