"""What a claim assumes, and each way in which it could fail, as formulas."""

from typing import NamedTuple

from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, NOT, OR, TRUE, Term
from proofs.language.constants import conjunction
from proofs.language.domains import guards
from proofs.language.parsing import Chain, Claim, Statement
from proofs.language.parsing.statements import conjuncts
from proofs.language.structure import arguments, head_of, operands


class Target(NamedTuple):
    """A kind of point to look for: one where the premises, `provided` and `wanted` all hold."""

    wanted: Term
    provided: tuple[Term, ...] = ()
    false_part: Statement | None = None
    undefined_term: Term | None = None


ANY_POINT = Target(TRUE)


def normal_form(formula: Term, holds: bool = True, *, guarded: bool = False) -> Term:
    """The formula or its negation, as ∧ and ∨ of comparisons. If `guarded`, each also asks to be defined."""
    head, args = head_of(formula), arguments(formula)

    def both(connective: Term, left: bool, right: bool) -> Term:
        parts = (normal_form(arg, sense, guarded=guarded) for arg, sense in zip(args, (left, right), strict=True))
        return (AND if connective is AND else OR)(*parts)

    if head is NOT:
        return normal_form(args[0], not holds, guarded=guarded)
    if head in (AND, OR, IMPLIES):
        return both(AND if (head is AND) == holds else OR, holds != (head is IMPLIES), holds)
    if args[0].sort == BOOL:
        return OR(both(AND, True, holds), both(AND, False, not holds))
    literal = formula if holds else NOT(formula) if head is EQ else (LT if head is LE else LE)(args[1], args[0])
    return conjunction([*(_conditions(formula) if guarded else ()), literal])


def _conditions(formula: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(guard.condition for guard in guards(formula)))


def premises(claim: Claim) -> list[Term]:
    """The givens. A comparison holds only where it is defined, so its guards are premises too."""
    parts = (part for given in claim.givens for part in operands(normal_form(given.term, guarded=True), AND))
    return list(dict.fromkeys(parts))


def refutations(claim: Claim) -> list[Target]:
    """For each link of the claim, that it is false although the claim is defined."""
    parts = conjuncts(claim.statement)
    links = [link for part in parts for link in (part.links if isinstance(part, Chain) else [part])]
    defined = _conditions(claim.statement.term)
    return [Target(NOT(link.term), defined + _conditions(link.term), false_part=link) for link in links]


def gaps(claim: Claim) -> list[Target]:
    """For each guard of the claim, that it is the first to fail."""
    terms: dict[Term, Term] = {}
    for guard in guards(claim.statement.term):
        terms.setdefault(guard.condition, guard.term)
    order = tuple(terms)
    return [Target(NOT(condition), order[:i], undefined_term=terms[condition]) for i, condition in enumerate(order)]
