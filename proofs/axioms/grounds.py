"""What a proof may rest on."""

from typing import NamedTuple

from proofs.axioms import AXIOMS
from proofs.kernel.replay import replay
from proofs.kernel.rules import Fact
from proofs.oracle.solver import Effort

ORACLES = {"z3": Effort}


class Grounds(NamedTuple):
    axioms: tuple[str, ...]
    oracles: tuple[str, ...]


def grounds(*facts: Fact) -> Grounds:
    """Replay the facts, and name what they rest on. Raises KernelError if that is anything but these."""
    used = {ground for fact in facts for ground in replay(fact, [*AXIOMS.values(), *ORACLES.values()])}
    return Grounds(*(tuple(name for name in accepted if accepted[name] in used) for accepted in (AXIOMS, ORACLES)))
