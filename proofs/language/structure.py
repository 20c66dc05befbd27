"""Taking terms apart."""

from collections.abc import Iterable
from functools import cache

from proofs.kernel.encoding import is_interpreted
from proofs.kernel.rules import Fact, definitions, specialise
from proofs.kernel.terms import App, Const, Symbol, Term, Var


def head_of(term: Term) -> Symbol | None:
    return term.head if isinstance(term, App) else term if isinstance(term, Symbol) else None


def arguments(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, App) else ()


def operands(term: Term, head: Const) -> list[Term]:
    """The parts of a nested sum, product, conjunction or disjunction."""
    if isinstance(term, App) and term.head is head:
        return [part for arg in term.args for part in operands(arg, head)]
    return [term]


def subterms(terms: Iterable[Term]) -> list[Term]:
    """Each subterm once, inner ones first, without entering lambdas."""
    return list(dict.fromkeys(part for term in terms for part in _subterms(term)))


@cache
def _subterms(term: Term) -> tuple[Term, ...]:
    return (*subterms(arguments(term)), term)


def atoms(terms: Iterable[Term]) -> list[App]:
    """The applications that the solver treats as unknowns, inner ones first."""
    return [term for term in subterms(terms) if isinstance(term, App) and not is_interpreted(term)]


def variables(terms: Iterable[Term]) -> list[Var]:
    """The free variables, by name. A set's own order changes from run to run."""
    return sorted({variable for term in terms for variable in term.free}, key=lambda v: (v.name, v.sort))


def is_defined(term: Term) -> bool:
    """Whether the head of a term has a definition."""
    return head_of(term) in definitions


@cache
def unfolding(term: Term) -> Fact:
    """The fact that a defined term equals its definition's body."""
    head = head_of(term)
    if not isinstance(head, Const):
        raise TypeError("only constants have definitions")
    fact = definitions[head]
    for arg in arguments(term):
        fact = specialise(fact, arg)
    return fact


def unfolded(term: Term) -> Term:
    return arguments(unfolding(term).claim)[1]
