"""A bandit played by a policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from etc_sim.model.bandit import Bandit
from etc_sim.support.display import counted
from proofs import library
from proofs.crosscheck.instances import FrugalEvaluator, Space, Wishes, primitive
from proofs.crosscheck.measurements import Commitment
from proofs.crosscheck.models.independent_rewards import RewardModel, noise, rational
from proofs.crosscheck.parameters import BIAS, LAW, Parameter, Setting, choice, count, size
from proofs.crosscheck.policies import ETC, POLICIES, Argument, Policy, Regret, law_of_pulls
from proofs.crosscheck.rewards import NO_OUTCOME, Measure, Rewards, UninterpretedError, magnitude
from proofs.crosscheck.unknowns import Z
from proofs.kernel.terms import Const, Number, Term, Var, expanded, substitute
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.evaluation import EvaluationError, Evaluator, Point, Value
from proofs.language.from_sympy import to_variable
from proofs.language.names import contexts
from proofs.language.structure import arguments, head_of
from proofs.library import symbols

A, R, MU, K, BEST = map(to_variable, (symbols.A, symbols.R, symbols.mus, symbols.k, symbols.best))
ALIVE = to_variable(symbols.Alive)
ARMS = choice("k", {1: 1, 2: 90, 3: 6, 4: 1.5, 5: 1, 6: 0.1, 7: 0.1, 8: 0.1, 9: 0.1, 10: 0.3})
GAP = size("gap", signed=False)
SPACING = choice("spacing", {"equal": 2, "growing": 1, "one worse arm": 1})
ORDER = choice("order", {"best first": 1, "best last": 1})
EXPLORE = count("m")  # For a statement about any policy, which ETC stands in for.

_COINS = {"law": "bernoulli", "sigma": Fraction(1, 2)}
_ENUMERATED: list[Wishes] = [
    {**_COINS, "n": 30, "gap": Fraction("0.8"), "order": "best last"},
    {**_COINS, "n": 20, "gap": Fraction("0.2"), "sigma": 2},
    {**_COINS, "n": 14, "k": 3, "gap": Fraction("0.4")},
    {**_COINS, "n": 1, "gap": Fraction("0.9"), "order": "best last"},
]
# Small gaps bring the most pulls to count. MOSS's bound is below the worst possible regret only at large ones.
_LONG: list[Wishes] = [
    {"n": 1000, "gap": Fraction("0.5")},
    {"n": 100, "k": 3, "gap": 10, "order": "best last"},
    {**_COINS, "n": 1000, "gap": Fraction("0.4"), "order": "best last"},
]
# The gap 1/√(8m) of ETC's lower bound is rational at these m.
_NORMAL: list[Wishes] = [{"m": 2}, {"m": 18, "n": 10_000}, {"m": 4}, {"m": 5, "order": "best last"}, {"m": 1, "n": 2}]


@dataclass(frozen=True)
class Game(RewardModel):
    """No Bernoulli mean is 0 or 1, so ETC may commit to any arm.

    Of other policies only the regret is known and, if they are enumerated, the pulls in `horizon` rounds.
    The past Z is a seed for breaking ties, and then the rewards.
    """

    ties: str
    policy: Policy
    arguments: tuple[Any, ...]
    stands_in: bool = False
    horizon: int = 0

    @staticmethod
    def settles(space: Space) -> set[Var]:
        return set() if {A, R, MU}.isdisjoint(space.variables) else {A, R, MU, K, BEST, ALIVE, Z}

    @staticmethod
    def parameters(space: Space) -> list[Parameter]:
        gap = [GAP] * (_preset_gap(space) is None)
        explore = [EXPLORE] * (A in space.variables and not assumed_policies(space))
        return [ARMS, LAW, *gap, BIAS, SPACING, ORDER, *space.own.values(), *explore]

    @staticmethod
    def only_simulated(space: Space) -> Sequence[Wishes]:
        return _LONG if (policy := _policy(space)).rule and policy.simulator else ()

    @staticmethod
    def only_exact(space: Space) -> bool:
        return not _policy(space).simulator

    @staticmethod
    def showcases(space: Space) -> Sequence[Wishes]:
        return _ENUMERATED if _policy(space).rule else _NORMAL if space.hypothesis("StandardNormal") else ()

    @staticmethod
    def cost(space: Space) -> int:
        return 4 if _policy(space).rule else 1

    @classmethod
    def fitted(cls, space: Space, setting: Setting, point: Point) -> Self:
        gap = _preset_gap(space) or Number(setting[GAP])
        means = _means(setting, rational(gap, FrugalEvaluator({**point, K: setting[ARMS]})))
        evaluator = FrugalEvaluator({**point, **arm_values(means)})
        if setting[LAW] == "gaussian":
            bandit = Bandit.gaussian(means, noise(space.hypothesis("SubgaussianRewards"), evaluator))
        elif min(means) > 0 and max(means) < 1:
            bandit = Bandit.bernoulli(means)
        else:
            raise EvaluationError("these are not the means of coins")
        policy, terms = (assumed_policies(space) or [(ETC, (Number(setting.get(EXPLORE, 1)),))])[0]
        if policy.rule:
            exact = tuple(_closed(term, evaluator) for term in terms)
            policy.rule_at(exact)  # It refuses values at which no policy meets the definition.
            horizon = evaluator.integer(counted_at[-2]) if (counted_at := space.mention("pulls")) else 0
            return cls(Rewards(bandit, R), "first", policy, exact, horizon=max(0, horizon))
        values = tuple(rational(term, evaluator) for term in terms)
        if policy is ETC and values[0] < 1:
            raise EvaluationError("ETC explores at least once")
        ties = "first" if setting[LAW] == "bernoulli, first" else "random"
        return cls(Rewards(bandit, R), ties, policy, values, EXPLORE in setting)

    @property
    def values(self) -> Point:
        return arm_values(self.rewards.bandit.means)

    @property
    def explore(self) -> int | None:
        return int(self.arguments[0]) if self.policy is ETC else None

    def _own(self, measure: Measure, term: Term, evaluator: Evaluator) -> Value | None:
        head, args, arms = head_of(term), arguments(term), self.rewards.bandit
        if head is A:
            return self._played(term, *map(evaluator.integer, args))
        name = primitive(term)
        if head is not R and not name:
            return None
        if not has_own_context(term):
            raise UninterpretedError(term)
        numbers = [arg for arg in args if not arg.sort.domain]
        if name == "pulls":
            return self._pulls(term, *map(evaluator.integer, numbers))
        if name == "Regret":
            return self.regret(measure, term, *map(evaluator.integer, numbers))
        k, *rest = map(evaluator.number, numbers)
        certain = {
            **dict.fromkeys(("Policy", "NonAnticipating", "IndependentRewards", "FreshRows", "HasMeans"), True),
            self.policy.definition: name == self.policy.definition
            and tuple(_closed(arg, evaluator) for arg in args[-len(self.arguments) :]) == self.arguments,
            "SubgaussianRewards": all(1 not in balls.signs(balls.subtract(arms.sigma, magnitude(x))) for x in rest),
            "BoundedRewards": arms.rewards == "bernoulli",
        }
        if isinstance(k, Fraction) and k == arms.k and certain.get(name):
            return True
        raise UninterpretedError(term)

    def _played(self, term: Term, round_: int, outcome: int) -> int:
        k = self.rewards.bandit.k
        if self.explore is None or outcome == NO_OUTCOME or round_ < 1:
            raise UninterpretedError(term)
        return 1 + ((round_ - 1) % k if round_ <= self.explore * k else outcome)

    def _pulls(self, term: Term, arm: int, horizon: int, outcome: int) -> int:
        k = self.rewards.bandit.k
        if outcome == NO_OUTCOME or not 1 <= arm <= k or horizon < 0:
            raise UninterpretedError(term)
        if self.explore is None:
            if horizon != self.horizon:
                raise UninterpretedError(term)
            return self._shares[outcome][0][arm - 1]
        return min(self.explore, (horizon - arm) // k + 1) + max(0, horizon - self.explore * k) * (arm == outcome + 1)

    def regret(self, measure: Measure, term: Term, best: int, horizon: int) -> Real:
        arms = self.rewards.bandit
        if not 1 <= best <= arms.k or arms.gaps[best - 1] or horizon < 0:
            raise UninterpretedError(term)
        if not (any(arms.gaps) or self.policy.rule):  # Or a search would seem to have reached any horizon.
            return Fraction(0)
        if self.explore and horizon <= self.explore * arms.k:
            return Fraction(sum(gap * self._pulls(term, arm, horizon, 0) for arm, gap in enumerate(arms.gaps, 1)))
        return measure(Regret(self.policy, self.arguments, arms, horizon, self.ties))

    def _outcomes(self, function: Term) -> range:
        """The arms that ETC may commit to, or another policy's shares. Asking for a reward then fails."""
        return range(len(self._shares) if self.policy.rule else self.rewards.bandit.k)

    @property
    def _shares(self) -> list[tuple[tuple[int, ...], Fraction]]:
        return law_of_pulls(self.policy, self.arguments, self.rewards.bandit, self.horizon)

    def _chance(self, measure: Measure, outcome: int) -> Real:
        if self.explore is None:
            return self._shares[outcome][1]
        return measure(Commitment(self.rewards.bandit, self.explore, self.ties, outcome))

    def __str__(self) -> str:
        player = f"ETC with {counted(self.explore or 0, 'pull')} of each arm, on " * self.stands_in
        has_rule = self.ties == "first" and self.rewards.bandit.rewards == "bernoulli"
        return f"{player}{self.rewards.bandit}{', ties to the first arm' * has_rule}"


