"""Finding values for a lemma's variables that make a pattern equal, by algebra, to a term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from proofs.kernel.sorts import REAL, KernelError
from proofs.kernel.terms import ADD, AND, EQ, MAX, MIN, MUL, OR, POW, Lambda, Term, Var, abstract, substitute, unused
from proofs.language.constants import product, total
from proofs.language.structure import arguments, head_of, is_transparent, operands, unfolded
from proofs.prover.numeric.fingerprint import alike
from proofs.tactics.splitting import by_dependence, difference, factors, multiplied, power_summands, quotient, summands

Values = dict[Var, Term]

_SYMMETRIC = (EQ, AND, OR, MAX, MIN)


@dataclass(frozen=True)
class Matcher:
    holes: frozenset[Var]
    bound: tuple[Var, ...] = ()  # The variables of the lambdas that have been entered.

    def match(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        """Each way to extend `values`. A wrong guess costs only time."""
        try:
            pattern = substitute(pattern, {hole: value for hole, value in values.items() if hole in pattern.free})
        except KernelError:
            return
        if self.holes.isdisjoint(pattern.free):
            if alike(pattern, term):
                yield values
        elif isinstance(pattern, Lambda):
            if isinstance(term, Lambda) and term.sort.domain == pattern.sort.domain:
                variable = unused(
                    pattern.sort.domain[0],
                    pattern.free.union(term.free, self.bound, *(v.free for v in values.values())),
                )
                yield from replace(self, bound=(*self.bound, variable)).match(pattern(variable), term(variable), values)
        elif head_of(pattern) in self.holes:
            yield from self._hole(pattern, term, values)
        elif head_of(pattern) in (ADD, MUL):
            if term.sort.fits(REAL):
                yield from (self._sum if head_of(pattern) is ADD else self._product)(pattern, term, values)
        elif head_of(pattern) is head_of(term):
            for args in [arguments(term), arguments(term)[::-1]][: 1 + (head_of(term) in _SYMMETRIC)]:
                yield from self.match_all(list(zip(arguments(pattern), args, strict=True)), values)
        elif is_transparent(term):
            yield from self.match(pattern, unfolded(term), values)

    def match_all(self, pairs: Sequence[tuple[Term, Term]], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        # The pattern with the fewest open holes is the least ambiguous.
        first = min(range(len(pairs)), key=lambda at: len((pairs[at][0].free & self.holes).difference(values)))
        for found in self.match(*pairs[first], values):
            yield from self.match_all([*pairs[:first], *pairs[first + 1 :]], found)

    def _hole(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        hole, args = head_of(pattern), arguments(pattern)
        parameters = [arg for arg in dict.fromkeys(args) if isinstance(arg, Var) and arg not in self.holes]
        if len(parameters) == len(args):
            value, pairs = abstract(parameters, term), []
        elif isinstance(function := head_of(term), Var) and len(arguments(term)) == len(args):
            value, pairs = function, list(zip(args, arguments(term), strict=True))
        else:
            return
        if isinstance(hole, Var) and value.sort.fits(hole.sort) and value.free.isdisjoint(self.bound):
            yield from self.match_all(pairs, {**values, hole: value})

    def _open_and_known(self, parts: list[Term]) -> tuple[list[Term], list[Term]]:
        unknown, known = by_dependence(parts, self.holes)
        return sorted(unknown, key=lambda part: head_of(part) in self.holes), known

    def _sum(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        unknown, known = self._open_and_known(operands(pattern, ADD))
        if known:
            yield from self.match(total(unknown), difference(term, known), values)
            return
        varying, steady = by_dependence(summands(term, self.bound), self.bound)
        open_varying, open_steady = by_dependence(unknown, self.bound)
        if open_varying and open_steady:
            pairs = [(total(open_varying), total(varying)), (total(open_steady), total(steady))]
            yield from self.match_all(pairs, values)
            return
        pieces = varying if open_varying else steady
        # Splitting f as 1·f + 0 would make no progress. Only then is a power multiplied out.
        if open_varying and len(varying) == 1 and not steady and not by_dependence(factors(term), self.bound)[1]:
            if len(parts := power_summands(term, self.bound)) > 1:
                yield from self._sum(pattern, difference(total(parts), []), values)
            return
        for piece in pieces:
            rest = varying + steady
            rest.remove(piece)
            found = list(self.match_all([(unknown[0], piece), (total(unknown[1:]), total(rest))], values))
            yield from found
            if found and open_varying:  # One way to peel a term off is enough.
                return

    def _product(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        unknown, known = self._open_and_known(factors(pattern))
        if known or len(unknown) == 1:
            yield from self.match(product(unknown), quotient(term, known), values)
            return
        varying, steady = by_dependence(factors(term), self.bound)
        open_varying, open_steady = by_dependence(unknown, self.bound)
        if open_varying and open_steady:
            pairs = [(product(open_varying), multiplied(varying)), (product(open_steady), multiplied(steady))]
            yield from self.match_all(pairs, values)
            return
        if head_of(term) is POW and all(head_of(part) in self.holes for part in open_varying or [term]):
            return  # Reading x² as f·g with g = 1 would lead from Σx² to Σx⁴, and on without end.
        for piece in varying + steady:
            yield from self.match_all([(unknown[0], piece), (product(unknown[1:]), quotient(term, [piece]))], values)


def matches(holes: Iterable[Var], pattern: Term, term: Term, values: Values) -> list[Values]:
    """Each way to extend `values`."""
    return _matches(frozenset(holes), pattern, term, tuple(values.items()))


@lru_cache(maxsize=50_000)
def _matches(holes: frozenset[Var], pattern: Term, term: Term, values: tuple[tuple[Var, Term], ...]) -> list[Values]:
    return list(Matcher(holes).match(pattern, term, dict(values)))
