"""The public entry point."""

import time
from collections.abc import Iterable
from numbers import Real
from typing import Any

from proofs.claims.trusted.verdict import Verdict
from proofs.claims.workers import decide_by
from proofs.language.parsing import ReadingError, parse_claim

LONG_TIMEOUT, MAX_TIMEOUT = 60, 86_400


class _Unset(int):
    """A default that can be told from the same number when a caller gives it."""


_USUAL = _Unset(10)


def check(
    claim: Any, given: Any = (), integers: Any = (), timeout: float = _USUAL, *, certify: bool = False
) -> Verdict:
    """Prove or refute a claim for all values of its variables that satisfy the givens.

    The claim and each given are text (plain, Unicode or LaTeX) or sympy. Variables are real unless named in
    `integers`. The answer comes within `timeout` seconds: 10 unless given, or 60 with `certify`, under which no verdict
    rests on z3's word. Input that cannot be read raises a ValueError.

    >>> check("x^2 < x", given="x in [0, 1]").witness
    {'x': '0'}
    """
    timeout = LONG_TIMEOUT if certify and timeout is _USUAL else timeout
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not 0 < float(timeout) <= MAX_TIMEOUT:
        raise ReadingError(f"the timeout must be a number of seconds above 0 and at most {MAX_TIMEOUT:,}")
    deadline = time.monotonic() + float(timeout)
    claim, *givens = parts = [claim, *_listed(given)]
    names = [str(name) for name in _listed(integers)]
    if not all(isinstance(part, str) for part in parts):
        from proofs.claims.sympy_input import converted  # Sympy takes longer to import than most claims to decide.

        claim, givens = converted(claim, givens)
    return decide_by(deadline, parse_claim(claim, givens, names), certify)


def _listed(items: Any) -> list[Any]:
    """One item may stand for a list of one."""
    if items is None:
        return []
    if isinstance(items, set | frozenset):
        return sorted(items, key=str)
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str | bytes) else [items]
