"""One variable X, or independent copies X(1), X(2), …: Gaussian, or a coin with two faces."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from typing import Any, Self

from etc_sim.model.bandit import Bandit
from etc_sim.support.display import spelt
from proofs.crosscheck.instances import ROUGHLY, FrugalEvaluator, Space, Wishes, primitive
from proofs.crosscheck.measurements import Maximum
from proofs.crosscheck.models.independent_rewards import RewardModel, noise, rational
from proofs.crosscheck.parameters import BIAS, LAW, Parameter, Setting, choice, shown, size
from proofs.crosscheck.rewards import NO_OUTCOME, STANDARD_NORMAL, Measure, Reading, Rewards, UninterpretedError
from proofs.kernel.sorts import INT, OUTCOME, REAL
from proofs.kernel.terms import EQ, LE, Lambda, Term, Var, expanded
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import EXPECTATION
from proofs.language.evaluation import EvaluationError, Evaluator, Point, Value
from proofs.language.names import OMEGA
from proofs.language.printing import text
from proofs.language.structure import applied, arguments, head_of, subterms

_OF_GIVEN_MEAN = [
    {"law": "bernoulli", "n": n, "mu": Fraction(mean), "x": Fraction(x)}
    for n, mean, levels in [(100, "0.3", ("0.2", "0.4")), (3, "0.5", ("0", "1")), (1000, "0.5", ("0.175", "0.825"))]
    for x in levels
]


@dataclass(frozen=True)
class Progression:
    """A family of numbers, such as the weights c(j) of a sum."""

    first: Fraction
    ratio: Fraction

    @classmethod
    def of(cls, family: Var, setting: Setting) -> Self:
        return cls(*(setting[each] for each in of_family(family)))

    def __call__(self, index: int) -> Fraction:
        if abs(index) > 1000:
            raise EvaluationError("the index is too large")
        return self.first * self.ratio ** (index - 1)

    def __str__(self) -> str:
        return shown(self.first) + f"·({spelt(self.ratio)})^(j − 1)" * (self.ratio != 1)


@cache
def of_family(family: Var) -> tuple[Parameter, Parameter]:
    ratios = {Fraction(1): 2, Fraction(2): 1, Fraction(-3, 2): 1}
    return size(f"{family.name}(1)", signed=True), choice(f"ratio of {family.name}", ratios)


@dataclass(frozen=True)
class Sample(RewardModel):
    """The variable `greatest`, if there is one, is the greatest of X(1), …, X(`count`)."""

    families: Mapping[Var, Progression] = field(default_factory=dict)
    greatest: Term | None = None
    count: int = 0

    @staticmethod
    def settles(space: Space) -> set[Var]:
        table, greatest, families = _roles(space)
        return {*filter(None, (table, greatest)), *families}

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        return [LAW, BIAS, *space.own.values(), *(each for family in _roles(space)[2] for each in of_family(family))]

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        return _OF_GIVEN_MEAN if _given_mean(space, _roles(space)[0]) else ()

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        table, greatest, names = _roles(space)
        families = {name: Progression.of(name, setting) for name in names}
        evaluator = FrugalEvaluator({**point, **families})
        law = _tightest_law(space, table, setting, evaluator)
        if greatest and (count := evaluator.integer(space.hypothesis("IsMaximum")[-1])) >= 1:
            return cls(law, families, expanded(greatest), count)
        return cls(law, families)

    @property
    def values(self) -> Point:
        return self.families

    def _own(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        rewards, name, args = self.rewards, primitive(term), arguments(term)
        if name == "Independent" and args[0] is expanded(rewards.table):
            return True
        if name == "IsMaximum":
            is_ours = args[:2] == (self.greatest, expanded(rewards.table)) and evaluator.integer(args[2]) == self.count
            return is_ours or None
        if head_of(term) is rewards.table and (face := evaluator.integer(args[-1])) != NO_OUTCOME:
            return rewards.offset + rewards.scale * face
        if head_of(term) is rewards.table or name:
            raise UninterpretedError(term)
        return None

    def _expectation(self, measure: Measure, function: Term, evaluator: Evaluator) -> Real:
        if function is not self.greatest:
            return super()._expectation(measure, function, evaluator)
        unscaled = measure(Maximum(self.rewards.bandit, self.count))
        return balls.add(self.rewards.offset, balls.multiply(self.rewards.scale, unscaled))

    def _outcomes(self, function: Term) -> range:
        """The faces of a coin, if chance enters through just one."""
        parts = subterms([applied(function, OMEGA)])
        hidden = any(isinstance(part, Lambda) and OMEGA in part.free for part in parts)
        entries = [head_of(part) for part in parts if OMEGA in arguments(part)]
        if hidden or entries != [self.rewards.table] or self.rewards.bandit.rewards != "bernoulli":
            raise UninterpretedError(function)
        return range(2)

    def _chance(self, measure: Measure, outcome: int) -> Real:
        [heads] = self.rewards.bandit.means
        return heads if outcome else 1 - heads

    def __str__(self) -> str:
        rewards, families = self.rewards, (f"{text(name)}(j) = {terms}" for name, terms in self.families.items())
        tails, heads = spelt(rewards.offset), spelt(rewards.offset + rewards.scale)
        law = f"= {heads} with probability {spelt(rewards.bandit.means[0])}, else {tails}"
        if rewards.bandit.rewards == "gaussian":
            law = f"Gaussian with mean {tails} and σ = {spelt(rewards.scale)}"
        return "; ".join([*families, f"{rewards.table.name}{'(j)' * (len(rewards.table.sort.domain) > 1)} {law}"])


def _roles(space: Space) -> tuple[Any, Var | None, list[Var]]:
    """The variable X, a variable that is said to be the greatest X(j), and the families of numbers beside an X(j)."""
    random = [each for each in space.variables if each.sort in (REAL.of(OUTCOME), REAL.of(INT, OUTCOME))]
    greatest = next((each for each in random if space.hypothesis("IsMaximum")[:1] == (expanded(each),)), None)
    table = next((each for each in random if each is not greatest), None)
    if not table or len(table.sort.domain) == 1:
        return table, None, []
    return table, greatest, [each for each in space.variables if each.sort == REAL.of(INT)]


def _tightest_law(space: Space, table: Var, setting: Setting, evaluator: Evaluator) -> Rewards:
    """A law that makes the hypotheses on its mean, its noise and its range tight."""
    base = STANDARD_NORMAL if setting[LAW] == "gaussian" else Bandit.bernoulli([setting[BIAS]])
    scale = noise(space.hypothesis("Subgaussian"), evaluator) / base.sigma
    rewards = Rewards(base, table, -scale * base.means[0], scale)
    for part in space.in_givens:
        if primitive(part) == "Subgaussian":
            with suppress(EvaluationError):
                reading = Reading(rewards, ROUGHLY, arguments(part)[0], evaluator)
                if isinstance(excess := reading.mean(reading.affine(reading.body)), Fraction):
                    return replace(rewards, offset=rewards.offset - excess)
    low, high = (_limit(space, table, side, evaluator) for side in (0, 1))
    if low is not None:
        rewards = replace(rewards, offset=low, scale=scale if high is None else high - low)
    elif high is not None:
        rewards = replace(rewards, offset=high - scale)
    if rewards.scale <= 0:
        raise EvaluationError("the range is empty")
    if low is not None and high is not None and base.rewards == "bernoulli" and (mean := _given_mean(space, table)):
        with suppress(EvaluationError):
            if 0 < (heads := (rational(mean, evaluator) - low) / (high - low)) < 1:
                return replace(rewards, bandit=Bandit.bernoulli([heads]))
    return rewards


def _given_mean(space: Space, table: Var) -> Term | None:
    """What a hypothesis says that E X(j) equals."""
    equations = (arguments(part) for part in space.in_givens if head_of(part) is EQ)
    for side, value in (pair for sides in equations for pair in (sides, sides[::-1])):
        if head_of(side) is EXPECTATION and head_of(applied(arguments(side)[0], OMEGA)) is table:
            return value
    return None


def _limit(space: Space, table: Var, side: int, evaluator: Evaluator) -> Fraction | None:
    """What a hypothesis compares the variable with, on its left (0) or its right (1)."""
    for part in space.in_givens:
        if head_of(part) is LE and head_of(arguments(part)[1 - side]) is table:
            with suppress(EvaluationError):
                return rational(arguments(part)[side], evaluator)
    return None
