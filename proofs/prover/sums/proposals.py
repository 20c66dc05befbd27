"""Closed forms and antiderivatives. Sympy proposes them, and is never believed."""

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import ADD, MUL, POW, Term, Var, substitute
from proofs.language.constants import INV
from proofs.language.from_sympy import to_term
from proofs.language.structure import head_of, subterms
from proofs.language.to_sympy import to_sympy
from proofs.prover.sums.folds import replaced


def closed_form(body: Term, t: Var) -> Term | None:
    """An F with F(t) − F(t − 1) = body."""
    return _through_sympy(_summed, body, t)


def closed_product(body: Term, t: Var) -> Term | None:
    """The product of the factors from 1 to t."""
    return _through_sympy(_multiplied, body, t)


def antiderivative(body: Term, t: Var) -> Term | None:
    return _through_sympy(_integrated, body, t)


def leading_term(body: Term, t: Var) -> Term | None:
    """What the body comes to for large t, such as 1/t² for log(1 + 1/t²)."""
    return _through_sympy(_leading, body, t)


def _summed(expr: Any, t: Any) -> Any:
    parts = [expr] if expr.is_rational_function(t) else sympy.Add.make_args(sympy.expand(expr))
    return sum(_telescoped(part, t) for part in parts)


def _telescoped(expr: Any, t: Any) -> Any:
    """By Gosper's algorithm, which takes r^t but not exp(c·t)."""
    bases = {power: sympy.Dummy(positive=True) for power in expr.atoms(sympy.exp) if not (power.exp / t).has(t)}
    if (factor := gosper_term(expr.xreplace({power: base**t for power, base in bases.items()}), t)) is None:
        raise ValueError("the sum has no closed form")
    return sympy.factor(expr * (1 + factor)).xreplace({base: power.subs(t, 1) for power, base in bases.items()})


def _multiplied(expr: Any, t: Any) -> Any:
    index = sympy.Dummy(integer=True, positive=True)
    return sympy.gammasimp(sympy.product(sympy.factor(expr.subs(t, index)), (index, 1, t)))


def _integrated(expr: Any, t: Any) -> Any:
    return sympy.integrate(expr, t, meijerg=False, heurisch=False)


def _leading(expr: Any, t: Any) -> Any:
    return expr.subs(t, 1 / t).as_leading_term(t).subs(t, 1 / t)


def _through_sympy(method: Callable[[Any, Any], Any], body: Term, t: Var) -> Term | None:
    """Each parameter becomes a positive symbol, and so does each function's value that does not depend on t."""

    def is_parameter(term: Term) -> bool:
        return t not in term.free and term.sort != BOOL and head_of(term) not in (None, ADD, MUL, POW, INV)

    parameters = [t, *filter(is_parameter, subterms([body], is_parameter))]
    if any(t in term.free and term.height for term in subterms([body])):
        return None
    plain = {parameter: Var(f"v{place}") for place, parameter in enumerate(parameters)}
    found = _applied(method, replaced(body, plain), len(plain))
    return found and substitute(found, {symbol: parameter for parameter, symbol in plain.items()})


@cache
def _applied(method: Callable[[Any, Any], Any], body: Term, count: int) -> Term | None:
    positive = {sympy.Symbol(f"v{place}"): sympy.Symbol(f"v{place}", positive=True) for place in range(count)}
    try:
        found = method(to_sympy(body).xreplace(positive), positive[sympy.Symbol("v0")])
        found = found.replace(lambda part: isinstance(part, sympy.Piecewise), _generic)
        return to_term(found.xreplace({symbol: plain for plain, symbol in positive.items()}))
    except Exception:  # Sympy gives up in many ways, and may answer with functions that the logic lacks.
        return None


def _generic(cases: Any) -> Any:
    return next(value for value, condition in cases.args if not isinstance(condition, sympy.Eq))
