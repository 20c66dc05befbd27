"""The instances on which a statement can be tried, read off its shape.

The shape only suggests instances. Whether one meets the hypotheses is decided afterwards, by evaluating them.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from etc_sim import Bandit
from etc_sim.support.balls import working_bits
from etc_sim.support.display import counted
from proofs.crosscheck import parameters
from proofs.crosscheck.measurements import exact_ball
from proofs.crosscheck.models.independent_rewards import BEST, MU, A, Game, K, Model, R, Sample, primitive
from proofs.crosscheck.parameters import Parameter, Setting
from proofs.crosscheck.rewards import STANDARD_NORMAL, Measure, Reading, Rewards, UninterpretedError, magnitude
from proofs.kernel.sorts import INT, OUTCOME, REAL
from proofs.kernel.terms import AND, EQ, LE, LT, Lambda, Number, Term, Var
from proofs.language.constants import EXPECTATION
from proofs.language.evaluation import EvaluationError, Evaluator, Point
from proofs.language.names import OMEGA
from proofs.language.printing import text
from proofs.language.sequents import Sequent
from proofs.language.structure import arguments, head_of, is_defined, operands, unfolded

_ROUGHLY = partial(exact_ball, digits=20)
MAX_TERMS = 300  # In all the sums and quantifiers of one instance together.


class _Frugal(Evaluator):
    """Gives up on long sums, since thousands of instances are waiting."""

    spent = 0

    def _each(self, function: Term, low: int, high: int) -> Iterator[tuple[Evaluator, Term]]:
        root = self
        while isinstance(root._outer, _Frugal):
            root = root._outer
        root.spent += max(0, high - low)
        if root.spent > MAX_TERMS:
            raise EvaluationError("the sums are too long")
        return super()._each(function, low, high)


@dataclass(frozen=True)
class Instance:
    """Values for a statement's numbers, and a model for whatever else it speaks of."""

    setting: Setting
    point: Point
    model: Model | None

    def evaluator(self, measure: Measure) -> Evaluator:
        return _Frugal(self.point, partial(self.model.supply, measure) if self.model else None)

    def __str__(self) -> str:
        evaluator, parts = self.evaluator(_ROUGHLY), []
        numbers = [variable for variable in self.point if not variable.sort.domain]
        for variable in sorted(numbers, key=lambda variable: (variable.sort != INT, variable.name)):
            if not (isinstance(self.model, Game) and variable in (K, BEST)):
                with working_bits(256):
                    value = evaluator.number(variable)
                shown = parameters.shown(value) if isinstance(value, Fraction) else f"{float(value):.8g}…"
                parts.append(f"{text(variable)} = {shown}")
        if parameters.EXPLORE in self.setting:
            parts.append(f"ETC with {counted(self.setting[parameters.EXPLORE], 'pull')} of each arm")
        return "; ".join(filter(None, [", ".join(parts), str(self.model or "")]))


