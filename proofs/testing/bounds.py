"""Hold a bound to the exact value. Both are Arb balls, so these assertions have no false alarms."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy
from flint import arb
from sympy.core.function import AppliedUndef

from etc_sim import Bandit, Experiment, InputError, MeanTail, Misorder
from etc_sim.exact_values.regret import enclose
from etc_sim.simulation import tails
from etc_sim.support.balls import certified
from proofs.crosscheck.instances import primitive
from proofs.kernel.sorts import REAL
from proofs.kernel.terms import ABS, AND, EQ, LE, Number, Term, Var, fresh
from proofs.language import evaluation
from proofs.language.from_sympy import to_term
from proofs.language.notation import TypedSymbol, variables
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, operands
from proofs.tactics.statements import Statement
from proofs.testing.agreement import checked_experiment

Values = Mapping[str, Fraction | int]
Families = Mapping[str, Sequence[Fraction]]

DIGITS = 50
COMPARISON_BITS = 4096
"""Enough to see a wrong commit's cost of 1e-1000 beside the cost of exploring."""

SPELLINGS = {"Δ": "Delta", "σ": "sigma", "μ": "mu", "ε": "eps", "epsilon": "eps"}


def assert_bounds_regret(bound: Any, experiment: Experiment, *, ties: str = "random") -> None:
    """Fail, showing both numbers, if ETC's exact regret is certainly above `bound`.

    The bound is a theorem, a conjecture or a sympy expression. Its symbols are matched by name: k, m, n and sigma;
    Delta, the gap of two arms; and for any k the families Delta(i) and mu(i), with the arm `best`, counted from 1.
    """
    __tracebackhide__ = True
    bandit = checked_experiment(experiment).bandit
    values, families = variables_of(bandit)
    values |= {"m": experiment.explore, "n": experiment.horizon}
    regret = enclose(bandit, experiment.horizon, experiment.explore, ties=ties, digits=DIGITS).regret
    assert_at_least(bound, values, families, regret, "the exact regret", f"with {experiment}")


def assert_bounds_tail(bound: Any, event: MeanTail | Misorder) -> None:
    """As `assert_bounds_regret`, for the probability of an event.

    A `MeanTail` gives values to n, eps, mu and sigma. A `Misorder` gives values to m, the arm i, its gap Delta, and the
    other symbols of its bandit.
    """
    __tracebackhide__ = True
    if not isinstance(event, MeanTail | Misorder):
        raise InputError(f"expected an etc_sim.MeanTail or an etc_sim.Misorder, not {event!r}")
    values, families = variables_of(event.bandit)
    if isinstance(event, MeanTail):
        mean = event.bandit.means[event.arm]
        values, families = {"n": event.pulls, "eps": event.epsilon, "mu": mean, "sigma": event.bandit.sigma}, {}
    else:
        values |= {"m": event.pulls, "i": event.arm + 1, "Delta": event.bandit.gaps[event.arm]}
    probability = tails.enclose(event, digits=DIGITS)
    assert_at_least(bound, values, families, probability, "the exact probability", f"for the event that {event}")


def variables_of(bandit: Bandit) -> tuple[dict[str, Fraction | int], Families]:
    values: dict[str, Fraction | int] = {"k": bandit.k, "sigma": bandit.sigma, "best": bandit.best + 1}
    if bandit.rewards == "custom":
        del values["sigma"]
    if bandit.k == 2:
        values["Delta"] = max(bandit.gaps)
    return values, {"mu": bandit.means, "Delta": bandit.gaps}


def assert_at_least(bound: Any, values: Values, families: Families, exact: arb, quantity: str, setting: str) -> None:
    __tracebackhide__ = True
    read = _stated_bound if isinstance(bound, Statement) else _typed_bound
    term, point = read(bound, values, families)
    truth = fresh(REAL)
    if evaluation.truth(LE(truth, term), {**point, truth: exact}, precision=COMPARISON_BITS) is False:
        shown = _told_apart(evaluation.decimal(term, point, digits=DIGITS), certified(exact, DIGITS))
        raise AssertionError(
            f"{text(term)} is not a bound {setting}:\nit gives {shown[0]}, and {quantity} is {shown[1]}"
        )


