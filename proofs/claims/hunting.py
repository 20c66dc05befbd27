"""The hunt for one target: proposals from the search and the solver, each put to the certifier."""

import time
from collections.abc import Sequence

from proofs.claims.conditions import Target
from proofs.claims.models import model_points
from proofs.claims.points import Point, exact_points
from proofs.claims.search import Search
from proofs.claims.space import Space
from proofs.claims.witnesses import Certifier
from proofs.kernel.terms import Term

_COST_OF_CERTIFYING = 60  # In evaluations.


class Hunt:
    def __init__(self, target: Target, premises: Sequence[Term], space: Space) -> None:
        self.target, self._premises, self._space = target, premises, space
        self.search = Search(space, target.wanted)
        self._proposals = self.search.proposals()
        self.certifier = Certifier(premises, target, space.fixed)

    def by_search(self, evaluations: int, deadline: float) -> Point | None:
        """Go on until so many evaluations have been spent in all."""
        if not self._space.variables:
            return self.certifier.first_certain([{}])
        while self.search.evaluations < evaluations and time.monotonic() < deadline:
            if (position := next(self._proposals)) is not None:
                self.search.evaluations += _COST_OF_CERTIFYING
                if (point := self.certifier.first_certain(exact_points(position))) is not None:
                    return point
        return None

    def by_solver(self) -> Point | None:
        formulas = [*self._premises, *self.target.provided, self.target.wanted]
        return self.certifier.first_certain(model_points(formulas, self._space.variables))
