"""Solving for a variable. Only `isolated` is exact: the rest are guesses, which may be undefined or miss a solution."""

from fractions import Fraction

from proofs.kernel.terms import ADD, MUL, POW, Number, Term, Var, substitute
from proofs.language.constants import EXP, INV, LAMBERT_W, LOG, POWER, SQRT, minus, negative, over
from proofs.language.structure import arguments, head_of
from proofs.prover.algebra.polynomials import Ring, constant, leading
from proofs.prover.core.budget import Exhausted
from proofs.prover.core.function_facts import facts_of

_ZERO, _ONE = Number(0), Number(1)


def isolated(term: Term) -> dict[Term, Term]:
    """The unknowns in which a polynomial has a constant slope, each with the value that makes it 0."""
    ring, found = Ring(), {}
    for unknown in ring.unknowns(polynomial := ring.polynomial(term)):
        rest, slope, *higher = ring.coefficients(polynomial, unknown)
        if slope.is_constant() and not higher:
            found[unknown] = ring.term(rest * constant(-1 / leading(slope)))
    return found


def solutions(left: Term, right: Term, variable: Var) -> list[Term]:
    """Values of the variable, in terms of the others, at which the two sides may be equal."""
    if variable in left.free and variable in right.free and (root := _balance(left, right, variable)):
        return [root]
    if variable in right.free:
        left, right = (minus(left, right), _ZERO) if variable in left.free else (right, left)
    if variable not in left.free:
        return []
    if left is variable:
        return [right]
    head, args = head_of(left), arguments(left)
    holders = [arg for arg in args if variable in arg.free]
    if head is MUL and right is _ZERO:
        return [value for arg in holders for value in solutions(arg, right, variable)]
    if head is MUL and EXP(variable) in args and variable in args:
        return [LAMBERT_W(right)]
    if len(holders) > 1:
        if root := _balance(left, right, variable):
            return [root]
        if head is MUL and head_of(args[1]) is INV:
            return solutions(args[0], right * arguments(args[1])[0], variable)
        return _roots(minus(left, right), variable) if head in (ADD, MUL) else []
    return [value for side in _undone(left, holders[0], right) for value in solutions(holders[0], side, variable)][:4]


def _undone(term: Term, inner: Term, value: Term) -> list[Term]:
    """What the argument `inner` may be, if the term has this value."""
    head, args = head_of(term), arguments(term)
    other = args[-1] if inner is args[0] else args[0]
    if head is ADD:
        return [negative(other) if value is _ZERO else minus(value, other)]
    if head is MUL:
        return [MUL(value, arguments(other)[0]) if head_of(other) is INV else _quotient(value, other)]
    if head in (POW, POWER) and inner is args[0]:
        root = value if value in (_ZERO, _ONE) else SQRT(value) if other is Number(2) else POWER(value, INV(other))
        return [root, negative(root)] if isinstance(other, Number) and other.value % 2 == 0 else [root]
    if head is POWER:
        return [over(LOG(value), LOG(other))]
    return facts_of(term).inverse(value)


def _quotient(top: Term, bottom: Term) -> Term:
    return negative(top) if bottom is Number(-1) else over(top, bottom)


def degree_in(term: Term, variable: Var) -> Fraction | None:
    """The k for which the term is c·variable^k, if there is one."""
    head, args = head_of(term), arguments(term)
    if variable not in term.free or term is variable:
        return Fraction(term is variable)
    first, last = degree_in(args[0], variable), degree_in(args[-1], variable) if head is MUL else Fraction(0)
    if first is None or last is None:
        return None
    if head in (POW, POWER):
        return first * args[1].value if isinstance(args[1], Number) else None
    return first + last if head is MUL else -first if head is INV else first / 2 if head is SQRT else None


def _balance(left: Term, right: Term, variable: Var) -> Term | None:
    """The positive value at which two monomials are equal."""
    first, second = degree_in(left, variable), degree_in(right, variable)
    if first is None or second is None or first == second or right is _ZERO:
        return None
    if first < second:
        return _balance(right, left, variable)
    ratio, degree = over(*(substitute(side, {variable: _ONE}) for side in (right, left))), first - second
    return ratio if degree == 1 else SQRT(ratio) if degree == 2 else POWER(ratio, 1 / degree)


def _roots(term: Term, variable: Var) -> list[Term]:
    """Where a term is 0, if it is linear or quadratic in the variable or in one function of it."""
    ring = Ring()
    try:
        polynomial = ring.polynomial(term)
    except Exhausted:
        return []
    if len(holders := [unknown for unknown in ring.unknowns(polynomial) if variable in unknown.free]) != 1:
        return []
    c, b, *higher = map(ring.term, ring.coefficients(polynomial, holders[0]))
    if len(higher) == 1:
        values = [over(sign * SQRT(b * b - 4 * higher[0] * c) - b, 2 * higher[0]) for sign in (1, -1)]
    else:
        values = [] if higher else [over(negative(c), b)]
    return [found for value in values for found in solutions(holders[0], value, variable)]
