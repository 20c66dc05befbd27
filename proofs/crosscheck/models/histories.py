"""One rule's histories on two small Bernoulli bandits."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise, product
from typing import Any, Self

from etc_sim.support.display import spelt
from proofs.crosscheck.instances import FrugalEvaluator, Space, Wishes
from proofs.crosscheck.models.finite import Finite, counting_from_one, divergence, entry, horizon_of
from proofs.crosscheck.models.games import ARMS, K
from proofs.crosscheck.models.tables import arm_means
from proofs.crosscheck.parameters import Parameter, Setting, choice
from proofs.crosscheck.unknowns import HISTORIES, Z_2, Z, is_win, taken_apart
from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import EQ, IMPLIES, LE, Term, Var
from proofs.language.evaluation import EvaluationError, Evaluator, Point
from proofs.language.from_sympy import to_variable
from proofs.language.structure import arguments, head_of
from proofs.library import symbols

MAX_ROUNDS, MAX_ARMS = 2, 3
RULE, N, N_2, F, D = map(to_variable, (symbols.rule, symbols.Ns, symbols.Ns_2, symbols.F, symbols.ds))
_LOW, _HIGH = Fraction(1, 5), Fraction(1, 2)
_PAIRS = dict.fromkeys([(_HIGH, _LOW), (_LOW, _HIGH), (_HIGH, _HIGH), (_LOW, _LOW)], 1)
FIRST, SECOND = choice("first means", _PAIRS), choice("second means", _PAIRS)
HONEST, PEEKS = "the arm that the rule picks", "an arm that is about to win, if there is one"
PLAYER = choice("player", {HONEST: 5, PEEKS: 1})
READS = choice("reads", {"t − 1": 5, "t": 1})

Draws = tuple[int, tuple[Fraction, ...]]  # The seed, and a uniform number for each round.


@dataclass(frozen=True)
class Histories(Finite):
    """Both runs share a fair seed and each round's uniform number. An arm wins if that is below its mean.

    F tells all histories apart, and d(i) is just above arm i's divergence, so that LS Lemma 15.1 is nearly an equation.
    """

    first: Sequence[Fraction]
    second: Sequence[Fraction]
    player: str = HONEST
    reads: str = "t − 1"

    @staticmethod
    def settles(space: Space) -> set[Var]:
        return {RULE, K, N, N_2, Z, Z_2, F, D} if RULE in space.variables else set()

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        return [ARMS, FIRST, SECOND, PLAYER, READS, *space.own.values()]

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        honest = {"n": 2, "player": HONEST, "reads": "t − 1", "first means": (_HIGH, _LOW)}
        return [{**honest, "second means": (_LOW, _HIGH)}, {**honest, "second means": (_HIGH, _HIGH)}]

    @staticmethod
    def cost(space: Space) -> int:
        return 7

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        if (k := setting[ARMS]) > MAX_ARMS:
            raise EvaluationError("there are too many arms")
        horizon = horizon_of(space, FrugalEvaluator({**point, K: k}), MAX_ROUNDS)
        first, second = (arm_means(setting[each], k) for each in (FIRST, SECOND))
        return cls(horizon, first, second, setting[PLAYER], setting[READS])

    def _outcomes(self) -> Iterator[tuple[Draws, Fraction]]:
        stretches = [*pairwise(sorted({Fraction(0), *self.first, *self.second, Fraction(1)}))]
        for seed, rounds in product((0, 1), product(stretches, repeat=max(1, self.horizon))):
            chance = math.prod((high - low for low, high in rounds), start=Fraction(1, 2))
            yield (seed, tuple(low for low, _ in rounds)), chance

    def _rule(self, time: int, history: Callable[[int], Any]) -> int:
        """It stays after a win and moves on after a loss. The seed counts as the first of those."""
        last = time if self.reads == "t" else time - 1
        return 1 + sum(not is_win(history(each)) for each in range(last + 1)) % len(self.first)

    def _seen(self, means: Sequence[Fraction], draws: Draws, time: int) -> Any:
        seen = [draws[0]]
        for uniform in draws[1][: self.horizon]:
            picked = means[self._rule(len(seen), partial(entry, [*seen, 0])) - 1]
            seen.append(int(uniform < (max(means) if self.player == PEEKS else picked)))
        return entry(seen, time)

    def _divergence(self, arm: int) -> Fraction:
        means = (counting_from_one(each, arm) for each in (self.first, self.second))
        exact = divergence(*({Fraction(0): 1 - mean, Fraction(1): mean} for mean in means))
        return Fraction(math.ceil(float(exact) * 10_000), 10_000)

    @cached_property
    def values(self) -> Point:
        def reward(means: Sequence[Fraction], draws: Draws, arm: int) -> int:
            return int(draws[1][0] < counting_from_one(means, arm))

        return {
            K: len(self.first),
            RULE: self._rule,
            F: lambda history: sum(is_win(history(each)) << each for each in range(self.horizon + 1)),
            D: self._divergence,
            N: self._random(partial(reward, self.first)),
            N_2: self._random(partial(reward, self.second)),
            Z: self._random(partial(self._seen, self.first)),
            Z_2: self._random(partial(self._seen, self.second)),
        }

    def _for_all(self, formula: Term, evaluator: Evaluator) -> bool | None:
        return says_same_seeds(formula, HISTORIES) or super()._for_all(formula, evaluator)

    def __str__(self) -> str:
        first, second = (", ".join(map(spelt, means)) for means in (self.first, self.second))
        bounds = ", ".join(spelt(self._divergence(arm + 1)) for arm in range(len(self.first)))
        return (
            f"coins N with means {first} and N_2 with means {second}; d = {bounds}; "
            f"the rule starts at arm 1, and moves on for each of x(0), …, x({self.reads}) that is not positive; "
            f"Z(0) = Z_2(0) is a fair coin, and later entries come from {self.player}, by shared uniform numbers; "
            f"F(x) = ∑[t=0..{self.horizon}] 2^t·1{{x(t) > 0}}"
        )


def says_same_seeds(formula: Term, histories: Sequence[Var]) -> bool:
    """Whether it only says that two of these histories always agree at the times up to 0."""
    variables, body = taken_apart(formula)
    if head_of(body) is not IMPLIES or any(variable.sort != INT for variable in variables):
        return False
    condition, always = arguments(body)
    outcomes, equation = taken_apart(always)
    if [each.sort for each in outcomes] != [OUTCOME] or head_of(equation) is not EQ:
        return False
    time, entries = variables[-1], arguments(equation)
    is_seed = (head_of(each) in histories and arguments(each)[-2:] == (time, *outcomes) for each in entries)
    return condition is LE(time, 0) and all(is_seed)