def has_own_context(term: Term) -> bool:
    """Whether a defined term speaks of the model's means, rewards and actions, and not of others."""
    if not isinstance(head := head_of(term), Const):
        return False
    pairs = zip(contexts[head], arguments(term), strict=False)
    return all(arg is expanded(own) for own, arg in pairs if own.sort.domain)


def assumed_policies(space: Space) -> list[tuple[Policy, tuple[Term, ...]]]:
    """The policies that hypotheses name, each with the arguments that follow its context."""
    found = ((policy, space.hypothesis(policy.definition)) for policy in POLICIES)
    return [(each, args[len(getattr(library, each.definition)._context) :]) for each, args in found if args]


def _policy(space: Space) -> Policy:
    return next((policy for policy, _ in assumed_policies(space)), ETC)


def _closed(term: Term, evaluator: Evaluator) -> Argument:
    if not term.sort.domain and isinstance(value := evaluator.number(term), Fraction):
        return value
    if any(variable.sort.domain for variable in term.free):
        raise UninterpretedError(term)
    return substitute(term, {variable: Number(rational(variable, evaluator)) for variable in term.free})


def _preset_gap(space: Space) -> Term | None:
    """A value that is known before the means are, and that a hypothesis may make their gap, as in Δ = 1/√n."""
    values = (value for side, value in space.equations if MU in side.free and head_of(side) is not MU)
    preset = (value for value in values if not any(space.depends(value, each) for each in (MU, BEST, A, R)))
    return next((value for value in preset if value is not Number(0)), None)


def _means(setting: Setting, gap: Fraction) -> list[Fraction]:
    """Gaussian arms have 0 as their best mean, unless a `bias` places them in the unit interval like coins."""
    k = setting[ARMS]
    steps = {"equal": [0] + [1] * (k - 1), "growing": [*range(k)], "one worse arm": [0] * (k - 1) + [int(k > 1)]}
    gaps = [step * gap for step in steps[setting[SPACING]]]
    centred = setting[LAW] == "gaussian" and setting[BIAS] == Fraction(1, 2)
    top = 0 if centred else max(gaps) + (1 - max(gaps)) * setting[BIAS]
    return [top - below for below in (gaps if setting[ORDER] == "best first" else gaps[::-1])]


def arm_values(means: Sequence[Fraction]) -> Point:
    def mean(arm: int) -> Fraction:
        if not 1 <= arm <= len(means):
            raise EvaluationError(f"there is no arm {arm}")
        return means[arm - 1]

    return {K: len(means), BEST: means.index(max(means)) + 1, MU: mean}
