"""What terms mean, in mpmath, sharing no code with the product's own evaluation.

Quantifiers run over samples, and numbers that agree to 30 digits are equal, so this gives evidence and not proof.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import mpmath

from proofs.kernel.rules import definitions
from proofs.kernel.sorts import INT, OUTCOME, REAL
from proofs.kernel.terms import FORALL, App, Lambda, Number, Var, fresh

mp = mpmath.MPContext()
mp.dps = 90
TOLERANCE, STEP = mp.mpf(10) ** -30, mp.mpf(10) ** -40
UNSPECIFIED = 7  # Any value would do for 1/0, log 0 or the expectation of what is not integrable.


def at_most(x, y):
    return x <= y or x - y <= TOLERANCE * (1 + abs(x))


def equal(x, y):
    return at_most(x, y) and at_most(y, x)


def has_derivative(function, x, slope):
    return all(equal((function(x + h) - function(x)) / h, slope) for h in (STEP, -STEP))


FUNCTIONS = {
    "+": lambda x, y: x + y,
    "*": lambda x, y: x * y,
    "^": pow,
    "max": max,
    "min": min,
    "abs": abs,
    "<=": at_most,
    "<": lambda x, y: not at_most(y, x),
    "=": equal,
    "not": lambda p: not p,
    "inv": lambda x: 1 / mp.mpf(x) if x else UNSPECIFIED,
    "sqrt": lambda x: mp.sqrt(x) if x >= 0 else -UNSPECIFIED,
    "exp": mp.exp,
    "log": lambda x: mp.log(x) if x > 0 else UNSPECIFIED,
    "floor": lambda x: int(mp.floor(x)),
    "LambertW": lambda x: mp.lambertw(x).real if x >= -1 / mp.e else -UNSPECIFIED,
    "Phi": mp.ncdf,
    "pi": lambda: +mp.pi,
    "HasDerivative": has_derivative,
    "Sum": lambda n, term: sum(map(term, range(1, n + 1))),
    "Product": lambda n, factor: math.prod(map(factor, range(1, n + 1))),
}


@cache
def opened(function):
    """A lambda's variables and its body."""
    variables = tuple(map(fresh, function.sort.domain))
    return variables, function(*variables)


@cache
def unquantified(claim):
    """The variables of the quantifiers that a claim starts with, and the rest of it."""
    if not (isinstance(claim, App) and claim.head is FORALL):
        return (), claim
    first, body = opened(claim.args[0])
    others, rest = unquantified(body)
    return first + others, rest


@dataclass
class Model:
    """Outcomes are 0, 1, … with these `weights`. If `endless`, they stand for the start of an infinite space."""

    weights: Sequence = (1,)
    endless: bool = False
    integers: Sequence = range(-2, 7)
    reals: Sequence = tuple(mp.mpf(x) / 2 for x in (-80, -6, -2, -1, 0, 1, 2, 6, 80))
    functions: Mapping = field(default_factory=dict)  # By sort.

    def value(self, term, point):
        if isinstance(term, Number):
            top, bottom = term.value.as_integer_ratio()
            return top if bottom == 1 else mp.mpf(top) / bottom
        if isinstance(term, Var):
            return point[term]
        if isinstance(term, Lambda):
            variables, body = opened(term)
            return lambda *args: self.value(body, point | dict(zip(variables, args, strict=True)))
        head, args = (term.head, term.args) if isinstance(term, App) else (term, ())
        values = (self.value(arg, point) for arg in args)
        if isinstance(head, Var):
            return point[head](*values)
        if head in definitions:
            parameters, equation = unquantified(definitions[head].claim)
            return self.value(equation.args[1], dict(zip(parameters, values, strict=True)))
        match head.name:
            case "and":
                return all(values)
            case "or":
                return any(values)
            case "=>":
                return not next(values) or next(values)
            case "if":
                return self.value(args[1] if next(values) else args[2], point)
            case "forall":
                return all(map(next(values), self._samples(args[0].sort.domain[0])))
            case "Integrable":
                return self._is_integrable(*values)
            case "E":
                return self._expectation(*values)
        return FUNCTIONS[head.name](*values)

    def _samples(self, sort):
        return {INT: self.integers, REAL: self.reals, OUTCOME: range(len(self.weights)), **self.functions}[sort]

    def _is_integrable(self, variable):
        return not self.endless or abs(variable(len(self.weights) - 1)) * self.weights[-1] < TOLERANCE

    def _expectation(self, variable):
        if not self._is_integrable(variable):
            return UNSPECIFIED
        return mp.fsum(weight * variable(outcome) for outcome, weight in enumerate(self.weights)) / sum(self.weights)
