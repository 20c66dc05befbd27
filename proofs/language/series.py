"""When a claim about series is the same as that claim about all their partial sums. The logic has no limits.

If no term is negative, the partial sums rise to the series' value, which may be infinite. So does a side that only
adds series and scales them by positive factors. It is then at most a bound exactly if it always is on the way there.
"""

from proofs.kernel.sorts import INT
from proofs.kernel.terms import ADD, AND, IMPLIES, LE, LT, MUL, Number, Term, forall, fresh
from proofs.language.constants import conjunction
from proofs.language.domains import guards
from proofs.language.ranges import INFINITY, SUM_BETWEEN, rounded
from proofs.language.structure import applied, arguments, head_of, operands


class _Misplaced(Exception):
    pass


def provisos(formula: Term) -> list[Term] | None:
    """What must hold for the partial sums to speak for the series, or None if they cannot."""
    found = []
    try:
        for link in (link for link in operands(formula, AND) if INFINITY in link.free):
            if head_of(link) is not LE or INFINITY in arguments(link)[1].free:
                return None
            found += _rising(arguments(link)[0])
    except _Misplaced:
        return None
    return found


def _rising(term: Term) -> list[Term]:
    head, args = head_of(term), arguments(term)
    fixed = [arg for arg in args if INFINITY not in arg.free]
    if INFINITY not in term.free:
        return []
    if head is ADD:
        return [proviso for arg in args for proviso in _rising(arg)]
    if head is MUL and fixed and not _is_negative(fixed[0]):
        return [LT(0, fixed[0]), *_rising(args[args[0] is fixed[0]])]
    if head is not SUM_BETWEEN or INFINITY in args[0].free or (INFINITY in args[1].free and args[1] is not INFINITY):
        raise _Misplaced
    index = fresh(INT, "t")
    body, within = applied(args[2], index), [LE(rounded(args[0]), index)]
    if args[1] is INFINITY:
        own = [*(guard.condition for guard in guards(body)), LE(0, body)]
    else:
        own, within = [], [*within, LE(index, rounded(args[1]))]
    return [forall([index], IMPLIES(conjunction(within), proviso)) for proviso in (*_rising(body), *own)]


def _is_negative(factor: Term) -> bool:
    return isinstance(factor, Number) and factor.value <= 0
