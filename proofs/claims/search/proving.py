"""The only way to `proved` and `vacuous`: a kernel fact, replayed, that assumes nothing but the premises."""

from collections.abc import Sequence

from proofs import prover
from proofs.axioms import AXIOMS
from proofs.kernel.replay import replay
from proofs.kernel.rules import Fact, assume
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Term


class Prover:
    """Keeps what it has proved from the premises, for the goals that follow."""

    def __init__(self, premises: Sequence[Term]) -> None:
        self._premises = frozenset(premises)
        self._facts: dict[Term, Fact] = {premise: assume(premise) for premise in premises}
        self.axioms: set[Fact] = set()

    def has(self, goal: Term) -> bool:
        return goal in self._facts

    def proves(self, goal: Term, level: int, deadline: float) -> bool:
        if not self.has(goal):
            fact = prover.prove(goal, list(self._facts.values()), level, deadline)
            if fact is None:
                return False
            if fact.claim is not goal or not fact.hypotheses <= self._premises:
                raise KernelError("the search proved something other than what it was asked")
            self.axioms |= replay(fact, AXIOMS.values())
            self._facts[goal] = fact
        return True
