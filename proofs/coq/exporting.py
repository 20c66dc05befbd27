"""The kernel's records as Coq's proof terms, and statements as its theorems."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from proofs.axioms import expectation
from proofs.coq.names import identifier
from proofs.coq.pieces import REFERENCE, Development, Piece, Result, Stated, Topic
from proofs.coq.steps import Step, identical
from proofs.coq.terms import BINDER, PREMISE, Printer, default, type_of, unquantified, widened
from proofs.kernel import record, rules
from proofs.kernel.replay import premises_of
from proofs.kernel.rules import Fact
from proofs.kernel.sorts import BOOL, KernelError, Sort
from proofs.kernel.terms import Const, Term, Var, instantiate
from proofs.language import printing
from proofs.language.authors import shown_name
from proofs.language.constants import implies
from proofs.language.structure import arguments, opened, variables
from proofs.prover.core.derived_rules import discharged, for_all

_MAX_DEPTH = 30  # A deeper proof is cut into lemmas, which Coq checks sooner.
_OF_CHANCE = re.compile(r"\bOmega\b")


class Sentence(NamedTuple):
    """A fact under some givens, which is to be stated for all values of its variables."""

    prose: str
    givens: Sequence[Term]
    claim: Term
    fact: Fact


class Wanted(NamedTuple):
    name: str
    topic: Topic
    statement: Sentence
    guards: Sequence[Sentence]


class Meaning(NamedTuple):
    """What an author said of a defined constant, and its equation in the author's letters."""

    prose: str
    equation: Term


class _Proof(NamedTuple):
    text: str
    free: frozenset[Var] = frozenset()
    depth: int = 0


def closed(givens: Sequence[Term], fact: Fact) -> Fact:
    """For all values of the variables, the givens imply the fact."""
    implication = discharged(givens, fact)
    return for_all(variables([implication.claim]), implication)


def export(
    wanted: Sequence[Wanted], cited: Mapping[Fact, tuple[str, Topic]], meanings: Mapping[Const, Meaning]
) -> Development:
    """`cited` gives the name and topic of other theorems. Raises KernelError if a fact rests on an oracle."""
    named = {fact: (f"{identifier(name)}'proof", topic) for fact, (name, topic) in cited.items()}
    for each in wanted:
        named[each.statement.fact] = f"{identifier(each.name)}'proof", each.topic
        named = {guard.fact: ("guard'", each.topic) for guard in each.guards} | named
    exporter = _Exporter(named, meanings)
    exporter.prove([sentence.fact for each in wanted for sentence in (each.statement, *each.guards)])
    for name, topic, statement, guards in wanted:
        result = Result(name, topic, exporter.stated(statement), tuple(map(exporter.stated, guards)))
        exporter.development.results.append(result)
    return exporter.development


