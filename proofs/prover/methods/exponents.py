"""Writing an exponential through those met before, so that exp(2x) becomes exp(x)² and exp(log(x)/2) becomes √x."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpq_mat

from proofs.kernel.terms import ADD, Number, Term
from proofs.language.constants import EXP, LOG
from proofs.language.structure import arguments, head_of, operands, subterms
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import fraction, leading
from proofs.prover.core import elementary, laws
from proofs.prover.core.lazy_facts import Promise
from proofs.prover.numeric.fingerprint import alike

MAX_ROOT, MAX_FACTORS, MAX_NUMERIC_POWER = 12, 24, 200

Combination = list[tuple[Fraction, Promise]]  # Σ cᵢ·aᵢ, with exp(aᵢ) = something for each aᵢ.


def exponent(pair: Promise) -> Term:
    return arguments(arguments(pair.claim)[0])[0]


def rewrite_exp(context: Context, x: Term) -> Promise | None:
    if x is Number(0):
        return elementary.exp_zero()
    if x in context.pairs:
        return context.pairs[x]
    if split := _without_logarithm(context, x):
        return split
    for part in _parts(context, x):
        context.quotient(EXP(part))
    known = list(context.pairs.values())
    with_one = [*known, laws.same(EXP(1))] if x.free else known
    found = [c for basis in (known, known[::-1], with_one) if (c := _combination(context, x, basis))]
    combination = min(found, key=_denominator, default=None)
    if combination and (equation := _through(context, x, combination)):
        return equation
    context.pairs[x] = laws.same(EXP(x))
    context.meanings[EXP(x)].append(elementary.exp_positive(x))
    return None


def _parts(context: Context, x: Term) -> list[Term]:
    """The terms of a sum, if each is an exponent in the goal too. Their exponentials make the simpler basis."""
    top, bottom = context.quotient(x)
    parts = operands(context.ring.term(top), ADD)
    if bottom or len(parts) < 2:
        return []
    exponents = [arguments(term)[0] for term in subterms([context.goal]) if head_of(term) is EXP]
    return parts if all(any(alike(part, other) or alike(-part, other) for other in exponents) for part in parts) else []


def _through(context: Context, x: Term, combination: Combination) -> Promise | None:
    """exp(x) as a product of powers. If it is a cube root or higher it stays, and is recorded as a root."""
    degree = _denominator(combination)
    whole = _product([(scale * degree, pair) for scale, pair in combination])
    [(scale, pair), *others] = combination
    if degree == 1:
        return _restated(context, x, whole)
    if not others and scale.numerator != 1:
        root = EXP(Fraction(1, degree) * exponent(pair))
        return _restated(context, x, _power(laws.same(root), scale.numerator))
    if degree == 2:
        return _restated(context, x, elementary.exp_of_half(exponent(whole), laws.right(whole)).given(whole))
    raised = _power(laws.same(EXP(x)), degree)
    context.add_root(EXP(x), degree, laws.chain(laws.reverse(raised), _restated(context, exponent(raised), whole)))
    return None


def _without_logarithm(context: Context, x: Term) -> Promise | None:
    """exp(c·log(y) + z) = exp(c·log(y))·exp(z)."""
    top, bottom = context.quotient(x)
    for unknown in context.ring.unknowns(top):
        if head_of(unknown) is LOG and unknown in context.pairs:
            rest, slope, *higher = context.ring.coefficients(top, unknown)
            scale, remainder = divmod(slope, context.expanded(bottom))
            if scale.is_constant() and not (scale.is_zero() or remainder or higher or rest.is_zero()):
                part = leading(scale) * unknown
                if _is_modest([(leading(scale), context.pairs[unknown])]):
                    return _restated(context, x, _times(laws.same(EXP(part)), laws.same(EXP(x - part))))
    return None


def _combination(context: Context, x: Term, basis: Sequence[Promise]) -> Combination | None:
    """Solve for the coefficients, using the earliest members of the basis that will do."""
    quotients = [context.quotient(term) for term in (*map(exponent, basis), x)]
    common = reduce(Counter.__or__, (bottom for _, bottom in quotients))
    columns = [(top * context.expanded(common - bottom)).to_dict() for top, bottom in quotients]
    monomials = list(dict.fromkeys(monomial for column in columns for monomial in column))
    solved, rank = fmpq_mat([[column.get(monomial, 0) for column in columns] for monomial in monomials]).rref()
    combination = []
    for row in solved.tolist()[:rank]:
        pivot = next(position for position, entry in enumerate(row) if entry)
        if pivot == len(basis):
            return None
        if row[-1]:
            combination.append((fraction(row[-1]), basis[pivot]))
    return combination if _is_modest(combination) else None


def _denominator(combination: Combination) -> int:
    return math.lcm(*(scale.denominator for scale, _ in combination))


def _is_modest(combination: Combination) -> bool:
    degree = _denominator(combination)
    numeric = sum(abs(scale) for scale, pair in combination if isinstance(laws.right(pair), Number))
    symbolic = sum(abs(scale) for scale, _ in combination) - numeric
    return degree <= MAX_ROOT and symbolic * degree <= MAX_FACTORS and numeric * degree <= MAX_NUMERIC_POWER


def _times(first: Promise, second: Promise) -> Promise:
    values = exponent(first), exponent(second), laws.right(first), laws.right(second)
    return elementary.exp_of_sum(*values).given(first, second)


def _power(pair: Promise, count: int) -> Promise:
    if count < 0:
        positive = _power(pair, -count)
        return elementary.exp_of_negative(exponent(positive), laws.right(positive)).given(positive)
    if count == 1:
        return pair
    half = _power(pair, count // 2)
    return _times(_times(half, half), pair) if count % 2 else _times(half, half)


def _product(combination: Combination) -> Promise:
    return reduce(_times, (_power(pair, int(scale)) for scale, pair in combination))


def _restated(context: Context, x: Term, pair: Promise) -> Promise:
    """exp(x) = …, from the same for an exponent that is equal to x."""
    return laws.chain(laws.inside(EXP, context.equal(x, exponent(pair))), pair)
