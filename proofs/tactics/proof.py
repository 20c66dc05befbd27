"""The object that a proof script writes its steps on."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from proofs import prover
from proofs.axioms.algebra import induction
from proofs.kernel.rules import Fact, assume, discharge, generalise, modus_ponens
from proofs.kernel.sorts import BOOL, INT, REAL, Sort
from proofs.kernel.terms import ADD, AND, EQ, IMPLIES, LE, LT, Const, Lambda, Term, Var, substitute
from proofs.language.authors import shown_name
from proofs.language.definitions import Definition, clarified
from proofs.language.from_sympy import to_statement, to_term, to_variable
from proofs.language.names import OMEGA, binder_names
from proofs.language.notation import StatementError
from proofs.language.printing import text
from proofs.language.sequents import Sequent, called, implication
from proofs.language.structure import head_of, rank
from proofs.prover.core import derived_rules
from proofs.tactics import acceptance, arithmetic_step
from proofs.tactics.acceptance import Accepted, Obligation
from proofs.tactics.clauses import Rule
from proofs.tactics.consistency import contradiction
from proofs.tactics.counterexamples import counterexample, is_plainly_false
from proofs.tactics.failures import ProofError, caller, reasons
from proofs.tactics.recall import Memory
from proofs.tactics.routine import RoutineSearch
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search
from proofs.tactics.statements import Conjecture
from proofs.tactics.witnesses import Existence

_a, _b, _c, _n, _p = Var("a"), Var("b"), Var("c"), Var("n", INT), Var("p", BOOL)


@dataclass(frozen=True)
class Step:
    """One line of a derivation, for display."""

    verb: str  # have, fix, assume, obtain, induction, or for a link of a chain its relation.
    terms: tuple[Term, ...]
    cites: tuple[str, ...]
    depth: int


class Proof:
    """The steps of one proof. Each is checked as it is written, and whatever it shows is at hand for later ones.

    `by=` takes a theorem, an instance `theorem.at(…)`, a definition to unfold, or a list of these.
    """

    def __init__(self, name: str, sequent: Sequent, automatic: Sequence[Rule], memory: Memory) -> None:
        self._name, self._sequent, self._automatic, self._memory = name, sequent, automatic, memory
        self._scope = reduce(Scope.adding, map(assume, sorted(sequent.givens, key=rank)), Scope())
        self._steps: list[Step] = []
        self._proved: dict[Term, Fact] = {}  # Side conditions come up again from step to step.
        self._lemmas: dict[Term, Rule] = {}  # The steps assume them, and they are proved once the script has ended.
        self._shown: dict[Fact, None] = {}  # All that has been in scope, in any block.
        self._depth = 0
        self._unopened: str | None = None  # An `assume`, `fix` or `obtain` whose block has not begun.
        self._induction: tuple[Var, Term, Term] | None = None
        self._unfolding: tuple[Definition, ...] = ()

    def have(self, statement: Any, *, by: Any = ()) -> None:
        """Prove a statement. If it mentions a random variable, it is about an arbitrary outcome."""
        goal = to_statement(called(statement))
        self._learn(self._step("have", (goal,), goal, by))

    def calc(self, start: Any) -> Chain:
        """Begin a chain of comparisons at `start`."""
        return Chain(self, to_term(start, REAL))

    def conclude(self, *, by: Any = ()) -> None:
        """Prove the theorem's claim. A script that needs no citation for this may leave it out."""
        claim = self._sequent.claim
        self._learn(self._step("have", (claim,), claim, by))

    def unfold(self, *definitions: Definition) -> None:
        """From here on, look inside these defined conditions. Defined numbers are always unfolded."""
        if not all(isinstance(definition, Definition) for definition in definitions):
            raise StatementError("unfold takes the names of definitions, such as Subgaussian, without arguments")
        self._unfolding += definitions

    def assume(self, statement: Any) -> AbstractContextManager[None]:
        """Suppose a statement for the length of a `with` block. What the block shows then holds on that condition."""
        condition = to_statement(called(statement))
        self._record("assume", (condition,))
        return self._block(None, condition)

    def fix(self, variable: Any, low: Any = None, high: Any = None) -> AbstractContextManager[None]:
        """Take an arbitrary value, from `low` to `high` if given. What the block shows then holds for all of them."""
        arbitrary = to_variable(variable)
        if self._constrains(arbitrary):
            raise StatementError(
                f"{text(arbitrary)} is not arbitrary, because a hypothesis mentions it: use another name"
            )
        limits = [LE(to_term(low), arbitrary)] if low is not None else []
        limits += [LE(arbitrary, to_term(high))] if high is not None else []
        condition = reduce(AND, limits) if limits else None
        self._record("fix", (condition or arbitrary,))
        return self._block(arbitrary, condition)

    def witness(self, statement: Any, *values: Any, by: Any = ()) -> None:
        """Prove `Exists(…)`, or a name for it, by showing that these values will do."""
        existence = Existence.at(to_statement(called(statement)), values, to_term)
        self._learn(existence.shown_by(self._step("have", (existence.conditions,), existence.conditions, by)))
        self._record("have", (existence.statement,))

    def obtain(self, statement: Any, *variables: Any, by: Any = ()) -> AbstractContextManager[None]:
        """Prove `Exists(…)`, or a name for it, and call the values that exist by these names in a `with` block.

        What the block shows without mentioning them holds afterwards.
        """
        goal = to_statement(called(statement))
        taken = {*goal.free, *self._sequent.variables, *self._scope.variables}

        def new(name: Any, sort: Sort) -> Var:
            if (variable := to_variable(name)) in taken or variable.sort != sort:
                raise StatementError(f"{text(variable)} cannot name what exists: use a new variable of sort {sort}")
            taken.add(variable)
            return variable

        existence = Existence.at(goal, variables, new)
        exists = self._step("have", (goal,), goal, by)
        self._record("obtain", (existence.conditions,))
        return self._obtained(existence, exists)

    def induction(self, variable: Any) -> None:
        """Suppose that, if n ≥ 1, the theorem holds at n − 1. The steps that follow must also cover n ≤ 0."""
        n = to_variable(variable)
        if n.sort != INT or n not in self._sequent.variables or self._depth or self._induction:
            raise StatementError("induction is on one integer variable of the theorem, once, outside every with block")
        whole = implication([given for given in self._sequent.givens if n in given.free], self._sequent.claim)
        hypothesis = IMPLIES(LE(1, n), substitute(whole, {n: ADD(n, -1)}))
        self._induction = n, whole, hypothesis
        self._record("induction", (hypothesis,))
        self._scope = self._scope.adding(assume(hypothesis))

    @contextmanager
    def _block(self, variable: Var | None, condition: Term | None) -> Iterator[None]:
        for fact in (yield from self._shown_under([assume(condition)] if condition else [])):
            fact = discharge(condition, fact) if condition else fact
            self._learn(_generalised(variable, fact) if variable else fact)

    @contextmanager
    def _obtained(self, existence: Existence, exists: Fact) -> Iterator[None]:
        for fact in (yield from self._shown_under(existence.taken_from(exists))):
            if fact.claim.free.isdisjoint(existence.values):
                self._learn(reduce(lambda fact, last: last.dropped_from(fact), reversed(existence.witnesses), fact))

    def _shown_under(self, facts: Iterable[Fact]) -> Generator[None, None, list[Fact]]:
        """Run the body of a `with` block with these facts at hand, and give those that it adds."""
        outer = self._scope
        self._scope = start = reduce(Scope.adding, facts, outer)
        self._depth, self._unopened = self._depth + 1, None
        try:
            yield
            return [fact for fact in self._scope.facts if fact not in start.facts]
        finally:
            self._scope, self._depth = outer, self._depth - 1

    def _constrains(self, variable: Var) -> bool:
        return any(variable in hypothesis.free for hypothesis in self._scope.hypotheses)

    def _learn(self, fact: Fact) -> list[Fact]:
        if OMEGA in fact.claim.free and not self._constrains(OMEGA):
            fact = generalise(OMEGA, fact)
        before, self._scope = self._scope, self._scope.adding(fact)
        return list(self._scope.facts[len(before.facts) :])

    def _forget(self, facts: list[Fact]) -> None:
        self._scope = replace(self._scope, facts=tuple(fact for fact in self._scope.facts if fact not in facts))

    def _record(self, verb: str, terms: tuple[Term, ...], cites: Sequence[str] = ()) -> None:
        self._check_opened()
        self._steps.append(Step(verb, terms, tuple(dict.fromkeys(cites)), self._depth))
        self._unopened = verb if verb in ("assume", "fix", "obtain") else None

    def _check_opened(self) -> None:
        if self._unopened:
            raise StatementError(f"{self._unopened} opens a block: write `with proof.{self._unopened}(…):`")

    def _step(self, verb: str, shown: tuple[Term, ...], goal: Term, by: Any) -> Fact:
        sources = list(by) if isinstance(by, list | tuple) else [by]
        heading = f"{caller()}: step {len(self._steps) + 1} of {self._name} does not follow"
        fact = self._prove(goal, heading, sources)
        self._record(
            verb, shown, [shown_name(s._constant) if isinstance(s, Definition) else _as_rule(s).name for s in sources]
        )
        return fact

    def _search(self, sources: Sequence[Any] = ()) -> Search:
        rules = [_as_rule(source) for source in sources if not isinstance(source, Definition)]
        definitions = [source for source in (*sources, *self._unfolding) if isinstance(source, Definition)]
        unfolding = frozenset(definition._constant for definition in definitions)
        automatic, routine = ([rule for rule in self._automatic if rule.is_routine == kind] for kind in (False, True))
        return Search(rules, automatic, unfolding, routine, proved=self._proved, lemmas=self._lemmas)

    def _prove(self, goal: Term, heading: str, sources: Sequence[Any] = ()) -> Fact:
        self._check_opened()
        find = partial(self._found, goal, heading, sources)
        fact = self._scope.knows(goal) or self._memory.step(goal, self._scope, self._search(sources), find)
        self._shown |= dict.fromkeys([*self._scope.facts, fact])
        return fact

    def _found(self, goal: Term, heading: str, sources: Sequence[Any]) -> Fact:
        if not self._induction or self._induction[0] not in goal.free:
            return _proved(goal, self._scope, self._search(sources), heading)
        if fact := self._search(sources).prove(goal, self._scope):
            return fact
        # Taken apart, the first cases are easy, and the last has an induction hypothesis with no condition.
        n, cases = self._induction[0], []
        for case in _first_cases(n):
            scope = self._scope.adding(assume(case))
            cases.append(discharge(case, _proved(goal, scope, self._search(sources), f"{heading} when {text(case)}")))
        return derived_rules.by_law(_p, [IMPLIES(case, _p) for case in _first_cases(_n)], [n, goal], *cases)

    def _run(self, script: Callable[[Proof], None], place: str) -> Accepted:
        fact, *definedness = map(self._with_lemmas_proved, self._steps_of(script, place))
        for statement, lemma in self._lemmas.items():  # Even a step that the claim does not need is shown as proved.
            if lemma not in self._automatic and any(statement in step.hypotheses for step in self._memory.originals):
                lemma.fact(self._memory.mode)
        return Accepted(self._sequent, self._closed(fact), tuple(definedness))

    def _steps_of(self, script: Callable[[Proof], None], place: str) -> list[Fact]:
        """The claim and then the guards, under the givens and the lemmas."""
        claim = self._sequent.claim
        try:
            definedness = [self._defined(obligation, place) for obligation in acceptance.of_givens(self._sequent)]
            script(self)
            definedness += [self._defined(obligation, place) for obligation in acceptance.of_claim(self._sequent)]
            fact = self._prove(claim, f"{place}: the steps of {self._name} do not reach its claim")
        except ProofError:
            self._check_consistent(place)  # Or the advice on a failed step could lead to a proof of nothing.
            raise
        if not self._memory.is_shipped:  # The library's givens were searched when its steps were stored.
            self._check_consistent(place)
        if (self._steps[-1].terms if self._steps else ()) != (claim,) and not self._scope.knows(claim):
            self._record("have", (claim,))
        return [fact, *definedness]

    def _check_consistent(self, place: str) -> None:
        if fact := contradiction(
            self._sequent.givens, [*self._shown, *self._scope.facts, *self._memory.originals], self._search()
        ):
            self._with_lemmas_proved(fact)  # A false lemma is not the givens' fault.
            raise ProofError(f"{place}: the hypotheses of {self._name} contradict each other")

    def _defined(self, obligation: Obligation, place: str) -> Fact:
        whole, self._scope = self._scope, self._scope.under([*obligation.givens, *self._lemmas])
        term, condition = obligation.guard
        fact = self._prove(condition, f"{place}: {text(term)} may be undefined: {self._name} must ensure")
        self._scope = whole
        return fact

    def _with_lemmas_proved(self, fact: Fact) -> Fact:
        for statement, lemma in self._lemmas.items():
            if statement in fact.hypotheses:
                fact = modus_ponens(discharge(statement, fact), lemma.fact(self._memory.mode))
        return fact

    def _closed(self, fact: Fact) -> Fact:
        """The theorem's whole statement, from its claim."""
        givens = self._sequent.givens
        if self._induction:
            n, whole, hypothesis = self._induction
            varying = [given for given in givens if n in given.free]
            step = generalise(n, discharge(hypothesis, derived_rules.discharged(varying, fact)))
            everywhere = modus_ponens(derived_rules.instance(induction, Lambda(n, whole)), step)
            fact = reduce(modus_ponens, map(assume, varying), derived_rules.instance(everywhere, n))
        return derived_rules.for_all(self._sequent.variables, derived_rules.discharged(givens, fact))


