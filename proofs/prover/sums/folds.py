"""The kernel's sums and products, which count from 1, and the laws of induction and equality that they need."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache

from proofs.axioms import algebra
from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import (
    ADD,
    AND,
    EQ,
    FORALL,
    IMPLIES,
    LE,
    MUL,
    POW,
    App,
    Const,
    Lambda,
    Number,
    Term,
    forall,
    fresh,
)
from proofs.language.constants import FLOOR, PRODUCT, SUM, implies, total
from proofs.language.functions import BINOMIAL, FACTORIAL
from proofs.language.ranges import RANGES
from proofs.language.structure import applied, arguments, exponent_of, head_of, opened, subterms
from proofs.prover.core.lazy_facts import Lemma, Promise, axiom_at, consequence, supposed
from proofs.prover.numeric.floats import is_unknown

ONE = Number(1)
OPERATIONS: dict[Term, Const] = {SUM: ADD, PRODUCT: MUL}
EMPTY: dict[Term, Term] = {SUM: Number(0), PRODUCT: ONE}
_RECURSIONS = {SUM: algebra.sum_recursion, PRODUCT: algebra.product_recursion}
_HEADS = (SUM, PRODUCT, FACTORIAL, BINOMIAL, *RANGES)
_MAX_BITS = 10_000

Linear = Mapping[Term, Fraction]  # The coefficient of each unknown, and under ONE the constant.


def has_sums(terms: Iterable[Term]) -> bool:
    """Whether there is a sum, a product or a factorial, or a statement about all the terms of one."""
    return any(head_of(term) in _HEADS or head_of(term) is FORALL for term in subterms(terms))


def names_a_sum(formula: Term, goal: Term) -> bool:
    """Whether the formula is like S = 1 + … + n, for a real variable S of the goal."""
    if head_of(formula) is not EQ:
        return False
    name, value = arguments(formula)
    return name.sort == REAL and name in goal.free - value.free and has_sums([value]) and is_explicit(value)


@cache
def is_explicit(term: Term) -> bool:
    """Whether every sum in it has a formula for its terms. Of an unknown family, these methods can show nothing."""
    for part in subterms([term]):
        if isinstance(part, Lambda):
            if part.sort.domain != (INT,) or not is_explicit(opened(part)[1]):
                return False
        elif arguments(part) and is_unknown(part) and head_of(part) not in (*_HEADS, FORALL):
            return False
    return True


def folds(terms: Iterable[Term]) -> list[App]:
    return [term for term in subterms(terms) if isinstance(term, App) and term.head in OPERATIONS]


def linear(term: Term) -> Linear:
    found = defaultdict[Term, Fraction](Fraction)
    for part, coefficient in _summands(term, Fraction(1)):
        found[part] += coefficient
    return {part: coefficient for part, coefficient in found.items() if coefficient}


def _summands(term: Term, scale: Fraction) -> Iterator[tuple[Term, Fraction]]:
    head, args = head_of(term), arguments(term)
    values = [constant(arg) for arg in args] if head in (MUL, POW) else []
    if isinstance(term, Number):
        yield ONE, scale * term.value
    elif head is ADD or (head is FLOOR and args[0].sort == INT):
        yield from (pair for arg in args for pair in _summands(arg, scale))
    elif head is MUL and values[0] is not None:
        yield from _summands(args[1], scale * values[0])
    elif head is MUL and values[1] is not None:
        yield from _summands(args[0], scale * values[1])
    elif head is POW and values[0] is not None and values[0].numerator.bit_length() * exponent_of(term) < _MAX_BITS:
        yield ONE, scale * values[0] ** exponent_of(term)
    else:
        yield term, scale


def constant(term: Term) -> Fraction | None:
    form = linear(term)
    return form.get(ONE, Fraction(0)) if form.keys() <= {ONE} else None


def tidied(term: Term) -> Term:
    """A count with its like terms collected, and the constant last."""
    parts = sorted(linear(term).items(), key=lambda pair: pair[0] is ONE)
    return total([Number(c) if part is ONE else part if c == 1 else c * part for part, c in parts])


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """With other terms in the place of some, outside lambdas."""
    if term in values or not isinstance(term, App):
        return values.get(term, term)
    return term.head(*(replaced(arg, values) for arg in term.args))


def _recursion(i: Term, *rest: Term, fold: Const) -> list[Promise]:
    return [axiom_at(_RECURSIONS[fold], i, rest[-1])]


no_terms = Lemma(lambda i, terms, *, fold: implies(LE(i, 0), EQ(fold(i, terms), EMPTY[fold])), _recursion)
one_more = Lemma(
    lambda i, j, x, terms, *, fold: implies(
        AND(LE(1, i), EQ(j + 1, i)), EQ(fold(j, terms), x), EQ(fold(i, terms), OPERATIONS[fold](x, terms(i)))
    ),
    _recursion,
)
_same_integer = Lemma(lambda i, j, of_integer: implies(EQ(i, j), of_integer(j), of_integer(i)))
_same_real = Lemma(lambda x, y, of_real: implies(EQ(x, y), of_real(y), of_real(x)))


def by_equal(predicate: Term, equation: Promise) -> Promise:
    """P(b) → P(a), from a = b."""
    law = _same_integer if predicate.sort.domain == (INT,) else _same_real
    return law(*arguments(equation.claim), predicate).given(equation)


def rewritten(goal: Term, equation: Promise) -> Promise:
    """That the goal follows from itself with the equation's right side in the place of its left."""
    old, new = arguments(equation.claim)
    hole = fresh(INT if old.sort == new.sort == INT else REAL)
    return by_equal(Lambda(hole, replaced(goal, {old: hole})), equation)


