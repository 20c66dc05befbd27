"""The past: what is known at time t is a function of what has been seen by then."""

from typing import Any

from sympy import Implies, Lambda, Product, Sum

from proofs import Always, Exists, ForAll, Indicator, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import product_empty, product_last, sum_empty, sum_last
from proofs.library.adaptive.letters import G, H, chi, q, theta, xs, ys
from proofs.library.symbols import Bs, F, X, Xs, Y, Zs, c, j, m, n, s, t
from proofs.tactics.transcript import print_derivations


def agree(time: Any) -> Any:
    """The sequences x and y are the same up to this time."""
    return ForAll(q, Implies(q <= time, Eq(xs(q), ys(q))))


Causal = define(
    "Causal",
    [F, t],
    ForAll(xs, ys, Implies(agree(t), Eq(F(xs), F(ys)))),
    doc="The function F reads no entry of its sequence after the t-th.",
)
Known = define(
    "Known",
    [Y, t],
    Exists(F, Causal(F, t) & Always(Eq(Y, F(Zs)))),
    context=[Zs],
    doc="Y is a function of the Z(j) with j ≤ t.",
)


@theorem(given=[Causal(F, t), agree(t)], claim=Eq(F(xs), F(ys)))
def causal_at(proof: Proof) -> None:
    """The definition, at two sequences."""
    proof.unfold(Causal)


@theorem(given=[Causal(F, t), Causal(G, t)], claim=Causal(Lambda(xs, theta(F(xs), G(xs))), t))
def causal_combined(proof: Proof) -> None:
    """A function of two values reads no more than they do."""
    proof.unfold(Causal)


@theorem(given=[Causal(F, t)], claim=Causal(Lambda(xs, chi(F(xs))), t))
def causal_mapped(proof: Proof) -> None:
    """Nor does a function of one value."""
    proof.unfold(Causal)


@theorem(claim=Known(c, t), automatic=True)
def known_constant(proof: Proof) -> None:
    """A constant needs no observation."""
    proof.witness(Known(c, t), Lambda(xs, c), by=Causal)


@theorem(given=[s <= t], claim=Known(Zs(s), t), automatic=True)
def known_seen(proof: Proof) -> None:
    """What has been seen is known."""
    proof.witness(Known(Zs(s), t), Lambda(xs, xs(s)), by=Causal)


@theorem(given=[Known(X, t), Known(Y, t)], claim=Known(theta(X, Y), t), automatic=True)
def known_combined(proof: Proof) -> None:
    """Any function of two known values is known. Step by step, this covers every formula."""
    both = Lambda(xs, theta(G(xs), H(xs)))
    with proof.obtain(Known(X, t), G), proof.obtain(Known(Y, t), H):
        proof.have(Causal(both, t), by=causal_combined.at(F=G, G=H, theta=theta))
        proof.witness(Known(theta(X, Y), t), both)


@theorem(given=[ForAll((j, 1, n), Known(Xs(j), t))], claim=Known(Sum(Xs(j), (j, 1, n)), t), automatic=True)
def known_sum(proof: Proof) -> None:
    """A sum of known terms is known."""
    proof.induction(n)
    total, earlier = Sum(Xs(j), (j, 1, n)), Sum(Xs(j), (j, 1, n - 1))
    with proof.assume(n <= 0):
        proof.have(Known(0, t))
        proof.have(Eq(total, 0), by=sum_empty)
        proof.conclude()
    with proof.assume(n >= 1):
        proof.have(Known(earlier + Xs(n), t))
        proof.have(Eq(total, earlier + Xs(n)), by=sum_last)
        proof.conclude()


@theorem(given=[ForAll((j, 1, n), Known(Xs(j), t))], claim=Known(Product(Xs(j), (j, 1, n)), t), automatic=True)
def known_product(proof: Proof) -> None:
    """So is a product of known factors."""
    proof.induction(n)
    whole, earlier = Product(Xs(j), (j, 1, n)), Product(Xs(j), (j, 1, n - 1))
    with proof.assume(n <= 0):
        proof.have(Known(1, t))
        proof.have(Eq(whole, 1), by=product_empty)
        proof.conclude()
    with proof.assume(n >= 1):
        proof.have(Known(earlier * Xs(n), t))
        proof.have(Eq(whole, earlier * Xs(n)), by=product_last)
        proof.conclude()


def _throughout(last: Any) -> Any:
    return Indicator(ForAll((j, m, last), Bs(j)))


@theorem(given=[ForAll((j, m, m + n - 1), Known(Indicator(Bs(j)), t))], claim=Known(_throughout(m + n - 1), t))
def known_for_a_while(proof: Proof) -> None:
    """Whether n known events all happen is known: its indicator is the product of theirs."""
    proof.induction(n)
    with proof.assume(n <= 0):
        proof.have(Known(1, t))
        proof.have(Eq(_throughout(m + n - 1), 1))
        proof.conclude()
    with proof.assume(n >= 1):
        both = _throughout(m + n - 2) * Indicator(Bs(m + n - 1))
        proof.have(Known(both, t))
        proof.have(Eq(_throughout(m + n - 1), both))
        proof.conclude()


@theorem(given=[ForAll((j, m, n), Known(Indicator(Bs(j)), t))], claim=Known(_throughout(n), t), automatic=True)
def known_throughout(proof: Proof) -> None:
    """The same for the events from the m-th to the n-th. With negations, it also says whether some of them happen."""
    proof.conclude(by=known_for_a_while.at(B=Bs, m=m, n=n - m + 1))


@theorem(given=[Known(Y, s), s <= t], claim=Known(Y, t), automatic=True)
def known_later(proof: Proof) -> None:
    """Nothing is forgotten."""
    with proof.obtain(Known(Y, s), G):
        proof.witness(Known(Y, t), G, by=Causal)


@theorem(given=[Known(Xs(s), s), s <= t], claim=Known(Xs(s), t), automatic=True)
def known_since(proof: Proof) -> None:
    """In particular, the earlier values of a process stay known."""


if __name__ == "__main__":
    print_derivations(globals())