def _first_cases(n: Var) -> list[Term]:
    return [LE(n, 0), EQ(n, 1), LE(2, n)]


def _proved(goal: Term, scope: Scope, search: Search, heading: str) -> Fact:
    arithmetic_step.failed.clear()
    for attempt in _searches(goal, scope, search):
        if fact := attempt.start(goal, scope):
            return fact
    names = clarified([goal, *(fact.claim for fact in scope.facts), *(rule.statement for rule in search.cited)])
    raise ProofError("\n".join([heading, f"    {text(goal)}", *reasons(goal, scope, attempt), *names]))


def _searches(goal: Term, scope: Scope, search: Search) -> Iterator[Search]:
    """The cheaper come first, and each level is tried without routine facts before it is tried with them."""
    yield search.deepened(prover.QUICK)
    if is_plainly_false(goal, scope):
        return
    routine = RoutineSearch.after(search)
    yield routine.deepened(prover.QUICK)
    yield search.deepened(prover.ELEMENTARY)
    if (found := counterexample(goal, scope)) and not found.untested:
        return
    yield routine.deepened(prover.ELEMENTARY)
    if not scope.conditions <= search.unfolding:
        yield routine.opening(scope).deepened(prover.QUICK)
    yield search.deepened(prover.FULL)
    if arithmetic_step.has_failed_on_functions():
        yield routine.deepened(prover.FULL)


