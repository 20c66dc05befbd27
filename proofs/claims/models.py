"""Points from z3's models. It knows nothing of exp and log, so a model is only a proposal."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofs.axioms import algebra
from proofs.claims.points import Point
from proofs.kernel import solver
from proofs.kernel.encoding import Query
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Number, Term, Var
from proofs.language.constants import CEILING, FLOOR, INV, SQRT
from proofs.language.structure import atoms, unfolding
from proofs.tactics.logic import instance

_AXIOMS = {INV: algebra.inverse, SQRT: algebra.square_root, FLOOR: algebra.floor}
_EFFORTS = (solver.Effort(steps=200_000, seconds=1), solver.Effort(relaxed=True, steps=300_000, seconds=1))
_DECIMALS = "(set-option :pp.decimal true)(set-option :pp.decimal_precision 60)"


def model_points(formulas: Sequence[Term], variables: Sequence[Var]) -> Iterator[Point]:
    formulas = [*formulas, *(unfolding(atom).claim for atom in atoms(formulas) if atom.head is CEILING)]
    formulas += [instance(_AXIOMS[a.head], *a.args).claim for a in atoms(formulas) if a.head in _AXIOMS]
    for effort in _EFFORTS:
        query = Query(formulas, relaxed=effort.relaxed)
        names = {query.names[variable]: variable for variable in variables if variable in query.names}
        # Printing options outlast a script, so they are put back.
        request = f"{_DECIMALS}(get-value ({' '.join(names)}))(set-option :pp.decimal false)"
        output = solver.run(effort.script(query) + request, effort.seconds + 0.2) if names else ""
        if not output.startswith("sat"):
            continue
        found = re.findall(r"\((t\d+)\s+(\(-\s+)?([\d.]{1,900})[?)]", output)
        values = {names[name]: Fraction(digits) * (-1 if minus else 1) for name, minus, digits in found}
        for denominator in (10**3, 10**20, 10**60):
            yield {
                v: Number(values.get(v, Fraction(1)).limit_denominator(1 if v.sort == INT else denominator))
                for v in variables
            }
