"""Where things happen: the values of a variable at which a given is tight, or a part of the claim turns or vanishes.

These are guesses for the search, so a formula here may be undefined or miss a solution.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from proofs.kernel.sorts import BOOL, INT
from proofs.kernel.terms import ADD, EQ, LE, LT, MAX, MIN, Number, Term, Var, substitute
from proofs.language.constants import CEILING, EXP, FLOOR, LOG
from proofs.language.functions import FUNCTIONS
from proofs.language.structure import arguments, head_of, subterms, variables
from proofs.prover.algebra.solving import solutions

_ZERO, _ONE = Number(0), Number(1)
_MOST = 32  # Points of one kind for one variable.


def definitions(premises: Sequence[Term]) -> tuple[dict[Var, Term], list[Term]]:
    """The variables that equations fix, in terms of the rest, and the other premises with those values put in."""
    fixed: dict[Var, Term] = {}
    remaining = list(premises)
    for index in range(len(remaining)):
        equation = remaining[index]
        if head_of(equation) is not EQ:
            continue
        left, right = sides = arguments(equation)
        solved = {v: solutions(left, right, v) for v in variables([equation])}
        found = [(v, values[0]) for v, values in solved.items() if len(values) == 1 and values[0].sort.fits(v.sort)]
        if found:
            variable, value = min(found, key=lambda pair: (pair[0] not in sides, len(subterms([pair[1]]))))
            fixed = {old: substitute(term, {variable: value}) for old, term in fixed.items()} | {variable: value}
            remaining = [substitute(term, {variable: value}) for term in remaining]
            remaining[index] = LE(0, 0)
    return fixed, [term for term in remaining if term is not LE(0, 0)]


def edges(formulas: Iterable[Term], variable: Var) -> list[Term]:
    """Where a comparison in the formulas is tight."""
    comparisons = (term for term in subterms(formulas) if head_of(term) in (LE, LT, EQ))
    return _solved((arguments(term) for term in comparisons if arguments(term)[0].sort != BOOL), variable)


def turning_points(formulas: Iterable[Term], variable: Var) -> list[Term]:
    """Where a part of the formulas vanishes, peaks, jumps or changes branch."""
    return _solved((pair for term in subterms(formulas) for pair in _turns(term)), variable)


def _turns(term: Term) -> Iterator[tuple[Term, ...]]:
    head, args = head_of(term), arguments(term)
    if head in (MAX, MIN, ADD):  # A sum is often least where its parts balance.
        yield args
    elif head is LOG:
        yield args[0], _ONE
    elif head in (FLOOR, CEILING):  # The first jump, and a far one.
        yield from ((args[0], Number(at)) for at in (1, 40))
    elif head in FUNCTIONS:
        yield from ((arg, _ZERO) for arg in args)
    if head in (LOG, EXP):  # Products of powers with these peak where the logarithm is a simple number.
        yield from ((term if head is LOG else args[0], Number(at)) for at in (1, -1, 2, Fraction(-1, 2)))


def _solved(equations: Iterable[tuple[Term, ...]], variable: Var) -> list[Term]:
    values = (value for left, right in equations for value in solutions(left, right, variable))
    rounded = (FLOOR(ADD(value, Fraction(1, 2))) if variable.sort == INT != value.sort else value for value in values)
    found: dict[Term, None] = {}
    for value in rounded:
        found[value] = None
        if len(found) == _MOST:
            break
    return list(found)
