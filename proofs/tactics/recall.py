"""Taking a step from storage in place of searching for it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256

from proofs.axioms.grounds import grounds
from proofs.certifying.facts import certified
from proofs.kernel.rules import Fact
from proofs.kernel.terms import App, Lambda, Number, Symbol, Term
from proofs.storage import files
from proofs.storage.modes import Mode
from proofs.storage.tables import Entry, Table
from proofs.tactics.clauses import Rule
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search


class Memory:
    """The steps of one run of one proof."""

    def __init__(self, givens: Sequence[Term], shipped: Table, mode: Mode) -> None:
        self._givens, self._shipped, self.mode = givens, shipped, mode
        self._asked: Counter[str] = Counter()
        self._citable: dict[Term, Rule] = {}
        self._asides: list[tuple[Iterator[Fact | None], Scope]] = []
        self.keys: list[str] = []
        self.found: dict[str, Entry] = {}  # The steps that were searched for.
        self.originals: list[Fact] = []  # As the search gave them, before certificates dropped any premises.
        self.cached = 0
        self.uncertified: list[Term] = []

    @property
    def is_shipped(self) -> bool:
        """Whether the library has these very steps, for these very givens."""
        return bool(self.keys) and all(key in self._shipped.steps for key in self.keys)

    def step(self, goal: Term, scope: Scope, search: Search, find: Callable[[], Fact]) -> Fact:
        self.keys.append(key := self._key(text := self._described(goal, search)))
        self._citable |= {rule.statement: rule for rule in (*search.routine, *search.automatic, *search.cited)}
        # In the cache, a new block must not displace the steps of another, nor one run's flags sway the next run.
        cases = sorted(map(_digest, scope.hypotheses.difference(self._givens, self._citable)))
        own = self._key(f"{text}{cases}{self.mode.certify}")
        if not self.mode.fresh:
            if fact := self._recalled(self._shipped, key, goal, scope, search):
                return fact
            if fact := self._recalled(files.cached(own), own, goal, scope, search):
                self.cached += 1
                return fact

        self._restore_asides(search)
        before = set(search.proved.values())
        self.originals.append(original := find())
        fact = certified(original) if self.mode.certify else original
        asides = [original, *(aside for aside in search.proved.values() if aside not in before)]
        self.found[key] = Entry(fact, scope.facts, asides)
        if not self._will_do(fact):
            self.uncertified.append(goal)
        elif not self.mode.fresh:
            files.remember(own, self.found[key])
        return fact

    def _described(self, goal: Term, search: Search) -> str:
        """Earlier steps are no part of it, so that an edit costs only the steps that needed what it changed."""
        cited = [[rule.statement, *(term for pair in rule.chosen.items() for term in pair)] for rule in search.cited]
        parts = [[*map(_digest, terms)] for terms in (self._givens, [goal], *cited)]
        return json.dumps([parts, sorted(constant.name for constant in search.unfolding)])

    def _key(self, text: str) -> str:
        self._asked[text] += 1
        return sha256(f"{text}{self._asked[text]}".encode()).hexdigest()[:24]

    def _recalled(self, table: Table, key: str, goal: Term, scope: Scope, search: Search) -> Fact | None:
        def may_assume(claim: Term) -> bool:
            return claim in scope.hypotheses or claim in self._citable

        with suppress(Exception):  # A step that is missing, stale or damaged, in whatever way, is searched for again.
            stored, asides = table.recall(key, lambda claim: may_assume(claim) or bool(scope.knows(claim)))
            fact = scope.attached(stored)
            if fact.claim is goal and all(map(may_assume, fact.hypotheses)) and self._will_do(stored):
                self.originals.append(original := scope.attached(next(asides, None) or stored))
                self._note_lemmas(original, search)
                self._note_lemmas(fact, search)
                self._asides.append((asides, scope))
                return fact
        return None

    def _will_do(self, fact: Fact) -> bool:
        return not (self.mode.certify and grounds(fact).oracles)

    def _restore_asides(self, search: Search) -> None:
        """Leave a search all that it would have had if the earlier steps had been searched for too."""
        for asides, scope in self._asides:
            with suppress(Exception):
                for fact in map(scope.attached, filter(None, asides)):
                    self._note_lemmas(fact, search)
                    search.proved[fact.claim] = fact
        self._asides = []

    def _note_lemmas(self, fact: Fact, search: Search) -> None:
        for statement, rule in self._citable.items():
            if statement in fact.hypotheses:
                search.lemmas.setdefault(statement, rule)


@cache
def _digest(term: Term) -> str:
    match term:
        case App(head, args):
            text = " ".join(map(_digest, (head, *args)))
        case Lambda():
            text = f"lambda {_digest(term._bound)} {_digest(term._body)}"
        case Number(value):  # In hexadecimal, since Python refuses to write a long integer in decimals.
            text = f"{value.numerator:x}/{value.denominator:x}"
        case Symbol(name):
            text = ascii((type(term).__name__, name, str(term.sort)))
    return sha256(text.encode()).hexdigest()
