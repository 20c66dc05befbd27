"""Which premises to try first, since each needless one is a burden to the search."""

from collections.abc import Iterator, Sequence

from proofs.kernel.terms import EQ, LT, NOT, Term
from proofs.language.domains import guards
from proofs.language.structure import arguments, head_of, is_comparison
from proofs.prover.numeric.floats import is_unknown, unknowns
from proofs.prover.numeric.sampling import sample

MAX_DOUBTED = 12


def selections(goal: Term, premises: Sequence[Term]) -> Iterator[list[Term]]:
    """Ever more of the premises, and at last all: those that are unconnected to the goal may contradict each other."""
    linked = _connected(goal, premises)
    yield (needed := _needed(goal, linked))
    if needed != linked:
        yield linked
    if len(linked) < len(premises):
        yield list(premises)


def _connected(goal: Term, premises: Sequence[Term]) -> list[Term]:
    """The premises that share a variable with the goal, or with another of them."""
    reached, size = set(goal.free), 0
    while size < (size := len(reached)):
        reached.update(*(premise.free for premise in premises if reached & premise.free))
    return [premise for premise in premises if premise.free <= reached]


def _among(terms: Sequence[Term], premises: Sequence[Term]) -> list[Term]:
    """The premises that have no unknown but those of the terms."""
    present = set(unknowns(terms))
    return [premise for premise in premises if present.issuperset(unknowns([premise]))]


def _needed(goal: Term, premises: list[Term]) -> list[Term]:
    """Drop each premise, the longest first, if the goal still holds at every sampled point. Plain limits stay."""
    if all(map(_is_limit, premises)) or sample(premises, [goal], {}).refutes(goal):
        return premises
    near = _among([goal], premises)
    kept = near if near != premises and _suffice(goal, near) else premises
    for doubted in [premise for premise in reversed(kept) if not _is_limit(premise)][:MAX_DOUBTED]:
        others = [premise for premise in kept if premise is not doubted]
        others = _among([goal, *(other for other in others if not _is_limit(other))], others)
        if _suffice(goal, others):
            kept = others
    return _with_guards(goal, kept, premises)


def _with_guards(goal: Term, kept: list[Term], premises: list[Term]) -> list[Term]:
    """A sample seldom lands where x = y, and takes √(1/x) ≤ y to show x > 0, as the logic does not."""
    own = {guard.condition for premise in kept for guard in guards(premise)}
    dropped = [p for p in _among([goal, *kept], premises) if p not in kept and (p in own or _is_inequation(p))]
    if not (dropped and (own or guards(goal))):
        return kept
    points = sample([premise for premise in kept if not guards(premise)], [goal, *kept], {})

    def is_news(premise: Term) -> bool:
        if not _is_inequation(premise):
            return points.refutes(premise)
        left, right = arguments(arguments(premise)[0])
        return points.refutes(LT(left, right)) and points.refutes(LT(right, left))

    return [premise for premise in premises if premise in kept or (premise in dropped and is_news(premise))]


def _is_inequation(premise: Term) -> bool:
    return head_of(premise) is NOT and head_of(denied := arguments(premise)[0]) is EQ and is_comparison(denied)


def _is_limit(premise: Term) -> bool:
    """Whether it compares an unknown with a constant."""
    sides = [side for side in arguments(premise) if unknowns([side])]
    return is_comparison(premise) and len(sides) == 1 and is_unknown(sides[0])


def _suffice(goal: Term, premises: list[Term]) -> bool:
    points = sample(premises, [goal], {})
    wanted = [goal, *(guard.condition for term in (goal, *premises) for guard in guards(term))]
    return bool(points.size) and not any(map(points.refutes, _among([goal, *premises], wanted)))
