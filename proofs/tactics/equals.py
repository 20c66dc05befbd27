"""Guessing which terms are equal, by the equations at hand and by linearity. The search must prove each guess."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from proofs.kernel.sorts import INT, OUTCOME, KernelError
from proofs.kernel.terms import EQ, App, Const, Lambda, Term, fresh, substitute
from proofs.language.constants import EXPECTATION, SUM
from proofs.language.structure import applied, arguments, head_of, is_comparison, is_transparent, unfolded
from proofs.prover.algebra.solving import isolated
from proofs.prover.numeric.fingerprint import alike
from proofs.prover.numeric.floats import is_unknown
from proofs.tactics.clauses import Clause, Rule, clauses
from proofs.tactics.matching import Values

MAX_VARIANTS = 8
_POINTS = {
    INT: [fresh(INT, "first"), fresh(INT, "second")],
    OUTCOME: [fresh(OUTCOME, "heads"), fresh(OUTCOME, "tails")],
}


class Replacement(NamedTuple):
    """One side of a clause's conclusion, to be replaced by the other."""

    clause: Clause
    old: Term
    new: Term

    def at(self, term: Term) -> Term | None:
        values: Values | None = next(self.clause.fit(self.old, term, {}), None)
        return None if values is None or self.clause.is_open(self.new, values) else substitute(self.new, values)


def equations(rules: Sequence[Rule], unfolding: frozenset[Const]) -> list[Replacement]:
    found = (clause for rule in rules for clause in clauses(rule.statement, unfolding))
    return [equation for clause in found if head_of(clause.conclusion) is EQ for equation in _readings(clause)]


@cache
def _readings(clause: Clause) -> list[Replacement]:
    left, right = arguments(clause.conclusion)
    pairs = [(left, right), (right, left)]
    if is_comparison(clause.conclusion) and not (is_unknown(left) or is_unknown(right)):
        pairs += isolated(left - right).items()
    return [
        Replacement(clause, old, new)
        for old, new in pairs
        if old.free and head_of(old) not in clause.holes and (is_unknown(old) or old.free.isdisjoint(clause.holes))
    ]


def variants(term: Term, known: Sequence[Replacement]) -> list[Term]:
    """The term, and the first few others that the equations make of its arguments."""
    found = [term]
    for old in found:
        for equation in known:
            with suppress(KernelError):  # A real number cannot take an integer's place.
                new = _in_parts(old, partial(_rewritten, equation))
                if len(found) < MAX_VARIANTS and not any(seem_equal(new, other) for other in found):
                    found.append(new)
    return found


def _rewritten(equation: Replacement, term: Term) -> Term:
    if new := equation.at(term):
        return new
    new = _in_parts(term, partial(_rewritten, equation))
    if new is term and is_transparent(term) and (inside := _rewritten(equation, unfolded(term))) is not unfolded(term):
        return inside
    return new


def _in_parts(term: Term, change: Callable[[Term], Term]) -> Term:
    if isinstance(term, Lambda):
        variable = fresh(term.sort.domain[0])
        return Lambda(variable, change(term(variable)))
    return term.head(*map(change, term.args)) if isinstance(term, App) else term


def seem_equal(left: Term, right: Term) -> bool:
    """Whether two terms seem to be equal by algebra and the linearity of sums and expectations."""
    return alike(_averaged(left), _averaged(right))


@cache
def _averaged(term: Term) -> Term:
    """With each sum and expectation taken over two arbitrary points."""
    if head_of(term) in (SUM, EXPECTATION):
        *count, function = arguments(term)
        first, second = (_averaged(applied(function, point)) for point in _POINTS[function.sort.domain[0]])
        mean = (first + second) * Fraction(1, 2)
        return _averaged(count[0]) * mean if count else mean
    try:
        return _averaged(unfolded(term)) if is_transparent(term) else _in_parts(term, _averaged)
    except KernelError:  # A sum stands where an integer must.
        return term
