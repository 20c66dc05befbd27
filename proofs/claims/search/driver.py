"""The hunt for one target: proposals from the search and the solver, each put to the screen."""

import time
from collections.abc import Sequence
from itertools import islice, takewhile
from random import Random

from proofs.claims.search.proposals import Search
from proofs.claims.search.rounding import completed, exact_points, far_points, total_length
from proofs.claims.search.screening import Screen
from proofs.claims.search.solver_points import model_points
from proofs.claims.search.space import Space
from proofs.claims.search.targets import ANY_POINT, Target
from proofs.claims.trusted.points import Point, Root, Witness
from proofs.kernel.terms import TRUE, Term

_COST_OF_SCREENING = 60  # In evaluations.
_PATIENCE = 1_000  # Evaluations, in which to find a rival to a long witness.
_MAX_RIVALS = 6
_FAR_STARTS = 8
_SHORT = 5  # Characters for each value.


class Hunt:
    def __init__(self, target: Target, premises: Sequence[Term], space: Space) -> None:
        self.target, self._space = target, space
        self._conditions = [*premises, *target.provided, target.wanted]
        self._search = Search(space, target.wanted)
        self._proposals = self._search.proposals()
        self._screen = Screen(self._conditions, space.fixed)

    @property
    def evaluations(self) -> int:
        return self._search.evaluations

    def by_search(self, evaluations: int, deadline: float) -> Witness | Root | None:
        """Go on until so many evaluations have been spent in all, or a little longer for a shorter witness."""
        if not self._space.variables:
            return self._shortest([self._screen.first_certain([{}])])
        found: list[Point | None] = []
        while self._search.evaluations < evaluations and time.monotonic() < deadline:
            if (position := next(self._proposals)) is None:
                continue
            self._search.evaluations += _COST_OF_SCREENING
            points = list(exact_points(position))
            if (point := self._screen.first_certain(points)) is None:
                if self.target is ANY_POINT and points and (root := self._screen.root_near(points[4])):
                    return root  # A point exists, which is all that this hunt asks.
                continue
            if self.target is ANY_POINT:
                return self._shortest([point])
            found.append(point := self._screen.shortened(point))
            if total_length(point) <= _SHORT * len(point) or len(found) == _MAX_RIVALS:
                break
            evaluations = self._search.evaluations + _PATIENCE
        return self._shortest(found)

    def by_solver(self) -> Witness | None:
        point = self._screen.first_certain(model_points(self._conditions, self._space.variables))
        return self._shortest([point and self._screen.shortened(point)])

    def far_out(self, deadline: float) -> Witness | None:
        random = Random(0)
        starts = (self._space.sample(random, TRUE) for _ in range(_FAR_STARTS))
        points = (far for start in starts for near in islice(exact_points(start), 1) for far in far_points(near))
        point = self._screen.first_certain(takewhile(lambda _: time.monotonic() < deadline, points))
        return self._shortest([point and self._screen.shortened(point)])

    def by_proof(self, deadline: float) -> Witness | None:
        return self._screen.settle_doubts(deadline)

    def _shortest(self, points: Sequence[Point | None]) -> Witness | None:
        found = [point for point in points if point is not None]
        return Witness(completed(min(found, key=total_length), self._space.fixed)) if found else None
