"""Putting a bound in place of each floor and ceiling, or one operand in place of a maximum or a minimum."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product, tee

from proofs.kernel.sorts import INT
from proofs.kernel.terms import ADD, AND, IF, IMPLIES, LE, LT, MAX, MIN, MUL, POW, App, Number, Symbol, Term
from proofs.language.constants import CEILING, EXP, FLOOR, INV, LOG, PHI, POWER, SQRT, implies
from proofs.language.structure import arguments, exponent_of, head_of, subterms, variables
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.solving import degree_in
from proofs.prover.calculus.textbook_bounds import found
from proofs.prover.core.budget import ELEMENTARY
from proofs.prover.core.elementary import HALF
from proofs.prover.core.lazy_facts import Lemma, Promise, supposed
from proofs.prover.methods.monotonicity import Prove
from proofs.prover.numeric.floats import Sample, is_unknown

MAX_WEAKENINGS, FEW_LEMMAS, PART_WORK = 400, 4, 120

Easy = Callable[[Term], Promise | None]

tighter = Lemma(lambda u, v, x, y, *, order: implies(LE(v - u, y - x), order(u, v), order(x, y)))
_between = Lemma(lambda x, y, z: implies(LE(x, y), LE(y, z), LE(x, z)))
_reflexive = Lemma(lambda x: LE(x, x))


def _law(statement: Callable[..., Term]) -> Lemma:
    """The search that uses it is passed in, and proves it."""
    return Lemma(statement, lambda *values, search, **rest: [found(search, statement(*values, **rest), ELEMENTARY)])


def _monotone(head: Symbol, place: int, premises: Callable[[Term, Term, Term], list[Term]]) -> Lemma:
    """That f(x, c) ≤ f(y, c), with x and y at some place among the arguments. The first premise orders x and y."""

    def statement(x: Term, y: Term, c: Term, *, count: int, **_: object) -> Term:
        others = [Number(count) if head is POW else c] * (len(head.sort.domain) - 1)
        return implies(*premises(x, y, c), LE(*(head(*others[:place], z, *others[place:]) for z in (x, y))))

    return _law(statement)


# By head and place.
_WAYS: dict[tuple[Symbol, int], list[Callable[[Term, Term, Term], list[Term]]]] = {
    **{(head, 0): [lambda x, y, c: [LE(x, y)]] for head in (ADD, MAX, MIN, EXP, PHI, FLOOR, CEILING)},
    **{(head, 1): [lambda x, y, c: [LE(x, y)]] for head in (ADD, MAX, MIN)},
    **{(MUL, i): [lambda x, y, c: [LE(x, y), LE(0, c)], lambda x, y, c: [LE(y, x), LE(c, 0)]] for i in (0, 1)},
    **{(head, 0): [lambda x, y, c: [LE(x, y), LE(0, x)]] for head in (SQRT, POW)},
    (LOG, 0): [lambda x, y, c: [LE(x, y), LT(0, x)]],
    (INV, 0): [lambda x, y, c: [LE(y, x), LT(0, y)]],
    (POWER, 0): [lambda x, y, c: [LE(x, y), LT(0, x), LE(0, c)], lambda x, y, c: [LE(y, x), LT(0, y), LE(c, 0)]],
    (POWER, 1): [lambda x, y, c: [LE(x, y), LE(1, c)], lambda x, y, c: [LE(y, x), LT(0, c), LE(c, 1)]],
}
_MONOTONE = {key: tuple(_monotone(*key, way) for way in ways) for key, ways in _WAYS.items()}
_DOUBLING = (
    _law(lambda x, **_: implies(LE(1, x), LE(HALF * x, FLOOR(x)))),
    _law(lambda x, **_: implies(LE(HALF, x), LE(CEILING(x), 2 * x))),
)


def by_weakening(context: Context, goal: Term, prove: Prove) -> Promise | None:
    """The first weakening that seems to hold. One that follows part by part is preferred."""

    def seemingly(claim: Term) -> Promise | None:
        return None if context.sample.refutes(claim) else supposed(claim)

    def briefly(claim: Term) -> Promise | None:
        with context.budget.at_most(PART_WORK):
            return context.holds(claim) or prove(claim, context.hypotheses)

    def gains(step: Promise) -> bool:
        less, more = arguments(arguments(step.claim)[0])
        return bool(context.quotient(more - less).top)

    steps, others = tee(_steps(context.sample, goal))
    in_parts = next((s for s in steps if _by_parts(context, seemingly, arguments(s.claim)[0]) and gains(s)), None)
    if not (step := in_parts or next(filter(gains, others), None)):
        return None
    return _met(
        step,
        lambda claim: (in_parts and _by_parts(context, briefly, claim)) or context.follows(claim, FEW_LEMMAS),
        lambda claim: prove(claim, context.hypotheses),
    )


def _steps(sample: Sample, goal: Term) -> Iterator[Promise]:
    """Implications that lead to the goal from the weakenings that the sample allows, the smoothest first."""
    for other in sorted(islice(weakened(goal, sample), MAX_WEAKENINGS if sample.size else 0), key=_roughness):
        step = tighter(*arguments(other), *arguments(goal), order=head_of(goal))
        is_tighter, rest = arguments(step.claim)
        if other is not goal and not sample.refutes(AND(arguments(rest)[0], is_tighter)):
            yield step


def _roughness(term: Term) -> int:
    return sum(head_of(part) in (FLOOR, CEILING, MAX, MIN) for part in subterms([term]))


def weakened(term: Term, sample: Sample | None = None) -> Iterator[Term]:
    """Every way to replace some of them, the simplest results first."""
    if not isinstance(term, App) or is_unknown(term) or term.head is IF:
        yield term
        return
    for args in product(*(islice(weakened(arg, sample), MAX_WEAKENINGS) for arg in term.args)):
        yield from _bounds(whole := term.head(*args), sample)
        yield whole


def _bounds(term: Term, sample: Sample | None) -> list[Term]:
    """A factor of 2 keeps a product a product, so it comes before a step of 1. A share of n rounds to at most n."""
    head, args = head_of(term), arguments(term)
    if head not in (FLOOR, CEILING):
        return list(args) if head in (MAX, MIN) else []
    [x] = args
    least, scaled, shifted = (HALF, 2 * x, x + 1) if head is CEILING else (1, HALF * x, x + -1)
    if not sample:
        return [x, shifted]
    integers = [n for n in variables([x]) if head is CEILING and n.sort == INT and degree_in(x, n) == 1]
    wholes = [n for n in integers if not sample.refutes(LE(x, n))]
    return [x, *[scaled] * (not sample.refutes(LE(least, x))), shifted, *wholes]


def _by_parts(context: Context, easy: Easy, claim: Term) -> Promise | None:
    """An order between a term and its weakening, from the bounds put in and the monotonicity of all around them."""
    sample, (low, high) = context.sample, arguments(claim)
    if low is high:
        return _reflexive(low)
    if sample.refutes(claim):
        return None
    parts = partial(_by_parts, context, easy)
    for term, other in ((low, high), (high, low)):
        for bound in _bounds(term, sample):
            if bound is other:
                steps = (law(arguments(term)[0], search=context.search) for law in _DOUBLING)
                step = next((step for step in steps if arguments(step.claim)[1] is claim), None)
                return _met(step, easy) if step else easy(claim)
            if head_of(bound) is head_of(other) and (proof := _met(_between(low, bound, high), parts, parts)):
                return proof
    if not isinstance(low, App) or low.head is not head_of(high):
        return None
    head, old, new = low.head, low.args, arguments(high)
    if old[0] is not new[0] and old[1:] != new[1:]:
        return _met(_between(low, head(new[0], *old[1:]), high), parts, parts)
    place = int(old[0] is new[0])
    for law in _MONOTONE.get((head, place), ()):
        count = exponent_of(low) if head is POW else 0
        step = law(old[place], new[place], old[place - 1], count=count, search=context.search)
        if proof := _met(step, parts, easy, easy):
            return proof
    return None


def _met(step: Promise, *methods: Easy) -> Promise | None:
    """The conclusion of an implication, with a method for each premise in turn."""
    for method in methods:
        if head_of(step.claim) is not IMPLIES:
            break
        if not (premise := method(arguments(step.claim)[0])):
            return None
        step = step.given(premise)
    return step
