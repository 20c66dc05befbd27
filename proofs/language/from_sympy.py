"""A strict walk from sympy to kernel terms. What it does not know, it refuses."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom

from proofs.kernel import terms
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL, KernelError, Sort
from proofs.kernel.terms import ADD, AND, EQ, IF, LE, LT, MUL, NOT, POW, Lambda, Number, Term, Var, fresh
from proofs.language import constants, notation
from proofs.language.constants import EXP, INV, POWER, SQRT, negative, over, product, total
from proofs.language.functions import FUNCTIONS
from proofs.language.names import OMEGA, binder_names, spelling
from proofs.language.notation import Application, StatementError, TypedSymbol, strictly

COUNTERPARTS: dict[Any, terms.Const] = {
    **{getattr(sympy, function.sympy): head for head, function in FUNCTIONS.items() if function.sympy},
    sympy.Not: NOT,
    sympy.Implies: terms.IMPLIES,
    sympy.Le: LE,
    sympy.Lt: LT,
    sympy.Eq: EQ,
}
FOLDED: dict[Any, terms.Const] = {sympy.Max: terms.MAX, sympy.Min: terms.MIN, sympy.And: AND, sympy.Or: terms.OR}
BIG_OPERATORS: dict[Any, terms.Const] = {sympy.Sum: constants.SUM, sympy.Product: constants.PRODUCT}


def to_term(
    expr: Any, sort: Sort | None = None, *, integers: Collection[str] = (), outside: Collection[str] = ()
) -> Term:
    """The term that `expr` denotes, as a value of `sort`. Plain symbols named in `integers` are integers.

    A random variable outside every E, P and Always is taken at the outcome `OMEGA`. The names in `outside` are
    in use around `expr`, so it may not bind them.
    """
    expr = strictly(expr)
    walk = _Walk(integers, taken=free_names(expr).union(outside))
    try:
        return walk.term(expr) if sort is None else walk.argument(expr, sort)
    except KernelError as error:
        raise StatementError(f"cannot read {expr}: {error}") from None


def free_names(*exprs: Any) -> frozenset[str]:
    return frozenset(str(symbol) for expr in exprs for symbol in strictly(expr).free_symbols)


def to_statement(expr: Any, *, integers: Collection[str] = (), outside: Collection[str] = ()) -> Term:
    """As `to_term`, for something that is true or false."""
    term = to_term(expr, integers=integers, outside=outside)
    if term.sort != BOOL:
        raise StatementError(f"{expr} is a number, not a statement: compare it with something")
    return term


def to_variable(symbol: Any, integers: Collection[str] = ()) -> Var:
    if type(symbol) not in (sympy.Symbol, TypedSymbol):
        raise StatementError(f'{symbol} is not a variable: make one with variables("x")')
    if spelling(symbol.name) in (("e", ""), ("π", "")) and set(getattr(symbol, "sort", REAL).domain) <= {OUTCOME}:
        raise StatementError(
            f"a variable named {symbol} would be shown like the constant: rename it, or write exp(1) or sympy.pi"
        )
    if isinstance(symbol, TypedSymbol):
        return Var(symbol.name, symbol.sort)
    if symbol != sympy.Symbol(symbol.name):
        option = ", integer=True" if symbol.is_integer else ""
        raise StatementError(
            f"{symbol} was made with sympy's assumptions, which would hide hypotheses: write "
            f'variables("{symbol}"{option}), and put any condition such as {symbol} > 0 among the givens'
        )
    return Var(symbol.name, INT if symbol.name in integers else REAL)


@dataclass(frozen=True)
class _Walk:
    integers: Collection[str]
    taken: frozenset[str]  # Names that are free, or bound further out.
    outcome: Var = OMEGA

    def term(self, expr: Any) -> Term:
        kind, args = type(expr), expr.args
        if expr.is_Rational:
            return Number(Fraction(int(expr.p), int(expr.q)))
        if expr.is_Symbol:
            return self._call(to_variable(expr, self.integers), ())
        if isinstance(expr, Application):
            return self._application(args[0], args[1:])
        if kind is sympy.Add:
            return total([self.term(arg) for arg in sorted(args, key=_positive_first)])
        if kind is sympy.Mul:
            return self._product(args)
        if kind is sympy.Pow:
            return self._power(*args)
        if kind in COUNTERPARTS and len(args) == len(COUNTERPARTS[kind].sort.domain):
            return COUNTERPARTS[kind](*map(self.term, args))
        if kind in (sympy.Ge, sympy.Gt):
            return (LE if kind is sympy.Ge else LT)(self.term(args[1]), self.term(args[0]))
        if kind is sympy.Ne:
            return NOT(EQ(*map(self.term, args)))
        if kind in FOLDED:
            return reduce(FOLDED[kind], map(self.term, sorted(args, key=_lower_bounds_first)))
        if kind in BIG_OPERATORS:
            return self._big_operator(BIG_OPERATORS[kind], args[0], args[1:])
        if kind is sympy.Piecewise and args[-1].cond is sympy.true:
            cases = [(self.term(case.cond), self.term(case.expr)) for case in reversed(args[:-1])]
            return reduce(lambda otherwise, case: IF(*case, otherwise), cases, self.term(args[-1].expr))
        if kind is sympy.re:  # Sympy takes symbols to be complex, and so rewrites |exp(x)| as exp(re(x)).
            return self.term(args[0])
        if expr is sympy.E or expr is sympy.pi:
            return EXP(1) if expr is sympy.E else constants.PI
        raise StatementError(_why_not(expr))

    def argument(self, expr: Any, sort: Sort) -> Term:
        """`expr` where a value of `sort` is wanted, which for a function decides what gets bound."""
        if sort.domain == (OUTCOME,):
            inner = replace(self, outcome=fresh(OUTCOME))
            return Lambda(inner.outcome, inner.argument(expr, sort.result))
        if sort.domain:
            return self._function(expr, sort)
        term = self.term(expr)
        if not term.sort.fits(sort):
            advice = ": round it with floor or ceiling" if (term.sort, sort) == (REAL, INT) else ""
            raise StatementError(f"{expr} is {term.sort}, where the value must be {sort}{advice}")
        return term

    def _function(self, expr: Any, sort: Sort) -> Term:
        if isinstance(expr, TypedSymbol) and expr.sort.fits(sort):
            return terms.expanded(to_variable(expr))
        if isinstance(expr, TypedSymbol) and expr.sort.fits(sort.result.of(INT, OUTCOME)) and sort.domain == (INT,):
            index = fresh(INT)  # A random family is, at each outcome, a sequence.
            return Lambda(index, to_variable(expr)(index, self.outcome))
        if expr is sympy.S.IdentityFunction:  # All that sympy keeps of Lambda(j, j).
            index = fresh(sort.domain[0])
            return terms.abstract([index, *[OMEGA] * (OUTCOME in sort.domain)], index)
        if not isinstance(expr, sympy.Lambda):
            raise StatementError(f"{expr} stands where a family of sort {sort} belongs: write Lambda(j, …)")
        first, *others = expr.signature
        variable, inner = self._bind(first)
        if variable.sort != sort.domain[0]:
            raise StatementError(f"{first} is {variable.sort}, where the index must be {sort.domain[0]}")
        body = sympy.Lambda(tuple(others), expr.expr) if others else expr.expr
        return _named(variable, inner.argument(body, sort.result.of(*sort.domain[1:])))

    def _bind(self, symbol: Any) -> tuple[Var, _Walk]:
        variable = to_variable(symbol, self.integers)
        # A Python abbreviation that captures its own index leaves exactly this trace.
        if variable.name in self.taken:
            raise StatementError(
                f"{symbol} is bound by a sum or quantifier and also used outside it: give the inner one another "
                "name, or make the abbreviation with define"
            )
        return variable, replace(self, taken=self.taken | {variable.name})

    def _application(self, head: Any, args: tuple[Any, ...]) -> Term:
        if isinstance(head, TypedSymbol):
            return self._call(to_variable(head), args)
        if head in (notation.P, notation.Indicator, notation.Always, notation.EVERY) and len(args) != 1:
            raise StatementError(f"{head} takes one argument, not {len(args)}")
        if head == notation.P:
            return self._call(head.constant, (notation.Indicator(*args),))
        if head == notation.Indicator:
            return IF(self.argument(args[0], BOOL), 1, 0)
        if head == notation.Always:
            return terms.FORALL(self.argument(args[0], BOOL.of(OUTCOME)))
        if head == notation.EVERY:
            variable = to_variable(args[0].signature[0], self.integers)
            return terms.FORALL(self.argument(args[0], BOOL.of(variable.sort)))
        return self._call(head.constant, args)

    def _call(self, head: terms.Symbol, args: tuple[Any, ...]) -> Term:
        domain = [sort for sort in head.sort.domain if sort != OUTCOME]
        if len(args) != len(domain):
            raise StatementError(f"{head.name} takes {len(domain)} argument(s), not {len(args)}")
        values = [*map(self.argument, args, domain), *[self.outcome] * (OUTCOME in head.sort.domain)]
        return head(*values) if values else head

    def _product(self, factors: tuple[Any, ...]) -> Term:
        """A product as one fraction, the way that a textbook writes it."""
        scale, above, below = Fraction(1), [], []
        for factor in sorted(factors, key=_plain_first):
            if factor.is_Rational:
                scale *= Fraction(int(factor.p), int(factor.q))
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp.p < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self.term(factor))
        top = product([Number(abs(scale.numerator))] * (abs(scale.numerator) != 1) + above)
        if below:
            top = over(top, product([Number(scale.denominator)] * (scale.denominator != 1) + below))
        elif scale.denominator != 1:
            top = MUL(top, Fraction(1, scale.denominator))
        return negative(top) if scale < 0 else top

    def _power(self, base: Any, exponent: Any) -> Term:
        if base is sympy.E:
            return EXP(self.term(exponent))
        if not exponent.is_Rational or exponent.q > 2 or abs(exponent.p) > terms.MAX_EXPONENT:
            return POWER(self.term(base), self.term(exponent))
        if exponent.p < 0:
            return MUL(1, INV(self._power(base, -exponent)))
        root = self.term(base) if exponent.q == 1 else SQRT(self.term(base))
        return root if exponent.p == 1 else POW(root, int(exponent.p))

    def _big_operator(self, operator: terms.Const, body: Any, limits: tuple[Any, ...]) -> Term:
        *inner_limits, (index, low, high) = limits
        variable, inner = self._bind(index)
        if variable.sort != INT:
            raise StatementError(f'{index} is an index: make it with variables("{index}", integer=True)')
        value = inner._big_operator(operator, body, tuple(inner_limits)) if inner_limits else inner.argument(body, REAL)
        if low == 1:
            return operator(self.argument(high, INT), _named(variable, value))
        # The kernel counts from 1.
        shifted = Lambda(variable, value)(ADD(variable, self.argument(low - 1, INT)))
        return operator(self.argument(high - low + 1, INT), _named(variable, shifted))


def _named(variable: Var, body: Term) -> Lambda:
    function = Lambda(variable, body)
    binder_names[function] = variable.name
    return function


def _positive_first(expr: Any) -> Any:
    return expr.as_coeff_Mul()[0].is_negative, _size(expr), sympy.default_sort_key(expr)


def _size(expr: Any) -> int:
    return 1 + sum(map(_size, expr.args))


def _plain_first(factor: Any) -> Any:
    """The order of n·Δ·gap(i)·exp(x)."""
    base = factor.base if factor.is_Pow and factor.exp.is_Integer else factor
    rank = 0 if base.is_Add else 1 if base.is_Symbol else 2 if isinstance(base, Application) else 3
    return rank, len(base.name) if base.is_Symbol else 0, sympy.default_sort_key(factor)


def _lower_bounds_first(expr: Any) -> Any:
    return not (expr.is_Relational and expr.lhs.is_Number), sympy.default_sort_key(expr)


def _why_not(expr: Any) -> str:
    if isinstance(expr, BooleanAtom):
        return (
            f"Python or sympy turned a statement into {expr} before it could be read. For an equation write "
            "Eq(a, b) or Ne(a, b), not == or !=. To compare constants write Le(a, b, evaluate=False)"
        )
    if expr.is_Float:
        exact = Fraction(float(expr)).limit_denominator(10**6)
        advice = f"Rational({exact.numerator}, {exact.denominator})" if exact.denominator > 1 else f"{exact}"
        return f"{float(expr)} is a float, which is not exact (Python's 1/2 is one too): write {advice}"
    if isinstance(expr, AppliedUndef | sympy.Indexed):
        return f'cannot read {expr}: make a family with variables("X", indices=1), and write X(j)'
    if isinstance(expr, sympy.Piecewise):
        return f"{expr} needs a last case (value, True)"
    return f"cannot read {expr}: {type(expr).__name__} is not part of the language"
