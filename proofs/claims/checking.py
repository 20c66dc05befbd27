"""The public entry points."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

from proofs.claims.best import best_constant
from proofs.claims.files import CheckedFile, Line, claims_in, decide_each
from proofs.claims.trusted.verdict import Verdict
from proofs.claims.workers import Decide, decide_by
from proofs.coq.pieces import Development
from proofs.language.parsing import Claim, ReadingError, parse_claim
from proofs.language.parsing.reading import stored_name

LONG_TIMEOUT, MAX_TIMEOUT = 60, 86_400


class _Unset(int):
    """A default that can be told from the same number when a caller gives it."""


_USUAL = _Unset(10)


def check(
    claim: Any,
    given: Any = (),
    integers: Any = (),
    timeout: float = _USUAL,
    *,
    certify: bool = False,
    best: Any = None,
    coq: str | os.PathLike[str] | None = None,
) -> Verdict:
    """Prove or refute a claim for all values of its variables that satisfy the givens.

    The claim and each given are text (plain, Unicode or LaTeX) or sympy. Variables are real unless named in
    `integers`. The answer comes within `timeout` seconds: 10 unless given, or 60 with `certify` or `best`. Under
    `certify` no verdict rests on z3's word. `best` names a constant, whose least or greatest value is bracketed between
    a proved and a refuted one. `coq` is a folder, in which a proof is written as a Coq project; it implies `certify`.
    Input that cannot be read raises a ValueError.

    >>> check("x^2 < x", given="x in [0, 1]").witness
    {'x': '0'}
    """
    run = _Run(certify, coq)
    deadline = time.monotonic() + _seconds(timeout, is_slow=run.certify or best is not None)
    read = partial(_read, claim, _listed(given), _listed(integers))
    verdict = run.decide(deadline, read()) if best is None else _best(deadline, read, best, run.decide)
    written = run.write({"claim": verdict})
    return replace(verdict, explanation=f"{verdict.explanation}\n{written}") if written else verdict


def _best(deadline: float, reader: Callable[..., Claim], best: Any, decide: Decide) -> Verdict:
    name = stored_name(str(best))
    read = reader(constants=[name])
    for variable in read.variables:
        if variable.name == name:
            if any(variable in call.term.free for call in read.calls):
                raise ReadingError(f"the best {best} cannot be found, since an unknown function depends on it")
            return best_constant(deadline, read, variable, decide)
    raise ReadingError(f"the best {best} cannot be found: it is not one variable of {read}")


def check_file(
    file: str | os.PathLike[str],
    given: Any = (),
    integers: Any = (),
    timeout: float = _USUAL,
    *,
    certify: bool = False,
    progress: Callable[[int, int], None] | None = None,
    coq: str | os.PathLike[str] | None = None,
) -> CheckedFile:
    """`check` each line of a UTF-8 file, or of standard input if it is "-", on all cores.

    Blank lines and those that start with # are skipped. Each claim has `timeout` seconds, and takes the givens and
    integers that bear on its variables. A line that cannot be read gets the status "error", and any other bad input
    raises a ValueError. `progress(done, total)` is called as work finishes. In `coq`, line 3 is the theorem line_3.
    """
    run = _Run(certify, coq)
    seconds = _seconds(timeout, is_slow=run.certify)
    read = partial(_read, given=_listed(given), integers=_listed(integers), shared=True)
    read("0 = 0")  # A given that cannot be read is one error, and not one on each line.
    checked = decide_each(claims_in(file), read, seconds, run.decide, progress or (lambda done, total: None))
    return replace(checked, _written=run.write({f"line_{line.line}": line for line in checked.claims}))


class _Run:
    """How the claims of one call are decided, and where their proofs go."""

    def __init__(self, certify: bool, coq: object) -> None:
        self._proofs: dict[str, Development] = {}
        self._write: Callable[[list[Development]], str] | None = None
        if coq is not None:
            from proofs.coq import project  # Most calls need not wait for it.

            self._write = partial(project.write, project.folder_for(coq))
        self.certify = certify or bool(self._write)
        self.decide = partial(decide_by, certify=self.certify, for_coq=self._proofs if self._write else None)

    def write(self, verdicts: Mapping[str, Verdict | Line]) -> str:
        proved = (self._proofs[str(verdict.read_as)].named(name) for name, verdict in verdicts.items() if verdict)
        return self._write([*proved]) if self._write else ""


def _seconds(timeout: float, is_slow: bool) -> float:
    timeout = LONG_TIMEOUT if is_slow and timeout is _USUAL else timeout
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not 0 < float(timeout) <= MAX_TIMEOUT:
        raise ReadingError(f"the timeout must be a number of seconds above 0 and at most {MAX_TIMEOUT:,}")
    return float(timeout)


def _read(claim: Any, given: list[Any], integers: list[Any], **options: Any) -> Claim:
    if not all(isinstance(part, str) for part in (claim, *given)):
        from proofs.claims.sympy_input import converted  # Sympy takes longer to import than most claims to decide.

        claim, given = converted(claim, given)
    return parse_claim(claim, given, map(str, integers), **options)


def _listed(items: Any) -> list[Any]:
    """One item may stand for a list of one."""
    if items is None:
        return []
    if isinstance(items, set | frozenset):
        return sorted(items, key=str)
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str | bytes) else [items]