def last_split_off(fold: App, count: Term) -> Promise:
    """A fold of `count` ≥ 1 terms, through that of one fewer."""
    terms, fewer = fold.args[1], count + -1
    step = one_more(count, fewer, fold.head(fewer, terms), terms, fold=fold.head)
    claim = IMPLIES(LE(1, count), arguments(arguments(step.claim)[1])[1])
    return consequence(claim, step)


def _steps(low: Term, high: Term, holds: Callable[[Term], Term]) -> Term:
    k = fresh(INT)
    return forall([k], implies(AND(LE(low + 1, k), LE(k, high)), holds(k + -1), holds(k)))


def _from_the_axiom(i: Term, j: Term, holds: Callable[[Term], Term]) -> list[Promise]:
    k, steps = fresh(INT), supposed(_steps(i, j, holds))
    shifted = Lambda(k, IMPLIES(AND(LE(0, k), LE(i + k, j)), holds(i + k)))
    first = supposed(holds(i))
    step = consequence(IMPLIES(IMPLIES(LE(1, k), shifted(k + -1)), shifted(k)), first, steps.at(i + k))
    everywhere = axiom_at(algebra.induction, shifted).given(step.for_all(k))
    return [everywhere.at(j - i).discharging(steps.claim).discharging(first.claim)]


_upwards = Lemma(
    lambda i, j, of_integer: implies(LE(i, j), of_integer(i), _steps(i, j, of_integer), of_integer(j)), _from_the_axiom
)


class Induction:
    """From `low` up to `high`. The step shows the claim at `index`, and may use `within`."""

    def __init__(self, low: Term, high: Term) -> None:
        self.low, self.high, self.index = low, high, fresh(INT, "k")
        self.within = supposed(AND(LE(low + 1, self.index), LE(self.index, high)))

    def concluded(self, predicate: Term, ordered: Promise, base: Promise, step: Promise) -> Promise:
        """P(high), from low ≤ high, P(low), and P(index − 1) → P(index)."""
        steps = step.discharging(self.within.claim).for_all(self.index)
        return _upwards(self.low, self.high, predicate).given(ordered, base, steps)

    def step(self, predicate: Term) -> Term:
        return IMPLIES(applied(predicate, self.index + -1), applied(predicate, self.index))
