"""Theorems: a statement, and a script that is run when its proof is first needed."""

from __future__ import annotations

import gc
import threading
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from proofs.kernel.replay import premises_of
from proofs.kernel.rules import Fact
from proofs.kernel.terms import Term
from proofs.oracle.solver import SolverError
from proofs.storage.files import shipped
from proofs.storage.modes import USUAL, Mode
from proofs.storage.tables import Table
from proofs.tactics.acceptance import Accepted
from proofs.tactics.clauses import Rule
from proofs.tactics.failures import ProofError, caller, place
from proofs.tactics.proof import Proof, Step
from proofs.tactics.recall import Memory
from proofs.tactics.statements import Statement, stating

_automatic: list[tuple[Theorem, Rule]] = []
_proving = threading.RLock()  # One thread at a time, so that a proof under way is always one that waits for this one.
_under_way: list[Theorem] = []  # Each waits for the next.
_owners: dict[Fact, Theorem] = {}  # The theorem that each finished proof belongs to.
# What Python says of some common slips, and what to say instead.
_ADVICE = {
    "cannot determine truth value of Relational": "Python cannot chain comparisons or join them with and, or: "
    "write (a < b) & (b < c), or list them apart",
    "'Theorem' object is not callable": "a theorem is cited by its name alone, or at some values with .at(name=value)",
    "'Chain' object has no attribute": "the links of a chain are eq, le, lt, ge and gt",
}


@dataclass(frozen=True)
class Derivation:
    accepted: Accepted
    steps: tuple[Step, ...]
    uncertified: tuple[Term, ...]  # The goals for which a certificate was looked for in vain.

    @property
    def axioms(self) -> tuple[str, ...]:
        return self.accepted.axioms

    @property
    def uses(self) -> list[str]:
        """The theorems that the kernel's record cites directly."""
        seen, stack = set[Fact](), [self.accepted.fact]
        while stack:
            new = [premise for premise in premises_of(stack.pop()) if premise not in seen]
            seen.update(new)
            stack += [premise for premise in new if premise not in _owners]
        reader = _owners[self.accepted.fact]._author
        return sorted({_owners[fact]._cited_as(reader) for fact in seen if fact in _owners})


