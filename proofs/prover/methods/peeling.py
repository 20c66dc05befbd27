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
_log_rises = Lemma(lambda x, y, *, order: implies(LT(0, x), order(x, y), order(LOG(x), LOG(y))), _logarithms.reasons)
_squares = Lemma(lambda x, y, *, order: implies(LE(0, y), order(x * x, y * y), order(x, y)))


def by_peeling(context: Context, goal: Term, prove: Prove) -> Promise | None:
    normal, order = context.reduced(goal), head_of(goal)
    if not (nested := _nested(context, laws.right(normal))):
        return None
    if head_of(nested[0]) is SQRT and nested[0] not in context.roots:
        defined = prove(LE(0, arguments(nested[0])[0]), context.hypotheses)
        return defined and prove(goal, [*context.hypotheses, defined])
    for x, y in _sides(context, laws.right(normal), nested):
        if head_of(nested[0]) is EXP:
            step, conditions = _logarithms(x, y, order=order), [LT(0, x), LT(0, y)]
        else:
            step, conditions = _squares(x, y, order=order), [LE(0, y)]
        if len(met := [*filter(None, map(context.holds, conditions))]) == len(conditions):
            step = step.given(*met)
            hypotheses = _in_logarithms(context) if head_of(nested[0]) is EXP else context.hypotheses
            with context.budget.at_most(MAX_WORK):
                proof = prove(arguments(step.claim)[0], hypotheses)
            return proof and laws.backwards(normal, consequence(laws.right(normal), step.given(proof)))
    return None


def _in_logarithms(context: Context) -> list[Promise]:
    """The hypotheses, with logarithms taken of those that compare products of powers."""
    restated: dict[Term, list[Promise]] = {}
    for raw, known in context.known():
        nested = _nested(context, known.claim) if (order := head_of(raw)) in (LE, LT) else []
        for x, y in _sides(context, known.claim, nested) if nested and head_of(nested[0]) is EXP else ():
            if (first := context.holds(LT(0, x))) and (second := context.holds(LT(0, y))):
                compared = consequence((LE if order is LE else LT)(x, y), known)
                restated[raw] = [second, _log_rises(x, y, order=order).given(first, compared)]
    return [part for hypothesis in context.hypotheses for part in restated.get(hypothesis.claim, [hypothesis])]


def _nested(context: Context, normal: Term) -> list[Term]:
    ring = context.ring
    return [term for term in ring.unknowns(ring.polynomial(arguments(normal)[1])) if _hides_a_function(context, term)]


def _sides(context: Context, normal: Term, nested: list[Term]) -> list[tuple[Term, Term]]:
    """Ways to read 0 ≤ p as x ≤ y, where each side is one product of the nested terms, times something free of them."""
    ring = context.ring
    polynomial = ring.polynomial(arguments(normal)[1])
    rest = ring.coefficients(polynomial, nested[0])[0]
    sides = [polynomial - rest, rest]
    if any(sum(map(bool, ring.coefficients(side, term))) != 1 for side in sides for term in nested):
        return []
    return [(ring.term(-smaller), ring.term(larger)) for smaller, larger in (sides, sides[::-1])]


def _hides_a_function(context: Context, term: Term) -> bool:
    inside = subterms(arguments(term)) if head_of(term) in (EXP, SQRT) else []
    is_fractional_power = head_of(term) is EXP and term in context.roots
    return not is_fractional_power and any(part.free and context.is_transcendental(part) for part in inside)
