"""What follows for a sum or a product from something that holds for each of its terms."""

from collections.abc import Callable

from proofs.kernel.sorts import INT
from proofs.kernel.terms import EQ, LE, LT, App, Const, Lambda, Number, Term, fresh
from proofs.language.constants import EXP, LOG, PRODUCT, SUM, implies
from proofs.language.structure import applied, arguments
from proofs.prover.core import elementary
from proofs.prover.core.lazy_facts import Lemma, Promise, consequence
from proofs.prover.sums.expansion import written_out
from proofs.prover.sums.folds import OPERATIONS, Induction, folds, last_split_off
from proofs.prover.sums.scope import Scope

_ZERO = Number(0)

_keeps_sign = Lemma(
    lambda x, y, z, *, order, operation: implies(EQ(z, operation(x, y)), order(0, y), order(0, x), order(0, z))
)
_keeps_logarithm = Lemma(
    lambda x, y, z, u, v: implies(EQ(z, x * y), EQ(v, u + LOG(y)), LT(0, y), EQ(x, EXP(u)), EQ(z, EXP(v))),
    lambda x, y, z, u, v: [elementary.exp_product(u, LOG(y), v), elementary.exp_of_log(y)],
)


def peeled(fold: App, induction: Induction) -> Promise:
    """The fold up to the induction's index, through the one before."""
    is_counted = consequence(LE(1, induction.index), induction.within)
    return last_split_off(fold, induction.index).given(is_counted)


def signs(goal: Term, scope: Scope) -> list[Promise]:
    """That each product is positive, or at least not negative, and so each sum, if their terms are."""
    found = []
    for fold in folds([goal]):
        orders = (LT, LE) if fold.head is PRODUCT else (LE,)
        found += [next(filter(None, (_sign(fold, order, scope) for order in orders)), None)]
    return [sign for sign in found if sign]


def _sign(fold: App, order: Const, scope: Scope) -> Promise | None:
    def step(each: Promise, last: Callable[[App], Promise]) -> Promise:
        whole, parts = arguments(last(fold).claim)
        law = _keeps_sign(*arguments(parts), whole, order=order, operation=OPERATIONS[fold.head])
        return law.given(last(fold), each)

    i = fresh(INT)
    claim = Lambda(i, order(0, fold.head(i, fold.args[1])))
    return _throughout(fold, claim, order, step, [written_out(fold, 0)], scope)


def as_exponential(product: App, scope: Scope) -> Promise | None:
    """That a product of positive factors is the exponential of the sum of their logarithms."""
    (count, terms), i = product.args, fresh(INT)
    logarithms = App(SUM, (count, Lambda(i, LOG(applied(terms, i)))))

    def step(each: Promise, last: Callable[[App], Promise]) -> Promise:
        (z, parts), (v, summands) = arguments(last(product).claim), arguments(last(logarithms).claim)
        law = _keeps_logarithm(*arguments(parts), z, arguments(summands)[0], v)
        return law.given(last(product), last(logarithms), each)

    claim = Lambda(i, EQ(PRODUCT(i, terms), EXP(SUM(i, logarithms.args[1]))))
    empty = [written_out(product, 0), written_out(logarithms, 0), elementary.exp_zero()]
    return _throughout(product, claim, LT, step, empty, scope)


def _throughout(
    fold: App,
    claim: Lambda,
    order: Const,
    step: Callable[[Promise, Callable[[App], Promise]], Promise],
    empty: list[Promise],
    scope: Scope,
) -> Promise | None:
    """A claim about the fold, by induction, if each of its terms has this sign. `empty` gives the claim at 0."""
    induction = Induction(_ZERO, fold.args[0])
    inside, sign = scope.assuming(induction.within), order(0, applied(fold.args[1], induction.index))
    if not inside.is_plausible(sign):
        return None
    if not ((ordered := scope.evident(LE(0, fold.args[0]))) and (each := inside.prove(sign))):
        return None
    stepped = step(each, lambda other: peeled(other, induction))
    return induction.concluded(claim, ordered, consequence(claim(_ZERO), *empty), stepped)
