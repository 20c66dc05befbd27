"""Walking downhill by searches along lines, on a logarithmic scale. It needs no derivatives and tolerates jumps."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random

from flint import arb

from etc_sim.support.balls import working_bits
from proofs.claims.search.fast_balls import HOLDS, TOUCHES
from proofs.claims.search.space import Position, moved
from proofs.kernel.sorts import INT
from proofs.language.balls import enclosure

Score = tuple[float, float]  # As Space.measure gives it.
ARRIVED: Score = (HOLDS, TOUCHES)

_GOLDEN = 0.381966


class Descent:
    def __init__(self, score: Callable[[Position], Score], start: Position, random: Random) -> None:
        self._score, self._random = score, random
        self.position, self.best = start, score(start)

    def run(self, rounds: int, refinements: int) -> None:
        """Each round searches along every coordinate, then along the way that it came, then across."""
        count = len(self.position)
        for done in range(rounds):
            start, before = self.position, self.best
            # Early strides are short, or one coordinate would run to a limit where the sides meet before others move.
            reach = 1.5 * 3**done
            for index in self._random.sample(range(count), count):
                self._step(index)
                self._search([float(i == index) for i in range(count)], reach, refinements)
            if count > 1:
                way = [_log_ratio(new.offset, old.offset) for new, old in zip(self.position, start, strict=True)]
                self._search(way, 8, refinements)
                self._search([self._random.choice([-2, -1, 0, 1, 2]) for _ in start], reach, refinements)
            if self.best <= ARRIVED or self.best == before:
                return

    def _visit(self, position: Position) -> Score:
        score = self._score(position)
        if score < self.best:
            self.position, self.best = position, score
        return score

    def _step(self, index: int) -> None:
        """The moves that no change of scale makes: to a neighbouring integer, across the anchor, or off it."""
        position, coordinate = self.position, self.position[index]
        offset = coordinate.offset
        if coordinate.variable.sort == INT:
            offsets = [offset + step for step in (-1, 1, -2, 2)]
        elif offset == 0:
            offsets = [Fraction(sign, size) for sign in (1, -1) for size in (10, 10**4)]
        else:
            offsets = [-offset]
        for new in offsets:
            if self.best > ARRIVED:
                self._visit((*position[:index], moved(coordinate, new), *position[index + 1 :]))

    def _search(self, direction: Sequence[float], reach: float, refinements: int) -> None:
        """Bracket a dip by doubling the stride, then narrow it by golden sections."""
        start = self.position
        if self.best <= ARRIVED or not any(rate and c.offset != 0 for rate, c in zip(direction, start, strict=True)):
            return

        def at(time: float) -> Score:
            with working_bits(80):
                position = tuple(
                    moved(c, (enclosure(c.offset) * arb(rate * time).exp()).mid()) if rate else c
                    for rate, c in zip(direction, start, strict=True)
                )
            return self._visit(position)

        stride = self._random.uniform(0.1, 0.4)
        low, middle, high, lowest = -stride, 0.0, stride, self.best
        for side in (1, -1):
            while (score := at(high if side > 0 else low)) < lowest:
                lowest = score
                if side > 0:
                    low, middle, high = middle, high, 3 * high
                else:
                    low, middle, high = 3 * low, low, middle
                if abs(middle) > reach or lowest <= ARRIVED:
                    return
            if middle:
                break
        for _ in range(refinements):
            probe = middle + _GOLDEN * (high - middle if high - middle > middle - low else low - middle)
            if (score := at(probe)) < lowest:
                low, high = (middle, high) if probe > middle else (low, middle)
                middle, lowest = probe, score
            else:
                low, high = (low, probe) if probe > middle else (probe, high)
            if lowest <= ARRIVED:
                return


def _log_ratio(new: Fraction | arb, old: Fraction | arb) -> float:
    ratio = enclosure(new) / enclosure(old)
    return float(ratio.log()) if ratio > 0 else 0
