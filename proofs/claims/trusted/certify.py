"""The one gate for verdicts. Whatever the search has done, a verdict is definite only if it is made here.

Each method checks its evidence afresh against the claim as it is shown, and raises KernelError if that falls short.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from proofs.axioms import AXIOMS
from proofs.claims.trusted import explaining
from proofs.claims.trusted.conditions import definedness, givens, links
from proofs.claims.trusted.points import Point, Root, Witness, exists, undecided
from proofs.claims.trusted.verdict import Status, Verdict
from proofs.kernel.replay import replay
from proofs.kernel.rules import Fact, arithmetic
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import EQ, FALSE, NOT, Term, substitute
from proofs.language.constants import conjunction
from proofs.language.domains import Guard, guards
from proofs.language.parsing import Claim, Statement


@dataclass(frozen=True)
class Gate:
    """The `premises` are the givens in the form that the search prefers. The kernel shows that they mean the same."""

    claim: Claim
    premises: tuple[Term, ...]

    def proved(self, facts: Iterable[Fact], example: Witness | Root | None) -> Verdict:
        """The claim is defined and true under the givens, and the example satisfies those, if there are any."""
        goal = self.claim.statement.term
        axioms = _shown([*definedness(goal), goal], facts, self.premises)
        if isinstance(example, Witness):
            self._holds_at(example)
        elif self.premises and not (example and exists(example, self.premises)):
            raise KernelError("no point has been shown to satisfy the givens")
        return self._verdict("proved", explaining.proof(goal, len(axioms)))

    def vacuous(self, facts: Iterable[Fact]) -> Verdict:
        _shown([FALSE], facts, self.premises)
        return self._verdict("vacuous", "The givens contradict each other, so the claim says nothing.")

    def refuted(self, link: Statement, witness: Witness) -> Verdict:
        """At the witness the givens hold, the claim is defined, and this link of it is false."""
        if link not in links(self.claim):
            raise KernelError("this is no part of the claim")
        self._holds_at(witness, *definedness(self.claim.statement.term), NOT(link.term))
        return self._verdict("refuted", explaining.false(self.claim, link, witness.point), witness.point)

    def undefined(self, guard: Guard, witness: Witness) -> Verdict:
        """At the witness the givens hold, and this guard of the claim fails."""
        if guard not in guards(self.claim.statement.term):
            raise KernelError("this is no guard of the claim")
        self._holds_at(witness, NOT(guard.condition))
        return self._verdict("undefined", explaining.undefined(self.claim, guard.term, witness.point), witness.point)

    def _holds_at(self, witness: Witness, *conditions: Term) -> None:
        point = witness.point
        exact = all(not value.free and value.sort.fits(variable.sort) for variable, value in point.items())
        if not exact or point.keys() != set(self.claim.variables):
            raise KernelError("the point does not give each variable an exact value of its kind")
        if (left := undecided([*self.premises, *conditions], point)) is None:
            raise KernelError("a condition fails at the point")
        _shown([substitute(condition, point) for condition in left], witness.facts, ())

    def _verdict(self, status: Status, explanation: str, point: Point | None = None) -> Verdict:
        if set(meant := givens(self.claim)) != set(self.premises):
            arithmetic(EQ(conjunction(meant), conjunction([*self.premises])))
        witness = None if point is None else explaining.values(self.claim, point)
        return Verdict(status, str(self.claim), witness, "\n".join([explanation, *self.claim.remarks]))


def _shown(goals: Sequence[Term], facts: Iterable[Fact], premises: Sequence[Term]) -> set[Fact]:
    """The axioms on which the goals rest. Each needs a fact that replays, and assumes nothing but the premises."""
    known = {fact.claim: fact for fact in facts if fact.hypotheses.issubset(premises)}
    if not all(goal in known for goal in goals):
        raise KernelError("the search proved something other than what it was asked")
    return {axiom for goal in goals for axiom in replay(known[goal], AXIOMS.values())}
