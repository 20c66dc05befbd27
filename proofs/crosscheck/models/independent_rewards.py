"""What the models that are made of independent Gaussian or Bernoulli rewards share."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce

from proofs.crosscheck.instances import Model, primitive
from proofs.crosscheck.rewards import Measure, Reading, Rewards, UninterpretedError, magnitude
from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import FORALL, IF, IMPLIES, LE, Number, Term, abstract, forall, fresh, substitute
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import EXP, EXPECTATION, INTEGRABLE
from proofs.language.evaluation import EvaluationError, Evaluator, Value
from proofs.language.names import OMEGA
from proofs.language.structure import applied, arguments, head_of, ranged

_ARM, _INDEX = fresh(INT), fresh(INT)


@dataclass(frozen=True)
class RewardModel(Model):
    rewards: Rewards

    def supply(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        head, args = head_of(term), arguments(term)
        if head is EXPECTATION:
            return self._expectation(measure, args[0], evaluator)
        if head is FORALL:
            return self._for_all(args[0], evaluator)
        if head is INTEGRABLE:
            self._expectation(measure, args[0], evaluator)
            return True
        if primitive(term) == "Subgaussian":
            return self._subgaussian(measure, term, evaluator)
        if primitive(term) == "StandardNormal":
            return self._standard_normal(measure, term, evaluator)
        return self._own(measure, term, evaluator)

    @abstractmethod
    def _own(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None: ...

    @abstractmethod
    def _outcomes(self, function: Term) -> range:
        """Finitely many cases, each of which can happen and fixes the value of this random variable."""

    @abstractmethod
    def _chance(self, measure: Measure, outcome: int) -> Real: ...

    def _expectation(self, measure: Measure, function: Term, evaluator: Evaluator) -> Real:
        reading = Reading(self.rewards, measure, function, evaluator)
        body = reading.body
        try:
            if head_of(body) is IF and arguments(body)[1:] == (Number(1), Number(0)):
                return reading.probability(arguments(body)[0])
            if head_of(body) is EXP:
                return reading.moment(reading.affine(arguments(body)[0]))
            return reading.mean(reading.affine(body))
        except UninterpretedError:
            values = [evaluator.at(function, outcome)[0].number(body) for outcome in self._outcomes(function)]
        # The commonest value is taken out, so that it costs no measurement and no accuracy.
        base = max(values, key=values.count)
        excesses = [(outcome, balls.subtract(value, base)) for outcome, value in enumerate(values) if value is not base]
        parts = (balls.multiply(x, self._chance(measure, outcome)) for outcome, x in excesses if balls.signs(x) != {0})
        return reduce(balls.add, parts, base)

    def _subgaussian(self, measure: Measure, term: Term, evaluator: Evaluator) -> bool:
        reading = Reading(self.rewards, measure, arguments(term)[0], evaluator)
        form, sigma = reading.affine(reading.body), evaluator.number(arguments(term)[1])
        bias = balls.signs(reading.mean(form))
        excess = balls.signs(balls.subtract(reading.variance_proxy(form), balls.multiply(sigma, sigma)))
        if bias == {0} and 1 not in excess:
            return True
        if 0 not in bias or (excess == {1} and self.rewards.bandit.rewards == "gaussian"):
            return False
        raise UninterpretedError(term)

    def _standard_normal(self, measure: Measure, term: Term, evaluator: Evaluator) -> bool:
        reading = Reading(self.rewards, measure, arguments(term)[0], evaluator)
        form = reading.affine(reading.body)
        moments = reading.mean(form), reading.variance_proxy(form)
        if not all(isinstance(moment, Fraction) for moment in moments):
            raise UninterpretedError(term)
        return self.rewards.bandit.rewards == "gaussian" and moments == (Fraction(0), Fraction(1))

    def _for_all(self, predicate: Term, evaluator: Evaluator) -> bool | None:
        if predicate.sort.domain[0] == OUTCOME:
            return self._always(predicate, evaluator)
        if predicate.sort.domain[0] != INT:
            return None
        body, table = evaluator.at(predicate, 0)[1], self.rewards.table
        [index] = body.free - predicate.free or [_INDEX]
        if limits := ranged(index, body):
            if not 1 <= evaluator.integer(limits[0]) <= evaluator.integer(limits[1]):
                return None
        elif head_of(body) is not IMPLIES or arguments(body)[0] is not LE(1, index):
            return None
        said, arm = arguments(body)[1], [_ARM] * (len(table.sort.domain) - 2)
        if INT in table.sort.domain and all(each is table or OUTCOME not in each.sort.domain for each in said.free):
            # The X(j) are alike, as are R's columns, so what is said of one alone holds for all if it does for one.
            own, first = (abstract([*arm, _INDEX, OMEGA], table(*arm, j, OMEGA)) for j in (index, Number(1)))
            of_first = substitute(said, {table: first})
            if substitute(said, {table: own}) is said and index not in of_first.free:
                return evaluator.truth(of_first)
        return None

    def _always(self, predicate: Term, evaluator: Evaluator) -> bool | None:
        if (swapped := _range_outside(predicate)) is not None:
            return evaluator.truth(swapped)
        cases = (evaluator.at(predicate, outcome) for outcome in self._outcomes(predicate))
        answers = [scope.truth(formula) for scope, formula in cases]
        return False if False in answers else None if None in answers else True


@cache
def _range_outside(predicate: Term) -> Term | None:
    """Always(∀ j in a range: p) as ∀ j in that range: Always(p)."""
    outcome, index = fresh(OUTCOME), fresh(INT)
    body = applied(predicate, outcome)
    if head_of(body) is not FORALL or arguments(body)[0].sort.domain[0] != INT:
        return None
    implication = applied(arguments(body)[0], index)
    if not ranged(index, implication) or outcome in arguments(implication)[0].free:
        return None
    condition, claim = arguments(implication)
    return forall([index], IMPLIES(condition, forall([outcome], claim)))


def rational(term: Term, evaluator: Evaluator) -> Fraction:
    if not isinstance(value := evaluator.number(term), Fraction):
        raise UninterpretedError(term)
    return value


def noise(hypothesis: tuple[Term, ...], evaluator: Evaluator) -> Fraction:
    """The σ that is the last of a hypothesis's arguments, or a little less if that is irrational."""
    value = magnitude(evaluator.number(hypothesis[-1])) if hypothesis else Fraction(1)
    if not 1e-6 <= value <= 1e9:
        raise EvaluationError("the noise is out of range")
    return value if isinstance(value, Fraction) else Fraction(math.floor(float(value) * 10**6), 10**6)
