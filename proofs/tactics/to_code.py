"""What `sympy.lambdify` and `sympy.pycode` need in order to print our expressions. No verdict rests on it.

A bound is made of sympy's own classes, so that it compares equal to what a user writes. So it is sympy's printer
that is extended, and only where it would fail or where the expression is ours.
"""

from typing import Any

import sympy
from sympy.printing.numpy import NumPyPrinter
from sympy.printing.pycode import PythonCodePrinter, SymPyPrinter

from proofs.kernel.rules import definitions
from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import Const, Var
from proofs.language import notation
from proofs.language.names import OMEGA
from proofs.language.notation import Operator, StatementError, TypedSymbol
from proofs.language.structure import unfolded
from proofs.language.to_sympy import to_symbol, to_sympy


def _application(printer: Any, expr: Any) -> str:
    head, *args = expr.args
    if isinstance(head, sympy.Lambda):
        return f"({printer._print(head(*args))})"
    if not isinstance(head, Operator):
        sorts = head.sort.domain if isinstance(head, TypedSymbol) else [None] * len(args)
        shown = [_whole(printer, a) if sort == INT else printer._print(a) for a, sort in zip(args, sorts, strict=False)]
        value = f"{printer._print(head)}({', '.join(shown)})"
        # Numpy computes every case, and Python's own numbers would raise at a division by 0 that does not apply.
        return f"{printer._module_format('numpy.asarray')}({value})" if type(printer) is NumPyPrinter else value
    if head == notation.Indicator:
        return f"(1*({printer._print(args[0])}))"
    if head == notation.Phi:
        x = -args[0] / sympy.sqrt(2)
        if type(printer) is NumPyPrinter:  # Numpy has no erfc.
            return f"({_elementwise(printer, printer._module_format('math.erfc'), x)}/2)"
        return f"({printer._print(sympy.erfc(x, evaluate=False))}/2)"  # Sympy's 2 − erfc(−x) would lose the tail.
    if head.constant in definitions:
        return f"({printer._print(_meaning(head.constant, args))})"
    raise StatementError(f"{expr} has no value that code could compute: put a number or a symbol for it with .subs")


def _meaning(constant: Const, args: list[Any]) -> Any:
    """A definition's body at these arguments, with indices that capture nothing in them."""
    parameters = [OMEGA if sort == OUTCOME else Var(f"_{n}", sort) for n, sort in enumerate(constant.sort.domain)]
    taken = frozenset(symbol.name for arg in args for symbol in arg.atoms(sympy.Symbol))
    body = to_sympy(unfolded(constant(*parameters) if parameters else constant), taken)
    return body.xreplace(dict(zip(map(to_symbol, parameters), args, strict=False)))


def _sum(printer: Any, expr: Any) -> str:
    if not _is_ours(expr):
        return f"{super(PythonCodePrinter, printer)._print_Sum(expr)}"
    return _quietly(printer, expr, f"builtins.sum{_terms(printer, expr)}")


def _product(printer: Any, expr: Any) -> str:
    if not _is_ours(expr):
        return f"{printer._print_not_supported(expr)}"
    fold = printer._module_format("functools.reduce")  # Lambdify would take math.prod for numpy's.
    return _quietly(printer, expr, f"{fold}(lambda a, b: a*b, {_terms(printer, expr)}, 1)")


def _is_ours(expr: Any) -> bool:
    return any(isinstance(index, TypedSymbol) for index in expr.variables)


def _terms(printer: Any, expr: Any) -> str:
    """As in the kernel, a range that ends before it starts is empty."""
    ranges = (
        f"for {printer._print(index)} in range({_whole(printer, low)}, {_whole(printer, high)} + 1)"
        for index, low, high in reversed(expr.limits)
    )
    return f"({printer._print(expr.function)} {' '.join(ranges)})"


def _quietly(printer: Any, expr: Any, code: str) -> str:
    """Numpy also computes the cases that do not apply, such as 1/gap at the best arm, and would warn of them."""
    if isinstance(printer, NumPyPrinter) and expr.has(sympy.Piecewise):
        return f"{printer._module_format('numpy.errstate')}(divide='ignore', invalid='ignore')(lambda: {code})()"
    return code


def _whole(printer: Any, expr: Any) -> str:
    """Numpy's floors and ceilings are floats."""
    return f"int({printer._print(expr)})" if expr.has(sympy.floor, sympy.ceiling) else f"{printer._print(expr)}"


def _lambert_w(printer: Any, expr: Any) -> str:
    if len(expr.args) > 1 or "LambertW" in printer.known_functions or isinstance(printer, SymPyPrinter):
        return f"{printer._print_Function(expr)}"
    return _elementwise(printer, f"(lambda x: float({printer._module_format('mpmath.lambertw')}(x)))", *expr.args)


def _elementwise(printer: Any, function: str, argument: Any) -> str:
    if isinstance(printer, NumPyPrinter):
        function = f"{printer._module_format('numpy.vectorize')}({function})"
    return f"{function}({printer._print(argument)})"


def extend_printers() -> None:
    PythonCodePrinter._print_Call = PythonCodePrinter._print_Holds = _application
    PythonCodePrinter._print_Sum, PythonCodePrinter._print_Product = _sum, _product
    PythonCodePrinter._print_LambertW = _lambert_w
