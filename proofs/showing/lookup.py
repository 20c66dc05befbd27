"""Finding what a name stands for, and setting it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from etc_sim.support.inputs import InputError
from proofs import library
from proofs.axioms import AXIOMS
from proofs.kernel.terms import Term
from proofs.language.authors import LIBRARY
from proofs.language.definitions import Definition, clarified
from proofs.language.printing import sorts, text
from proofs.language.sequents import Sequent
from proofs.language.structure import arguments
from proofs.showing import listing, typesetting
from proofs.showing.results import Contents, Explanation, Status, heading
from proofs.showing.search import matching, near_misses
from proofs.tactics.statements import Statement
from proofs.tactics.theorems import Theorem
from proofs.tactics.transcript import line
from proofs.verifying.jobs import prove
from proofs.verifying.loading import Source, load_file, load_library
from proofs.verifying.naming import called, unknown

Subject = Statement | Definition | Term  # A term is an axiom.


def in_file(name: str | None, file: Path) -> Iterator[Explanation | Contents]:
    own = load_file(file)
    shown = look_up(name, own)
    errors = tuple(error for error in own.errors if error != getattr(shown, "message", ""))
    yield replace(shown, errors=errors, latex=typesetting.with_errors(shown.latex, errors))


def look_up(name: object, own: Source | None) -> Explanation | Contents:
    """`own` is a user's file, whose names hide the library's."""
    if isinstance(name, Statement | Definition):
        return _explain(name.name, name)
    if not isinstance(name, str | None):
        raise InputError(f"show takes a name, a theorem, a conjecture or a definition, not a {type(name).__name__}")
    if name is None:
        return listing.contents(listing.of_file(own) if own else listing.of_library())
    name = name.strip()
    for failure in own.failures if own else ():
        if not isinstance(failure, str) and failure.name == name:
            return _explanation(name, "", "failed", "", None, message=failure.message)
    if found := called(name, its_own := _subjects([own] if own else []), by_label=False):
        return _explain(found[-1].name, found[-1])
    if (plain := name.removeprefix(f"{LIBRARY}.")) in library.__all__:  # Its own topic loads sooner than all of them.
        return _explain(name, getattr(library, plain))
    known = [*_subjects(load_library()), *its_own]
    if name in AXIOMS and not called(name, known, by_label=False):
        return _explain(name, AXIOMS[name].claim)
    found = called(name, its_own) or called(name, known)
    if len({subject.name for subject in found}) == 1:
        return _explain(found[-1].name, found[-1])
    return _search(name, own)


def _search(query: str, own: Source | None) -> Contents:
    items = [*(listing.of_file(own) if own else ()), *listing.of_library()]
    if found := matching(query, items):
        return listing.contents(found, with_docs=True)
    raise unknown("theorem, definition or axiom", query, near_misses(query, items), own.errors[:1] if own else ())


def _subjects(sources: Sequence[Source]) -> list[Statement | Definition]:
    return [thing for s in sources for kind in (s.definitions, s.theorems, s.conjectures) for thing in kind]


def _explain(name: str, subject: Subject) -> Explanation:
    if isinstance(subject, Term):
        return _explanation(name, "", "axiom", "", Sequent((), subject))
    if isinstance(subject, Definition):
        return _explanation(
            name,
            "",
            "definition",
            subject.doc,
            Sequent((), subject._equation),
            clarified(arguments(subject._equation)[1:]),
        )
    if not isinstance(subject, Theorem):
        return _explanation(name, subject.label, "conjecture", subject.doc, subject._sequent, subject._notes)
    result = prove(subject)
    proved = subject if result.status == "proved" else None
    return _explanation(
        name, subject.label, result.status, subject.doc, subject._sequent, subject._notes, proved, result.message
    )


def _explanation(
    name: str,
    label: str,
    status: Status,
    doc: str,
    sequent: Sequent | None,
    notes: Sequence[str] = (),
    proved: Theorem | None = None,
    message: str = "",
) -> Explanation:
    derivation = proved._derivation() if proved else None
    steps, uses, axioms = (derivation.steps, (*derivation.uses,), derivation.axioms) if derivation else ((), (), ())
    oracles = derivation.accepted.oracles if derivation else ()
    claim = "" if sequent is None else text(sequent.claim)
    if sequent and status == "definition":
        claim = " := ".join(map(text, arguments(sequent.claim)))
    rests_on = {"Uses": ", ".join(uses), "Axioms": ", ".join(axioms), "Oracles": ", ".join(oracles)}
    remarks = {"Names": "; ".join(notes), **rests_on, "Failure": message}
    latex = typesetting.statement(heading(name, label, status), sequent, doc, steps, remarks)
    kinds, given = (sorts(sequent.variables), (*map(text, sequent.givens),)) if sequent else ("", ())
    return Explanation(
        name,
        label,
        status,
        doc,
        kinds,
        given,
        claim,
        (*map(line, steps),),
        uses,
        axioms,
        message,
        latex,
        oracles=oracles,
        notes=(*notes,),
    )
