"""Breaking each function's value into simpler ones, and recording what is known of those that remain."""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import fmpz

from proofs.axioms import calculus
from proofs.kernel.sorts import INT
from proofs.kernel.terms import ABS, AND, EQ, IF, IMPLIES, LE, LT, MAX, MIN, NOT, POW, App, Number, Term
from proofs.language.constants import EXP, FLOOR, INV, LAMBERT_W, LOG, PHI, PI, SQRT
from proofs.language.structure import arguments, exponent_of, head_of, unfolding
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import constant, factored, leading, power
from proofs.prover.calculus import textbook_bounds
from proofs.prover.core import elementary, laws
from proofs.prover.core.function_facts import facts_of, unfolds
from proofs.prover.core.lazy_facts import Promise, consequence, kept
from proofs.prover.methods.exponents import rewrite_exp

CHOICES = (MAX, MIN, ABS, IF)
MAX_FACTORED = 10**7


def cases(choice: Term) -> list[tuple[Term, Term]]:
    """The conditions under which a maximum, a minimum, an absolute value or an if takes each value."""
    head, args = head_of(choice), arguments(choice)
    if head is IF:
        return [(args[0], args[1]), (NOT(args[0]), args[2])]
    x, y = args if head is not ABS else (args[0], -args[0])
    return [(LE(x, y), x), (LE(y, x), y)] if head is MIN else [(LE(x, y), y), (LE(y, x), x)]


def rewrite(context: Context, atom: Term) -> Promise | None:
    context.budget.spend(0)
    if atom in context.solved:
        return context.solved[atom]
    if atom is PI:
        bounds = AND(LT(Fraction("3.1415"), PI), LT(PI, Fraction("3.1416")))
        context.meanings[PI] += [consequence(bounds, kept(calculus.pi_digits))]
        return None
    if not isinstance(atom, App):
        return None
    if unfolds(atom):
        return kept(unfolding(atom))
    if atom.head is POW:
        return _power_of_root(context, atom)
    if atom.head in CHOICES:
        return _choice(context, atom)
    if atom.head is FLOOR and atom.args[0].sort == INT:
        return elementary.floor_of_integer(*atom.args)
    if len(atom.args) == 1 and (atom.head in _RULES or facts_of(atom).image):
        [x] = atom.args
        # If the sign of y came to light late, 1/y and y/y² are each the other's simplest form.
        if (y := laws.right(simplest := context.simplest(x))) is not x and laws.right(context.simplest(y)) is not x:
            return laws.inside(atom.head, simplest)
        if atom.head in _RULES:
            return _RULES[atom.head](context, x)
    if atom.head is not INV and (meaning := facts_of(atom).meaning):  # Quotients have no inverses in them.
        context.meanings[atom].append(meaning(*atom.args))
    return None


def _power_of_root(context: Context, atom: App) -> Promise | None:
    base, count = atom.args[0], exponent_of(atom)
    context.quotient(base)
    if base not in context.roots or count < context.roots[base].degree:
        return None
    degree, equation = context.roots[base]
    whole, rest = divmod(count, degree)
    return consequence(EQ(atom, power(laws.right(equation), whole) * POW(base, rest)), equation)


def _choice(context: Context, atom: Term) -> Promise | None:
    options = [consequence(IMPLIES(condition, EQ(atom, value))) for condition, value in cases(atom)]
    for option in options:
        if known := context.holds(arguments(option.claim)[0]):
            return option.given(known)
    context.meanings[atom] += options
    return None


def _factors(context: Context, x: Term) -> list[tuple[Term, int]]:
    """The proper factors of a term, each with either sign, and their powers."""
    top, bottom = context.quotient(x)
    scale, factors = factored(top)
    found = [(context.ring.polynomial(factor), -count) for factor, count in bottom.items()] + factors
    for number, sign in ((scale.denominator, -1), (abs(scale.numerator), 1)):
        primes = fmpz(number).factor() if number < MAX_FACTORED else [(number, 1)]
        found += [(constant(int(prime)), sign * int(count)) for prime, count in primes]
    if [count for _, count in found] == [1]:
        return []
    return [(context.ring.term(sign * factor), count) for factor, count in found for sign in (1, -1)[: 1 + (count > 0)]]


