"""Givens such as h(u) = u·log(u), which define h if u occurs nowhere else."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from proofs.kernel.terms import App, Term, Var, substitute
from proofs.language.constants import total
from proofs.language.domains import guards
from proofs.language.parsing.calls import calls_in, family, is_label, mentioned, parted, rewritten
from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.statements import Chain, Statement
from proofs.language.printing import text
from proofs.language.ranges import index_names, name_indices
from proofs.language.structure import head_of


def pattern(given: Statement) -> App | None:
    """The h(u, v) of a given that has the form of a definition."""
    if not (isinstance(given, Chain) and given.relations == ("=",)):
        return None
    call, body = given.sides
    if not (isinstance(call, App) and isinstance(call.head, Var)) or call.head in body.free:
        return None
    return call if len({arg for arg in call.args if isinstance(arg, Var)}) == len(call.args) else None


def written_out(
    statements: list[Statement],
    supposed: Collection[Statement],
    integers: Collection[str],
    check_size: Callable[[list[Term]], None],
) -> tuple[list[Statement], list[str]]:
    """The claim and its other givens with each definition put in, and remarks on how the equations were read.

    Those that are `supposed` stood after an "if".
    """
    places, remarks = _definitions(statements), []
    for place in places:
        _check_is_meant(statements[place], statements, supposed, integers)
    current = dict(enumerate(statements))
    defined = []
    for place in places:
        # Of definitions that go round in a circle, the last comes to call itself, and stays an equation.
        if isinstance(given := current[place], Chain) and (call := pattern(given)):
            del current[place]
            put_in = partial(_instance, call, given.sides[1], check_size)
            current = {at: rewritten(statement, put_in) for at, statement in current.items()}
            check_size([statement.term for statement in current.values()])
            remarks.append(f"{statements[place]} is read as a definition.")
            defined.append(call.head.name)
    left = calls_in(current.values())
    for name in (call.head.name for call in left):
        relatives = [other for other in defined if family(other) == family(name)]
        if relatives and any(map(_is_indexed, (name, *relatives))):
            raise ReadingError(
                f"{text(Var(relatives[0]))} is defined, but {text(Var(name))} is not: make the subscript an argument"
            )
    for given in [*current.values()][1:]:
        if (call := pattern(given)) and sum(other.head is call.head for other in left) > 1:
            remarks.append(f"{given} holds at that one point. A definition needs a letter that occurs nowhere else.")
    return [*current.values()], remarks


def _check_is_meant(
    given: Statement, statements: Sequence[Statement], supposed: Collection[Statement], integers: Collection[str]
) -> None:
    if not (isinstance(given, Chain) and (call := pattern(given))):
        return
    body, others = given.sides[1], [other for other in statements if other is not given]
    is_idle = any(v.name in integers and v not in body.free for v in call.free)  # As n is in T(n) = m.
    if (given in supposed or is_idle) and any(call.head in other.term.free for other in others):
        raise ReadingError(
            f"{given} may be a definition, or an equation at one point: make a definition a given of its own, in a new "
            "letter, and for one point say something of its letter too, such as its range"
        )
    for other in others[1:] if guards(body) else ():
        first = other.sides[0] if isinstance(other, Chain) and other.relations == ("=",) else body
        if head_of(first) is call.head and first.free == {call.head}:
            raise ReadingError(f"{other} may add a case to {given}, which is not supported: check that point apart")


def _is_indexed(name: str) -> bool:
    index = parted(name)[1]
    return not is_label(index) and any(map(str.isalpha, index))


def _definitions(statements: Sequence[Statement]) -> list[int]:
    """Their places. Several may share a parameter, if each uses it."""
    found = {place: call for place, given in enumerate(statements) if place and (call := pattern(given))}
    while True:
        local = {place: call for place, call in found.items() if _is_local(place, statements, found)}
        if local == found:
            break
        found = local
    heads = [call.head for call in found.values()]
    return [place for place, call in found.items() if heads.count(call.head) == 1]


def _is_local(place: int, statements: Sequence[Statement], candidates: dict[int, App]) -> bool:
    """Whether the parameters of an equation occur nowhere else. A subscript counts, since nothing is put in there."""
    elsewhere: set[str] = set()
    for at, statement in enumerate(statements):
        own = {*candidates[at].args} if at in candidates else set()
        bound = own if at == place else own & _used(statement) & _used(statements[place])
        elsewhere |= mentioned(statement, apart_from=bound)
    free = [arg for arg in candidates[place].args if isinstance(arg, Var) and arg.name not in elsewhere]
    if len(free) < len(candidates[place].args) and _used(statements[place]).intersection(free):
        raise ReadingError(
            f"{statements[place]} may be a definition, or an equation at one point: for a definition, give each "
            "argument a letter that occurs nowhere else"
        )
    return len(free) == len(candidates[place].args)


def _used(equation: Statement) -> frozenset[Var]:
    return equation.sides[-1].free if isinstance(equation, Chain) else frozenset()


def _instance(defined: App, body: Term, check_size: Callable[[list[Term]], None], call: App) -> Term:
    if call.head is not defined.head:
        return call
    values = {variable: arg for variable, arg in zip(defined.args, call.args, strict=True) if isinstance(variable, Var)}
    unused = [arg for variable, arg in values.items() if variable not in body.free and guards(arg)]
    instance = substitute(body, values)
    check_size([instance := instance + 0 * total(unused) if unused else instance])  # An argument must be defined.
    return name_indices(instance, index_names(body))
