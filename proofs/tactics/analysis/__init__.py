"""Proof search for inequalities in exp, log, roots, powers, rounding, Φ and Lambert's W."""

from collections.abc import Sequence

from proofs.kernel.rules import Fact
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Term
from proofs.language.structure import atoms
from proofs.tactics.analysis import quick
from proofs.tactics.analysis.budget import ELEMENTARY, FULL, QUICK, Budget
from proofs.tactics.analysis.promises import kept
from proofs.tactics.analysis.strategy import search

__all__ = ["ELEMENTARY", "FULL", "QUICK", "prove"]

_WORK = {ELEMENTARY: 300, FULL: 1200}


def prove(goal: Term, premises: Sequence[Fact], level: int, deadline: float | None = None) -> Fact | None:
    """A fact that claims `goal` under the premises' hypotheses, or None. `deadline` is on the monotonic clock."""
    if level == QUICK:
        return quick.search(goal, premises)
    equations = quick.congruences([a for a in atoms([goal, *(premise.claim for premise in premises)]) if is_unknown(a)])
    try:
        proof = search(goal, [*map(kept, [*premises, *equations])], Budget(level, _WORK[level], deadline))
        return proof and proof.fact
    except KernelError:
        if DEBUG: raise
        return None
import os
DEBUG = os.environ.get("DEBUG")
from proofs.tactics.analysis.floats import is_unknown
