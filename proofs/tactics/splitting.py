"""Rearranging sums and products for the matcher. Nothing here is proved: the kernel later confirms each equality."""

import math
from collections.abc import Collection
from fractions import Fraction

from proofs.kernel.terms import ADD, IF, MUL, POW, Number, Term, Var
from proofs.language.constants import INV, product, total
from proofs.language.structure import arguments, head_of, operands
from proofs.prover.numeric.fingerprint import alike

MAX_POWER = 4


def factors(term: Term) -> list[Term]:
    if head_of(term) is INV:
        return [_reciprocal(factor) for factor in factors(arguments(term)[0])]
    return [part for arg in arguments(term) for part in factors(arg)] if head_of(term) is MUL else [term]


def _reciprocal(factor: Term) -> Term:
    if isinstance(factor, Number) and factor.value:
        return Number(1 / factor.value)
    return arguments(factor)[0] if head_of(factor) is INV else INV(factor)


def _scale(parts: list[Term]) -> tuple[Fraction, list[Term]]:
    scale = math.prod((part.value for part in parts if isinstance(part, Number)), start=Fraction(1))
    return scale, [part for part in parts if not isinstance(part, Number)]


def multiplied(parts: list[Term]) -> Term:
    scale, rest = _scale(parts)
    return product([Number(scale)] * (scale != 1) + rest) if scale else Number(0)


def quotient(term: Term, divisors: list[Term]) -> Term:
    rest = factors(term)
    for divisor in (factor for part in divisors for factor in factors(part)):
        if same := next((factor for factor in rest if alike(factor, divisor)), None):
            rest.remove(same)
        else:
            rest.append(_reciprocal(divisor))
    return multiplied(rest)


def difference(term: Term, subtracted: list[Term]) -> Term:
    collected: dict[Term, Fraction] = {}
    for sign, whole in [(1, term), *((-1, part) for part in subtracted)]:
        for summand in operands(whole, ADD):
            scale, rest = _scale(factors(summand))
            key = next((known for known in collected if alike(known, product(rest))), product(rest))
            collected[key] = collected.get(key, Fraction(0)) + sign * scale
    return total([multiplied([Number(scale), key]) for key, scale in collected.items() if scale])


def summands(term: Term, bound: Collection[Var]) -> list[Term]:
    """The terms of a sum, with products multiplied out wherever a bracket mentions a bound variable."""
    if head_of(term) is ADD:
        return [part for arg in arguments(term) for part in summands(arg, bound)]
    if head_of(term) is IF and arguments(term)[2] is not Number(0):  # Sympy folds a + if(p, b, 0) into one if.
        condition, first, second = arguments(term)
        return [*summands(second, bound), IF(condition, difference(first, [second]), 0)]
    parts = factors(term)
    for position, part in enumerate(parts):
        if head_of(part) is ADD and not part.free.isdisjoint(bound):
            others = parts[:position] + parts[position + 1 :]
            return [piece for inner in arguments(part) for piece in summands(multiplied([*others, inner]), bound)]
    return [term]


def power_summands(term: Term, bound: Collection[Var]) -> list[Term]:
    """The summands of a product, with its small powers multiplied out too."""
    return summands(multiplied([copy for factor in factors(term) for copy in _copies(factor)]), bound)


def _copies(factor: Term) -> list[Term]:
    if head_of(factor) is POW:
        base, exponent = arguments(factor)
        if isinstance(exponent, Number) and exponent.value <= MAX_POWER:
            return [base] * int(exponent.value)
    return [factor]


def by_dependence(parts: list[Term], bound: Collection[Var]) -> tuple[list[Term], list[Term]]:
    """The parts that mention a bound variable, and those that do not."""
    varying = [part for part in parts if not part.free.isdisjoint(bound)]
    return varying, [part for part in parts if part not in varying]
