"""A proved bound held to the two other witnesses: exact values and simulation."""

import math
import random
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from flint import arb

from etc_sim.support.balls import working_bits
from etc_sim.support.display import counted
from proofs import library
from proofs.crosscheck.instances import Instance, Space, Wishes
from proofs.crosscheck.measurements import FALSE_ALARM_RATE, Measurement, simulated_ball
from proofs.crosscheck.models import MODELS
from proofs.crosscheck.results import Check, Comparison
from proofs.crosscheck.rewards import Measure
from proofs.crosscheck.trials import BITS, Examiner, tally
from proofs.crosscheck.witnesses import against_witnesses
from proofs.language import balls
from proofs.tactics.statements import Statement

DIGITS = 50
RANDOM_INSTANCES, MAX_DRAWS = 15, 600
_DRAWS_PER_SHOWCASE = 30

# The library's labelled theorems that have no cross-check, each with the reason.
EXEMPT = dict.fromkeys(
    ("etc_optimal_m_sigma", "etc_optimal_m", "etc_optimal_m_lambert", "etc_m_feasible"),
    "it speaks of numbers alone, so there is nothing to simulate",
)

# Values, by the library's names for them, at which a simulation can see an error. Other names get random values.
_PLAIN = {"k": 2, "law": "gaussian", "bias": Fraction(1, 2), "spacing": "growing", "order": "best first", "i": 2}
_PLAIN |= {"sigma": 1, "mu": 0, "a": 0, "b": 1, "n": 1000, "m": 141, "delta": Fraction("0.05")}
_PLAIN |= {"gap": Fraction("0.1"), "eps": Fraction("0.05")}
_COINS = {"law": "bernoulli", "sigma": Fraction(1, 2)}
_SHOWCASES: list[dict[str, Any]] = [
    {},
    {"n": 2000, "m": 246},  # LS Figure 6.2.
    *({"gap": Fraction(step, 10)} for step in range(2, 11)),  # LS Figure 6.1.
    {"eps": 2, "n": 1, "m": 1, "gap": 1},
    {"sigma": 2, "mu": 3, "gap": Fraction("0.5"), "m": 50, "eps": Fraction("0.1"), "order": "best last", "i": 1},
    {"k": 3, "m": 50},
    {**_COINS, "m": 50, "eps": Fraction("0.02")},
    {**_COINS, "k": 3, "m": 10, "bias": Fraction("0.1"), "n": 100},
    {**_COINS, "law": "bernoulli, first", "m": 5, "gap": Fraction("0.2"), "order": "best last", "i": 1},
    {**_COINS, "n": 4, "lam": Fraction("0.1"), "c(1)": 1, "ratio of c": Fraction(-3, 2), "sigma(1)": 1},
    # Probabilities near 1e-100.
    {"n": 10_000, "m": 1000, "gap": Fraction("0.953"), "eps": Fraction("0.213"), "delta": Fraction("1e-100")},
    {"n": 1, "m": 1, "eps": Fraction("21.3")},
    {**_COINS, "m": 1000, "gap": Fraction("0.45"), "eps": Fraction("0.325")},
]


