"""The kernel's records as a table of plain data, in a file of compressed JSON."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from proofs.axioms import AXIOMS
from proofs.kernel import record, rules
from proofs.kernel.replay import RULES, premises_of
from proofs.kernel.rules import Fact
from proofs.kernel.terms import Term, Var
from proofs.oracle.solver import Effort

MAX_BYTES = 20_000_000  # Of a file's JSON.

_RULES: dict[str, Callable[..., Fact]] = {rule.__name__: rule for rule in RULES}


class Entry(NamedTuple):
    """One step. What it took from its scope is recorded as an assumption, so that it does not hold earlier steps."""

    fact: Fact
    scope: Collection[Fact]
    asides: Sequence[Fact] = ()  # What its search gave, and then what that proved on the way.


class Writer(record.Writer):
    def __init__(self) -> None:
        super().__init__()
        self._steps: dict[str, list[Any]] = {}
        self._facts: dict[record.Row, int] = {}
        self._serials: dict[Term, int] = {}

    def add(self, key: str, entry: Entry) -> None:
        scope, places = frozenset(entry.scope), dict[Fact, int]()
        root = self._fact(entry.fact, scope, places)
        needs = [f.claim for f in places if f in scope or (f.rule is rules.assume and f.claim in entry.fact.hypotheses)]
        asides = [self._fact(fact, scope, places) for fact in entry.asides]
        self._steps[key] = [root, [*map(self.term, dict.fromkeys(needs))], asides]

    def text(self) -> bytes:
        return json.dumps({"steps": self._steps, "rows": self.rows}, separators=(",", ":")).encode()

    def _fact(self, root: Fact, scope: frozenset[Fact], places: dict[Fact, int]) -> int:
        stack = [root]  # A loop, because records run deeper than Python's stack.
        while stack:
            fact = stack[-1]
            if waiting := [p for p in premises_of(fact) if p not in places and fact not in scope]:
                stack += reversed(waiting)
            elif stack.pop() not in places:
                rule, inputs = (rules.assume, (fact.claim,)) if fact in scope else (fact.rule, fact.inputs)
                row = rule.__name__, *(self._input(item, places) for item in inputs)
                if row not in self._facts:
                    self._facts[row] = len(self.rows)
                    self.rows.append(row)
                places[fact] = self._facts[row]
        return places[root]

    def _input(self, item: object, places: dict[Fact, int]) -> object:
        if isinstance(item, Effort):
            return item.relaxed, item.steps, item.linear
        return places[item] if isinstance(item, Fact) else self.term(item) if isinstance(item, Term) else item

    def _row(self, term: Term) -> record.Row:
        """The number of a fresh variable depends on all that the process has done, so it is given anew."""
        if isinstance(term, Var) and (fresh := re.fullmatch(r"(.*#)\d+", term.name)):
            return "variable", f"{fresh[1]}{self._serials.setdefault(term, len(self._serials))}", term.sort
        return super()._row(term)


class Table:
    """Rows are derived when they are first needed. Damage shows then, as any exception."""

    def __init__(self, steps: dict[str, Any], rows: Sequence[record.Row], gone: Collection[Term] = ()) -> None:
        self.steps, self.rows, self._gone = steps, rows, gone
        self._values: dict[int, Any] = {}

    @classmethod
    def read(cls, file: Path) -> Table:
        """A file that cannot be read holds no steps."""
        with suppress(OSError, EOFError, zlib.error, ValueError, TypeError, LookupError, RecursionError):
            if file.is_file():  # Opening a pipe would wait for ever.
                with gzip.open(file) as stream:
                    content = json.loads(stream.read(MAX_BYTES))
                return cls(dict(content["steps"]), content["rows"])
        return cls({}, [])

    def recall(self, key: str, is_at_hand: Callable[[Term], bool]) -> tuple[Fact, Iterator[Fact | None]]:
        """A step's fact, and lazily its asides."""
        root, needs, asides = self.steps[key]
        gone = {claim for claim in map(self._value, needs) if not is_at_hand(claim)}
        table = Table(self.steps, self.rows, gone) if gone else self
        return table._value(root), map(table._value, asides)

    def _value(self, root: int) -> Any:
        stack = [root]
        while stack:
            kind, *inputs = row = self.rows[place := stack[-1]]
            earlier = [item for item in inputs if type(item) is int and kind != "number"]
            if not all(0 <= item < place for item in earlier):
                raise ValueError("a row refers to one that does not come before it")
            if waiting := [item for item in earlier if item not in self._values]:
                stack += waiting
            elif stack.pop() not in self._values:
                self._values[place] = self._derived(row)
        return self._values[root]

    def _derived(self, row: record.Row) -> Any:
        """A term or a fact. None stands for a fact that rests on something that is gone."""
        kind, *inputs = row
        if kind not in (*_RULES, "axiom", "define"):
            return record.read(row, self._values)
        values = [self._values[item] if type(item) is int else item for item in inputs]
        match kind, values:
            case "axiom", [name]:
                return AXIOMS[name]
            case "define", [constant]:
                return rules.definitions[constant]
            case "oracle", [[relaxed, steps, linear], claim, *premises]:
                # z3 is given every premise in sight, so it may well do without one that is gone.
                effort = Effort(bool(relaxed), int(steps), linear=bool(linear))
                return rules.oracle(effort, claim, *filter(None, premises))
        is_gone = None in values or (kind == "assume" and values[0] in self._gone)
        return None if is_gone else _RULES[kind](*values)
