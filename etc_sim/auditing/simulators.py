"""Audits of a closed simulator, which shows nothing but the regret of each run."""

import hashlib
import math
import reprlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from etc_sim.auditing.options import MAX_RUNS, MAX_TUNED_ARMS, check_signature, checked_timeout
from etc_sim.auditing.results import Audit, Finding
from etc_sim.auditing.stages.frequencies import MISS_RATE, Chance, commit_chances, frequency_message, power
from etc_sim.auditing.stages.table_search import SEED_LIMIT
from etc_sim.auditing.watchdog import Abandoned, Stalled, Watchdog, seed_globals
from etc_sim.exact_values.regret import check_exact_law
from etc_sim.model.arrays import Floats
from etc_sim.model.bandit import Bandit
from etc_sim.model.experiment import Experiment
from etc_sim.support.display import counted
from etc_sim.support.inputs import TIE_RULES, InputError, checked_rate, checked_seed, one_of, whole_number
from etc_sim.support.tracebacks import describe_exception

Simulator = Callable[[Experiment, int, int], Any]

# (means, horizon, explore). In the first of each list the commit is all but certain, so a miscounted round stands out.
SETTINGS = {
    "gaussian": [
        ("0, -32", 6, 2),
        ("-32, -64, 0", 10, 2),
        ("0, -1", 80, 1),
        ("-3/2, -1", 40, 8),
        ("5/2, 2, 3", 30, 2),
        ("-1/2, 0, -1, -3/4", 24, 3),
    ],
    "bernoulli": [
        ("1, 0", 6, 2),
        ("0, 0, 1", 10, 2),
        ("3/4, 1/4", 80, 1),
        ("2/5, 3/5", 60, 16),
        ("1/2, 1/4, 3/4", 40, 6),
    ],
}


def audit_simulator(
    simulator: Simulator,
    *,
    rewards: str = "gaussian",
    ties: str | None = None,
    runs: int = 4000,
    seed: int = 0,
    false_alarm_rate: float = 1e-9,
    timeout: float = 60,
    arms: int | None = None,
) -> Audit:
    """Test whether `simulator(experiment, runs, seed)`, which returns one regret a run, simulates ETC.

    The experiment has `.means`, `.horizon` and `.explore`. Its arms are "gaussian", with σ = 1, or "bernoulli". A
    regret may be counted in gaps or in the rewards received. Any tie rule will do, unless `ties` names one.
    `arms` is the only number of arms to try.
    """
    law = one_of(rewards, "rewards", tuple(SETTINGS))
    make = Bandit.gaussian if law == "gaussian" else Bandit.bernoulli
    experiments = [Experiment(make(means), horizon, explore) for means, horizon, explore in SETTINGS[law]]
    if arms is not None:
        arms = whole_number(arms, "arms", least=2, most=MAX_TUNED_ARMS)
        experiments = [_padded(experiment, arms) for experiment in experiments if experiment.bandit.k <= arms]
    return compare(simulator, experiments, ties, runs, seed, false_alarm_rate, timeout)


def _padded(experiment: Experiment, arms: int) -> Experiment:
    """With more arms like the worst, and the rounds to explore them."""
    bandit, extra = experiment.bandit, arms - experiment.bandit.k
    wider = replace(bandit, means=(*bandit.means, *[min(bandit.means)] * extra))
    return Experiment(wider, experiment.horizon + extra * experiment.explore, experiment.explore)


