"""The values of unknown functions. Each becomes a variable that is named like its call, such as `T_i(t − 1)`.

All that then ties them together is that equal arguments give equal values (Ackermann's reduction). For that, a claim
keeps the equation between each such variable and its call.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import ADD, App, Term, Var
from proofs.language.constants import total
from proofs.language.domains import guards
from proofs.language.names import GREEK, GUARDED
from proofs.language.parsing import asymptotics
from proofs.language.parsing.calls import calls_in, family, is_label, parted, rewritten
from proofs.language.parsing.limits import MAX_CALLS, ReadingError
from proofs.language.parsing.spellings import HOW_TO_SUM, LETTERS
from proofs.language.parsing.statements import Chain, Claim, Statement, whole
from proofs.language.parsing.words import COUNTS, FUNCTION_LIKE, INDEXED
from proofs.language.printing import plain, text
from proofs.language.structure import head_of, variables

# Names whose meaning a reader takes for granted, so that no counterexample may choose their values.
_RESERVED = {
    asymptotics.ORDERS: asymptotics.ADVICE,
    r"(E|P|Pr|Prob|Var|Cov)(_.*)?": "may be an expectation or a probability: use a proof script, or rename it",
    r"(Sigma|sum|prod)(_.*)?": f"lacks its limits: {HOW_TO_SUM}",
    r"(sup|inf|lim|int|(arg)?(max|min))_[a-z]": "is not supported",
    r"(?i:.*(?<![a-z])d?kl.*)": "is not a known function: for the divergence between two coins write kl(p, q)",
    r".*_\{?prime.*": "may be a derivative, which is not supported: write it out, or rename it",
}
# Names that may be those of a function that check does not know, or slips.
_FAMILIAR = re.compile(r"([BCDHIJKQWd]|Gamma|gamma|zeta|phi|psi|Psi|sigma)(_(\d+|b|\{-\d\}))?")


def as_variables(statements: list[Statement], integers: Collection[str], read: Callable[[str], list[Term]]) -> Claim:
    """The first statement, given the others. `read` gives the terms of a subscript."""
    calls = calls_in(statements)
    if len(calls) > MAX_CALLS:
        raise ReadingError(f"a claim may have at most {MAX_CALLS} values of unknown functions")
    for call in calls:
        _check(call, statements)
    free = variables(statement.term for statement in statements)
    indices, integers = _indices(free, read), {*integers} - {v.name for v in free if not v.sort.domain}
    equations: list[Chain] = []
    declarations: list[Chain] = []
    spellings: dict[str, str] = {}

    @cache
    def value(call: App) -> Term:
        name, partial = call.head.name, [arg for arg in call.args if guards(arg)]
        variable = Var(_shown(call, calls) + GUARDED * bool(partial))
        spellings[variable.name] = f"{name}({', '.join(map(plain, call.args))})"
        args = (*indices.get(call.head, ()), *call.args)
        function = Var(family(name) if call.head in indices else name, REAL.of(*[REAL] * len(args)))
        equations.append(Chain((variable, function(*args)), ("=",)))
        if name in integers or family(name) in integers:
            declarations.append(whole(variable))
        return variable + 0 * total(partial) if partial else variable  # It is undefined where an argument is.

    statement, *givens = (rewritten(statement, value) for statement in statements)
    names = ", ".join(dict.fromkeys(text(Var(call.head.name)) for call in calls))
    remarks = (f"Of the unknown function{'s' * (', ' in names)} {names}, only what the givens say is assumed.",)
    return Claim(statement, (*givens, *declarations), spellings, remarks if calls else (), tuple(equations))


def _check(call: App, statements: Sequence[Statement]) -> None:
    name, shown = call.head.name, text(Var(call.head.name))
    for pattern, advice in _RESERVED.items():
        if re.fullmatch(pattern, name):
            raise ReadingError(f"{shown}(…) {advice}")
    if index := next((variable for variable in call.free if variable.sort == INT), None):
        raise ReadingError(
            f"{text(call)} varies with the index {text(index)} in an unknown way: define {shown} among the givens, or "
            "use a proof script"
        )
    if not _is_meant_to_be_unknown(name, statements):
        raise ReadingError(
            f"{shown} is not a known function: define it among the givens, as in {shown}(u) = …, or say there what is "
            "known of its values in the claim"
        )


def _is_meant_to_be_unknown(name: str, statements: Sequence[Statement]) -> bool:
    """Nobody means foo(x) ≥ 0 for every function foo, nor that y = sigmoid(x) says nothing of y."""
    claimed, *given = ([v for v in s.term.free if v.sort.domain and family(v.name) == family(name)] for s in statements)
    base, is_given = name.partition("_")[0], any(given)
    is_letter = len(base) == 1 or base in GREEK
    if _FAMILIAR.fullmatch(name) or (name == base and not is_letter and not name.isupper()):
        return is_given and bool(claimed)
    is_repeated = str(statements[0]).count(f"{text(Var(name))}(") > 1 and not re.fullmatch("[a-ei-z]", name)
    return is_given or (is_letter and (name != base or name in COUNTS or is_repeated))


def _indices(free: Sequence[Var], read: Callable[[str], list[Term]]) -> dict[Term, list[Term]]:
    """The subscripts that count as arguments: those of T_i and T_j, if one of them depends on the claim's variables."""
    names = {variable.name for variable in free}
    families: dict[str, dict[Var, str]] = defaultdict(dict)
    for function in (variable for variable in free if variable.sort.domain):
        name, index = parted(function.name)
        if index in names or index in LETTERS:
            families[name][function] = index
        elif index and not is_label(index):
            families[name][function] = ",".join(index) if index.isalpha() else index  # T_ij has two.
    found: dict[Term, list[Term]] = {}
    for relatives in (relatives for relatives in families.values() if len(relatives) > 1):
        terms: dict[Term, list[Term]] = {function: read(index) for function, index in relatives.items()}
        if any(isinstance(t, App) or (isinstance(t, Var) and t.name in names) for ts in terms.values() for t in ts):
            found |= terms
    return found


def _shown(call: App, calls: Sequence[App]) -> str:
    """A call's text. If a(x + y) is all that there is of a, it needs other brackets to read back as a call."""
    base = call.head.name.partition("_")[0]
    if FUNCTION_LIKE.fullmatch(base) or not (len(base) == 1 or base in LETTERS):
        return text(call)
    for other in (other for other in calls if family(other.head.name) == family(call.head.name)):
        if len(other.args) > 1 or head_of(other.args[0]) is not ADD or INDEXED.fullmatch(f"({text(other.args[0])})"):
            return text(call)
    inside = text(call.args[0])
    return text(Var(call.head.name)) + (f"[{inside}]" if INDEXED.fullmatch(f"[{inside}]") else f"(({inside}))")
