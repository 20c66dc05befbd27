"""Where things happen: the values of a variable at which a given is tight, or a part of the claim turns or vanishes.

These are guesses for the search, so a formula here may be undefined or miss a solution.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from proofs.kernel.sorts import BOOL, INT
from proofs.kernel.terms import ABS, ADD, EQ, LE, LT, MAX, MIN, MUL, POW, Number, Term, Var, substitute
from proofs.language.constants import CEILING, EXP, FLOOR, INV, LAMBERT_W, LOG, PHI, POWER, SQRT, minus, negative, over
from proofs.language.structure import arguments, head_of, subterms, variables

_ZERO, _ONE = Number(0), Number(1)
_MOST = 32  # Landmarks of one kind for one variable.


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
        root = _balance(left, right, variable)
        return [root] if root else _polynomial_roots(minus(left, right), variable)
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
    inverses: dict[Term | None, list[Term]] = {
        INV: [INV(value)],
        EXP: [LOG(value)],
        LOG: [EXP(value)],
        SQRT: [POW(value, 2)],
        ABS: [value, negative(value)],
    }
    if head in (INV, EXP) and value is _ZERO:
        return []
    return [value] if head in (FLOOR, CEILING, MAX, MIN) else inverses.get(head, [])


def _quotient(top: Term, bottom: Term) -> Term:
    return negative(top) if bottom is Number(-1) else over(top, bottom)


def _exponent(term: Term, variable: Var) -> Fraction | None:
    """The k for which the term is c·variable^k, if there is one."""
    head, args = head_of(term), arguments(term)
    if variable not in term.free or term is variable:
        return Fraction(term is variable)
    first, last = _exponent(args[0], variable), _exponent(args[-1], variable) if head is MUL else Fraction(0)
    if first is None or last is None:
        return None
    if head in (POW, POWER):
        return first * args[1].value if isinstance(args[1], Number) else None
    return first + last if head is MUL else -first if head is INV else first / 2 if head is SQRT else None


def _balance(left: Term, right: Term, variable: Var) -> Term | None:
    """The positive value at which two monomials are equal."""
    first, second = _exponent(left, variable), _exponent(right, variable)
    if first is None or second is None or first == second or right is _ZERO:
        return None
    if first < second:
        return _balance(right, left, variable)
    ratio, degree = over(*(substitute(side, {variable: _ONE}) for side in (right, left))), first - second
    return ratio if degree == 1 else SQRT(ratio) if degree == 2 else POWER(ratio, 1 / degree)


def _degree(term: Term, variable: Var) -> int:
    """The degree of a polynomial, where 3 stands for more or for no polynomial."""
    head, args = head_of(term), arguments(term)
    if variable not in term.free or term is variable:
        return int(term is variable)
    if head is POW and isinstance(args[1], Number):
        return min(3, _degree(args[0], variable) * int(args[1].value))
    return min(3, (max if head is ADD else sum)(_degree(arg, variable) for arg in args)) if head in (ADD, MUL) else 3


def _polynomial_roots(term: Term, variable: Var) -> list[Term]:
    degree = _degree(term, variable)
    if degree > 2:
        return []
    before, c, after = (substitute(term, {variable: Number(at)}) for at in (-1, 0, 1))
    b = MUL(minus(after, before), Fraction(1, 2))
    if degree < 2:
        return [over(negative(c), b)]
    twice_a = minus(ADD(before, after), MUL(2, c))
    root = SQRT(minus(POW(b, 2), MUL(MUL(2, twice_a), c)))
    return [over(minus(signed, b), twice_a) for signed in (root, negative(root))]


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
    elif head in (POW, POWER, ABS, INV, SQRT, EXP, PHI, MUL):
        yield from ((arg, _ZERO) for arg in args)
    elif head is LOG:
        yield args[0], _ONE
    elif head in (FLOOR, CEILING):  # The first jump, and a far one.
        yield from ((args[0], Number(at)) for at in (1, 40))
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