class _Exporter:
    def __init__(self, named: Mapping[Fact, tuple[str, Topic]], meanings: Mapping[Const, Meaning]) -> None:
        self.development, self._named, self._meanings = Development(), named, meanings
        self._taken = {_name(constant) for constant in rules.definitions}
        self._constants: dict[Const, str] = {}
        self._hypotheses: dict[Term, int] = {}
        self._proofs: dict[Fact, _Proof] = {}
        self._printer = self._new_printer()

    def _new_printer(self) -> Printer:
        return Printer(self._constant, self._taken)

    def prove(self, roots: Sequence[Fact]) -> None:
        facts = [*_in_order(roots)]
        uses = Counter(premise for fact in facts for premise in premises_of(fact))
        for fact in facts:
            proof = self._proof(fact)
            is_shared = uses[fact] > 1 and proof.depth > 1
            is_lemma = is_shared or proof.depth > _MAX_DEPTH or fact in self._named or fact.rule is rules.define
            self._proofs[fact] = self._lemma(fact, proof) if is_lemma else proof

    def stated(self, sentence: Sentence) -> Stated:
        prose, givens, claim, fact = sentence
        printer, free = self._new_printer(), variables([*givens, claim])
        if fact.hypotheses or instantiate(fact.claim, free) is not implies(*givens, claim):
            raise KernelError("the proof is of another statement")
        binders = printer.binders(free)
        lines = [*(f"{printer.text(given, BOOL, PREMISE)} ->" for given in givens), printer.text(claim, BOOL, BINDER)]
        is_of_chance = any(map(_OF_CHANCE.search, (*binders, *lines)))
        binders = ["(Omega : Space)"] * is_of_chance + binders
        lines = [f"forall {' '.join(binders)},"] * bool(binders) + lines
        proof = self._proofs[fact].text
        proof = proof.removesuffix(" Omega)")[1:] if is_of_chance else proof.replace("Omega", "Spaces.certainty")
        renamed = [f"{printer.name(v)} is {printing.text(v)}" for v in free if printer.name(v) != v.name]
        prose += f"\nHere {', '.join(renamed)}." * bool(renamed)
        return Stated(prose, "\n  ".join([":", *lines]) + f".\nProof. exact {proof}. Qed.")

    def _proof(self, fact: Fact) -> _Proof:
        printer, inputs = self._printer, fact.inputs
        parts = [self._proofs[premise] for premise in premises_of(fact)]
        texts, free = [part.text for part in parts], fact.claim.free.union(*(part.free for part in parts))
        match fact.rule:
            case rules.assume:
                return _Proof(self._hypothesis(fact.claim), free)
            case rules.axiom:
                return _Proof(f"(Laws.{inputs[0]}{' Omega' * (fact in expectation.AXIOMS)})")
            case rules.define:
                return _Proof("ltac:(reflexivity)")
            case rules.discharge:
                text = f"fun {self._supposed(inputs[0])} => {texts[0]}"
            case rules.modus_ponens:
                text = " ".join(texts)
            case rules.generalise:
                text, free = f"fun {printer.binders([inputs[0]])[0]} => {texts[0]}", free - {inputs[0]}
            case rules.specialise:
                text = " ".join([*texts, *map(printer.text, inputs[1:], _quantified_sorts(*inputs))])
                free = free.union(*(value.free for value in inputs[1:]))
            case rules.extensionality:
                sides = (printer.typed(side, widened(side.sort)) for side in arguments(fact.claim))
                left, right = arguments(inputs[1].claim)
                pointwise = identical(texts[0], left, right, widened(left.sort), printer)
                text = f"Rules.same_function {' '.join(sides)} (fun {printer.binders([inputs[0]])[0]} => {pointwise})"
                free -= {inputs[0]}
            case rules.arithmetic:
                step = Step(inputs[0], fact.claim, [premise.claim for premise in inputs[2:]], printer)
                text = " ".join([self.development.add(Piece("step", "step'", step.lemma)), *step.arguments, *texts])
                return _Proof(f"({text})", free, _deeper(parts) + 1)  # Never so short that it may be repeated.
            case _:
                raise KernelError("a step of the proof has no certificate")
        return _Proof(f"({text})", free, _deeper(parts))

    def _lemma(self, fact: Fact, proof: _Proof) -> _Proof:
        """Makes a piece of a proof, and gives what cites it."""
        printer, hypotheses = self._printer, sorted(fact.hypotheses, key=self._hypotheses.__getitem__)
        free = variables([*hypotheses, fact.claim])
        binders = ["(Omega : Space)", *printer.binders(free), *map(self._supposed, hypotheses)]
        loose = variables(proof.free.difference(free))
        lets = "".join(f"let {printer.name(v)} : {type_of(v.sort)} := {default(v.sort)} in " for v in loose)
        statement = f"{' '.join(binders)} :\n  {printer.text(fact.claim, BOOL, BINDER)}"
        name, topic = self._named.get(fact, ("fact'", None))
        piece = Piece("fact", name, f"{statement}.\nProof. exact ({lets}{proof.text}). Qed.", topic=topic)
        reference = self.development.add(piece, *([name, *_meaning(fact.claim, statement)] if topic else []))
        words = [reference, "Omega", *map(printer.name, free), *map(self._hypothesis, hypotheses)]
        return _Proof(f"({' '.join(words)})", frozenset(free))

    def _hypothesis(self, claim: Term) -> str:
        return f"h''{self._hypotheses.setdefault(claim, len(self._hypotheses))}"

    def _supposed(self, claim: Term) -> str:
        return f"({self._hypothesis(claim)} : {self._printer.text(claim, BOOL, BINDER)})"

    def _constant(self, constant: Const) -> str:
        if constant not in self._constants:
            printer, claim = self._new_printer(), rules.definitions[constant].claim
            prose, equation = self._meanings.get(constant) or Meaning("", unquantified(claim)[1])
            defined, body = arguments(equation)
            # A parameter that is a function is among the arguments as a lambda.
            binders = printer.binders(next(iter(parameter.free)) for parameter in arguments(defined))
            sort = constant.sort.result
            text = " ".join([*binders, f": {type_of(sort)} :=\n  {printer.text(body, sort, BINDER)}."])
            is_of_chance = bool(_OF_CHANCE.search(text))
            if (shown := shown_name(constant)) != _name(constant):
                prose = f"This is {shown}. {prose}"
            piece = Piece("definition", _name(constant), "(Omega : Space) " * is_of_chance + text, prose)
            self._constants[constant] = self.development.add(piece, *_meaning(claim, text)) + " Omega" * is_of_chance
        return self._constants[constant]


def _name(constant: Const) -> str:
    return identifier(constant.name.rpartition(".")[2])


def _meaning(term: Term, text: str) -> tuple[object, ...]:
    """The same in every process, whatever the bound variables are called. Two files may have a constant of one name."""
    writer = record.Writer()
    writer.term(term)
    return writer.rows, REFERENCE.findall(text)


def _quantified_sorts(fact: Fact, *values: Term) -> Iterator[Sort]:
    claim = fact.claim
    for _ in values:
        variable, claim = opened(arguments(claim)[0])
        yield variable.sort


def _deeper(parts: Iterable[_Proof]) -> int:
    return 1 + max((part.depth for part in parts), default=0)


def _in_order(roots: Sequence[Fact]) -> Iterator[Fact]:
    """Each fact once, after its premises. A loop, because records run deeper than Python's stack."""
    stack, done = [*reversed(roots)], set[Fact]()
    while stack:
        if waiting := [premise for premise in premises_of(stack[-1]) if premise not in done]:
            stack += reversed(waiting)
        elif (fact := stack.pop()) not in done:
            done.add(fact)
            yield fact
