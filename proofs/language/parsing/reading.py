"""The stages in order: tokens, punctuation, words, the grammar, then statements."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import Lambda, Term, Var
from proofs.language.constants import EXP, PI, is_whole
from proofs.language.parsing.asymptotics import explained
from proofs.language.parsing.calls import family
from proofs.language.parsing.defining import written_out
from proofs.language.parsing.limits import MAX_DEPTH, MAX_LENGTH, MAX_NESTING, MAX_SIZE, ReadingError
from proofs.language.parsing.logic import Logic
from proofs.language.parsing.nodes import Node, items
from proofs.language.parsing.punctuation import scan
from proofs.language.parsing.sharing import bearing_on
from proofs.language.parsing.spellings import HOW_TO_SUM, check_stars
from proofs.language.parsing.statements import Chain, Claim, Statement
from proofs.language.parsing.tokens import Source
from proofs.language.parsing.unknowns import as_variables
from proofs.language.parsing.vetting import check_not_redefined, with_sums_checked
from proofs.language.parsing.words import name_of, resolved
from proofs.language.ranges import INFINITY, index_names
from proofs.language.structure import arguments, opened, variables

_T = TypeVar("_T")
_TOO_DEEP = f"a formula may have at most {MAX_DEPTH} operations in a row or inside one another"


def parse_claim(
    claim: str | Statement,
    given: Sequence[str | Statement] = (),
    integers: Iterable[str] = (),
    *,
    constants: Iterable[str] = (),
    shared: bool = False,
) -> Claim:
    """Read a claim together with its givens, any of which may be a statement already. Raises ReadingError.

    The `constants` are known to be variables. Givens and integers that are `shared` count only if they bear on it.
    """
    if isinstance(claim, str) and not claim.strip():
        raise ReadingError("the claim is empty")
    declared = {typed: bool(re.search(r"\w[(\[]", typed)) for typed in integers}
    given = [*given, *(f"{typed} ∈ ℤ" for typed, is_call in declared.items() if is_call)]
    parts = [claim, *(part for part in given if not isinstance(part, str) or part.strip())]
    with explained([part for part in parts if isinstance(part, str)]):
        return _claim(parts, _names(typed for typed, is_call in declared.items() if not is_call), constants, shared)


def _claim(parts: Sequence[str | Statement], whole: set[str], constants: Iterable[str], shared: bool) -> Claim:
    asked = [] if shared else sorted(whole)
    built = variables(part.term for part in parts if not isinstance(part, str))
    stored = {variable: stored_name(variable.name) for variable in built}
    if len(set(stored.values())) < len(built):
        raise ReadingError("two symbols are spellings of one name, as eps and epsilon are: rename one of them")
    sources = _sources([part for part in parts if isinstance(part, str)], {*whole, *constants, *stored.values()})

    unread, claim = iter(sources), parts[0]
    statement, conditions = _read(next(unread), Logic.claim) if isinstance(claim, str) else (claim, [])
    givens = [g for part in parts[1:] for g in (_read(next(unread), Logic.givens) if isinstance(part, str) else [part])]
    givens = [*(bearing_on([statement, *conditions], givens) if shared else givens), *conditions]
    _check_size([statement.term, *(given.term for given in givens)])
    supposes = bool(conditions) and any(token.terminal in ("IF", "IMPLIES") for token in sources[0].tokens)
    statements, remarks = written_out([statement, *givens], conditions * supposes, whole, _check_size)
    called = {family(v.name) for part in statements for v in part.term.free if v.sort.domain}
    read = as_variables(statements, whole, _subscript)
    statement, givens = read.statement, [*read.givens]
    terms = [part.term for part in (statement, *givens, *read.calls)]

    whole |= {stored.get(variable, variable.name) for variable in filter(None, map(_declared_whole, givens))}
    whole |= {INFINITY.name, *(stored[variable] for variable in built if variable.sort == INT)}
    names = {variable: stored.get(variable, variable.name) for variable in variables(terms) if not variable.sort.domain}
    final = {variable: Var(name, INT if name in whole else REAL) for variable, name in names.items()}
    indices = {name for term in terms for name in index_names(term)}
    unused = [name for name in asked if name not in {*names.values(), *indices} and family(name) not in called]
    remarks += [*(f"{name} is declared an integer, but does not occur." for name in unused), *_reminders(givens)]
    read = replace(
        read,
        givens=tuple(given for given in givens if not _declared_whole(given)),
        spellings={**read.spellings, **_spellings(sources), **{name: v.name for v, name in stored.items()}},
        remarks=(*read.remarks, *remarks),
    ).substituted(final)
    check_not_redefined(read)
    return with_sums_checked(read) if indices else read


def _reminders(givens: Sequence[Statement]) -> list[str]:
    """A given such as 0 < e < 1 shows that a constant was taken for a variable."""
    sides = {side for given in givens if isinstance(given, Chain) and not given.term.free for side in given.sides}
    return [] if sides.isdisjoint({EXP(1), PI}) else ["Here e and π are the constants, and not variables."]


def _read(source: Source, build: Callable[[Logic, Node], _T]) -> _T:
    return build(Logic(source), _tree(source))


def _subscript(typed: str) -> list[Term]:
    [source] = _sources([typed], set())
    return _read(source, lambda logic, tree: [logic.expressions.term(item) for item in items(tree)])


def stored_name(name: str) -> str:
    """The name under which text would store the same variable."""
    with suppress(ValueError):
        [stored] = _names([name])
        return stored
    return name


def _names(integers: Iterable[str]) -> set[str]:
    """The stored names of variables, each of which may be a list such as `m, n`."""
    names = set()
    for typed in integers:
        for token in scan(typed[:MAX_LENGTH]).tokens:
            if token.terminal == "WORD" and name_of(token) not in ("e", "pi"):
                names.add(name_of(token))
            elif token.terminal != "COMMA":
                raise ReadingError(f"{typed} is not a variable, so it cannot be declared an integer")
    return names


def _sources(texts: Sequence[str], declared: set[str]) -> list[Source]:
    if sum(map(len, texts)) > MAX_LENGTH:
        raise ReadingError(f"a claim and its givens may have at most {MAX_LENGTH:,} characters")
    check_stars(texts)
    return resolved([scan(text) for text in texts], declared)


class _Scanned(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, source: Source) -> Any:  # type: ignore[override]
        return (Token(token.terminal, token.value, token.start, end_pos=token.end) for token in source.tokens)


@cache
def _grammar() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer=_Scanned)


def _tree(source: Source) -> Node:
    try:
        tree: Node = _grammar().parse(source)
    except UnexpectedToken as error:
        start, end = error.token.start_pos or 0, error.token.end_pos or 0
        if error.token.type == "$END":
            raise ReadingError(f"something is missing after '{source.quote(max(end - 30, 0), end)}'") from None
        before = source.quote(max(start - 30, 0), start)
        place = f"after '{before}'" if before else "at the start"
        advice = f": {HOW_TO_SUM}" * any(token.terminal == "BIG" for token in source.tokens)
        raise ReadingError(f"did not expect '{source.quote(start, end)}' {place}{advice}") from None
    widest = max(len(node.children) for node in Tree[Token]("", [tree]).iter_subtrees())
    if widest > 2 * MAX_DEPTH or _fold([tree], lambda node: getattr(node, "children", ()), max) > 3 * MAX_NESTING:
        raise ReadingError(_TOO_DEEP)
    return tree


def _check_size(terms: list[Term]) -> None:
    if len(terms) > MAX_DEPTH or _fold(terms, _parts, max) > MAX_DEPTH:
        raise ReadingError(_TOO_DEEP)
    if _fold(terms, _parts, sum) > MAX_SIZE:
        raise ReadingError(f"written out, a formula may have at most {MAX_SIZE:,} operations")


def _parts(term: Term) -> Sequence[Term]:
    return opened(term)[1:] if isinstance(term, Lambda) else arguments(term)


def _fold(roots: Sequence[_T], children: Callable[[_T], Sequence[_T]], combine: Callable[[list[int]], int]) -> int:
    """The greatest depth or size of any root. A loop, because what it guards against would overflow the stack."""
    measures: dict[int, int] = {}
    stack = list(roots)
    while stack:
        below = children(stack[-1])
        if waiting := [child for child in below if id(child) not in measures]:
            stack += waiting
        else:
            measures[id(stack.pop())] = 1 + combine([0, *(measures[id(child)] for child in below)])
    return max(measures[id(root)] for root in roots)


def _declared_whole(given: Statement) -> Var | None:
    """The n of `n ∈ ℤ`."""
    if isinstance(given, Chain) and isinstance(variable := given.sides[-1], Var) and given.term is is_whole(variable):
        return variable
    return None


def _spellings(sources: Sequence[Source]) -> dict[str, str]:
    """The first plain spelling of each variable, such as `eps` or `x1`."""
    found: dict[str, str] = {}
    for source in sources:
        for token in source.tokens:
            typed = source.quote(token.start, token.end)
            if token.terminal == "NAME" and re.fullmatch(r"[A-Za-z0-9_]+", typed):
                found.setdefault(token.value, typed)
    return {name: typed for name, typed in found.items() if name != typed}