def _told_apart(*numbers: Decimal) -> list[str]:
    """The numbers to six digits, or to as many as show that they differ."""
    spellings = ([f"{number:.{digits}g}" for number in numbers] for digits in range(6, DIGITS))
    return next((each for each in spellings if Decimal(each[0]) != Decimal(each[1])), [f"{numbers[0]}", "just above"])


def _stated_bound(statement: Statement, values: Values, families: Families) -> tuple[Term, evaluation.Point]:
    """The statement's upper bound, at values that meet those of its hypotheses that numbers can decide."""
    sequent = statement._sequent
    comparison, sides = operands(sequent.claim, AND)[0], sequent.sides()
    if not sides or (head_of(comparison) is not EQ and arguments(comparison)[1] is not sides[1]):
        raise InputError(f"{statement.name} states no upper bound")
    known = {each.name: (families if each.sort.domain else values).get(each.name) for each in sequent.variables}
    if "sigma" in values and "sigma" not in known:
        _check_noise(statement, values["sigma"])
    return statement._bound_at({name: value for name, value in known.items() if value is not None})


def _check_noise(statement: Statement, sigma: Fraction | int) -> None:
    """Rewards noisier than a statement allows cannot refute it. One that names no σ is taken to mean 1."""
    parts = [part for given in statement._sequent.givens for part in operands(given, AND)]
    allowed = [arguments(part)[-1] for part in parts if primitive(part) in ("Subgaussian", "SubgaussianRewards")]
    allowed += [Number(Fraction(1, 2)) for part in parts if primitive(part) == "BoundedRewards"]
    for most in [term for term in allowed if not term.free] or [Number(1)]:
        if not evaluation.truth(LE(sigma, ABS(most))):
            raise InputError(f"{statement.name} is for σ at most {text(most)}, but these rewards have σ = {sigma}")


def _typed_bound(bound: Any, values: Values, families: Families) -> tuple[Term, evaluation.Point]:
    if isinstance(bound, bool) or not isinstance(bound, sympy.Expr | int | float | Fraction):
        raise InputError(f"a bound is a sympy expression, a theorem or a conjecture, not {bound!r}")
    expression = _plain(sympy.sympify(bound, strict=True))
    indices = {index.name for operator in expression.atoms(sympy.Sum, sympy.Product) for index in operator.variables}
    term = to_term(expression, REAL, integers={"k", "m", "n", "best", "i", *indices})
    return term, {variable: _value(variable, values, families) for variable in term.free}


def _plain(expression: Any) -> Any:
    """The expression in the library's notation: no assumptions, families such as Delta(i), and decimals exact."""

    def name(symbol: Any) -> str:
        return SPELLINGS.get(symbol.name, str(symbol.name))

    def member(family: Any, indices: Sequence[Any]) -> Any:
        return variables(name(family), indices=len(indices))(*indices)

    expression = expression.replace(lambda part: isinstance(part, sympy.Indexed), lambda x: member(x.base, x.indices))
    expression = expression.replace(lambda part: isinstance(part, AppliedUndef), lambda x: member(x, x.args))
    scalars = (
        each for each in expression.atoms(sympy.Symbol) if not (isinstance(each, TypedSymbol) and each.sort.domain)
    )
    decimals = {number: sympy.Rational(repr(float(number))) for number in expression.atoms(sympy.Float)}
    return expression.xreplace({symbol: sympy.Symbol(name(symbol)) for symbol in scalars} | decimals)


def _value(variable: Var, values: Values, families: Families) -> Fraction | int | Callable[..., Fraction]:
    name = variable.name
    if not variable.sort.domain and name in values:
        return values[name]
    if len(variable.sort.domain) != 1 or name not in families:
        offered = ", ".join([*values, *(f"{family}(i)" for family in families)])
        raise InputError(f"the bound has a symbol {name} that has no value here, where there are {offered}")

    def entry(arm: int) -> Fraction:
        if not 1 <= arm <= len(families[name]):
            raise InputError(f"the bound needs {name}({arm}), but in a formula the arms count from 1 to k")
        return families[name][arm - 1]

    return entry
