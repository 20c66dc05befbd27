"""A proved bound held to the two other witnesses: exact values and simulation."""

import random
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from flint import arb, ctx

from proofs.crosscheck.instances import Instance
from proofs.crosscheck.knobs import Setting
from proofs.crosscheck.measurements import FALSE_ALARM_RATE, Measurement, simulated_ball
from proofs.crosscheck.results import Check, Comparison, counted
from proofs.crosscheck.rewards import Measure
from proofs.crosscheck.trials import BITS, Bench, Trial
from proofs.language import balls
from proofs.language.evaluation import Evaluator
from proofs.tactics.statements import Statement, _has_expectation

DIGITS = 50
RANDOM_INSTANCES, MAX_DRAWS = 20, 400
_DRAWS_PER_SHOWCASE = 30

_PLAIN = {"k": 2, "law": "gaussian", "bias": Fraction(1, 2), "spacing": "growing", "order": "best first", "i": 2}
_PLAIN |= {"sigma": 1, "mu": 0, "a": 0, "b": 1, "n": 1000, "m": 141, "delta": Fraction("0.05")}
_PLAIN |= {"gap": Fraction("0.1"), "eps": Fraction("0.05")}
_COINS = {"law": "bernoulli", "sigma": Fraction(1, 2)}
# Values, by the library's names for them, at which a simulation can see an error.
_FOR_ANY_POLICY = [
    {"gap": 1},
    {"k": 3, "gap": Fraction("0.5"), "m": 20},
    {**_COINS, "sigma": 1, "gap": Fraction("0.8")},
]
_SHOWCASES = [
    {},
    {"n": 2000, "m": 246},  # LS Figure 6.2.
    *({"gap": Fraction(step, 20)} for step in range(1, 21)),  # LS Figure 6.1.
    {"eps": 2, "n": 1, "m": 1, "gap": 1, "a": 1},
    {"sigma": 2, "mu": 3, "gap": Fraction("0.5"), "m": 50, "eps": Fraction("0.1"), "order": "best last", "i": 1},
    {"k": 3, "m": 50},
    {**_COINS, "m": 50, "eps": Fraction("0.02")},
    {**_COINS, "law": "bernoulli, first", "m": 5, "gap": Fraction("0.2"), "order": "best last", "i": 1},
    # Probabilities near 1e-100.
    {"n": 10_000, "m": 1000, "gap": Fraction("0.953"), "eps": Fraction("0.213"), "delta": Fraction("1e-100")},
    {"n": 1, "m": 1, "eps": Fraction("21.3")},
    {**_COINS, "m": 1000, "gap": Fraction("0.45"), "eps": Fraction("0.325")},
]


def cross_check(statement: Statement) -> list[Check]:
    """No checks if the claim says nothing of chance, or if no instance is known to meet the hypotheses."""
    bench = Bench(statement._sequent, DIGITS)
    if bench.space.strangers or not _has_expectation(bench.sequent.claim):
        return []
    if bench.space.plays_ucb:
        return against_simulation_alone(statement.name, bench)
    trials = [*filter(None, map(bench.trial, showcases(bench, _SHOWCASES)))]
    rng = random.Random(0)
    drawn = [*islice(filter(None, (bench.trial(bench.space.draw(rng)) for _ in range(MAX_DRAWS))), RANDOM_INSTANCES)]
    if not trials + drawn:
        return []
    simulation = _against_simulation(statement.name, bench, trials or drawn)
    return [_against_exact_values(statement.name, bench, trials + drawn), *filter(None, [simulation])]


def showcases(bench: Bench, wishes: list[dict[str, Any]]) -> list[Setting]:
    """For each wish, a setting that meets the hypotheses. A wish that the hypotheses forbid is dropped."""
    found: dict[tuple[Any, ...], Setting] = {}
    for wish in wishes:
        rng = random.Random(0)
        settings = {
            (*s.values(),): s for s in (bench.space.draw(rng, _PLAIN | wish) for _ in range(_DRAWS_PER_SHOWCASE))
        }
        found |= islice(((key, setting) for key, setting in settings.items() if bench.admitted(setting)), 1)
    return [*found.values()]


def _against_exact_values(name: str, bench: Bench, trials: list[Trial]) -> Check:
    name = f"{name}: exact value within bound"
    if broken := next((trial for trial in trials if trial.holds is False), None):
        return Check(name, False, "fails " + bench.failure(broken).replace("\n", "; "))
    ties = sum(trial.holds is None for trial in trials)
    return Check(name, True, f"{counted(len(trials), 'instance')} at {DIGITS} digits" + f", {ties} equal" * bool(ties))


class _Simulator:
    """Simulates each measurement that it is asked for, and keeps a list of them."""

    def __init__(self) -> None:
        self.used: dict[Measurement, arb] = {}

    def __call__(self, measurement: Measurement) -> arb:
        self.used[measurement] = simulated_ball(measurement)
        return self.used[measurement]

    def trials(self, bench: Bench, settings: list[Setting]) -> Iterator[tuple[Trial, dict[Measurement, arb]]]:
        for setting in settings:
            own = _Simulator()
            if (trial := bench.trial(setting, own)) and own.used:
                self.used |= own.used
                yield trial, own.used


def _against_simulation(name: str, bench: Bench, trials: list[Trial]) -> Check | None:
    simulator, comparisons, misses, count = _Simulator(), [], [], 0
    for trial, used in simulator.trials(bench, [trial.setting for trial in trials]):
        count += 1
        comparisons += _compared(bench, trial.instance, bench.exact)
        for measurement, seen in used.items():
            if not seen.overlaps(exact := bench.exact(measurement)):
                low, high = float(seen.lower()), float(seen.upper())
                misses.append(f"simulated {low:.6g} to {high:.6g}, but exactly {float(exact):.6g}, at {trial.instance}")
    if not count:
        return None
    message, rate = next(iter(misses), counted(count, "instance")), FALSE_ALARM_RATE * len(simulator.used)
    return Check(f"{name}: simulation equals exact value", not misses, message, rate, (*comparisons,))


def against_simulation_alone(name: str, bench: Bench) -> list[Check]:
    """For UCB, whose regret has no exact value. The check fails only if a whole interval lies beyond the bound."""
    simulator = _Simulator()
    trials = [trial for trial, _ in simulator.trials(bench, showcases(bench, _FOR_ANY_POLICY))]
    if not trials:
        return []
    comparisons = [comparison for trial in trials for comparison in _compared(bench, trial.instance, None)]
    broken = [f"contradicted by simulation at {trial.instance}" for trial in trials if trial.holds is False]
    message, rate = next(iter(broken), counted(len(trials), "instance")), FALSE_ALARM_RATE * len(simulator.used)
    return [Check(f"{name}: simulation within bound", not broken, message, rate, (*comparisons,))]


def _compared(bench: Bench, instance: Instance, exact: Measure | None) -> list[Comparison]:
    if not (sides := bench.sequent.sides()):
        return []

    def value(side: int, measure: Measure) -> arb:
        with ctx.workprec(BITS):
            return balls.enclosure(Evaluator(instance.point, instance.supply(measure)).number(sides[side]))

    def decimal(ball: arb) -> Decimal:
        middle, _, exponent = ball.mid_rad_10exp(DIGITS)
        return Decimal(f"{middle}e{exponent}")

    seen = value(0, simulated_ball)
    truth, bound = exact and decimal(value(0, exact)), decimal(value(1, exact or simulated_ball))
    return [Comparison(str(instance), max(0.0, float(seen.lower())), float(seen.upper()), truth, bound)]
