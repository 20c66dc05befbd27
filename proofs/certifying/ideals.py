"""Reducing a polynomial by equations, while keeping the multiple of each that was used."""

from collections.abc import Sequence

from flint import fmpq_mpoly

MAX_BASIS = 40


class Ideal:
    """Buchberger's algorithm, cut short if the basis grows large."""

    def __init__(self, zeros: Sequence[fmpq_mpoly]) -> None:
        self._count = len(zeros)
        self._basis: list[tuple[fmpq_mpoly, list[fmpq_mpoly]]] = []  # Each with the multiples that add up to it.
        waiting = [(p, [0 * p + (other == place) for other in range(len(zeros))]) for place, p in enumerate(zeros)]
        while waiting and len(self._basis) < MAX_BASIS:
            waiting.sort(key=lambda entry: entry[0].total_degree())
            p, multiples = waiting.pop(0)
            if rest := self.reduced(p):
                multiples = [a - b for a, b in zip(multiples, self.multiples(p), strict=True)]
                for known, others in self._basis:
                    lead, other_lead = _leading(rest), _leading(known)
                    if not (common := lead.gcd(other_lead)).is_constant():
                        u, v = other_lead / common, lead / common
                        combined = [u * a - v * b for a, b in zip(multiples, others, strict=True)]
                        waiting.append((u * rest - v * known, combined))
                self._basis.append((rest, multiples))

    def reduced(self, p: fmpq_mpoly) -> fmpq_mpoly:
        before = None
        while p != before:
            before = p
            for known, _ in self._basis:
                p %= known
        return p

    def multiples(self, p: fmpq_mpoly) -> list[fmpq_mpoly]:
        """What reduction takes from p, as a multiple of each equation."""
        found, before = [0 * p] * self._count, None
        while p != before:
            before = p
            for known, parts in self._basis:
                quotient, p = divmod(p, known)
                found = [total + quotient * part for total, part in zip(found, parts, strict=True)]
        return found


def _leading(p: fmpq_mpoly) -> fmpq_mpoly:
    return p.context().term(p.leading_coefficient(), p.monomial(0))
