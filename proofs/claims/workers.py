"""The processes in which claims are decided. Only a process can be stopped wherever a solver is stuck."""

import copyreg
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from proofs.claims.trusted.verdict import Verdict
from proofs.coq.pieces import Development
from proofs.kernel import record
from proofs.language.parsing import Chain, Claim
from proofs.language.ranges import index_names, name_indices
from proofs.processes import FIRST_PATH, Child, Ended, Inbox, receive

Decide = Callable[..., Verdict]  # `decide_by`, with the options that all the claims of one call share.

_MAX_IDLE = 4
_MAX_MEMORY = 2**31  # Bytes, for a worker and for its solver.
_MAX_OBJECTS = 3_000_000  # Terms and facts are never freed, so a worker that holds more is replaced.

_idle: dict[int, list[Child]] = defaultdict(list)  # By owner, because a fork must not share its parent's workers.


def decide_by(
    deadline: float,
    claim: Claim,
    certify: bool = False,
    glance: int = 0,
    inbox: Inbox | None = None,
    for_coq: dict[str, Development] | None = None,
) -> Verdict:
    """The last verdict that a worker gives before the deadline, which is a reading of `time.monotonic`.

    A `glance` is a search of so many evaluations, with little proof. A ChildProcessError in the `inbox` stops the work.
    `for_coq` gains the proof, under the claim as it was read.
    """
    verdict, cause = Verdict("unknown", str(claim), None, "Nothing was settled."), ""
    idle, inbox, worker, proof, objects = _idle[os.getpid()], inbox or Inbox(), None, None, 0
    try:
        (worker := _hire(idle)).call((claim, deadline, certify, glance, for_coq is not None), inbox)
        while (item := receive(inbox, deadline)) is not None:
            match item:
                case Verdict():
                    verdict = item
                case Development():
                    proof = item
                case Warning():
                    warnings.warn(item, stacklevel=3)
                case Ended(status):
                    raise ChildProcessError(f"its process ended unexpectedly, with status {status}.")
                case int():
                    objects = item
        if objects < _MAX_OBJECTS and len(idle) < _MAX_IDLE:
            idle.append(worker)
            worker = None
    except TimeoutError:
        cause = "\nThe search was stopped at the time limit."
    except ChildProcessError as error:
        cause = f"\nThe search broke off, because {error}"
    finally:
        if worker:
            worker.close()
    if proof and for_coq is not None:
        for_coq[verdict.read_as] = proof
    return replace(verdict, explanation=verdict.explanation + cause) if verdict.status == "unknown" else verdict


def _hire(idle: list[Child]) -> Child:
    with suppress(IndexError):
        while (worker := idle.pop()).process.poll() is not None:
            worker.close()
        return worker
    return Child("proofs.claims.search.schedule:serve", quiet=True, memory=_MAX_MEMORY, path=FIRST_PATH)


def _flattened(chain: Chain) -> Any:
    """Terms are compared by identity, so a claim's terms travel as a table from which they are built again."""
    writer = record.Writer()
    return _chain, (writer.rows, [(writer.term(side), index_names(side)) for side in chain.sides], chain.relations)


def _chain(rows: Sequence[record.Row], sides: Sequence[tuple[int, list[str]]], relations: tuple[str, ...]) -> Chain:
    terms = record.terms(rows)
    return Chain(tuple(name_indices(terms[place], names) for place, names in sides), relations)


copyreg.pickle(Chain, _flattened)
