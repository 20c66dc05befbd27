"""Commit probabilities for Bernoulli arms, as balls: a sum over the winner's number of successes.

Breaking ties at random is the same as giving each arm a uniform lot t in [0, 1] and letting the highest lot win. An arm
with s successes and lot t beats arm j with probability P(Sⱼ < s) + t·P(Sⱼ = s). The product over j is a polynomial in
t, which Gauss-Legendre quadrature integrates exactly.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from flint import arb

from etc_sim.exact_values.binomial import Binomial
from etc_sim.model.bandit import Bandit
from etc_sim.support.balls import pooled_mean, precision, sum_outward

# Arms share counts, which are kept for them up to about 150 MB.
CACHED_DIGITS = 2 * 10**7


def commit_probabilities(bandit: Bandit, explore: int, ties: str, arms: Sequence[int], digits: int) -> list[arb]:
    """The probability of committing to each of `arms`."""
    with precision(digits, 2 * explore.bit_length()):
        contest = _Contest(bandit.means, explore, ties, digits)
        return [contest.win_probability(arm) for arm in arms]


def greatest_variance(means: Sequence[Fraction]) -> Fraction:
    """The greatest p(1 − p) between the means that are not 0 or 1. It sets the number of terms that matter."""
    uncertain = [mean for mean in means if 0 < mean < 1] or [Fraction(0)]
    p = min(max(Fraction(1, 2), min(uncertain)), max(uncertain))
    return p * (1 - p)


def tie_lots(k: int) -> list[tuple[arb, arb]]:
    """Gauss-Legendre points and weights on [0, 1], exact up to degree k − 1."""
    nodes = (k + 1) // 2
    roots = (arb.legendre_p_root(nodes, node, weight=True) for node in range(nodes))
    return [((1 + root) / 2, weight / 2) for root, weight in roots]


def _log_odds(p: Fraction) -> float:
    return math.log(p.numerator) - math.log(p.denominator - p.numerator)


class _Contest:
    def __init__(self, means: Sequence[Fraction], explore: int, ties: str, digits: int) -> None:
        self.means, self.explore, self.ties, self.digits = means, explore, ties, digits
        room = CACHED_DIGITS // (len(means) * max(digits, 100))
        laws = {mean: Binomial(explore, mean, digits, room) for mean in means}
        self.laws = [laws[mean] for mean in means]
        self.lots = tie_lots(len(means))
        self.column = lru_cache(room)(self._column)

    def _column(self, successes: int) -> tuple[arb, list[arb]]:
        """P(no arm has more than `successes`), and the products from which each arm's share of that follows."""
        pairs = [law.below_and_at(successes) for law in self.laws]
        none_above = math.prod((below + at for below, at in pairs), start=arb(1))
        if self.ties == "random":
            products = [math.prod((below + lot * at for below, at in pairs), start=weight) for lot, weight in self.lots]
        else:
            products = [arb(1)]
            for below, at in pairs[:-1]:
                products.append(products[-1] * below / (below + at))
        return none_above, products

    def win_probability(self, arm: int) -> arb:
        def term(successes: int) -> tuple[arb, arb]:
            below, at = self.laws[arm].below_and_at(successes)
            none_above, products = self.column(successes)
            # Winning every tie caps the term, and is a product of log-concave masses and distribution functions.
            cap = at * none_above / (below + at)
            if self.ties == "first":
                return cap * products[arm], cap
            shares = (product / (below + lot * at) for product, (lot, _) in zip(products, self.lots, strict=True))
            return at * sum(shares, arb(0)), cap

        fewest = self.explore if 1 in self.means else 0
        most = self.explore if self.means[arm] else 0
        if fewest >= most:
            return term(most)[0] if fewest == most else arb(0)
        return sum_outward(term, self._likely_count(arm), range(self.explore + 1), self.digits)

    def _likely_count(self, arm: int) -> int:
        rivals = sorted((Fraction(_log_odds(mean)) for mean in self.means if mean), reverse=True)
        level = pooled_mean(Fraction(_log_odds(self.means[arm])), rivals)
        return round(self.explore * (1 + math.tanh(level / 2)) / 2)
