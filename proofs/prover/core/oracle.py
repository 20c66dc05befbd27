"""Every question that the prover and the tactics put to the solver, and how hard each kind is tried."""

from collections.abc import Iterable

from proofs.kernel.rules import Fact
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Term
from proofs.oracle import solver
from proofs.oracle.solver import USUAL, Effort, derived

__all__ = ["Effort", "derived"]

Efforts = tuple[Effort, ...]  # Tried in turn.

BRIEF = (Effort(steps=30_000), Effort(relaxed=True, steps=100_000))  # For a goal that may well be false.
POLYNOMIAL = (Effort(relaxed=True, steps=3_000_000), USUAL[0])  # For a step that is known to hold.
LINEAR = (Effort(linear=True, steps=10_000_000),)
BEFORE_LEMMAS, AFTER_LEMMAS = Effort(relaxed=True, steps=4000), Effort(relaxed=True, steps=300_000)
FOR_POINTS = (Effort(steps=200_000, seconds=1), Effort(relaxed=True, steps=300_000, seconds=1))


def attempt(claim: Term, premises: Iterable[Fact] = (), efforts: Efforts = USUAL) -> Fact | None:
    try:
        return derived(claim, premises, efforts)
    except KernelError:
        return None


def answer(formulas: list[Term], effort: Effort) -> str:
    """Whether the formulas can hold together: `sat`, `unsat` or `unknown`. It makes no fact."""
    return solver.decide(formulas, effort)
