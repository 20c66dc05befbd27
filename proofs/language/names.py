"""How variables and defined constants are named when a term is shown."""

import itertools
import re
import unicodedata
from collections.abc import Collection

from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import Const, Lambda, Term, Var

OMEGA = Var("omega", OUTCOME)  # The arbitrary outcome at which a proof's pointwise steps are taken.
# Ends the name of a variable that stands for a value such as T(1/x), and occurs only as T(1/x) + 0·(1/x).
GUARDED = "#0"

binder_names: dict[Lambda, str] = {}  # What the author called each bound variable.
contexts: dict[Const, tuple[Var, ...]] = {}  # The leading parameters of a definition that go without saying.

_SMALL = {unicodedata.name(chr(code)).split()[-1].lower(): chr(code) for code in range(0x3B1, 0x3CA)}
_SMALL["lambda"] = _SMALL.pop("lamda")
del _SMALL["omicron"]
_CAPITALS = ("gamma", "delta", "theta", "lambda", "xi", "pi", "sigma", "upsilon", "phi", "psi", "omega")
GREEK = _SMALL | {name.title(): _SMALL[name].upper() for name in _CAPITALS}
_SHORT = {"eps": "epsilon", "lam": "lambda"}


def spelling(name: str) -> tuple[str, str]:
    """The letter and the subscript of a name such as `Delta_1`."""
    base, _, subscript = re.sub(r"#\d+$", "", name).partition("_")
    return GREEK.get(_SHORT.get(base, base), base), subscript


def bound_variable(function: Lambda, taken: Collection[str]) -> Var:
    """A variable with which to open a lambda, named like nothing else in sight."""
    sort = function.sort.domain[0]
    letters = ["omega"] if sort == OUTCOME else list("fgh" if sort.domain else "jitsr" if sort == INT else "xyz")
    wishes = [binder_names[function]] if function in binder_names else []
    numbered = (f"{letters[0]}_{count}" for count in itertools.count(1))
    used = {spelling(name) for name in (*taken, *(variable.name for variable in function.free))}
    return Var(next(name for name in itertools.chain(wishes, letters, numbered) if spelling(name) not in used), sort)


def names_in(term: Term) -> frozenset[str]:
    return frozenset(variable.name for variable in term.free)
