"""Formulas as nested tuples, with a spelling and a value that owe nothing to the parser or to Arb."""

import math
import operator
import re
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 400
TINY, HUGE = mp.mpf(10) ** -120, mp.mpf(10) ** 100

RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "==": operator.eq}
INFIX = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
SMOOTH = {"exp": mp.exp, "cosh": mp.cosh, "sinh": mp.sinh, "tanh": mp.tanh, "Phi": mp.ncdf}
GUARDED = {"log": mp.log, "sqrt": mp.sqrt, "LambertW": mp.lambertw}
PIECEWISE = {"abs": abs, "max": max, "min": min}
ROUNDING = {"floor": math.floor, "ceiling": math.ceil}


class Undefined(Exception):
    pass


class Unsure(Exception):
    """Rounding could decide the answer."""


def spelled(tree):
    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else f"({tree})"
    head, args = tree[0], [spelled(arg) for arg in tree[1:]]
    if head in RELATIONS:
        return f" {head} ".join(args)
    return f"({f' {head} '.join(args)})" if head in INFIX else f"{head}({', '.join(args)})"


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def alike(*values):
    return values if all(isinstance(x, Fraction) for x in values) else [real(x) for x in values]


def sign(x):
    if not isinstance(x, Fraction) and abs(x) < TINY:
        raise Unsure
    return (x > 0) - (x < 0)


def holds(comparison, point):
    relation, *sides = comparison
    return RELATIONS[relation](sign(operator.sub(*alike(*(value(side, point) for side in sides)))), 0)


def value(tree, point):
    """A Fraction while the arithmetic is rational, and otherwise 400 digits."""
    if not isinstance(tree, tuple):
        result = point[tree] if isinstance(tree, str) else Fraction(tree)
    else:
        result = applied(tree[0], *alike(*(value(arg, point) for arg in tree[1:])))
    if abs(real(result)) > HUGE:
        raise Unsure
    return result


def applied(head, x, *rest):
    if head == "^":
        return power(x, *rest)
    if head in ROUNDING:
        if not isinstance(x, Fraction):
            sign(x - mp.nint(x))
            x = Fraction(int(mp.floor(x))) + Fraction(1, 2)
        return Fraction(ROUNDING[head](x))
    if (
        (head == "/" and sign(*rest) == 0)
        or (head == "log" and sign(x) <= 0)
        or (head == "sqrt" and sign(x) < 0)
        or (head == "LambertW" and sign(real(x) + mp.exp(-1)) < 0)
    ):
        raise Undefined
    if head in SMOOTH and abs(x) > 1000:
        raise Unsure
    return (SMOOTH | GUARDED)[head](real(x)) if head in SMOOTH | GUARDED else (INFIX | PIECEWISE)[head](x, *rest)


def power(x, y):
    if abs(y) > 1000:
        raise Unsure
    if sign(x) == 0:
        if sign(y) < 0:
            raise Undefined
        return Fraction(y == 0)
    if not isinstance(y, Fraction) and x < 0 and y != mp.nint(y):
        sign(y - mp.nint(y))
    if y == int(y):
        return x ** int(y)
    if x < 0:
        raise Undefined
    return real(x) ** real(y)


def read(text):
    """One value of a witness: a rational, or else a closed formula."""
    if re.fullmatch(r"-?[\d.]+(/\d+|e-?\d{1,3})?", text):
        return Fraction(text)
    if re.search(r"e-?\d{4}|\*\*\(?-?\d{4}", text):
        raise Unsure
    names = SMOOTH | GUARDED | PIECEWISE | {"floor": mp.floor, "ceiling": mp.ceil, "pi": mp.pi, "mpf": mp.mpf}
    return eval(re.sub(r"\d+", r"mpf(\g<0>)", text), names)
