"""The hunt for one target: points from the search and the solver, screened so that only a good one meets the gate."""

import time
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from random import Random

from etc_sim.support.balls import working_bits
from proofs import prover
from proofs.claims.search.fast_balls import HOLDS, LOST, TOUCHES, distance, estimate
from proofs.claims.search.proposals import Search
from proofs.claims.search.rounding import completed, exact_points, far_points, least_integers, simplest, total_length
from proofs.claims.search.solver_points import model_points
from proofs.claims.search.space import Space
from proofs.claims.search.targets import ANY_POINT, Target, normal_form
from proofs.claims.trusted.points import Point, Root, Witness, exists, undecided
from proofs.kernel.sorts import INT
from proofs.kernel.terms import EQ, TRUE, Number, Term, Var, substitute
from proofs.language.evaluation import MAX_PRECISION
from proofs.language.structure import head_of

_COST_OF_SCREENING = 60  # In evaluations.
_PATIENCE = 1_000  # Evaluations, in which to find a rival to a long witness.
_MAX_RIVALS = 6
_FAR_STARTS = 8
_SHORT = 5  # Characters for each value.
_ESTIMATE_PRECISION, _QUICK_PRECISION = 256, 4096
_MAX_PROOFS = 4
_LONG, _LONG_STARTS = (2_000, 10**6, 10**12, 10**100), 2


class Hunt:
    """Until they become witnesses, its points leave out the variables that equations fix."""

    def __init__(self, target: Target, premises: Sequence[Term], space: Space) -> None:
        self.target, self.search, self._space = target, Search(space, target.wanted), space
        self._conditions = list(dict.fromkeys([*premises, *target.provided, target.wanted]))
        self._has_sums = prover.has_sums(self._conditions)
        self._proposals = self.search.proposals()
        self._seen: set[frozenset[tuple[Var, Term]]] = set()
        self._doubtful: list[Point] = []  # Points at which balls cannot decide, most likely because sides are equal.
        self._proofs: set[tuple[Term, ...]] = set()

    def by_search(self, evaluations: int, deadline: float) -> Witness | Root | None:
        """Go on until so many evaluations have been spent in all, or a little longer for a shorter witness."""
        if not self._space.variables:
            return self._shortened([{}])
        found: list[Point] = []
        while self.search.evaluations < evaluations and time.monotonic() < deadline:
            if (position := next(self._proposals)) is None:
                continue
            self.search.evaluations += _COST_OF_SCREENING
            point = self._first_certain(points := list(exact_points(position)))
            if self.target is ANY_POINT:  # That a point exists is all that this hunt asks.
                if example := self._witness(point) if point else points and self._root_near(points[4]):
                    return example
            elif point:
                found.append(point := self._simplest(point))
                if total_length(point) <= _SHORT * len(point) or len(found) == _MAX_RIVALS:
                    break
                evaluations = self.search.evaluations + _PATIENCE
        return self._witness(min(found, key=total_length)) if found else None

    def by_solver(self, deadline: float) -> Witness | None:
        points = model_points(self._conditions, self._space.variables)
        return self._shortened(points) if time.monotonic() < deadline else None

    def far_out(self, deadline: float) -> Witness | None:
        random = Random(0)
        starts = (self._space.sample(random, TRUE) for _ in range(_FAR_STARTS))
        if self._has_sums:
            return self._by_long_sums([near for start in starts for near in islice(exact_points(start), 1)], deadline)
        points = (far for start in starts for near in islice(exact_points(start), 1) for far in far_points(near))
        return self._shortened(takewhile(lambda _: time.monotonic() < deadline, points))

    def _by_long_sums(self, starts: list[Point], deadline: float) -> Witness | None:
        """Points with more terms than the search adds up. The prover is asked about those that nobody could."""
        for size in _LONG:
            points = [{**start, v: Number(size)} for start in starts for v in start if v.sort == INT] or starts
            if time.monotonic() > deadline:
                break
            if witness := self._shortened(points[:_LONG_STARTS]) or self.by_proof(deadline):
                return witness
        return None

    def by_proof(self, deadline: float) -> Witness | None:
        """Ask the prover about the simplest doubtful point: only a proof shows that irrational sides are equal."""
        if not self._doubtful or len(self._proofs) >= _MAX_PROOFS:
            return None
        point = min(self._doubtful, key=total_length)
        self._doubtful.clear()
        # A shorter sum would still be in doubt, but is less likely to break the claim.
        point = simplest(point, lambda trial: self._undecided(trial) is not None, keeping_integers=self._has_sums)
        left, full = self._undecided(point, MAX_PRECISION), completed(point, self._space.fixed)
        if left is None or (goals := tuple(substitute(term, full) for term in left)) in self._proofs:
            return None
        self._proofs.add(goals)
        facts = []
        for goal in reversed(goals):  # The last is what is hunted, and as a rule the one that fails.
            if (fact := prover.prove(goal, [], prover.ELEMENTARY, deadline)) is None:
                return None
            facts.append(fact)
        return Witness(full, tuple(reversed(facts)))

    def _first_certain(self, points: Iterable[Point]) -> Point | None:
        for point in points:
            if (key := frozenset(point.items())) in self._seen:
                continue
            self._seen.add(key)
            if (left := self._undecided(point)) == []:
                return point
            if left:
                self._doubtful.append(point)
        return None

    def _shortened(self, points: Iterable[Point]) -> Witness | None:
        point = self._first_certain(points)
        return None if point is None else self._witness(self._simplest(point))

    def _simplest(self, point: Point) -> Point:
        if not self._has_sums:
            return simplest(point, self._is_certain)
        # A reader has to add up the terms, so the integers come first. Estimates guide the way, as they are cheap.
        shorter = least_integers(simplest(point, self._seems_certain), self._seems_certain)
        shorter = simplest(shorter, self._seems_certain, keeping_integers=True)
        return shorter if shorter == point or self._is_certain(shorter) else point

    def _seems_certain(self, point: Point) -> bool:
        *others, wanted = self._estimated(point)
        return (wanted == HOLDS and all(other <= TOUCHES for other in others)) or self._is_certain(point)

    def _estimated(self, point: Point) -> list[float]:
        """The distance from each condition, of which the wanted one is the last."""
        with working_bits(_ESTIMATE_PRECISION):
            values = {v: estimate(value)({}) for v, value in completed(point, self._space.fixed).items()}
            return [distance(normal_form(condition))(values) for condition in (*self._conditions, self.target.wanted)]

    def _witness(self, point: Point) -> Witness:
        return Witness(completed(point, self._space.fixed))

    def _root_near(self, point: Point) -> Root | None:
        for variable, value in point.items() if EQ in map(head_of, self._conditions) else ():
            if isinstance(value, Number):
                root = Root(variable, value.value, completed({**point, variable: variable}, self._space.fixed))
                if exists(root, self._conditions):
                    return root
        return None

    def _is_certain(self, point: Point) -> bool:
        return self._undecided(point) == []

    def _undecided(self, point: Point, precision: int = _QUICK_PRECISION) -> list[Term] | None:
        if self._has_sums and any(TOUCHES < far < LOST for far in self._estimated(point)):
            return None
        return undecided(self._conditions, completed(point, self._space.fixed), precision)
