"""Terms at exact values: rationals first, then Arb balls at rising precision. Every answer is certain.

A point gives each variable an integer, a Fraction, a ball or a term, and each function variable a Python callable.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextvars import ContextVar
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb

from etc_sim.support.balls import working_bits
from proofs.kernel.sorts import BOOL, INT
from proofs.kernel.terms import ADD, AND, EQ, FORALL, IF, IMPLIES, LE, LT, MUL, NOT, OR, Number, Term, Var
from proofs.language import balls
from proofs.language.balls import Real
from proofs.language.constants import INV, LOG, PRODUCT, SUM
from proofs.language.domains import domain
from proofs.language.functions import FUNCTIONS, function_of
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, is_defined, opened, operands, unfolded

Value = int | Fraction | arb | Term
Point = Mapping[Var, Value | Callable[..., Value]]
# Asked about each term that has no built-in meaning, before its definition is unfolded. None declines.
Supply = Callable[[Term, "Evaluator"], Value | None]

MAX_PRECISION = 16_384  # Bits, beyond those that the digits asked for need.
# In a sum, product or quantifier, with those inside it.
MAX_TERMS: ContextVar[int] = ContextVar("MAX_TERMS", default=1_000_000)

_SIGNS = {LE: {-1, 0}, LT: {-1}, EQ: {0}}  # Those of left − right that make each comparison true.


class EvaluationError(ValueError):
    """A term has no value that can be certified."""


class UndefinedError(EvaluationError):
    """`term` is certainly outside its domain."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"{text(term)} is undefined at these values")
        self.term = term


class UndecidedError(EvaluationError):
    """The balls are too wide to tell."""


class TooLongError(EvaluationError):
    """A sum, a product or a quantifier runs over too many integers."""


def truth(
    formula: Term, point: Point | None = None, *, supply: Supply | None = None, precision: int = MAX_PRECISION
) -> bool | None:
    """Whether a formula holds, or None if that is undecided at `precision` bits. Raises UndefinedError."""
    for bits in _rising(64, precision):
        try:
            with working_bits(bits):
                if (answer := Evaluator(point or {}, supply).truth(formula)) is not None:
                    return answer
        except UndecidedError:
            continue
    return None


def value(term: Term, point: Point | None = None, *, digits: int = 50, supply: Supply | None = None) -> Real:
    """A term's exact rational value, or else a ball with `digits` certain significant digits."""
    needed = digits * 10 // 3 + 8
    for bits in _rising(needed + 64, needed + MAX_PRECISION):
        try:
            with working_bits(bits):
                result = Evaluator(point or {}, supply).number(term)
        except UndecidedError:
            continue
        if isinstance(result, Fraction) or (result.is_finite() and result.rel_accuracy_bits() >= needed):
            return result
    raise UndecidedError(f"{digits} digits of {text(term)} cannot be certified at these values")


def ball(term: Term, point: Point | None = None, *, digits: int = 50, supply: Supply | None = None) -> arb:
    result = value(term, point, digits=digits, supply=supply)
    with working_bits(4 * digits + 64):
        return balls.enclosure(result)


def decimal(term: Term, point: Point | None = None, *, digits: int = 50, supply: Supply | None = None) -> Decimal:
    """A term's value to `digits` significant digits, within one unit of the last."""
    result = value(term, point, digits=digits, supply=supply)
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    if isinstance(result, Fraction):
        return context.divide(result.numerator, result.denominator)
    middle, _, exponent = result.mid_rad_10exp(digits + 5)
    if abs(exponent) > MAX_EMAX // 2:
        raise EvaluationError(f"{text(term)} is beyond the range of a Decimal at these values")
    return context.create_decimal(f"{middle}e{exponent}")


def _rising(bits: int, most: int) -> Iterator[int]:
    while bits < most:
        yield bits
        bits *= 4
    yield most


