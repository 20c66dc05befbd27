"""Calls such as T_i(t − 1), of functions that only the claim and its givens speak of. Each is a variable's call."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from proofs.kernel.terms import App, Lambda, Term, Var
from proofs.language.names import binder_names, bound_variable
from proofs.language.parsing.spellings import LETTERS
from proofs.language.parsing.statements import Chain, Compound, Statement

Change = Callable[[App], Term]

_NAME = re.compile(r"([^_]*)_?\{?((?:(?:hat|bar|tilde|star|prime|cal)(?![A-Za-z])_?)*)(.*?)\}?")


def rewritten(statement: Statement, change: Change) -> Statement:
    """The statement with each call changed, inner ones first."""
    if isinstance(statement, Compound):
        return Compound(statement.connective, tuple(rewritten(part, change) for part in statement.parts))

    @cache
    def rebuilt(term: Term) -> Term:
        if not any(variable.sort.domain for variable in term.free):
            return term
        if isinstance(term, Lambda):
            index = bound_variable(term, ())
            binder_names[function := Lambda(index, rebuilt(term(index)))] = index.name
            return function
        if isinstance(term, App):
            term = App(term.head, tuple(map(rebuilt, term.args)))
        return change(term) if isinstance(term, App) and isinstance(term.head, Var) else term

    return Chain(tuple(map(rebuilt, statement.sides)), statement.relations)


def calls_in(statements: Iterable[Statement]) -> list[App]:
    found: list[App] = []

    def noted(call: App) -> Term:
        found.append(call)
        return call

    for statement in statements:
        rewritten(statement, noted)
    return list(dict.fromkeys(found))


def parted(name: str) -> tuple[str, str]:
    """A name's family, which is its letter with any marks, and the rest of its subscript."""
    base, marks, index = match.groups() if (match := _NAME.fullmatch(name)) else (name, "", "")
    return f"{base}_{marks}".rstrip("_"), index


def family(name: str) -> str:
    return parted(name)[0]


def is_label(index: str) -> bool:
    """Whether a subscript holds a word, as T_max does."""
    return any(word not in LETTERS for word in re.findall(r"[A-Za-z]{3,}", index))


def mentioned(statement: Statement, apart_from: Iterable[Term] = ()) -> set[str]:
    """The names of its variables and functions, with their subscripts and the letters in those."""
    names = {variable.name for variable in statement.term.free.difference(apart_from)}
    indices = {parted(name)[1] for name in names}
    words = {word for index in indices if not is_label(index) for word in re.findall(r"[A-Za-z]+", index)}
    return names.union(indices, *([LETTERS[word]] if word in LETTERS else word for word in words))
