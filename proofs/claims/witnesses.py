"""The only way to `refuted` and `undefined`: an exact point at which each condition certainly holds."""

from collections.abc import Iterable, Mapping, Sequence

from proofs.claims.conditions import Target
from proofs.claims.points import Point, completed, length, simplest
from proofs.claims.proving import Prover
from proofs.kernel.terms import Term, Var, substitute
from proofs.language.domains import guards
from proofs.language.evaluation import MAX_PRECISION, EvaluationError, truth
from proofs.tactics.analysis import ELEMENTARY

_QUICK_PRECISION = 4096
_MAX_PROOFS = 4  # For one target.


class Certifier:
    def __init__(self, premises: Sequence[Term], target: Target, fixed: Mapping[Var, Term]) -> None:
        self._conditions = list(dict.fromkeys([*premises, *target.provided, target.wanted]))
        self._fixed = fixed
        self._seen: set[frozenset[tuple[Var, Term]]] = set()
        self._doubtful: list[Point] = []  # Points at which balls cannot decide, most likely because sides are equal.
        self._proofs: set[tuple[Term, ...]] = set()

    def first_certain(self, points: Iterable[Point]) -> Point | None:
        for point in points:
            if (key := frozenset(point.items())) in self._seen:
                continue
            self._seen.add(key)
            if (undecided := self._undecided(point)) == []:
                return point
            if undecided:
                self._doubtful.append(point)
        return None

    def shortened(self, point: Point) -> Point:
        """A certain point with short values, and with the variables that equations fix."""
        return completed(simplest(point, lambda trial: self._undecided(trial) == []), self._fixed)

    def settle_doubts(self, deadline: float) -> Point | None:
        """Ask the kernel about the simplest doubtful point: only a proof shows that irrational sides are equal."""
        if not self._doubtful or len(self._proofs) >= _MAX_PROOFS:
            return None
        point = min(self._doubtful, key=lambda point: sum(map(length, point.values())))
        self._doubtful.clear()
        point = simplest(point, lambda trial: self._undecided(trial) is not None)
        undecided, full = self._undecided(point, MAX_PRECISION), completed(point, self._fixed)
        if undecided is None or (goals := tuple(substitute(term, full) for term in undecided)) in self._proofs:
            return None
        self._proofs.add(goals)
        return full if all(Prover([]).proves(goal, ELEMENTARY, deadline) for goal in goals) else None

    def _undecided(self, point: Point, precision: int = _QUICK_PRECISION) -> list[Term] | None:
        """The conditions that evaluation leaves open, or None if one of them fails."""
        full = completed(point, self._fixed)
        defined = [guard.condition for value in full.values() for guard in guards(value)]
        undecided = []
        for condition in (*defined, *self._conditions):
            try:
                holds = truth(condition, full, precision=precision)
            except EvaluationError:
                return None
            if holds is False:
                return None
            if holds is None:
                undecided.append(condition)
        return undecided
