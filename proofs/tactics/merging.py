"""Writing each side of a comparison as one sum or one expectation, so that they can be compared term by term."""

from collections.abc import Iterable, Iterator, Sequence

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import ADD, EQ, LE, LT, MUL, App, Lambda, Term, Var, fresh, substitute
from proofs.language.constants import EXPECTATION, SUM, total
from proofs.language.structure import applied, arguments, head_of, is_comparison, unfolded
from proofs.prover.numeric.fingerprint import alike
from proofs.tactics.arithmetic_step import is_abbreviation
from proofs.tactics.clauses import Clause
from proofs.tactics.equals import Replacement
from proofs.tactics.splitting import by_dependence, difference, factors, quotient, summands

MAX_KNOWN = 8


def merged(comparison: Term) -> Iterator[tuple[App, App]]:
    """A pair for each range of summation in it, and one for expectation, if it is linear in those."""
    seen: list[App] = []
    for atom in kinds(comparison):
        is_new = not any(_is_like(atom, kind) for kind in seen)
        seen.append(atom)
        if is_new and not all(_is_like(side, atom) for side in arguments(comparison)):
            left, right = (_as_one(side, atom) for side in arguments(comparison))
            if left and right:
                yield left, right


def _is_like(term: Term, kind: App) -> bool:
    return head_of(term) is kind.head and all(map(alike, arguments(term)[:-1], kind.args[:-1]))


def _as_one(side: Term, kind: App) -> App | None:
    *count, function = kind.args
    point, bodies = fresh(function.sort.domain[0], "j"), dict[Var, Term]()

    def marked(term: Term) -> Term:
        if _is_like(term, kind):
            bodies[mark := fresh(REAL)] = applied(arguments(term)[-1], point)
            return mark
        if is_abbreviation(term) and any(_is_like(part, kind) for part in kinds(term)):
            return marked(unfolded(term))
        return term.head(*map(marked, term.args)) if isinstance(term, App) and term.head in (ADD, MUL) else term

    varying, steady = by_dependence(summands(marked(side), bodies), bodies)
    if any(len(by_dependence(factors(summand), bodies)[0]) > 1 for summand in varying):
        return None
    shares = [quotient(summand, count) for summand in steady]
    return App(kind.head, (*count, Lambda(point, substitute(total([*varying, *shares]), bodies))))


def remainders(goal: Term, known: Sequence[Term]) -> list[Term]:
    """What is left to show of a comparison once one known comparison, or the last two, are taken off its sides.

    The shortest come first, since in them something has cancelled.
    """
    useful = [step for step in dict.fromkeys(known) if is_comparison(step) and kinds(step)][-MAX_KNOWN:]
    steps = [arguments(step) for step in useful if head_of(goal) is LE or head_of(step) is EQ]
    choices = [[step] for step in steps] + [[arguments(step)[::-1]] for step in useful if head_of(step) is EQ]
    left, right = arguments(goal)
    found = [
        LE(difference(left, [low for low, _ in taken]), difference(right, [high for _, high in taken]))
        for taken in [*reversed(choices), *[steps[-2:]] * (len(steps) > 1)]
    ]
    return sorted(found, key=lambda rest: len(kinds(rest)))


def kinds(term: Term) -> list[App]:
    """The sums and expectations that a comparison adds or multiplies."""
    if is_abbreviation(term):
        return kinds(unfolded(term))
    if head_of(term) in (LE, LT, EQ, ADD, MUL):
        return [kind for arg in arguments(term) for kind in kinds(arg)]
    return [term] if isinstance(term, App) and term.head in (SUM, EXPECTATION) else []


def bounding_sums(whole: App, known: Iterable[Clause]) -> Iterator[tuple[Term, tuple[App, App]]]:
    """Where a clause compares each term of a sum with something: that comparison, and the two sums in its order."""
    count, function = whole.args
    point = fresh(INT, "j")
    for clause in known:
        if clause.holes and head_of(clause.conclusion) in (LE, EQ) and is_comparison(clause.conclusion):
            for side in (0, 1):
                own, other = arguments(clause.conclusion)[:: 1 - 2 * side]
                if arguments(own) and (term := Replacement(clause, own, other).at(applied(function, point))):
                    bound = App(SUM, (count, Lambda(point, term)))
                    yield clause.conclusion, (bound, whole) if side else (whole, bound)
