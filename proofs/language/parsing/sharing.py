"""Givens that many claims share, of which each claim takes those that bear on it."""

from collections.abc import Sequence

from proofs.language.parsing.calls import family, mentioned
from proofs.language.parsing.defining import pattern
from proofs.language.parsing.statements import Statement


def bearing_on(own: Sequence[Statement], shared: Sequence[Statement]) -> list[Statement]:
    """The givens that have a name in common with the claim's own statements, or with another given that is taken."""
    keys = [_keys(given) for given in shared]
    taken: list[Statement] = []
    while True:
        names = {name for statement in (*own, *taken) for name in mentioned(statement) | _keys(statement)}
        more = [given for given, held in zip(shared, keys, strict=True) if not held or held & names]
        if more == taken:
            return taken
        taken = more


def _keys(statement: Statement) -> set[str]:
    """A given about T_i may bear on T_j, but a definition does not bear on its parameters."""
    free = statement.term.free.difference(call.args if (call := pattern(statement)) else ())
    return {family(variable.name) if variable.sort.domain else variable.name for variable in free}
