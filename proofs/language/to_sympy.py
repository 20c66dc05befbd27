"""Kernel terms as sympy expressions, for users to work with. No verdict rests on them."""

from typing import Any

import sympy

from proofs.kernel import terms
from proofs.kernel.sorts import OUTCOME, REAL
from proofs.kernel.terms import Const, Lambda, Number, Term, Var, expanded
from proofs.language import constants, notation
from proofs.language.definitions import definitions
from proofs.language.from_sympy import BIG_OPERATORS, COUNTERPARTS, FOLDED
from proofs.language.names import OMEGA, bound_variable, names_in
from proofs.language.notation import Operator, StatementError, TypedSymbol
from proofs.language.structure import arguments, head_of

# sympy decides comparisons, maxima and floors of constants numerically, and sometimes wrongly.
_UNEVALUATED = {constant: kind for kind, constant in (COUNTERPARTS | FOLDED).items()}
_EVALUATED: dict[Term, Any] = {
    terms.ADD: sympy.Add,
    terms.MUL: sympy.Mul,
    terms.POW: sympy.Pow,
    constants.POWER: sympy.Pow,
    constants.INV: lambda x: 1 / x,
    constants.SQRT: sympy.sqrt,
    constants.EXP: sympy.exp,
    constants.LOG: sympy.log,
    constants.PI: lambda: sympy.pi,
}
_BIG = {constant: kind for kind, constant in BIG_OPERATORS.items()}


def to_sympy(term: Term, taken: frozenset[str] = frozenset()) -> Any:
    """No bound variable gets one of the names that are `taken`."""
    return _walk(term, taken | names_in(term), OMEGA)


def to_symbol(variable: Var) -> Any:
    return sympy.Symbol(variable.name) if variable.sort == REAL else TypedSymbol(variable.name, variable.sort)


def _walk(term: Term, taken: frozenset[str], outcome: Var) -> Any:
    if isinstance(term, Number):
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if isinstance(term, Lambda):
        variable = bound_variable(term, taken)
        if variable.sort == OUTCOME:
            return _walk(term(variable), taken | {variable.name}, variable)
        # Sympy's own constructor would forget the variable of Lambda(j, j), and with it the sort.
        body = _walk(term(variable), taken | {variable.name}, outcome)
        return sympy.Expr.__new__(sympy.Lambda, sympy.Tuple(to_symbol(variable)), body)
    head, parts = head_of(term), arguments(term)
    if any(part.sort == OUTCOME and part is not outcome for part in parts):
        raise StatementError("sympy cannot show a random variable that an inner E or P treats as a constant")
    args = [_walk(part, taken, outcome) for part in parts if part.sort != OUTCOME]
    if isinstance(head, Var):
        return to_symbol(head)(*args) if args else to_symbol(head)
    if not isinstance(head, Const):
        raise TypeError("every other term has a constant at its head")
    return _application(head, parts, args)


def _application(head: Const, parts: tuple[Term, ...], args: list[Any]) -> Any:
    if head in _EVALUATED:
        return _EVALUATED[head](*args)
    if head in _UNEVALUATED:
        return _UNEVALUATED[head](*args, evaluate=False)
    if head in _BIG:
        return _BIG[head](args[1].expr, (args[1].signature[0], 1, args[0]))
    if head is terms.IF:
        is_indicator = parts[1:] == (Number(1), Number(0))
        return notation.Indicator(args[0]) if is_indicator else sympy.Piecewise((args[1], args[0]), (args[2], True))
    if head is terms.FORALL:
        return (notation.Always if parts[0].sort.domain == (OUTCOME,) else notation.EVERY)(*args)
    if head is constants.EXPECTATION and args[0].args[:1] == (notation.Indicator,):
        return notation.P(args[0].args[1])
    name = definitions[head].name if head in definitions else head.name
    return Operator(name, head)(*map(_family, parts, args))


def _family(part: Term, arg: Any) -> Any:
    """A family by its name, rather than as Lambda(j, X(j))."""
    return next((to_symbol(v) for v in part.free if v.sort.domain and expanded(v) is part), arg)
