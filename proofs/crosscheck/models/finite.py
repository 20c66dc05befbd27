"""What the models with finitely many outcomes share. Their definitions are unfolded, and summed over every outcome."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from itertools import product
from math import prod
from typing import Any

from proofs.crosscheck.instances import Model, Space, primitive, value_at, within
from proofs.crosscheck.rewards import Measure, UninterpretedError
from proofs.crosscheck.unknowns import Unknowns, is_history, taken_apart
from proofs.kernel.sorts import INT, OUTCOME, REAL, Sort
from proofs.kernel.terms import FORALL, Lambda, Term, Var, expanded
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import EXPECTATION, INTEGRABLE
from proofs.language.evaluation import EvaluationError, Evaluator, UndecidedError, Value
from proofs.language.structure import arguments, head_of, opened, ranged

SEQUENCE = REAL.of(INT)
OF_STEPS = "Supermartingale", "FairSteps", "Fresh", "SubgaussianSteps"
Samples = Mapping[Sort, Sequence[Any]]
Law = dict[Fraction, Fraction]  # The chance of each value.


@dataclass(frozen=True)
class Finite(Model):
    """Its histories are 0 before time 0, and are known up to the `horizon`.

    Of a sequence, its functions see only which of those entries are positive.

    With `samples`, a quantifier over infinitely many values runs over those of its sort instead. The model then
    vouches for nothing, and "true" is only evidence, so no conjecture is tried on it.
    """

    horizon: int
    samples: Samples = field(default_factory=dict, kw_only=True)

    max_terms = 200_000

    @staticmethod
    def only_exact(space: Space) -> bool:
        return True

    @abstractmethod
    def _outcomes(self) -> Iterable[tuple[Any, Fraction]]:
        """Each with its chance."""

    @cached_property
    def _possible(self) -> list[tuple[Any, Fraction]]:
        return [(outcome, chance) for outcome, chance in self._outcomes() if chance]

    @cached_property
    def _chances(self) -> list[Fraction]:
        return [chance for _, chance in self._possible]

    def _random(self, function: Callable[..., Value]) -> Callable[..., Value]:
        """A function of an outcome and some indices, as the evaluator calls it: with the outcome's number last."""
        at = cache(lambda place, *indices: function(self._possible[place][0], *indices))
        return lambda *args: at(int(args[-1]), *args[:-1])

    def supply(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        head, args, name = head_of(term), arguments(term), primitive(term)
        if head is EXPECTATION:
            return reduce(balls.add, map(balls.multiply, self._chances, self._everywhere(args[0], evaluator)))
        if head is INTEGRABLE:
            return True
        if head is FORALL:
            return self._for_all(term, evaluator)
        if name == "Known":
            pasts = self._past(args[0], evaluator.integer(args[2]), evaluator)
            return is_decided(pasts, self._everywhere(args[1], evaluator))
        if name == "Causal":
            sequences, time = self._sequences(args[0]), evaluator.integer(args[1])
            values = (value_at(evaluator, args[0], partial(entry, bits)) for bits in sequences)
            return is_decided([bits[: max(0, time + 1)] for bits in sequences], values)
        return self._vouch(term, evaluator) if name and not self.samples else None

    def _vouch(self, term: Term, evaluator: Evaluator) -> bool | None:
        """The truth of a definition whose quantifiers are not linear conditions. None leaves it to be unfolded."""
        if primitive(term) != "DivergenceAtMost":
            return None
        *variables, bound = arguments(term)
        first, second = (self._law(self._everywhere(each, evaluator), self._chances) for each in variables)
        return first.keys() <= second.keys() and at_most(divergence(first, second), evaluator.number(bound))

    def _everywhere(self, variable: Term, evaluator: Evaluator, *indices: int) -> list[Real]:
        return [value_at(evaluator, variable, *indices, outcome) for outcome in range(len(self._chances))]

    @staticmethod
    def _law(values: Iterable[Real], chances: Sequence[Fraction]) -> Law:
        law, whole = defaultdict[Fraction, Fraction](Fraction), sum(chances)
        for value, chance in zip(values, chances, strict=True):
            if not isinstance(value, Fraction):
                raise EvaluationError("irrational values cannot be told to be equal")
            law[value] += chance / whole
        return law

    def _past(self, history: Term, time: int, evaluator: Evaluator) -> list[Hashable]:
        if not (self.samples or is_history(history, evaluator)):
            raise UninterpretedError(history)
        seen = [self._everywhere(history, evaluator, each) for each in range(time + 1)]
        if not all(isinstance(value, Fraction) for values in seen for value in values):
            raise UninterpretedError(history)
        return [tuple(values[outcome] for values in seen) for outcome in range(len(self._chances))]

    def _sequences(self, function: Term) -> list[tuple[int, ...]]:
        """All that there are, as far as a function can tell that only hands its sequence to those of the model."""
        if not (self.samples or _only_passes(*opened(function))):
            raise UninterpretedError(function)
        return [*product((0, 1), repeat=self.horizon + 1)]

    def _for_all(self, formula: Term, evaluator: Evaluator) -> bool | None:
        [predicate] = arguments(formula)
        variable, body = opened(predicate)
        cases: Iterable[Any]
        if variable.sort == OUTCOME:
            cases = range(len(self._chances))
        elif variable.sort == SEQUENCE:
            cases = (partial(entry, bits) for bits in self._sequences(predicate))
        elif ranged(variable, body):
            return None
        elif not (cases := self.samples.get(variable.sort, ())):
            return self._for_all_functions(formula, evaluator) if variable.sort.domain else None
        return _all(evaluator.at(predicate, case)[0].truth(body) for case in cases)

    def _for_all_functions(self, formula: Term, evaluator: Evaluator) -> bool | None:
        variables, body = taken_apart(formula)
        if not all(variable.sort.result.fits(REAL) for variable in variables):
            return None
        numbers = [variable for variable in variables if variable.sort in self.samples]
        functions = [variable for variable in variables if variable not in numbers]
        cases = (dict(zip(numbers, case, strict=True)) for case in product(*(self.samples[x.sort] for x in numbers)))
        unknowns = (Unknowns(functions, body, within(evaluator, case), self._chances, self._past) for case in cases)
        return _all(each.truth() for each in unknowns)


def flips(chances: Sequence[Fraction]) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Each way for independent coins to fall, with its chance."""
    for faces in product((0, 1), repeat=len(chances)):
        yield faces, prod((p if face else 1 - p for p, face in zip(chances, faces, strict=True)), start=Fraction(1))


def entry(history: Sequence[Any], time: int) -> Any:
    if time >= len(history):
        raise EvaluationError(f"nothing is known of time {time}")
    return history[time] if time >= 0 else 0


def counting_from_one(values: Sequence[Any], index: int) -> Any:
    if not 1 <= index <= len(values):
        raise EvaluationError(f"there is no number {index}")
    return values[index - 1]


def horizon_of(space: Space, evaluator: Evaluator, most: int) -> int:
    """How many rounds a statement speaks of."""
    timed = space.mention(*OF_STEPS, "NonAnticipating", "Plays", "IsRule")
    horizons = [*timed[-1:], *(variable for variable in space.of_sort(INT) if variable.name == "n")]
    horizon = evaluator.integer(horizons[0]) if horizons else most
    if not 0 <= horizon <= most:
        raise EvaluationError("there are too many outcomes")
    return horizon


def divergence(first: Law, second: Law) -> Real:
    """Kullback and Leibler's. The second law must give a chance to each value of the first."""
    unlike = ((p, second[value]) for value, p in first.items() if p != second[value])
    nothing: Real = Fraction(0)
    return reduce(balls.add, (balls.multiply(p, balls.enclosure(p / q).log()) for p, q in unlike), nothing)


def at_most(small: Real, large: Real) -> bool:
    signs = balls.signs(balls.subtract(small, large))
    if 1 in signs and len(signs) > 1:
        raise UndecidedError("two numbers are too close to call")
    return 1 not in signs


def _all(answers: Iterable[bool | None]) -> bool | None:
    verdict: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        verdict = verdict and answer
    return verdict


def is_decided(causes: Iterable[Hashable], values: Iterable[Real]) -> bool:
    """Whether equal causes give equal values."""
    first: dict[Hashable, Real] = {}
    pairs = ((first.setdefault(cause, value), value) for cause, value in zip(causes, values, strict=True))
    return all(one is other or (at_most(one, other) and at_most(other, one)) for one, other in pairs)


def _only_passes(sequence: Var, term: Term) -> bool:
    """Whether the sequence occurs only whole, as an argument of function variables."""
    if sequence not in term.free:
        return True
    if isinstance(term, Lambda):
        return _only_passes(sequence, opened(term)[1])
    others = (arg for arg in arguments(term) if not (isinstance(head_of(term), Var) and arg is expanded(sequence)))
    return head_of(term) is not sequence and all(_only_passes(sequence, arg) for arg in others)
