"""Derived rules that need no search."""

from collections.abc import Iterable
from fractions import Fraction

from proofs.kernel.rules import EFFORTS, Fact, arithmetic, generalise, specialise
from proofs.kernel.solver import Effort
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Number, Term, Var


def instance(fact: Fact, *values: Term | int | Fraction) -> Fact:
    for value in values:
        fact = specialise(fact, value if isinstance(value, Term) else Number(value))
    return fact


def for_all(variables: Iterable[Var], fact: Fact) -> Fact:
    for variable in reversed(list(variables)):
        fact = generalise(variable, fact)
    return fact


def try_arithmetic(claim: Term, premises: Iterable[Fact] = (), efforts: Iterable[Effort] = EFFORTS) -> Fact | None:
    try:
        return arithmetic(claim, premises, efforts)
    except KernelError:
        return None
