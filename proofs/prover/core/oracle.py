"""Every question that the prover and the tactics put to the solver, and how hard each kind is tried."""

import re
from collections.abc import Iterable
from fractions import Fraction

from proofs.kernel import solver
from proofs.kernel.encoding import Query
from proofs.kernel.rules import EFFORTS, Fact, arithmetic
from proofs.kernel.sorts import BOOL, KernelError
from proofs.kernel.terms import Term

Effort = solver.Effort
Efforts = tuple[Effort, ...]  # Tried in turn.

BRIEF = (Effort(steps=30_000), Effort(relaxed=True, steps=100_000))  # For a goal that may well be false.
POLYNOMIAL = (Effort(relaxed=True, steps=3_000_000), EFFORTS[0])  # For a step that is known to hold.
LINEAR = (Effort(linear=True, steps=10_000_000),)
BEFORE_LEMMAS, AFTER_LEMMAS = Effort(relaxed=True, steps=4000), Effort(relaxed=True, steps=300_000)
FOR_POINTS = (Effort(steps=200_000, seconds=1), Effort(relaxed=True, steps=300_000, seconds=1))

_DECIMALS = "(set-option :pp.decimal true)(set-option :pp.decimal_precision 60)"


def derived(claim: Term, premises: Iterable[Fact] = (), efforts: Efforts = EFFORTS) -> Fact:
    """The claim, by plain arithmetic. Raises KernelError."""
    return arithmetic(claim, premises, efforts)


def attempt(claim: Term, premises: Iterable[Fact] = (), efforts: Efforts = EFFORTS) -> Fact | None:
    try:
        return derived(claim, premises, efforts)
    except KernelError:
        return None


def answer(formulas: list[Term], effort: Effort) -> str:
    """Whether the formulas can hold together: `sat`, `unsat` or `unknown`. It makes no fact."""
    return solver.decide(formulas, effort)


def model(formulas: Iterable[Term], wanted: Iterable[Term], effort: Effort) -> dict[Term, Fraction]:
    """Values, to 60 decimals, for those wanted numbers that the formulas mention. It is empty if none are found.

    The solver knows nothing of exp and log, so a model only ever proposes a point.
    """
    query = Query(formulas, relaxed=effort.relaxed)
    names = {query.names[term]: term for term in wanted if term in query.names and term.sort != BOOL}
    # Printing options outlast a script, so they are put back.
    request = f"{_DECIMALS}(get-value ({' '.join(names)}))(set-option :pp.decimal false)"
    output = solver.run(effort.script(query) + request, effort.seconds + 0.2) if names else ""
    found = re.findall(r"\((t\d+)\s+(\(-\s+)?([\d.]{1,300})[?)]", output) if output.startswith("sat") else []
    return {names[name]: Fraction(digits) * (-1 if minus else 1) for name, minus, digits in found}
