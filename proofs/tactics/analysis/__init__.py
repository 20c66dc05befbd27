"""Proof search for inequalities in exp, log, roots, powers, rounding, Φ and Lambert's W."""

from collections.abc import Sequence

from proofs.kernel.rules import Fact
from proofs.kernel.terms import Term
from proofs.tactics.analysis import quick

QUICK, ELEMENTARY, FULL = range(3)


def prove(goal: Term, premises: Sequence[Fact], level: int, deadline: float | None = None) -> Fact | None:
    """A fact that claims `goal` under the premises' hypotheses, or None. Each level includes the earlier ones."""
    return quick.search(goal, premises, level > QUICK)
