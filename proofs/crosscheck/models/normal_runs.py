"""One rule's histories on several bandits whose arms are a standard normal variable plus their means.

No finite model has such arms, so the rule is ETC, whose regret is known exactly.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from etc_sim.model.bandit import Bandit
from etc_sim.support.display import counted
from proofs.crosscheck.instances import ROUGHLY, FrugalEvaluator, Model, Space, Wishes, primitive, value_at
from proofs.crosscheck.models.games import ARMS, EXPLORE, Game, K, R
from proofs.crosscheck.models.histories import RULE, says_same_seeds
from proofs.crosscheck.parameters import Parameter, Setting
from proofs.crosscheck.policies import ETC
from proofs.crosscheck.rewards import STANDARD_NORMAL, Block, Measure, Reading, Rewards, UninterpretedError
from proofs.crosscheck.unknowns import Z_2, Z
from proofs.kernel.terms import AND, FORALL, Number, Term, Var, expanded
from proofs.language.evaluation import EvaluationError, Evaluator, Point, Value
from proofs.language.from_sympy import to_variable
from proofs.language.names import OMEGA
from proofs.language.structure import applied, arguments, head_of, opened, operands, ranged
from proofs.library import symbols

X, V = to_variable(symbols.X), to_variable(symbols.V)
_HISTORIES = (Z, Z_2, V)
Run = tuple[Term | None, tuple[int, ...]]  # A history's variable, with the r of V(r, t).

# The gap √((k − 1)/n)/2 of the minimax bound is rational at these.
_SHOWCASES = [{"n": 400, "m": 60}, {"n": 10_000, "m": 1500}, {"n": 1, "m": 1}, {"k": 3, "n": 50, "m": 5}]


@dataclass(frozen=True)
class NormalRuns(Model):
    """Each history is played on the bandit that a hypothesis `Plays` gives it. All seeds are 0."""

    k: int
    explore: int
    bandits: Mapping[Run, Bandit]

    @staticmethod
    def settles(space: Space) -> set[Var]:
        return {RULE, K, X, *_HISTORIES} if RULE in space.variables and space.hypothesis("StandardNormal") else set()

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        return [ARMS, *space.own.values(), EXPLORE]

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        return _SHOWCASES

    @staticmethod
    def cost(space: Space) -> int:
        return 4

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        if setting[EXPLORE] < 1:
            raise EvaluationError("ETC explores at least once")
        plays = _plays(space.givens, FrugalEvaluator({**point, K: setting[ARMS]}))
        return cls(setting[ARMS], setting[EXPLORE], dict(_played(term, scope, setting[ARMS]) for term, scope in plays))

    @property
    def values(self) -> Point:
        return {K: self.k}

    def supply(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        args = arguments(term)
        match primitive(term):
            case "":
                return (head_of(term) is FORALL and says_same_seeds(term, _HISTORIES)) or None
            case "StandardNormal" if args == (expanded(X),):
                return True
            case "IsRule" if evaluator.integer(args[0]) == self.k and args[1] is expanded(RULE):
                return True
            case "Plays" if args[0] is expanded(RULE) and _played(term, evaluator, self.k) in self.bandits.items():
                return True
            case "Regret":
                return self._regret(measure, term, evaluator)
        raise UninterpretedError(term)

    def _regret(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value:
        means, best, arms, horizon = arguments(term)
        time, arm = opened(arms)
        arm = applied(arm, OMEGA)
        if head_of(arm) is not RULE or arguments(arm)[0] is not time:
            raise UninterpretedError(term)
        bandit = self.bandits.get(_run(*opened(arguments(arm)[1]), evaluator))
        if not bandit or bandit.means != tuple(value_at(evaluator, means, each + 1) for each in range(self.k)):
            raise UninterpretedError(term)
        game = Game(Rewards(bandit, R), "first", ETC, (Fraction(self.explore),))
        return game.regret(measure, term, evaluator.integer(best), evaluator.integer(horizon))

    def __str__(self) -> str:
        return f"the rule is ETC with {counted(self.explore, 'pull')} of each of {counted(self.k, 'arm')}"


def _plays(givens: Iterable[Term], evaluator: Evaluator) -> Iterator[tuple[Term, Evaluator]]:
    """Each hypothesis `Plays`, at each value of any index that it is stated for."""
    for part in (part for given in givens for part in operands(given, AND)):
        if primitive(part) == "Plays":
            yield part, evaluator
        elif head_of(part) is FORALL and (limits := ranged(*opened(arguments(part)[0]))):
            for scope, _ in evaluator._each(arguments(part)[0], *map(evaluator.integer, limits[:2])):
                yield from _plays(limits[2:], scope)


def _played(plays: Term, evaluator: Evaluator, k: int) -> tuple[Run, Bandit]:
    _, rewards, history, _ = arguments(plays)
    means = []
    for arm in range(1, k + 1):
        reading = Reading(Rewards(STANDARD_NORMAL, X), ROUGHLY, applied(rewards, Number(arm)), evaluator)
        form = reading.affine(reading.body)
        if form.weights != {Block(0, 1, 1): 1} or not isinstance(form.constant, Fraction):
            raise UninterpretedError(plays)
        means.append(form.constant)
    time, entry = opened(history)
    return _run(time, applied(entry, OMEGA), evaluator), Bandit.gaussian(means)


def _run(time: Var, entry: Term, evaluator: Evaluator) -> Run:
    if head_of(entry) not in _HISTORIES or arguments(entry)[-2:] != (time, OMEGA):
        raise UninterpretedError(entry)
    return head_of(entry), tuple(map(evaluator.integer, arguments(entry)[:-2]))
