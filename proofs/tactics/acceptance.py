"""The one gate for theorems. Whatever the search has done, a theorem is proved only if `Accepted` takes its facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from proofs.axioms.grounds import grounds
from proofs.kernel.rules import Fact
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Term
from proofs.language.domains import Guard, guards
from proofs.language.sequents import Sequent


class Obligation(NamedTuple):
    """A guard that must follow from these givens."""

    guard: Guard
    givens: tuple[Term, ...]

    def is_met_by(self, fact: Fact) -> bool:
        return fact.claim is self.guard.condition and fact.hypotheses.issubset(self.givens)


def of_givens(sequent: Sequent) -> Iterator[Obligation]:
    """Each given must be defined under the others."""
    for given in sequent.givens:
        others = tuple(other for other in sequent.givens if other is not given)
        yield from (Obligation(guard, others) for guard in guards(given))


def of_claim(sequent: Sequent) -> Iterator[Obligation]:
    return (Obligation(guard, sequent.givens) for guard in guards(sequent.claim))


@dataclass(frozen=True)
class Accepted:
    """A statement, with the facts that it is true and that it is defined. Making one raises unless they show that."""

    sequent: Sequent
    fact: Fact
    definedness: tuple[Fact, ...]
    axioms: tuple[str, ...] = field(init=False)
    oracles: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "oracles", grounds(self.fact, *self.definedness).oracles)
        object.__setattr__(self, "axioms", grounds(self.fact).axioms)
        if self.fact.hypotheses or self.fact.claim is not self.sequent.closed:
            raise KernelError("the proof is of another statement")
        for obligation in (*of_givens(self.sequent), *of_claim(self.sequent)):
            if not any(map(obligation.is_met_by, self.definedness)):
                raise KernelError("the statement has not been shown to be defined")
