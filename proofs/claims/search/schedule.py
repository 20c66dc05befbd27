"""The order of work: cheap searches and cheap proofs take turns, so that an easy claim of either kind is quick."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from proofs import prover
from proofs.certifying.facts import certified
from proofs.claims.search import for_coq, targets
from proofs.claims.search.driver import Hunt
from proofs.claims.search.space import Space
from proofs.claims.trusted.certify import Gate
from proofs.claims.trusted.conditions import for_series
from proofs.claims.trusted.explaining import named
from proofs.claims.trusted.points import Root, Witness
from proofs.claims.trusted.verdict import Verdict
from proofs.coq.pieces import Development
from proofs.kernel.rules import assume
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import FALSE, Term
from proofs.language.domains import Guard
from proofs.language.evaluation import MAX_TERMS, EvaluationError, truth
from proofs.language.parsing import Claim
from proofs.language.structure import arguments
from proofs.oracle.solver import SolverError
from proofs.processes import send
from proofs.prover import ELEMENTARY, FULL, QUICK

Receiver = Callable[[Development], None]

_MARGIN = 0.3  # Seconds kept back, so that as a rule the worker need not be killed.
_THOROUGH = 12_000  # Evaluations.
_MAX_TERMS = 20_000  # A longer sum is left to the prover.
_METHODS = {QUICK: "arithmetic", ELEMENTARY: "arithmetic and elementary bounds", FULL: "any method"}


def serve(claim: Claim, deadline: float, certify: bool, glance: int, coq: bool) -> Iterator[Verdict | int]:
    """What a worker sends: verdicts, a proof for Coq, warnings of faults, and last how many objects it holds."""
    sys.setrecursionlimit(5_000)
    MAX_TERMS.set(_MAX_TERMS)
    warnings.simplefilter("always", RuntimeWarning)
    warnings.showwarning = lambda message, kind, *where: send(message) if kind is RuntimeWarning else None
    try:
        yield from verdicts(claim, deadline, certify=certify, glance=glance, to_coq=send if coq else None)
    except Exception as error:  # A ValueError must not pass for bad input.
        _warn_of(error)
    yield sys.getallocatedblocks()


def verdicts(
    claim: Claim, deadline: float, *, certify: bool = False, glance: int = 0, to_coq: Receiver | None = None
) -> Iterator[Verdict]:
    """What is known after each stage. The last is the answer. `to_coq` gets the proof before it is called proved."""
    case = _Case(claim, deadline - min(_MARGIN, (deadline - time.monotonic()) / 10))
    settle_doubts = partial(case.hunt, Hunt.by_proof, 0.15)
    stages: list[Callable[[], None]] = [
        *[case.vet_series] * bool(for_series(claim)),
        partial(case.search, 150),
        partial(case.prove, QUICK, 0.2),
        partial(case.search, 1_500),
        settle_doubts,
        partial(case.prove, ELEMENTARY, 0.3),
        *[partial(case.prove, FULL, 0.75)] * case.has_sums,  # Each trial of a sum is dear.
        partial(case.hunt, Hunt.by_solver, 1),
        partial(case.search, _THOROUGH),
        partial(case.hunt, Hunt.far_out, 0.3),
        settle_doubts,
        partial(case.prove, FULL, 0.85),
        partial(case.search, 100_000),
        settle_doubts,
    ]
    if glance:
        stages[stages.index(settle_doubts) :] = [partial(case.search, glance), partial(case.hunt, Hunt.far_out, 0.3)]
    for stage in stages:
        try:
            stage()
        except SolverError as error:  # A counterexample can still be found.
            case.obstacle = f"Nothing can be proved, because {error}"
        except (RecursionError, MemoryError):
            case.obstacle = "The claim is too large for some of the methods."
        except Exception as error:  # A stage that breaks certifies nothing, and a later one may still succeed.
            case.obstacle = f"One stage failed with {error!r:.200}"
            _warn_of(error)
        verdict = case.so_far()
        yield _uncertified(verdict) if certify and verdict.oracles else case.handed_over(verdict, to_coq)
        if case.settled or case.out_of_time:
            break
    if certify and verdict.oracles and not (verdict := case.with_certificates()).oracles:
        yield case.handed_over(verdict, to_coq)


def _uncertified(verdict: Verdict) -> Verdict:
    explanation = f"It is {verdict.status} on z3's word, but no certificate was found for some of the arithmetic."
    return Verdict("unknown", verdict.read_as, None, explanation)


def _warn_of(fault: Exception) -> None:
    warnings.warn(f"a stage of check failed with {fault!r:.200}", RuntimeWarning, stacklevel=2)


class _Case:
    def __init__(self, claim: Claim, deadline: float) -> None:
        self._claim, self._deadline = claim, deadline
        self._goal = claim.statement.term
        premises = targets.premises(claim)
        space = Space(claim.variables, premises, self._goal)
        self._gate = Gate(claim, premises)
        self._facts = {premise: assume(premise) for premise in premises}  # Each helps with the goals that follow.
        self._any_point = Hunt(targets.ANY_POINT, premises, space)
        self._gaps = [Hunt(target, premises, space) for target in targets.gaps(claim)]
        self._refutations = [Hunt(target, premises, space) for target in targets.refutations(claim)]
        self._example: Witness | Root | None = None
        self._level: int | None = None
        self._answer: Verdict | None = None
        self._evaluations = 0
        self.obstacle = ""
        self.has_sums = prover.has_sums([self._goal])

    def vet_series(self) -> None:
        """Partial sums settle nothing about a series that may have a negative term, although one may be undefined."""
        if not all(self._proves(proviso, FULL, self._share(0.3)) for proviso in for_series(self._claim)):
            self._refutations = []
            self.obstacle = "No proof was found that each series has only terms ≥ 0, and only factors > 0 before it."

    @property
    def settled(self) -> bool:
        """An undefined point is an answer, but waits a while for a counterexample, which says more."""
        return self._answer is not None and (self._answer.status != "undefined" or self._evaluations >= _THOROUGH)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    @property
    def _satisfiable(self) -> bool:
        return self._example is not None or not self._gate.premises

    def _open(self, hunts: list[Hunt]) -> list[Hunt]:
        return [hunt for hunt in hunts if _denied(hunt) not in self._facts]

    def _hunts(self) -> Iterator[tuple[Hunt, int]]:
        """What is still worth looking for, each with the number of hunts that share its effort."""
        if not self._satisfiable:
            yield self._any_point, 1
        for hunt in (refutations := self._open(self._refutations)):
            if not self.settled:
                yield hunt, len(refutations)
        for hunt in (gaps := self._open(self._gaps)):
            if self._answer is None:
                yield hunt, 2 * len(gaps)

    def search(self, evaluations: int) -> None:
        for hunt, sharers in self._hunts():
            self._found(hunt, hunt.by_search(evaluations // sharers, self._deadline))
        self._evaluations = evaluations

    def hunt(self, method: Callable[[Hunt, float], Witness | None], share: float) -> None:
        for hunt, _ in self._hunts():
            self._found(hunt, method(hunt, self._share(share)))

    def _found(self, hunt: Hunt, found: Witness | Root | None) -> None:
        self._example, part = self._example or found, hunt.target.part
        if isinstance(found, Witness) and part is not None:
            facts = self._facts.values()
            self._settle(
                lambda gate: (
                    gate.undefined(part, found) if isinstance(part, Guard) else gate.refuted(part, found, facts)
                )
            )
        self._conclude()

    def _share(self, share: float) -> float:
        now = time.monotonic()
        return now + share * (self._deadline - now)

    def prove(self, level: int, share: float) -> None:
        if self._answer is not None or not self._refutations:
            return
        self._level = level
        if not self._satisfiable and self._proves(FALSE, level, self._share(share / 2)):
            self._settle(lambda gate: gate.vacuous(self._facts.values()))
            return
        deadline = self._share(share)
        # Guards are small, and the claim waits for them, so they get more than the level at hand.
        levels = sorted({QUICK, level, max(level, ELEMENTARY)})
        for hunt in (*self._gaps, *self._refutations):
            tries = levels if hunt in self._gaps else [level]
            if not any(self._proves(_denied(hunt), each, deadline) for each in tries):
                return
        if self._proves(self._goal, QUICK, self._deadline):
            self._conclude()

    def _proves(self, goal: Term, level: int, deadline: float) -> bool:
        known = [*self._facts.values()]
        if level != QUICK and prover.has_sums([goal]):  # What the guards say of n would only burden each step.
            known = known[: len(self._gate.premises)]
        if goal not in self._facts and (fact := prover.prove(goal, known, level, deadline)):
            self._facts[goal] = fact
        return goal in self._facts

    @property
    def _follows(self) -> bool:
        return not self._open(self._gaps) and self._goal in self._facts

    def _conclude(self) -> None:
        if self._follows and self._satisfiable and self._answer is None:
            self._settle(lambda gate: gate.proved(self._facts.values(), self._example))

    def _settle(self, plea: Callable[[Gate], Verdict]) -> None:
        self._answer, self._plea = plea(self._gate), plea

    def with_certificates(self) -> Verdict:
        return self._plea(replace(self._gate, restated=certified))

    def handed_over(self, verdict: Verdict, to_coq: Receiver | None) -> Verdict:
        try:
            if verdict and to_coq:
                to_coq(for_coq.exported(self._claim, self._facts))
        except (KernelError, RecursionError, MemoryError) as error:
            return Verdict("unknown", verdict.read_as, None, f"It is proved, but not in a form for Coq: {error!r:.200}")
        return verdict

    def so_far(self) -> Verdict:
        if self._answer is not None:
            return self._answer
        lines = []
        if self.obstacle:
            lines.append(self.obstacle)
        elif self._follows:
            lines.append("The claim follows from the givens, but they may contradict each other.")
        elif self._level is not None:
            gaps, links = self._open(self._gaps), self._open(self._refutations)
            aim = f" of {links[0].target.part}" if links and len(self._refutations) > 1 else ""
            if gaps and isinstance(guard := gaps[0].target.part, Guard):
                aim = f" that {named(guard.term)} is defined"
            lines.append(f"No proof{aim} was found by {_METHODS[self._level]}.")
        if not self._satisfiable:
            lines.append("No point was found that satisfies the givens.")
        elif tried := sum(hunt.search.evaluations for hunt in self._refutations):
            lines.append(f"No counterexample was found in about {max(round(tried, -2), 100):,} trials.")
        elif not self._goal.free and self._is_true():
            lines.append("Ball arithmetic shows that it is true, but only the kernel's proofs count as proved.")
        if self.out_of_time:
            lines.append("The time ran out.")
        return Verdict("unknown", str(self._claim), None, "\n".join([*lines, *self._claim.remarks]))

    def _is_true(self) -> bool:
        try:
            return bool(truth(self._goal, precision=1024))
        except EvaluationError:
            return False


def _denied(hunt: Hunt) -> Term:
    """The guard or the link whose failure is hunted."""
    return arguments(hunt.target.wanted)[0]
