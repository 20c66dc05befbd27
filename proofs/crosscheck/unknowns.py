"""Statements about every weight W, or every function F, on a finite probability space.

Such a function is one unknown number for each cell of what it may read, so the statement compares two polynomials in
those unknowns. It holds for all their values if it holds for each coefficient. Where a coefficient fails, the
indicators of its cells are put into the statement itself, and only that shows it to be false.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from proofs.crosscheck.instances import primitive, value_at, within
from proofs.crosscheck.rewards import UninterpretedError
from proofs.kernel.sorts import OUTCOME
from proofs.kernel.terms import ADD, AND, EQ, FORALL, IF, IMPLIES, LE, MUL, Number, Term, Var, expanded
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import EXPECTATION, INTEGRABLE, minus
from proofs.language.evaluation import EvaluationError, Evaluator
from proofs.language.from_sympy import to_variable
from proofs.language.structure import arguments, head_of, is_comparison, is_defined, opened, operands, unfolded
from proofs.library import symbols

HISTORIES = Z, Z_2 = to_variable(symbols.Zs), to_variable(symbols.Zs_2)
Monomial = frozenset[tuple[Var, Hashable]]  # Each factor is a function at a cell.
Polynomial = dict[Monomial, Real]
Past = Callable[[Term, int, Evaluator], Sequence[Hashable]]  # What a history has shown by a time, at each outcome.


def taken_apart(formula: Term) -> tuple[list[Var], Term]:
    """The variables of the outer quantifiers, and what is said of them."""
    variables = []
    while head_of(formula) is FORALL:
        variable, formula = opened(arguments(formula)[0])
        variables.append(variable)
    return variables, formula


def is_win(entry: Real) -> bool:
    """All that a model's functions see of an entry of their sequence."""
    if not (entry > 0 or entry <= 0):
        raise EvaluationError("an entry of a history is too close to 0")
    return bool(entry > 0)


def is_history(sequence: Term, evaluator: Evaluator) -> bool:
    """Whether a sequence is 0 before entry 0: one of the HISTORIES, with perhaps some later entries replaced."""
    index, entry = opened(sequence)
    while head_of(entry) is IF and head_of(condition := arguments(entry)[0]) is EQ and index in arguments(condition):
        places = [side for side in arguments(condition) if side is not index]
        if not places or evaluator.integer(places[0]) < 0:
            return False
        entry = arguments(entry)[2]
    if entry.sort.domain:
        entry = opened(entry)[1]
    return head_of(entry) in HISTORIES and arguments(entry)[0] is index


