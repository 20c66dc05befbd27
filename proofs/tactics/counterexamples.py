"""Small cases in which a failed step is false. They explain the failure, and cut the search short.

A family is a table that is filled in as it is read, and chance is one toss of a fair coin.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, reduce
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

from etc_sim.support.balls import working_bits
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL
from proofs.kernel.terms import EQ, FORALL, Lambda, Number, Term, Var
from proofs.language import balls
from proofs.language.constants import EXPECTATION, INTEGRABLE
from proofs.language.evaluation import EvaluationError, Evaluator
from proofs.language.names import OMEGA
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, is_defined, opened, ranged, rank, unfolded, variables
from proofs.prover.numeric.floats import unknowns
from proofs.prover.numeric.sampling import sample
from proofs.tactics.clauses import is_structured
from proofs.tactics.scope import Scope

DRAWS, PRECISION, MAX_TERMS = 100, 128, 30
_PLAIN = [Fraction(value) for value in ("1", "2", "0", "3", "10", "-1", "1/2", "1/10")]  # The plainest come first.
_WIDE = [*_PLAIN, *map(Fraction, ("4", "100", "1000", "1000000", "-2", "-10", "3/2", "9/10", "1/100", "1/1000"))]
_SMALL = [value for value in _PLAIN if value < 10]
_PALETTES: list[list[Any]] = [[1, 0], [1, 2], [1, -1], [1], [0], [1, 0, 2, 3, -1], [Fraction(1, 2), 0], [-1, 0]]
_SIDES = ("heads", "tails")

Point = dict[Var, Any]


class Counterexample(NamedTuple):
    values: str
    untested: list[Term]  # The hypotheses that no small case decides, and that may rule out these numbers.


def counterexample(goal: Term, scope: Scope) -> Counterexample | None:
    """A case in which the goal fails, although the hypotheses hold."""
    known = [*(fact.claim for fact in scope.opened.facts if _is_about_numbers(fact.claim)), *_hypotheses(scope)]
    untested = [claim for claim in known if not _is_finite(claim)]
    tested = [claim for claim in dict.fromkeys(known) if claim not in untested]
    tied = [goal, *(claim for claim in tested if not is_structured(claim) and claim.free & goal.free)]
    if any(not variable.sort.fits(REAL) for variable in set(variables(tied)) & set(variables(untested))):
        return None
    free = variables([goal, *tested])
    points = chain(_draws(free, _SMALL, 3), _draws(free, _PLAIN), _draws(free, _WIDE, 2), _sampled(goal, tested))
    for point in points:
        if _refutes(point, goal, tested):
            values = ", ".join(part for variable in variables([goal]) for part in _shown(variable, point))
            return Counterexample(values, [claim for claim in untested if claim.free.intersection(variables(tied))])
    return None


def is_plainly_false(goal: Term, scope: Scope) -> bool:
    """Whether a short look finds small numbers at which the goal fails, where nothing but numbers is in play."""
    known = _hypotheses(scope)
    is_plain = all(map(_is_about_numbers, [goal, *known]))
    return is_plain and any(_refutes(point, goal, known) for point in _draws(variables([goal, *known]), _PLAIN))


def _hypotheses(scope: Scope) -> list[Term]:
    """Lemmas are hypotheses too until they are proved, but have no free variables."""
    return sorted((claim for claim in scope.hypotheses if claim.free or head_of(claim) is not FORALL), key=rank)


def _is_about_numbers(formula: Term) -> bool:
    return all(variable.sort.fits(REAL) for variable in formula.free) and _is_finite(formula)


@cache
def _is_finite(term: Term) -> bool:
    """Whether each of its quantifiers is over the outcomes, or over a range of integers."""
    if head_of(term) is FORALL:
        variable, body = opened(arguments(term)[0])
        return (variable.sort == OUTCOME or ranged(variable, body) is not None) and _is_finite(body)
    if isinstance(term, Lambda):
        return _is_finite(opened(term)[1])
    return all(map(_is_finite, [unfolded(term)] if is_defined(term) else arguments(term)))


@dataclass
class _Table:
    chance: Random
    palette: Sequence[Any]
    entries: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    def __call__(self, *place: Any) -> Any:
        if not all(isinstance(part, int | Fraction) for part in place):
            raise EvaluationError("a table has no entry at an irrational place")
        return self.entries.setdefault(place, self.chance.choice(self.palette))


def _draws(free: Sequence[Var], reals: Sequence[Fraction], rounds: int = 1) -> Iterator[Point]:
    chance, numbers = Random(0), [variable for variable in free if variable.sort.fits(REAL)]
    choices = {REAL: reals, INT: [value for value in reals if value.denominator == 1]}
    rows = [tuple(chance.choice(choices[variable.sort]) for variable in numbers) for _ in range(DRAWS * rounds)]
    for row in sorted(set(rows) if numbers == free else rows, key=lambda row: (sum(map(reals.index, row)), row)):
        point: Point = dict(zip(numbers, row, strict=True))
        for variable in (variable for variable in free if variable not in point):
            palettes = [p for p in _PALETTES if variable.sort.result == REAL or all(value % 1 == 0 for value in p)]
            table = _Table(chance, [True, False] if variable.sort.result == BOOL else chance.choice(palettes))
            point[variable] = table if variable.sort.domain else 0 if variable.sort == OUTCOME else table()
        yield point


def _sampled(goal: Term, known: Sequence[Term]) -> Iterator[Point]:
    """Where floats find that it fails, rounded."""
    numeric = [claim for claim in known if all(isinstance(unknown, Var) for unknown in unknowns([claim]))]
    free = variables([goal, *numeric])
    if _is_about_numbers(goal) and set(unknowns([goal, *numeric])) == set(free):
        points = sample(numeric, [goal], {})
        failing = points.only(points.fails(goal))
        for digits in (2, 4, 12):
            for row in islice(zip(*(failing.value(variable).middle for variable in free), strict=True), 5):
                rounded = {variable: Fraction(f"{value:.{digits}g}") for variable, value in zip(free, row, strict=True)}
                yield from islice((point | rounded for point in _draws(variables(known), _SMALL)), 3)


def _refutes(point: Point, goal: Term, known: Sequence[Term]) -> bool:
    """A variable that an equation determines first takes its value from that."""
    with suppress(EvaluationError), working_bits(PRECISION):
        for sides in (arguments(claim) for claim in known if head_of(claim) is EQ):
            for variable, value in [pair for pair in (sides, sides[::-1]) if isinstance(pair[0], Var)][:1]:
                if isinstance(variable, Var) and isinstance(exact := _Toss(point).number(value), Fraction):
                    point[variable] = exact
        case = _Toss(point)
        return case.truth(goal) is False and all(map(case.truth, known))
    return False


class _Toss(Evaluator):
    def _compute(self, term: Term) -> Any:
        head, args = head_of(term), arguments(term)
        if head not in (EXPECTATION, INTEGRABLE, FORALL) or args[0].sort.domain != (OUTCOME,):
            return super()._compute(term)
        values = [case._evaluate(body) for case, body in self._each(args[0], 0, 1)]
        if head is EXPECTATION:
            return balls.multiply(Fraction(1, 2), reduce(balls.add, values))
        return True if head is INTEGRABLE else False if False in values else None if None in values else True

    def _each(self, function: Term, low: int, high: int) -> Iterator[tuple[Evaluator, Term]]:
        if high - low >= MAX_TERMS:
            raise EvaluationError("this case is not small")
        return super()._each(function, low, high)


def _shown(variable: Var, point: Point) -> Iterator[str]:
    if variable.sort == OUTCOME:
        yield "on heads" if variable is OMEGA else f"{text(variable)} = heads"
    elif not isinstance(table := point[variable], _Table):
        yield f"{text(variable)} = {_value(table)}"
    else:
        is_random, name = variable.sort.domain[-1] == OUTCOME, text(Var(variable.name))
        rows: dict[str, dict[str, str]] = {}
        for place, value in sorted(table.entries.items()):
            indices, side = (place[:-1], f" on {_SIDES[int(place[-1])]}") if is_random else (place, "")
            rows.setdefault(f"{name}({', '.join(map(str, indices))})" if indices else name, {})[side] = _value(value)
        for entry, values in rows.items():
            is_constant = len(values) > len(set(values.values()))
            shown = {*values.values()} if is_constant else [value + side for side, value in values.items()]
            yield f"{entry} = {' and '.join(shown)}"


def _value(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else text(Number(value))
