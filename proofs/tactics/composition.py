"""Conditions such as Known(Y, t), which pass from two random variables to any function of them.

A lemma says so by concluding the condition for h(X, Y). To use it, a term is read as its outermost operation on at most
two random parts. An event counts as its indicator.
"""

from functools import cache

from proofs.kernel.rules import Fact, generalise
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL
from proofs.kernel.terms import EQ, IF, App, Lambda, Number, Term, Var, abstract, fresh, unused
from proofs.language.constants import FLOOR
from proofs.language.structure import applied, arguments, head_of, is_transparent, opened, unfolded
from proofs.tactics.arithmetic_step import settle
from proofs.tactics.clauses import Clause
from proofs.tactics.matching import Matcher, Values

Split = tuple[Term, list[Term]]  # An expression in the two operands, and what they stand for.
_OPERANDS = [fresh(REAL), fresh(REAL)]


def composition(clause: Clause, goal: Term) -> Values | None:
    """The values at which such a lemma gives the goal, but for how its term is written. None for any other clause."""
    if not (shape := _shape(clause)):
        return None
    position, (function, *holes) = shape
    pairs = [*zip(arguments(clause.conclusion), arguments(goal), strict=True)]
    _, whole = pairs.pop(position)
    outcome = unused(OUTCOME, whole.free)
    values = next(Matcher(frozenset(clause.holes)).match_all(pairs, {}), None)
    if values is None or not (split := _split(applied(whole, outcome), outcome)):
        return None
    operation, parts = split
    values |= {hole: Lambda(outcome, part) for hole, part in zip(holes, (parts[0], parts[-1]), strict=True)}
    values |= {function: abstract(_OPERANDS, operation)}
    return values if len(values) == len(clause.holes) else None


def recomposed(goal: Term, fact: Fact) -> Fact | None:
    """The goal, from what the lemma gave."""
    outcome, equations = unused(OUTCOME, goal.free), []
    for wanted, found in zip(arguments(goal), arguments(fact.claim), strict=False):
        if wanted is not found and wanted.sort.domain == (OUTCOME,):
            equations.append(settle(EQ(applied(wanted, outcome), applied(found, outcome)), []))
    return settle(goal, [fact, *(generalise(outcome, equation) for equation in equations if equation)])


@cache
def _shape(clause: Clause) -> tuple[int, list[Var]] | None:
    """Where h(X, Y) stands in the conclusion, and the holes h, X and Y."""
    for position, argument in enumerate(arguments(clause.conclusion)):
        if argument.sort == REAL.of(OUTCOME):
            _, body = opened(argument)
            holes = [hole for term in (body, *arguments(body)) for hole in clause.holes if head_of(term) is hole]
            if [hole.sort for hole in holes] == [REAL.of(REAL, REAL), argument.sort, argument.sort]:
                return position, holes
    return None


def _split(term: Term, outcome: Var) -> Split | None:
    if not isinstance(term, App) or outcome not in term.free:
        return None
    if term.head is IF and term.args[1:] == (Number(1), Number(0)):
        inner = _operation(term.args[0], outcome)
        if inner:
            return IF(inner[0], 1, 0), inner[1]
        return (_OPERANDS[0], [IF(unfolded(term.args[0]), 1, 0)]) if is_transparent(term.args[0]) else None
    if term.head is IF and all(outcome in arg.free for arg in term.args):
        event, first, second = term.args
        return _OPERANDS[0] + _OPERANDS[1], [IF(event, first, 0), IF(event, 0, second)]
    return _operation(term, outcome) or ((_OPERANDS[0], [unfolded(term)]) if is_transparent(term) else None)


def _operation(term: Term, outcome: Var) -> Split | None:
    """The head of a term on the operands, if it depends on chance only through one or two numbers or events."""
    parts = list(dict.fromkeys(arg for arg in arguments(term) if outcome in arg.free))
    if not isinstance(term, App) or len(parts) > 2 or any(p.sort not in (REAL, INT, BOOL) for p in parts):
        return None
    operands = dict(zip(parts, _OPERANDS, strict=False))

    def standing_for(arg: Term, wanted: object) -> Term:
        operand = operands[arg]
        return EQ(operand, 1) if arg.sort == BOOL else FLOOR(operand) if wanted == INT else operand

    places = zip(term.args, term.head.sort.domain, strict=True)
    operation = term.head(*(standing_for(arg, wanted) if arg in operands else arg for arg, wanted in places))
    return operation, [IF(part, 1, 0) if part.sort == BOOL else part for part in parts]