class Evaluator:
    """Terms at one point and at flint's current precision. Raises UndecidedError if it cannot tell they are defined."""

    def __init__(self, point: Point, supply: Supply | None = None, outer: Evaluator | None = None) -> None:
        self._point, self._supply, self._outer = point, supply, outer
        self._allowance: int = outer._allowance if outer else MAX_TERMS.get()
        self._known: dict[Term, Any] = {}
        self._splits: dict[Term, tuple[Real, Real]] = {}

    def number(self, term: Term) -> Real:
        result: Real = self._evaluate(term)
        return result

    def truth(self, formula: Term) -> bool | None:
        result: bool | None = self._evaluate(formula)
        return result

    def integer(self, term: Term) -> int:
        result = self.number(term)
        if not isinstance(result, Fraction) or result.denominator != 1:
            raise UndecidedError(f"{text(term)} is not known to be a whole number")
        return result.numerator

    def at(self, function: Term, argument: Value) -> tuple[Evaluator, Term]:
        """A lambda's body, and the evaluator in which its variable has the value `argument`."""
        variable, body = opened(function)
        return type(self)({variable: argument}, self._supply, self), body

    def _evaluate(self, term: Term) -> Any:
        if isinstance(term, Number):
            return term.value
        if self._outer and term.free.isdisjoint(self._point):
            return self._outer._evaluate(term)
        if term not in self._known:
            self._known[term] = self._compute(term)
        return self._known[term]

    def _compute(self, term: Term) -> Any:
        head, args = head_of(term), arguments(term)
        if head in (AND, OR, IMPLIES):
            return self._connective(head, *args)
        if head is NOT:
            return _negation(self.truth(args[0]))
        if head in _SIGNS and not args[0].sort.domain:
            return self._comparison(head, *args)
        if head is IF:
            if (condition := self.truth(args[0])) is None:
                raise UndecidedError(f"{text(args[0])} is undecided")
            return self.number(args[1] if condition else args[2])
        if head in (SUM, PRODUCT):
            parts = (scope.number(body) for scope, body in self._each(args[1], 1, self.integer(args[0])))
            operation, empty = (balls.add, 0) if head is SUM else (balls.multiply, 1)
            start: Real = Fraction(empty)
            return reduce(operation, parts, start)
        if head in FUNCTIONS:
            return self._function(head, term)
        if isinstance(head, Var) and (given := self._lookup(head)) is not None:
            return self._accepted(term, self._call(given, args) if args else given)
        if self._supply and (supplied := self._supply(term, self)) is not None:
            return self._accepted(term, supplied)
        if head is FORALL:
            return self._for_all(args[0])
        if is_defined(term):
            for arg in args:  # The definition may ignore an argument that is undefined.
                if not arg.sort.domain:
                    self._evaluate(arg)
            return self._evaluate(unfolded(term))
        raise EvaluationError(f"no value is given for {text(term)}")

    def _lookup(self, variable: Var) -> Any:
        return (
            self._outer._lookup(variable) if self._outer and variable not in self._point else self._point.get(variable)
        )

    def _call(self, function: Callable[..., Value], args: tuple[Term, ...]) -> Value:
        if isinstance(function, Term):
            return function(*args)
        return function(*(self.integer(arg) if arg.sort == INT else self._evaluate(arg) for arg in args))

    def _accepted(self, term: Term, given: Any) -> Any:
        """A caller's value for a term, checked against the term's sort."""
        result = self._evaluate(given) if isinstance(given, Term) else given
        if term.sort == BOOL:
            return result
        if not isinstance(result, int | Fraction | arb):
            raise EvaluationError(f"the value of {text(term)} must be exact, and {result!r} is not")
        result = Fraction(result) if isinstance(result, int) else result
        whole = result.denominator == 1 if isinstance(result, Fraction) else result.is_integer()
        if term.sort == INT and not whole and not (isinstance(given, Term) and given.sort == INT):
            raise EvaluationError(f"{text(term)} must be an integer")
        return result

    def _function(self, head: Term | None, term: Term) -> Real:
        values = [self.number(arg) for arg in arguments(term)]
        if condition := domain(term):
            if (inside := self.truth(condition)) is None:
                raise UndecidedError(f"{text(term)} may be undefined")
            if not inside:
                raise UndefinedError(term)
        if not (certified := function_of(head).certified):
            return self.number(unfolded(term))
        result = certified(*values)
        if isinstance(result, arb) and head is ADD:
            return balls.add(*self._split(term))
        return self._ratio_of_logarithms(term, result) if isinstance(result, arb) and head is MUL else result

    def _split(self, term: Term) -> tuple[Real, Real]:
        """A term as a rational plus the rest, so that in 1 − Φ(x) the ones cancel exactly and the tail survives."""
        if term not in self._splits:
            head, args = head_of(term), arguments(term)
            values = [self.number(arg) for arg in args] if head in FUNCTIONS else []
            tail = function_of(head).tail
            if head is ADD:
                parts = tuple(map(balls.add, *map(self._split, args)))
            elif head is MUL and isinstance(values[0], Fraction) != isinstance(values[1], Fraction):
                factor, other = (values[0], args[1]) if isinstance(values[0], Fraction) else (values[1], args[0])
                parts = tuple(balls.multiply(factor, part) for part in self._split(other))
            elif tail and (near := tail(balls.enclosure(values[0]))):
                parts = Fraction(near[0]), near[1]
            else:
                whole = self.number(term)
                parts = (whole, Fraction(0)) if isinstance(whole, Fraction) else (Fraction(0), whole)
            self._splits[term] = parts[0], parts[1]
        return self._splits[term]

    def _ratio_of_logarithms(self, term: Term, estimate: arb) -> Real:
        """Balls never show that log(8)/log(2) is whole, which its floor needs."""
        top, inverse = arguments(term)
        if head_of(top) is LOG and head_of(inverse) is INV and head_of(bottom := arguments(inverse)[0]) is LOG:
            return balls.exact_logarithm(*(self.number(arguments(log)[0]) for log in (top, bottom)), guess=estimate)
        return estimate

    def _connective(self, head: Term | None, left: Term, right: Term) -> bool | None:
        """From left to right, as guards read: the right side need be defined only where it matters."""
        decisive = head is not AND
        first = _negation(self.truth(left)) if head is IMPLIES else self.truth(left)
        if first is decisive:
            return decisive
        try:
            second = self.truth(right)
        except UndefinedError as error:
            if first is None:
                raise UndecidedError(f"{text(left)} is undecided") from error
            raise
        return second if first is not None or second is decisive else None

    def _comparison(self, head: Any, left: Term, right: Term) -> bool | None:
        if left.sort == BOOL:
            first, second = self.truth(left), self.truth(right)
            return None if first is None or second is None else first == second
        possible = balls.signs(balls.subtract(self.number(left), self.number(right)))
        if len(possible) > 1:
            possible = balls.signs(balls.add(*map(balls.subtract, self._split(left), self._split(right))))
        if len(possible) > 1 and self._shape(left) == self._shape(right):
            possible = {0}
        return True if possible <= _SIGNS[head] else False if possible.isdisjoint(_SIGNS[head]) else None

    def _shape(self, term: Term) -> Hashable:
        """Terms of one shape are equal, which balls alone never show."""
        if isinstance(result := self.number(term), Fraction):
            return result
        if isinstance(term, Var) and isinstance(given := self._lookup(term), Term):
            return self._shape(given)
        if head_of(term) in FUNCTIONS:
            return head_of(term), *map(self._shape, arguments(term))
        return term

    def _each(self, function: Term, low: int, high: int) -> Iterator[tuple[Evaluator, Term]]:
        if high - low >= self._allowance:
            raise TooLongError(f"a sum, product or quantifier may run over at most {MAX_TERMS.get():,} integers")
        for index in range(low, high + 1):
            scope, body = self.at(function, index)
            scope._allowance //= high - low + 1
            yield scope, body

    def _for_all(self, predicate: Term) -> bool | None:
        variable, body = opened(predicate)
        lows, highs = _limits(variable, body, predicate.free) if variable.sort == INT else ([], [])
        if not (lows and highs):
            return None
        low, high = max(map(self.integer, lows)), min(map(self.integer, highs))
        answer: bool | None = True
        for scope, _ in self._each(predicate, low, high):
            if (holds := scope.truth(body)) is False:
                return False
            answer = answer and holds
        return answer


def _negation(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _limits(variable: Var, body: Term, outer: frozenset[Var]) -> tuple[list[Term], list[Term]]:
    """Whole lower and upper limits, in the `outer` variables, outside which the conditions of `body` fail."""
    conditions: list[Term] = []
    while (head := head_of(body)) in (FORALL, IMPLIES):
        if head is IMPLIES:
            conditions += operands(arguments(body)[0], AND)
        body = arguments(body)[1] if head is IMPLIES else opened(arguments(body)[0])[1]
    lows, highs = [], []
    for condition in conditions:
        if head_of(condition) in (LE, LT):
            left, right = arguments(condition)
            step = int(head_of(condition) is LT)
            if right is variable and left.free <= outer and left.sort == INT:
                lows.append(ADD(left, step))
            if left is variable and right.free <= outer and right.sort == INT:
                highs.append(ADD(right, -step))
    return lows, highs
