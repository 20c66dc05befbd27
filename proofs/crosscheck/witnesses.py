"""A hypothesis that nothing meets would make a theorem say nothing, and one that everything meets is misnamed.

So each definition about the past is unfolded, and evaluated on a model that should meet it and on one that should not.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import product
from typing import Any, NamedTuple

from sympy import Lambda, Rational, log

from etc_sim.exact_values.enumeration import Rule, play
from etc_sim.model.bandit import Bandit
from etc_sim.support.balls import working_bits
from proofs import library
from proofs.crosscheck.instances import ROUGHLY, Instance, Space, primitive
from proofs.crosscheck.models.coins import Coins
from proofs.crosscheck.models.finite import Finite, Samples
from proofs.crosscheck.models.games import ALIVE, assumed_policies
from proofs.crosscheck.models.histories import PEEKS, Histories
from proofs.crosscheck.models.tables import FAIR, PEEK, Run, Table
from proofs.crosscheck.models.walks import STOP, Walk
from proofs.crosscheck.results import Check
from proofs.crosscheck.trials import BITS
from proofs.kernel.sorts import INT, REAL
from proofs.language.evaluation import Point
from proofs.language.from_sympy import to_term, to_variable
from proofs.language.notation import Indicator
from proofs.language.sequents import Sequent
from proofs.language.structure import unfolded
from proofs.library.symbols import F, M, N, Ns, X, Xs, Y, Zs, f, j, rule

_HALF, _MEANS = Fraction(1, 2), (Fraction(1, 5), Fraction(1, 2))
_RATES = [Fraction(-2), Fraction(1, 2), Fraction(2)]


class Witness(NamedTuple):
    """`arguments` are those of the definition. `samples` stand in for quantifiers that are not linear conditions."""

    arguments: tuple[Any, ...]
    honest: Finite
    cheat: Finite
    samples: Samples | None = None


@dataclass(frozen=True, kw_only=True)
class Played(Table):
    """An enumerated policy's play on each of some tables. An arm is alive for the pulls that it gets in the end."""

    rule: Rule
    tables: Sequence[Sequence[Sequence[int]]]

    def _outcomes(self) -> Iterator[tuple[Run, Fraction]]:
        for rows in self.tables:
            yield Run(rows, [arm + 1 for arm in play(self.rule, rows, len(rows[0]))]), Fraction(1, len(self.tables))

    @cached_property
    def values(self) -> Point:
        return {**super().values, ALIVE: self._random(lambda run, arm, pull: run.arms.count(arm) >= pull)}


@dataclass(frozen=True)
class Leaky(Table):
    """The cells before the first are no rewards, so it should not matter that they give the first away."""

    def _cell(self, run: Run, arm: int, pull: int) -> Any:
        return super()._cell(run, arm, max(1, pull))


@dataclass(frozen=True)
class Echo(Leaky):
    """Each arm pays its first reward again and again."""

    def _run(self, rows: Sequence[Sequence[int]], seed: int) -> Run:
        return super()._run([[row[0]] * len(row) for row in rows], seed)


@dataclass(frozen=True)
class Tired(Table):
    """Each arm pays nothing after its first reward."""

    def _run(self, rows: Sequence[Sequence[int]], seed: int) -> Run:
        return super()._run([[row[0]] + [0] * len(row) for row in rows], seed)


def played(hypothesis: Any, bandit: Bandit, horizon: int, runs: int) -> Played:
    """By the policy that the hypothesis names. Rows are long enough for each live arm to get past the horizon."""
    rng, width = random.Random(0), bandit.k * (horizon + 1)
    tables = [[[int(rng.random() < mean) for _ in range(width)] for mean in bandit.means] for _ in range(runs)]
    [(policy, arguments)] = assumed_policies(Space(Sequent.read(hypothesis, hypothesis), ()))
    return Played(horizon, bandit, rule=policy.rule_at(arguments), tables=tables)


def _of_policy(name: str, *others: Any) -> Witness:
    """The cheat plays with a σ that is twice as large."""
    policies = (getattr(library, name)(sigma, *others) for sigma in (Rational(1, 2), 1))
    honest, cheat = (played(each, Bandit.bernoulli(["0.2", "0.8", "0.5"]), horizon=10, runs=2) for each in policies)
    return Witness((Rational(1, 2), *others), honest, cheat)


