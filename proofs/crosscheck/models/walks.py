"""A gambler's walk: a few flips of a coin, with stakes that may depend on the flips before."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self

from etc_sim.support.display import spelt
from proofs.crosscheck.instances import FrugalEvaluator, Space, Wishes, primitive, value_at, within
from proofs.crosscheck.models.finite import (
    OF_STEPS,
    SEQUENCE,
    Finite,
    Law,
    at_most,
    counting_from_one,
    entry,
    flips,
    horizon_of,
    is_decided,
)
from proofs.crosscheck.models.independent_rewards import noise
from proofs.crosscheck.models.samples import Progression, of_family
from proofs.crosscheck.parameters import Parameter, Setting, choice, size
from proofs.crosscheck.rewards import UninterpretedError
from proofs.crosscheck.unknowns import Z
from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import ABS, LE, Number, Term, Var
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.evaluation import EvaluationError, Evaluator, Point
from proofs.language.names import OMEGA
from proofs.language.printing import text
from proofs.language.structure import applied, arguments, head_of, subterms

MAX_FLIPS = 6
Path = tuple[int, ...]  # Z(0), which is 0, and then the flips.

_STAKES: dict[str, Callable[[Path, int], Fraction]] = {
    "": lambda z, t: Fraction(1),
    "·(1 − Z(t − 1))": lambda z, t: Fraction(1 - z[t - 1]),
    "·(1 + Z(t − 1))/2": lambda z, t: Fraction(1 + z[t - 1], 2),
    "/t": lambda z, t: Fraction(1, t),
}
_STOPS: dict[str, Callable[[Path], int]] = {
    "the first t with Z(t) = 1": lambda z: (*z[1:-1], 1).index(1) + (len(z) > 1),
    "the first t with Z(t) = 0": lambda z: (*z[1:-1], 0).index(0) + (len(z) > 1),
    "the last t before a Z(t) = 0": lambda z: (*z[1:], 0).index(0),
}
HEADS = choice("heads", {Fraction(1, 2): 3, Fraction(1, 10): 1, Fraction(9, 10): 1, Fraction(1, 100): 1})
CENTRE = choice("centre", {Fraction(1): 8, Fraction(11, 10): 1, Fraction(9, 10): 1})  # As a share of the coin's mean.
COIN = choice("coin", {"fresh": 6, "stuck": 1})
STAKE = choice("stake", dict.fromkeys(_STAKES, 1) | {"": 3})
PROCESS = choice("process", {"product": 2, "sum": 1})
STOP = choice("stop", dict.fromkeys(_STOPS, 1))
SCALE = size("scale", signed=False)

_FAIR = {"heads": Fraction(1, 2), "centre": Fraction(1), "coin": "fresh", "stake": "", "process": "product", "scale": 2}
_FAIR |= {"stop": "the first t with Z(t) = 1", "mu": 3, "delta": 1}
_SHOWCASES = [
    {**_FAIR, "n": 4, "u": 4, "eps": 4, "a": 16},
    {**_FAIR, "n": 1, "u": 1, "eps": 1, "a": 2},
    {**_FAIR, "n": 4, "u": 3, "eps": 1, "a": 3, "stake": "·(1 + Z(t − 1))/2", "stop": "the first t with Z(t) = 0"},
    {**_FAIR, "n": 3, "u": 3, "eps": 3, "a": 100, "heads": Fraction(1, 100)},
]


@dataclass(frozen=True)
class Walk(Finite):
    """A bet ξ(t) is the stake times Z(t) − `centre`. A stuck coin repeats its first flip, so only its mean is fair.

    `steps` are `mean` + `scale`·ξ(t), `processes` gather the bets, and `times` stop by the horizon. The `limits` of
    the steps are as close as can be.
    """

    heads: Fraction = Fraction(1, 2)
    centre: Fraction = Fraction(1, 2)
    coin: str = "fresh"
    stake: str = ""
    process: str = "product"
    stop: str = ""
    mean: Fraction = Fraction(0)
    scale: Fraction = Fraction(1)
    steps: Sequence[Var] = ()
    processes: Sequence[Var] = ()
    times: Sequence[Var] = ()
    limits: Mapping[Var, str] = field(default_factory=dict)
    families: Mapping[Var, Progression] = field(default_factory=dict)

    @staticmethod
    def settles(space: Space) -> set[Var]:
        if not space.mention("Known", *OF_STEPS):
            return set()
        return {each for each in space.variables if each.sort in (Z.sort, INT.of(OUTCOME), SEQUENCE)}

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        roles = _roles(space)
        needs_scale = roles["steps"] and not space.hypothesis("SubgaussianSteps")
        needed = {PROCESS: roles["processes"], STOP: roles["times"], SCALE: needs_scale}
        own = [HEADS, CENTRE, COIN, STAKE, *filter(needed.get, needed)]
        return [*own, *space.own.values(), *(each for family in roles["families"] for each in of_family(family))]

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        return _SHOWCASES

    @staticmethod
    def cost(space: Space) -> int:
        return 5

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        roles = _roles(space)
        roles["families"] = {name: Progression.of(name, setting) for name in roles["families"]}
        evaluator = FrugalEvaluator({**point, **roles["families"]})
        chosen = {each.name: setting[each] for each in (HEADS, COIN, STAKE, PROCESS, STOP, SCALE) if each in setting}
        walk = cls(horizon_of(space, evaluator, MAX_FLIPS), centre=setting[HEADS] * setting[CENTRE], **chosen, **roles)
        if hypothesis := space.hypothesis("SubgaussianSteps"):
            per_flip = math.sqrt(float(_least_noise({Fraction(0): 1 - walk.heads, Fraction(1): walk.heads})))
            allowed = noise((applied(hypothesis[2], Number(1)),), evaluator)
            walk = replace(walk, scale=allowed * Fraction(math.floor(100 / per_flip), 100))
        if hypothesis := hypothesis or space.hypothesis("FairSteps"):
            with suppress(EvaluationError):  # The steps are often given as X(t) − μ.
                at_rest = within(evaluator, dict.fromkeys(walk.steps, lambda *_: 0))
                if isinstance(excess := value_at(at_rest, hypothesis[1], 1, 0), Fraction):
                    walk = replace(walk, mean=-excess)
        return walk

    def _outcomes(self) -> Iterable[tuple[Path, Fraction]]:
        if self.coin == "stuck":
            return (((0, *face * self.horizon), chance) for face, chance in flips([self.heads]))
        return (((0, *faces), chance) for faces, chance in flips([self.heads] * self.horizon))

    def _bet(self, path: Path, time: int) -> Fraction:
        flip: int = counting_from_one(path[1:], time)
        return (flip - self.centre) * _STAKES[self.stake](path, time)

    def _step(self, path: Path, time: int) -> Fraction:
        return self.mean + self.scale * self._bet(path, time)

    def _wealth(self, path: Path, time: int) -> Fraction | int:
        bets = [self._bet(path, each) for each in range(1, time + 1)]
        return sum(bets) if self.process == "sum" else math.prod(1 + bet / self.centre for bet in bets)

    def _limit(self, kind: str, time: int) -> Fraction:
        steps = [self._step(path, time) for path, _ in self._possible]
        return {"least value": min(steps), "greatest value": max(steps), "greatest size": max(map(abs, steps))}[kind]

    @cached_property
    def values(self) -> Point:
        return {
            Z: self._random(entry),
            **dict.fromkeys(self.steps, self._random(self._step)),
            **dict.fromkeys(self.processes, self._random(self._wealth)),
            **{time: self._random(_STOPS[self.stop]) for time in self.times},
            **{family: partial(self._limit, kind) for family, kind in self.limits.items()},
            **self.families,
        }

    def _vouch(self, term: Term, evaluator: Evaluator) -> bool | None:
        if primitive(term) != "SubgaussianSteps":
            return super()._vouch(term, evaluator)
        history, steps, noises, horizon = arguments(term)
        for time in range(1, evaluator.integer(horizon) + 1):
            values, sigma = self._everywhere(steps, evaluator, time), value_at(evaluator, noises, time)
            if not is_decided(self._past(history, time, evaluator), values):
                return False
            cells, pasts = defaultdict(list), self._past(history, time - 1, evaluator)
            for past, value, chance in zip(pasts, values, self._chances, strict=True):
                cells[past].append((value, chance))
            for law in (self._law(*zip(*cell, strict=True)) for cell in cells.values()):
                if sum(value * chance for value, chance in law.items()):
                    return False
                if len(law) > 2:
                    raise UninterpretedError(term)
                if not at_most(_least_noise(law), balls.multiply(sigma, sigma)):
                    return False
        return True

    def __str__(self) -> str:
        def shifted(shift: Fraction) -> str:
            return f"{spelt(shift)} + " * bool(shift)

        flip = "a new flip" if self.coin == "fresh" else "one and the same flip"
        parts = [f"Z(0) = 0, and each later Z(t) is {flip}: 1 with probability {spelt(self.heads)}, else 0"]
        bet = f"(Z(t) − {spelt(self.centre)}){self.stake}"
        wealth = f"∑[t=1..s] {bet}" if self.process == "sum" else f"∏[t=1..s] (1 + {bet}/{spelt(self.centre)})"
        parts += [f"{each.name}(t) = {shifted(self.mean)}{spelt(self.scale)}·{bet}" for each in self.steps]
        parts += [f"{each.name}(s) = {wealth}" for each in self.processes]
        parts += [f"{each.name} is {self.stop}, or else {self.horizon}" for each in self.times]
        parts += [f"{text(family)}(t) is the {kind} that step t can have" for family, kind in self.limits.items()]
        return "; ".join([*parts, *(f"{text(name)}(j) = {terms}" for name, terms in self.families.items())])


def _least_noise(law: Law) -> Real:
    """The least σ² for which a law with at most two values is subgaussian about its mean, by Kearns and Saul."""
    p, width = min(law.values()), max(law) - min(law)
    if not width or 2 * p == 1:
        return width**2 / 4
    return balls.multiply(width**2 * (1 - 2 * p) / 2, 1 / balls.enclosure((1 - p) / p).log())


def _roles(space: Space) -> dict[str, Any]:
    """A guess at what each variable is meant to be."""
    process = space.mention("Supermartingale")
    heads = [head_of(part) for part in subterms([applied(process[1], Number(1), OMEGA)])] if process else []
    random = [each for each in space.of_sort(Z.sort) if each is not Z]
    processes = [each for each in random if each in heads or each.name == "M"]
    steps, limits = [each for each in random if each not in processes], {}
    for small, large in (arguments(part) for part in space.in_givens if head_of(part) is LE):
        if head_of(large) in steps:
            limits[head_of(small)] = "least value"
        elif not small.free.isdisjoint(steps):
            limits[head_of(large)] = "greatest size" if head_of(small) is ABS else "greatest value"
    return {
        "steps": steps,
        "processes": processes,
        "times": space.of_sort(INT.of(OUTCOME)),
        "limits": {each: limits[each] for each in space.of_sort(SEQUENCE) if each in limits},
        "families": [each for each in space.of_sort(SEQUENCE) if each not in limits],
    }
