"""One record for each function of numbers. Reading, printing, guards and the evaluators all go by this table."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from proofs.kernel.rules import define
from proofs.kernel.sorts import INT
from proofs.kernel.terms import (
    ABS,
    ADD,
    AND,
    EQ,
    IF,
    LE,
    LT,
    MAX,
    MIN,
    MUL,
    NOT,
    OR,
    POW,
    TRUE,
    Const,
    Lambda,
    Term,
    Var,
)
from proofs.language import balls
from proofs.language.balls import Real, rational_at
from proofs.language.constants import (
    CEILING,
    EXP,
    FLOOR,
    INV,
    LAMBERT_W,
    LOG,
    PHI,
    PI,
    POWER,
    PRODUCT,
    SQRT,
    conjunction,
    is_whole,
    over,
)


class Function(NamedTuple):
    """If the constant has a definition, that stands in for a domain or for values that are left out."""

    words: str = ""  # Its spellings in typed text, which count in any case and as LaTeX commands.
    letters: str = ""  # Names that mean it only before a bracket, since they may also be variables.
    calls: str = ""  # Names that mean it only before a bracket that holds as many arguments as it takes.
    sympy: str = ""  # The name of sympy's class for it.
    symbol: str = ""  # Shown in place of its name.
    fences: str = ""  # Shown and read round its argument.
    domain: Callable[..., Term] | None = None
    certified: Callable[..., Real] | None = None  # Its value, inside the domain. Refutations rest on this.
    estimated: Callable[..., arb] | None = None  # A quicker value, and nan outside the domain. It only steers.
    # Where it nears a whole number: that number and the difference, so that a sum need not lose the difference.
    tail: Callable[[arb], tuple[int, arb] | None] | None = None


def _power_domain(x: Term, y: Term) -> Term:
    return OR(LT(0, x), OR(AND(EQ(x, 0), LE(0, y)), AND(LT(x, 0), is_whole(y))))


def _counting_domain(n: Term, *others: Term) -> Term:
    return conjunction([LE(0, n), *(is_whole(term) for term in (n, *others) if term.sort != INT)])


def _kl_domain(p: Term, q: Term) -> Term:
    return conjunction([LE(0, p), LE(p, 1), LT(0, q), LT(q, 1)])


_x, _y, _j, _half = Var("x"), Var("y"), Var("j", INT), Fraction(1, 2)

COSH = define("cosh", [_x], _half * (EXP(_x) + EXP(-_x)))
SINH = define("sinh", [_x], _half * (EXP(_x) - EXP(-_x)))
TANH = define("tanh", [_x], over(SINH(_x), COSH(_x)))
FACTORIAL = define("factorial", [_x], PRODUCT(FLOOR(_x), Lambda(_j, _j)))
BINOMIAL = define(
    "binomial", [_x, _y], IF(AND(LE(0, _y), LE(_y, _x)), over(FACTORIAL(_x), FACTORIAL(_y) * FACTORIAL(_x - _y)), 0)
)
# The divergence between coins with means x and y, in which 0·log 0 = 0.
KL = define(
    "KL", [_x, _y], IF(LT(0, _x), _x * LOG(over(_x, _y)), 0) + IF(LT(_x, 1), (1 - _x) * LOG(over(1 - _x, 1 - _y)), 0)
)

FUNCTIONS: dict[Const, Function] = {
    ADD: Function(certified=balls.add, estimated=operator.add),
    MUL: Function(certified=balls.multiply, estimated=operator.mul),
    INV: Function(domain=lambda x: NOT(EQ(x, 0)), certified=lambda x: 1 / x, estimated=lambda x: 1 / x),
    POW: Function(certified=balls.power, estimated=lambda x, n: x * x if n == 2 else x**n),
    POWER: Function(domain=_power_domain, certified=balls.power, estimated=balls.rough_power),
    PI: Function(symbol="π", certified=arb.pi, estimated=arb.pi),
    MAX: Function("max maximum", certified=balls.maximum, estimated=arb.max),
    MIN: Function("min minimum", certified=lambda x, y: -balls.maximum(-x, -y), estimated=arb.min),
    ABS: Function("abs fabs", sympy="Abs", fences="||", certified=abs, estimated=abs),
    FLOOR: Function("floor", sympy="floor", fences="⌊⌋", certified=balls.floor, estimated=arb.floor),
    CEILING: Function("ceil ceiling", sympy="ceiling", fences="⌈⌉", estimated=arb.ceil),
    SQRT: Function("sqrt", domain=lambda x: LE(0, x), certified=balls.square_root, estimated=balls.rough_root),
    EXP: Function("exp", sympy="exp", certified=rational_at(0, 1, arb.exp), estimated=arb.exp),
    LOG: Function(
        "log ln", sympy="log", domain=lambda x: LT(0, x), certified=rational_at(1, 0, arb.log), estimated=arb.log
    ),
    COSH: Function("cosh", sympy="cosh", estimated=arb.cosh),
    SINH: Function("sinh", sympy="sinh", estimated=arb.sinh),
    TANH: Function("tanh", sympy="tanh", domain=lambda x: TRUE, estimated=arb.tanh),
    FACTORIAL: Function(
        calls="factorial Factorial",
        sympy="factorial",
        domain=_counting_domain,
        certified=balls.factorial,
        estimated=balls.rough_factorial,
    ),
    BINOMIAL: Function(
        calls="binomial Binomial binom comb choose", sympy="binomial", domain=_counting_domain, certified=balls.binomial
    ),
    KL: Function(calls="kl KL", symbol="kl", domain=_kl_domain),
    LAMBERT_W: Function(
        "lambertw productlog",
        letters="W W_0",
        sympy="LambertW",
        domain=lambda x: LE(-EXP(-1), x),
        certified=rational_at(0, 0, arb.lambertw),
        estimated=arb.lambertw,
    ),
    PHI: Function(
        "normcdf ndtr pnorm",
        letters="Phi",
        symbol="Φ",
        certified=rational_at(0, _half, balls.normal_cdf),
        estimated=balls.normal_cdf,
        tail=lambda x: (1, -balls.normal_cdf(-x)) if x > 0 else None,
    ),
}
_UNLISTED = Function()


def function_of(head: Term | None) -> Function:
    """The record of a head, which is blank if it is no function of numbers."""
    return FUNCTIONS.get(head, _UNLISTED) if isinstance(head, Const) else _UNLISTED
