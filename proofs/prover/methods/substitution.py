"""Changes of variable."""

from collections.abc import Iterator
from fractions import Fraction

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import AND, EQ, LE, LT, Number, Term, Var, fresh, substitute
from proofs.language.constants import INV, SQRT, conjunction
from proofs.language.structure import arguments, head_of, is_comparison, subterms, variables
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import factored, power
from proofs.prover.algebra.solving import degree_in, isolated
from proofs.prover.core import laws
from proofs.prover.core.function_facts import facts_of
from proofs.prover.core.lazy_facts import Promise, supposed
from proofs.prover.methods.anchors import balances, zeros
from proofs.prover.methods.monotonicity import Prove
from proofs.prover.numeric.floats import is_unknown, unknowns

MAX_PRODUCTS, PRODUCT_WORK = 2, 3


def by_solving(context: Context, goal: Term, prove: Prove) -> Promise | None:
    """Solve an equation for a variable. Until then no sampled point meets it, and nothing steers the search."""
    for raw, known in context.known():
        if head_of(raw) is not EQ or not is_comparison(raw):
            continue
        for x in sorted(variables([known.claim]), key=lambda x: x.sort == INT):
            for value in zeros(context, arguments(known.claim)[1], x):
                if equation := context.holds(EQ(x, value)):
                    divisors = [arguments(term)[0] for term in subterms([value]) if head_of(term) is INV]
                    signs = [context.holds(LT(0, sign * divisor)) for divisor in divisors for sign in (1, -1)]
                    others = [other for other in context.hypotheses if other.claim is not raw]
                    return prove(goal, [*others, *filter(None, signs), equation])
    return None


def by_inverse(context: Context, goal: Term, prove: Prove) -> Promise | None:
    """Take a root, or W, as the variable. Unlike the root, its inverse is smooth at 0."""
    normal = context.reduced(goal)
    if not any(map(context.is_transcendental, parts := subterms([laws.right(normal)]))):
        return None
    for term in parts:
        if term in context.roots:
            degree, equation = context.roots[term]
            inner, s = laws.right(equation), fresh(REAL, "s")
            condition = AND(LE(0, s), EQ(power(s, degree), inner))
        elif implicit := facts_of(term).implicit:
            inner, s = arguments(term)[0], fresh(REAL, "w")
            condition = AND(implicit(inner, s), EQ(term, s))
        else:
            continue
        if any(map(is_unknown, isolated(inner))):
            proof = _standing_for(context, term, s, condition, laws.right(normal), prove)
            return proof and laws.backwards(normal, proof)
    return None


def by_product(context: Context, goal: Term, prove: Prove) -> Promise | None:
    """Take a product under a function as the variable, if the goal then turns on it alone."""
    for x, scale in list(dict.fromkeys(_scalings(context, goal)))[:MAX_PRODUCTS]:
        context.budget.spend(PRODUCT_WORK)
        s = fresh(REAL, "s")
        condition = EQ(x, s * INV(scale))
        scaled = context.other([*context.hypotheses, supposed(condition)], goal)
        left, right = arguments(goal)
        top = scaled.quotient(laws.right(scaled.simplest(right - left))).top
        sums = [scaled.ring.term(factor) for factor, _ in (factored(top)[1] if top else ()) if len(factor) > 1]
        if unknowns(sums) == [s]:
            return _standing_for(context, x * scale, s, condition, goal, prove)
    return None


def _scalings(context: Context, goal: Term) -> Iterator[tuple[Var, Term]]:
    """Each x and positive c for which the argument of some function is ±(c·x)^k."""
    for inner in (arguments(term)[0] for term in subterms([goal]) if facts_of(term).image):
        for x in sorted(variables([inner]), key=lambda x: x.sort == INT) if len(inner.free) > 1 else ():
            if x in context.solved or (k := degree_in(inner, x)) not in (1, -1, 2, -2):
                continue
            rest = substitute(inner, {x: Number(1)})
            rest = rest * INV(Number(_numeral(context, rest)))
            if context.holds(LT(0, rest)):
                root = rest if abs(k) == 1 else SQRT(rest)
                yield x, root if k > 0 else INV(root)
                break


def _numeral(context: Context, term: Term) -> Fraction:
    top = context.quotient(term).top
    return factored(top)[0] if top else Fraction(1)


def by_symmetry(context: Context, goal: Term, prove: Prove) -> Promise | None:
    """If a reflection of one variable seems to change nothing, one side of its centre will do."""
    sample, (left, right) = context.sample, arguments(goal)
    for x in (x for x in variables([goal]) if x in sample.given and x.sort == REAL):
        about = [known.claim for known in context.hypotheses if x in known.claim.free]
        for image in (-x, 1 - x, *(2 * centre - x for centre in balances(context, goal, x))):
            gap, condition = right - left, conjunction([LE(image, x), *about])
            mirrored, beyond = substitute(gap, {x: image}), sample.only(sample.holds(LT(x, image)))
            has_both_sides = beyond.is_finite(mirrored).any() and sample.holds(LT(image, x)).any()
            if has_both_sides and not beyond.refutes(AND(substitute(condition, {x: image}), EQ(gap, mirrored))):
                return _mirrored(context, goal, x, image, condition, prove)
    return None


def _mirrored(context: Context, goal: Term, x: Var, image: Term, condition: Term, prove: Prove) -> Promise | None:
    s = fresh(REAL, "s")
    others, half = [known for known in context.hypotheses if x not in known.claim.free], substitute(condition, {x: s})
    if not (proof := prove(substitute(goal, {x: s}), [*others, supposed(half)])):
        return None

    def in_case(case: Promise) -> Promise | None:
        instance = proof.discharging(half).for_all(s).at(arguments(case.claim)[1])
        there = context.other([*context.hypotheses, case], goal)
        met = there.holds(arguments(instance.claim)[0])
        return met and context.other([*there.hypotheses, instance.given(met)], goal).holds(goal)

    return laws.by_cases(laws.either_order(image, x), in_case)


def _standing_for(context: Context, term: Term, s: Var, condition: Term, goal: Term, prove: Prove) -> Promise | None:
    """The goal, from a proof under a condition on s that the term meets."""
    proof = prove(goal, [*(normal for _, normal in context.known()), supposed(condition)])
    instance = proof and proof.discharging(condition).for_all(s).at(term)
    met = instance and context.holds(arguments(instance.claim)[0])
    return instance and met and instance.given(met)