def cross_check(statement: Statement) -> list[Check]:
    """There are no checks unless the claim bounds an expectation and some instance meets the hypotheses."""
    examiner = Examiner(statement._sequent, DIGITS)
    space = examiner.space
    if space.strangers or not space.bounds_expectation:
        return []
    wishes = (space.model and space.model.showcases(space)) or _SHOWCASES
    chosen = [*filter(None, map(examiner.trial, _showcases(examiner, wishes)))]
    rng = random.Random(0)
    admitted = filter(None, (examiner.admitted(space.draw(rng)) for _ in range(MAX_DRAWS)))
    drawn = [*islice(filter(None, map(examiner.trial, admitted)), RANDOM_INSTANCES // space.cost)]
    simulation = against_simulation(statement.name, examiner, [trial.instance for trial in chosen or drawn[:5]])
    if not chosen + drawn:
        return simulation
    broken = next((trial for trial in chosen + drawn if trial.holds is False), None)
    message = examiner.failure(broken.instance) if broken else tally(chosen + drawn)
    return [Check(f"{statement.name}: exact values", not broken, message), *simulation]


def library_checks(theorem: Statement) -> list[Check]:
    """A labelled theorem must not pass by having nothing to be tried on, unless it is exempt."""
    checks = cross_check(theorem)
    space = Space(theorem._sequent, MODELS)
    if space.model and space.model.only_exact(space):
        checks = checks or [Check(f"{theorem.name}: exact values", False, "no instance meets its hypotheses")]
    elif theorem.name not in EXEMPT and not any(check.false_alarm_rate for check in checks):
        checks.append(Check(f"{theorem.name}: simulation", False, "no instance could be simulated"))
    return [*checks, *against_witnesses(theorem.name, space)]


def why_unchecked(theorem: Statement) -> str:
    """What to say of a proved theorem that has no checks, if it might be expected to."""
    if theorem.name in EXEMPT and theorem is getattr(library, theorem.name):
        return f"{theorem.name} is exempt from cross-checks: {EXEMPT[theorem.name]}"
    if Examiner(theorem._sequent, DIGITS).space.bounds_expectation:
        return f"{theorem.name} is proved, but no known instance can cross-check it"
    return ""


def _showcases(examiner: Examiner, wishes: Iterable[Wishes]) -> Iterable[Instance]:
    """An instance for each wish that the hypotheses allow."""
    found: dict[tuple[Any, ...], Instance] = {}
    for wish in wishes:
        rng = random.Random(0)
        drawn = (examiner.space.draw(rng, {**_PLAIN, **wish}) for _ in range(_DRAWS_PER_SHOWCASE))
        different = {(*setting.values(),): setting for setting in drawn}.values()
        for instance in islice(filter(None, map(examiner.admitted, different)), 1):
            found[(*instance.setting.values(),)] = instance
    return found.values()


def against_simulation(name: str, examiner: Examiner, instances: Iterable[Instance] = ()) -> list[Check]:
    """On these instances each interval must hold the exact value. On larger ones it must not be beyond the bound."""
    large = _showcases(examiner, examiner.space.only_simulated)
    cases = [*((instance, examiner.exact) for instance in instances), *((instance, None) for instance in large)]
    runs = [(instance, exact, *found) for instance, exact in cases if (found := _simulated(examiner, instance))]
    faults, comparisons = [], []
    for instance, exact, intervals, holds in runs:
        comparisons += _compared(examiner, instance, exact)
        if not exact and holds is False:
            faults.append(f"at {instance}\nthe simulation contradicts the claim: {_spans(*intervals.values())}")
        for measurement, seen in intervals.items():
            if exact and not seen.overlaps(truth := exact(measurement)):
                faults.append(f"at {instance}\n{_spans(seen)}, but the exact value is {float(truth):.6g}")
    rate = FALSE_ALARM_RATE * len({measurement for *_, intervals, _ in runs for measurement in intervals})
    message = faults[0] if faults else counted(len(runs), "instance")
    return [Check(f"{name}: simulation", not faults, message, rate, tuple(comparisons))] if runs else []


def _spans(*intervals: arb) -> str:
    return "simulated " + " and ".join(f"{float(each.lower()):.6g} to {float(each.upper()):.6g}" for each in intervals)


def _simulated(examiner: Examiner, instance: Instance) -> tuple[dict[Measurement, arb], bool | None] | None:
    """The interval of each measurement in it, and what those say of the claim. None if it is too rare or long."""
    intervals: dict[Measurement, arb] = {}
    with suppress(ValueError, ArithmeticError), working_bits(BITS):
        evaluator = instance.evaluator(lambda each: intervals.setdefault(each, simulated_ball(each)))
        holds = evaluator.truth(examiner.sequent.claim)
        return (intervals, holds) if intervals else None
    return None


def _compared(examiner: Examiner, instance: Instance, exact: Measure | None) -> list[Comparison]:
    """An example for display. There is none if its numbers are beyond a float or a Decimal."""
    if not (sides := examiner.sequent.sides()):
        return []

    def value(side: int, measure: Measure) -> arb:
        with working_bits(BITS):
            return balls.enclosure(instance.evaluator(measure).number(sides[side]))

    try:
        seen = value(0, simulated_ball)
        truth, bound = exact and _decimal(value(0, exact)), _decimal(value(1, exact or simulated_ball))
        shown = Comparison(str(instance), float(seen.lower()), float(seen.upper()), truth, bound)
    except (ValueError, ArithmeticError):
        return []
    return [shown] if math.isfinite(shown.high - shown.low) else []


def _decimal(ball: arb) -> Decimal:
    """The certain digits, up to DIGITS."""
    return Decimal(ball.str(DIGITS, radius=False))
