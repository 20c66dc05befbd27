"""A certificate as it grows: its clauses, what propagates through them, and what each rests on."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from proofs.certifying.cores import Pair
from proofs.kernel.certificates import Checker
from proofs.kernel.clauses import Clause, Literal
from proofs.kernel.terms import Term

Step = list[Any]
Reasons = dict[Literal, Clause | None]  # Each true literal, with the clause that forced it unless it was chosen.


class GaveUp(Exception):
    """The search for a certificate has run out of ideas or of steps."""


class Refutation:
    def __init__(self, formulas: Sequence[Term], pairs: Sequence[Pair], most_steps: int) -> None:
        """It starts with the congruence of each pair that the formulas, or the pairs before it, mention."""
        self.checker, self._most_steps = Checker(formulas), len(pairs) + most_steps
        self._steps: list[tuple[Step, Clause]] = []
        self._sources: dict[Clause, set[Clause]] = {}  # Of each clause that needs no cases of its own.
        self._watchers: dict[Literal, list[Clause]] = defaultdict(list)
        self._watched = self.branches = 0
        unknowns = self.checker.unknowns
        self.congruences = {
            pair: self.take(["congruence", *map(unknowns.index, pair)]) for pair in pairs if {*pair} <= {*unknowns}
        }

    def take(self, step: Step) -> Clause:
        return self._noted(step, self.checker.take(step), set())

    def _noted(self, step: Step, clause: Clause, sources: set[Clause]) -> Clause:
        if len(self._steps) >= self._most_steps:
            raise GaveUp
        self._steps.append((step, clause))
        if step[0] not in ("whole", "congruence"):
            self._sources.setdefault(clause, sources)
        return clause

    def propagated(self, chosen: Sequence[Literal]) -> tuple[Reasons, Clause | None]:
        """What follows by unit propagation, and the clause that it makes false, if any."""
        clauses = self.checker.clauses
        for clause in clauses[self._watched :]:
            for literal in clause:
                self._watchers[-literal].append(clause)
        self._watched = len(clauses)

        true: Reasons = dict.fromkeys(chosen)
        waiting = [clause for clause in clauses if len({*clause}) < 2]
        waiting += [clause for literal in chosen for clause in self._watchers[literal]]
        for clause in waiting:
            if true.keys().isdisjoint(clause) and len(left := {x for x in clause if -x not in true}) < 2:
                if not left:
                    return true, clause
                true[forced := left.pop()] = clause
                waiting += self._watchers[forced]
        return true, None

    def learn(self, chosen: Sequence[Literal]) -> list[Literal]:
        """Add the clause that rules out these choices, which must conflict. Gives those of them that are to blame."""
        true, conflict = self.propagated(chosen)
        if conflict is None:
            raise GaveUp
        blamed, sources, waiting = set(), {conflict}, [conflict]
        for clause in waiting:
            for literal in (-false for false in clause if -false in true):
                if (reason := true[literal]) is None:
                    blamed.add(literal)
                elif reason not in sources:
                    sources.add(reason)
                    waiting.append(reason)
        needed = [literal for literal in chosen if literal in blamed]
        self.checker.clauses.append(resolvent := tuple(-literal for literal in needed))  # Checking it would be slower.
        self._noted(["resolvent", *resolvent], resolvent, sources)
        return needed

    def choices(self, true: Reasons) -> Iterator[list[Literal]]:
        """The open literals of each clause that needs a case. A conjunction needs none until it must be false."""
        idle: set[Clause] = {(v, -a, -b) for v, (a, b) in self.checker.conjunctions.items() if -v not in true}
        idle |= {(-v, part) for v, parts in self.checker.conjunctions.items() for part in parts}
        for clause in self.checker.clauses:
            if clause not in idle and true.keys().isdisjoint(clause) and clause not in self._sources:
                yield [literal for literal in clause if -literal not in true]

    def finished(self) -> tuple[str, set[Clause]]:
        """The certificate, and the clauses that it needs. Steps that number a proposition stay, needed or not."""
        used, steps = {*self._sources[()]}, []
        for step, clause in reversed(self._steps):
            if clause and (clause in used or step[0] not in ("sum", "resolvent")):
                used |= self._sources.get(clause, set())
                steps.append(step)
        once = dict.fromkeys(json.dumps(step, separators=(",", ":")) for step in reversed(steps))
        return f"[{','.join(once)}]", used
