"""Trying a statement on one instance, with certainty."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from flint import ctx

from proofs.crosscheck.instances import Instance, Space
from proofs.crosscheck.knobs import Setting
from proofs.crosscheck.measurements import exact_ball
from proofs.crosscheck.rewards import Measure
from proofs.kernel.sorts import REAL
from proofs.kernel.terms import AND, EQ, LE, LT, Term
from proofs.language import balls, evaluation
from proofs.language.constants import minus
from proofs.language.evaluation import Evaluator
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, operands
from proofs.tactics.statements import Sequent

BITS = 256
MAX_BITS = 4096  # A wrong commit's cost keeps its digits inside the regret down to about this size.


@dataclass(frozen=True)
class Trial:
    """An instance that certainly meets every hypothesis. `holds` is None if the claim is too close to call.

    `tightness` rises to 0 as the sides of a comparison meet.
    """

    setting: Setting
    instance: Instance
    holds: bool | None
    tightness: float


class Bench:
    """Tries one statement, and remembers what kept instances from counting."""

    def __init__(self, sequent: Sequent, digits: int) -> None:
        self.sequent, self.space = sequent, Space(sequent)
        self.exact: Measure = partial(exact_ball, digits=digits)
        self._links = [link for link in operands(sequent.claim, AND) if _is_comparison(link)]
        self._obstacles = Counter[Term]()

    def admitted(self, setting: Setting) -> Instance | None:
        """The instance, if it certainly meets every hypothesis."""
        given = None
        try:
            with ctx.workprec(BITS):
                instance = self.space.instance(setting)
                evaluator = Evaluator(instance.point, instance.supply(self.exact))
                for given in self.sequent.givens:
                    if evaluator.truth(given) is not True:
                        break
                else:
                    return instance
        except (ValueError, ArithmeticError):
            pass
        self._obstacles.update(filter(None, [given]))
        return None

    def trial(self, setting: Setting, measure: Measure | None = None) -> Trial | None:
        if not (instance := self.admitted(setting)):
            return None
        supply = instance.supply(measure or self.exact)
        try:
            with ctx.workprec(BITS):
                evaluator = Evaluator(instance.point, supply)
                holds = evaluator.truth(self.sequent.claim)
                tightness = (
                    1 if holds is False else max((_tightness(link, evaluator) for link in self._links), default=-1)
                )
            if holds is None:
                holds = evaluation.truth(self.sequent.claim, instance.point, supply=supply, precision=MAX_BITS)
        except (ValueError, ArithmeticError):
            holds = None
        else:
            if holds is not None or len(self._links) == len(operands(self.sequent.claim, AND)):
                return Trial(setting, instance, holds, tightness)
        self._obstacles[self.sequent.claim] += 1
        return None

    def obstacle(self) -> str:
        """Why no instance has counted."""
        if self.space.strangers:
            return f"no instance gives values to {', '.join(map(text, self.space.strangers))}"
        if self.sequent.claim in self._obstacles:
            return "its claim has no known value on the instances that meet its hypotheses"
        for given in reversed(self.sequent.givens):
            if given in self._obstacles:
                return f"no instance is known to meet {text(given)} along with the hypotheses before it"
        return "no instance fits its hypotheses"

    def failure(self, trial: Trial, measure: Measure | None = None) -> str:
        """The instance, and the two numbers that break the claim there."""
        instance = trial.instance
        supply = instance.supply(measure or self.exact)

        def number(term: Term, digits: int) -> str:
            with ctx.workprec(MAX_BITS):
                return str(balls.enclosure(Evaluator(instance.point, supply).number(term)).str(digits, radius=False))

        lines = [f"at {instance}"]
        for link in self._links:
            if evaluation.truth(link, instance.point, supply=supply, precision=MAX_BITS) is False:
                left, right = arguments(link)
                values = [_short(number(side, 10)) for side in (left, right)]
                lines += [f"{text(side)} = {value}" for side, value in zip((left, right), values, strict=True)]
                if values[0] == values[1]:
                    lines.append(f"the first less the second = {_short(number(minus(left, right), 3))}")
                break
        return "\n".join(lines)


def _is_comparison(term: Term) -> bool:
    return head_of(term) in (LE, LT, EQ) and arguments(term)[0].sort.fits(REAL)


def _tightness(link: Term, evaluator: Evaluator) -> float:
    left, right = (balls.enclosure(evaluator.number(side)) for side in arguments(link))
    share = (left - right) / (abs(left) + abs(right))
    return float(share) if share.is_finite() else 0


def _short(digits: str) -> str:
    """Arb's digits without their trailing zeros."""
    mantissa, _, exponent = digits.partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + (f"e{exponent}" if exponent else "")
