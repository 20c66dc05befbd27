"""Refuting a conjunction of polynomial hypotheses, by cases on signs and by eliminating one unknown after another.

After each move z3 says which hypotheses are still needed. The first are dropped first, so that consequences replace
what they came from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from flint import fmpq

from proofs.certifying.cores import shrunk
from proofs.certifying.polynomials import Hypothesis, Poly, formulas, generators, leading, merged, primitive, written
from proofs.certifying.refutation import GaveUp, Refutation, Step
from proofs.certifying.sums import Product, Shape, search, zero_sum
from proofs.kernel.clauses import Literal

MAX_TERMS = 200
MAX_DEPTH = 40  # With several unknowns, each sign may call for another without end, and each costs more than the last.


class _OpenSign(Exception):
    """The next move needs the sign of the polynomial that is its argument."""


@dataclass
class Case:
    refutation: Refutation
    chosen: list[Literal]
    known: list[Hypothesis]  # These follow from the choices by unit propagation.
    active: list[Hypothesis]  # Enough of them for a contradiction.
    tried: tuple[tuple[int, frozenset[Literal]], ...] = ()  # Each unknown that was eliminated, and from what.
    depth: int = 0

    def refute(self) -> list[Literal]:
        """Learn that this case cannot occur. Gives the choices that are to blame."""
        while self.refutation.propagated(self.chosen)[1] is None:
            if not self.active:
                raise GaveUp
            if not (step := search(self.active, [Shape(1)])):
                self.active = shrunk(self.active, formulas)
            if step := step or search(self.active, [Shape(2), Shape(2, 1)]):
                self.refutation.take(step)
            elif (blamed := self._move()) is not None:
                return blamed
        return self.refutation.learn(self.chosen)

    def _move(self) -> list[Literal] | None:
        """Refute the strict cases of each sign that the move needs, and make it in the case that is left."""
        try:
            if not (self._factor() or self._bisect() or any(map(self._eliminate, self._order()))):
                raise GaveUp
            return None
        except _OpenSign as sign:
            [p] = sign.args
        if self.depth >= MAX_DEPTH and len(generators(h.p for h in self.active)) > 1:
            raise GaveUp
        for side in (p, -p):
            if all(h.p != side for h in self.known):
                atom = self._atom(side)
                case = replace(self, chosen=[*self.chosen, -atom], depth=self.depth + 1)
                case._add(Hypothesis(-atom, -side))
                if -atom not in (blamed := case.refute()):
                    return blamed
                self._add(Hypothesis(atom, side))
        return None

    def _atom(self, p: Poly) -> Literal:
        if len(p) > MAX_TERMS:
            raise GaveUp
        return self.refutation.take(["split", written(p)])[0]

    def _add(self, *hypotheses: Hypothesis) -> None:
        for new in hypotheses:
            self.known = merged([*self.known, new])
            others = [h for h in self.active if h.p not in (new.p, -new.p)]
            self.active = [*others, *(h for h in self.known if h.p in (new.p, -new.p))]

    def _drop(self, hypothesis: Hypothesis) -> None:
        self.active = [h for h in self.active if h != hypothesis]

    def _signs(self, p: Poly) -> list[Hypothesis]:
        """For each factor of p, as often as it occurs, the hypothesis that it is positive, negative or zero."""
        signs = []
        for factor, power in p.factor()[1]:
            found = [h for h in self.known if h.p in (factor, -factor) and (h.is_strict or h.is_equation)]
            if not found:
                raise _OpenSign(factor)
            if found[0].is_equation:
                return found[:1]
            signs += found[:1] * power
        return signs

    def _derive(self, p: Poly, *products: list[Hypothesis], beside: Sequence[Hypothesis] = (), power: int = 1) -> None:
        """Add what follows for p from an identity between the products and a power of p times those `beside` it."""
        p, used = primitive(p), [*beside, *(h for factors in products for h in factors)]

        def step(*denial: Hypothesis) -> Step | None:
            return zero_sum([*map(Product, [*products, [*beside, *denial * power]])], used)

        if p.is_constant() and (found := step()):
            self.refutation.take(found)
        for side in () if p.is_constant() else (p, -p):
            # To show side > 0, deny it with the atom −side ≥ 0. For side ≥ 0, negate the atom itself.
            if sign := next((sign for sign in (1, -1) if step(Hypothesis(sign, -side))), 0):
                denial = Hypothesis(sign * self._atom(-sign * side), -side)
                self.refutation.take(step(denial) or [])
                self._add(Hypothesis(-denial.literal, side))

    def _factor(self) -> bool:
        """Put the signs of its factors in the place of a product."""
        for h in self.active:
            factors = h.p.factor()[1]
            last, power = max(factors, key=lambda entry: (entry[1] % 2, entry[0].total_degree(), len(entry[0])))
            if len(factors) > 1 or power > 1:
                last = last ** (power % 2)
                signs = self._signs(h.p / last**power)
                self._drop(h)
                self._add(*signs)
                self._derive(last, [h], beside=signs, power=power)
                return True
        return False

    def _bisect(self) -> bool:
        """With one unknown, the Bernstein coefficients of a polynomial have one sign on any short enough interval."""
        if len(present := generators(h.p for h in self.active)) != 1:
            return False
        lines = [h for h in self.known if generators([h.p]) == present and h.p.total_degree() == 1]
        low = max((h for h in lines if h.p.leading_coefficient() > 0), key=_root, default=None)
        high = min((h for h in lines if h.p.leading_coefficient() < 0), key=_root, default=None)
        ends = [end for end in (low, high) if end]
        for h in self.active:
            degree = int(h.p.total_degree())
            basis = [ends[:1] * count + ends[1:] * (degree - count) for count in range(degree + 1)]
            if step := zero_sum([*map(Product, [*basis, [h]])], [h, *ends, *(e for e in lines if e.is_equation)]):
                self.refutation.take(step)
                return True
        if low and high:
            point = (_root(low) + _root(high)) / 2
        else:
            point = _root(ends[0]) + (1 + abs(_root(ends[0]))) * (1 if low else -1) if ends else fmpq(0)
        raise _OpenSign(primitive(self.active[0].p.context().gen(present[0]) - point))

    def _order(self) -> list[int]:
        """First the unknowns that an equation gives, and then those of low degree."""

        def cost(x: int) -> tuple[int, ...]:
            tops = [(h, *leading(h.p, x)) for h in self.active if h.p.degrees()[x] > 0]
            solved = [int(top.total_degree()) for h, top, degree in tops if h.is_equation and degree == 1]
            return min(solved, default=MAX_TERMS), max(d for *_, d in tops), len(tops), sum(len(t) for _, t, _ in tops)

        return sorted(generators(h.p for h in self.active), key=cost)

    def _eliminate(self, x: int) -> bool:
        """Lower the degree in one unknown, by dividing the hypotheses by each other or else by their derivatives."""
        some = [h for h in self.active if h.p.degrees()[x] > 0]
        some.sort(key=lambda h: (h.p.degrees()[x], not h.is_equation, len(h.p)))
        divisors = some[:1] if some[0].is_equation and len(some) > 1 else some
        if any(self._is_degenerate(h, x) for h in divisors):
            return True
        self._add(*(sign for h in divisors for sign in self._signs(leading(h.p, x)[0])))
        attempt = x, frozenset(h.literal for h in some)
        pairs = [pair for pair in combinations(some, 2) if pair[0] in divisors]
        if self.tried.count(attempt) > bool(pairs):
            return False
        if attempt in self.tried or not pairs:
            pairs = [(slope, h) for h in some for slope in self._signs(h.p.derivative(x)) if slope.p.degrees()[x] > 0]
        identities = [identity for divisor, h in pairs if (identity := self._division(h, divisor, x))]
        self._add(*(sign for _, *products in identities for factors in products for sign in factors[1:]))
        self._add(*(divisor for divisor, _ in pairs if divisor not in some))
        for rest, *products in identities:
            self._derive(rest, *products)
        self.tried += (attempt,)
        if all(divisor.p.degrees()[x] == 1 for divisor in divisors):  # Then nothing is lost.
            self.active = [h for h in self.active if h not in some]
        self.active.sort(key=lambda h: -h.p.degrees()[x])
        return True

    def _is_degenerate(self, h: Hypothesis, x: int) -> bool:
        """Drop the leading term if its coefficient is zero."""
        top, degree = leading(h.p, x)
        signs = self._signs(top)
        if is_zero := any(sign.is_equation for sign in signs):
            self._drop(h)
            self._add(*signs)
            self._derive(h.p - top * h.p.context().gen(x) ** degree, [h], signs)
        return is_zero

    def _division(
        self, h: Hypothesis, divisor: Hypothesis, x: int
    ) -> tuple[Poly, list[Hypothesis], list[Hypothesis]] | None:
        """h·|a|ᵏ = divisor·quotient + rest, where a leads the divisor: the rest, and the signs in the two products."""
        top, degree = leading(divisor.p, x)
        signs = self._signs(top)
        if any(sign.is_equation for sign in signs):
            return None
        size, quotient, rest, scaled = math.prod((sign.p for sign in signs), start=top**0), 0 * top, h.p, [h]
        while rest.degrees()[x] >= degree:
            high, power = leading(rest, x)
            if high % top:
                quotient, rest, high, scaled = quotient * size, rest * size, high * size, scaled + signs
            term = high / top * top.context().gen(x) ** (power - degree)
            quotient, rest = quotient + term, rest - term * divisor.p
        return rest, scaled, [divisor, *([] if divisor.is_equation else self._signs(quotient))]


def _root(line: Hypothesis) -> fmpq:
    slope, *constant = line.p.coeffs()
    return -sum(constant, fmpq(0)) / slope
