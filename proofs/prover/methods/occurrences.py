"""The functions' values that occur in a problem, and the exponents at which lemmas about exp might apply."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from proofs.kernel.terms import ADD, MUL, POW, Number, Term
from proofs.language.constants import EXP, FLOOR, LOG
from proofs.language.structure import arguments, head_of, is_comparison, is_connective, subterms, unfolded
from proofs.prover.algebra.context import Context
from proofs.prover.algebra.polynomials import constant, leading
from proofs.prover.core.function_facts import facts_of, unfolds


def generators(formulas: Iterable[Term]) -> list[Term]:
    """The unknowns of the polynomials in normal formulas."""
    return [term for term in subterms(formulas, _is_leaf) if _is_leaf(term) and not isinstance(term, Number)]


def _is_leaf(term: Term) -> bool:
    return not (head_of(term) in (ADD, MUL, POW) or is_comparison(term) or is_connective(term))


def exponents(context: Context, written: Sequence[Term], normal: Sequence[Term], present: Sequence[Term]) -> list[Term]:
    """Each a, up to sign, with exp(a) in the problem as written or in its normal form. y counts as exp(log y)."""
    written = subterms(written)
    while (more := subterms([*written, *map(unfolded, filter(unfolds, written))])) != written:
        written = more
    # What is rounded inside an exponent comes to light with the first lemma about that exponent.
    used = [*present, *subterms(term for term in subterms(present) if head_of(term) is FLOOR)]
    single = (_exponent(context, term, used) for term in (*written, *present))
    found: dict[Term, Term] = {}
    for exponent in (*filter(None, single), *_sums_of_logarithms(context, normal, present)):
        top, bottom = context.quotient(exponent)
        if top:
            found.setdefault(context.term(top if leading(top) > 0 else -top, bottom), exponent)
    return list(found.values())


def _exponent(context: Context, term: Term, present: Sequence[Term]) -> Term | None:
    if head_of(term) not in (EXP, LOG) and not facts_of(term).implicit:
        return None
    reached = subterms([context.simplified(term)])
    is_used = any(part in present and context.is_transcendental(part) for part in reached)
    is_defined = all(head_of(part) is not LOG or part in context.pairs for part in reached)
    return context.simplified(arguments(term)[0] if head_of(term) is EXP else term) if is_used and is_defined else None


def _sums_of_logarithms(context: Context, normal: Sequence[Term], present: Sequence[Term]) -> Iterator[Term]:
    """Logarithms with proportional coefficients as one, and each comparison that is worth exponentiating."""
    ring = context.ring
    has_exponentials = any(head_of(term) is EXP and context.is_transcendental(term) for term in present)
    for comparison in filter(is_comparison, subterms(normal)):
        polynomial, groups = ring.polynomial(arguments(comparison)[1]), defaultdict(list)
        for unknown in ring.unknowns(polynomial):
            if head_of(unknown) is LOG and unknown in context.pairs:
                slope = ring.coefficients(polynomial, unknown)[-1]
                groups[ring.term(slope * constant(1 / leading(slope)))].append((leading(slope), unknown))
        for shape, group in groups.items():
            unit = min(abs(scale) for scale, _ in group)
            if len(group) > 1:
                yield ring.term(sum((constant(scale / unit) * ring.unknown(u) for scale, u in group), constant(0)))
            if shape is Number(1) and has_exponentials:
                whole = ring.term(polynomial * constant(1 / unit))
                needed = filter(context.is_transcendental, generators([context.simplified(EXP(whole))]))
                if set(needed).issubset(present):
                    yield whole
