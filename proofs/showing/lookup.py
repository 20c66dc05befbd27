"""Finding what a name stands for, and setting it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from etc_sim.support.inputs import InputError
from proofs import library
from proofs.axioms import AXIOMS
from proofs.kernel.terms import Term
from proofs.language.definitions import Definition
from proofs.language.notation import StatementError
from proofs.language.printing import sorts, text
from proofs.language.sequents import Sequent
from proofs.language.structure import arguments
from proofs.showing import typesetting
from proofs.showing.results import Contents, Explanation, Status, heading
from proofs.tactics.statements import Statement
from proofs.tactics.theorems import Theorem
from proofs.tactics.transcript import line
from proofs.verifying.jobs import prove
from proofs.verifying.loading import Source, load_file, load_library

Subject = Statement | Definition | Term  # A term is an axiom.


def in_file(name: str | None, file: Path) -> Iterator[Explanation | Contents]:
    own = load_file(file)
    try:
        shown = look_up(name, own)
    except StatementError as error:  # The file has defined a name that the library needs.
        raise InputError(
            f"{own.name} has nothing called {name!r}, and the library cannot be loaded beside it: {error}"
        ) from None
    errors = tuple(error for error in own.errors if error != getattr(shown, "message", ""))
    yield replace(shown, errors=errors, latex=typesetting.with_errors(shown.latex, errors))


def look_up(name: object, own: Source | None) -> Explanation | Contents:
    """`own` is a user's file, whose names hide the library's."""
    if isinstance(name, Statement | Definition):
        return _explain(name.name, name)
    if not isinstance(name, str | None):
        raise InputError(f"show takes a name, a theorem, a conjecture or a definition, not a {type(name).__name__}")
    if name is None:
        return _contents([own], {}) if own else _contents(load_library(), {n: text(a.claim) for n, a in AXIOMS.items()})
    name = name.strip()
    for failure in own.failures if own else ():
        if not isinstance(failure, str) and failure.name == name:
            return _explanation(name, "", "failed", "", None, message=failure.message)
    if own and name in (its_own := _named([own])):
        return _explain(name, its_own[name])
    if name in library.__all__:  # Its own topic loads sooner than all of them.
        return _explain(name, getattr(library, name))
    known: dict[str, Subject] = {name: axiom.claim for name, axiom in AXIOMS.items()}
    known |= _named([*load_library(), *filter(None, [own])])
    statements = [subject for subject in known.values() if isinstance(subject, Statement)]
    labelled = [s.name for s in statements if s.label and s.label.casefold() in (name.casefold(), f"({name})")]
    if name not in known and len(labelled) == 1:
        [name] = labelled
    if name in known:
        return _explain(name, known[name])
    folded = {other.casefold(): other for other in known}
    near = labelled or [folded[match] for match in get_close_matches(name.casefold(), folded)]
    hint = f"did you mean {' or '.join(near)}?" if near else "`banditproof show` lists the names"
    cause = f" ({own.errors[0]})" if own and own.errors else ""
    raise InputError(f"no theorem, definition or axiom is called {name!r}{cause}: {hint}")


def _named(sources: Sequence[Source]) -> dict[str, Subject]:
    return {thing.name: thing for s in sources for kind in (s.definitions, s.theorems, s.conjectures) for thing in kind}


def _contents(sources: Sequence[Source], axioms: dict[str, str]) -> Contents:
    groups = {
        "theorems": {theorem.name: theorem.label for source in sources for theorem in source.theorems},
        "conjectures": {guess.name: guess.label for source in sources for guess in source.conjectures},
        "definitions": {definition.name: definition.doc for source in sources for definition in source.definitions},
        "axioms": axioms,
    }
    return Contents(**groups, errors=(), latex=typesetting.contents(groups))


def _explain(name: str, subject: Subject) -> Explanation:
    if isinstance(subject, Term):
        return _explanation(name, "", "axiom", "", Sequent((), subject))
    if isinstance(subject, Definition):
        return _explanation(name, "", "definition", subject.doc, Sequent((), subject._equation))
    if not isinstance(subject, Theorem):
        return _explanation(name, subject.label, "conjecture", subject.doc, subject._sequent)
    result = prove(subject)
    proved = subject if result.status == "proved" else None
    return _explanation(name, subject.label, result.status, subject.doc, subject._sequent, proved, result.message)


def _explanation(
    name: str,
    label: str,
    status: Status,
    doc: str,
    sequent: Sequent | None,
    proved: Theorem | None = None,
    message: str = "",
) -> Explanation:
    derivation = proved._derivation() if proved else None
    steps, uses, axioms = (derivation.steps, (*derivation.uses,), derivation.axioms) if derivation else ((), (), ())
    oracles = derivation.accepted.oracles if derivation else ()
    claim = "" if sequent is None else text(sequent.claim)
    if sequent and status == "definition":
        claim = " := ".join(map(text, arguments(sequent.claim)))
    notes = {"Uses": ", ".join(uses), "Axioms": ", ".join(axioms), "Oracles": ", ".join(oracles), "Failure": message}
    latex = typesetting.statement(heading(name, label, status), sequent, doc, steps, notes)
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
    )
