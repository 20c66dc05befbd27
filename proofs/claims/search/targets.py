"""What the search looks for, and the normal form in which it reads formulas."""

from typing import NamedTuple

from proofs.claims.trusted.conditions import definedness, givens, links
from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import AND, EQ, FORALL, IMPLIES, LE, LT, NOT, OR, TRUE, Term
from proofs.language.domains import Guard, guards
from proofs.language.parsing import Claim, Statement
from proofs.language.structure import arguments, head_of, operands, rank


class Target(NamedTuple):
    """A kind of point: one where the premises, `provided` and `wanted` hold, and so a `part` of the claim fails."""

    wanted: Term
    provided: tuple[Term, ...] = ()
    part: Statement | Guard | None = None


ANY_POINT = Target(TRUE)


def normal_form(formula: Term, holds: bool = True) -> Term:
    """The formula or its negation, as ∧ and ∨ of comparisons."""
    head, args = head_of(formula), arguments(formula)

    def both(connective: Term, left: bool, right: bool) -> Term:
        return (AND if connective is AND else OR)(normal_form(args[0], left), normal_form(args[1], right))

    if head is NOT:
        return normal_form(args[0], not holds)
    if head in (AND, OR, IMPLIES):
        return both(AND if (head is AND) == holds else OR, holds != (head is IMPLIES), holds)
    if args[0].sort == BOOL:
        return OR(both(AND, True, holds), both(AND, False, not holds))
    return formula if holds else NOT(formula) if head in (EQ, FORALL) else (LT if head is LE else LE)(args[1], args[0])


def premises(claim: Claim) -> tuple[Term, ...]:
    """In an order of their own, so that the order in which they were given decides nothing."""
    parts = (part for given in givens(claim) for part in operands(normal_form(given), AND))
    return tuple(sorted(dict.fromkeys(parts), key=rank))


def refutations(claim: Claim) -> list[Target]:
    """For each link of the claim, that it is false although the claim is defined."""
    defined = definedness(claim.statement.term)
    return [Target(NOT(link.term), (*defined, *definedness(link.term)), link) for link in links(claim)]


def gaps(claim: Claim) -> list[Target]:
    """For each guard of the claim, that it is the first to fail."""
    first: dict[Term, Guard] = {}
    for guard in guards(claim.statement.term):
        first.setdefault(guard.condition, guard)
    return [Target(NOT(condition), (*first,)[:i], first[condition]) for i, condition in enumerate(first)]
