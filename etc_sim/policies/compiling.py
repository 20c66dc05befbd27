"""Compiling a loop round a rule with numba, when it is first needed. The result is kept in numba's cache on disk."""

import hashlib
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from etc_sim.policies.rules import COMPILABLE, Rule

Loop = Callable[[Rule], Callable[..., Any]]

# Nothing here allocates, so numba need not count references, which would cost more than a round does.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# There is no folder to write in, or the disk is full, or a file is damaged.
_CACHE_FAULTS = (RuntimeError, OSError, EOFError, UnpicklingError)

_compiled: dict[tuple[Loop, Rule], Callable[..., Any]] = {}
_turn = threading.Lock()


def run_compiled(loop: Loop, rule: Rule, *arguments: Any) -> Any:
    """`loop(rule)(*arguments)`, without Python's lock. The arguments have the same types on every call."""
    if (loop, rule) not in _compiled:
        with _turn:
            _compiled[loop, rule] = _compiled.get((loop, rule)) or _compile(loop, rule, arguments)
    return _compiled[loop, rule](*arguments)


def _compile(loop: Loop, rule: Rule, arguments: tuple[Any, ...]) -> Any:
    try:
        import numba
        from numba.extending import register_jitable
    except ImportError as error:
        warnings.warn(f"without numba, policies play hundreds of times more slowly: {error}", stacklevel=1)
        return loop(rule)

    while COMPILABLE:
        register_jitable(forceinline=True, **_OPTIONS)(COMPILABLE.pop())
    function = loop(rule)
    # numba names its files after the function, and watches only the function's own source. With a name for each rule
    # and version, no edit is missed, and processes that compile different rules at once cannot mix their files up.
    sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ = f"{loop.__name__}_{rule.__name__}_{hashlib.sha256(sources).hexdigest()[:12]}"
    signature = tuple(map(numba.typeof, arguments))
    try:
        return numba.njit(signature, cache=True, nogil=True, **_OPTIONS)(function)
    except _CACHE_FAULTS:
        return numba.njit(signature, nogil=True, **_OPTIONS)(function)
