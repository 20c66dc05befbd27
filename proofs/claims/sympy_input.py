"""Claims written in sympy."""

from collections.abc import Sequence
from typing import Any

import sympy

from proofs.claims.term_input import of_numbers
from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import Number, Term, Var
from proofs.language.from_sympy import to_statement, to_term
from proofs.language.notation import Operator, TypedSymbol, strictly
from proofs.language.parsing import Chain, Compound, ReadingError, Statement
from proofs.language.parsing.statements import conjuncts, whole
from proofs.language.printing import text
from proofs.language.ranges import INFINITY, PRODUCT_BETWEEN, SUM_BETWEEN

_RELATIONS = {sympy.Le: "≤", sympy.Lt: "<", sympy.Ge: "≥", sympy.Gt: ">", sympy.Eq: "=", sympy.Ne: "≠"}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "→", sympy.Equivalent: "↔"}
_RANGES = {sympy.Sum: SUM_BETWEEN, sympy.Product: PRODUCT_BETWEEN}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": "≥", "nonpositive": "≤", "nonzero": "≠"}


def converted(claim: Any, givens: Sequence[Any]) -> tuple[str | Statement, list[str | Statement]]:
    """Text as it is, and sympy as statements. Assumptions such as positive=True become givens."""
    # Sympy turns x > 0 into true if x is positive.
    parts = [claim, *(given for given in givens if given is not sympy.true)]
    parts = [part if isinstance(part, str) else strictly(part) for part in parts]
    symbols = {symbol for part in parts if not isinstance(part, str) for symbol in part.free_symbols}
    plain = {symbol: sympy.Symbol(symbol.name) for symbol in sorted(symbols, key=str) if _has_assumptions(symbol)}
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise ReadingError("two different sympy symbols have the same name")
    first, *rest = (part if isinstance(part, str) else _statement(part, plain) for part in parts)
    rest = [inner for part in rest for inner in ([part] if isinstance(part, str) else conjuncts(part))]
    return first, [*rest, *(given for symbol in plain for given in _assumed(symbol))]


def _has_assumptions(symbol: Any) -> bool:
    """Whether the symbol has assumptions, all of which givens can state."""
    if type(symbol) is not sympy.Symbol or not symbol.is_real:
        return False
    known = {name: True for name in ("real", "integer", *_SIGNS) if getattr(symbol, f"is_{name}")}
    return bool(symbol == sympy.Symbol(symbol.name, **known))


def _assumed(symbol: Any) -> list[Statement]:
    variable = Var(symbol.name)
    signs = [Chain((variable, Number(0)), (sign,)) for name, sign in _SIGNS.items() if getattr(symbol, f"is_{name}")]
    strongest = signs[:2] if symbol.is_zero else signs[:1]
    return [*strongest, *([whole(variable)] if symbol.is_integer else [])]


def _statement(expr: Any, plain: dict[Any, Any]) -> Statement:
    if type(expr) in _CONNECTIVES:
        if type(expr) is sympy.Equivalent and len(expr.args) > 2:
            raise ReadingError("Equivalent may join only two statements")
        return Compound(_CONNECTIVES[type(expr)], tuple(_statement(arg, plain) for arg in expr.args))
    if type(expr) not in _RELATIONS:
        raise ReadingError(f"{text(to_statement(expr))} is not a comparison of numbers")
    return Chain(tuple(_side(side, plain) for side in expr.args), (_RELATIONS[type(expr)],))


def _side(expr: Any, plain: dict[Any, Any]) -> Term:
    with sympy.evaluate(False):
        expr = _with_ranges(expr).xreplace(plain)
    return of_numbers(to_term(expr, REAL))


def _with_ranges(expr: Any) -> Any:
    """Each sum keeps its limits as they are written, and its index is an integer whatever sympy assumes of it."""
    if type(expr) not in _RANGES:
        return expr.func(*map(_with_ranges, expr.args)) if expr.has(*_RANGES) else expr
    body = _with_ranges(expr.function)
    for symbol, *limits in expr.limits:
        index, head = TypedSymbol(symbol.name, INT), _RANGES[type(expr)]
        low, high = (TypedSymbol(INFINITY.name, INT) if end is sympy.oo else _with_ranges(end) for end in limits)
        # Sympy's own constructor would forget the variable of Lambda(t, t).
        terms = sympy.Expr.__new__(sympy.Lambda, sympy.Tuple(index), body.xreplace({symbol: index}))
        body = Operator(head.name, head)(low, high, terms)
    return body
