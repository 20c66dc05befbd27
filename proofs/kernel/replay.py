"""Checking a fact's whole record again, which exposes a forged fact, an added axiom or a strange oracle."""

from collections.abc import Iterable

from proofs.kernel import rules
from proofs.kernel.rules import Fact
from proofs.kernel.sorts import KernelError

RULES = (
    rules.assume,
    rules.discharge,
    rules.modus_ponens,
    rules.generalise,
    rules.specialise,
    rules.extensionality,
    rules.arithmetic,
    rules.oracle,
)

Ground = Fact | type  # An axiom, or the type of an oracle.


def replay(fact: Fact, accepted: Iterable[Ground]) -> frozenset[Ground]:
    """What `fact` rests on. Raises unless every step checks and each ground is `accepted`."""
    used = _replay(fact)
    if strangers := sorted(str(g.inputs[0] if isinstance(g, Fact) else g) for g in used.difference(accepted)):
        raise KernelError(f"it rests on {', '.join(strangers)}, which is not an accepted axiom or oracle")
    return used


_checked: dict[Fact, frozenset[Ground]] = {}


def _replay(root: Fact) -> frozenset[Ground]:
    # A loop, because records run deeper than Python's stack.
    stack, opened = [root], set()
    while stack:
        fact = stack[-1]
        if type(fact) is not Fact:
            raise KernelError("this is not a kernel fact")
        premises = premises_of(fact)
        if waiting := [premise for premise in premises if premise not in _checked]:
            if fact in opened:
                raise KernelError("a fact rests on itself")
            opened.add(fact)
            stack += waiting
        elif stack.pop() not in _checked:
            _checked[fact] = _check(fact).union(*(_checked[premise] for premise in premises))
    return _checked[root]


def premises_of(fact: Fact) -> tuple[Fact, ...]:
    return tuple(item for item in fact.inputs if isinstance(item, Fact))


def _check(fact: Fact) -> frozenset[Ground]:
    if fact.rule is rules.axiom:
        return frozenset([fact])
    if fact.rule is rules.define and rules.definitions.get(fact.inputs[0]) is fact:
        return frozenset()
    again = fact.rule(*fact.inputs) if fact.rule in RULES else None
    if again is None or again.claim is not fact.claim or again.hypotheses != fact.hypotheses:
        raise KernelError("a recorded step does not give the fact that it claims to")
    return frozenset([type(fact.inputs[0])] if fact.rule is rules.oracle else [])