@dataclass(eq=False)
class _Script:
    """A theorem's proof, shared by its instances and run at most once in each mode."""

    function: Callable[[Proof], None]
    automatic: tuple[tuple[Theorem, Rule], ...]
    outcomes: dict[Mode, Derivation | ProofError] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Theorem(Statement):
    """A statement with a proof script."""

    _script: _Script

    @property
    def axioms(self) -> tuple[str, ...]:
        """The names of the axioms that it rests on. This runs the proof, and raises ProofError if that fails."""
        return self._derivation().axioms

    @property
    def _standing(self) -> tuple[str, str]:
        modes = [*self._script.outcomes]
        if not modes or any(theorem._script is self._script for theorem in _under_way):
            return "not yet run", ""
        try:
            oracles = self._derivation(modes[-1]).accepted.oracles
        except ProofError as error:
            return "failed", str(error)
        return "proved", "".join(f"Its arithmetic rests on {oracle}'s word." for oracle in oracles)

    @property
    def _rule(self) -> Rule:
        general, name = self._general, self._cited_as(_under_way[-1]._author if _under_way else "")
        fact = partial(self._cited_fact, caller(), name)
        return Rule(name, general.closed, fact, tuple(general.variables), dict(self._chosen))

    def _cited_fact(self, place: str, name: str, mode: Mode) -> Fact:
        try:
            return self._derivation(mode).accepted.fact
        except ProofError as error:
            raise ProofError(f"{place}: it rests on {name}, which is not proved") from error

    def _derivation(self, mode: Mode = USUAL) -> Derivation:
        outcomes = self._script.outcomes
        with _proving, _collecting_rarely():
            if mode not in outcomes:
                outcomes[mode] = ProofError(f"{self._place}: {self.name} rests on itself")
                _under_way.append(self)
                try:
                    outcomes[mode] = self._derive_despite_failures(mode)
                except BaseException:
                    del outcomes[mode]  # Ctrl-C, or a solver that cannot start, says nothing about the proof.
                    raise
                finally:
                    _under_way.pop()
            outcome = outcomes[mode]
        if isinstance(outcome, ProofError):
            raise outcome
        if outcome.accepted.sequent != self._general:
            raise ProofError(f"{self._place}: the proof of {self.name} is of another statement")
        return outcome

    def _derive_despite_failures(self, mode: Mode) -> Derivation | ProofError:
        """Nobody asked for an automatic theorem, so one that has failed must not cost a proof that can do without."""
        failed: list[Theorem] = []
        first = outcome = self._derive(mode, failed)
        while isinstance(outcome, ProofError):
            cause = outcome.__cause__
            blamed = [each for each, _ in self._script.automatic if cause and each._script.outcomes.get(mode) is cause]
            if set(blamed) <= set(failed):
                return first
            failed += blamed
            outcome = self._derive(mode, failed)
        return outcome

    def _derive(self, mode: Mode, without: Collection[Theorem]) -> Derivation | ProofError:
        proof = self._proof(shipped(Path(self._script.function.__code__.co_filename)), mode, without)
        try:
            accepted = proof._run(self._script.function, self._place)
        except ProofError as error:
            return error
        except SolverError:
            raise
        except Exception as error:
            failure = ProofError(f"{self._line_of(error)}: in {self.name}: {describe(error)}")
            failure.__cause__ = error
            return failure
        _owners[accepted.fact] = self
        return Derivation(accepted, tuple(proof._steps), tuple(proof._memory.uncertified))

    def _proof(self, steps: Table, mode: Mode, without: Collection[Theorem] = ()) -> Proof:
        automatic = [rule for each, rule in self._script.automatic if each not in without]
        return Proof(self.name, self._general, automatic, Memory(self._general.givens, steps, mode))

    def _line_of(self, error: Exception) -> str:
        file = self._script.function.__code__.co_filename
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        return place(file, lines[-1]) if lines else self._place


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Terms are never freed, and at Python's usual rate a quarter of a proof's time goes into looking for garbage."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 50_000))  # At 0, the caller has turned collections off.
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def describe(error: BaseException) -> str:
    """An exception from a user's script, as a message."""
    if advice := next((advice for sign, advice in _ADVICE.items() if sign in str(error)), None):
        return advice
    return str(error) if type(error).__module__.startswith("proofs.") else f"{type(error).__name__}: {error}"


def _restates(new: Any, old: Any) -> bool:
    """Whether a script comes from a new run of the notebook cell that held an old one. A loop runs the same code."""
    is_interactive = "__file__" not in old.__globals__ and getattr(new, "__globals__", None) is old.__globals__
    return is_interactive and new.__qualname__ == old.__qualname__ and new.__code__ is not old.__code__


def theorem(
    label: str = "", *, given: Any = (), claim: Any, automatic: bool = False
) -> Callable[[Callable[[Proof], None]], Theorem]:
    """State a theorem, whose proof is the decorated function. A list of claims stands for all of them.

    Later proofs use an `automatic` theorem without citing it. That suits side conditions such as integrability.
    """

    def make(function: Callable[[Proof], None], **fields: Any) -> Theorem:
        _automatic[:] = [(old, rule) for old, rule in _automatic if not _restates(function, old._script.function)]
        made = Theorem(**fields, _script=_Script(function, tuple(_automatic)))
        if automatic:
            _automatic.append((made, made._rule))
        return made

    return stating("theorem", label, given, claim, make)


def routine(made: Theorem) -> Theorem:
    """Have later proofs use a lemma uncited, where a step does not follow without it."""
    _automatic.append((made, replace(made._rule, is_routine=True)))
    return made