def _cofactor(context: Context, x: Term, factor: Term) -> Term:
    """x divided by a factor of its numerator, which may be 0."""
    top, bottom = context.quotient(x)
    return context.term(top / context.ring.polynomial(factor), bottom)


def _logarithm(context: Context, x: Term) -> Promise | None:
    head, args = head_of(x), arguments(x)
    if x is Number(1):
        return elementary.log_of_exp(0, 1).given(elementary.exp_zero())
    if head is EXP:
        return elementary.log_of_exp(args[0], x).given(laws.same(x))
    if head is SQRT and (known := context.holds(LT(0, args[0]))):
        return elementary.log_of_root(args[0]).given(known)
    if not (positive := context.holds(LT(0, x))):
        return None
    for factor, count in _factors(context, x):
        if not (known := context.holds(LT(0, factor))):
            continue
        if count < 0:
            return elementary.log_of_quotient(factor, x).given(known, positive)
        rest = _cofactor(context, x, factor)
        if other := context.holds(LT(0, rest)):
            split = elementary.log_of_product(factor, rest).given(known, other)
            return laws.chain(laws.inside(LOG, context.equal(x, factor * rest)), split)
    context.pairs[LOG(x)] = elementary.exp_of_log(x).given(positive)
    return None


def _root(context: Context, x: Term) -> Promise | None:
    if isinstance(x, Number) and x.value in (0, 1):
        return consequence(EQ(SQRT(x), x), elementary.root_nonnegative(x), elementary.root_squared(x))
    if not (nonnegative := context.holds(LE(0, x))):
        context.meanings[SQRT(x)] += [elementary.root_nonnegative(x), elementary.root_squared(x)]
        return None
    for factor, count in _factors(context, x):
        if count < 0:
            if known := context.holds(LT(0, factor)):
                return elementary.root_of_quotient(factor, x).given(known, nonnegative)
        elif known := context.holds(LE(0, factor)):
            part = factor * factor if count > 1 else factor
            rest = _cofactor(context, x, part)
            if (first := context.holds(LE(0, part))) and (second := context.holds(LE(0, rest))):
                split = elementary.root_of_product(part, rest).given(first, second)
                if count > 1:
                    split = consequence(
                        EQ(SQRT(part * rest), factor * SQRT(rest)),
                        split,
                        elementary.root_of_square(factor).given(known),
                    )
                return laws.chain(laws.inside(SQRT, context.equal(x, part * rest)), split)
    context.add_root(SQRT(x), 2, elementary.root_squared(x).given(nonnegative))
    context.meanings[SQRT(x)] += [elementary.root_nonnegative(x).given(nonnegative)]
    return None


def _floor(context: Context, x: Term) -> Promise | None:
    if isinstance(x, Number):
        whole = Number(math.floor(x.value))
        return consequence(EQ(FLOOR(x), whole), elementary.floor_bounds(x))
    context.meanings[FLOOR(x)] += [elementary.floor_bounds(x)]
    return None


def _phi(context: Context, x: Term) -> Promise | None:
    top = context.quotient(x).top
    if top.is_zero():
        return consequence(
            EQ(PHI(x), elementary.HALF), textbook_bounds.phi_reflected(x), laws.inside(PHI, consequence(EQ(-x, x)))
        )
    # The lower tail is the one that floats can follow.
    if leading(top) > 0:
        return textbook_bounds.phi_reflected(x)
    context.meanings[PHI(x)] += [textbook_bounds.phi_range(x, search=context.search)]
    return None


def _lambert(context: Context, x: Term) -> Promise | None:
    if positive := context.holds(LT(0, x)):
        context.pairs[LAMBERT_W(x)] = elementary.exp_of_lambert(x).given(positive)
        meaning = consequence(LT(0, LAMBERT_W(x)), elementary.lambert_of_nonnegative(x), positive)
    else:
        known = context.holds(LE(0, x))
        meaning = elementary.lambert_of_nonnegative(x).given(known) if known else elementary.lambert(x)
    context.meanings[LAMBERT_W(x)] += [meaning]
    return None


# Ways to do better than recording the meaning.
_RULES: dict[Term, Callable[[Context, Term], Promise | None]] = {
    EXP: rewrite_exp,
    LOG: _logarithm,
    SQRT: _root,
    FLOOR: _floor,
    PHI: _phi,
    LAMBERT_W: _lambert,
}
