"""Checking, in exact arithmetic, a certificate that some formulas cannot all hold.

A certificate is a JSON list of steps. Each adds a clause that is true, and in the end unit propagation must find a
conflict. A polynomial is written as a list of terms [coefficient, unknown, …]. Every number is an integer.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from typing import Any

from proofs.kernel.clauses import ONE, Clause, Clauses, Literal, Polynomial, negated, plus
from proofs.kernel.sorts import INT, KernelError
from proofs.kernel.terms import App, Term

MAX_LENGTH = 500_000  # Characters.


def check(formulas: tuple[Term, ...], certificate: str) -> None:
    if type(certificate) is not str or len(certificate) > MAX_LENGTH:
        raise KernelError(f"a certificate is a text of at most {MAX_LENGTH:,} characters")
    _check(formulas, certificate)


@cache  # A replay checks again what has just been checked.
def _check(formulas: tuple[Term, ...], certificate: str) -> None:
    try:
        checker = Checker(formulas)
        for step in (*json.loads(certificate), ["resolvent"]):
            checker.take(step)
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise KernelError(f"the certificate is malformed: {error}") from None


class Checker(Clauses):
    def take(self, step: Sequence[Any]) -> Clause:
        match step:
            case ["split", p]:
                atom = self.nonnegative(self._polynomial(p))
                clause: Clause = atom, -atom
            case ["whole", p]:
                clause = self._whole(self._polynomial(p))
            case ["congruence", first, second]:
                clause = self._congruence(self.unknowns[first], self.unknowns[second])
            case ["sum", products, multiples]:
                clause = self._sum(products, multiples)
            case ["resolvent", *literals] if self._conflicts(-literal for literal in _integers(literals)):
                clause = tuple(literals)
            case _:
                raise KernelError("a step of the certificate does not follow")
        self.clauses.append(clause)
        return clause

    def _whole(self, p: Polynomial) -> Clause:
        """p ≤ 0 or p ≥ 1."""
        if not self.is_whole(p):
            raise KernelError("the certificate rounds what may not be whole")
        return self.nonnegative(negated(p)), self.nonnegative(plus(p, ONE, -1))

    def _congruence(self, first: Term, second: Term) -> Clause:
        """A function has one value at equal arguments."""
        if not (isinstance(first, App) and isinstance(second, App) and first.head is second.head):
            raise KernelError("the certificate equates values of different functions")
        return *(-self.equal(a, b) for a, b in zip(first.args, second.args, strict=True)), self.equal(first, second)

    def _sum(self, products: Sequence[Any], multiples: Sequence[Any]) -> Clause:
        """Terms that are nonnegative, and not all zero, do not add up to zero: so one of their hypotheses fails.

        A product [weight, literals, q] is weight·q²·∏ literals. A multiple [atom, q] is q·p, where p = 0.
        """
        terms, hypotheses, is_positive = list[Polynomial](), list[Literal](), False
        for weight, literals, q in products:
            if _integers([weight])[0] <= 0:
                raise KernelError("a weight in the certificate is not positive")
            root, sides = self._polynomial(q), map(self.side, _integers(literals))
            terms.append(reduce(self.times, sides, self.times(root, plus({}, root, weight))))
            hypotheses += literals
            is_positive |= root == ONE and all(literal < 0 for literal in literals)
        for atom, q in multiples:
            terms.append(self.times(self.atoms[atom], self._polynomial(q)))
            hypotheses += [self.nonnegative(self.atoms[atom]), self.nonnegative(negated(self.atoms[atom]))]
        if not is_positive or self._total(terms):
            raise KernelError("a sum in the certificate is no contradiction")
        return tuple(-literal for literal in dict.fromkeys(hypotheses))

    def is_whole(self, p: Polynomial) -> bool:
        """Whether its unknowns are integers."""
        return all(place >= 0 and self.unknowns[place].sort == INT for monomial in p for place in monomial)

    def side(self, literal: Literal) -> Polynomial:
        """What an atom says is nonnegative, or its negation says is positive."""
        return self.atoms[literal] if literal > 0 else negated(self.atoms[-literal])

    def _conflicts(self, supposed: Iterable[Literal]) -> bool:
        """Whether unit propagation from these literals makes a clause false."""
        true, before = set(supposed), -1
        while len(true) > before:
            before = len(true)
            for clause in self.clauses:
                self.spend(len(clause))
                if true.isdisjoint(clause) and len(left := {literal for literal in clause if -literal not in true}) < 2:
                    if not left:
                        return True
                    true |= left
        return False

    def _polynomial(self, terms: Sequence[Any]) -> Polynomial:
        return self._total({tuple(sorted(places)): coefficient} for coefficient, *places in map(_integers, terms))

    def _total(self, polynomials: Iterable[Polynomial]) -> Polynomial:
        total: Polynomial = {}
        for p in polynomials:
            for monomial, value in p.items():
                total[monomial] = total.get(monomial, 0) + value
        return plus({}, total)


def _integers(numbers: Sequence[Any]) -> Sequence[int]:
    if any(type(number) is not int for number in numbers):
        raise KernelError("every number in a certificate is an integer")
    return numbers
