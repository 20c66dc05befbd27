"""Givens that many claims share, of which each claim takes those that bear on it."""

from collections.abc import Sequence

from proofs.language.parsing.statements import Statement


def bearing_on(own: Sequence[Statement], shared: Sequence[Statement]) -> list[Statement]:
    """The givens that have a variable in common with the claim's own statements, or with another that is taken."""
    names = {name for statement in own for name in _names(statement)}
    while True:
        taken = [given for given in shared if not given.term.free or not names.isdisjoint(_names(given))]
        if (more := names.union(*map(_names, taken))) == names:
            return taken
        names = more


def _names(statement: Statement) -> set[str]:
    return {variable.name for variable in statement.term.free}
