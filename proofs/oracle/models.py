"""z3's solutions. It knows nothing of exp and log, so a model only ever proposes a point."""

import re
from collections.abc import Iterable
from fractions import Fraction

from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import Term
from proofs.oracle import solver
from proofs.oracle.encoding import Query

_DECIMALS = "(set-option :pp.decimal true)(set-option :pp.decimal_precision 60)"


def model(formulas: Iterable[Term], wanted: Iterable[Term], effort: solver.Effort) -> dict[Term, Fraction]:
    """Values, to 60 decimals, for those wanted numbers that the formulas mention. It is empty if none are found."""
    query = Query(formulas, relaxed=effort.relaxed)
    names = {query.names[term]: term for term in wanted if term in query.names and term.sort != BOOL}
    # Printing options outlast a script, so they are put back.
    request = f"{_DECIMALS}(get-value ({' '.join(names)}))(set-option :pp.decimal false)"
    output = solver.run(effort.script(query) + request, effort.seconds + 0.2) if names else ""
    found = re.findall(r"\((t\d+)\s+(\(-\s+)?([\d.]{1,300})[?)]", output) if output.startswith("sat") else []
    return {names[name]: Fraction(digits) * (-1 if minus else 1) for name, minus, digits in found}
