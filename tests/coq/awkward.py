"""Names and prose that mean something to Coq."""

from sympy import Symbol, log

from proofs import define, theorem, variables
from proofs.library import exp_above_tangent

fun, real, R, ln, gap, sound = variables("fun real R ln gap sound")
signs, accented = Symbol(r"\hat{x} (*"), Symbol("Δμé")

Add = define("Add", [fun], fun + 1, doc='*) Definition leaked := 0. (* "')
Omega = define("Omega", [real], 2 * real)
twice = define("twice", [gap], 2 * gap)


@theorem('a label *) Definition leaked := 1. (* "', given=[fun > 0, real > fun], claim=log(real) <= real - 1)
def forall(proof):
    """A comment (* that opens, a "string, a null \0 and a lone surrogate \ud800. (*)"""
    proof.have(log(real) <= real - 1)


@theorem(claim=Add(R) + Omega(ln) > R + 2 * ln + 0 * sound)
def exp(proof):
    pass


@theorem(given=[signs > accented], claim=twice(signs) > twice(accented))
def théorème(proof):
    pass


@theorem(given=[gap > 0], claim=twice(gap) > gap)
def twice(proof):
    """It has the name of a definition that it uses."""


@theorem(given=exp_above_tangent.given, claim=exp_above_tangent.claim)
def step(proof):
    proof.have(exp_above_tangent.claim, by=exp_above_tangent)
