"""A certificate for one step of arithmetic: split into cases until each is a conjunction that can be ruled out."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from proofs.certifying import cores
from proofs.certifying.conjunctions import linearly, nonlinearly
from proofs.certifying.refutation import GaveUp, Refutation
from proofs.kernel.clauses import Clauses, Literal
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import EQ, NOT, Term
from proofs.language.structure import arguments, head_of, subterms
from proofs.oracle.solver import Effort

LINEAR_STEPS, ALL_STEPS = 60, 3000  # Of a certificate, needed or not.
_LIMITS = GaveUp, KernelError, RecursionError, ValueError  # Ours, the checker's, and Python's on depth and on digits.


class Found(NamedTuple):
    certificate: str
    premises: Sequence[Term]


def evident(claim: Term) -> str:
    """The certificate of a small law of logic or of linear arithmetic. It needs no solver."""
    return _linear(claim, [], []).certificate


def find(claim: Term, premises: Sequence[Term], effort: Effort) -> Found | None:
    """A certificate, and the few premises that it is for. `effort` is how z3 has confirmed the step."""
    with suppress(*_LIMITS):
        return _linear(claim, premises, _twins([*premises, NOT(claim)]))
    with suppress(*_LIMITS):
        needed = cores.shrunk(
            premises, lambda some: [*some, NOT(claim)], effort._replace(steps=min(effort.steps, 100_000))
        )
        formulas = [*needed, NOT(claim)]
        refutation = Refutation(formulas, [] if effort.relaxed else cores.needed_pairs(formulas), ALL_STEPS)
        _refute(refutation, is_linear=False)
        return Found(refutation.finished()[0], needed)
    return None


def _linear(claim: Term, premises: Sequence[Term], pairs: Sequence[cores.Pair]) -> Found:
    refutation = Refutation([*premises, NOT(claim)], pairs, LINEAR_STEPS)
    _refute(refutation, is_linear=True)
    certificate, used = refutation.finished()
    needed = [premise for premise in dict.fromkeys(premises) if (refutation.checker.value(premise),) in used]
    if len(needed) < len(premises):  # Without the others, everything is numbered anew.
        with suppress(GaveUp):
            return _linear(claim, needed, [pair for pair, clause in refutation.congruences.items() if clause in used])
    return Found(certificate, premises)


def _twins(formulas: Sequence[Term]) -> list[cores.Pair]:
    """Applications whose arguments are the same polynomials, or the sides of an equation."""
    clauses = Clauses(formulas)
    compared = [{*arguments(term)} for term in subterms(formulas) if head_of(term) is EQ]
    return [
        (first, second)
        for first, second in cores.pairs(formulas)
        if all(
            {a, b} in compared or clauses.value(a) == clauses.value(b)
            for a, b in zip(first.args, second.args, strict=True)
        )
    ]


def _refute(refutation: Refutation, *, is_linear: bool) -> None:
    chosen: list[Literal] = []
    while True:
        true, conflict = refutation.propagated(chosen)
        if conflict is not None:
            if not (blamed := refutation.learn(chosen)):
                return
            chosen = blamed[:-1]
        elif choices := min(refutation.choices(true), key=len, default=None):
            chosen.append(choices[0])
        else:
            literals = [literal for literal in true if abs(literal) in refutation.checker.atoms]
            if not (linearly(refutation, literals) or (not is_linear and nonlinearly(refutation, literals, chosen))):
                raise GaveUp
