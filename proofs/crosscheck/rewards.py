"""Independent Gaussian or Bernoulli rewards: the means and tail probabilities of their weighted sums."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple, cast

from flint import arb

from etc_sim.model.bandit import Bandit
from etc_sim.simulation.tails import MeanTail, Misorder
from proofs.crosscheck.measurements import Measurement, Moment, Tail, generating_function
from proofs.kernel.terms import ABS, ADD, LE, LT, MUL, NOT, Term, Var
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import SUM
from proofs.language.evaluation import EvaluationError, Evaluator
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, is_defined, operands, unfolded

Measure = Callable[[Measurement], arb]
NO_OUTCOME = -1  # The value of the outcome's variable while a term is read as a sum of rewards.
MAX_WEIGHTED_TERMS = 12
STANDARD_NORMAL = Bandit.gaussian([0])
_ZERO, _ONE = Fraction(0), Fraction(1)


class UninterpretedError(EvaluationError):
    """An instance gives this term no known value."""

    def __init__(self, term: Term) -> None:
        super().__init__()
        self.term = term

    def __str__(self) -> str:
        return text(self.term)


def magnitude(number: Real) -> Real:
    return cast(Real, abs(number))


class Block(NamedTuple):
    """The sum of `size` successive rewards of an arm, which is counted from 0."""

    arm: int
    first: int
    size: int


@dataclass(frozen=True)
class Affine:
    constant: Real
    weights: Mapping[Block, Real] = field(default_factory=dict)

    def __add__(self, other: Affine) -> Affine:
        weights = dict(self.weights)
        for block, weight in other.weights.items():
            weights[block] = balls.add(weights.get(block, _ZERO), weight)
        return Affine(balls.add(self.constant, other.constant), weights).times(_ONE)

    def __sub__(self, other: Affine) -> Affine:
        return self + other.times(-_ONE)

    def times(self, factor: Real) -> Affine:
        scaled = {block: balls.multiply(factor, weight) for block, weight in self.weights.items()}
        weights = {block: weight for block, weight in scaled.items() if balls.signs(weight) != {0}}
        return Affine(balls.multiply(factor, self.constant), weights)


@dataclass(frozen=True)
class Rewards:
    """`table` is R(i, j), X(j) or X. Its entries are `offset` + `scale` × independent rewards of the bandit."""

    bandit: Bandit
    table: Var
    offset: Fraction = _ZERO
    scale: Fraction = _ONE


class Reading:
    """The body of a random variable, read as a function of the rewards."""

    def __init__(self, rewards: Rewards, measure: Measure, function: Term, evaluator: Evaluator) -> None:
        self._rewards, self._bandit, self._measure = rewards, rewards.bandit, measure
        self._evaluator, self.body = evaluator.at(function, NO_OUTCOME)
        self._outcome = self.body.free - function.free

    def is_random(self, term: Term) -> bool:
        return not self._outcome.isdisjoint(term.free)

    def affine(self, term: Term) -> Affine:
        head, args = head_of(term), arguments(term)
        if not self.is_random(term):
            return Affine(self._evaluator.number(term))
        if head is ADD:
            return self.affine(args[0]) + self.affine(args[1])
        if head is MUL and not all(map(self.is_random, args)):
            factor, other = sorted(args, key=self.is_random)
            return self.affine(other).times(self._evaluator.number(factor))
        if head is self._rewards.table:
            return self._block(term, self._index(args[-2]) if len(args) > 1 else 1, 1)
        if head is SUM:
            return self._sum(term)
        if is_defined(term):
            return self.affine(unfolded(term))
        raise UninterpretedError(term)

    def _index(self, term: Term) -> int:
        if self.is_random(term) or (index := self._evaluator.integer(term)) < 1:
            raise UninterpretedError(term)
        return index

    def _block(self, cell: Term, first: int, size: int) -> Affine:
        arm = self._index(arguments(cell)[0]) - 1 if len(arguments(cell)) == 3 else 0
        if arm >= self._bandit.k:
            raise UninterpretedError(cell)
        return Affine(size * self._rewards.offset, {Block(arm, first, size): self._rewards.scale})

    def _sum(self, term: Term) -> Affine:
        count, function = arguments(term)
        size, (_, body) = self._index(count), self._evaluator.at(function, 1)
        index, total = body.free - function.free, Affine(_ZERO)
        for part in operands(body, ADD):
            args = arguments(part)
            if index.isdisjoint(part.free):
                total += self.affine(part).times(Fraction(size))
            elif head_of(part) is self._rewards.table and args[-2] in index and self._outcome == {args[-1]}:
                if not all(index.isdisjoint(arm.free) for arm in args[:-2]):
                    raise UninterpretedError(term)
                total += self._block(part, 1, size)
            elif size <= MAX_WEIGHTED_TERMS:
                for each in range(1, size + 1):
                    scope = copy(self)
                    scope._evaluator = self._evaluator.at(function, each)[0]
                    total += scope.affine(part)
            else:
                raise UninterpretedError(term)
        return total

    def mean(self, form: Affine) -> Real:
        parts = (balls.multiply(w, block.size * self._bandit.means[block.arm]) for block, w in form.weights.items())
        return reduce(balls.add, parts, form.constant)

    def variance_proxy(self, form: Affine) -> Real:
        """A σ² for which the form, less its mean, is σ-subgaussian. For Gaussian rewards it is the variance."""
        self._check_independent(form)
        noise = self._bandit.sigma**2
        parts = (balls.multiply(balls.multiply(w, w), block.size * noise) for block, w in form.weights.items())
        nothing: Real = _ZERO
        return reduce(balls.add, parts, nothing)

    def moment(self, form: Affine) -> Real:
        """E exp(form)."""
        self._check_independent(form)
        product: Real = balls.enclosure(form.constant).exp()
        for block, rate in form.weights.items():
            of = self._alone(block.arm), block.size
            factor = generating_function(*of, rate) if isinstance(rate, arb) else self._measure(Moment(*of, rate))
            product = balls.multiply(product, factor)
        return product

    def _check_independent(self, form: Affine) -> None:
        if any(a.arm == b.arm and a.first + a.size > b.first for a, b in pairwise(sorted(form.weights))):
            raise UninterpretedError(self.body)

    def _alone(self, *arms: int) -> Bandit:
        return replace(self._bandit, means=tuple(self._bandit.means[arm] for arm in arms))

    def probability(self, event: Term) -> Real:
        if head_of(event) is NOT:
            return balls.subtract(_ONE, self.probability(arguments(event)[0]))
        if head_of(event) not in (LE, LT):
            raise UninterpretedError(event)
        (small, large), strict = arguments(event), head_of(event) is LT
        if head_of(large) is ABS and not self.is_random(small):
            return self._outside(self.affine(arguments(large)[0]), self.affine(small), strict)
        if head_of(small) is ABS and not self.is_random(large):
            return balls.subtract(_ONE, self._outside(self.affine(arguments(small)[0]), self.affine(large), not strict))
        return self._positive(self.affine(large) - self.affine(small), strict)

    def _outside(self, form: Affine, radius: Affine, strict: bool) -> Real:
        """P(|form| ≥ radius), or with > if `strict`."""
        sign = self._sign(radius.constant)
        if sign < 0 or (sign == 0 and not strict):
            return _ONE
        return balls.add(self._positive(form - radius, strict), self._positive(form.times(-_ONE) - radius, strict))

    def _sign(self, number: Real) -> int:
        if len(signs := balls.signs(number)) > 1:
            raise UninterpretedError(self.body)
        return signs.pop()

    def _positive(self, form: Affine, strict: bool) -> Real:
        """P(form ≥ 0), or with > if `strict`."""
        mean, proxy, bandit = self.mean(form), self.variance_proxy(form), self._bandit
        match sorted(form.weights.items(), key=lambda item: self._sign(item[1])):
            case []:
                return Fraction(self._sign(mean) >= strict)
            case [(block, weight)]:
                distance = balls.multiply(-mean, 1 / (magnitude(weight) * block.size))
                return self._tail(self._alone(block.arm), block.size, self._sign(weight) > 0, distance, strict)
            case [(leader, down), (rival, up)] if (
                not strict
                and leader.size == rival.size
                and balls.signs(balls.add(down, up)) == balls.signs(form.constant) == {0}
                and bandit.means[leader.arm] >= bandit.means[rival.arm]
            ):
                return self._measure(Tail(Misorder(self._alone(leader.arm, rival.arm), leader.size, arm=1)))
        if bandit.rewards != "gaussian":
            raise UninterpretedError(self.body)
        return self._tail(STANDARD_NORMAL, 1, True, balls.multiply(-mean, 1 / balls.square_root(proxy)), strict)

    def _tail(self, arm: Bandit, size: int, upper: bool, distance: Real, strict: bool) -> arb:
        """The chance that the mean of `size` rewards strays at least `distance` to one side of the true mean."""
        if isinstance(distance, arb):  # The chance falls as the distance grows, so the ends of the ball enclose it.
            if not 1e-100 < abs(distance) < 1e100:
                raise UninterpretedError(self.body)
            near, far = (Fraction(str(end.fmpq())) for end in (distance.lower(), distance.upper()))
            return self._tail(arm, size, upper, near, strict).union(self._tail(arm, size, upper, far, strict))
        if distance < 0:
            return 1 - self._tail(arm, size, not upper, -distance, not strict)
        if arm.rewards == "bernoulli":
            chance = arm.means[0] if upper else 1 - arm.means[0]
            count = size * (chance + distance)
            distance = Fraction(math.floor(count) + 1 if strict else math.ceil(count), size) - chance
        return self._measure(Tail(MeanTail(arm, size, distance, side="upper" if upper else "lower")))
