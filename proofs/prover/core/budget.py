"""How much a search may do. Counts decide results, so that they do not depend on the machine."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

# Each level adds to the one before. A lemma that one level offers is proved at the level below.
QUICK = 0  # What each function means.
ELEMENTARY = 1  # Tangents of exp. No axiom of calculus is used, unless the goal mentions π or Φ.
CALCULUS = 2  # Derivatives.
APPROXIMATE = 3  # Taylor and Padé bounds, and that the normal tail vanishes.
FULL = 4  # Sharp bounds on the normal tail.


class Exhausted(Exception):
    """A search, or one branch of it, has grown too large."""


@dataclass
class Budget:
    level: int
    work: int  # In thousands of the solver's steps, or about as long.
    deadline: float | None = None

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0 or self.seconds <= 0:
            raise Exhausted

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        """Keep the rest from a branch that may well lead nowhere."""
        kept = max(0, self.work - work)
        self.work -= kept
        try:
            yield
        finally:
            self.work += kept

    @property
    def seconds(self) -> float:
        """When to give up on a stuck solver. With no deadline it is long enough for steps to decide, on any machine."""
        return 20 if self.deadline is None else max(0, min(2, self.deadline - time.monotonic()))