def compare(
    simulator: Simulator,
    experiments: Sequence[Experiment],
    ties: str | None,
    runs: int,
    seed: int,
    false_alarm_rate: float,
    timeout: float,
) -> Audit:
    """Hold a simulator to the exact law of the regret in each experiment, up to the first that it fails."""
    check_signature(simulator, "simulator(experiment, runs, seed)")
    ties = None if ties is None else one_of(ties, "ties", TIE_RULES)
    runs, rate = whole_number(runs, "runs", least=1, most=MAX_RUNS), checked_rate(false_alarm_rate)
    sampler = _Sampler(simulator, checked_seed(seed), checked_timeout(timeout))
    for experiment in experiments:
        check_exact_law(experiment.bandit)
    effects, notes = [], []
    try:
        noisy = sampler.counts_rewards(experiments[0].bandit)
        notes.append(NOISY if noisy else "Its regret is counted in gaps, so each run shows the arm that it commits to.")
        for experiment in experiments:
            test = _test_mean if noisy else _test_frequencies
            outcomes = _outcomes(experiment, ties)
            effects.append(test(experiment, outcomes, sampler.draw(experiment, runs), rate / len(experiments)))
    except _Fault as fault:
        return Audit((sampler.finding(*fault.args),), tuple(notes), (), rate, None)
    tried = f"{counted(runs, 'run')} on {counted(len(experiments), 'bandit')}{power(max(effects), rate)}"
    return Audit((), tuple(notes), (tried,), rate, max(effects))


NOISY = "Its regret is counted in rewards, so only the mean is tested. Regret counted in gaps allows sharper tests."


class _Fault(Exception):
    """The kind of a finding, and what the simulator did."""


def seed_for(setting: object, seed: int) -> int:
    """A seed of its own for each setting, so that replaying or revisiting one draws nothing new."""
    return int.from_bytes(hashlib.sha256(f"{setting}; {seed}".encode()).digest()) % SEED_LIMIT


class _Sampler:
    def __init__(self, simulator: Simulator, seed: int, timeout: float) -> None:
        self.simulator, self.seed, self.timeout = simulator, seed, timeout
        self.latest: tuple[Experiment, int]

    def draw(self, experiment: Experiment, runs: int) -> Floats:
        seed, watchdog = seed_for(experiment, self.seed), Watchdog(self.timeout)
        self.latest = experiment, seed

        def call() -> Any:
            seed_globals(seed)
            watchdog.called_at = time.monotonic()
            try:
                return self.simulator(experiment, runs, seed)
            except Abandoned:
                raise
            except BaseException as error:
                raise _Fault("crashes", f"it {describe_exception(error)}") from None

        try:
            return _regrets(watchdog.run(call), runs)
        except Stalled as stall:
            raise _Fault("never-returns", f"it {stall}") from None

    def counts_rewards(self, like: Bandit) -> bool:
        """Whether the regret includes the rewards' noise: between equal arms, regret counted in gaps is always 0."""
        equal = replace(like, means=(Fraction(1, 3),) * like.k)
        return bool(
            (abs(self.draw(Experiment(equal, 6 * like.k + 2, 6), 64)) > 1e-3 * min(1.0, float(like.sigma))).any()
        )

    def finding(self, kind: str, story: str) -> Finding:
        experiment, seed = self.latest
        message = f"{kind.replace('-', ' ')}: with {experiment}, seed={seed}, {story}"
        return Finding(kind, message, experiment.bandit.k, experiment.explore, experiment.horizon, seed)


def _regrets(returned: Any, runs: int) -> Floats:
    try:
        regrets = np.asarray(returned, dtype=float)
    except (TypeError, ValueError):
        regrets = np.empty(0)
    if regrets.shape != (runs,):
        raise InputError(f"the simulator must return one regret for each of {runs} runs, not {reprlib.repr(returned)}")
    if not np.isfinite(regrets).all():
        raise _Fault("impossible-regret", f"a run has regret {regrets[~np.isfinite(regrets)][0]}.")
    return regrets


@dataclass(frozen=True)
class _Outcome:
    """The arms whose commit gives one value of the regret, up to rounding."""

    arms: tuple[int, ...]
    least: float
    most: float
    chance: Chance


def _rounding(experiment: Experiment) -> float:
    """How far float32 sums may move a regret, kept below a quarter of a gap so that one round too many shows."""
    gaps = [float(gap) for gap in experiment.bandit.gaps if gap] or [0.0]
    scale = experiment.horizon * (max(gaps) + float(abs(experiment.means).max()))
    return max(2**-22 * scale, min(2**-13 * scale, min(gaps) / 4))


