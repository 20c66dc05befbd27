"""The points that satisfy the givens, in coordinates that suit them.

Each variable is an anchor, which may depend on earlier variables, plus an offset. So a point can sit on an edge of
the givens, or a tiny way from it, and stay there while the other variables move.
"""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from flint import arb

from etc_sim.support.balls import working_bits
from proofs.claims.search import critical_points
from proofs.claims.search.fast_balls import HOLDS, LOST, TOUCHES, Distance, distance, estimate
from proofs.claims.search.targets import normal_form
from proofs.kernel.sorts import INT
from proofs.kernel.terms import EQ, Number, Term, Var, substitute
from proofs.language.balls import Real, enclosure
from proofs.language.structure import head_of

ORIGIN = Number(0)

_SIMPLE = [Fraction(text) for text in ("1", "1", "1", "2", "2", "1/2", "1/2", "3", "4", "10", "1/4", "1/3", "1/10")]
# How far from 1 an offset may be, in powers of ten.
_DECADES = (0.5, 1, 1, 1, 2, 2, 3, 3, 6, 6, 12, 40, 300, 30_000, 10**7)
_TRIES = 12  # To place one variable within the givens.


class Coordinate(NamedTuple):
    variable: Var
    anchor: Term
    offset: Real


Position = tuple[Coordinate, ...]


def decades(size: Real) -> float:
    """How many powers of ten lie between a number and 1."""
    if isinstance(size, Fraction) or size.is_zero():
        return 0
    return abs(float(abs(size).log())) / 2.3


def precision(position: Position) -> int:
    """Enough bits to see the fourth power of each offset beside 1, within reason."""
    return 128 + int(14 * min(150, max((decades(coordinate.offset) for coordinate in position), default=0)))


def values_at(position: Position) -> dict[Var, arb]:
    values: dict[Var, arb] = {}
    for coordinate in position:
        values[coordinate.variable] = _value(coordinate, values)
    return values


def _value(coordinate: Coordinate, earlier: dict[Var, arb]) -> arb:
    offset = enclosure(coordinate.offset)
    return offset if coordinate.anchor is ORIGIN else estimate(coordinate.anchor)(earlier) + offset


class Space:
    def __init__(self, variables: Sequence[Var], premises: Sequence[Term], claim: Term) -> None:
        self.fixed, remaining = critical_points.definitions(premises)
        self.variables = [variable for variable in variables if variable not in self.fixed]
        self.constraints = [normal_form(premise) for premise in remaining]
        formulas = [substitute(claim, self.fixed), *remaining]
        self._edges = {v: critical_points.edges(remaining, v) for v in self.variables}
        others = {v: [w for w in self.variables if w.sort.fits(v.sort) and w is not v] for v in self.variables}
        self._turns = {v: critical_points.turning_points(formulas, v) + others[v] for v in self.variables}
        self._aims: dict[tuple[Term, Var], list[Term]] = {}

    def reduced(self, formula: Term) -> Term:
        """A formula in normal form, without the variables that equations fix."""
        return normal_form(substitute(formula, self.fixed))

    def measure(self, position: Position, goal: Distance, extra_bits: int) -> tuple[float, float]:
        """The distance from the givens, and then from the goal."""
        with working_bits(precision(position) + extra_bits):
            values = values_at(position)
            worst = max((distance(constraint)(values) for constraint in self.constraints), default=HOLDS)
            return (worst, LOST) if worst > TOUCHES else (HOLDS, goal(values))

    def sample(self, random: Random, goal: Term) -> Position:
        """A random position that satisfies the givens, as a rule."""
        scale = random.choice([None, None, *_DECADES]) if random.random() < 0.7 else 0
        values: dict[Var, arb] = {}
        position = []
        with working_bits(192):
            for variable in random.sample(self.variables, len(self.variables)):
                placed = {variable, *values}
                checks = [distance(c) for c in self.constraints if variable in c.free and c.free <= placed]
                if (goal, variable) not in self._aims:
                    self._aims[goal, variable] = critical_points.edges([goal], variable) + self._turns[variable]
                edges, turns = (
                    [anchor for anchor in anchors if anchor.free <= placed]
                    for anchors in (self._edges[variable], self._aims[goal, variable])
                )
                if head_of(goal) is EQ:  # No sample meets an equation by chance.
                    edges += [root for root in critical_points.edges([goal], variable) if root.free <= placed]
                for _ in range(_TRIES):
                    coordinate = _draw(random, variable, edges, turns, values, scale)
                    values[variable] = _value(coordinate, values)
                    if values[variable].is_finite() and all(check(values) <= TOUCHES for check in checks):
                        break
                position.append(coordinate)
        return tuple(position)


def _draw(
    random: Random, variable: Var, edges: list[Term], turns: list[Term], earlier: dict[Var, arb], scale: float | None
) -> Coordinate:
    """A coordinate whose offset is a simple number if `scale` is 0, and of any scale if it is None."""
    anchor = random.choice(random.choice([edges, edges, turns, []]) or [ORIGIN])
    if random.random() < (0.4 if scale == 0 else 0.12):
        return Coordinate(variable, anchor, Fraction(0))
    offset: Real
    if scale == 0:
        offset = random.choice(_SIMPLE)
    else:
        spread = scale if scale and random.random() < 0.7 else random.choice(_DECADES)
        offset = (arb(10) ** random.uniform(0 if variable.sort == INT else -spread, spread)).mid()
    offset *= random.choice([1, -1])
    if random.random() < 0.35 and (others := [edge for edge in (*edges, ORIGIN) if edge is not anchor]):
        # Part of the way to another edge.
        width = estimate(random.choice(others))(earlier) - estimate(anchor)(earlier)
        if width.is_finite():
            offset = (width * (0.5 if scale == 0 else random.random())).mid()
    return moved(Coordinate(variable, anchor, offset), offset)


def moved(coordinate: Coordinate, offset: Real) -> Coordinate:
    """The coordinate at another offset, which is rounded if the variable is an integer."""
    if coordinate.variable.sort == INT:
        offset = Fraction(round(offset)) if isinstance(offset, Fraction) else (offset + 0.5).mid().floor().mid()
    return Coordinate(coordinate.variable, coordinate.anchor, offset)
