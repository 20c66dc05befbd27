"""Expectation and probability, up to Markov's inequality."""

from sympy import Abs, Sum, exp

from proofs import Always, E, ForAll, Indicator, Integrable, P, Proof
from proofs.axioms import expectation as axioms
from proofs.axioms.algebra import sum_recursion
from proofs.language.notation import Eq
from proofs.library.symbols import B, X, Xs, Y, Z, a, b, c, eps, j, lam, n
from proofs.tactics.theorems import routine, theorem
from proofs.tactics.transcript import print_derivations


@theorem(claim=[Integrable(c), Eq(E(c), c)], automatic=True)
def expectation_of_constant(proof: Proof) -> None:
    """A constant is its own expectation."""
    proof.conclude(by=axioms.expectation_constant)


@theorem(given=[Integrable(X), Integrable(Y)], claim=Integrable(c * X + Y), automatic=True)
def integrable_linear(proof: Proof) -> None:
    """Combinations of integrable variables are integrable."""
    proof.conclude(by=axioms.expectation_linear)


@routine
@theorem(given=[Integrable(X), Integrable(Y)], claim=Eq(E(c * X + Y), c * E(X) + E(Y)))
def linearity(proof: Proof) -> None:
    """Expectation is linear. Cited, this splits an expectation all the way and takes every constant factor out."""
    proof.conclude(by=axioms.expectation_linear)


@theorem(given=[Integrable(Y), Always(X >= 0), Always(X <= Y)], claim=[Integrable(X), E(X) >= 0])
def dominated(proof: Proof) -> None:
    """A non-negative variable below an integrable one is integrable, and its expectation is non-negative."""
    proof.conclude(by=axioms.expectation_dominated)


@theorem(given=[Always(Eq(X, Y))], claim=Eq(E(X), E(Y)), automatic=True)
def expectation_congruent(proof: Proof) -> None:
    """Equal variables have equal expectations."""


@theorem(given=[Always(X <= Y), Integrable(X), Integrable(Y)], claim=E(X) <= E(Y), automatic=True)
def expectation_monotone(proof: Proof) -> None:
    """The difference is non-negative."""
    proof.have(E(Y - X) >= 0, by=dominated.at(Y=Y - X))


@theorem(claim=[Integrable(Indicator(B)), P(B) >= 0], automatic=True)
def probability_nonnegative(proof: Proof) -> None:
    """An indicator lies between 0 and 1."""
    proof.conclude(by=dominated.at(Y=1))


@routine
@theorem(given=[Integrable(X), Always(X >= 0)], claim=E(X) >= 0)
def expectation_nonnegative(proof: Proof) -> None:
    """A non-negative variable dominates itself."""
    proof.conclude(by=dominated.at(Y=X))


@routine
@theorem(claim=P(B) <= 1)
def probability_at_most_one(proof: Proof) -> None:
    """An indicator is at most 1."""


@theorem(given=[Integrable(Y), Integrable(Z), Always(Y <= X), Always(X <= Z)], claim=Integrable(X))
def integrable_between(proof: Proof) -> None:
    """X − Y is non-negative and dominated by Z − Y."""
    proof.have(Integrable(X - Y), by=dominated.at(X=X - Y, Y=Z - Y))
    proof.conclude(by=integrable_linear.at(c=1, X=X - Y, Y=Y))


@routine
@theorem(given=[Integrable(X**2)], claim=Integrable(X))
def integrable_of_square(proof: Proof) -> None:
    """|X| is at most 1 + X², so a variable with a second moment has a mean."""
    proof.conclude(by=integrable_between.at(Y=-1 - X**2, Z=1 + X**2))


@routine
@theorem(given=[Always(Abs(X) <= b)], claim=Integrable(X))
def integrable_bounded(proof: Proof) -> None:
    """A bounded variable lies between two constants."""
    proof.conclude(by=integrable_between.at(Y=-b, Z=b))


@theorem(given=[ForAll((j, 1, n), Integrable(Xs(j)))], claim=Integrable(Sum(Xs(j), (j, 1, n))), automatic=True)
def integrable_sum(proof: Proof) -> None:
    """A finite sum of integrable variables."""
    proof.induction(n)
    with proof.assume(n <= 0):
        proof.have(Eq(Sum(Xs(j), (j, 1, n)), 0), by=sum_recursion)
        proof.conclude()
    with proof.assume(n >= 1):
        proof.have(Eq(Sum(Xs(j), (j, 1, n)), Sum(Xs(j), (j, 1, n - 1)) + Xs(n)), by=sum_recursion)
        proof.conclude()


@routine
@theorem(given=[ForAll((j, 1, n), Integrable(Xs(j)))], claim=Eq(E(Sum(Xs(j), (j, 1, n))), Sum(E(Xs(j)), (j, 1, n))))
def expectation_sum(proof: Proof) -> None:
    """Expectation passes through a finite sum."""
    proof.induction(n)
    total, earlier = Sum(Xs(j), (j, 1, n)), Sum(Xs(j), (j, 1, n - 1))
    with proof.assume(n <= 0):
        proof.calc(E(total)).eq(E(0), by=sum_recursion).eq(0)
    with proof.assume(n >= 1):
        proof.calc(E(total)).eq(E(earlier + Xs(n)), by=sum_recursion).eq(E(earlier) + E(Xs(n)))
    proof.conclude(by=sum_recursion)


@theorem("Markov's inequality", given=[Always(Y >= 0), Integrable(Y), a > 0], claim=P(Y >= a) <= E(Y) / a)
def markov(proof: Proof) -> None:
    """The indicator of Y ≥ a lies below Y/a."""
    proof.calc(P(Y >= a)).le(E(Y / a)).eq(E(Y) / a)


@theorem(given=[lam >= 0, Integrable(exp(lam * X)), E(exp(lam * X)) <= b], claim=P(X >= eps) <= b * exp(-lam * eps))
def chernoff(proof: Proof) -> None:
    """Any bound on the moment generating function bounds the tail."""
    (
        proof.calc(P(X >= eps))
        .le(P(exp(lam * X) >= exp(lam * eps)))
        .le(E(exp(lam * X)) / exp(lam * eps), by=markov)
        .le(b * exp(-lam * eps))
    )


if __name__ == "__main__":
    print_derivations(globals())