def _outcomes(experiment: Experiment, ties: str | None) -> list[_Outcome]:
    bandit, explore = experiment.bandit, experiment.explore
    chances, blur = commit_chances(bandit, explore, ties), 2 * _rounding(experiment)
    outcomes: list[_Outcome] = []
    for arm in sorted(range(bandit.k), key=bandit.gaps.__getitem__):
        regret = float(explore * sum(bandit.gaps) + (experiment.horizon - explore * bandit.k) * bandit.gaps[arm])
        if outcomes and regret - outcomes[-1].most <= blur:
            last = outcomes[-1]
            outcomes[-1] = _Outcome((*last.arms, arm), last.least, regret, last.chance + chances[arm])
        else:
            outcomes.append(_Outcome((arm,), regret, regret, chances[arm]))
    return outcomes if len(outcomes) > 1 else [replace(outcomes[0], chance=Chance(Decimal(1), Decimal(1)))]


def _test_frequencies(experiment: Experiment, outcomes: Sequence[_Outcome], regrets: Floats, rate: float) -> float:
    """Raise a fault, or give the detectable effect."""
    blur, runs, rate = _rounding(experiment), len(regrets), rate / len(outcomes)
    matches = np.array([(each.least - blur <= regrets) & (regrets <= each.most + blur) for each in outcomes])
    if (strays := regrets[~matches.any(axis=0)]).size:
        possible = " or ".join(f"{each.least:.8g}" for each in outcomes)
        story = f"{strays.size:,} of {runs:,} runs have a regret that ETC cannot have, such as {strays[0]:.8g}."
        raise _Fault("impossible-regret", f"{story} ETC's is m·ΣΔ + (n − mk)·Δ for the arm it commits to: {possible}.")
    for each, count in zip(outcomes, map(int, matches.sum(axis=1)), strict=True):
        if not each.chance.admits(count, runs, rate):
            outcome = f"it committed to arm {' or '.join(map(str, each.arms))}"
            story = frequency_message(outcome, count, runs, each.chance)
            raise _Fault("wrong-frequencies", f"{story} {_means(outcomes, regrets)}")
    return max(each.chance.detectable(runs, rate) for each in outcomes) if len(outcomes) > 1 else 1.0


def _test_mean(experiment: Experiment, outcomes: Sequence[_Outcome], regrets: Floats, rate: float) -> float:
    """The tail bound for a subgaussian mean: the commit is bounded, and each round adds at most two rewards' noise."""
    runs = len(regrets)
    # A quarter of the rate pays for treating the least likely commits as impossible.
    likely = [each for each in outcomes if each.chance.high * runs * len(outcomes) > rate / 4]
    span = likely[-1].most - likely[0].least
    spread = span / 2 + experiment.sigma * math.sqrt(2 * experiment.horizon)
    radius = spread * math.sqrt(2 * math.log(4 / rate) / runs) + _rounding(experiment)
    low, high = _expected_regret(outcomes)
    if not low - radius <= regrets.mean() <= high + radius:
        raise _Fault("wrong-regret", f"{runs:,} runs allow an error of {radius:.3g}. {_means(outcomes, regrets)}")
    if not span:
        return radius / (outcomes[-1].most - outcomes[0].least or radius)
    return min(1.0, (radius + spread * math.sqrt(-2 * math.log(MISS_RATE) / runs)) / span)


def _expected_regret(outcomes: Sequence[_Outcome]) -> tuple[float, float]:
    """From the best tie rule to the worst: what probability is not spoken for goes to one end."""

    def extreme(ordered: Sequence[tuple[float, Chance]]) -> float:
        free, total = 1 - sum(chance.low for _, chance in ordered), 0.0
        for regret, chance in ordered:
            extra = min(free, chance.high - chance.low)
            free, total = free - extra, total + regret * float(chance.low + extra)
        return total

    best_first = [(each.least, each.chance) for each in outcomes]
    return extreme(best_first), extreme([(each.most, each.chance) for each in reversed(outcomes)])


def _means(outcomes: Sequence[_Outcome], regrets: Floats) -> str:
    exact = " to ".join(dict.fromkeys(f"{end:.6g}" for end in _expected_regret(outcomes)))
    return f"Its mean regret is {regrets.mean():.6g}, and ETC's is {exact}."
