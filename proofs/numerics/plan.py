"""Choices of how long to explore, each with the exact regret that it brings."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from functools import cache, partial
from typing import cast, overload

from flint import arb

from etc_sim import Bandit, InputError, best_explore
from etc_sim.exact_values.regret import check_exact_law, enclose
from etc_sim.support.balls import certified, precision
from etc_sim.support.display import Displayed, table
from etc_sim.support.inputs import TIE_RULES, Number, checked_horizon, one_of
from etc_sim.tuning.gap_range import GapRange
from etc_sim.tuning.integer_minimum import least_of_convex
from etc_sim.tuning.minimax import minimax_explore, worst_case
from proofs.language import evaluation
from proofs.language.from_sympy import to_term, to_variable
from proofs.library.optimal_m import textbook_m
from proofs.library.symbols import Delta, n, sigma
from proofs.numerics.regret import describe, regret_theorem

DIGITS = 50


@dataclass(frozen=True)
class Choice:
    """A number m of pulls of each arm, ETC's exact regret with it, and its chance of committing to no best arm."""

    m: int
    regret: Decimal
    wrong_commit: Decimal


@dataclass(frozen=True)
class WorstCase(Choice):
    """A choice at the `gap` where its regret is greatest."""

    gap: Decimal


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
        rows = [
            (name, c.m, f"{c.regret:.8g}", f"{c.wrong_commit:.4g}", self._excess(c)) for name, c in choices.items() if c
        ]
        parts = [
            describe(self.bandit, self.horizon, self.ties),
            table([("choice", "m", "exact regret", "P(wrong commit)", "cost"), *rows]),
        ]
        if self.textbook and self.textbook.regret > self.exact.regret:
            parts.append(f"The textbook's m brings {self._excess(self.textbook)} regret than the best m.")
        return "\n\n".join(parts)

    def _excess(self, choice: Choice) -> str:
        if choice.regret <= self.exact.regret:
            return "none"
        percent = float(100 * (choice.regret - self.exact.regret) / self.exact.regret)
        return f"{percent:.0f}% more" if percent >= 10 else f"{percent:.2g}% more"


@dataclass(frozen=True)
class MinimaxPlan(Displayed):
    """The m whose worst regret over a range of `gaps` is least."""

    gaps: GapRange
    horizon: int
    ties: str
    minimax: WorstCase

    def __str__(self) -> str:
        worst = self.minimax
        row = ("minimax", worst.m, f"{worst.regret:.8g}", f"{worst.gap:.6g}", f"{worst.wrong_commit:.4g}")
        heading = ("choice", "m", "worst regret", "at Δ", "P(wrong commit) there")
        return f"{describe(self.gaps, self.horizon, self.ties)}\n\n{table([heading, row])}"


@overload
def plan(bandit: Bandit, horizon: Number, *, ties: str = ...) -> Plan: ...
@overload
def plan(
    *,
    horizon: Number,
    ties: str = ...,
    gap_between: str | Iterable[Number],
    baseline: Number | None = ...,
    rewards: str = ...,
    sigma: Number = ...,
) -> MinimaxPlan: ...
def plan(
    bandit: Bandit | None = None,
    horizon: Number | None = None,
    *,
    ties: str = "random",
    gap_between: str | Iterable[Number] | None = None,
    baseline: Number | None = None,
    rewards: str | None = None,
    sigma: Number | None = None,
) -> Plan | MinimaxPlan:
    """How long ETC should explore Gaussian or Bernoulli arms. Every minimum is global; of equal ones, the smallest m.

    In place of a bandit, `gap_between=(low, high)` stands for two arms with means `baseline` and `baseline` + Δ, for
    any Δ in that range. Their `rewards` are Gaussian with `sigma` 1 unless given; only Bernoulli ones need a baseline.
    """
    if (bandit is None) == (gap_between is None):
        raise InputError("plan takes either a bandit or gap_between, as in plan(gap_between=(0, 1), horizon=1000)")
    ties = one_of(ties, "ties", TIE_RULES)
    if gap_between is not None:
        law, noise = "gaussian" if rewards is None else rewards, 1 if sigma is None else sigma
        return _for_any_gap(GapRange.read(gap_between, baseline, law, noise), checked_horizon(2, horizon), ties)
    if any(option is not None for option in (baseline, rewards, sigma)):
        raise InputError("baseline, rewards and sigma go with gap_between: a bandit has its own")
    return _for_known_means(cast(Bandit, bandit), horizon, ties)


def _for_known_means(bandit: Bandit, horizon: Number | None, ties: str) -> Plan:
    check_exact_law(bandit)
    rounds = checked_horizon(bandit.k, horizon)
    choice = cache(partial(_choice, bandit, rounds, ties))
    best = choice(best_explore(bandit, rounds, ties=ties))
    textbook = choice(textbook_explore(bandit, rounds)) if bandit.k == 2 and any(bandit.gaps) else None
    return Plan(bandit, rounds, ties, textbook, choice(bound_explore(bandit, rounds)), best)


def _for_any_gap(gaps: GapRange, horizon: int, ties: str) -> MinimaxPlan:
    m = minimax_explore(gaps, horizon, ties)
    # The regret is flat at its top, so it takes twice the digits to place the gap.
    regret, gap = worst_case(gaps, horizon, m, ties, 2 * DIGITS)
    wrong_commit = _choice(gaps.at(gap), horizon, ties, m).wrong_commit
    rounded = Context(prec=DIGITS).divide(gap.numerator, gap.denominator)
    return MinimaxPlan(gaps, horizon, ties, WorstCase(m, certified(regret, DIGITS), wrong_commit, rounded))


def _choice(bandit: Bandit, horizon: int, ties: str, m: int) -> Choice:
    regret, commits = enclose(bandit, horizon, m, ties=ties, digits=DIGITS)
    with precision(DIGITS):
        wrong = sum((chance for chance, gap in zip(commits, bandit.gaps, strict=True) if gap), arb(0))
    return Choice(m, certified(regret, DIGITS), certified(wrong, DIGITS))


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
