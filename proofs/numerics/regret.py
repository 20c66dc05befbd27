"""ETC's regret on one bandit in three ways: the theorem's bound, the exact value, and a simulation."""

from concurrent.futures import Executor
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from etc_sim import Bandit, Estimate, Simulation, exact, simulate
from etc_sim.exact_values.regret import check_exact_law
from etc_sim.simulation.chunks import Progress
from etc_sim.simulation.draws import ENGINES
from etc_sim.support.display import Displayed, counted, table
from etc_sim.support.inputs import (
    TIE_RULES,
    Number,
    checked_digits,
    checked_runs,
    checked_schedule,
    checked_seed,
    checked_workers,
    one_of,
)
from etc_sim.tuning.gap_range import GapRange
from proofs import library
from proofs.tactics.theorems import Theorem


@dataclass(frozen=True)
class RegretComparison(Displayed):
    """`bound` is that of the library's `theorem`. `simulated` is None if no runs were asked for."""

    bandit: Bandit
    horizon: int
    explore: int
    ties: str
    theorem: str
    bound: Decimal
    exact: Decimal
    commit_probabilities: tuple[Decimal, ...]
    simulated: Simulation | None

    @property
    def ratio(self) -> float | None:
        """The bound as a multiple of the exact regret; None if that is 0."""
        return float(self.bound / self.exact) if self.exact else None

    def __str__(self) -> str:
        regrets = [(f"bound ({self.theorem})", f"{self.bound:g}"), ("exact regret", f"{self.exact:g}")]
        if self.ratio is not None:
            regrets.append(("bound / exact", f"{self.ratio:.4g}"))
        if self.simulated:
            regrets.append(("simulated", Estimate.__str__(self.simulated)))
        heading = f"{describe(self.bandit, self.horizon, self.ties)}, {counted(self.explore, 'pull')} of each arm"
        return "\n\n".join([heading, table(regrets), self._commits()])

    def _commits(self) -> str:
        rows = [["arm", "P(commit)"], *([str(arm), f"{p:g}"] for arm, p in enumerate(self.commit_probabilities))]
        if self.simulated:
            shares = [f"{count / self.simulated.runs:.6g}" for count in self.simulated.commit_counts]
            for row, share in zip(rows, ["simulated", *shares], strict=True):
                row.insert(1, share)
        return table(rows)


def regret(
    bandit: Bandit,
    horizon: Number,
    explore: Number,
    *,
    ties: str = "random",
    digits: Number = 50,
    runs: Number = 100_000,
    seed: Number = 0,
    engine: str = "means",
    workers: Number | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> RegretComparison:
    """The proved bound on ETC's regret, beside `etc_sim.exact` and `etc_sim.simulate`, whose options these are.

    `runs=0` skips the simulation.
    """
    check_exact_law(bandit)
    horizon, explore = checked_schedule(bandit.k, horizon, explore)
    ties, digits, engine = one_of(ties, "ties", TIE_RULES), checked_digits(digits), one_of(engine, "engine", ENGINES)
    runs, seed, workers = checked_runs(runs, least=0), checked_seed(seed), checked_workers(workers)
    truth = exact(bandit, horizon, explore, ties=ties, digits=digits)
    theorem, values = regret_theorem(bandit)
    bound = theorem.evaluate(n=horizon, m=explore, digits=digits, **values)
    run = partial(simulate, bandit, horizon, explore, runs=runs, seed=seed, ties=ties, engine=engine)
    simulated = run(workers=workers, executor=executor, progress=progress) if runs else None
    return RegretComparison(
        bandit, horizon, explore, ties, theorem.name, bound, truth.regret, truth.commit_probabilities, simulated
    )


def regret_theorem(bandit: Bandit) -> tuple[Theorem, dict[str, Any]]:
    """The theorem that bounds ETC's regret on this bandit, and the values of its variables other than m and n."""
    values = {"k": bandit.k, "mu": bandit.means, "best": bandit.best + 1}  # Theorems count arms from 1.
    if bandit.rewards == "bernoulli":
        return library.etc_bounded_rewards, values
    if bandit.sigma == 1:
        return library.etc_regret, values
    return library.etc_regret_sigma, values | {"sigma": bandit.sigma}


def describe(bandit: Bandit | GapRange, horizon: int, ties: str) -> str:
    rule = {"random": ", ties broken at random", "first": ", ties to the first arm"}[ties]
    return f"ETC on {bandit}\nHorizon {horizon:,}{rule if bandit.rewards == 'bernoulli' else ''}"
