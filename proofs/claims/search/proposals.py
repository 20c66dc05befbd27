"""Proposing points for a target. The effort is counted in evaluations, so the machine's load changes nothing."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from flint import arb

from proofs.claims.search.descent import ARRIVED, Descent, Score
from proofs.claims.search.fast_balls import HOLDS, LOST, distance
from proofs.claims.search.fast_sums import Tally
from proofs.claims.search.space import Position, Space, decades, moved
from proofs.kernel.terms import EQ, LE, TRUE, Term
from proofs.language.balls import Real, enclosure
from proofs.language.structure import head_of, subterms

_SAMPLES = 60  # Drawn for each group of descents.
_EXTRA_BITS = (0, 0, 0, 900, *[0] * 8, 3000)  # For each group in turn. Some sums cancel hundreds of digits.
_MAX_TERMS = 10_000  # Of sums, in one descent, which cannot be paused.
_NEARLY = -12  # The distance within which a simple point nearby may meet the goal exactly.


class Search:
    def __init__(self, space: Space, wanted: Term) -> None:
        self._space, self._goal = space, space.reduced(wanted)
        self._random = Random(0)
        self._closed = any(head_of(term) in (LE, EQ) for term in subterms([self._goal]))
        self._extra_bits = 0
        self.evaluations = 0

    def proposals(self) -> Iterator[Position | None]:
        """Positions worth certifying, without end. None is a chance to pause."""
        for extra_bits in cycle(_EXTRA_BITS):
            self._extra_bits, scored = extra_bits, []
            for _ in range(_SAMPLES):
                position = self._space.sample(self._random, self._goal)
                self.evaluations += 2
                scored.append((score := self._score(position, True), position))
                yield self._moderated(position) if score <= ARRIVED else None
            starts = [pair for pair in scored if ARRIVED < pair[0] < (LOST, LOST) and pair[0] != (HOLDS, LOST)]
            starts.sort(key=lambda pair: pair[0])
            # The lowest samples often lie where the sides merely meet, so ordinary ones get their turn too.
            for share in (0.1, 0.5, 1) if starts else ():
                _, start = starts[int(self._random.random() * share * len(starts))]
                yield self._descend(start)

    def _score(self, position: Position, relative: bool) -> Score:
        before = Tally.terms
        score = self._space.measure(position, distance(self._goal, relative), self._extra_bits)
        self.evaluations += (1 + self._extra_bits // 300) * (1 + (Tally.terms - before) // 8)
        return score

    def _descend(self, start: Position) -> Position | None:
        relative, most = self._random.random() < 0.75, Tally.terms + _MAX_TERMS

        def score(position: Position) -> Score:
            return self._score(position, relative) if Tally.terms < most else (LOST, LOST)

        descent = Descent(score, start, self._random)
        descent.run(rounds=self._random.choice([2, 4, 7]), refinements=10)
        if descent.best < (HOLDS, -5) or HOLDS < descent.best[0] < -3:  # Near the goal, or near a given equation.
            descent.run(rounds=2, refinements=45)
        if descent.best <= ARRIVED:
            return self._moderated(descent.position)
        near = (self._closed and descent.best < (HOLDS, _NEARLY)) or HOLDS < descent.best[0] < _NEARLY
        return descent.position if near else None

    def _moderated(self, position: Position) -> Position:
        """A position that also meets the goal, with offsets nearer to 1 if possible. All shrink together."""
        size = max(decades(coordinate.offset) for coordinate in position)
        for smaller in (limit for limit in (1, 3, 6, 15, 100, 800) if 2 * limit < size and self._goal is not TRUE):
            start = tuple(moved(c, _raised(c.offset, smaller / size)) if decades(c.offset) else c for c in position)
            descent = Descent(lambda position: self._score(position, True), start, self._random)
            descent.run(rounds=2, refinements=12)
            if descent.best <= ARRIVED:
                return descent.position
        return position


def _raised(offset: Real, exponent: float) -> arb:
    return (enclosure(offset).sgn() * abs(enclosure(offset)) ** exponent).mid()
