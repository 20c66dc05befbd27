"""Tools for events and for bounded variables."""

from sympy import Implies, Sum, exp

from proofs import Always, E, Exists, ForAll, Indicator, Integrable, P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import (
    exp_above_tangent,
    term_le_sum,
)
from proofs.library.symbols import B, Bs, C, X, a, b, i, j, n
from proofs.tactics.transcript import print_derivations


@theorem(claim=Eq(P(~B), 1 - P(B)))
def complement(proof: Proof) -> None:
    """The two indicators add up to 1."""


@theorem(claim=P(B | C) <= P(B) + P(C))
def union_of_two(proof: Proof) -> None:
    """The union bound for two events."""


@theorem(claim=P(Exists((j, 1, n), Bs(j))) <= Sum(P(Bs(j)), (j, 1, n)))
def union_bound(proof: Proof) -> None:
    """If some event happens, the number that happen is at least 1."""
    count = Sum(Indicator(Bs(j)), (j, 1, n))
    proof.have(ForAll((i, 1, n), Indicator(Bs(i)) <= count), by=term_le_sum.at(i=i))
    proof.calc(P(Exists((j, 1, n), Bs(j)))).le(E(count)).eq(Sum(P(Bs(j)), (j, 1, n)))


@theorem(given=[Integrable(X), a >= 0, Always(Implies(~B, X <= a)), Always(X <= b)], claim=E(X) <= a + b * P(B))
def split_on_event(proof: Proof) -> None:
    """X is at most a in the good case, and at most b on the bad event B."""


@theorem(given=[Always(a <= X), Always(X <= b)], claim=[Integrable(X), a <= E(X), E(X) <= b])
def bounded_expectation(proof: Proof) -> None:
    """A bounded variable is integrable, and its mean has the same bounds."""


@theorem(given=[Integrable(X), Integrable(exp(X))], claim=exp(E(X)) <= E(exp(X)))
def jensen_exp(proof: Proof) -> None:
    """Take expectations in the tangent at E(X)."""
    tangent = exp(E(X)) * (1 + X - E(X))
    proof.calc(exp(E(X))).eq(E(tangent)).le(E(exp(X)), by=exp_above_tangent.at(a=E(X), x=X))


if __name__ == "__main__":
    print_derivations(globals())
