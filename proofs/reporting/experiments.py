"""The numbers behind the report's figures. Every bound is read from its theorem.

An experiment is a list of rows, whose fields are the columns of its CSV file.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from etc_sim import ETC, Bandit, Estimate, MeanTail, best_explore, exact, simulate
from proofs import library
from proofs.numerics.compare import compare
from proofs.numerics.comparison import PolicyRegret
from proofs.numerics.plan import plan, textbook_explore

DIGITS = 15
FALSE_ALARM_RATE = 1e-13  # For all the intervals of one figure together. A miss fails the report, so it must be rare.
RUNS = 10**5
BOUNDS = ("etc_tuned_regret", "etc_regret", "mean_upper_tail")  # A bound's column is named after its theorem.

GAP_HORIZON = 1000
GAPS = [Decimal(hundredths) / 100 for hundredths in range(1, 101)]

M_HORIZON, M_GAP = 2000, Decimal("0.1")
SIMULATED_M = range(25, M_HORIZON // 2 + 1, 25)

# Long enough for every bound to be below nΔ, which no policy can exceed.
TIME_BANDIT, TIME_HORIZON, TIME_RUNS = Bandit.gaussian([0, "-0.5"]), 20_000, 1000
PROVED_POLICIES = {
    "ETC": "etc",
    "Adaptive ETC": "adaptive-etc",
    "Elimination": "elimination",
    "UCB": "ucb",
    "UCB1": "ucb1",
    "MOSS": "moss",
}

# Both laws have σ = 1/2, so they share one bound. Each ε is a whole number of successes, so the curves are smooth.
TAIL_PULLS, TAIL_RUNS = 2500, 10**6
TAIL_ARMS = (Bandit.gaussian(["0.5"], sigma="0.5"), Bandit.bernoulli(["0.5"]))
EPSILONS = [Decimal(thousandths) / 1000 for thousandths in range(0, 217, 2)]
SIMULATED_EPSILONS = EPSILONS[::6]


class GapRow(NamedTuple):
    gap: Decimal
    textbook_m: int
    etc_tuned_regret: Decimal
    etc_regret: Decimal
    exact: Decimal
    best_m: int
    exact_at_best_m: Decimal
    simulated: float
    low: float
    high: float


class ExploreRow(NamedTuple):
    m: int
    choice: str
    etc_regret: Decimal
    exact: Decimal
    exact_deviation: float
    simulated_deviation: float | None
    simulated: float | None
    low: float | None
    high: float | None


class TailRow(NamedTuple):
    rewards: str
    epsilon: Decimal
    mean_upper_tail: Decimal
    exact: Decimal
    simulated: float | None
    low: float | None
    high: float | None


class TimeRow(NamedTuple):
    policy: str
    round: int
    simulated: float
    stderr: float
    low: float | None
    high: float | None
    bound: float
    theorem: str


Row = GapRow | ExploreRow | TailRow | TimeRow


def regret_against_gap() -> list[GapRow]:
    """Figure 6.1 of Lattimore and Szepesvári."""
    return [_gap_row(gap, seed) for seed, gap in enumerate(GAPS)]


def _gap_row(gap: Decimal, seed: int) -> GapRow:
    bandit, n = _two_arms(gap), GAP_HORIZON
    m, best_m = textbook_explore(bandit, n), best_explore(bandit, n)
    run = simulate(bandit, n, m, runs=RUNS, seed=seed, false_alarm_rate=FALSE_ALARM_RATE / len(GAPS))
    return GapRow(
        gap=gap,
        textbook_m=m,
        etc_tuned_regret=library.etc_tuned_regret.evaluate(n=n, Delta=gap, digits=DIGITS),
        etc_regret=_regret_bound(bandit, n, m),
        exact=exact(bandit, n, m, digits=DIGITS).regret,
        best_m=best_m,
        exact_at_best_m=exact(bandit, n, best_m, digits=DIGITS).regret,
        simulated=run.mean,
        low=run.low,
        high=run.high,
    )


def regret_against_m() -> list[ExploreRow]:
    """Figures 6.2 and 6.3 of Lattimore and Szepesvári, at every feasible m."""
    made = plan(_two_arms(M_GAP), M_HORIZON)
    choices = {"textbook": made.textbook, "least bound": made.bound, "least regret": made.exact}
    names = {choice.m: name for name, choice in choices.items() if choice}
    return [_explore_row(m, names.get(m, "")) for m in range(1, M_HORIZON // 2 + 1)]


def _explore_row(m: int, choice: str) -> ExploreRow:
    bandit, n = _two_arms(M_GAP), M_HORIZON
    truth, run, deviation = exact(bandit, n, m, digits=DIGITS), None, None
    if m in SIMULATED_M:
        run = simulate(bandit, n, m, runs=RUNS, seed=m, false_alarm_rate=FALSE_ALARM_RATE / len(SIMULATED_M))
        deviation = _deviation(m, run.commit_counts[1] / RUNS)
    exact_deviation = _deviation(m, float(truth.commit_probabilities[1]))
    return ExploreRow(m, choice, _regret_bound(bandit, n, m), truth.regret, exact_deviation, deviation, *_columns(run))


def _deviation(m: int, wrong: float) -> float:
    """The standard deviation of Δ·T₂(n), which takes one value after a `wrong` commitment and another otherwise."""
    return (M_HORIZON - 2 * m) * float(M_GAP) * math.sqrt(wrong * (1 - wrong))


def regret_against_time() -> list[TimeRow]:
    compared = compare(TIME_BANDIT, TIME_HORIZON, PROVED_POLICIES, runs=TIME_RUNS)
    return [row for result in compared.policies for row in _time_rows(result)]


def _time_rows(result: PolicyRegret) -> Iterator[TimeRow]:
    """Regret only grows, so the bound at the horizon holds in every round."""
    curve, bound = result.curve, result.bound
    if not (bound and curve.stderr):
        raise RuntimeError(f"{result.name} has no proved bound, or its runs are not independent")
    name = f"ETC, m = {result.policy.explore}" if isinstance(result.policy, ETC) else result.name
    for time, mean, error in zip(curve.rounds, curve.mean, curve.stderr, strict=True):
        low, high = (result.low, result.high) if time == TIME_HORIZON else (None, None)
        yield TimeRow(name, time, mean, error, low, high, bound.value, bound.theorem)


def tails() -> list[TailRow]:
    return [_tail_row(arm, epsilon, seed) for arm in TAIL_ARMS for seed, epsilon in enumerate(EPSILONS)]


def _tail_row(arm: Bandit, epsilon: Decimal, seed: int) -> TailRow:
    event, run = MeanTail(arm, TAIL_PULLS, epsilon), None
    if epsilon in SIMULATED_EPSILONS:
        rate = FALSE_ALARM_RATE / (len(SIMULATED_EPSILONS) * len(TAIL_ARMS))
        run = event.simulate(runs=TAIL_RUNS, seed=seed, false_alarm_rate=rate)
    bound = library.mean_upper_tail.evaluate(n=TAIL_PULLS, eps=epsilon, sigma=arm.sigma, digits=DIGITS)
    return TailRow(arm.rewards, epsilon, bound, event.exact(digits=DIGITS), *_columns(run))


def _two_arms(gap: Decimal) -> Bandit:
    return Bandit.gaussian([0, -gap])


def _regret_bound(bandit: Bandit, n: int, m: int) -> Decimal:
    bound: Decimal = library.etc_regret.evaluate(n=n, m=m, k=2, mu=bandit.means, best=1, digits=DIGITS)
    return bound


def _columns(run: Estimate | None) -> tuple[float, float, float] | tuple[None, None, None]:
    return (run.mean, run.low, run.high) if run else (None, None, None)


def faults(rows: Sequence[Row]) -> Iterator[str]:
    """Where the three witnesses disagree."""
    for row in rows:
        if isinstance(row, TimeRow):
            if row.low is not None and row.bound < row.low:
                yield f"for {row.policy}, {row.theorem} gives {row.bound:.6g}, below the simulated {row.low:.6g}"
            continue
        columns = row._asdict()
        place = ", ".join(f"{name} = {columns[name]}" for name in ("rewards", "epsilon", "gap", "m") if name in columns)
        if row.low is not None and row.high is not None and not row.low <= float(row.exact) <= row.high:
            yield f"at {place}, the simulated {row.low:.6g} to {row.high:.6g} misses the exact {row.exact:.6g}"
        for name in BOUNDS:
            if columns.get(name, row.exact) < row.exact:
                yield f"at {place}, {name} gives {columns[name]:.6g}, below the exact {row.exact:.6g}"
