"""The number m of exploration pulls that minimises ETC's exact regret.

The regret is R(m) = m·ΣΔ + (n − mk)·G(m), where G is the expected gap of the arm committed to. With two arms G is
mostly convex, and then so is R. Otherwise R can have several dips, and the search prunes with lower bounds on G.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from flint import arb

from etc_sim.exact_values.bernoulli import greatest_variance
from etc_sim.exact_values.gaussian import misorder_probability
from etc_sim.exact_values.regret import check_exact_law, commit_probabilities, regret_from
from etc_sim.model.bandit import Bandit
from etc_sim.support.balls import ball, certified, precision, tolerance
from etc_sim.support.inputs import TIE_RULES, InputError, Number, checked_horizon, one_of
from etc_sim.tuning import integer_minimum
from etc_sim.tuning.screening import Screen, Screener

MAX_ARMS = 100
MAX_COUNT_VARIANCE = 2**22
MAX_SCREENED_PULLS = 2**40
SCREENED_DIGITS = 10
# In cells of the screen, each a few nanoseconds. Counting work and not seconds keeps the outcome free of the machine.
MAX_SCREENING_WORK = 10**10
CELLS_PER_SCREEN = 50_000
CERTIFYING_COST = 500


def best_explore(bandit: Bandit, horizon: Number, *, ties: str = "random") -> int:
    """The `explore` at which ETC's exact regret is least, over all that the horizon allows; the smallest if several."""
    check_exact_law(bandit)
    problem = _Problem(bandit, checked_horizon(bandit.k, horizon), one_of(ties, "ties", TIE_RULES))
    if bandit.k > MAX_ARMS:
        raise InputError(f"the search for the best m is limited to {MAX_ARMS} arms")
    if not any(bandit.gaps):
        return 1
    # With two Gaussian arms G is Δ·Φ(−Δ√(m/2)/σ). With two Bernoulli arms and random ties it drops from m to m + 1 in
    # proportion to the chance of a tie, which falls and is convex in m. Ties given to the worse arm add a multiple of
    # that chance to G; only ties given to the better arm subtract one, and spoil the convexity.
    ties_favour_the_best = bandit.rewards == "bernoulli" and problem.ties == "first" and bandit.best == 0
    if bandit.k == 2 and not ties_favour_the_best:
        regret = problem.regret if bandit.rewards == "gaussian" else _two_bernoulli_arms(problem)
        return integer_minimum.least_of_convex(regret, problem.most)
    contenders = _gaussian_contenders(problem) if bandit.rewards == "gaussian" else _bernoulli_contenders(problem)
    return integer_minimum.least_among(problem.regret, contenders)


class _Problem:
    def __init__(self, bandit: Bandit, horizon: int, ties: str) -> None:
        self.bandit, self.horizon, self.ties = bandit, horizon, ties
        self.most = horizon // bandit.k
        self.total_gap = sum(bandit.gaps, Fraction(0))

    def commit_gap(self, explore: int, digits: int) -> arb:
        """G(m). Gaussian arms that add nothing to the regret's first digits are bounded, not integrated."""
        bandit, total, arms = self.bandit, arb(0), []
        with precision(digits):
            negligible = tolerance(digits) * ball(self.total_gap) / self.horizon
            for arm, gap in enumerate(bandit.gaps):
                if bandit.rewards == "gaussian":
                    cap = ball(gap) * misorder_probability(gap, bandit.sigma, explore, 1)
                    if cap < negligible:
                        total += cap.union(arb(0))
                        continue
                if gap:
                    arms.append(arm)
            probabilities = commit_probabilities(bandit, explore, self.ties, arms, digits)
            return sum((ball(bandit.gaps[arm]) * p for arm, p in zip(arms, probabilities, strict=True)), total)

    def regret(self, explore: int, digits: int) -> arb:
        with precision(digits):
            return regret_from(self.bandit, self.horizon, explore, self.commit_gap(explore, digits))

    def floor(self, a: int, b: int, level: arb, decay: arb) -> arb:
        """A lower bound on R between a and b, given that G(m) ≥ level·(1 + decay·(b − m)) there, with both ≥ 0."""
        k = self.bandit.k
        steepest = ball(self.total_gap) - k * level - (self.horizon - b * k) * level * decay
        return regret_from(self.bandit, self.horizon, b, level) - (b - a - 1) * steepest.max(arb(0))

    def contenders(self, commit_gap: Callable[[int], arb], floor: Callable[[int, int], arb]) -> list[int]:
        def regret(m: int) -> arb:
            return regret_from(self.bandit, self.horizon, m, commit_gap(m))

        return integer_minimum.contenders(regret, floor, ball(self.total_gap), self.most)


