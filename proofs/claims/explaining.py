"""A witness in words."""

from fractions import Fraction

from flint import ctx

from proofs.claims.conditions import Target
from proofs.claims.points import Point, written
from proofs.claims.verdict import Verdict
from proofs.kernel.terms import Number, Term
from proofs.language.balls import enclosure
from proofs.language.constants import minus
from proofs.language.evaluation import EvaluationError, value
from proofs.language.parsing import Chain, Claim
from proofs.language.printing import text


def failure(claim: Claim, target: Target, point: Point) -> Verdict:
    witness = {claim.spellings.get(v.name, v.name): written(point[v]) for v in claim.variables}
    place = ", ".join(f"{text(variable)} = {written(point[variable])}" for variable in claim.variables)
    start = f"At {place}, " if place else "Here "
    if target.undefined_term is not None:
        return Verdict("undefined", str(claim), witness, f"{start}{text(target.undefined_term)} is undefined.")
    part = target.false_part
    what = "the claim" if part == claim.statement else f"the link {part}" if isinstance(part, Chain) else f"{part}"
    sides = f": {_sides(*part.sides, point=point)}" if isinstance(part, Chain) else ""
    return Verdict("refuted", str(claim), witness, f"{start}{what} is false{sides}.")


def _sides(*sides: Term, point: Point) -> str:
    """Both values, with enough digits to tell them apart."""
    for digits in (6, 10, 16):
        left, right = (_shown(side, point, digits) for side in sides)
        if left and right and left.removeprefix("about ") != right.removeprefix("about "):
            return f"the left side is {left} and the right side is {right}"
    gap, size = _shown(minus(*sides), point, 3), _shown(sides[0], point, 6) or _shown(sides[1], point, 6)
    if size and left and right:
        return f"both sides are {size}" + ("" if gap in ("0", None) else f", and left minus right is {gap}")
    return f"the left side is {left or 'beyond display'} and the right side is {right or 'beyond display'}"


def _shown(term: Term, point: Point, digits: int) -> str | None:
    try:
        number = value(term, point, digits=digits + 3)
    except EvaluationError:
        return None
    if isinstance(number, Fraction) and max(abs(number.numerator), number.denominator) < 10**7:
        return written(Number(number))
    with ctx.workprec(128):
        shown = enclosure(number).str(digits, radius=False)
    return f"about {shown}" if len(shown) < 60 else None
