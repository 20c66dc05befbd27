"""The only source of facts: seven rules, definitions, axioms and oracles."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Protocol, final

from proofs.kernel import certificates
from proofs.kernel.sorts import BOOL, INT, KernelError
from proofs.kernel.terms import EQ, IMPLIES, NOT, App, Const, Lambda, Sealed, Term, Var, _seal, forall, instantiate

axioms: list[Fact] = []  # Every axiom that has been declared.
definitions: dict[Const, Fact] = {}


@final
class Fact(Sealed):
    """`claim` holds wherever the `hypotheses` do. It came from `rule(*inputs)`."""

    __slots__ = ("claim", "hypotheses", "inputs", "rule")
    hypotheses: frozenset[Term]
    claim: Term
    rule: Callable[..., Any]
    inputs: tuple[Any, ...]

    def __new__(cls, *_: object, **__: object) -> Fact:
        raise KernelError("only the kernel's rules make facts")

    def __init_subclass__(cls) -> None:
        raise KernelError("only the kernel's rules make facts")


def _fact(hypotheses: Iterable[Term], claim: Term, rule: Callable[..., Any], *inputs: object) -> Fact:
    if not isinstance(claim, Term) or claim.sort != BOOL:
        raise KernelError("a fact states something true or false")
    return _seal(Fact, hypotheses=frozenset(hypotheses), claim=claim, rule=rule, inputs=inputs)


def _hypotheses(*facts: Fact, without: Var | None = None) -> frozenset[Term]:
    """The hypotheses of genuine facts, none of which may mention the variable `without`."""
    if any(type(fact) is not Fact for fact in facts):
        raise KernelError("a premise is not a kernel fact")
    hypotheses = frozenset[Term]().union(*(fact.hypotheses for fact in facts))
    if without is not None and any(without in hypothesis.free for hypothesis in hypotheses):
        raise KernelError(f"{without.name} is not arbitrary: a hypothesis mentions it")
    return hypotheses


def _arguments(fact: Fact, head: Const) -> tuple[Any, ...]:
    if not (isinstance(fact.claim, App) and fact.claim.head is head):
        raise KernelError(f"this rule needs a fact whose head is {head.name}")
    return fact.claim.args


def assume(claim: Term) -> Fact:
    """p, under the hypothesis p."""
    return _fact([claim], claim, assume, claim)


def discharge(hypothesis: Term, fact: Fact) -> Fact:
    """p → q, from q under p."""
    return _fact(_hypotheses(fact) - {hypothesis}, IMPLIES(hypothesis, fact.claim), discharge, hypothesis, fact)


def modus_ponens(implication: Fact, premise: Fact) -> Fact:
    """q, from p → q and p."""
    hypotheses = _hypotheses(implication, premise)
    condition, conclusion = _arguments(implication, IMPLIES)
    if condition is not premise.claim:
        raise KernelError("the premise is not the implication's condition")
    return _fact(hypotheses, conclusion, modus_ponens, implication, premise)


def generalise(variable: Var, fact: Fact) -> Fact:
    """∀x. p, from p, if no hypothesis mentions x."""
    return _fact(_hypotheses(fact, without=variable), forall([variable], fact.claim), generalise, variable, fact)


def specialise(fact: Fact, *values: Term) -> Fact:
    """p at some values, from ∀x₁ … ∀xₙ. p."""
    hypotheses = _hypotheses(fact)
    # Variables range over measurable functions, and only on the integers is every predicate one.
    if any(v.sort.result == BOOL and not v.is_event and any(sort != INT for sort in v.sort.domain) for v in values):
        raise KernelError("a predicate that stands for a variable must be an event")
    return _fact(hypotheses, instantiate(fact.claim, values), specialise, fact, *values)


def extensionality(variable: Var, fact: Fact) -> Fact:
    """λx. a = λx. b, from a = b, if no hypothesis mentions x."""
    hypotheses = _hypotheses(fact, without=variable)
    left, right = _arguments(fact, EQ)
    return _fact(hypotheses, EQ(Lambda(variable, left), Lambda(variable, right)), extensionality, variable, fact)


def arithmetic(certificate: str, claim: Term, *premises: Fact) -> Fact:
    """The claim, if the certificate shows that the premises and its negation cannot hold together."""
    hypotheses = _hypotheses(*premises)
    certificates.check((*(premise.claim for premise in premises), NOT(claim)), certificate)
    return _fact(hypotheses, claim, arithmetic, certificate, claim, *premises)


def define(name: str, parameters: list[Var], body: Term) -> Const:
    """A new constant c, with the fact ∀x. c(x) = body in `definitions`. The body is older than c, so cannot use it."""
    if len(set(parameters)) != len(parameters):
        raise KernelError(f"{name} has the same parameter twice")
    if loose := sorted(variable.name for variable in body.free.difference(parameters)):
        raise KernelError(f"{name} depends on {', '.join(loose)}, which it does not take as a parameter")
    if body.sort.domain:
        raise KernelError(f"the body of {name} needs more arguments")
    constant = Const(name, body.sort.of(*(parameter.sort for parameter in parameters)), is_event=body.is_event)
    equation = EQ(constant(*parameters) if parameters else constant, body)
    definitions[constant] = _fact([], forall(parameters, equation), define, constant)
    return constant


def axiom(name: str, claim: Term) -> Fact:
    """An assumed fact. `replay` accepts only those on the list that it is given."""
    if claim.free:
        raise KernelError(f"the axiom {name} has a free variable")
    axioms.append(_fact([], claim, axiom, name))
    return axioms[-1]


class Oracle(Protocol):
    def refutes(self, formulas: list[Term]) -> bool: ...


def oracle(solver: Oracle, claim: Term, *premises: Fact) -> Fact:
    """As `arithmetic`, on a solver's word alone. `replay` reports its type, and accepts only those on its list."""
    hypotheses = _hypotheses(*premises)
    if not solver.refutes([*(premise.claim for premise in premises), NOT(claim)]):
        raise KernelError("the claim does not follow by arithmetic")
    return _fact(hypotheses, claim, oracle, solver, claim, *premises)
