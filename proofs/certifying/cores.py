"""Asking z3 which parts of a contradiction are needed."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from typing import TypeVar

from proofs.kernel.clauses import is_interpreted
from proofs.kernel.sorts import BOOL, INT, REAL
from proofs.kernel.terms import EQ, IMPLIES, App, Number, Term, Var
from proofs.language.constants import conjunction
from proofs.language.structure import atoms
from proofs.oracle.solver import GLANCE, Effort, refuting

_T = TypeVar("_T")
Pair = tuple[App, App]

_EFFORTS = [Effort(relaxed, steps) for steps in (3000, GLANCE) for relaxed in (True, False)]


def shrunk(items: Sequence[_T], formulas: Callable[[Sequence[_T]], list[Term]], *more: Effort) -> list[_T]:
    """As few of the items as still have contradictory formulas. The earlier ones are dropped first, in long runs."""
    kept, run = [*items], max(len(items) // 2, 1)
    effort = refuting(formulas(kept), [*_EFFORTS, *more])
    while effort and run:
        start = 0
        while start < len(kept):
            if effort.refutes(formulas(rest := kept[:start] + kept[start + run :])):
                kept = rest
            else:
                start += run
        run = max(run // 3, 1) if run > 1 else 0
    return kept


def pairs(formulas: Sequence[Term]) -> list[Pair]:
    """The applications of one function, outer ones first."""
    return [(a, b) for a, b in combinations(atoms(formulas)[::-1], 2) if a.head is b.head]


def needed_pairs(formulas: Sequence[Term]) -> list[Pair]:
    """Those of them that the contradiction needs to be equal if their arguments are."""
    names: dict[Term, Term] = {}

    @cache
    def opaque(term: Term) -> Term:
        if isinstance(term, App) and is_interpreted(term):
            return term.head(*map(opaque, term.args))
        sort = term.sort if term.sort in (INT, BOOL) else REAL
        return term if isinstance(term, Number) else names.setdefault(term, Var(f"x{len(names)}", sort))

    def congruent(chosen: Sequence[Pair]) -> list[Term]:
        congruences = [IMPLIES(conjunction([*map(EQ, a.args, b.args)]), EQ(a, b)) for a, b in chosen]
        return [*map(opaque, (*formulas, *congruences))]

    candidates = pairs(formulas)
    if not candidates or refuting(congruent([]), _EFFORTS):
        return []
    return shrunk(candidates, congruent, Effort(steps=100_000))
