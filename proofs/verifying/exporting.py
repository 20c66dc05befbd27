"""Proved theorems, with all that they cite, as parts of a Coq project."""

import inspect
import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from proofs import library
from proofs.coq.exporting import Meaning, Sentence, Wanted, closed, export
from proofs.coq.pieces import Development, Topic
from proofs.kernel.rules import Fact
from proofs.language.authors import LIBRARY
from proofs.language.definitions import definitions
from proofs.language.printing import text
from proofs.storage.modes import Mode
from proofs.tactics.acceptance import of_claim, of_givens
from proofs.tactics.theorems import Theorem, _owners


def exported(theorems: Iterable[Theorem], mode: Mode) -> Development:
    wanted = [_wanted(theorem, mode) for theorem in theorems]
    cited = {fact: (theorem.name, _topic(theorem)) for fact, theorem in _owners.items()}
    meanings = {constant: Meaning(each.doc, each._equation) for constant, each in definitions.items()}
    return export(wanted, cited, meanings)


def _wanted(theorem: Theorem, mode: Mode) -> Wanted:
    accepted = theorem._derivation(mode).accepted
    sequent, guards = accepted.sequent, dict[Fact, Sentence]()
    for obligation in (*of_givens(sequent), *of_claim(sequent)):
        fact = next(filter(obligation.is_met_by, accepted.definedness))
        givens = [given for given in dict.fromkeys(obligation.givens) if given in fact.hypotheses]
        prose = f"In {theorem.name}, {text(obligation.guard.term)} is defined."
        guards.setdefault(fact, Sentence(prose, givens, fact.claim, closed(givens, fact)))
    heading = ". ".join(filter(None, [theorem.label, theorem.doc]))
    prose = f"{heading}\n\n{replace(theorem, _chosen={})._text}"
    statement = Sentence(prose, sequent.givens, sequent.claim, accepted.fact)
    return Wanted(theorem.name, _topic(theorem), statement, [*guards.values()])


def _topic(theorem: Theorem) -> Topic:
    topics, module = [*library._TOPICS], theorem._script.function.__module__
    if theorem._author == LIBRARY and (name := module.removeprefix(f"{library.__name__}.")) in topics:
        title = (inspect.getdoc(sys.modules[module]) or name).splitlines()[0]
        return Topic(topics.index(name), f"Library_{name.replace('.', '_')}", title)
    # Make, and some file systems, need more of a file's name than Coq does.
    name = re.sub(r"[^a-z0-9]", "_", theorem._author.lower())[:100]
    return Topic(len(topics), f"Proofs_{name}", theorem._author)
