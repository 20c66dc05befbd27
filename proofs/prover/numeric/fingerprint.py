"""A term's value at one arbitrary point: a cheap guess at which terms are equal, for the kernel to confirm."""

import math
import operator
import zlib
from collections.abc import Callable
from functools import cache

from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import ADD, AND, EQ, IF, LE, LT, MUL, OR, POW, Lambda, Number, Symbol, Term, unused
from proofs.language.constants import EXP, INV, LOG, SQRT
from proofs.language.structure import arguments, head_of, is_transparent, unfolded

_FUNCTIONS: dict[Term, Callable[..., float]] = {
    ADD: operator.add,
    MUL: operator.mul,
    POW: operator.pow,
    IF: lambda weight, x, y: y + weight * (x - y),  # Sympy moves terms and factors in and out of the branches.
    INV: lambda x: 1 / x,
    EXP: math.exp,
    LOG: lambda x: math.log(abs(x)),
    SQRT: lambda x: math.sqrt(abs(x)),
    LE: lambda x, y: _scramble("<=", y - x),
    LT: lambda x, y: _scramble("<", y - x),
    EQ: lambda x, y: _scramble("=", abs(y - x)),
    AND: lambda x, y: _scramble("and", *sorted((x, y))),  # The order of the parts is sympy's choice.
    OR: lambda x, y: _scramble("or", *sorted((x, y))),
}


def alike(left: Term, right: Term) -> bool:
    """Whether two terms seem to be equal by algebra."""
    if left.sort.domain != right.sort.domain or (left.sort.result == BOOL) != (right.sort.result == BOOL):
        return False
    return left is right or math.isclose(fingerprint(left), fingerprint(right), rel_tol=1e-10, abs_tol=1e-13)


@cache
def fingerprint(term: Term) -> float:
    """Variables lie between 1 and 2. The result is nan where floats fail."""
    try:
        if isinstance(term, Number):
            return float(term.value)
        if isinstance(term, Lambda):
            return fingerprint(term(unused(term.sort.domain[0], term.free)))
        if is_transparent(term):
            return fingerprint(unfolded(term))
        head, values = head_of(term), [fingerprint(arg) for arg in arguments(term)]
        if head in _FUNCTIONS:
            return _FUNCTIONS[head](*values)
        return _scramble(head.name, *values) if isinstance(head, Symbol) else math.nan
    except (ArithmeticError, ValueError):
        return math.nan


def _scramble(name: str, *values: float) -> float:
    """An arbitrary function for each name. It is smooth, so that rounding errors stay small."""
    angle = _arbitrary(name) * 1000
    for position, value in enumerate(values):
        angle += (1 + _arbitrary(f"{position} {name}")) * math.asinh(value)
    return 1.5 + 0.4 * math.sin(angle)


def _arbitrary(name: str) -> float:
    return zlib.crc32(name.encode()) / 2**32
