"""Ruling out one conjunction of atoms, by the cheapest means that will do."""

import math
from collections.abc import Sequence

from flint import fmpq

from proofs.certifying import integers
from proofs.certifying.cones import cancelling
from proofs.certifying.cores import shrunk
from proofs.certifying.elimination import Case
from proofs.certifying.polynomials import Hypothesis, formulas, in_ring, merged
from proofs.certifying.refutation import Refutation, Step
from proofs.certifying.sums import Shape, search
from proofs.kernel.certificates import Checker
from proofs.kernel.clauses import ONE, Literal
from proofs.oracle.solver import Effort, decide

MAX_BRANCHES = 20  # On unbounded integers, branching need never end.


def linearly(refutation: Refutation, literals: list[Literal]) -> bool:
    """Take steps that see each monomial as an unknown, and need no solver. Gives whether there were any."""
    checker = refutation.checker
    return _took(refutation, _linear_sum(checker, literals) or integers.roundings(checker, literals))


def _linear_sum(checker: Checker, literals: list[Literal]) -> list[Step]:
    columns = [{monomial: fmpq(int(c)) for monomial, c in p.items()} for p in (ONE, *map(checker.side, literals))]
    factors = [[], *([literal] for literal in literals)]
    if not (weights := cancelling(columns, {place for place, literal in enumerate([-1, *literals]) if literal < 0})):
        return []
    scale = math.lcm(*(int(weight.q) for weight in weights.values()))
    return [["sum", [[int(weight * scale), factors[place], [[1]]] for place, weight in weights.items()], []]]


def nonlinearly(refutation: Refutation, literals: list[Literal], chosen: list[Literal]) -> bool:
    """The literals follow from the `chosen` ones."""
    sides = [*map(refutation.checker.side, literals)]
    places = sorted({place for p in sides for monomial in p for place in monomial})
    if not (everything := merged(map(Hypothesis, literals, in_ring(sides, places)))):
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


def _took(refutation: Refutation, steps: Sequence[Step]) -> bool:
    for step in steps:
        refutation.take(step)
    return bool(steps)
