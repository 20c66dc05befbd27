"""Proof search for inequalities in exp, log, roots, powers, rounding, Φ and Lambert's W."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from proofs.kernel.rules import Fact
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Term
from proofs.language.domains import guards
from proofs.language.structure import atoms, is_comparison, rank
from proofs.prover.algebra.context import Search
from proofs.prover.core.budget import ELEMENTARY, FULL, QUICK, Budget, Exhausted
from proofs.prover.core.lazy_facts import kept, supposed
from proofs.prover.methods import by_definitions
from proofs.prover.numeric.floats import is_unknown
from proofs.prover.numeric.relevance import selections
from proofs.prover.strategy import FullContext, search
from proofs.prover.sums.folds import has_sums, is_explicit, names_a_sum

__all__ = ["ELEMENTARY", "FULL", "QUICK", "has_sums", "prove"]

MAX_EQUATIONS = 6
_WORK = {QUICK: 0, ELEMENTARY: 150, FULL: 600}


Question = tuple[Term, tuple[Term, ...], int]


@np.errstate(all="ignore")  # Floats only steer the search, and often overflow on the way.
def prove(
    goal: Term, premises: Sequence[Fact], level: int, deadline: float | None = None, failed: set[Question] | None = None
) -> Fact | None:
    """A fact that claims `goal` under the premises' hypotheses, or None. Their order makes no difference.

    `deadline` is on the monotonic clock. What has `failed` is not tried again.
    """
    facts, failed = {premise.claim: premise for premise in reversed(premises)}, set() if failed is None else failed
    claims = sorted(dict.fromkeys(premise.claim for premise in premises), key=rank)
    fewer: list[Term] | None = None
    for chosen in [claims] if level == QUICK else selections(goal, claims):
        if level == ELEMENTARY and fewer is not None and _adds_nothing(goal, fewer, chosen, deadline):
            continue
        fewer = chosen
        if (question := (goal, tuple(chosen), level)) not in failed:
            if fact := _from_all(goal, [facts[claim] for claim in chosen], Budget(level, _WORK[level], deadline)):
                return fact
            failed.add(question)
    return None


def _adds_nothing(goal: Term, fewer: list[Term], more: list[Term], deadline: float | None) -> bool:
    """Whether the further premises only say that terms are defined, and plainly follow."""
    further = [claim for claim in more if claim not in fewer]
    if not {guard.condition for term in (goal, *more) for guard in guards(term)}.issuperset(further):
        return False
    with suppress(Exhausted, RecursionError):
        context = FullContext(map(supposed, fewer), goal, Budget(ELEMENTARY, _WORK[ELEMENTARY], deadline))
        return all(map(context.holds, further))
    return False


def _from_all(goal: Term, premises: Sequence[Fact], budget: Budget) -> Fact | None:
    if not budget.seconds:
        return None
    if budget.level == QUICK:
        return by_definitions.search(goal, premises, budget.seconds)
    if (has_sums([goal]) or any(names_a_sum(premise.claim, goal) for premise in premises)) and is_explicit(goal):
        from proofs.prover.sums import strategy  # Most claims have no sums, and need not wait for this.

        if fact := _derived(goal, premises, replace(budget), strategy.search):
            return fact
    # Sums, expectations and conditions are unknowns to the search, so it must be told which of them are equal.
    opaque = [atom for atom in atoms([goal, *(premise.claim for premise in premises)]) if is_unknown(atom)]
    needed = [need for _, needs in by_definitions.twins(opaque) for need in needs if is_comparison(need)]
    equations = [fact for need in needed[:MAX_EQUATIONS] if (fact := _derived(need, premises, budget))]
    if equations and (fact := prove(goal, [*premises, *equations], QUICK, budget.deadline)):
        return fact
    return _derived(goal, [*premises, *equations, *by_definitions.congruences(opaque)], budget)


def _derived(goal: Term, premises: Sequence[Fact], budget: Budget, method: Search = search) -> Fact | None:
    try:
        proof = method(goal, [*map(kept, premises)], budget)
        return proof.fact if proof else None
    except (Exhausted, RecursionError):
        return None
    except KernelError as error:
        if budget.seconds:  # Otherwise the solver only ran out of time.
            warnings.warn(f"the kernel refused a step of the prover: {error}", RuntimeWarning, stacklevel=1)
        return None
