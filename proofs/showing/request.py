"""The entry point of `show`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from etc_sim.support.inputs import InputError
from proofs.processes import Ended, running
from proofs.showing.results import Contents, Explanation
from proofs.verifying.verification import readable

if TYPE_CHECKING:
    from proofs.language.definitions import Definition
    from proofs.tactics.statements import Statement


def show(
    name: str | Statement | Definition | None = None, *, file: str | os.PathLike[str] | None = None
) -> Explanation | Contents:
    """Explain a theorem, conjecture, definition or axiom; with no `name`, list them. Names in `file` come first.

    If nothing has that name, those whose names, labels or docstrings hold its words are listed. No match, or a file
    that cannot be read, raises a ValueError.
    """
    if file is None or not isinstance(name, str | None):
        from proofs.showing.lookup import look_up  # Slow to import, and a file's process imports it anyway.

        return look_up(name, None)
    with running([("proofs.showing.lookup:in_file", (name, readable(file)))]) as items:
        shown: Explanation | Contents | Ended = next(items)
    if isinstance(shown, Ended):
        raise InputError(f"{file}: its process ended with status {shown.status} before anything could be shown")
    return shown
