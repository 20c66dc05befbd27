"""The only way to `refuted` and `undefined`: an exact point at which each condition certainly holds."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from flint import arb

from etc_sim.support.balls import working_bits
from proofs.claims.search.proving import Prover
from proofs.claims.search.rounding import Point, completed, simplest, total_length
from proofs.claims.trusted.conditions import Target
from proofs.kernel.sorts import REAL
from proofs.kernel.terms import EQ, IF, LT, Number, Term, Var, substitute
from proofs.language.balls import enclosure
from proofs.language.constants import CEILING, FLOOR, minus
from proofs.language.domains import guards
from proofs.language.evaluation import MAX_PRECISION, EvaluationError, Value, truth
from proofs.language.structure import arguments, head_of, subterms
from proofs.prover import ELEMENTARY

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
        return simplest(point, lambda trial: self._undecided(trial) == [])

    def settle_doubts(self, deadline: float) -> Point | None:
        """Ask the kernel about the simplest doubtful point: only a proof shows that irrational sides are equal."""
        if not self._doubtful or len(self._proofs) >= _MAX_PROOFS:
            return None
        point = min(self._doubtful, key=total_length)
        self._doubtful.clear()
        point = simplest(point, lambda trial: self._undecided(trial) is not None)
        undecided, full = self._undecided(point, MAX_PRECISION), completed(point, self._fixed)
        if undecided is None or (goals := tuple(substitute(term, full) for term in undecided)) in self._proofs:
            return None
        self._proofs.add(goals)
        return point if all(Prover([]).proves(goal, ELEMENTARY, deadline) for goal in goals) else None

    def crosses(self, points: Iterable[Point]) -> bool:
        """Whether a root near one of the points meets the conditions. It has no exact value, so is no witness."""
        for point in points:
            full = {**point, **self._fixed}
            for equation in (condition for condition in self._conditions if head_of(condition) is EQ):
                others = [condition for condition in self._conditions if condition is not equation]
                if any(_has_root(equation, others, full, variable) for variable in point):
                    return True
        return False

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


def _has_root(equation: Term, others: Sequence[Term], point: Point, variable: Var) -> bool:
    """The intermediate value theorem, on a short interval of one variable throughout which the others hold."""
    middle, gap = point[variable], minus(*arguments(equation))
    jumps = any(head_of(part) in (FLOOR, CEILING, IF) for part in subterms([gap, *point.values()]))
    if jumps or variable.sort != REAL or not isinstance(middle, Number):
        return False
    ends = [middle.value * (1 + Fraction(sign, 10**4)) for sign in (-1, 1)]
    with working_bits(128):
        throughout: dict[Var, Value] = {**point, variable: arb.union(*map(enclosure, ends))}
    try:
        if not all(truth(term, throughout, precision=256) for term in (*others, *(g.condition for g in guards(gap)))):
            return False
        below, above = ([truth(sign, {**point, variable: end}) for end in ends] for sign in (LT(gap, 0), LT(0, gap)))
    except EvaluationError:
        return False
    return bool((below[0] and above[1]) or (above[0] and below[1]))
