"""A witness in words."""

from fractions import Fraction

from etc_sim.support.balls import working_bits
from proofs.claims.search.rounding import Point, briefly, written
from proofs.claims.trusted.conditions import Target
from proofs.claims.trusted.verdict import Verdict
from proofs.kernel.terms import MUL, Number, Term
from proofs.language.balls import Real, enclosure
from proofs.language.constants import INV, minus
from proofs.language.evaluation import MAX_PRECISION, Evaluator, UndecidedError, value
from proofs.language.parsing import Chain, Claim
from proofs.language.printing import text
from proofs.language.structure import head_of


def failure(claim: Claim, target: Target, point: Point) -> Verdict:
    witness = {claim.spellings.get(v.name, v.name): written(point[v]) for v in claim.variables}
    place = ", ".join(f"{text(variable)} = {written(point[variable])}" for variable in claim.variables)
    start = f"At {place}, " if place else "Here "
    if target.undefined_term is not None:
        return Verdict("undefined", str(claim), witness, f"{start}{named(target.undefined_term)} is undefined.")
    part = target.false_part
    what = "the claim" if part == claim.statement else f"the link {part}" if isinstance(part, Chain) else f"{part}"
    sides = f": {_sides(*part.sides, point=point)}" if isinstance(part, Chain) else ""
    return Verdict("refuted", str(claim), witness, f"{start}{what} is false{sides}.")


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
    try:
        return value(term, point, digits=20)
    except UndecidedError:  # Zero in disguise has no significant digits, and neither has a tall tower.
        with working_bits(MAX_PRECISION):
            return Evaluator(point).number(term)
