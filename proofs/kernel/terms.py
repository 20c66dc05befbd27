"""Terms: immutable, well sorted and hash-consed, so that `is` decides equality up to the names of bound variables.

Every term is in normal form: a head has all its arguments, and an argument that is a function is a `Lambda`.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NoReturn, TypeVar

from proofs.kernel.sorts import BOOL, INT, REAL, KernelError, Sort

MAX_EXPONENT = 1000

_S = TypeVar("_S", bound="Sealed")
_interned: dict[tuple[Any, ...], Any] = {}
_serial = itertools.count(1)


class Sealed:
    """An object that only the kernel fills in, and that nobody changes or copies."""

    __slots__ = ()

    def _refuse(self, *_: object) -> NoReturn:
        raise KernelError(f"a kernel {type(self).__name__} cannot be changed, copied or pickled")

    __setattr__ = __delattr__ = __reduce_ex__ = _refuse


def _seal(cls: type[_S], **fields: object) -> _S:
    sealed = object.__new__(cls)
    for name, value in fields.items():
        object.__setattr__(sealed, name, value)
    return sealed


class Term(Sealed):
    __slots__ = ("free", "height", "is_event", "sort")
    sort: Sort
    free: frozenset[Var]
    height: int  # How deeply its lambdas nest.
    is_event: bool  # Of a boolean term: it is measurable, so it may choose between numbers.

    # Shorthand only: nothing is simplified.
    def __add__(self, other: Term | int | Fraction) -> Term:
        return ADD(self, other)

    def __radd__(self, other: int | Fraction) -> Term:
        return ADD(other, self)

    def __mul__(self, other: Term | int | Fraction) -> Term:
        return MUL(self, other)

    def __rmul__(self, other: int | Fraction) -> Term:
        return MUL(other, self)

    def __neg__(self) -> Term:
        return MUL(-1, self)

    def __sub__(self, other: Term | int | Fraction) -> Term:
        return self + -other

    def __rsub__(self, other: int | Fraction) -> Term:
        return other + -self


def _intern(cls: type[_S], key: tuple[Any, ...], **fields: object) -> _S:
    defaults = {"free": frozenset(), "height": 0, "is_event": True}
    term: _S = _interned.setdefault((cls, *key), _seal(cls, **(defaults | fields)))
    return term


class Number(Term):
    __slots__ = __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: int | Fraction) -> Number:
        if type(value) not in (int, Fraction):
            raise KernelError(f"{value!r} is not an exact number")
        sort = INT if value.denominator == 1 else REAL
        return _interned.get((cls, value)) or _intern(cls, (value,), value=Fraction(value), sort=sort)


class Symbol(Term):
    __slots__ = __match_args__ = ("name",)
    name: str

    def __call__(self, *args: Term | int | Fraction) -> Term:
        return App(self, tuple(arg if isinstance(arg, Term) else Number(arg) for arg in args))


class Var(Symbol):
    __slots__ = ()

    def __new__(cls, name: str, sort: Sort = REAL) -> Var:
        if name.startswith("#"):
            raise KernelError("names that start with # are kept for bound variables")
        return _variable(name, sort)


@cache
def _variable(name: str, sort: Sort) -> Var:
    variable = _intern(Var, (name, sort), name=name, sort=sort)
    object.__setattr__(variable, "free", frozenset([variable]))
    return variable


def fresh(sort: Sort, hint: str = "x") -> Var:
    """A variable that occurs in no term so far."""
    while (Var, name := f"{hint}#{next(_serial)}", sort) in _interned:
        pass
    return Var(name, sort)


def unused(sort: Sort, taken: frozenset[Var]) -> Var:
    """A variable that is not `taken`. The same ones come up again and again, so that work on them is shared."""
    names = {variable.name for variable in taken}
    return _variable(next(name for count in itertools.count() if (name := f"'{count}") not in names), sort)


class Const(Symbol):
    """A new constant. With `keeps_integers`, its value is an integer whenever its numeric arguments are."""

    __slots__ = ("keeps_integers",)
    keeps_integers: bool

    def __new__(cls, name: str, sort: Sort, *, keeps_integers: bool = False, is_event: bool = False) -> Const:
        if (cls, name) in _interned:
            raise KernelError(f"{name} is already defined")
        return _intern(cls, (name,), name=name, sort=sort, keeps_integers=keeps_integers, is_event=is_event)


ADD, MUL, MAX, MIN = (Const(name, REAL.of(REAL, REAL), keeps_integers=True) for name in ("+", "*", "max", "min"))
ABS = Const("abs", REAL.of(REAL), keeps_integers=True)
POW = Const("^", REAL.of(REAL, INT), keeps_integers=True)  # Repeated multiplication: the exponent is a numeral.
IF = Const("if", REAL.of(BOOL, REAL, REAL), keeps_integers=True)
LE, LT, EQ = (Const(name, BOOL.of(REAL, REAL)) for name in ("<=", "<", "="))  # EQ takes any two of one sort.
AND, OR, IMPLIES = (Const(name, BOOL.of(BOOL, BOOL)) for name in ("and", "or", "=>"))
NOT = Const("not", BOOL.of(BOOL))
FORALL = Const("forall", BOOL.of(BOOL.of(REAL)))  # Takes a lambda over any sort.


class App(Term):
    __slots__ = ("args", "head")
    __match_args__ = ("head", "args")
    head: Symbol
    args: tuple[Term, ...]

    def __new__(cls, head: Symbol, args: tuple[Term, ...]) -> App:
        known: App | None = _interned.get((cls, head, args))
        if known is not None:
            return known
        if type(head) not in (Var, Const) or any(type(arg) not in (Number, Var, Const, App, Lambda) for arg in args):
            raise KernelError("terms are built from terms")
        args = tuple(map(expanded, args))
        sort, is_event = _check(head, args)
        free, height = _union(head.free, *[arg.free for arg in args]), max([arg.height for arg in args])
        return _intern(cls, (head, args), head=head, args=args, sort=sort, free=free, height=height, is_event=is_event)


_union = cache(frozenset[Var].union)  # Terms are many, and their sets of variables few.


def _check(head: Symbol, args: tuple[Term, ...]) -> tuple[Sort, bool]:
    """The sort of an application, and whether it is an event."""
    domain = head.sort.domain
    if not args or len(args) != len(domain):
        raise KernelError(f"{head.name} takes {len(domain)} arguments, not {len(args)}")
    if head is EQ:
        left = args[0].sort
        domain = (REAL.of(*left.domain) if left.result == INT else left,) * 2
    elif head is FORALL and len(args[0].sort.domain) == 1:
        domain = (BOOL.of(*args[0].sort.domain),)
    for arg, sort in zip(args, domain, strict=True):
        if not arg.sort.fits(sort):
            raise KernelError(f"{head.name} needs an argument of sort {sort}, not {arg.sort}")
    if head is POW and not (isinstance(args[1], Number) and 0 <= args[1].value <= MAX_EXPONENT):
        raise KernelError(f"repeated multiplication needs a numeral from 0 to {MAX_EXPONENT}")

    events = all(arg.is_event for arg in args if arg.sort.result == BOOL)
    if head in (LE, LT, EQ, AND, OR, IMPLIES, NOT, FORALL):
        return BOOL, events and all(sort in (REAL, BOOL, BOOL.of(INT)) for sort in domain)
    if not events:
        raise KernelError("an event may hold only comparisons, connectives and quantifiers over integers")
    whole = isinstance(head, Const) and head.keeps_integers and all(arg.sort.result != REAL for arg in args)
    return INT if whole else head.sort.result, head.is_event


class Lambda(Term):
    """The function that takes `variable` to `body`. Call it to reach the body."""

    __slots__ = ("_body", "_bound")
    _bound: Var
    _body: Term

    def __new__(cls, variable: Var, body: Term) -> Lambda:
        if type(variable) is not Var or not isinstance(body, Term):
            raise KernelError("a lambda binds a variable in a term")
        body = expanded(body)
        # Named after its height, the bound variable is canonical, and no inner lambda can capture it.
        bound = _variable(f"#{body.height + 1}", variable.sort)
        return _bind(bound, _rename(body, variable, bound))

    def __call__(self, *args: Term) -> Term:
        first, *rest = args
        body = _beta(self, first)
        if not rest:
            return body
        if not isinstance(body, Lambda):
            raise KernelError("too many arguments")
        return body(*rest)


@cache
def _beta(function: Lambda, value: Term) -> Term:
    if type(value) is Var and value.sort == function._bound.sort:
        return _rename(function._body, function._bound, value)
    return substitute(function._body, {function._bound: value})


@cache
def _bind(bound: Var, body: Term) -> Lambda:
    fields = {"free": body.free - {bound}, "height": body.height + 1, "is_event": body.is_event}
    return _intern(Lambda, (bound, body), _bound=bound, _body=body, sort=body.sort.of(bound.sort), **fields)


@cache
def _rename(term: Term, old: Var, new: Var) -> Term:
    if old not in term.free:
        return term
    if isinstance(term, App):
        return App(new if term.head is old else term.head, tuple(_rename(arg, old, new) for arg in term.args))
    return _bind(term._bound, _rename(term._body, old, new)) if isinstance(term, Lambda) else new


def expanded(term: Term) -> Term:
    """A function symbol f as λx. f(x); any other term as it is."""
    return _expand(term) if isinstance(term, Symbol) and term.sort.domain else term


@cache
def _expand(symbol: Symbol) -> Term:
    variables = [fresh(sort) for sort in symbol.sort.domain]
    return abstract(variables, symbol(*variables))


def abstract(variables: list[Var], body: Term) -> Term:
    for variable in reversed(variables):
        body = Lambda(variable, body)
    return body


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables, all at once, and beta-reduce. Nothing is captured."""
    for variable, value in values.items():
        if not value.sort.fits(variable.sort):
            raise KernelError(f"{variable.name} has sort {variable.sort}, and its value has sort {value.sort}")
    return _substitute(term, tuple((variable, expanded(value)) for variable, value in values.items()))


