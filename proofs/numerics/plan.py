"""Three choices of how long to explore, each with the exact regret that it brings."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from flint import arb

from etc_sim import Bandit, best_explore, exact
from etc_sim.exact_values.regret import check_exact_law
from etc_sim.support.display import Displayed, table
from etc_sim.support.inputs import TIE_RULES, Number, checked_horizon, one_of
from etc_sim.tuning.integer_minimum import least_of_convex
from proofs.language import evaluation
from proofs.language.from_sympy import to_term, to_variable
from proofs.library.optimal_m import textbook_m
from proofs.library.symbols import Delta, n, sigma
from proofs.numerics.regret import describe, regret_theorem


@dataclass(frozen=True)
class Choice:
    """A number m of pulls of each arm, and ETC's exact regret with it."""

    m: int
    regret: Decimal


@dataclass(frozen=True)
class Plan(Displayed):
    """The `textbook` m (None unless there are two unequal arms), and those that minimise the `bound` and the regret."""

    bandit: Bandit
    horizon: int
    ties: str
    textbook: Choice | None
    bound: Choice
    exact: Choice

    def __str__(self) -> str:
        choices = {"textbook": self.textbook, "least bound": self.bound, "least regret": self.exact}
        rows = [(name, c.m, f"{c.regret:.8g}", self._excess(c)) for name, c in choices.items() if c]
        parts = [
            describe(self.bandit, self.horizon, self.ties),
            table([("choice", "m", "exact regret", "cost"), *rows]),
        ]
        if self.textbook and self.textbook.regret > self.exact.regret:
            parts.append(f"The textbook's m brings {self._excess(self.textbook)} regret than the best m.")
        return "\n\n".join(parts)

    def _excess(self, choice: Choice) -> str:
        if choice.regret <= self.exact.regret:
            return "none"
        percent = float(100 * (choice.regret - self.exact.regret) / self.exact.regret)
        return f"{percent:.0f}% more" if percent >= 10 else f"{percent:.2g}% more"


def plan(bandit: Bandit, horizon: Number, *, ties: str = "random") -> Plan:
    """How long ETC should explore Gaussian or Bernoulli arms. Both minima are global; of equal ones, the smallest m."""
    check_exact_law(bandit)
    rounds, ties = checked_horizon(bandit.k, horizon), one_of(ties, "ties", TIE_RULES)

    @cache
    def choice(m: int) -> Choice:
        return Choice(m, exact(bandit, rounds, m, ties=ties).regret)

    best = choice(best_explore(bandit, rounds, ties=ties))
    textbook = choice(textbook_explore(bandit, rounds)) if bandit.k == 2 and any(bandit.gaps) else None
    return Plan(bandit, rounds, ties, textbook, choice(bound_explore(bandit, rounds)), best)


def bound_explore(bandit: Bandit, horizon: int) -> int:
    """The m that minimises the theorem's bound.

    That is convex in m: a linear term, plus the product of the falling, non-negative n − mk and a falling convex sum.
    """
    theorem, values = regret_theorem(bandit)

    def bound(m: int, digits: int) -> arb:
        return theorem._enclose(n=horizon, m=m, digits=digits, **values)

    return least_of_convex(bound, horizon // bandit.k)


def textbook_explore(bandit: Bandit, horizon: int) -> int:
    """The library's m for two unequal arms. Bernoulli arms are ½-subgaussian."""
    gap, noise = max(bandit.gaps), bandit.sigma
    # The numbers go into the kernel's term, since sympy's own ceiling and Max can be wrong.
    formula = to_term(textbook_m(sigma))
    return int(
        evaluation.decimal(formula, {to_variable(n): horizon, to_variable(Delta): gap, to_variable(sigma): noise})
    )
