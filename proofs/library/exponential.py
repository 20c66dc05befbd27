"""Inequalities in exp and log that tuning needs again and again."""

from sympy import Ge, Rational, exp, log

from proofs import Proof, theorem
from proofs.library.symbols import a, p, x
from proofs.tactics.transcript import print_derivations


@theorem(claim=exp(x) >= exp(a) * (1 + x - a))
def exp_above_tangent(proof: Proof) -> None:
    """The exponential lies above its tangent at any point a."""


@theorem(given=[p >= 0, p <= 1], claim=exp(p * x) <= 1 - p + p * exp(x))
def exp_below_chord(proof: Proof) -> None:
    """Average the tangent at px over the two ends."""
    proof.have(1 >= exp(p * x) * (1 - p * x), by=exp_above_tangent.at(a=p * x, x=0))
    proof.have(exp(x) >= exp(p * x) * (1 + x - p * x), by=exp_above_tangent.at(a=p * x, x=x))


@theorem(given=[x > 0], claim=log(x) <= x / exp(1))
def log_below_line(proof: Proof) -> None:
    """The tangent at e passes through the origin."""
    proof.conclude(by=exp_above_tangent.at(a=1, x=log(x)))


@theorem(given=[x > 0], claim=log(x) <= 2 * x / 5)
def log_below_rational_line(proof: Proof) -> None:
    """The same with a rational slope, since e > 5/2."""
    proof.have(Ge(exp(1), Rational(5, 2), evaluate=False))
    proof.conclude(by=log_below_line)


if __name__ == "__main__":
    print_derivations(globals())
