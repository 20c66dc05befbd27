"""Putting a bound in place of each floor and ceiling, or one operand in place of a maximum or a minimum."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product, tee

from proofs.kernel.sorts import INT
from proofs.kernel.terms import ADD, AND, IF, LE, LT, MAX, MIN, MUL, POW, App, Const, Term
from proofs.language.constants import CEILING, EXP, FLOOR, INV, LOG, PHI, POWER, SQRT, implies
from proofs.language.structure import arguments, head_of, subterms, variables
from proofs.prover.algebra.context import Context, Search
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

# What is enough for f(x, c) ≤ f(y, c), by the head and the position of x: conditions, and whether f rises.
_MONOTONE: dict[tuple[Term | None, int], Callable[[Term, Term, Term], list[tuple[list[Term], bool]]]] = {
    **dict.fromkeys(product((ADD, MAX, MIN, EXP, PHI, FLOOR, CEILING), (0, 1)), lambda x, y, c: [([], True)]),
    **dict.fromkeys([(MUL, 0), (MUL, 1)], lambda x, y, c: [([LE(0, c)], True), ([LE(c, 0)], False)]),
    **dict.fromkeys([(SQRT, 0), (POW, 0)], lambda x, y, c: [([LE(0, x)], True)]),
    (LOG, 0): lambda x, y, c: [([LT(0, x)], True)],
    (INV, 0): lambda x, y, c: [([LT(0, y)], False)],
    (POWER, 0): lambda x, y, c: [([LT(0, x), LE(0, c)], True), ([LT(0, y), LE(c, 0)], False)],
    (POWER, 1): lambda x, y, c: [([LE(1, c)], True), ([LT(0, c), LE(c, 1)], False)],
}


def _monotonicity(x: Term, y: Term, c: Term, *, head: Const, place: int, way: int, power: Term | None) -> Term:
    conditions, rises = _MONOTONE[head, place](x, y, c)[way]
    others = [power or c] * (len(head.sort.domain) - 1)
    ends = (head(*others[:place], z, *others[place:]) for z in (x, y))
    return implies(LE(x, y) if rises else LE(y, x), *conditions, LE(*ends))


def _searched(statement: Callable[..., Term], *values: Term, search: Search, **choice: object) -> list[Promise]:
    return [found(search, statement(*values, **choice), ELEMENTARY)]


def _doubling(x: Term, *, head: Const) -> Term:
    return implies(LE(1, x), LE(HALF * x, FLOOR(x))) if head is FLOOR else implies(LE(HALF, x), LE(CEILING(x), 2 * x))


_monotone = Lemma(
    lambda x, y, c, *, search, **choice: _monotonicity(x, y, c, **choice), partial(_searched, _monotonicity)
)
_doubled = Lemma(lambda x, *, head, search: _doubling(x, head=head), partial(_searched, _doubling))


def by_weakening(context: Context, goal: Term, prove: Prove) -> Promise | None:
    """The first weakening that seems to hold. One that follows part by part is preferred."""

    def seemingly(claim: Term) -> Promise | None:
        return None if context.sample.refutes(claim) else supposed(claim)

    def briefly(claim: Term) -> Promise | None:
        with context.budget.at_most(PART_WORK):
            return context.holds(claim) or prove(claim, context.hypotheses)

    steps, others = tee(_steps(context, goal))
    in_parts = next((step for step in steps if _by_parts(context, seemingly, arguments(step.claim)[0])), None)
    if not (step := in_parts or next(others, None)):
        return None
    return _met(
        step,
        lambda claim: (in_parts and _by_parts(context, briefly, claim)) or context.follows(claim, FEW_LEMMAS),
        lambda claim: prove(claim, context.hypotheses),
    )


def _steps(context: Context, goal: Term) -> Iterator[Promise]:
    """Implications that lead to the goal from the weakenings that the sample allows, the smoothest first."""
    sample = context.sample
    for other in sorted(islice(weakened(goal, sample), MAX_WEAKENINGS if sample.size else 0), key=_roughness):
        step = tighter(*arguments(other), *arguments(goal), order=head_of(goal))
        is_tighter, rest = arguments(step.claim)
        gain = arguments(is_tighter)[1] - arguments(is_tighter)[0]
        if other is not goal and not sample.refutes(AND(arguments(rest)[0], is_tighter)) and context.quotient(gain).top:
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
                step = _doubled(arguments(term)[0], head=head_of(term), search=context.search)
                return _met(step, easy) if arguments(step.claim)[1] is claim else easy(claim)
            if head_of(bound) is head_of(other) and (proof := _met(_between(low, bound, high), parts, parts)):
                return proof
    if not isinstance(low, App) or low.head is not head_of(high):
        return None
    head, old, new = low.head, low.args, arguments(high)
    if old[0] is not new[0] and old[1:] != new[1:]:
        return _met(_between(low, head(new[0], *old[1:]), high), parts, parts)
    place = int(old[0] is new[0])
    values, power = (old[place], new[place], old[place - 1]), old[1] if head is POW else None
    for way, (conditions, _) in enumerate(_MONOTONE[head, place](*values) if (head, place) in _MONOTONE else ()):
        step = _monotone(*values, head=head, place=place, way=way, power=power, search=context.search)
        if not any(map(sample.refutes, conditions)) and (proof := _met(step, parts, *[easy] * len(conditions))):
            return proof
    return None


def _met(step: Promise, *methods: Easy) -> Promise | None:
    """The conclusion of an implication, with a method for each premise."""
    for method in methods:
        if not (premise := method(arguments(step.claim)[0])):
            return None
        step = step.given(premise)
    return step