def _of_walk(*arguments: Any, samples: Sequence[Fraction] = ()) -> Witness:
    walk = Walk(3, stake="/t", process="sum", steps=[to_variable(Xs)], processes=[to_variable(M)])
    return Witness((*arguments, 3), walk, replace(walk, coin="stuck"), {REAL: samples} if samples else None)


def _of_known() -> Witness:
    """Whether a gambler plays a second round. The samples are all the ways to say yes or no after two flips."""
    honest, cheat = (Walk(2, stop=stop, times=[to_variable(N)]) for stop in (STOP.values[0], STOP.values[-1]))
    answers = [partial(lambda table, x: table[int(2 * x(1) + x(2))], table) for table in product((0, 1), repeat=4)]
    return Witness((Indicator(N >= 2), 1), honest, cheat, {F.sort: answers})


def _of_divergence() -> Witness:
    """The divergence is 0.368 one way round, and 0.511 the other."""
    coins = [to_variable(X), to_variable(Y)]
    honest, cheat = (Coins(0, dict(zip(each, (Fraction(1, 10), _HALF), strict=True))) for each in (coins, coins[::-1]))
    steps = [partial(lambda height, x: height * (x > 0), rate) for rate in _RATES]
    return Witness((X, Y, Rational(37, 100)), honest, cheat, {REAL: _RATES, REAL.of(REAL): steps})


_TABLE, _RUNS = Table(2, Bandit.bernoulli(_MEANS), FAIR), Histories(2, _MEANS, _MEANS)
WITNESSES: dict[str, Callable[[], Witness]] = {
    "Causal": partial(Witness, (Lambda(f, rule(2, f)), 1), _RUNS, replace(_RUNS, reads="t")),
    "Known": _of_known,
    "Supermartingale": partial(_of_walk, M),
    "FairSteps": partial(_of_walk, Xs),
    "Fresh": partial(_of_walk, Xs),
    "SubgaussianSteps": partial(_of_walk, Xs, Lambda(j, 1 / (2 * j)), samples=_RATES),
    "NonAnticipating": partial(Witness, (2,), _TABLE, replace(_TABLE, seed=PEEK)),
    "HasMeans": partial(Witness, (), _TABLE, Tired(2, _TABLE.bandit)),
    "FreshRows": partial(Witness, (), Leaky(2, _TABLE.bandit), Echo(2, _TABLE.bandit)),
    "DivergenceAtMost": _of_divergence,
    "IsRule": partial(Witness, (2,), _RUNS, replace(_RUNS, reads="t")),
    "Plays": partial(Witness, (Ns, Zs, 2), _RUNS, replace(_RUNS, player=PEEKS)),
    "UCBSigma": partial(_of_policy, "UCBSigma", 10),
    "UCB1": partial(_of_policy, "UCB1"),
    "MOSS": partial(_of_policy, "MOSS", 10),
    "Elimination": partial(_of_policy, "Elimination", log(3)),
}


def meets(model: Finite, hypothesis: Any, samples: Samples | None = None) -> bool | None:
    """By the kernel's own definitions. A quantifier over all times or all pulls runs up to the model's horizon."""
    literal = replace(model, samples={INT: range(-1, model.horizon + 1), **(samples or {})})
    with suppress(ValueError, ArithmeticError), working_bits(BITS):
        return Instance({}, {}, literal).evaluator(ROUGHLY).truth(unfolded(to_term(hypothesis)))
    return None


@cache
def fault(name: str) -> str:
    """What is wrong with the library's definition of this name, if anything."""
    arguments, honest, cheat, samples = WITNESSES[name]()
    hypothesis = getattr(library, name)(*arguments)
    if meets(honest, hypothesis, samples) is not True:
        return f"{name} is not seen to hold of a model that should meet it"
    if meets(cheat, hypothesis, samples) is not False:
        return f"{name} is not seen to fail of a model that cheats"
    return ""


def against_witnesses(name: str, space: Space) -> list[Check]:
    assumed = [each for each in dict.fromkeys(map(primitive, space.in_givens)) if each in WITNESSES]
    faults = "\n".join(filter(None, map(fault, assumed)))
    return [Check(f"{name}: hypotheses", not faults, faults or ", ".join(assumed))] if assumed else []
