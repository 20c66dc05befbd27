"""The proof of a claim as part of a Coq project."""

from collections.abc import Mapping

from proofs.certifying.facts import certified
from proofs.claims.trusted.conditions import for_series, givens
from proofs.claims.trusted.explaining import named
from proofs.coq.exporting import Sentence, Wanted, closed, export
from proofs.coq.pieces import Development, Topic
from proofs.kernel.rules import Fact, assume, discharge, modus_ponens
from proofs.kernel.terms import Term
from proofs.language.domains import guards
from proofs.language.parsing import Claim
from proofs.language.ranges import INFINITY
from proofs.language.structure import rank
from proofs.oracle.solver import derived

_TOPIC = Topic(0, "Proofs_claims", "Claims")
_SERIES = "It is stated for every partial sum: `infinity` is any integer. Definedness.v shows that the sums only rise."
_CALLS = "Each value of an unknown function is a variable, and values at equal arguments are given to be equal."


def exported(claim: Claim, facts: Mapping[Term, Fact]) -> Development:
    """The facts assume the givens in the search's form. Coq is shown them as they were typed."""
    typed, goal = [*dict.fromkeys(givens(claim))], claim.statement.term

    def sentence(prose: str, condition: Term) -> Sentence:
        fact = certified(facts[condition])
        for premise in sorted(fact.hypotheses.difference(typed), key=rank):
            fact = modus_ponens(discharge(premise, fact), certified(derived(premise, map(assume, typed))))
        return Sentence(prose, typed, condition, closed(typed, fact))

    needed = {guard.condition: f"{named(guard.term)} is defined." for guard in reversed(guards(goal))}
    needed |= dict.fromkeys(for_series(claim), "The partial sums of a series only rise.")
    prose = "\n".join([str(claim), *[_SERIES] * (INFINITY in goal.free), *[_CALLS] * bool(claim.calls)])
    sides = [sentence(about, condition) for condition, about in reversed(needed.items())]
    return export([Wanted("claim", _TOPIC, sentence(prose, goal), sides)], {}, {})
