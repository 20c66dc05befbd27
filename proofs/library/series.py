"""Sums that papers take for granted: reindexing, closed forms, and Cauchy–Schwarz."""

from sympy import Abs, Lambda, Ne, Sum, sqrt

from proofs import Always, E, ForAll, Indicator, Proof, theorem
from proofs.axioms.algebra import sum_recursion
from proofs.language.notation import Eq
from proofs.library.bandit import Policy, pulls, total_pulls
from proofs.library.sums import sum_single, sum_split, sum_swap
from proofs.library.symbols import A, f, g, i, j, k, m, n, t, x
from proofs.tactics.transcript import print_derivations

_total = Sum(f(j), (j, 1, n))


@theorem(given=[n >= 1], claim=Eq(_total, f(1) + Sum(f(j), (j, 2, n))))
def sum_first(proof: Proof) -> None:
    """Split off the first term."""
    proof.conclude(by=[sum_split.at(f=f, m=1, n=n - 1), sum_recursion])


@theorem(given=[m >= 0, m <= n], claim=Eq(Sum(f(j), (j, m + 1, n)), _total - Sum(f(j), (j, 1, m))))
def sum_from(proof: Proof) -> None:
    """A sum that starts later is a difference of two that start at 1."""
    proof.conclude(by=sum_split.at(f=f, m=m, n=n - m))


@theorem(given=[n >= 0], claim=Eq(Sum(f(m - j), (j, 1, n)), Sum(f(m - n - 1 + j), (j, 1, n))))
def sum_counted_down(proof: Proof) -> None:
    """The last term on the left is the first on the right."""
    proof.induction(n)
    proof.conclude(by=[sum_recursion, sum_first.at(f=Lambda(j, f(m - n - 1 + j)), n=n)])


@theorem(claim=Eq(_total, Sum(f(n + 1 - j), (j, 1, n))))
def sum_reversed(proof: Proof) -> None:
    """A sum may be read from its end."""
    proof.conclude(by=[sum_counted_down.at(f=f, m=n + 1, n=n), sum_recursion])


@theorem(given=[n >= 0], claim=Eq(Sum(f(j + 1) - f(j), (j, 1, n)), f(n + 1) - f(1)))
def sum_telescoping(proof: Proof) -> None:
    """Each term cancels part of the next."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(given=[n >= 0, x > 0, Ne(x, 1)], claim=Eq(Sum(x**j, (j, 0, n - 1)), (1 - x**n) / (1 - x)))
def sum_geometric(proof: Proof) -> None:
    """The first n powers of x."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(given=[n >= 0, x > 0, x < 1], claim=Sum(x**j, (j, 1, n)) <= x / (1 - x))
def sum_geometric_bound(proof: Proof) -> None:
    """The whole series bounds each of its partial sums."""
    proof.calc(Sum(x**j, (j, 1, n))).eq(Sum(x * x ** (j - 1), (j, 1, n))).eq(x * Sum(x**j, (j, 0, n - 1))).le(
        x / (1 - x), by=sum_geometric.at(x=x, n=n)
    )


_ff, _fg, _gg = (Sum(term, (j, 1, n)) for term in (f(j) ** 2, f(j) * g(j), g(j) ** 2))


@theorem(claim=2 * x * _fg <= x**2 * _ff + _gg)
def sum_of_squares_at(proof: Proof) -> None:
    """A sum of squares is not negative."""


@theorem(claim=_fg**2 <= _ff * _gg)
def cauchy_schwarz(proof: Proof) -> None:
    """A quadratic in x that is never negative has no positive discriminant."""
    proof.have((_ff >= 0) & (_gg >= 0))
    with proof.assume(_ff > 0):
        proof.have(_fg**2 <= _ff * _gg, by=sum_of_squares_at.at(f=f, g=g, n=n, x=_fg / _ff))
    with proof.assume(Eq(_ff, 0) & Ne(_fg, 0)):
        proof.have(_fg**2 <= _ff * _gg, by=sum_of_squares_at.at(f=f, g=g, n=n, x=(_gg + 1) / _fg))


@theorem(claim=Abs(_fg) <= sqrt(_ff) * sqrt(_gg))
def cauchy_schwarz_roots(proof: Proof) -> None:
    """The same with roots taken."""
    proof.have((_ff >= 0) & (_gg >= 0))
    proof.conclude(by=cauchy_schwarz.at(f=f, g=g, n=n))


@theorem(given=[n >= 0, ForAll((j, 1, n), g(j) ** 2 <= f(j))], claim=Sum(g(j), (j, 1, n)) ** 2 <= n * _total)
def square_of_sum(proof: Proof) -> None:
    """Cauchy–Schwarz against the constant 1."""
    proof.have(_gg <= _total)
    proof.conclude(by=cauchy_schwarz.at(f=Lambda(j, 1), g=g, n=n))


@theorem(given=[n >= 0, ForAll((j, 1, n), f(j) >= 0)], claim=Sum(sqrt(f(j)), (j, 1, n)) <= sqrt(n * _total))
def sum_of_roots(proof: Proof) -> None:
    """Equal terms make the sum of the roots greatest."""
    proof.have(Sum(sqrt(f(j)), (j, 1, n)) ** 2 <= n * _total, by=square_of_sum.at(f=f))


@theorem(given=[n >= 0, Policy(n)], claim=Always(Eq(Sum(pulls(i, n), (i, 1, k)), n)))
def sum_of_pulls(proof: Proof) -> None:
    """Every round pulls exactly one arm, at every outcome."""
    proof.unfold(Policy)
    (
        proof.calc(Sum(pulls(i, n), (i, 1, k)))
        .eq(Sum(Indicator(Eq(A(t), i)), (i, 1, k), (t, 1, n)), by=sum_swap)
        .eq(Sum(1, (t, 1, n)), by=sum_single)
    )


@theorem(
    given=[k >= 0, n >= 0, Policy(n)],
    claim=[
        Always(Sum(sqrt(pulls(i, n)), (i, 1, k)) <= sqrt(k * n)),
        Sum(sqrt(E(pulls(i, n))), (i, 1, k)) <= sqrt(k * n),
    ],
)
def sum_of_root_pulls(proof: Proof) -> None:
    """The pulls add up to n."""
    proof.conclude(by=[sum_of_roots, sum_of_pulls, total_pulls])


if __name__ == "__main__":
    print_derivations(globals())
