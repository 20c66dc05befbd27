"""The best constant in a claim. It rests on two ordinary verdicts, and all else here only chooses where to ask."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from fractions import Fraction
from itertools import pairwise

from proofs.claims.trusted.verdict import Best, Verdict
from proofs.claims.workers import Decide
from proofs.kernel.sorts import INT
from proofs.kernel.terms import Number, Var
from proofs.language.parsing import Claim
from proofs.language.printing import text

Edge = tuple[Decimal, Decimal]  # A value at which the claim fails, and the next one, at which it may hold.

# Positive values come first, since x/C changes its nature at 0.
_SCALES = "1 10 0.1 2 0.5 1e3 1e-3 1e6 1e-6 0 -1 -1e3 1e12 1e30 1e-12 1e-30 -1e12 3 5 -0.1"
_NEAR_ZERO = Decimal("1e-30")
_TOLERANCE = Decimal("0.0009")
_MARGINS = [Decimal(share) for share in ("0.0009", "0.01", "0.1", "1", "100")]  # For a value that can be proved.
_GLANCE = 1_500  # Evaluations.
_FAILING = ("refuted", "undefined")


def best_constant(deadline: float, claim: Claim, constant: Var, decide: Decide) -> Verdict:
    """The verdict at the best value that is proved before the deadline, or else `unknown`."""
    search = _Search(deadline, claim, constant, decide)
    search.run()
    return search.result()


class _Search:
    """Bisects by glances, which only look for a counterexample, and then checks the other end in full."""

    def __init__(self, deadline: float, claim: Claim, constant: Var, decide: Decide) -> None:
        self._deadline, self._claim, self._constant, self._decide = deadline, claim, constant, decide
        self._whole, self._effort = constant.sort == INT, _GLANCE
        self._verdicts: dict[Decimal, Verdict] = {}

    def run(self) -> None:
        seconds, tried_round = self._seconds_left, False
        while (left := self._seconds_left) > 0:
            edge, value = self._edge(), next(self._values_to_glance_at(), None)
            if value is None or (edge and left < 0.4 * seconds):
                if not edge or self._finish(*edge):
                    return
            elif edge and left < 0.8 * seconds and not tried_round and abs(edge[1] - edge[0]) <= abs(edge[1]) / 10:
                self._try_round_value(*edge)
                tried_round = True
            else:
                self._ask(value, 0.1, self._effort)

    def _try_round_value(self, failing: Decimal, hopeful: Decimal) -> None:
        """Where glances are slow, the best value is often a round one, which only long sums come close to."""
        way = 1 if hopeful > failing else -1
        near = (at for at in self._verdicts if 0 <= (at - hopeful) * way <= abs(hopeful) / 10)
        value = min(near, key=lambda at: (len(at.normalize().as_tuple().digits), abs(at - hopeful)))
        self._ask(value, 0.3)
        beside = Context(prec=4).next_toward(value, failing)
        beside = beside if abs(beside - value) <= _TOLERANCE * abs(value) else (beside + value) / 2
        if self._verdicts[value] and not self._whole and (beside - failing) * way > 0:
            self._ask(beside, 0.5)

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _ask(self, value: Decimal, share: float, glance: int = 0) -> None:
        if value not in self._verdicts or self._verdicts[value].status == "unknown":
            claim = self._claim.substituted({self._constant: Number(Fraction(value))})
            # The last seconds are not split, since a verdict takes some time to start.
            deadline = min(time.monotonic() + max(share * self._seconds_left, 3), self._deadline)
            self._verdicts[value] = self._decide(deadline, claim, glance=glance)
        if not glance and self._state(value) == "fails":  # The glances were too brief to be believed.
            self._verdicts = {at: seen for at, seen in self._verdicts.items() if seen.status != "unknown"}
            self._effort *= 4

    def _state(self, value: Decimal) -> str:
        status = self._verdicts[value].status
        return "fails" if status in _FAILING else status if status == "vacuous" else "may hold"

    def _changes(self) -> list[Edge]:
        """Neighbouring values in different states, from the top down."""
        return [(a, b) for a, b in pairwise(sorted(self._verdicts, reverse=True)) if self._state(a) != self._state(b)]

    def _edge(self) -> Edge | None:
        edges = (edge for pair in self._changes() for edge in (pair, pair[::-1]))
        return next((edge for edge in edges if [*map(self._state, edge)] == ["fails", "may hold"]), None)

    def _values_to_glance_at(self) -> Iterator[Decimal]:
        edge = self._edge()
        for ends in [edge] if edge else self._changes():  # An edge may hide beside values that make the givens vacuous.
            if (middle := _between(min(ends), max(ends), self._whole)) is not None:
                yield middle
        for value in map(Decimal, () if edge else _SCALES.split()):
            if value not in self._verdicts and (not self._whole or value == int(value)):
                yield value

    def _finish(self, failing: Decimal, hopeful: Decimal) -> bool:
        """Tries to prove the claim ever further from the edge. False if it turns out to fail, so the edge has moved."""
        for value in _backing_off(failing, hopeful, self._whole):
            if self._seconds_left <= 0:
                break
            self._ask(value, 0.4)
            if self._verdicts[value].status != "unknown":
                return self._state(value) != "fails"
        return True

    def result(self) -> Verdict:
        name, edge = self._claim.spellings.get(self._constant.name, self._constant.name), self._edge()
        late = ["The time ran out."] * (self._seconds_left <= 0)
        if edge and (proved := self._nearest_proved(*edge)) is not None:
            best = Best(name, "least" if proved > edge[0] else "greatest", _written(proved), _written(edge[0]))
            lines = [f"The {best.side} {name} that was proved is {best.proved}.", *self._told(proved, edge[0])]
            lines += [f"At {_written(edge[1])} it was neither proved nor refuted."] * (proved != edge[1])
            return replace(self._verdicts[proved], explanation="\n".join([*lines, *late]), best=best)
        failing = [edge[0]] if edge else sorted(value for value in self._verdicts if self._state(value) == "fails")[-1:]
        if edge:
            cause = f"no value was proved to work, although no counterexample was found at {_written(edge[1])}"
        else:
            found = "the claim fails at each" if failing else "no counterexample was found at any"
            found = "the givens contradict each other or " * bool(failing and self._changes()) + found
            ends = [_written(end(self._verdicts, default=Decimal(0))) for end in (min, max)]
            cause = f"{found} value that was tried" + f", from {ends[0]} to {ends[1]}" * (ends[0] != ends[1])
        lines = [f"No best {name} was found: {cause}.", *self._told(*failing), *late]
        best = Best(name, refuted=_written(failing[0]) if failing else None)
        return Verdict("unknown", str(self._claim), None, "\n".join(lines), best=best)

    def _nearest_proved(self, failing: Decimal, hopeful: Decimal) -> Decimal | None:
        proved = (at for at, verdict in self._verdicts.items() if verdict and (at > failing) == (hopeful > failing))
        return min(proved, key=lambda value: abs(value - failing), default=None)

    def _told(self, *values: Decimal) -> list[str]:
        """The verdicts at these values, with each remark that they share once."""
        found = ((f"{text(self._constant)} = {_written(value)}", self._verdicts[value]) for value in values)
        told = "\n".join(f"With {place} it is {verdict.status}. {verdict.explanation}" for place, verdict in found)
        return list(dict.fromkeys(told.splitlines()))


def _between(low: Decimal, high: Decimal, whole: bool) -> Decimal | None:
    """A short decimal near the middle, on a logarithmic scale. None if the ends are close enough."""
    if low < 0:
        opposite = Decimal(0) if high > 0 else _between(-high, -low, whole)
        return opposite and -opposite
    if low == 0:
        value = Decimal(1) if whole or high > 1 else max(min(high / 10, high * high), _NEAR_ZERO)
        return value if value < high else None
    # Four digits are found in any case, and an integer of up to nine exactly.
    digits = 9 if whole else 4 if high - low <= _TOLERANCE * low else 5
    for value in (Context(prec=count).sqrt(low * high) for count in range(1, digits + 1)):
        if 0.2 < math.log(value / low) / math.log(high / low) < 0.8 and (not whole or value == int(value)):
            return value
    return None


def _backing_off(failing: Decimal, hopeful: Decimal, whole: bool) -> Iterator[Decimal]:
    """The hopeful value, and then short ones that are further and further from the failing one."""
    way, last = (1 if hopeful > failing else -1), hopeful
    yield hopeful
    for margin in _MARGINS:
        inwards = failing * way < 0  # Towards 0 the sign is kept, as it may matter.
        value = failing / (1 + margin) if inwards else failing * (1 + margin)
        if not (failing and hopeful):
            value = hopeful + way * margin
        value = Context(prec=2 - min(margin.adjusted(), 0), rounding=ROUND_UP if inwards else ROUND_DOWN).plus(value)
        value = Decimal(int(value)) if whole else value
        if (value - last) * way > 0:
            yield (last := value)


def _written(value: Decimal) -> str:
    value = value.normalize()
    return f"{value:f}" if -7 < value.adjusted() < 10 else f"{value:e}".replace("+", "")
