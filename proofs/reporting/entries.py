"""What the page says of one theorem, conjecture, definition or axiom. Formulas are set from the kernel's terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from markupsafe import Markup

from proofs.crosscheck.results import Check, ConjectureResult
from proofs.kernel.sorts import OUTCOME
from proofs.kernel.terms import AND, FORALL, Lambda, Term, Var
from proofs.language.authors import shown_name
from proofs.language.definitions import Definition, mentioned
from proofs.language.names import OMEGA, bound_variable, spelling
from proofs.language.printing import sorts
from proofs.language.structure import arguments, head_of, operands, variables
from proofs.reporting.formulas import formula, listed, words
from proofs.tactics.proof import Step
from proofs.tactics.statements import Statement
from proofs.tactics.theorems import Theorem
from proofs.verifying.results import TheoremResult

Status = Literal["proved", "failed", "unknown", "open", "refuted", "definition", "axiom"]


class Line(NamedTuple):
    """A step of a proof. The first link of a chain has a `start`."""

    depth: int
    start: Markup | None
    verb: str
    formula: Markup
    cites: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Entry:
    """Only a proved one has `steps`, `uses` and `axioms`. A definition's `given` is the name that it defines.

    A `name` that the library and a user both have starts with its author, as in `notes.gap`.
    """

    name: str
    status: Status
    label: str = ""
    doc: str = ""
    sorts: str = ""
    given: tuple[Markup, ...] = ()
    claims: tuple[Markup, ...] = ()
    definitions: tuple[str, ...] = ()
    notation: tuple[str, ...] = ()
    steps: tuple[Line, ...] = ()
    uses: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    oracles: tuple[str, ...] = ()
    message: str = ""
    checks: tuple[Check, ...] = ()

    @property
    def plain_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def problems(self) -> list[str]:
        verdict = {"failed": "not proved", "refuted": "refuted"}.get(self.status)
        failed_checks = [f"{check.name} failed: {check.message}" for check in self.checks if not check.ok]
        return [f"{self.name} is {verdict}: {self.message}", *failed_checks] if verdict else failed_checks


@dataclass(frozen=True, eq=False)
class Chapter:
    """A topic of the library or a user's file. `errors` are the faults outside any one statement."""

    name: str
    doc: str
    entries: list[Entry] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def of_statement(statement: Statement, verdict: TheoremResult | ConjectureResult, checks: Sequence[Check]) -> Entry:
    sequent = statement._sequent
    entry = Entry(
        statement._cited_as(),
        verdict.status,
        label=str(statement.label or ""),
        doc=statement.doc,
        sorts=sorts(sequent.variables),
        given=listed(sequent.givens),
        claims=_claims(sequent.claim),
        definitions=_defined([*sequent.givens, sequent.claim]),
        notation=_notation([*sequent.givens, sequent.claim]),
        message=verdict.message,
        checks=tuple(checks),
    )
    if not (isinstance(statement, Theorem) and verdict.status == "proved"):
        return entry
    derivation = statement._derivation()
    steps, accepted = tuple(map(_line, derivation.steps)), derivation.accepted
    return replace(entry, steps=steps, uses=(*derivation.uses,), axioms=accepted.axioms, oracles=accepted.oracles)


def _line(step: Step) -> Line:
    *start, last = map(formula, step.terms)
    return Line(step.depth, start[0] if start else None, step.verb, last, step.cites)


def of_definition(definition: Definition) -> Entry:
    defined, meaning = arguments(definition._equation)
    return Entry(
        shown_name(definition._constant),
        "definition",
        doc=str(definition.doc or ""),
        sorts=sorts([variable for variable in variables([defined]) if variable is not OMEGA]),
        given=(formula(defined),),
        claims=_claims(meaning),
        definitions=_defined([meaning]),
        notation=_notation([meaning]),
    )


def of_axiom(name: str, claim: Term) -> Entry:
    """Its outer quantifiers go without saying, as a theorem's do."""
    opened: list[Var] = []
    while head_of(claim) is FORALL and isinstance(body := arguments(claim)[0], Lambda):
        if (variable := bound_variable(body, [other.name for other in opened])).sort == OUTCOME:
            break
        opened.append(variable)
        claim = body(variable)
    return Entry(name, "axiom", sorts=sorts(opened), claims=(formula(claim),))


def _claims(claim: Term) -> tuple[Markup, ...]:
    return tuple(map(formula, operands(claim, AND)))


def _defined(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(shown_name(definition._constant) for definition in mentioned(terms))


def _notation(terms: Sequence[Term]) -> tuple[str, ...]:
    """The built-in words. A variable may be called Φ too."""
    own = {*_defined(terms), *(spelling(variable.name)[0] for variable in variables(terms))}
    return tuple(dict.fromkeys(word for term in terms for word in words(term) if word not in own))
