"""Points from the solver's models."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofs.claims.trusted.points import Point
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Number, Term, Var
from proofs.language.constants import CEILING, FLOOR, INV, SQRT
from proofs.language.structure import atoms
from proofs.oracle.models import model
from proofs.prover.core.oracle import FOR_POINTS
from proofs.prover.methods.by_definitions import meanings


def model_points(formulas: Sequence[Term], variables: Sequence[Var]) -> Iterator[Point]:
    algebraic = [atom for atom in atoms(formulas) if atom.head in (CEILING, FLOOR, INV, SQRT)]
    formulas = [*formulas, *(fact.claim for fact in meanings(algebraic))]
    for values in filter(None, (model(formulas, variables, effort) for effort in FOR_POINTS)):
        for denominator in (10**3, 10**20, 10**60):
            yield {
                v: Number(values.get(v, Fraction(1)).limit_denominator(1 if v.sort == INT else denominator))
                for v in variables
            }
