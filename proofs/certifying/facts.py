"""Deriving a fact again with certificates in the place of z3's word."""

from functools import cache
from typing import Any

from proofs.axioms.grounds import grounds
from proofs.certifying.finder import find
from proofs.kernel import rules
from proofs.kernel.replay import premises_of
from proofs.kernel.rules import Fact

_certified: dict[Fact, Fact] = {}
_find = cache(find)


def certified(root: Fact) -> Fact:
    """The same claim, under no more hypotheses. A step with no certificate stays with the oracle."""
    # A loop, because records run deeper than Python's stack. A premise that is not needed is never visited.
    stack, plans = [root], {}
    while stack:
        if (fact := stack[-1]) in _certified:
            stack.pop()
        elif not grounds(fact).oracles:
            _certified[fact] = fact
        elif fact not in plans:
            plans[fact] = _plan(fact)
            stack += [item for item in plans[fact][1:] if isinstance(item, Fact)]
        else:
            rule, *inputs = plans[fact]
            _certified[fact] = rule(*(_certified[item] if isinstance(item, Fact) else item for item in inputs))
    return _certified[root]


def _plan(fact: Fact) -> tuple[Any, ...]:
    """The rule by which to derive a fact again, and its inputs."""
    if fact.rule is rules.oracle:
        premises = {premise.claim: premise for premise in premises_of(fact)}
        if found := _find(fact.claim, tuple(premises), fact.inputs[0]):
            return rules.arithmetic, found.certificate, fact.claim, *map(premises.get, found.premises)
    return fact.rule, *fact.inputs
