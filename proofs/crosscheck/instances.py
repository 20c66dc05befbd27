"""The instances on which a statement can be tried, read off its shape.

The shape only suggests instances. Whether one meets the hypotheses is decided afterwards, by evaluating them.
"""

from __future__ import annotations

import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, Self

from etc_sim.support.balls import working_bits
from proofs import library
from proofs.crosscheck.measurements import exact_ball
from proofs.crosscheck.parameters import Parameter, Setting, of_variable, shown
from proofs.crosscheck.policies import POLICIES
from proofs.crosscheck.rewards import Measure
from proofs.kernel.sorts import INT, OUTCOME, REAL, Sort
from proofs.kernel.terms import AND, EQ, LE, LT, Const, Lambda, Number, Term, Var
from proofs.language.balls import Real
from proofs.language.constants import EXPECTATION
from proofs.language.evaluation import EvaluationError, Evaluator, Point, Value
from proofs.language.names import OMEGA
from proofs.language.printing import text
from proofs.language.sequents import Sequent
from proofs.language.structure import arguments, head_of, is_defined, operands, unfolded

ROUGHLY = partial(exact_ball, digits=20)
MAX_TERMS = 300  # In all the sums and quantifiers of one instance together.
# The library's definitions that a model recognises, or whose values it knows without unfolding them.
_PRIMITIVES = {"Policy", "Regret", "pulls", "IndependentRewards", "SubgaussianRewards", "BoundedRewards"}
_PRIMITIVES |= {"Subgaussian", "Independent", "IsMaximum", *(policy.definition for policy in POLICIES)}
_PRIMITIVES |= {"Known", "Causal", "Supermartingale", "FairSteps", "Fresh", "SubgaussianSteps", "reward", "HasMeans"}
_PRIMITIVES |= {"NonAnticipating", "FreshRows", "DivergenceAtMost", "StandardNormal", "IsRule", "Plays"}

Wishes = Mapping[str, Any]  # Values for parameters, by name.


class FrugalEvaluator(Evaluator):
    """Gives up on long sums, since thousands of instances are waiting. Passes a sequence on as a Python function."""

    terms_left = MAX_TERMS

    def _each(self, function: Term, low: int, high: int) -> Iterator[tuple[Evaluator, Term]]:
        root = self
        while isinstance(root._outer, FrugalEvaluator):
            root = root._outer
        root.terms_left -= max(0, high - low)
        if root.terms_left < 0:
            raise EvaluationError("the sums are too long")
        return super()._each(function, low, high)

    def _call(self, function: Callable[..., Value], args: tuple[Term, ...]) -> Value:
        if args[-1].sort.domain:
            return super()._call(lambda *numbers: function(*numbers, partial(value_at, self, args[-1])), args[:-1])
        return super()._call(function, args)


def within(evaluator: Evaluator, point: Point) -> Evaluator:
    """The same evaluator, with values for some more variables."""
    return type(evaluator)(point, evaluator._supply, evaluator)


def value_at(evaluator: Evaluator, function: Term, *values: Any) -> Real:
    for value in values:
        evaluator, function = evaluator.at(function, value)
    return evaluator.number(function)


def primitive(term: Term) -> str:
    """The name of the term's head, if that is one of those definitions; otherwise empty. A namesake is not."""
    head = head_of(term)
    if not isinstance(head, Const) or head.name not in _PRIMITIVES:
        return ""
    topic = sys.modules.get(f"{library.__name__}.{library._HOMES[head.name]}")
    return head.name if topic and getattr(topic, head.name)._constant is head else ""


