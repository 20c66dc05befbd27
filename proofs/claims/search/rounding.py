"""From a position, which is approximate, to exact points, and from one exact point to simpler ones."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from flint import arb

from etc_sim.support.balls import working_bits
from proofs.claims.search.space import Position, decades, precision, values_at
from proofs.claims.trusted.explaining import briefly
from proofs.claims.trusted.points import Point
from proofs.kernel.sorts import BOOL, INT
from proofs.kernel.terms import ADD, MUL, App, Number, Term, Var, substitute
from proofs.language.balls import Real, enclosure
from proofs.language.constants import FLOOR, POWER, over
from proofs.language.evaluation import EvaluationError, Evaluator
from proofs.language.printing import plain

_MAX_DECADES = 900  # Beyond this a value is written with a power of ten.
_FEW, _MOST = 25, 20_000  # Integers that are all tried, and that are bisected.
_DIGITS = (1, 2, 3, 5, 8, 12, 18, 30, 60, 200, 700)
_SIMPLEST_FIRST = "0 1 2 -1 3 4 5 1/2 10 -2 1/4 0.1 -1/2 100 0.01 1e3 1e-3"
_PLAIN = [Number(Fraction(text)) for text in _SIMPLEST_FIRST.split()]


def folded(term: Term) -> Term:
    """A term without variables, with each rational part as one numeral."""
    if not isinstance(term, App):
        return term
    try:
        value = Evaluator({}).number(term) if term.sort != BOOL else None
    except EvaluationError:
        return term
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**_MAX_DECADES:
        return Number(value)
    args = tuple(map(folded, term.args))
    unit = {ADD: Number(0), MUL: Number(1)}.get(term.head)  # type: ignore[call-overload]
    return args[args[0] is unit] if unit in args else App(term.head, args)


def completed(point: Mapping[Var, Term], fixed: Mapping[Var, Term]) -> Point:
    with working_bits(256):
        return {**point, **{variable: folded(substitute(term, point)) for variable, term in fixed.items()}}


def rounded(value: Real, digits: int, whole: bool, rounding: Callable[[Fraction], int] = round) -> Term:
    """A number to so many significant digits."""
    with working_bits(64 + 4 * digits):
        ball = enclosure(value).mid()
        if ball.is_zero() or not decades(ball) < 10**9:
            return Number(0)
        exponent = math.floor(float(abs(ball).log() / arb(10).log())) - digits + 1
        exponent = max(exponent, 0) if whole else exponent
        mantissa = rounding(_fraction(ball / arb(10) ** exponent))
    if abs(exponent) <= _MAX_DECADES:
        return Number(mantissa * Fraction(10) ** exponent)
    large = POWER(10, exponent) if mantissa == 1 else MUL(mantissa, POWER(10, exponent))
    return FLOOR(large) if whole else large


def _fraction(ball: arb) -> Fraction:
    if abs(ball) < arb(2) ** -4000:
        return Fraction(0)
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _nearby(value: Real, digits: int, whole: bool) -> Term:
    """A small fraction if one is as close as so many digits, and otherwise those digits."""
    if not whole and decades(enclosure(value)) < 6:
        exact = value if isinstance(value, Fraction) else _fraction(value)
        simple = exact.limit_denominator(min(10**4, 3**digits))
        if abs(simple - exact) * 10 ** (digits + 1) <= abs(exact):
            return Number(simple)
    return rounded(value, digits, whole)


def exact_points(position: Position) -> Iterator[Point]:
    """Exact points near a position: round ones first, then those that keep its anchors."""
    with working_bits(precision(position)):
        values = values_at(position)
    if not all(value.is_finite() for value in values.values()):
        return
    for digits in _DIGITS:
        if digits > 18 + precision(position) // 4:
            break
        yield {variable: _nearby(value, digits, variable.sort == INT) for variable, value in values.items()}
    for digits in (1, 4, 18):
        point: Point = {}
        for variable, anchor, offset in position:
            with working_bits(256):
                point[variable] = folded(ADD(substitute(anchor, point), _nearby(offset, digits, variable.sort == INT)))
            if not point[variable].sort.fits(variable.sort):
                return
        yield point


def far_points(point: Point) -> Iterator[Point]:
    """The point with one value beyond the search's reach, where even a logarithm of a logarithm is large."""
    for height in (12, 100, 900):
        huge = POWER(10, POWER(10, height))
        for variable in point:
            for value in [FLOOR(huge)] if variable.sort == INT else [huge, over(Number(1), huge)]:
                yield {**point, variable: value}


def _length(value: Term) -> int:
    """Short values come first, and rationals before all others."""
    return len(briefly(value)) if isinstance(value, Number) else 1000 + len(plain(value))


def total_length(point: Point) -> int:
    return sum(map(_length, point.values()))


def simplest(point: Point, works: Callable[[Point], bool], *, keeping_integers: bool = False) -> Point:
    """A point that still works, with each value in turn made as short as it can be."""
    for _ in range(3):
        before = point
        for variable in sorted(
            (v for v in point if not (keeping_integers and v.sort == INT)), key=lambda v: (v.sort != INT, v.name)
        ):
            for value in _simpler(point[variable], variable.sort == INT):
                if works(trial := {**point, variable: value}):
                    point = trial
                    break
        if point == before or len(point) == 1:
            break
    return point


def least_integers(point: Point, works: Callable[[Point], bool]) -> Point:
    """A point that still works, with each positive integer in turn made as small as it can be."""
    for variable, value in point.items():
        is_count = variable.sort == INT and isinstance(value, Number) and value.value > 0
        if is_count and (smaller := _with_less(point, variable, works)):
            return least_integers(smaller, works)
    return point


def _with_less(point: Point, variable: Var, works: Callable[[Point], bool]) -> Point | None:
    """The first few integers are tried in turn, also with a plain value for one real variable. Then it bisects."""
    counts = range(min(Evaluator({}).integer(point[variable]), _MOST))
    others = [{other: value} for other in point if other.sort != INT for value in _PLAIN]
    few = ({**point, **change, variable: Number(n)} for n in counts[:_FEW] for change in [{}, *others * (n < 4)])
    if found := next(filter(works, few), None):
        return found
    least = bisect_left(counts, True, min(_FEW, len(counts)), key=lambda n: works({**point, variable: Number(n)}))
    return {**point, variable: Number(least)} if least < len(counts) else None


def _simpler(value: Term, whole: bool) -> list[Term]:
    if value in _PLAIN:
        return [other for other in _PLAIN[: _PLAIN.index(value)] if other.sort == INT or not whole]
    with working_bits(4096):
        number = Evaluator({}).number(value)
    candidates: list[Term] = [*_PLAIN]
    size = decades(enclosure(number))
    if 3 < size < 10**9:  # Powers of ten on the way to 1.
        sign, way = (1 if number > 0 else -1), (1 if abs(enclosure(number)) > 1 else -1)
        powers = sorted({math.ceil(size * share) for share in (0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 1)})
        candidates += [rounded(sign * arb(10) ** (way * power), 1, whole) for power in powers]
    for digits in (1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 25, 50):
        candidates += [rounded(number, digits, whole, rounding) for rounding in (math.floor, math.ceil)]
        candidates.append(_nearby(number, digits, whole))
    usable = [other for other in dict.fromkeys(candidates) if other.sort == INT or not whole]
    return sorted((other for other in usable if _length(other) < _length(value) + (other in _PLAIN)), key=_length)
