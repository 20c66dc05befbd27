"""Ruling out one conjunction of atoms, by the cheapest means that will do."""

from collections.abc import Sequence

from proofs.certifying import integers
from proofs.certifying.cores import shrunk
from proofs.certifying.elimination import Case
from proofs.certifying.polynomials import Hypothesis, formulas, in_ring, merged
from proofs.certifying.refutation import Refutation, Step
from proofs.certifying.sums import Product, Shape, search, zero_sum
from proofs.kernel.certificates import Checker
from proofs.kernel.clauses import Literal
from proofs.oracle.solver import Effort, decide

MAX_BRANCHES = 20  # On unbounded integers, branching need never end.


def linearly(refutation: Refutation, literals: list[Literal]) -> bool:
    """Take steps that see each monomial as an unknown, and need no solver. Gives whether there were any."""
    hypotheses, _ = _hypotheses(refutation.checker, literals)
    if hypotheses and (step := zero_sum([Product([h]) for h in hypotheses], hypotheses)):
        return _took(refutation, [step])
    return _took(refutation, integers.roundings(refutation.checker, literals))


def nonlinearly(refutation: Refutation, literals: list[Literal], chosen: list[Literal]) -> bool:
    """The literals follow from the `chosen` ones."""
    hypotheses, places = _hypotheses(refutation.checker, literals)
    if not (everything := merged(hypotheses)):
        return False
    if step := search(everything, [Shape(1)]):
        return _took(refutation, [step])
    if decide(formulas(everything), Effort(relaxed=True, steps=50_000)) == "sat":
        refutation.branches += 1
        return refutation.branches <= MAX_BRANCHES and _took(
            refutation, integers.branch(refutation.checker, everything, places)
        )

    # An equation costs nothing, and without it a far harder certificate may be needed.
    equations = [h for h in everything if h.is_equation]
    signs = shrunk([h for h in everything[::-1] if not h.is_equation], lambda some: formulas([*some, *equations]))
    if step := search([*equations, *signs], [Shape(2), Shape(2, 1)]):
        return _took(refutation, [step])
    core = [*shrunk(equations, lambda some: formulas([*some, *signs])), *signs]
    if step := search(core, [Shape(3), Shape(3, 2)]):
        return _took(refutation, [step])
    Case(refutation, chosen, everything, core).refute()
    return True


def _hypotheses(checker: Checker, literals: list[Literal]) -> tuple[list[Hypothesis], list[int]]:
    """With the places of their unknowns."""
    sides = [*map(checker.side, literals)]
    places = sorted({place for p in sides for monomial in p for place in monomial})
    return [*map(Hypothesis, literals, in_ring(sides, places))], places


def _took(refutation: Refutation, steps: Sequence[Step]) -> bool:
    for step in steps:
        refutation.take(step)
    return bool(steps)
