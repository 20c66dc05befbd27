"""The exact regret of Explore-then-Commit, with certified digits."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from etc_sim.exact_values import bernoulli, gaussian
from etc_sim.model.bandit import Bandit, check_bandit
from etc_sim.support.balls import ball, certified, precision
from etc_sim.support.display import Displayed, table
from etc_sim.support.inputs import TIE_RULES, InputError, Number, checked_digits, checked_schedule, one_of

# The cost of a wrong commit keeps its digits inside the regret's ball when it is this many orders of magnitude smaller.
HIDDEN_DIGITS = 1100
MAX_ARMS_TIMES_DIGITS = 20_000
MAX_BERNOULLI_WORK = 2 * 10**13


@dataclass(frozen=True)
class Exact(Displayed):
    """Each number is wrong by less than one unit in its last digit."""

    regret: Decimal
    commit_probabilities: tuple[Decimal, ...]

    def __str__(self) -> str:
        commits = [(f"P(commit to arm {arm})", f"{p:g}") for arm, p in enumerate(self.commit_probabilities)]
        return table([("exact regret", f"{self.regret:g}"), *commits])


class Enclosure(NamedTuple):
    """Balls that hold the true values, for deciding an inequality rigorously."""

    regret: arb
    commit_probabilities: tuple[arb, ...]


def exact(bandit: Bandit, horizon: Number, explore: Number, *, ties: str = "random", digits: Number = 50) -> Exact:
    """ETC's expected regret, and its chance of committing to each arm, for Gaussian or Bernoulli arms.

    ETC pulls each arm `explore` times, then an arm of greatest empirical mean until round `horizon`. Among tied arms it
    takes one at "random", or the "first".
    """
    digits = checked_digits(digits)
    regret, probabilities = enclose(bandit, horizon, explore, ties=ties, digits=digits)
    return Exact(certified(regret, digits), tuple(certified(p, digits) for p in probabilities))


def enclose(
    bandit: Bandit, horizon: Number, explore: Number, *, ties: str = "random", digits: Number = 50
) -> Enclosure:
    """What `exact` rounds."""
    check_exact_law(bandit)
    horizon, explore = checked_schedule(bandit.k, horizon, explore)
    ties, digits = one_of(ties, "ties", TIE_RULES), checked_digits(digits)
    probabilities = commit_probabilities(bandit, explore, ties, range(bandit.k), digits)
    with precision(digits + HIDDEN_DIGITS):
        commit_gap = sum((ball(gap) * p for gap, p in zip(bandit.gaps, probabilities, strict=True)), arb(0))
        return Enclosure(regret_from(bandit, horizon, explore, commit_gap), tuple(probabilities))


def regret_from(bandit: Bandit, horizon: int, explore: int, commit_gap: arb) -> arb:
    """The regret, given the expected gap of the arm that ETC commits to."""
    return ball(explore * sum(bandit.gaps, Fraction(0))) + (horizon - explore * bandit.k) * commit_gap


def commit_probabilities(bandit: Bandit, explore: int, ties: str, arms: Sequence[int], digits: int) -> list[arb]:
    if bandit.k == 1:
        return [arb(1) for _ in arms]
    check_exact_limits(bandit, explore, digits)
    if bandit.rewards == "gaussian":
        return gaussian.commit_probabilities(bandit, explore, arms, digits)
    return bernoulli.commit_probabilities(bandit, explore, ties, arms, digits)


def check_exact_law(bandit: Bandit) -> None:
    check_bandit(bandit)
    if bandit.rewards not in ("gaussian", "bernoulli"):
        raise InputError(f"this needs Gaussian or Bernoulli arms; {bandit.rewards} arms can only be simulated")


def check_exact_limits(bandit: Bandit, explore: int, digits: int) -> None:
    """Refuse what would take more than about a minute."""
    if bandit.k * digits > MAX_ARMS_TIMES_DIGITS:
        raise InputError(
            f"exact values are limited to arms × digits ≤ {MAX_ARMS_TIMES_DIGITS:,}: "
            f"{bandit.k} arms can have {MAX_ARMS_TIMES_DIGITS // bandit.k} digits"
        )
    if bandit.rewards == "bernoulli":
        cost_per_pull = bandit.k**3 * digits**2 * bernoulli.greatest_variance(bandit.means)
        if explore * cost_per_pull > MAX_BERNOULLI_WORK:
            raise InputError(
                f"exact values for these Bernoulli arms, at {digits} digits, are limited to "
                f"{MAX_BERNOULLI_WORK // cost_per_pull:,} pulls of each"
            )
