"""What a claim assumes and what it says, as formulas."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

from proofs.kernel.sorts import BOOL, KernelError
from proofs.kernel.terms import AND, EQ, IMPLIES, NOT, OR, Term
from proofs.language.constants import conjunction
from proofs.language.domains import guards
from proofs.language.parsing import Chain, Claim, Statement
from proofs.language.parsing.statements import conjuncts
from proofs.language.ranges import INFINITY
from proofs.language.series import provisos
from proofs.language.structure import arguments, head_of, operands


def definedness(term: Term) -> list[Term]:
    return list(dict.fromkeys(guard.condition for guard in guards(term)))


def for_series(claim: Claim) -> list[Term]:
    """What must follow from the givens before a verdict on partial sums is one on the claim's series."""
    found = provisos(claim.statement.term)
    if found is None or any(INFINITY in given.term.free for given in claim.givens):
        raise KernelError("the claim is not one about partial sums")
    return found


def givens(claim: Claim) -> list[Term]:
    """The givens as they are shown, except that a comparison is true or false only where it is defined."""
    shown = [part for given in claim.givens for part in operands(_guarded(given.term, True), AND)]
    return [*shown, *_congruences(claim.calls)]


def _congruences(calls: Sequence[Chain]) -> Iterator[Term]:
    """That equal arguments give equal values. Exactly then is there a function that takes the variables' values."""
    for (first, left), (second, right) in combinations((call.sides for call in calls), 2):
        if head_of(left) is head_of(right):
            same = [EQ(a, b) for a, b in zip(arguments(left), arguments(right), strict=True) if a is not b]
            yield reduce(OR, [*map(NOT, (*definedness(left), *definedness(right), *same)), EQ(first, second)])


def _guarded(formula: Term, in_favour: bool) -> Term:
    """An undefined comparison counts against the given, whether or not it stands under a negation."""
    head, args = head_of(formula), arguments(formula)
    if head is NOT:
        return NOT(_guarded(args[0], not in_favour))
    if head in (AND, OR, IMPLIES):
        return head(_guarded(args[0], in_favour != (head is IMPLIES)), _guarded(args[1], in_favour))
    if args[0].sort == BOOL:  # An equivalence.
        return _guarded(OR(AND(*args), AND(*map(NOT, args))), in_favour)
    if not (defined := definedness(formula)):
        return formula
    return conjunction([*defined, formula]) if in_favour else IMPLIES(conjunction(defined), formula)


def links(claim: Claim) -> list[Statement]:
    """The parts of the claim, all of which it says are true."""
    parts = conjuncts(claim.statement)
    return [link for part in parts for link in (part.links if isinstance(part, Chain) else [part])]
