"""One record for what the prover knows of each function. One with a definition is unfolded, so it needs none."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofs.axioms import calculus
from proofs.kernel.rules import Fact
from proofs.kernel.terms import ABS, AND, EQ, LE, MAX, MIN, POW, Number, Term
from proofs.language.constants import CEILING, EXP, FLOOR, INV, LAMBERT_W, LOG, PHI, SQRT, negative
from proofs.language.functions import FACTORIAL, FUNCTIONS
from proofs.language.structure import head_of, is_defined
from proofs.prover.core import elementary
from proofs.prover.core.lazy_facts import Promise

Array = NDArray[Any]


class Facts(NamedTuple):
    meaning: Callable[..., Promise] | None = None  # What to tell the solver of each of its values.
    derivative: Fact | None = None  # ∀x, with or without one condition on x, it has this derivative at x.
    inverse: Callable[[Term], list[Term]] = lambda y: []  # Guesses at where it takes the value y.
    floats: Callable[..., Array] | None = None  # Its values, if it is monotone.
    image: tuple[float, float] | None = None  # The ends of its range, if it is transcendental.
    # That y is its value at x, said through exp. With this the value can be taken as the variable.
    implicit: Callable[[Term, Term], Term] | None = None


def _lambert(x: Array) -> Array:
    w = np.log1p(np.maximum(x, -0.6))
    for _ in range(30):
        w = (w * w + x * np.exp(-w)) / (w + 1)
    return np.where(x < -1 / math.e, np.nan, w)


_factorial = np.vectorize(lambda n: math.gamma(n + 1) if 0 <= n < 170 else math.nan, otypes=[float])
_erfc = np.vectorize(math.erfc, otypes=[float])

FACTS: dict[Term | None, Facts] = {
    MAX: Facts(inverse=lambda y: [y], floats=np.maximum),
    MIN: Facts(inverse=lambda y: [y], floats=np.minimum),
    ABS: Facts(inverse=lambda y: [y, negative(y)]),
    FLOOR: Facts(elementary.floor_bounds, inverse=lambda y: [y], floats=np.floor),
    CEILING: Facts(inverse=lambda y: [y]),
    INV: Facts(
        elementary.inverse, calculus.derivative_of_inverse, lambda y: [] if y is Number(0) else [INV(y)], np.reciprocal
    ),
    SQRT: Facts(elementary.square_root, calculus.derivative_of_sqrt, lambda y: [POW(y, 2)], np.sqrt),
    EXP: Facts(
        elementary.exp_positive,
        calculus.derivative_of_exp,
        lambda y: [] if y is Number(0) else [LOG(y)],
        np.exp,
        image=(0, math.inf),
    ),
    LOG: Facts(elementary.exp_of_log, calculus.derivative_of_log, lambda y: [EXP(y)], np.log, (-math.inf, math.inf)),
    LAMBERT_W: Facts(
        elementary.lambert,
        inverse=lambda y: [y * EXP(y)],
        floats=_lambert,
        image=(-1, math.inf),
        implicit=lambda x, y: AND(LE(-1, y), EQ(y * EXP(y), x)),
    ),
    FACTORIAL: Facts(floats=_factorial),
    PHI: Facts(derivative=calculus.derivative_of_phi, floats=lambda x: _erfc(-x / math.sqrt(2)) / 2, image=(0, 1)),
}
_NOTHING = Facts()


def facts_of(term: Term) -> Facts:
    """What is known of the head of a term."""
    return FACTS.get(head_of(term), _NOTHING)


def unfolds(term: Term) -> bool:
    """Whether the head of a term is one of the language's functions, and has a definition."""
    return is_defined(term) and head_of(term) in FUNCTIONS
