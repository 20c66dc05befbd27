"""The evidence for a verdict, in words."""

from decimal import Context, Inexact
from fractions import Fraction
from functools import lru_cache

from etc_sim.support.balls import working_bits
from proofs.claims.trusted.points import Point
from proofs.kernel.terms import MUL, Number, Term, Var
from proofs.language.balls import Real, enclosure
from proofs.language.constants import INV, minus
from proofs.language.domains import guards
from proofs.language.evaluation import MAX_PRECISION, Evaluator, TooLongError, UndecidedError, value
from proofs.language.parsing import Chain, Claim, Statement
from proofs.language.printing import plain, text
from proofs.language.ranges import INFINITY
from proofs.language.structure import head_of


def proof(goal: Term, axioms: int) -> str:
    basis = f"from {axioms} axiom{'s' * (axioms > 1)}" if axioms else "by arithmetic alone"
    return f"The kernel checked a proof {basis}{', and that every term is defined' if guards(goal) else ''}."


def oracle(name: str) -> str:
    return f"Its arithmetic rests on {name}'s word. --certify has the kernel check that too."


def false(claim: Claim, part: Statement, point: Point) -> str:
    what = "the claim" if part == claim.statement else f"the link {part}" if isinstance(part, Chain) else f"{part}"
    try:
        sides = f": {_sides(*part.sides, point=point)}" if isinstance(part, Chain) else ""
    except TooLongError:
        sides = ", as the kernel has proved"
    return f"{_place(claim, point)} {what} is false{sides}."


def undefined(claim: Claim, term: Term, point: Point) -> str:
    return f"{_place(claim, point)} {named(term)} is undefined."


def values(claim: Claim, point: Point) -> dict[str, str]:
    return {claim.spellings.get(v.name, v.name): _written(point[v]) for v in claim.variables if v is not INFINITY}


def _place(claim: Claim, point: Point) -> str:
    place = "".join(f" {text(v)} = {_written(point[v])}," for v in claim.variables if v is not INFINITY)
    if INFINITY in point:
        return f"{f'At{place} with' if place else 'With'} only the terms up to {_written(point[INFINITY])},"
    return f"At{place}" if place else "Here"


def _written(value: Term) -> str:
    """An exact value in ASCII. A rational is a fraction such as 1/3 or, if that is long, a decimal such as 2e-30."""
    if not isinstance(value, Number):
        return plain(value)
    return str(value.value) if len(str(value.value)) <= 12 else briefly(value)


def briefly(value: Number) -> str:
    """The shortest of the fraction and its exact decimals."""
    context = Context(prec=3600)
    decimal = context.divide(*value.value.as_integer_ratio()).normalize(context)
    forms = [] if context.flags[Inexact] else [f"{decimal:f}", f"{decimal:e}".replace("+", "")]
    # A decimal has to be clearly shorter, so that 1/4 and 1000 stay as they are.
    return min([str(value.value), *forms], key=lambda form: len(form) + 2 * ("." in form) + 3 * ("e" in form))


def named(term: Term) -> str:
    """A term that has a guard. The guard of a quotient is on its divisor's inverse."""
    return text(MUL(1, term) if head_of(term) is INV else term)


def _sides(*sides: Term, point: Point) -> str:
    """Both values, with enough digits to tell them apart."""
    for digits in (6, 10, 16):
        left, right = (_shown(side, point, digits) for side in sides)
        if left and right and _rounded(sides[0], point, digits) != _rounded(sides[1], point, digits):
            return f"the left side is {left} and the right side is {right}"
    if not (left and right):
        return f"the left side is {left or 'beyond display'} and the right side is {right or 'beyond display'}"
    gap = _shown(minus(*sides), point, 3)
    if gap in ("0", "about 0", None):
        return f"both sides are {min(left, right, _shown(sides[0], point, 6) or left, key=len)}"
    return f"both sides are about {_rounded(sides[0], point, 6)}, and left minus right is {gap}"


def _shown(term: Term, point: Point, digits: int) -> str | None:
    number = _value(term, point)
    if isinstance(number, Fraction) and max(abs(number.numerator), number.denominator) < 10**digits:
        return briefly(Number(number))
    shown = _rounded(term, point, digits)
    return shown and f"about {shown}"


def _rounded(term: Term, point: Point, digits: int) -> str | None:
    with working_bits(128):
        ball = enclosure(_value(term, point))
        if ball.rel_accuracy_bits() < 60:
            return "0" if abs(ball) < 1e-100 else None
        shown = ball.str(digits, radius=False)
    return shown if len(shown) < 60 else None


def _value(term: Term, point: Point) -> Real:
    return _value_at(term, tuple(point.items()))


@lru_cache(maxsize=8)  # A long sum is slow.
def _value_at(term: Term, values: tuple[tuple[Var, Term], ...]) -> Real:
    point = dict(values)
    try:
        return value(term, point, digits=20)
    except UndecidedError:  # Zero in disguise has no significant digits, and neither has a tall tower.
        with working_bits(MAX_PRECISION):
            return Evaluator(point).number(term)
