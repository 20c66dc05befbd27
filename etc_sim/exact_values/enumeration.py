"""Adaptive policies on small Bernoulli bandits, by following every history. Ties go to the first arm."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

from flint import arb

from etc_sim.support.balls import ball, precision
from etc_sim.support.inputs import InputError

DIGITS = 30  # To which two indices are told apart. If they cannot be, an ArithmeticError is raised.


class Record(NamedTuple):
    """What a policy remembers of one arm."""

    pulls: int = 0
    wins: int = 0
    dropped: bool = False


Real = Fraction | arb
Records = tuple[Record, ...]
Rule = Callable[[Records], tuple[int, Records]]  # The arm to play, counted from 0, and the records after any drops.


def ucb(sigma: Real, horizon: int) -> Rule:
    if horizon < 1:
        raise InputError("UCB needs a horizon of at least 1")
    return index_policy(lambda k, played, pulls: _ball(sigma) * (4 * arb(horizon).log() / pulls).sqrt())


def ucb_with_risk(delta: Real) -> Rule:
    if not 0 < _ball(delta) <= 1:
        raise InputError("UCB needs a δ that is positive and at most 1")
    return index_policy(lambda k, played, pulls: (-2 * _ball(delta).log() / pulls).sqrt())


def ucb1(sigma: Real) -> Rule:
    return index_policy(lambda k, played, pulls: _ball(sigma) * (8 * arb(played).log() / pulls).sqrt())


def moss(sigma: Real, horizon: int) -> Rule:
    def bonus(k: int, played: int, pulls: int) -> arb:
        share = max(Fraction(1), Fraction(horizon, k * pulls))
        return _ball(sigma) * (4 * ball(share).log() / pulls).sqrt()

    return index_policy(bonus)


def index_policy(bonus: Callable[[int, int, int], arb]) -> Rule:
    """Each arm once, and then the one with the greatest mean + bonus(k, the rounds played, its pulls)."""
    bonus = cache(bonus)

    def beats(k: int, played: int, one: Record, other: Record) -> bool:
        lead = one.wins * other.pulls - other.wins * one.pulls
        if one.pulls == other.pulls:
            return lead > 0
        extra = bonus(k, played, one.pulls) - bonus(k, played, other.pulls)
        return _is_positive(lead + extra * (one.pulls * other.pulls))

    def rule(records: Records) -> tuple[int, Records]:
        k, played, leader = len(records), sum(record.pulls for record in records), 0
        if played < k:
            return played, records
        for arm in range(1, k):
            if beats(k, played, records[arm], records[leader]):
                leader = arm
        return leader, records

    return rule


def elimination(sigma: Real, level: Real) -> Rule:
    """Plays the live arms in turn. After each sweep, drops those more than σ·√(4·level/pulls) behind the best."""
    if not (sigma >= 0 and level >= 0):
        raise InputError("elimination needs a σ and a level that are not negative")

    @cache
    def too_far(wins_behind: int, pulls: int) -> bool:
        if isinstance(sigma, Fraction) and isinstance(level, Fraction):
            return wins_behind**2 > 4 * sigma**2 * pulls * level
        return _is_positive(wins_behind**2 - 4 * _ball(sigma) ** 2 * pulls * _ball(level))

    def rule(records: Records) -> tuple[int, Records]:
        live = [record for record in records if not record.dropped]
        if live[0].pulls == live[-1].pulls > 0:
            most = max(record.wins for record in live)
            records = tuple(Record(s, wins, dropped or too_far(most - wins, s)) for s, wins, dropped in records)
        return min(range(len(records)), key=lambda arm: (records[arm].dropped, records[arm].pulls)), records

    return rule


def _ball(number: Real) -> arb:
    return ball(number) if isinstance(number, Fraction) else number


def _is_positive(number: arb) -> bool:
    if not (number > 0 or number <= 0):
        raise ArithmeticError("the policy's choice is too close to call")
    return bool(number > 0)


def _after(records: Records, arm: int, reward: int) -> Records:
    pulls, wins, _ = records[arm]
    return (*records[:arm], Record(pulls + 1, wins + reward), *records[arm + 1 :])


def play(rule: Rule, table: Sequence[Sequence[int]], horizon: int) -> Iterator[int]:
    """The arms that are played if each arm pays the entries of its row in turn."""
    records = (Record(),) * len(table)
    for _ in range(horizon):
        with precision(DIGITS):
            arm, records = rule(records)
        records = _after(records, arm, table[arm][records[arm].pulls])
        yield arm


def law_of_pulls(rule: Rule, means: Sequence[Fraction], horizon: int) -> dict[tuple[int, ...], Fraction]:
    """The chance of each way to share the rounds among the arms. The work grows like horizon^(2k)."""
    # Whole weights over one denominator are several times as fast as fractions.
    whole = lcm(*(mean.denominator for mean in means))
    odds = [(int((1 - mean) * whole), int(mean * whole)) for mean in means]
    weights = Counter({(Record(),) * len(means): 1})
    with precision(DIGITS):
        for _ in range(horizon):
            earlier, weights = weights, Counter()
            for before, weight in earlier.items():
                arm, records = rule(before)
                for reward in (0, 1):
                    weights[_after(records, arm, reward)] += weight * odds[arm][reward]
    shares = Counter[tuple[int, ...]]()
    for records, weight in weights.items():
        shares[tuple(record.pulls for record in records)] += weight
    return {pulls: Fraction(weight, whole**horizon) for pulls, weight in shares.items() if weight}


def regret(law: Mapping[tuple[int, ...], Fraction], gaps: Sequence[Fraction]) -> Fraction:
    losses = (chance * count * gap for pulls, chance in law.items() for count, gap in zip(pulls, gaps, strict=True))
    return sum(losses, Fraction(0))
