"""The order in which methods are tried, and those that reduce a goal to easier ones."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from proofs.kernel.sorts import INT
from proofs.kernel.terms import AND, EQ, IF, IMPLIES, LE, LT, NOT, OR, Term
from proofs.language.constants import implies
from proofs.language.structure import arguments, head_of, is_comparison, subterms, variables
from proofs.prover.algebra.context import Context
from proofs.prover.core import laws
from proofs.prover.core.budget import CALCULUS, Budget, Exhausted
from proofs.prover.core.lazy_facts import Lemma, Promise, supposed
from proofs.prover.methods import refinement, rewriting
from proofs.prover.methods.monotonicity import Prove, by_monotonicity
from proofs.prover.methods.peeling import by_peeling
from proofs.prover.methods.rewriting import CHOICES, cases
from proofs.prover.methods.substitution import by_inverse, by_product, by_solving, by_symmetry
from proofs.prover.methods.weakening import by_weakening

MAX_DEPTH, FEW_LEMMAS, MANY_LEMMAS, MAX_FIRST_INTEGER = 7, 4, 14, 100

_denied = Lemma(lambda x, y, *, order: implies((LT if order is LE else LE)(y, x), NOT(order(x, y))))
_antisymmetry = Lemma(lambda x, y: implies(AND(LE(x, y), LE(y, x)), EQ(x, y)))
_unequal = Lemma(lambda x, y: implies(OR(LT(x, y), LT(y, x)), NOT(EQ(x, y))))
_else_second = Lemma(lambda p, q: implies(IMPLIES(NOT(p), q), OR(p, q)))
_else_first = Lemma(lambda p, q: implies(IMPLIES(NOT(q), p), OR(p, q)))
_first_or_later = Lemma(lambda i, j: implies(LE(j, i), OR(EQ(i, j), LE(j + 1, i))))


def search(goal: Term, hypotheses: Sequence[Promise], budget: Budget, depth: int = 0) -> Promise | None:
    if depth > MAX_DEPTH:
        return None
    head, args = head_of(goal), arguments(goal)
    again = partial(search, budget=budget, depth=depth)
    if head is IMPLIES:
        conclusion = again(args[1], [*hypotheses, supposed(args[0])])
        return conclusion and conclusion.discharging(args[0])
    if head is AND:
        first = again(args[0], hypotheses)
        second = first and again(args[1], hypotheses)
        return first and second and laws.both(first, second)
    try:
        budget.spend(1)
        context = FullContext(hypotheses, goal, budget)
        if context.sample.refutes(goal):
            return None
        return next(filter(None, _attempts(context, goal, again, partial(again, depth=depth + 1))), None)
    except Exhausted:
        return None


class FullContext(Context):
    rewrite, follows, search = rewriting.rewrite, refinement.follows, staticmethod(search)


def _attempts(context: Context, goal: Term, again: Prove, deeper: Prove) -> Iterator[Promise | None]:
    normal = context.normal(goal)
    split = _split(context, laws.right(normal))
    yield context.follows(goal, 2 if split else FEW_LEMMAS)
    for step in restatements(goal):
        proof = again(arguments(step.claim)[0], context.hypotheses)
        yield proof and step.given(proof)
    if not context.sample.size:
        yield by_solving(context, goal, deeper)
    if head_of(goal) in (LE, LT):
        yield by_weakening(context, goal, deeper)
    if split:
        yield laws.by_cases(split, lambda case: deeper(goal, [*context.hypotheses, case]))
        return
    open_ = [claim for claim, _ in context.known() if head_of(claim) is OR]
    if either := next((known for known in context.hypotheses if known.claim in open_), None):
        others = [known for known in context.hypotheses if known is not either]
        yield laws.by_cases(either, lambda case: deeper(goal, [*others, case]))
        return
    by_many_lemmas = cache(partial(context.follows, goal, MANY_LEMMAS))
    if head_of(goal) in (LE, LT) and context.budget.level >= CALCULUS:
        yield by_symmetry(context, goal, again)
        yield by_product(context, goal, deeper)
        yield by_peeling(context, goal, again)
        # Taking one root as the variable only complicates another root of the same variable.
        roots = [term.free for term in subterms([laws.right(normal)]) if term in context.roots and term.free]
        methods = (by_inverse, partial(by_monotonicity, cheaper=by_many_lemmas))
        for method in methods[:: 1 if len(set(roots)) == len(roots) else -1]:
            yield method(context, goal, deeper)
    yield by_many_lemmas()
    if context.budget.level >= CALCULUS and (first := _first_integer(context, goal)):
        yield laws.by_cases(first, lambda case: deeper(goal, [*context.hypotheses, case]))


def restatements(goal: Term) -> list[Promise]:
    """Implications that reduce a negation, an equation or a disjunction to inequalities."""
    head, args = head_of(goal), arguments(goal)
    if head is NOT and is_comparison(args[0]):
        relation, sides = head_of(args[0]), arguments(args[0])
        return [_unequal(*sides) if relation is EQ else _denied(*sides, order=relation)]
    if head is EQ and is_comparison(goal):
        return [_antisymmetry(*args)]
    return [_else_second(*args), _else_first(*args)] if head is OR else []


def _split(context: Context, goal: Term) -> Promise | None:
    """The cases of the innermost maximum, minimum or condition that is still open."""
    known = [normal for _, normal in context.known()]
    for term in subterms([goal, *(fact.claim for fact in known)]):
        if head_of(term) in CHOICES and context.simplified(term) is term:
            condition = cases(term)[0][0]
            if head_of(term) is not IF:
                return laws.either_order(*arguments(condition))
            if is_comparison(condition):
                return laws.trichotomy(*arguments(condition))
            return laws.excluded_middle(condition)
    return None


def _first_integer(context: Context, goal: Term) -> Promise | None:
    """An integer variable is at its least value, or above it. A claim may fail for the reals in between."""
    for n in (n for n in variables([goal]) if n.sort == INT and n in context.sample.given):
        least = int(context.sample.value(n).middle.min(initial=MAX_FIRST_INTEGER))
        if abs(least) < MAX_FIRST_INTEGER and (bounded := context.holds(LE(least, n))):
            return _first_or_later(n, least).given(bounded)
    return None
