"""Guesses at a function F whose differences F(t) − F(t − 1) equal or bound the terms of a sum."""

from collections.abc import Iterator
from fractions import Fraction
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import NamedTuple

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import App, Lambda, Number, Term, Var, fresh, substitute
from proofs.language.constants import EXP, INV, LOG, POWER, SUM
from proofs.language.ranges import SUM_BETWEEN
from proofs.language.structure import applied, arguments, head_of, subterms
from proofs.prover.calculus.derivatives import without_powers
from proofs.prover.methods.weakening import weakened
from proofs.prover.sums.folds import replaced
from proofs.prover.sums.scope import is_numeric

MAX_VARIANTS = 4
_HALF = Fraction(1, 2)
_MIDPOINT = 10  # The sharper comparison is harder to prove: about as hard as adding up so many more terms.


class Guess(NamedTuple):
    primitive: Lambda  # F, of a real variable.
    slope: Lambda | None = None  # F′, if that is what the terms are to be compared with.
    cost: int = 0


def guesses(body: Term, t: Var, count: Term, *, is_alone: bool) -> Iterator[list[Guess]]:
    """In groups, the simplest first. Rough ones are for a sum that `is_alone`, as floats then tell which will do."""
    x = fresh(REAL)

    def function(term: Term, shift: Fraction | int = 0) -> Lambda:
        return Lambda(x, without_powers(_smooth(replaced(term, {t: x + shift if shift else x}))))

    if is_alone and is_numeric(body):
        ends = [substitute(body, {t: end}) for end in (count, Number(1))]
        yield [Guess(function(t * value)) for value in (Number(0), *ends)]
    proposals = _proposals()
    for variant in _variants(body, t, count):
        if exact := proposals.closed_form(variant, t):
            yield [Guess(function(exact))]
        for integral in _either_sign(proposals.antiderivative(variant, t), t):
            plain = [Guess(function(integral, shift), function(variant, shift)) for shift in (0, 1)]
            yield [*plain, Guess(function(integral, _HALF), cost=_MIDPOINT)]
    # The rest of a quickly falling sum is a multiple of its last term, or of t times that.
    for shape in (body, t * body) if is_alone and is_numeric(body) else ():
        yield [Guess(function(-scale * shape)) for scale in (Fraction(1, 4), _HALF, 1, 2, 4, 16)]


def _variants(body: Term, t: Var, count: Term) -> Iterator[Term]:
    """The terms, and simpler ones that may bound them: without rounding, with each logarithm at its greatest, …"""
    if head_of(body) is LOG:  # A factor near 1.
        yield from (arguments(body)[0] - 1, 1 - INV(arguments(body)[0]))
    for variant in islice(dict.fromkeys(weakened(body)), MAX_VARIANTS):
        yield variant
        logarithms = [part for part in subterms([variant]) if head_of(part) is LOG and t in part.free]
        if logarithms:
            yield replaced(variant, {part: substitute(part, {t: count}) for part in logarithms})
        if first := _proposals().leading_term(variant, t):
            yield first


def _either_sign(integral: Term | None, t: Var) -> list[Term]:
    """Sympy does not mind the logarithm of a negative number, as in the integral of 1/(n − t)."""
    if integral is None:
        return []
    logarithms = [part for part in subterms([integral]) if head_of(part) is LOG and t in part.free]
    return [*dict.fromkeys([integral, replaced(integral, {part: LOG(-arguments(part)[0]) for part in logarithms})])]


def _smooth(term: Term) -> Term:
    """With each power as an exponential, which has a derivative."""
    if not isinstance(term, App) or term.height:
        return term
    args = [_smooth(arg) for arg in term.args]
    return EXP(args[1] * LOG(args[0])) if term.head is POWER else term.head(*args)


def closed_value(fold: App) -> Term:
    """The closed form of a sum or a product, or else the fold itself."""
    (count, terms), t = fold.args, fresh(INT)
    if fold.head is SUM:
        return summed_inside(fold)
    closed = _proposals().closed_product(applied(terms, t), t)
    return replaced(closed, {t: count}) if closed else fold


def summed_inside(body: Term) -> Term:
    """With the closed form of each inner sum that has one."""
    for part in reversed([part for part in subterms([body]) if head_of(part) in (SUM, SUM_BETWEEN)]):
        *limits, terms = arguments(part)
        low, high = [Number(1), *limits][-2:]
        j = fresh(INT)
        exact = _proposals().closed_form(summed_inside(applied(terms, j)), j)
        if exact:
            body = replaced(body, {part: replaced(exact, {j: high}) - replaced(exact, {j: low - 1})})
    return body


def _proposals() -> ModuleType:
    return import_module("proofs.prover.sums.proposals")  # Sympy takes longer to import than most proofs do.
