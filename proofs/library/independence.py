"""Independence, and the moment generating function of an independent sum."""

from typing import Any

from sympy import Implies, Lambda, Product, Sum, exp

from proofs import E, ForAll, Integrable, Proof, define
from proofs.language.notation import Eq
from proofs.library.sums import exp_sum
from proofs.library.symbols import R, Xs, cs, i, j, k, m, mus, n, phi, psi, x
from proofs.tactics.theorems import theorem
from proofs.tactics.transcript import print_derivations

_in_sequence, _in_table = [(j, 1, n)], [(j, 1, m), (i, 1, k)]


def _each_integrable(factor: Any, limits: list[Any]) -> Any:
    return ForAll(*reversed(limits), Integrable(factor))


def _factorises(factor: Any, limits: list[Any]) -> Any:
    product = Product(factor, *limits)
    return Integrable(product) & Eq(E(product), Product(E(factor), *limits))


Independent = define(
    "Independent",
    [Xs, n],
    ForAll(phi, Implies(_each_integrable(phi(j, Xs(j)), _in_sequence), _factorises(phi(j, Xs(j)), _in_sequence))),
    doc="X(1), …, X(n) are independent: the expectation of a product of integrable functions of them factorises.",
)
IndependentTable = define(
    "IndependentTable",
    [R, k, m],
    ForAll(psi, Implies(_each_integrable(psi(i, j, R(i, j)), _in_table), _factorises(psi(i, j, R(i, j)), _in_table))),
    doc="The cells R(i, j), for i ≤ k and j ≤ m, are independent.",
)


@theorem(
    given=[Independent(Xs, n), _each_integrable(phi(j, Xs(j)), _in_sequence)],
    claim=_factorises(phi(j, Xs(j)), _in_sequence),
)
def independent_product(proof: Proof) -> None:
    """The definition, at the functions φ(j, ·)."""
    proof.unfold(Independent)


@theorem(
    given=[IndependentTable(R, k, m), _each_integrable(psi(i, j, R(i, j)), _in_table)],
    claim=_factorises(psi(i, j, R(i, j)), _in_table),
)
def independent_table_product(proof: Proof) -> None:
    """The definition, at the functions ψ(i, j, ·)."""
    proof.unfold(IndependentTable)


@theorem(given=[Independent(Xs, n)], claim=Independent(Lambda(j, Xs(j) - mus(j)), n))
def independent_shifted(proof: Proof) -> None:
    """Subtracting constants keeps variables independent."""
    factor = phi(j, Xs(j) - mus(j))
    with proof.fix(phi), proof.assume(_each_integrable(factor, _in_sequence)):
        shifted = Lambda((j, x), phi(j, x - mus(j)))
        proof.have(_factorises(factor, _in_sequence), by=independent_product.at(phi=shifted))
    proof.unfold(Independent)


_weighted = Sum(cs(j) * Xs(j), (j, 1, n))


@theorem(
    given=[Independent(Xs, n), ForAll((j, 1, n), Integrable(exp(cs(j) * Xs(j))))],
    claim=[Integrable(exp(_weighted)), Eq(E(exp(_weighted)), Product(E(exp(cs(j) * Xs(j))), (j, 1, n)))],
)
def independent_sum_mgf(proof: Proof) -> None:
    """The moment generating function of an independent sum is the product of the terms' own."""
    factor = exp(cs(j) * Xs(j))
    proof.have(Eq(exp(_weighted), Product(factor, (j, 1, n))), by=exp_sum)
    proof.have(_factorises(factor, _in_sequence), by=independent_product.at(phi=Lambda((j, x), exp(cs(j) * x))))


_cell = cs(i) * (R(i, j) - mus(i))


@theorem(
    given=[IndependentTable(R, k, m), _each_integrable(exp(_cell), _in_table)],
    claim=[
        Integrable(exp(Sum(_cell, *_in_table))),
        Eq(E(exp(Sum(_cell, *_in_table))), Product(E(exp(_cell)), *_in_table)),
    ],
)
def independent_table_mgf(proof: Proof) -> None:
    """The same for a table whose rows are centred and weighted."""
    (
        proof.calc(exp(Sum(_cell, *_in_table)))
        .eq(Product(exp(Sum(_cell, (j, 1, m))), (i, 1, k)), by=exp_sum)
        .eq(Product(exp(_cell), *_in_table), by=exp_sum)
    )
    centred = Lambda((i, j, x), exp(cs(i) * (x - mus(i))))
    proof.have(_factorises(exp(_cell), _in_table), by=independent_table_product.at(psi=centred))


if __name__ == "__main__":
    print_derivations(globals())