def _generalised(variable: Var, fact: Fact) -> Fact:
    binder_names[Lambda(variable, fact.claim)] = variable.name
    return generalise(variable, fact)


def _as_rule(source: Any) -> Rule:
    if isinstance(source, Conjecture):
        raise ProofError(f"{caller()}: {source.name} is a conjecture, so nothing that rests on it is proved")
    if isinstance(source, Fact):  # An axiom.
        return Rule.of(source, str(source.inputs[0]))
    if not isinstance(rule := getattr(source, "_rule", None), Rule):
        raise StatementError(f"by= takes theorems and definitions, not {source!r}")
    return rule


class Chain:
    """A chain of comparisons. Later steps know how its first expression compares with its last."""

    def __init__(self, proof: Proof, start: Term) -> None:
        self._proof, self._first, self._last = proof, start, start
        self._descends: bool | None = None
        self._so_far: Fact | None = None
        self._learnt: list[Fact] = []

    def eq(self, expr: Any, *, by: Any = ()) -> Chain:
        return self._link("=", EQ, None, expr, by)

    def le(self, expr: Any, *, by: Any = ()) -> Chain:
        return self._link("≤", LE, False, expr, by)

    def lt(self, expr: Any, *, by: Any = ()) -> Chain:
        return self._link("<", LT, False, expr, by)

    def ge(self, expr: Any, *, by: Any = ()) -> Chain:
        return self._link("≥", LE, True, expr, by)

    def gt(self, expr: Any, *, by: Any = ()) -> Chain:
        return self._link(">", LT, True, expr, by)

    def _link(self, symbol: str, relation: Const, descends: bool | None, expr: Any, by: Any) -> Chain:
        if {descends, self._descends} == {True, False}:
            raise StatementError("a chain goes one way: it cannot mix le or lt with ge or gt")
        previous, term = self._last, to_term(expr, REAL)
        goal = relation(term, previous) if descends else relation(previous, term)
        self._proof._forget(self._learnt)
        link = self._proof._step(symbol, (term,) if self._so_far else (previous, term), goal, by)
        self._so_far = self._joined(self._so_far, link, descends, term) if self._so_far else link
        self._last, self._descends = term, self._descends if descends is None else descends
        self._learnt = self._proof._learn(self._so_far)
        return self

    def _joined(self, earlier: Fact, link: Fact, descends: bool | None, term: Term) -> Fact:
        heads = [head for fact in (earlier, link) if isinstance(head := head_of(fact.claim), Const)]
        overall = min(heads, key=[LT, LE, EQ].index)
        premises = [
            heads[0](_b, _a) if self._descends else heads[0](_a, _b),
            heads[1](_c, _b) if descends else heads[1](_b, _c),
        ]
        conclusion = overall(_c, _a) if descends or self._descends else overall(_a, _c)
        return derived_rules.by_law(conclusion, premises, [self._first, self._last, term], earlier, link)
