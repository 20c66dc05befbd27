"""Trying exact points on a target, so that only a good one is put to the gate."""

from collections.abc import Iterable, Mapping, Sequence

from proofs import prover
from proofs.claims.search.rounding import completed, simplest, total_length
from proofs.claims.trusted.points import Point, Root, Witness, exists, undecided
from proofs.kernel.terms import EQ, Number, Term, Var, substitute
from proofs.language.evaluation import MAX_PRECISION
from proofs.language.structure import head_of

_QUICK_PRECISION = 4096
_MAX_PROOFS = 4  # For one target.


class Screen:
    """Its points leave out the variables that are `fixed` in terms of the others."""

    def __init__(self, conditions: Sequence[Term], fixed: Mapping[Var, Term]) -> None:
        self._conditions, self._fixed = list(dict.fromkeys(conditions)), fixed
        self._seen: set[frozenset[tuple[Var, Term]]] = set()
        self._doubtful: list[Point] = []  # Points at which balls cannot decide, most likely because sides are equal.
        self._proofs: set[tuple[Term, ...]] = set()

    def first_certain(self, points: Iterable[Point]) -> Point | None:
        for point in points:
            if (key := frozenset(point.items())) in self._seen:
                continue
            self._seen.add(key)
            if (left := self._undecided(point)) == []:
                return point
            if left:
                self._doubtful.append(point)
        return None

    def shortened(self, point: Point) -> Point:
        return simplest(point, lambda trial: self._undecided(trial) == [])

    def settle_doubts(self, deadline: float) -> Witness | None:
        """Ask the prover about the simplest doubtful point: only a proof shows that irrational sides are equal."""
        if not self._doubtful or len(self._proofs) >= _MAX_PROOFS:
            return None
        point = min(self._doubtful, key=total_length)
        self._doubtful.clear()
        point = simplest(point, lambda trial: self._undecided(trial) is not None)
        left, full = self._undecided(point, MAX_PRECISION), completed(point, self._fixed)
        if left is None or (goals := tuple(substitute(term, full) for term in left)) in self._proofs:
            return None
        self._proofs.add(goals)
        facts = []
        for goal in goals:
            if (fact := prover.prove(goal, [], prover.ELEMENTARY, deadline)) is None:
                return None
            facts.append(fact)
        return Witness(full, tuple(facts))

    def root_near(self, point: Point) -> Root | None:
        if not any(head_of(condition) is EQ for condition in self._conditions):
            return None
        roots = (
            Root(variable, value.value, completed({**point, variable: variable}, self._fixed))
            for variable, value in point.items()
            if isinstance(value, Number)
        )
        return next((root for root in roots if exists(root, self._conditions)), None)

    def _undecided(self, point: Point, precision: int = _QUICK_PRECISION) -> list[Term] | None:
        return undecided(self._conditions, completed(point, self._fixed), precision)
