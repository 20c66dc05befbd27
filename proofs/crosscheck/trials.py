"""Trying a statement on one instance, with certainty."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from etc_sim.support.balls import working_bits
from etc_sim.support.display import counted
from proofs.crosscheck.instances import Instance, Space, primitive
from proofs.crosscheck.measurements import exact_ball
from proofs.crosscheck.models import MODELS
from proofs.crosscheck.parameters import Setting
from proofs.crosscheck.rewards import Measure
from proofs.kernel.sorts import REAL
from proofs.kernel.terms import AND, Term, Var, fresh
from proofs.language import balls
from proofs.language.constants import minus
from proofs.language.evaluation import Evaluator
from proofs.language.printing import text
from proofs.language.sequents import Sequent
from proofs.language.structure import applied, arguments, head_of, is_comparison, operands, unfolded

BITS = 256
MAX_BITS = 4096  # A wrong commit's cost keeps its digits inside the regret's ball down to about this size.


@dataclass(frozen=True)
class Trial:
    """`holds` is None if the claim is too close to call. `tightness` rises to 0 as a comparison's sides meet."""

    instance: Instance
    holds: bool | None
    tightness: float


def tally(trials: list[Trial]) -> str:
    ties = sum(trial.holds is None for trial in trials)
    return counted(len(trials), "instance") + f", {ties:,} too close to call" * bool(ties)


class Examiner:
    """Tries one statement, and remembers what has kept instances from counting."""

    def __init__(self, sequent: Sequent, digits: int) -> None:
        rate = Var("lam", REAL) if all(variable.name != "lam" for variable in sequent.variables) else fresh(REAL, "lam")
        self.sequent = Sequent(sequent.givens, _opened(sequent.claim, rate))
        self.space = Space(self.sequent, MODELS)
        self.exact: Measure = partial(exact_ball, digits=digits)
        self._parts = operands(self.sequent.claim, AND)
        self._links = [part for part in self._parts if is_comparison(part)]
        self._obstacles = set[Term | None]()
        self._givens = [*sequent.givens]
        if self.space.cost > 1:  # Those about numbers alone rule an instance out soonest.
            self._givens.sort(key=lambda given: any(variable.sort.domain for variable in given.free))

    def admitted(self, setting: Setting) -> Instance | None:
        """The instance, if it certainly meets every hypothesis."""
        given = None
        with suppress(ValueError, ArithmeticError), working_bits(BITS):
            instance = self.space.instance(setting)
            evaluator = instance.evaluator(self.exact)
            for given in self._givens:
                if evaluator.truth(given) is not True:
                    break
            else:
                return instance
        self._obstacles.add(given)
        return None

    def trial(self, instance: Instance) -> Trial | None:
        """None if the claim has no known value at this admitted instance."""
        claim = self.sequent.claim
        with suppress(ValueError, ArithmeticError):
            with working_bits(BITS):
                evaluator = instance.evaluator(self.exact)
                if (holds := evaluator.truth(claim)) is False:
                    return Trial(instance, False, 1)
                tightness = max((_tightness(link, evaluator) for link in self._links), default=-1)
            if holds is None:
                with working_bits(MAX_BITS):
                    holds = instance.evaluator(self.exact).truth(claim)
            if holds is not None or self._links == self._parts:
                return Trial(instance, holds, tightness)
        self._obstacles.add(claim)
        return None

    def obstacle(self) -> str:
        """Why no instance has counted."""
        if self.space.strangers:
            return f"no instance gives values to {', '.join(map(text, self.space.strangers))}"
        if self.sequent.claim in self._obstacles:
            return "its claim has no known value on the instances that meet its hypotheses"
        for given in reversed(self._givens):
            if given in self._obstacles:
                others = "other hypotheses" if self.space.cost > 1 else "hypotheses before it"
                return f"no instance is known to meet {text(given)} along with the {others}"
        return "no instance fits its hypotheses"

    def failure(self, instance: Instance) -> str:
        """An instance at which the claim is false, and the two numbers that make it so."""
        lines = [f"at {instance}" if str(instance) else "as it stands"]
        with working_bits(MAX_BITS):
            evaluator = instance.evaluator(self.exact)
            broken = next((part for part in self._parts if evaluator.truth(part) is False), self.sequent.claim)
            if broken not in self._links:
                return f"{lines[0]}\n{text(broken)} fails"
            sides = arguments(broken)
            values = [_digits(evaluator, side, 10) for side in sides]
            shown = zip(map(text, sides), values, strict=True)
            lines += [f"{side} = {value}" for side, value in shown if side != value]
            if values[0] == values[1]:
                lines.append(f"the first less the second = {_digits(evaluator, minus(*sides), 3)}")
        return "\n".join(lines)


def _opened(claim: Term, rate: Var) -> Term:
    """A claim to be subgaussian, as the bound on E exp(λX) that it means, so that no model can take it for granted."""
    if head_of(claim) is AND:
        return AND(*(_opened(part, rate) for part in arguments(claim)))
    if primitive(claim) != "Subgaussian":
        return claim
    _integrable, bound = operands(applied(arguments(unfolded(claim))[0], rate), AND)
    return bound


def _tightness(link: Term, evaluator: Evaluator) -> float:
    left, right = (balls.enclosure(evaluator.number(side)) for side in arguments(link))
    share = (left - right) / (abs(left) + abs(right))
    return float(share) if share.is_finite() else 0


def _digits(evaluator: Evaluator, term: Term, most: int) -> str:
    """Only certain ones, and no trailing zeros."""
    mantissa, e, exponent = str(balls.enclosure(evaluator.number(term)).str(most, radius=False)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
