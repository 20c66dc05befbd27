"""The order in which the methods for sums are tried."""

from collections.abc import Iterator, Sequence
from functools import partial

from proofs.kernel.terms import AND, EQ, FORALL, IMPLIES, LT, Lambda, Term, fresh
from proofs.language.constants import SUM
from proofs.language.structure import applied, arguments, head_of, is_comparison, variables
from proofs.prover.core import laws
from proofs.prover.core.budget import Budget
from proofs.prover.core.lazy_facts import Promise, supposed
from proofs.prover.strategy import restatements
from proofs.prover.sums.comparison import by_closed_form, by_comparison
from proofs.prover.sums.expansion import expanded, open_cases
from proofs.prover.sums.folds import by_equal, folds, has_sums, names_a_sum
from proofs.prover.sums.induction import by_induction
from proofs.prover.sums.scope import Scope, conclusion
from proofs.prover.sums.termwise import signs

MAX_DEPTH = 4  # Of inductions and comparisons inside one another.
MAX_COMPARED = 2  # Sums in one goal. A bound on one cannot be tried in floats while others are left.


def search(goal: Term, hypotheses: Sequence[Promise], budget: Budget) -> Promise | None:
    for equation in hypotheses:
        if names_a_sum(equation.claim, goal):
            others = [other for other in hypotheses if other is not equation]
            step = by_equal(Lambda(variables(arguments(equation.claim)[:1])[0], goal), equation)
            return conclusion(step, partial(search, hypotheses=others, budget=budget))
    return Scope.first(_prove, budget).assuming(*hypotheses).prove(goal)


def _prove(goal: Term, scope: Scope) -> Promise | None:
    head, args = head_of(goal), arguments(goal)
    if not has_sums([goal]):
        return scope.directly(goal)
    if head is FORALL:
        variable = fresh(args[0].sort.domain[0], "t")
        proof = scope.prove(applied(args[0], variable))
        return proof and proof.for_all(variable)
    if head is IMPLIES:
        proof = scope.assuming(supposed(args[0])).prove(args[1])
        return proof and proof.discharging(args[0])
    if head is AND:
        first = scope.prove(args[0])
        second = first and scope.prove(args[1])
        return first and second and laws.both(first, second)
    if known := scope.evident(goal):
        return known
    if not scope.is_plausible(goal):
        return None
    expansion = expanded(goal, scope)
    return expansion.restored(next(filter(None, _attempts(expansion.goal, scope)), None))


def _attempts(goal: Term, scope: Scope) -> Iterator[Promise | None]:
    if not folds([goal]):
        yield scope.directly(goal)
        return
    if cases := open_cases(goal, scope):
        yield scope.by_cases(goal, cases, lambda _, inner: inner.prove(goal))
        return
    # The signs are worth proving only if they would be enough.
    hoped = scope.assuming(*(supposed(LT(0, fold)) for fold in folds([goal])))
    if not hoped.sample(goal).refutes(goal):
        yield scope.assuming(*signs(goal, scope)).directly(goal)
    if is_comparison(goal) and scope.depth < MAX_DEPTH:
        yield from by_induction(goal, scope.deeper())
        methods = [by_comparison] * (head_of(goal) is not EQ and len(folds([goal])) <= MAX_COMPARED)
        # A product's factors are compared through logarithms, so its closed form is the easier way.
        methods.insert(int(folds([goal])[-1].head is SUM), by_closed_form)
        for method in methods:
            yield from method(goal, scope.deeper())
    for step in restatements(goal):
        proof = scope.prove(arguments(step.claim)[0])
        yield proof and step.given(proof)
