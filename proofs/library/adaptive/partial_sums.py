"""Sums that stop early, a few series, and events that happen at some time."""

from sympy import Implies, Min, Sum, exp

from proofs import Always, Exists, ForAll, Indicator, P, Proof, theorem
from proofs.language.notation import Eq
from proofs.library import exp_above_tangent, sum_empty, sum_last, union_of_two
from proofs.library.adaptive.letters import Cs, Ds
from proofs.library.symbols import Bs, c, f, i, j, m, n, s, x
from proofs.tactics.transcript import print_derivations


@theorem(claim=Eq(Sum(Indicator(j <= m) * f(j), (j, 1, n)), Sum(f(j), (j, 1, Min(m, n)))))
def sum_truncated(proof: Proof) -> None:
    """An indicator cuts a sum short."""
    proof.induction(n)
    proof.conclude(by=[sum_last, sum_empty])


@theorem(given=[ForAll((j, 1, n), f(j) >= 0), m <= n], claim=Sum(f(j), (j, 1, m)) <= Sum(f(j), (j, 1, n)))
def sum_longer(proof: Proof) -> None:
    """More non-negative terms make a greater sum."""
    cut = Sum(Indicator(j <= m) * f(j), (j, 1, n))
    proof.calc(Sum(f(j), (j, 1, m))).eq(cut, by=sum_truncated.at(f=f, m=m, n=n)).le(Sum(f(j), (j, 1, n)))


@theorem(given=[x > 0, n >= 0], claim=Sum(exp(-j * x), (j, 1, n)) <= (1 - exp(-n * x)) / x)
def sum_of_decay(proof: Proof) -> None:
    """Each term is at most the integral of exp(−tx) over the unit interval before it."""
    proof.induction(n)
    proof.have(exp(-(n - 1) * x) >= exp(-n * x) * (1 + x), by=exp_above_tangent.at(a=-n * x, x=-(n - 1) * x))
    proof.conclude(by=[sum_last, sum_empty])


@theorem(given=[n >= 0], claim=Eq(Sum(c / (j * (j + 1)), (j, 1, n)), c - c / (n + 1)))
def sum_of_shares(proof: Proof) -> None:
    """The terms are c/j − c/(j + 1)."""
    proof.induction(n)
    proof.conclude(by=[sum_last, sum_empty])


@theorem(
    given=[ForAll((j, m, n), Always(Implies(Bs(j), Cs(j)))), i <= m],
    claim=P(Exists((s, m, n), Bs(s))) <= P(Exists((s, i, n), Cs(s))),
)
def sometime_monotone(proof: Proof) -> None:
    """If B(s) implies C(s) at each time, C is the likelier to happen at some time."""
    proof.have(ForAll((j, m, n), Indicator(Bs(j)) <= Indicator(Cs(j))))


@theorem(
    given=[ForAll((j, 1, n), Always(Implies(Bs(j), Cs(j) | Ds(j))))],
    claim=P(Exists((s, 1, n), Bs(s))) <= P(Exists((s, 1, n), Cs(s))) + P(Exists((s, 1, n), Ds(s))),
)
def sometime_either(proof: Proof) -> None:
    """The same if B(s) implies one of two events."""
    first, second = Exists((s, 1, n), Cs(s)), Exists((s, 1, n), Ds(s))
    proof.have(ForAll((j, 1, n), Indicator(Bs(j)) <= Indicator(Cs(j)) + Indicator(Ds(j))))
    proof.calc(P(Exists((s, 1, n), Bs(s)))).le(P(first | second)).le(P(first) + P(second), by=union_of_two)


if __name__ == "__main__":
    print_derivations(globals())