@cache
def _substitute(term: Term, values: tuple[tuple[Var, Term], ...]) -> Term:
    needed = tuple(pair for pair in values if pair[0] in term.free)
    if not needed:
        return term
    if isinstance(term, App):
        args = tuple(_substitute(arg, needed) for arg in term.args)
        function = _substitute(term.head, needed)
        return function(*args) if isinstance(function, Lambda) else App(term.head, args)
    if isinstance(term, Lambda):
        if not any(value.height for _, value in needed):  # No lambda enters, so no bound name changes.
            return _bind(term._bound, _substitute(term._body, needed))
        variable = unused(term._bound.sort, term.free.union(*(value.free for _, value in needed)))
        return Lambda(variable, _substitute(term(variable), needed))
    return needed[0][1]


def instantiate(claim: Term, values: Sequence[Term]) -> Term:
    """The body of ∀x₁ … ∀xₙ. p at these values."""
    pairs = {}
    for value in values:
        if not (isinstance(claim, App) and claim.head is FORALL and isinstance(predicate := claim.args[0], Lambda)):
            raise KernelError("this rule needs a fact whose head is forall")
        pairs[predicate._bound], claim = value, predicate._body
    return substitute(claim, pairs)


def forall(variables: list[Var], body: Term) -> Term:
    for variable in reversed(variables):
        body = FORALL(Lambda(variable, body))
    return body


FALSE, TRUE = LT(0, 0), LE(0, 0)
