"""Concrete probability spaces, in which a statement's random variables and defined names have values.

A model answers only what is certain in it. For anything else it raises UninterpretedError, and the instance is dropped.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce

from etc_sim.support.display import spelt
from proofs import library
from proofs.crosscheck.measurements import Commitment, EtcRegret, UcbRegret
from proofs.crosscheck.rewards import NO_OUTCOME, Measure, Reading, Rewards, UninterpretedError, magnitude
from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import FORALL, IF, IMPLIES, Const, Lambda, Number, Term, expanded, forall, fresh, substitute
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import EXPECTATION, INTEGRABLE
from proofs.language.evaluation import Evaluator, Value
from proofs.language.from_sympy import to_variable
from proofs.language.names import OMEGA, contexts
from proofs.language.structure import applied, arguments, head_of, ranged, subterms
from proofs.library import symbols

A, R, MU, K, BEST = map(to_variable, (symbols.A, symbols.R, symbols.mus, symbols.k, symbols.best))
# The library's definitions whose values a model knows without unfolding them.
_OF_GAMES = ("ETC", "UCB", "Policy", "Regret", "pulls", "IndependentRewards", "SubgaussianRewards", "BoundedRewards")
_PRIMITIVES = (*_OF_GAMES, "Subgaussian", "Independent")
_INDEX = fresh(INT)


def primitive(term: Term) -> str:
    """The name of the term's head, if that is one of those definitions; otherwise empty.

    No topic is imported for this, so a user's file may give its own meaning to a name from one that it does not use.
    """
    head = head_of(term)
    if not isinstance(head, Const) or head.name not in _PRIMITIVES:
        return ""
    topic = sys.modules.get(f"{library.__name__}.{library._HOMES[head.name]}")
    return head.name if topic and getattr(topic, head.name)._constant is head else ""


@dataclass(frozen=True)
class Model(ABC):
    rewards: Rewards

    def supply(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        """The value of a term that speaks of chance; None for one that the evaluator should unfold."""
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

    def _for_all(self, predicate: Term, evaluator: Evaluator) -> bool | None:
        if predicate.sort.domain[0] == OUTCOME:
            return self._always(predicate, evaluator)
        if predicate.sort.domain[0] != INT:
            return None
        body, table = evaluator.at(predicate, 0)[1], self.rewards.table
        [index] = body.free - predicate.free or [_INDEX]
        if not (limits := ranged(index, body)):
            return None
        low, high = map(evaluator.integer, limits[:2])
        if 1 <= low <= high and table.sort.domain == (INT, OUTCOME):
            # The X(j) are alike, so what is said of X(j) alone holds for every j if it holds for one.
            own, first = (Lambda(_INDEX, Lambda(OMEGA, table(j, OMEGA))) for j in (index, Number(1)))
            if substitute(limits[2], {table: own}) is limits[2]:
                of_first = substitute(limits[2], {table: first})
                if index not in of_first.free:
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


@dataclass(frozen=True)
class Sample(Model):
    """One variable X, or independent copies X(1), X(2), …: Gaussian, or a coin with two faces."""

    def _own(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        rewards = self.rewards
        if primitive(term) == "Independent" and arguments(term)[0] is expanded(rewards.table):
            return True
        if head_of(term) is rewards.table and (face := evaluator.integer(arguments(term)[-1])) != NO_OUTCOME:
            return rewards.offset + rewards.scale * face
        if head_of(term) is rewards.table or primitive(term):
            raise UninterpretedError(term)
        return None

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
        rewards = self.rewards
        name = rewards.table.name + "(j)" * (len(rewards.table.sort.domain) > 1)
        if rewards.bandit.rewards == "gaussian":
            return f"{name} Gaussian with mean {spelt(rewards.offset)} and σ = {spelt(rewards.scale)}"
        tails, heads = spelt(rewards.offset), spelt(rewards.offset + rewards.scale)
        return f"{name} = {heads} with probability {spelt(rewards.bandit.means[0])}, else {tails}"


@dataclass(frozen=True)
class Game(Model):
    """A bandit played by ETC, or by UCB at the level δ. No Bernoulli mean is 0 or 1, so ETC may commit to any arm."""

    ties: str
    explore: int | None = None
    level: Fraction | None = None

    def _own(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        head, args, arms = head_of(term), arguments(term), self.rewards.bandit
        if head is A:
            return self._played(term, *map(evaluator.integer, args))
        name = primitive(term)
        if head is not R and not name:
            return None
        if not isinstance(head, Const) or name not in _OF_GAMES:
            raise UninterpretedError(term)
        if any(own.sort.domain and arg is not expanded(own) for own, arg in zip(contexts[head], args, strict=False)):
            raise UninterpretedError(term)  # It speaks of other means, rewards or actions than the model's.
        numbers = [arg for arg in args if not arg.sort.domain]
        if name == "pulls":
            return self._pulls(term, *map(evaluator.integer, numbers))
        if name == "Regret":
            return self._regret(measure, term, *map(evaluator.integer, numbers))
        k, last = evaluator.integer(numbers[0]), evaluator.number(numbers[-1])
        certain = {
            "ETC": isinstance(last, Fraction) and last == self.explore,
            "UCB": isinstance(last, Fraction) and last == self.level,
            "SubgaussianRewards": 1 not in balls.signs(balls.subtract(arms.sigma, magnitude(last))),
            "BoundedRewards": arms.rewards == "bernoulli",
        }
        if k == arms.k and certain.get(name, True):
            return True
        raise UninterpretedError(term)

    def _played(self, term: Term, round_: int, outcome: int) -> int:
        k = self.rewards.bandit.k
        if self.explore is None or outcome == NO_OUTCOME or round_ < 1:
            raise UninterpretedError(term)
        return 1 + ((round_ - 1) % k if round_ <= self.explore * k else outcome)

    def _pulls(self, term: Term, arm: int, horizon: int, outcome: int) -> int:
        k = self.rewards.bandit.k
        if self.explore is None or outcome == NO_OUTCOME or not 1 <= arm <= k or horizon < 0:
            raise UninterpretedError(term)
        return min(self.explore, (horizon - arm) // k + 1) + max(0, horizon - self.explore * k) * (arm == outcome + 1)

    def _regret(self, measure: Measure, term: Term, best: int, horizon: int) -> Real:
        arms = self.rewards.bandit
        if not 1 <= best <= arms.k or arms.gaps[best - 1] or horizon < 0:
            raise UninterpretedError(term)
        if not any(arms.gaps):
            return Fraction(0)
        if self.explore is None:
            if self.level is None or self.level * horizon**2 != 1:
                raise UninterpretedError(term)
            return measure(UcbRegret(arms, horizon))
        if horizon <= self.explore * arms.k:
            return Fraction(sum(gap * self._pulls(term, arm, horizon, 0) for arm, gap in enumerate(arms.gaps, 1)))
        return measure(EtcRegret(arms, horizon, self.explore, self.ties))

    def _outcomes(self, function: Term) -> range:
        """The arms that ETC may commit to. They settle what it plays; asking for a reward then fails."""
        return range(self.rewards.bandit.k)

    def _chance(self, measure: Measure, outcome: int) -> Real:
        if self.explore is None:
            raise UninterpretedError(expanded(A))
        return measure(Commitment(self.rewards.bandit, self.explore, self.ties, outcome))

    def __str__(self) -> str:
        arms = self.rewards.bandit
        return f"{arms}{', ties to the first arm' * (self.ties == 'first')}"
