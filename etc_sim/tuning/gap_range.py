"""Two arms whose gap is known only to lie in a range."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal, Self

from etc_sim.model.bandit import Bandit
from etc_sim.support.display import Displayed, spelt
from etc_sim.support.inputs import InputError, Number, exact_number, one_of, split_list

_LAWS: tuple[Literal["gaussian", "bernoulli"], ...] = ("gaussian", "bernoulli")
# What stands between the ends in 0..1, 0:1, 0 to 1, 0-1 and 0 - 1, but not in 0 -1 or 0...1.
_UP_TO = re.compile(r"(?<=\d)(?:\s*(?:\.\.(?!\.)|:|to)\s*|[-–]|\s+[-–]\s+)(?=\.?\d)")


@dataclass(frozen=True)
class GapRange(Displayed):
    """Arm 0 has the mean `baseline`, and arm 1 has from `low` to `high` more."""

    rewards: Literal["gaussian", "bernoulli"]
    sigma: Fraction
    baseline: Fraction
    low: Fraction
    high: Fraction

    @classmethod
    def read(cls, gap_between: str | Iterable[Number], baseline: Number | None, rewards: str, sigma: Number) -> Self:
        low, high = _ends(gap_between)
        law, noise = one_of(rewards, "rewards", _LAWS), exact_number(sigma, "sigma")
        mean = exact_number(0 if baseline is None else baseline, "baseline")
        if law == "bernoulli":
            if noise not in (1, 0.5):
                raise InputError("sigma is for Gaussian rewards: the spread of a Bernoulli arm follows from its mean")
            if baseline is None:
                raise InputError("Bernoulli rewards need a baseline, the mean of the worse arm")
            if not 0 <= mean <= 1:
                raise InputError(f"a Bernoulli mean is a probability in [0, 1], but the baseline is {spelt(mean)}")
            if mean + high > 1:
                raise InputError(
                    f"a Bernoulli mean is a probability in [0, 1], so above a baseline of {spelt(mean)} "
                    f"the gap can be at most {spelt(1 - mean)}, not {spelt(high)}"
                )
        return cls(law, Bandit(law, (mean,), noise).sigma, mean, low, high)

    def at(self, gap: Fraction) -> Bandit:
        return Bandit(self.rewards, (self.baseline, self.baseline + gap), self.sigma)

    def __str__(self) -> str:
        mean, spread = spelt(self.baseline), f" and σ = {spelt(self.sigma)}" * (self.rewards == "gaussian")
        arms = f"2 {self.rewards.title()} arms with means {mean}, {f'{mean} + Δ' if self.baseline else 'Δ'}{spread}"
        return f"{arms}, for any Δ from {spelt(self.low)} to {spelt(self.high)}"


def _ends(given: str | Iterable[Number]) -> tuple[Fraction, Fraction]:
    ends = given
    if isinstance(given, str):
        # The regret is continuous in the gap, so an open end has the same worst case as a closed one.
        ends = split_list(_UP_TO.sub(", ", re.sub(r"^\s*[\[(](.*)[\])]\s*$", r"\1", given)), "the range of gaps")
    is_list = isinstance(ends, Iterable) and not isinstance(ends, Mapping | Set | bytes)
    if not is_list or len(pair := [*islice(ends, 3)]) != 2:
        raise InputError(f"the range of gaps must be two numbers, as in 0.05,0.5, not {reprlib.repr(given)}")
    low, high = exact_number(pair[0], "the least gap"), exact_number(pair[1], "the greatest gap")
    if min(low, high) < 0:
        raise InputError(f"a gap is the better mean less the worse, so it cannot be {spelt(min(low, high))}")
    if low > high:
        raise InputError(f"the range of gaps is reversed: the least comes first, as in {spelt(high)},{spelt(low)}")
    return low, high
