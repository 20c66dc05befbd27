"""The one gate for verdicts. Whatever the search has done, a verdict is definite only if it is made here.

Each method checks its evidence afresh against the claim as it is shown, and raises KernelError if that falls short.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from proofs.axioms.grounds import grounds
from proofs.claims.trusted import explaining
from proofs.claims.trusted.conditions import definedness, for_series, givens, links
from proofs.claims.trusted.points import Point, Root, Witness, exists, undecided
from proofs.claims.trusted.verdict import Status, Verdict
from proofs.kernel.rules import Fact
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import EQ, FALSE, NOT, Term, substitute
from proofs.language.constants import conjunction
from proofs.language.domains import Guard, guards
from proofs.language.parsing import Claim, Statement
from proofs.oracle.solver import derived


@dataclass(frozen=True)
class Gate:
    """The `premises` are the givens in the form that the search prefers. The kernel shows that they mean the same."""

    claim: Claim
    premises: tuple[Term, ...]
    restated: Callable[[Fact], Fact] = lambda fact: fact  # It may find certificates. What it gives is checked.

    def proved(self, facts: Iterable[Fact], example: Witness | Root | None) -> Verdict:
        """The claim is defined and true under the givens, and the example satisfies those, if there are any."""
        goal = self.claim.statement.term
        shown = self._shown([*definedness(goal), *for_series(self.claim), goal], facts, self.premises)
        explanation = explaining.proof(goal, len(grounds(*shown).axioms))
        if isinstance(example, Witness):
            shown += self._holds_at(example)
        elif self.premises and not (example and exists(example, self.premises)):
            raise KernelError("no point has been shown to satisfy the givens")
        return self._verdict("proved", explanation, shown)

    def vacuous(self, facts: Iterable[Fact]) -> Verdict:
        shown = self._shown([FALSE], facts, self.premises)
        return self._verdict("vacuous", "The givens contradict each other, so the claim says nothing.", shown)

    def refuted(self, link: Statement, witness: Witness, facts: Iterable[Fact] = ()) -> Verdict:
        """At the witness the givens hold, the claim is defined, and this link of it is false.

        The facts show that the rest of a series cannot make up for its first terms.
        """
        if link not in links(self.claim):
            raise KernelError("this is no part of the claim")
        shown = self._holds_at(witness, *definedness(self.claim.statement.term), NOT(link.term))
        shown += self._shown(for_series(self.claim), facts, self.premises)
        return self._verdict("refuted", explaining.false(self.claim, link, witness.point), shown, witness.point)

    def undefined(self, guard: Guard, witness: Witness) -> Verdict:
        """At the witness the givens hold, and this guard of the claim fails."""
        if guard not in guards(self.claim.statement.term):
            raise KernelError("this is no guard of the claim")
        shown = self._holds_at(witness, NOT(guard.condition))
        return self._verdict(
            "undefined", explaining.undefined(self.claim, guard.term, witness.point), shown, witness.point
        )

    def _holds_at(self, witness: Witness, *conditions: Term) -> list[Fact]:
        point = witness.point
        exact = all(not value.free and value.sort.fits(variable.sort) for variable, value in point.items())
        if not exact or point.keys() != set(self.claim.variables):
            raise KernelError("the point does not give each variable an exact value of its kind")
        if (left := undecided([*self.premises, *conditions], point)) is None:
            raise KernelError("a condition fails at the point")
        return self._shown([substitute(condition, point) for condition in left], witness.facts, ())

    def _verdict(self, status: Status, explanation: str, shown: list[Fact], point: Point | None = None) -> Verdict:
        if set(meant := givens(self.claim)) != set(self.premises):
            same = EQ(conjunction(meant), conjunction([*self.premises]))
            shown = shown + self._shown([same], [derived(same)], ())
        oracles, witness = grounds(*shown).oracles, None if point is None else explaining.values(self.claim, point)
        lines = [explanation, *map(explaining.oracle, oracles), *self.claim.remarks]
        return Verdict(status, str(self.claim), witness, "\n".join(lines), oracles)

    def _shown(self, goals: Sequence[Term], facts: Iterable[Fact], premises: Sequence[Term]) -> list[Fact]:
        """A fact for each goal, which assumes nothing but the premises. `_verdict` replays them."""
        known = {fact.claim: fact for fact in facts if fact.hypotheses.issubset(premises)}
        shown = [self.restated(known[goal]) for goal in goals if goal in known]
        if [fact.claim for fact in shown if fact.hypotheses.issubset(premises)] != [*goals]:
            raise KernelError("the search proved something other than what it was asked")
        return shown
