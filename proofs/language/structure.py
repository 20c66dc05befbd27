"""Taking terms apart."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from proofs.kernel.clauses import is_interpreted
from proofs.kernel.rules import Fact, definitions, specialise
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL
from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, NOT, OR, App, Const, Lambda, Number, Symbol, Term, Var, fresh


def head_of(term: Term) -> Symbol | None:
    return term.head if isinstance(term, App) else term if isinstance(term, Symbol) else None


def arguments(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, App) else ()


def exponent_of(power: Term) -> int:
    exponent = arguments(power)[1]
    return int(exponent.value) if isinstance(exponent, Number) else 0


def is_comparison(formula: Term) -> bool:
    return head_of(formula) in (LE, LT, EQ) and arguments(formula)[0].sort.fits(REAL)


def is_connective(formula: Term) -> bool:
    return head_of(formula) in (AND, OR, IMPLIES, NOT, EQ) and arguments(formula)[0].sort == BOOL


def applied(function: Term, *args: Term) -> Term:
    if not isinstance(function, Lambda):
        raise TypeError("an argument that is a function is always a lambda")
    return function(*args)


@cache
def opened(function: Term) -> tuple[Var, Term]:
    """A new variable, and the body of a lambda at it."""
    variable = fresh(function.sort.domain[0], "j")
    return variable, applied(function, variable)


def operands(term: Term, head: Const) -> list[Term]:
    """The parts of a nested sum, product, conjunction or disjunction."""
    if isinstance(term, App) and term.head is head:
        return [part for arg in term.args for part in operands(arg, head)]
    return [term]


def subterms(terms: Iterable[Term], stop: Callable[[Term], bool] | None = None) -> list[Term]:
    """Each subterm once, inner ones first, without entering lambdas or the terms at which to `stop`."""
    return list(dict.fromkeys(part for term in terms for part in _subterms(term, stop)))


@cache
def _subterms(term: Term, stop: Callable[[Term], bool] | None) -> tuple[Term, ...]:
    return (term,) if stop and stop(term) else (*subterms(arguments(term), stop), term)


def atoms(terms: Iterable[Term]) -> list[App]:
    """The applications that the solver treats as unknowns, inner ones first."""
    return [term for term in subterms(terms) if isinstance(term, App) and not is_interpreted(term)]


def variables(terms: Iterable[Term]) -> list[Var]:
    """The free variables, by name. A set's own order changes from run to run."""
    return sorted({variable for term in terms for variable in term.free}, key=lambda v: (v.name, v.sort))


def ranged(variable: Var, body: Term) -> tuple[Term, Term, Term] | None:
    """(low, high, p), if the body of a quantifier reads low ≤ variable ∧ variable ≤ high → p."""
    if head_of(body) is not IMPLIES or variable.sort != INT:
        return None
    condition, rest = arguments(body)
    limits = [arguments(part) for part in operands(condition, AND)]
    if len(limits) != 2 or any(head_of(part) is not LE for part in operands(condition, AND)):
        return None
    for (low, first), (second, high) in (limits, limits[::-1]):
        if first is second is variable and variable not in low.free | high.free:
            return low, high, rest
    return None


def is_defined(term: Term) -> bool:
    """Whether the head of a term has a definition."""
    return head_of(term) in definitions


def is_transparent(term: Term) -> bool:
    """Whether a term is a defined number or a defined random event, which proofs unfold without being asked."""
    is_random_event = term.is_event and any(variable.sort == OUTCOME for variable in term.free)
    return is_defined(term) and (term.sort != BOOL or is_random_event)


@cache
def unfolding(term: Term) -> Fact:
    """The fact that a defined term equals its definition's body."""
    head = head_of(term)
    if not isinstance(head, Const):
        raise TypeError("only constants have definitions")
    return specialise(definitions[head], *term.args) if isinstance(term, App) else definitions[head]


def unfolded(term: Term) -> Term:
    return arguments(unfolding(term).claim)[1]


@cache
def rank(term: Term) -> tuple[Any, ...]:
    """A key that sorts terms, the shortest first, in the same way in every run."""
    parts = [*map(rank, [opened(term)[1]] if isinstance(term, Lambda) else arguments(term))]
    name = head.name.partition("#")[0] if (head := head_of(term)) else ""
    return 1 + sum(part[0] for part in parts), name, term.value if isinstance(term, Number) else 0, parts
