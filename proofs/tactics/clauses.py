"""A lemma or hypothesis as rules of the form: for all variables, the premises give the conclusion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from proofs.kernel.clauses import is_interpreted
from proofs.kernel.rules import Fact
from proofs.kernel.sorts import BOOL, OUTCOME, REAL
from proofs.kernel.terms import AND, FORALL, IMPLIES, LE, Const, Term, Var, fresh
from proofs.language.functions import FUNCTIONS
from proofs.language.structure import applied, arguments, atoms, head_of, is_defined, is_transparent, operands, unfolded
from proofs.storage.modes import Mode
from proofs.tactics.matching import Matcher, Values, matches

# The way from a statement down to one conclusion: variables to fill in, a side of a conjunction, or one of these.
PREMISE, UNFOLD = "premise", "unfold"
Path = tuple[tuple[Var, ...] | int | str, ...]


def is_condition(term: Term) -> bool:
    """Whether a formula is a named condition such as Integrable(X), of which arithmetic knows nothing."""
    head = head_of(term)
    is_named = isinstance(head, Const) and head is not FORALL and not is_interpreted(term)
    return term.sort == BOOL and is_named and not is_transparent(term)


@cache
def is_structured(term: Term) -> bool:
    """Whether proving a formula takes more than arithmetic, because it holds a quantifier or a named condition."""
    parts = (arg for arg in arguments(term) if arg.sort == BOOL)
    return head_of(term) is FORALL or is_condition(term) or any(map(is_structured, parts))


def is_elementary(term: Term) -> bool:
    return head_of(term) in FUNCTIONS


@dataclass(frozen=True, eq=False)
class Rule:
    """Something that can be cited. `fact` is called only when it is used, so that lemmas are proved on demand."""

    name: str
    statement: Term
    fact: Callable[[Mode], Fact]
    variables: tuple[Var, ...] = ()  # The names of its outermost quantifiers.
    chosen: Values = field(default_factory=dict)  # The values that the script gave to some of them.
    is_case: bool = False  # Its premise is one case of a split, for arithmetic to make, and is not to be proved.
    is_routine: bool = False  # It is used uncited, but only after a search without it has failed.

    @classmethod
    def of(cls, fact: Fact, name: str = "", *, is_case: bool = False) -> Rule:
        return cls(name, fact.claim, lambda _: fact, is_case=is_case)


@dataclass(frozen=True, eq=False)
class Clause:
    path: Path
    premises: tuple[Term, ...]
    conclusion: Term

    @cached_property
    def holes(self) -> tuple[Var, ...]:
        return tuple(hole for step in self.path if isinstance(step, tuple) for hole in step)

    @cached_property
    def triggers(self) -> list[Term]:
        """The terms of the conclusion whose presence calls for this clause, the most telling kind first."""
        found = _outermost(self.conclusion)
        everything = atoms([self.conclusion])
        named = [t for t in found if isinstance(head_of(t), Const) and not is_elementary(t)]
        of_variables = [t for t in everything if isinstance(t.head, Var)]
        fillable = frozenset(hole for hole in self.holes if hole.sort != OUTCOME)
        for kind in (named, of_variables, everything):
            if useful := [t for t in kind if not fillable or t.free & fillable]:
                widest = [t for t in useful if not any(t.free & fillable < u.free & fillable for u in useful)]
                return [t for t in useful if t in widest or t in arguments(self.conclusion)]
        return []

    @cached_property
    def idle(self) -> Values:
        """The holes that belong to the statement's other clauses. Any value will do for them."""
        used = self.conclusion.free.union(*(premise.free for premise in self.premises))
        return {hole: hole for hole in self.holes if hole not in used}

    @cached_property
    def is_termwise(self) -> bool:
        """Whether it compares two terms of one kind, as in: if f ≤ g then Σf ≤ Σg."""
        sides = list(arguments(self.conclusion))
        return len(sides) == 2 and sides == self.triggers and sides[0].free != sides[1].free

    def key(self, values: Values) -> tuple[object, ...]:
        return self, *(values[hole] for hole in self.holes)

    def matches(self, targets: Sequence[Term], known: Sequence[Term], start: Values) -> Iterator[Values]:
        """Values under which a trigger is one of the `targets`. `known` formulas may settle further variables."""
        for seed in self._with_conditions(known, start):
            for target in targets:
                # One trigger is enough, or a recursion would be unrolled upwards as well as downwards.
                fits = (list(self.fit(trigger, target, seed)) for trigger in self.triggers)
                for values in next(filter(None, fits), []):
                    for more in self._with_other_terms([t for t in targets if t is not target], values):
                        yield from self._with_conditions(known, more)

    def bounding(self, goal: Term, start: Values) -> Iterator[Values]:
        """Values under which the conclusion is the goal or, failing that, has the goal's upper bound."""
        if head_of(self.conclusion) is head_of(goal) is LE:
            upper = Matcher(frozenset(self.holes)).match(arguments(self.conclusion)[1], arguments(goal)[1], start)
            found = list(self.fit(self.conclusion, goal, start)) or upper
            yield from (values for values in found if not self.is_open(self.conclusion, values))

    def fit(self, pattern: Term, target: Term, values: Values) -> Iterator[Values]:
        if head_of(pattern) is not head_of(target) and head_of(pattern) not in self.holes:
            return
        found = matches(self.holes, pattern, target, values)
        yield from found
        if not found and is_condition(pattern):
            # Its numbers may be equal only under the hypotheses, which is for the solver to see.
            pairs = zip(arguments(pattern), arguments(target), strict=True)
            others = [pair for pair in pairs if not pair[0].sort.fits(REAL)]
            yield from Matcher(frozenset(self.holes)).match_all(others, values)

    def is_open(self, term: Term, values: Values) -> bool:
        return any(hole in term.free and hole not in values for hole in self.holes)

    def _with_other_terms(self, targets: Sequence[Term], values: Values) -> Iterator[Values]:
        for pattern in _outermost(self.conclusion):
            if self.is_open(pattern, values) and not is_elementary(pattern):
                found = [more for target in targets for more in self.fit(pattern, target, values)]
                for more in found:
                    yield from self._with_other_terms(targets, more)
                if found:
                    return
        yield values

    def _with_conditions(self, known: Sequence[Term], values: Values) -> Iterator[Values]:
        """First the extensions under which premises are known already, then the values as they are."""
        for premise in self.premises:
            if is_structured(premise) and self.is_open(premise, values):
                candidates = [formula for formula in known if head_of(formula) is head_of(premise)]
                if found := [more for formula in candidates for more in matches(self.holes, premise, formula, values)]:
                    for more in found:
                        yield from self._with_conditions(known, more)
                    break
        yield values