def _at_least(value: arb) -> arb:
    """An exact number that is at most `value` if that is positive, and otherwise 0."""
    return value.lower() if value > 0 else arb(0)


def _gaussian_contenders(problem: _Problem) -> list[int]:
    """G falls as m grows, and G(m)/m^((k − 1)/2) is log-convex.

    The differences of the empirical means have the density c·m^((k − 1)/2)·exp(−m·Q(x)), so that quotient is a mixture
    of exponentials in m. Its secant beyond b therefore bounds it from below before b.
    """
    bandit = problem.bandit
    relative_gap = max(bandit.gaps) / bandit.sigma
    # Neighbouring values differ by about ΣΔ/m out of nΔ at the minimum, and by still less if the arms are alike.
    spare_digits = len(str(problem.horizon)) + len(str(math.floor(1 / relative_gap)))
    commit_gap = cache(lambda m: problem.commit_gap(m, spare_digits + len(str(m))))

    def floor(a: int, b: int) -> arb:
        beyond, power = 2 * b - a, arb(bandit.k - 1) / 2
        fall = (commit_gap(b) / commit_gap(beyond)).log() + power * ((arb(beyond) / b).log() - (arb(b) / a).log())
        return problem.floor(a, b, _at_least(commit_gap(b)), _at_least(fall / (b - a)))

    with precision(spare_digits + 20):
        return problem.contenders(commit_gap, floor)


def _bernoulli_contenders(problem: _Problem) -> list[int]:
    """With random ties G falls as m grows: the greatest count is the Bayes choice if the arms come in random order.

    Taking the first of the tied arms can lower G, but only by a saving whose bound also falls as m grows.
    """
    bandit, work = problem.bandit, 0
    screener = Screener(bandit)

    def spend(cells: int) -> None:
        nonlocal work
        work += cells
        if work > MAX_SCREENING_WORK:
            raise _too_close()

    @cache
    def screened(m: int) -> Screen:
        if m > MAX_SCREENED_PULLS or m * greatest_variance(bandit.means) > MAX_COUNT_VARIANCE:
            raise _too_close()
        found = screener.screen(m)
        spend(found.cells + CELLS_PER_SCREEN)
        return found

    def commit_gap(m: int) -> arb:
        return screened(m).under(problem.ties)

    def floor(a: int, b: int) -> arb:
        saving = screened(a).most_saved if problem.ties == "first" else 0
        return problem.floor(a, b, _at_least(screened(b).random - saving), arb(0))

    with precision(40):
        contenders = problem.contenders(commit_gap, floor)
    spend(CERTIFYING_COST * sum(screened(m).cells for m in contenders[1:]))
    return contenders


def _two_bernoulli_arms(problem: _Problem) -> integer_minimum.Function:
    """The regret, from the screen where its few digits will do."""
    bandit, screener = problem.bandit, Screener(problem.bandit)
    # Refuse at once, not after the search has climbed that far, if Gaussian arms like these want too many pulls.
    if variance := greatest_variance(bandit.means):
        alike = Bandit.gaussian(bandit.means, certified(ball(variance).sqrt(), 3))
        if best_explore(alike, problem.horizon) * variance > MAX_COUNT_VARIANCE:
            raise _too_close()

    def regret(m: int, digits: int) -> arb:
        if digits > SCREENED_DIGITS or m > MAX_SCREENED_PULLS:
            return problem.regret(m, digits)
        with precision(40):
            return regret_from(bandit, problem.horizon, m, screener.screen(m).under(problem.ties))

    return regret


def _too_close() -> InputError:
    return InputError("these Bernoulli means are too close for so long a horizon: the search for m is past its limits")