class Unknowns:
    """∀ functions and numbers: premises → comparisons. Only the premises may speak of the numbers."""

    def __init__(
        self, variables: list[Var], body: Term, evaluator: Evaluator, chances: Sequence[Fraction], past: Past
    ) -> None:
        self._variables, self._body, self._evaluator, self._chances = variables, body, evaluator, chances
        self._functions = {variable for variable in self._variables if variable.sort.domain}
        self._conclusion, premises = self._body, []
        while head_of(self._conclusion) is IMPLIES:
            premise, self._conclusion = arguments(self._conclusion)
            premises += operands(premise, AND)
        # Any other premise is left out, which can only make the statement harder to meet.
        self._pasts: dict[Var, Sequence[Hashable]] = {}
        self._last_read: dict[Var, int] = {}
        self._nonnegative = {each for each, premise in product(self._functions, premises) if _bounds(premise, each)}
        for function, premise in product(self._functions, premises):
            if primitive(premise) in ("Known", "Causal") and arguments(premise)[-2] is expanded(function):
                time = evaluator.integer(arguments(premise)[-1])
                if primitive(premise) == "Known":
                    self._pasts[function] = past(arguments(premise)[0], time, evaluator)
                else:
                    self._last_read[function] = time

    def truth(self) -> bool | None:
        answer: bool | None = True
        for part in operands(self._conclusion, AND):
            if head_of(part) is INTEGRABLE:
                continue
            if not is_comparison(part) or head_of(part) not in (EQ, LE):
                return None
            for monomial, coefficient in self._polynomial(minus(*arguments(part)), self._evaluator).items():
                one_sided = head_of(part) is LE and all(function in self._nonnegative for function, _ in monomial)
                if not balls.signs(coefficient) <= ({-1, 0} if one_sided else {0}):
                    if self._at_indicators(dict(monomial)) is False:
                        return False
                    answer = None
        return answer

    def _at_indicators(self, cells: dict[Var, Hashable]) -> bool | None:
        def indicator(function: Var, *values: Any) -> int:
            return int(self._cell(function, values) == cells.get(function))

        point = {each: partial(indicator, each) if each.sort.domain else 1 for each in self._variables}
        return within(self._evaluator, point).truth(self._body)

    def _cell(self, function: Var, values: Sequence[Any]) -> Hashable:
        """Arguments with the same cell give the function the same value."""
        if function in self._pasts:
            return self._pasts[function][int(values[0])]
        if function in self._last_read:
            return tuple(is_win(values[0](entry)) for entry in range(self._last_read[function] + 1))
        if not all(isinstance(value, int | Fraction) for value in values):
            raise UninterpretedError(expanded(function))
        return tuple(values)

    def _polynomial(self, term: Term, evaluator: Evaluator) -> Polynomial:
        head, args = head_of(term), arguments(term)
        if self._functions.isdisjoint(term.free):
            return _collected([(frozenset(), evaluator.number(term))])
        if isinstance(head, Var) and head in self._functions:
            values = [self._argument(head, arg, evaluator) for arg in args]
            return {frozenset([(head, self._cell(head, values))]): Fraction(1)}
        if head is ADD:
            return _collected(each for arg in args for each in self._polynomial(arg, evaluator).items())
        if head is MUL and self._functions.isdisjoint(args[0].free & args[1].free):
            left, right = (self._polynomial(arg, evaluator).items() for arg in args)
            return _collected((a | b, balls.multiply(x, y)) for (a, x), (b, y) in product(left, right))
        if head is EXPECTATION:
            cases = ((chance, *evaluator.at(args[0], outcome)) for outcome, chance in enumerate(self._chances))
            return _collected(
                (monomial, balls.multiply(chance, coefficient))
                for chance, scope, body in cases
                for monomial, coefficient in self._polynomial(body, scope).items()
            )
        if is_defined(term):
            return self._polynomial(unfolded(term), evaluator)
        raise UninterpretedError(term)

    def _argument(self, function: Var, term: Term, evaluator: Evaluator) -> Any:
        if not term.sort.domain:
            return evaluator.number(term)
        # Wins and losses from entry 0 on tell two sequences apart only if there is nothing else to them.
        if function not in self._last_read or not is_history(term, evaluator):
            raise UninterpretedError(term)
        entries = [value_at(evaluator, term, entry) for entry in range(self._last_read[function] + 1)]
        if not all(isinstance(entry, Fraction) and entry in (0, 1) for entry in entries):
            raise UninterpretedError(term)
        return entries.__getitem__


def _bounds(premise: Term, weight: Var) -> bool:
    """Whether the premise says that the weight is never negative."""
    variables, body = taken_apart(premise)
    is_always = [variable.sort for variable in variables] == [OUTCOME] == [*weight.sort.domain]
    return is_always and LE(Number(0), weight(*variables)) in operands(body, AND)


def _collected(terms: Iterable[tuple[Monomial, Real]]) -> Polynomial:
    sums: Polynomial = {}
    for monomial, coefficient in terms:
        sums[monomial] = balls.add(sums[monomial], coefficient) if monomial in sums else coefficient
    return {monomial: x for monomial, x in sums.items() if not isinstance(x, Fraction) or x}
