"""Claims that are kernel terms already. A trip through sympy would cancel x/x, and with it the condition x ≠ 0."""

from collections.abc import Sequence

from proofs.kernel.sorts import BOOL, INT, REAL
from proofs.kernel.terms import AND, EQ, IF, IMPLIES, LE, LT, NOT, OR, Term, Var
from proofs.language.functions import FUNCTIONS
from proofs.language.parsing import Chain, Claim, Compound, ReadingError, Statement, parse_claim
from proofs.language.printing import text
from proofs.language.ranges import RANGES, ranges
from proofs.language.structure import arguments, head_of, opened, subterms

_RELATIONS: dict[Term | None, str] = {LE: "≤", LT: "<", EQ: "="}
_CONNECTIVES: dict[Term | None, str] = {AND: "and", OR: "or", NOT: "not", IMPLIES: "→", EQ: "↔"}


def claim_of(claim: Term, givens: Sequence[Term]) -> Claim:
    first, *rest = (_statement(of_numbers(formula)) for formula in (claim, *givens))
    return parse_claim(first, rest)


def of_numbers(term: Term) -> Term:
    """The term, if `check` knows every function in it."""
    for part in subterms([term, *(opened(arguments(part)[2])[1] for part in ranges([term]))]):
        head = head_of(part)
        is_variable = isinstance(head, Var) and head.sort in (REAL, INT)
        if not (is_variable or head in (None, IF, *FUNCTIONS, *RANGES, *_RELATIONS, *_CONNECTIVES)):
            raise ReadingError(f"check decides claims about numbers, and {text(part)} needs a proof script")
    return term


def _statement(formula: Term) -> Statement:
    head, args = head_of(formula), arguments(formula)
    if args[0].sort == BOOL:
        return Compound(_CONNECTIVES[head], tuple(map(_statement, args)))
    return Chain(args, (_RELATIONS[head],))
