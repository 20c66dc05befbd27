"""What `show` returns, and how that reads as text."""

from dataclasses import dataclass, field
from textwrap import indent
from typing import Literal

from etc_sim.support.display import Displayed, table
from proofs.verifying.layout import wrapped

Status = Literal["proved", "failed", "unknown", "conjecture", "definition", "axiom"]


@dataclass(frozen=True)
class Explanation(Displayed):
    """A statement as the kernel holds it. Only a proved one has `steps`, `uses`, `axioms` and `oracles`.

    `sorts` names the variables that are not plain real numbers. `message` says why a proof failed. `latex` is a
    whole document. `errors` are the other faults of the file that was named. `notes` say whose a name is, where that
    could be mistaken.
    """

    name: str
    label: str
    status: Status
    doc: str
    sorts: str
    given: tuple[str, ...]
    claim: str
    steps: tuple[str, ...]
    uses: tuple[str, ...]
    axioms: tuple[str, ...]
    message: str
    latex: str = field(repr=False)
    errors: tuple[str, ...] = ()
    oracles: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        rows = [("for", self.sorts)] * bool(self.sorts) + [("given", given) for given in self.given]
        rows.append(("claim" if self.status != "definition" else "means", self.claim))
        steps = [f"{number:>2}. {step}" for number, step in enumerate(self.steps, 1)]
        rests_on = [("uses", ", ".join(self.uses) or "no lemma"), ("axioms", ", ".join(self.axioms) or "none")]
        rests_on += [("oracle", oracle) for oracle in self.oracles]
        stated = "\n".join([table(rows), *self.notes])
        parts = [stated, self.doc, "\n".join(steps), table(rests_on) * (self.status == "proved"), self.message]
        body = indent("\n\n".join(filter(None, parts)), "  ")
        return "\n\n".join([f"{heading(self.name, self.label, self.status)}\n{body}", *self.errors])


def heading(name: str, label: str, status: Status) -> str:
    standing = {"failed": "NOT PROVED", "conjecture": "a conjecture", "definition": "a definition", "axiom": "an axiom"}
    return f"{name}{f' ({label})' if label else ''}: {standing.get(status, status)}"


@dataclass(frozen=True)
class Contents(Displayed):
    """The names that `show` knows, or that a search found, each with its label or its description.

    `topics` has them all again, as they are printed: under titles, each with what is said of it. Listing runs no proof.
    """

    theorems: dict[str, str]
    conjectures: dict[str, str]
    definitions: dict[str, str]
    axioms: dict[str, str]
    errors: tuple[str, ...]
    latex: str = field(repr=False)
    topics: dict[str, dict[str, str]] = field(default_factory=dict)

    def __str__(self) -> str:
        return "\n\n".join([*(_topic(title, names) for title, names in self.topics.items()), *self.errors])


def _topic(title: str, names: dict[str, str]) -> str:
    rows = [(name, about) for name, about in names.items() if about]
    if others := [name for name, about in names.items() if not about]:
        rows.append(("unlabelled:", ", ".join(others)))
    width = max(len(name) for name, _ in rows)
    return "\n".join([title, *(wrapped(f"  {name:{width}}  {about}", width + 4) for name, about in rows)])
