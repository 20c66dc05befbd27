"""A few independent coins, each with a bias of its own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from operator import itemgetter
from typing import Self

from etc_sim.support.display import spelt
from proofs.crosscheck.instances import Space, Wishes
from proofs.crosscheck.models.finite import Finite, flips
from proofs.crosscheck.parameters import Parameter, Setting, choice
from proofs.kernel.sorts import OUTCOME, REAL
from proofs.kernel.terms import Var
from proofs.language.evaluation import Point
from proofs.language.printing import text

MAX_COINS = 4
_SHOWCASES = [
    {"P(X = 1)": Fraction(p), "P(Y = 1)": Fraction(q), "d": Fraction(d), "a": 1}
    for p, q, d in [("0.5", "0.4", "0.0205"), ("0.4", "0.5", "0.0202"), ("0", "0.9", "2.31"), ("0.3", "0.3", "0")]
]


@cache
def _bias(coin: Var) -> Parameter:
    return choice(f"P({coin.name} = 1)", {Fraction(cents, 100): 1 for cents in sorted([*range(0, 101, 10), 1, 99])})


@dataclass(frozen=True)
class Coins(Finite):
    biases: Mapping[Var, Fraction]

    @staticmethod
    def settles(space: Space) -> set[Var]:
        coins = space.of_sort(REAL.of(OUTCOME))[:MAX_COINS]
        return {*coins} if space.mention("DivergenceAtMost") else set()

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        return [*map(_bias, space.of_sort(REAL.of(OUTCOME))[:MAX_COINS]), *space.own.values()]

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        return _SHOWCASES

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        return cls(0, {coin: setting[_bias(coin)] for coin in space.variables if _bias(coin) in setting})

    def _outcomes(self) -> Iterable[tuple[tuple[int, ...], Fraction]]:
        return flips([*self.biases.values()])

    @cached_property
    def values(self) -> Point:
        return {coin: self._random(itemgetter(place)) for place, coin in enumerate(self.biases)}

    def __str__(self) -> str:
        laws = (f"{text(coin)} = 1 with probability {spelt(bias)}, else 0" for coin, bias in self.biases.items())
        return "; ".join(laws) + ", independently" * (len(self.biases) > 1)
