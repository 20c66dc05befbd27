"""Facts that are derived only if they turn out to be needed, since most of what a search considers is not."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from typing import Any

from proofs.kernel.rules import Fact, assume, discharge, modus_ponens
from proofs.kernel.sorts import BOOL, INT, REAL, KernelError
from proofs.kernel.terms import IMPLIES, Number, Term, Var, forall
from proofs.language.structure import applied, arguments
from proofs.prover.core import oracle
from proofs.prover.core.derived_rules import for_all, instance

# The variables of a lemma are real, but for these.
_SORTS = dict.fromkeys("pqrs", BOOL) | dict.fromkeys("ij", INT) | dict.fromkeys("fg", REAL.of(REAL))
_SORTS |= {"terms": REAL.of(INT), "of_integer": BOOL.of(INT), "of_real": BOOL.of(REAL)}


class Promise:
    """A claim, and a way to derive it. A broken promise raises KernelError, so it can cost only a proof."""

    def __init__(self, claim: Term, derive: Callable[[], Fact]) -> None:
        self.claim, self._derive = claim, derive

    @cached_property
    def fact(self) -> Fact:
        fact = self._derive()
        if fact.claim is not self.claim:
            raise KernelError("a derivation ended in another claim than was promised")
        return fact

    def given(self, *premises: Promise) -> Promise:
        """The conclusion of this implication."""
        claim = reduce(lambda rest, _: arguments(rest)[1], premises, self.claim)
        return Promise(claim, lambda: reduce(modus_ponens, (premise.fact for premise in premises), self.fact))

    def discharging(self, hypothesis: Term) -> Promise:
        return Promise(IMPLIES(hypothesis, self.claim), lambda: discharge(hypothesis, self.fact))

    def for_all(self, variable: Var) -> Promise:
        return Promise(forall([variable], self.claim), lambda: for_all([variable], self.fact))

    def at(self, value: Term) -> Promise:
        """An instance of this quantified claim."""
        return Promise(applied(arguments(self.claim)[0], value), lambda: instance(self.fact, value))


def kept(fact: Fact) -> Promise:
    return Promise(fact.claim, lambda: fact)


def supposed(claim: Term) -> Promise:
    return Promise(claim, lambda: assume(claim))


def consequence(claim: Term, *premises: Promise, efforts: oracle.Efforts = oracle.POLYNOMIAL) -> Promise:
    """A claim that follows by plain arithmetic."""
    return Promise(claim, lambda: oracle.derived(claim, [premise.fact for premise in premises], efforts))


Reasons = Callable[..., Iterable[Promise]]


class Lemma:
    """A statement, and what it follows from. It is proved once, when first used; call it for an instance.

    Both are functions of its variables. Keyword-only parameters choose among a family of lemmas.
    With no reasons it is a law of arithmetic, which the solver sees once, however large its instances are.
    """

    def __init__(self, statement: Callable[..., Term], reasons: Reasons = lambda *_, **__: ()) -> None:
        self.statement, self.reasons, self.general = statement, reasons, cache(self._proved)

    def _proved(self, **choice: Any) -> Fact:
        variables = [Var(name, _SORTS.get(name, REAL)) for name in inspect.getfullargspec(self.statement).args]
        proof = consequence(self.statement(*variables, **choice), *self.reasons(*variables, **choice))
        return for_all(variables, proof.fact)

    def __call__(self, *values: Term | int | Fraction, **choice: Any) -> Promise:
        terms = [value if isinstance(value, Term) else Number(value) for value in values]
        return Promise(self.statement(*terms, **choice), lambda: instance(self.general(**choice), *terms))


def lemma(statement: Callable[..., Term]) -> Callable[[Reasons], Lemma]:
    """State a lemma. The decorated function lists what it follows from."""
    return partial(Lemma, statement)


def axiom_at(axiom: Fact, *values: Term | int | Fraction) -> Promise:
    return kept(instance(axiom, *values))
