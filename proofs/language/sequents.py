"""A statement in the kernel's terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from proofs.kernel.sorts import REAL
from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, Term, Var, forall
from proofs.language.constants import EXPECTATION, conjunction
from proofs.language.definitions import Definition
from proofs.language.from_sympy import free_names, to_statement
from proofs.language.names import OMEGA, spelling
from proofs.language.notation import StatementError
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, is_transparent, operands, subterms, unfolded, variables


@dataclass(frozen=True)
class Sequent:
    """For all values of its variables, the givens imply the claim."""

    givens: tuple[Term, ...]
    claim: Term

    @classmethod
    def read(cls, given: Any, claim: Any) -> Sequent:
        givens, claims = _listed(given), _listed(claim)
        if not claims:
            raise StatementError("the claim is empty")
        read = partial(_read, outside=free_names(*givens, *claims))
        sequent = cls(tuple(map(read, givens)), conjunction([*map(read, claims)]))
        names = [spelling(variable.name) for variable in sequent.variables]
        if twice := next((v for v in sequent.variables if names.count(spelling(v.name)) > 1), None):
            raise StatementError(f"two different variables are both shown as {text(twice)}: rename one")
        return sequent

    @property
    def variables(self) -> list[Var]:
        return variables([*self.givens, self.claim])

    @property
    def closed(self) -> Term:
        return forall(self.variables, implication(self.givens, self.claim))

    def sides(self) -> tuple[Term, Term] | None:
        """The quantity that the claim's first comparison bounds, and its bound: the side without an expectation."""
        first = operands(self.claim, AND)[0]
        if head_of(first) not in (LE, LT, EQ) or not arguments(first)[0].sort.fits(REAL):
            return None
        left, right = arguments(first)
        return (right, left) if has_expectation(right) and not has_expectation(left) else (left, right)


def implication(givens: Sequence[Term], claim: Term) -> Term:
    return reduce(lambda rest, given: IMPLIES(given, rest), reversed(givens), claim)


def has_expectation(term: Term) -> bool:
    return any(
        head_of(part) is EXPECTATION or (is_transparent(part) and has_expectation(unfolded(part)))
        for part in subterms([term])
    )


def called(statement: Any) -> Any:
    """A condition with no arguments may be written as it is printed, without brackets."""
    return statement() if isinstance(statement, Definition) else statement


def _listed(parts: Any) -> Sequence[Any]:
    return [*map(called, parts if isinstance(parts, list | tuple) else [parts])]


def _read(expr: Any, outside: frozenset[str]) -> Term:
    term = to_statement(expr, outside=outside)
    if OMEGA in term.free:
        raise StatementError(f"{text(term)} depends on chance: write it inside Always(…), P(…) or E(…)")
    if head_of(term) in (LE, LT, EQ) and arguments(term)[0] is arguments(term)[1]:
        raise StatementError(f"{text(term)} says nothing: sympy has simplified both sides to the same expression")
    return term
