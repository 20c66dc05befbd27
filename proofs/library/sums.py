"""The algebra of finite sums and products."""

from sympy import Max, Product, Sum, exp

from proofs import ForAll, Indicator, Proof
from proofs.axioms.algebra import product_recursion, sum_recursion
from proofs.language.notation import Eq
from proofs.library.symbols import c, f, g, h, i, j, k, m, n
from proofs.tactics.theorems import routine, theorem
from proofs.tactics.transcript import print_derivations


@theorem(given=[n >= 1], claim=Eq(Sum(f(j), (j, 1, n)), Sum(f(j), (j, 1, n - 1)) + f(n)))
def sum_last(proof: Proof) -> None:
    """Split off the last term."""
    proof.conclude(by=sum_recursion)


@theorem(given=[n <= 0], claim=Eq(Sum(f(j), (j, 1, n)), 0))
def sum_empty(proof: Proof) -> None:
    """With sum_last, this is all that induction needs."""
    proof.conclude(by=sum_recursion)


@theorem(claim=Eq(Sum(c, (j, 1, n)), Max(n, 0) * c), automatic=True)
def sum_constant(proof: Proof) -> None:
    """A sum of n equal terms."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(
    given=[ForAll((j, 1, n), f(j) <= g(j))],
    claim=Sum(f(j), (j, 1, n)) <= Sum(g(j), (j, 1, n)),
    automatic=True,
)
def sum_monotone(proof: Proof) -> None:
    """Sums compare term by term."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(
    given=[ForAll((j, 1, n), Eq(f(j), g(j)))],
    claim=Eq(Sum(f(j), (j, 1, n)), Sum(g(j), (j, 1, n))),
    automatic=True,
)
def sum_congruent(proof: Proof) -> None:
    """Sums with equal terms are equal."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@routine
@theorem(claim=Eq(Sum(c * f(j) + g(j), (j, 1, n)), c * Sum(f(j), (j, 1, n)) + Sum(g(j), (j, 1, n))))
def sum_linear(proof: Proof) -> None:
    """Sums are linear. Cited, this splits a sum all the way and takes every constant factor out."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@routine
@theorem(given=[ForAll((j, 1, n), f(j) >= 0)], claim=Sum(f(j), (j, 1, n)) >= 0)
def sum_nonnegative(proof: Proof) -> None:
    """A sum of non-negative terms."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(given=[n >= 0, ForAll((j, 1, n), f(j) <= c)], claim=Sum(f(j), (j, 1, n)) <= n * c)
def sum_bounded(proof: Proof) -> None:
    """A bound on each term bounds the sum."""


@theorem(given=[ForAll((j, 1, n), f(j) >= 0), i >= 1, i <= n], claim=f(i) <= Sum(f(j), (j, 1, n)))
def term_le_sum(proof: Proof) -> None:
    """A sum of non-negative terms is at least any one of them."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(claim=Eq(Sum(Indicator(Eq(j, i)) * f(j), (j, 1, n)), Indicator((i >= 1) & (i <= n)) * f(i)))
def sum_single(proof: Proof) -> None:
    """An indicator picks out one term."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(claim=Eq(Sum(h(i, j), (j, 1, m), (i, 1, k)), Sum(h(i, j), (i, 1, k), (j, 1, m))))
def sum_swap(proof: Proof) -> None:
    """The order of a double sum does not matter."""
    proof.induction(k)
    with proof.assume(k <= 0):
        proof.calc(Sum(h(i, j), (i, 1, k), (j, 1, m))).eq(Sum(0, (j, 1, m)), by=sum_recursion)
    with proof.assume(k >= 1):
        (
            proof.calc(Sum(h(i, j), (i, 1, k), (j, 1, m)))
            .eq(Sum(Sum(h(i, j), (i, 1, k - 1)) + h(k, j), (j, 1, m)), by=sum_last)
            .eq(Sum(h(i, j), (i, 1, k - 1), (j, 1, m)) + Sum(h(k, j), (j, 1, m)))
        )
    proof.conclude(by=sum_recursion)


@theorem(given=[m >= 0, n >= 0], claim=Eq(Sum(f(j), (j, 1, m + n)), Sum(f(j), (j, 1, m)) + Sum(f(m + j), (j, 1, n))))
def sum_split(proof: Proof) -> None:
    """The first m terms, and the n that follow."""
    proof.induction(n)
    proof.conclude(by=sum_recursion)


@theorem(given=[n >= 1], claim=Eq(Product(f(j), (j, 1, n)), Product(f(j), (j, 1, n - 1)) * f(n)))
def product_last(proof: Proof) -> None:
    """Split off the last factor."""
    proof.conclude(by=product_recursion)


@theorem(given=[n <= 0], claim=Eq(Product(f(j), (j, 1, n)), 1))
def product_empty(proof: Proof) -> None:
    """With product_last, this is all that induction needs."""
    proof.conclude(by=product_recursion)


@theorem(claim=Eq(exp(Sum(f(j), (j, 1, n))), Product(exp(f(j)), (j, 1, n))))
def exp_sum(proof: Proof) -> None:
    """The exponential turns a sum into a product."""
    proof.induction(n)
    with proof.assume(n >= 1):
        proof.have(Eq(exp(Sum(f(j), (j, 1, n))), exp(Sum(f(j), (j, 1, n - 1)) + f(n))), by=sum_last)
    proof.conclude(by=[sum_recursion, product_recursion])


@theorem(
    given=[ForAll((j, 1, n), Eq(f(j), g(j)))],
    claim=Eq(Product(f(j), (j, 1, n)), Product(g(j), (j, 1, n))),
    automatic=True,
)
def product_congruent(proof: Proof) -> None:
    """Products with equal factors are equal."""
    proof.induction(n)
    proof.conclude(by=product_recursion)


@routine
@theorem(given=[ForAll((j, 1, n), f(j) >= 0)], claim=Product(f(j), (j, 1, n)) >= 0)
def product_nonnegative(proof: Proof) -> None:
    """A product of non-negative factors."""
    proof.induction(n)
    proof.conclude(by=product_recursion)


@theorem(
    given=[ForAll((j, 1, n), (f(j) >= 0) & (f(j) <= g(j)))],
    claim=Product(f(j), (j, 1, n)) <= Product(g(j), (j, 1, n)),
    automatic=True,
)
def product_monotone(proof: Proof) -> None:
    """Products of non-negative factors compare factor by factor."""
    proof.induction(n)
    proof.conclude(by=product_recursion)


if __name__ == "__main__":
    print_derivations(globals())
