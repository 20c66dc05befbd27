"""Points from the solver's models."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofs.claims.trusted.points import Point
from proofs.kernel.solver import Effort
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Number, Term, Var
from proofs.language.constants import CEILING, FLOOR, INV, SQRT
from proofs.language.structure import atoms
from proofs.prover.core.oracle import model
from proofs.prover.methods.by_definitions import meanings

_EFFORTS = (Effort(steps=200_000, seconds=1), Effort(relaxed=True, steps=300_000, seconds=1))


def model_points(formulas: Sequence[Term], variables: Sequence[Var]) -> Iterator[Point]:
    algebraic = [atom for atom in atoms(formulas) if atom.head in (CEILING, FLOOR, INV, SQRT)]
    formulas = [*formulas, *(fact.claim for fact in meanings(algebraic))]
    for values in filter(None, (model(formulas, variables, effort) for effort in _EFFORTS)):
        for denominator in (10**3, 10**20, 10**60):
            yield {
                v: Number(values.get(v, Fraction(1)).limit_denominator(1 if v.sort == INT else denominator))
                for v in variables
            }
