"""Taking logarithms or squares of both sides, to free the functions that lie under an exponential or a root."""

from proofs.kernel.terms import LE, LT, Term
from proofs.language.constants import EXP, LOG, SQRT, implies
from proofs.language.structure import arguments, head_of, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.core import elementary, laws
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence
from proofs.prover.methods.monotonicity import Prove

MAX_WORK = 300

_logarithms = Lemma(
    lambda x, y, *, order: implies(LT(0, x), LT(0, y), order(LOG(x), LOG(y)), order(x, y)),
    lambda x, y, order: [elementary.exp_of_log(x), elementary.exp_of_log(y), elementary.exp_order(LOG(x), LOG(y))],
)
_squares = Lemma(lambda x, y, *, order: implies(LE(0, y), order(x * x, y * y), order(x, y)))


def by_peeling(context: Context, goal: Term, prove: Prove) -> Promise | None:
    normal, ring = context.reduced(goal), context.ring
    order, polynomial = head_of(goal), ring.polynomial(arguments(laws.right(normal))[1])
    nested = [term for term in ring.unknowns(polynomial) if _hides_a_function(context, term)]
    if not nested:
        return None
    if head_of(nested[0]) is SQRT and nested[0] not in context.roots:
        defined = prove(LE(0, arguments(nested[0])[0]), context.hypotheses)
        return defined and prove(goal, [*context.hypotheses, defined])
    # Each side must be one product of them, times something that is free of them.
    rest = ring.coefficients(polynomial, nested[0])[0]
    sides = [polynomial - rest, rest]
    if any(sum(map(bool, ring.coefficients(side, term))) != 1 for side in sides for term in nested):
        return None
    for smaller, larger in (sides, sides[::-1]):
        x, y = ring.term(-smaller), ring.term(larger)
        if head_of(nested[0]) is EXP:
            step, conditions = _logarithms(x, y, order=order), [LT(0, x), LT(0, y)]
        else:
            step, conditions = _squares(x, y, order=order), [LE(0, y)]
        if len(met := [*filter(None, map(context.holds, conditions))]) == len(conditions):
            step = step.given(*met)
            with context.budget.at_most(MAX_WORK):
                proof = prove(arguments(step.claim)[0], context.hypotheses)
            return proof and laws.backwards(normal, consequence(laws.right(normal), step.given(proof)))
    return None


def _hides_a_function(context: Context, term: Term) -> bool:
    inside = subterms(arguments(term)) if head_of(term) in (EXP, SQRT) else []
    is_fractional_power = head_of(term) is EXP and term in context.roots
    return not is_fractional_power and any(part.free and context.is_transcendental(part) for part in inside)
