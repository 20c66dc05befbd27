"""Derived rules that need no search."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, reduce

from proofs.certifying.finder import evident
from proofs.kernel.rules import Fact, arithmetic, discharge, generalise, modus_ponens, specialise
from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import AND, EQ, Number, Term, Var
from proofs.language.constants import implies
from proofs.language.structure import arguments, head_of, unfolding, variables


def instance(fact: Fact, *values: Term | int | Fraction) -> Fact:
    return specialise(fact, *(value if isinstance(value, Term) else Number(value) for value in values))


def for_all(arbitrary: Iterable[Var], fact: Fact) -> Fact:
    for variable in reversed(list(arbitrary)):
        fact = generalise(variable, fact)
    return fact


def discharged(hypotheses: Sequence[Term], fact: Fact) -> Fact:
    return reduce(lambda rest, hypothesis: discharge(hypothesis, rest), reversed(hypotheses), fact)


_p, _q = Var("p", BOOL), Var("q", BOOL)


@cache
def _law(conclusion: Term, *premises: Term) -> Fact:
    """A valid inference, proved once for all values of its variables, so that using it needs no search."""
    claim = implies(*premises, conclusion)
    return for_all(variables([claim]), arithmetic(evident(claim), claim))


def by_law(conclusion: Term, premises: Sequence[Term], values: Sequence[Term], *facts: Fact) -> Fact:
    """Apply the inference from `premises` to `conclusion`, with `values` for its variables in alphabetical order."""
    return reduce(modus_ponens, facts, instance(_law(conclusion, *premises), *values))


def both(left: Fact, right: Fact) -> Fact:
    return by_law(AND(_p, _q), [_p, _q], [left.claim, right.claim], left, right)


def conjunct(fact: Fact, position: int) -> Fact:
    return by_law((_p, _q)[position], [AND(_p, _q)], arguments(fact.claim), fact)


def conjuncts(fact: Fact) -> list[Fact]:
    if head_of(fact.claim) is not AND:
        return [fact]
    return [part for position in (0, 1) for part in conjuncts(conjunct(fact, position))]


def unfold(fact: Fact) -> Fact:
    """The body of a defined condition that holds."""
    equation = unfolding(fact.claim)
    return by_law(_q, [EQ(_p, _q), _p], arguments(equation.claim), equation, fact)


def fold(condition: Term, body: Fact) -> Fact:
    """A defined condition, from its body."""
    equation = unfolding(condition)
    return by_law(_p, [EQ(_p, _q), _q], arguments(equation.claim), equation, body)
