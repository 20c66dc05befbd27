"""Proposing points for a target. The effort is counted in evaluations, so the machine's load changes nothing."""

from collections.abc import Iterator
from random import Random

from proofs.claims.descent import ARRIVED, Descent, Score
from proofs.claims.estimates import HOLDS, LOST, distance
from proofs.claims.space import Position, Space
from proofs.kernel.terms import EQ, LE, Term
from proofs.language.structure import head_of, subterms

_SAMPLES = 60  # Drawn for each group of descents.
_NEARLY = -12  # The distance within which a simple point nearby may meet the goal exactly.


class Search:
    def __init__(self, space: Space, wanted: Term) -> None:
        self._space, self._goal = space, space.reduced(wanted)
        self._random = Random(0)
        self._closed = any(head_of(term) in (LE, EQ) for term in subterms([self._goal]))
        self.evaluations = 0

    def proposals(self) -> Iterator[Position | None]:
        """Positions worth certifying, without end. None is a chance to pause."""
        while True:
            scored = []
            for _ in range(_SAMPLES):
                position = self._space.sample(self._random, self._goal)
                self.evaluations += 2
                scored.append((score := self._score(position, True), position))
                yield position if score <= ARRIVED else None
            starts = [pair for pair in scored if ARRIVED < pair[0] < (LOST, LOST) and pair[0] != (HOLDS, LOST)]
            starts.sort(key=lambda pair: pair[0])
            # The lowest samples often lie where the sides merely meet, so ordinary ones get their turn too.
            for share in (0.1, 0.5, 1) if starts else ():
                _, start = starts[int(self._random.random() * share * len(starts))]
                yield self._descend(start)

    def _score(self, position: Position, relative: bool) -> Score:
        self.evaluations += 1
        return self._space.measure(position, distance(self._goal, relative))

    def _descend(self, start: Position) -> Position | None:
        relative = self._random.random() < 0.75
        descent = Descent(lambda position: self._score(position, relative), start, self._random)
        descent.run(rounds=self._random.choice([2, 4, 7]), refinements=10)
        if descent.best < (HOLDS, -5):
            descent.run(rounds=2, refinements=45)
        near = descent.best <= ARRIVED or (self._closed and descent.best < (HOLDS, _NEARLY))
        return descent.position if near or HOLDS < descent.best[0] < _NEARLY else None