class Model(ABC):
    """A concrete probability space. Its class says which statements it fits, and what selects one of its kind.

    It answers only what is certain in it. For anything else it raises UninterpretedError, and the instance is dropped.
    """

    max_terms = MAX_TERMS

    @staticmethod
    @abstractmethod
    def settles(space: Space) -> set[Var]:
        """The variables that it gives a meaning to; none if the statement is not of its kind."""

    @staticmethod
    @abstractmethod
    def parameters(space: Space) -> list[Parameter]:
        """Its own, with those of the statement's numbers."""

    @staticmethod
    def only_simulated(space: Space) -> Sequence[Wishes]:
        """Instances that are too large for exact values, on which the claim is held to simulation alone."""
        return ()

    @staticmethod
    def only_exact(space: Space) -> bool:
        """Whether there is no simulator for what the statement speaks of."""
        return False

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        """Where its bounds are nearly tight, if the usual showcases do not suit it."""
        return ()

    @staticmethod
    def cost(space: Space) -> int:
        """Instances are slower than usual, so this many times fewer are drawn."""
        return 1

    @classmethod
    @abstractmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        """The one that is likeliest to meet the hypotheses. Raises a ValueError if the setting describes none."""

    @property
    @abstractmethod
    def values(self) -> Point:
        """Of the variables that it settles and that are not random."""

    @abstractmethod
    def supply(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        """The value of a term that speaks of chance; None for one that the evaluator should unfold."""


@dataclass(frozen=True)
class Instance:
    """Values for a statement's numbers, and a model for whatever else it speaks of."""

    setting: Setting
    point: Point
    model: Model | None

    def evaluator(self, measure: Measure) -> Evaluator:
        if not self.model:
            return FrugalEvaluator(self.point)
        evaluator = FrugalEvaluator({**self.point, **self.model.values}, partial(self.model.supply, measure))
        evaluator.terms_left = self.model.max_terms
        return evaluator

    def __str__(self) -> str:
        evaluator, parts = self.evaluator(ROUGHLY), []
        for variable in sorted(self.point, key=lambda variable: (variable.sort != INT, variable.name)):
            with working_bits(256):
                x = evaluator.number(variable)
            parts.append(f"{text(variable)} = {shown(x) if isinstance(x, Fraction) else f'{float(x):.8g}…'}")
        return "; ".join(filter(None, [", ".join(parts), str(self.model or "")]))


class Space:
    """A statement's shape, the kind of model that fits it, and the parameters that select an instance."""

    def __init__(self, sequent: Sequent, models: Iterable[type[Model]]) -> None:
        self.givens, self.variables, self.equations = sequent.givens, sequent.variables, _equations(sequent.givens)
        self.in_givens = [part for given in sequent.givens for part in _parts(given)]
        self.in_claim = [*_parts(sequent.claim)]
        self._hypotheses = {primitive(part): arguments(part) for part in reversed(self.in_givens)}
        self.model = next((model for model in models if model.settles(self)), None)
        settled = self.model.settles(self) if self.model else set()
        numbers = [variable for variable in self.variables if variable.sort in (INT, REAL) and variable not in settled]
        self.strangers = [variable for variable in self.variables if variable not in {*numbers, *settled}]
        self._defined: dict[Var, Term] = {}  # By hypotheses such as m = ⌈…⌉, in terms of the other variables.
        for side, value in self.equations:
            if isinstance(side, Var) and side in numbers and not self.depends(value, side):
                self._defined.setdefault(side, value)
        self.own = {variable: of_variable(variable) for variable in numbers if variable not in self._defined}
        self.parameters = self.model.parameters(self) if self.model else [*self.own.values()]
        self.only_simulated = self.model.only_simulated(self) if self.model else ()
        self.cost = self.model.cost(self) if self.model else 1
        heads = {primitive(part) or head_of(part) for part in self.in_claim}
        compares = bool(heads & {EXPECTATION, "Regret"} and heads & {LE, LT, EQ})
        self.bounds_expectation = compares or "DivergenceAtMost" in heads

    def hypothesis(self, name: str) -> tuple[Term, ...]:
        """The arguments of the first hypothesis of this kind, if there is one."""
        return self._hypotheses.get(name, ())

    def mention(self, *names: str) -> tuple[Term, ...]:
        """The arguments of the first of these definitions to appear, in the givens or else in the claim."""
        return next((arguments(part) for part in (*self.in_givens, *self.in_claim) if primitive(part) in names), ())

    def of_sort(self, sort: Sort) -> list[Var]:
        return [variable for variable in self.variables if variable.sort == sort]

    def depends(self, value: Term, on: Var) -> bool:
        return any(v is on or (v in self._defined and self.depends(self._defined[v], on)) for v in value.free)

    def draw(self, rng: random.Random, wishes: Wishes | None = None) -> Setting:
        """Parameters take the values wished for them by name, and random ones otherwise."""
        wishes = wishes or {}
        return {each: wishes[each.name] if each.name in wishes else each.draw(rng) for each in self.parameters}

    def instance(self, setting: Setting) -> Instance:
        """Raises a ValueError if the setting describes no instance."""
        point = {variable: setting[parameter] for variable, parameter in self.own.items()} | self._defined
        return Instance(setting, point, self.model.fitted(self, setting, point) if self.model else None)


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
    """Each both ways round. Those about a family come last, so that they define only what nothing else does."""
    sides = [arguments(part) for given in givens for part in _conjuncts(given) if head_of(part) is EQ]
    pairs = [pair for left, right in sides if left.sort.fits(REAL) for pair in ((left, right), (right, left))]
    return sorted(pairs, key=lambda pair: any(each.sort == REAL.of(INT) for each in pair[0].free | pair[1].free))