class Space:
    """The parameters that select an instance of a statement."""

    def __init__(self, sequent: Sequent) -> None:
        variables = sequent.variables
        self._in_givens = [part for given in sequent.givens for part in _parts(given)]
        self._is_game = not {A, R, MU}.isdisjoint(variables)
        tables = [variable for variable in variables if variable.sort in (REAL.of(OUTCOME), REAL.of(INT, OUTCOME))]
        self._table = R if self._is_game else next(iter(tables), None)
        settled = {A, R, MU, K, BEST} if self._is_game else {self._table}
        numbers = [variable for variable in variables if variable.sort in (INT, REAL) and variable not in settled]
        self.strangers = [variable for variable in variables if variable not in {*numbers, *settled}]
        equations = _equations(sequent.givens)
        self._defined = _definitions(equations, numbers)
        self._gap = next(
            (
                value
                for side, value in equations
                if MU in side.free and head_of(side) is not MU and self._is_preset(value)
            ),
            None,
        )
        self._own = {
            variable: parameters.of_variable(variable) for variable in numbers if variable not in self._defined
        }
        self._explore, self._level = self._argument("ETC"), self._argument("UCB")
        self.plays_ucb = self._is_game and self._explore is None and self._level is not None
        of_model = parameters.OF_GAMES if self._is_game else parameters.OF_SAMPLES if self._table else ()
        hidden = [parameter for parameter in of_model if parameter is not parameters.GAP or self._gap is None]
        any_policy = A in variables and self._explore is None and self._level is None
        self.parameters: list[Parameter] = [*hidden, *self._own.values(), *[parameters.EXPLORE] * any_policy]
        in_claim = {primitive(part) or head_of(part) for part in _parts(sequent.claim)}
        self.bounds_expectation = bool(in_claim & {EXPECTATION, "Regret"} and in_claim & {LE, LT, EQ})

    def _is_preset(self, value: Term) -> bool:
        """Whether a value is known before the means are, and may be their gap, as in Δ = 1/√n."""
        return value is not Number(0) and not any(_depends(value, v, self._defined) for v in (MU, BEST, A, R))

    def _argument(self, name: str) -> Term | None:
        """The last argument of the first hypothesis of this kind."""
        return next((arguments(part)[-1] for part in self._in_givens if primitive(part) == name), None)

    def draw(self, rng: random.Random, wishes: Mapping[str, Any] | None = None) -> Setting:
        """Parameters take the values wished for them by name, and random ones otherwise."""
        wishes = wishes or {}
        return {
            parameter: wishes[parameter.name] if parameter.name in wishes else parameter.draw(rng)
            for parameter in self.parameters
        }

    def instance(self, setting: Setting) -> Instance:
        """Raises a ValueError if the setting describes no instance."""
        point: dict[Var, Any] = {
            variable: setting[parameter] for variable, parameter in self._own.items()
        } | self._defined
        model: Model | None = None
        if self._is_game:
            model = self._game(setting, point)
        elif self._table:
            model = self._sample(self._table, setting, point)
        return Instance(setting, point, model)

    def _game(self, setting: Setting, point: dict[Var, Any]) -> Game:
        point[K] = setting[parameters.ARMS]
        means = parameters.means(
            setting, setting[parameters.GAP] if self._gap is None else _rational(self._gap, _Frugal(point))
        )

        def mean(arm: int) -> Fraction:
            if not 1 <= arm <= len(means):
                raise EvaluationError(f"there is no arm {arm}")
            return means[arm - 1]

        point |= {BEST: means.index(max(means)) + 1, MU: mean}
        evaluator = _Frugal(point)
        if setting[parameters.LAW] == "gaussian":
            bandit = Bandit.gaussian(means, _noise(self._argument("SubgaussianRewards"), evaluator))
        elif min(means) > 0 and max(means) < 1:
            bandit = Bandit.bernoulli(means)
        else:
            raise EvaluationError("these are not the means of coins")
        game = Game(Rewards(bandit, R), "first" if setting[parameters.LAW] == "bernoulli, first" else "random")
        if self._level is not None and self.plays_ucb:
            return replace(game, level=_rational(self._level, evaluator))
        explore = setting.get(parameters.EXPLORE, 1) if self._explore is None else evaluator.integer(self._explore)
        if explore < 1:
            raise EvaluationError("ETC explores at least once")
        return replace(game, explore=int(explore))

    def _sample(self, table: Var, setting: Setting, point: Point) -> Sample:
        """A law that makes the hypotheses on its mean, its noise and its range tight."""
        evaluator = _Frugal(point)
        base = (
            STANDARD_NORMAL if setting[parameters.LAW] == "gaussian" else Bandit.bernoulli([setting[parameters.BIAS]])
        )
        scale = _noise(self._argument("Subgaussian"), evaluator) / base.sigma
        rewards = Rewards(base, table, -scale * base.means[0], scale)
        for part in self._in_givens:
            if primitive(part) == "Subgaussian":
                with suppress(EvaluationError):
                    reading = Reading(rewards, _ROUGHLY, arguments(part)[0], evaluator)
                    if isinstance(excess := reading.mean(reading.affine(reading.body)), Fraction):
                        return Sample(replace(rewards, offset=rewards.offset - excess))
        low, high = (self._limit(table, side, evaluator) for side in (0, 1))
        if low is not None:
            rewards = replace(rewards, offset=low, scale=scale if high is None else high - low)
        elif high is not None:
            rewards = replace(rewards, offset=high - scale)
        if rewards.scale <= 0:
            raise EvaluationError("the range is empty")
        return Sample(rewards)

    def _limit(self, table: Var, side: int, evaluator: Evaluator) -> Fraction | None:
        """What a hypothesis compares the variable with, on its left (0) or its right (1)."""
        for part in self._in_givens:
            if head_of(part) is LE and head_of(arguments(part)[1 - side]) is table:
                with suppress(EvaluationError):
                    return _rational(arguments(part)[side], evaluator)
        return None


def _rational(term: Term, evaluator: Evaluator) -> Fraction:
    if not isinstance(value := evaluator.number(term), Fraction):
        raise UninterpretedError(term)
    return value


def _noise(sigma: Term | None, evaluator: Evaluator) -> Fraction:
    """The σ that a hypothesis allows, or a little less if that is irrational."""
    value = Fraction(1) if sigma is None else magnitude(evaluator.number(sigma))
    if not 1e-6 <= value <= 1e9:
        raise EvaluationError("the noise is out of range")
    return value if isinstance(value, Fraction) else Fraction(math.floor(float(value) * 10**6), 10**6)


def _parts(term: Term) -> Iterator[Term]:
    """Each subterm, inside binders and definitions too, with any bound index at 1."""
    seen, stack = set[Term](), [term]
    while stack:
        if (part := stack.pop()) in seen:
            continue
        seen.add(part)
        if isinstance(part, Lambda):
            sort = part.sort.domain[0]
            stack.append(part(OMEGA if sort == OUTCOME else Number(1) if sort in (INT, REAL) else Var("f", sort)))
        else:
            yield part
            stack += reversed(arguments(part))
            if is_defined(part) and not primitive(part):
                stack.append(unfolded(part))


def _conjuncts(term: Term) -> Iterator[Term]:
    for part in operands(term, AND):
        yield from _conjuncts(unfolded(part)) if is_defined(part) and not primitive(part) else [part]


def _equations(givens: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    """Each both ways round. Those about the means come last, so that they define only what nothing else does."""
    sides = [arguments(part) for given in givens for part in _conjuncts(given) if head_of(part) is EQ]
    pairs = [pair for left, right in sides if left.sort.fits(REAL) for pair in ((left, right), (right, left))]
    return sorted(pairs, key=lambda pair: MU in pair[0].free | pair[1].free)


def _definitions(equations: list[tuple[Term, Term]], numbers: list[Var]) -> dict[Var, Term]:
    """The variables that hypotheses such as m = ⌈…⌉ define, in terms of the others."""
    defined: dict[Var, Term] = {}
    for variable, value in equations:
        is_new = variable in numbers and variable not in defined
        if isinstance(variable, Var) and is_new and not _depends(value, variable, defined):
            defined[variable] = value
    return defined


def _depends(value: Term, variable: Var, defined: Mapping[Var, Term]) -> bool:
    return any(v is variable or (v in defined and _depends(defined[v], variable, defined)) for v in value.free)
