"""A small table of coins, played by one who stays after a win and moves on after a loss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

from etc_sim.model.bandit import Bandit
from proofs.crosscheck.instances import FrugalEvaluator, Space, Wishes, primitive
from proofs.crosscheck.models.finite import Finite, at_most, counting_from_one, entry, flips, horizon_of
from proofs.crosscheck.models.games import ARMS, BEST, MU, A, K, R, arm_values, has_own_context
from proofs.crosscheck.parameters import Parameter, Setting, choice
from proofs.crosscheck.rewards import magnitude
from proofs.crosscheck.unknowns import Z
from proofs.kernel.terms import Term, Var
from proofs.language.evaluation import Evaluator, Point
from proofs.language.structure import arguments

MAX_CELLS = 6
ONE, FAIR, PEEK = "1", "a fair coin", "R(1, 1)"
SEED = choice("seed", {ONE: 2, FAIR: 1, PEEK: 1})
MEANS = choice("means", {(Fraction(x, 10), Fraction(y, 10)): 1 for x, y in [(5, 1), (1, 5), (7, 4), (4, 9), (5, 5)]})
_SHOWCASES = [
    {"n": 2, "seed": FAIR, "means": MEANS.values[2]},
    {"n": 2, "k": 3, "seed": ONE, "means": MEANS.values[3]},
]


class Run(NamedTuple):
    rows: Sequence[Sequence[int]]
    arms: Sequence[int]
    seen: Sequence[int] = ()  # The seed, and then the rewards.


@dataclass(frozen=True)
class Table(Finite):
    """The first arm is played first if the seed is 1, and otherwise the last. Beyond the horizon come more coins."""

    bandit: Bandit
    seed: str = ONE

    @staticmethod
    def settles(space: Space) -> set[Var]:
        watches = space.mention("reward") or (space.mention("Known") and not {A, R}.isdisjoint(space.variables))
        return {A, R, MU, K, BEST, Z} if watches else set()

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        return [ARMS, MEANS, SEED, *space.own.values()]

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        return _SHOWCASES

    @staticmethod
    def cost(space: Space) -> int:
        return 15

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        bandit = Bandit.bernoulli(arm_means(setting[MEANS], setting[ARMS]))
        horizon = horizon_of(space, FrugalEvaluator({**point, **arm_values(bandit.means)}), MAX_CELLS // bandit.k)
        return cls(horizon, bandit, setting[SEED])

    def _outcomes(self) -> Iterator[tuple[Run, Fraction]]:
        width, coin = max(1, self.horizon), Fraction(1, 2) if self.seed == FAIR else Fraction(1)
        for (seed, *cells), chance in flips([coin, *(mean for mean in self.bandit.means for _ in range(width))]):
            rows = [cells[start : start + width] for start in range(0, len(cells), width)]
            yield self._run(rows, cells[0] if self.seed == PEEK else seed), chance

    def _run(self, rows: Sequence[Sequence[int]], seed: int) -> Run:
        arm, arms, seen = 1 if seed else len(rows), list[int](), [seed]
        for _ in range(self.horizon):
            seen.append(rows[arm - 1][arms.count(arm)])
            arms.append(arm)
            arm = arm if seen[-1] else arm % len(rows) + 1
        return Run(rows, arms, seen)

    def _cell(self, run: Run, arm: int, pull: int) -> Any:
        return counting_from_one(counting_from_one(run.rows, arm), pull)

    @cached_property
    def values(self) -> Point:
        return {
            **arm_values(self.bandit.means),
            R: self._random(self._cell),
            A: self._random(lambda run, time: counting_from_one(run.arms, time)),
            Z: self._random(lambda run, time: entry(run.seen, time)),
        }

    def _vouch(self, term: Term, evaluator: Evaluator) -> bool | None:
        name, args = primitive(term), arguments(term)
        if name not in ("HasMeans", "IndependentRewards", "FreshRows", "BoundedRewards", "SubgaussianRewards"):
            return super()._vouch(term, evaluator)
        is_quiet = name != "SubgaussianRewards" or at_most(self.bandit.sigma, magnitude(evaluator.number(args[-1])))
        return (has_own_context(term) and evaluator.integer(args[0]) == self.bandit.k and is_quiet) or None

    def __str__(self) -> str:
        start = f"it starts at arm 1 if Z(0) = 1, else at arm {self.bandit.k}"
        player = f"the player stays after a win, and moves to the next arm after a loss; {start}"
        return f"{self.bandit}; {player}; Z(0) is {self.seed}, and Z(t) is the reward of round t"


def arm_means(pair: tuple[Fraction, Fraction], k: int) -> list[Fraction]:
    """The first arm's, and that of every other."""
    return [pair[0], *[pair[1]] * (k - 1)]