def _outermost(term: Term) -> list[Term]:
    """The atoms of a term that stand inside no other atom, but for elementary functions."""
    inner = [atom for arg in arguments(term) for atom in _outermost(arg)]
    if not arguments(term) or is_interpreted(term):
        return list(dict.fromkeys(inner))
    return [term, *inner] if is_elementary(term) else [term]


@cache
def clauses(statement: Term, unfolding: frozenset[Const] = frozenset()) -> tuple[Clause, ...]:
    """The clauses of a statement, looking inside the conditions that are named in `unfolding`."""
    return tuple(_clauses(statement, (), (), unfolding))


def _clauses(term: Term, path: Path, premises: tuple[Term, ...], unfolding: frozenset[Const]) -> Iterator[Clause]:
    head, args = head_of(term), arguments(term)
    if head is FORALL:
        holes = []  # Filled in all at once, since each partial instance would be a new term.
        while head_of(term) is FORALL:
            holes.append(fresh(arguments(term)[0].sort.domain[0]))
            term = applied(arguments(term)[0], holes[-1])
        yield from _clauses(term, (*path, tuple(holes)), premises, unfolding)
    elif head is IMPLIES:
        yield from _clauses(args[1], (*path, PREMISE), (*premises, *operands(args[0], AND)), unfolding)
    elif head is AND:
        for side in (0, 1):
            yield from _clauses(args[side], (*path, side), premises, unfolding)
    else:
        yield Clause(path, premises, term)
        if head in unfolding and is_defined(term):
            yield from _clauses(unfolded(term), (*path, UNFOLD), premises, unfolding)
