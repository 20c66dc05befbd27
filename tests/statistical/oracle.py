"""A theorem's bound, evaluated by mpmath and so independently of the kernel's evaluator."""

import mpmath
import sympy

DIGITS = 60


def with_mpmath(theorem, *, gaps=(), **values):
    expression = theorem.bound
    numbers = {
        symbol: sympy.Rational(values[symbol.name]) for symbol in expression.free_symbols if symbol.name in values
    }
    expression = expression.xreplace(numbers).replace(sympy.Sum, _written_out)
    expression = expression.replace(_is_gap, lambda call: sympy.Rational(gaps[int(call.args[-1]) - 1]))
    with mpmath.workdps(DIGITS):
        return mpmath.mpf(sympy.lambdify([], expression, "mpmath")())


def _written_out(body, limits):
    index, first, last = limits
    return sympy.Add(*(body.xreplace({index: sympy.Integer(arm)}) for arm in range(first, last + 1)))


def _is_gap(part):
    return bool(part.args) and str(part.args[0]) == "gap"
