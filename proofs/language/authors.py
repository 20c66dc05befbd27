"""Whose a name is: the library's, or that of one of a user's modules.

In the kernel, the library's constants and the built-in ones have their plain names. A user's is called like
`notes.gap#2`, the second `gap` that notes.py has defined, so it takes no name from them whichever comes first.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from proofs.kernel.terms import Const
from proofs.language.functions import FUNCTIONS

LIBRARY = "library"
INTERACTIVE = "my"  # A notebook or a prompt, which has no file.

library_modules: dict[str, str] = {}  # Where each of the library's names comes from. The library fills this in.
namesakes: dict[str, list[Const]] = {}  # The constants that have been defined under each name, the latest last.
stated: set[tuple[str, str]] = set()  # The author and the name of each theorem and conjecture.


def author_of(namespace: Mapping[str, Any]) -> str:
    """Who speaks in the module with these globals."""
    if f"{namespace.get('__package__')}.".startswith("proofs.library."):
        return LIBRARY
    stem = re.sub(r"\W", "_", Path(namespace.get("__file__") or INTERACTIVE).stem)
    return f"{INTERACTIVE}_{stem}" if stem == LIBRARY else stem


def kernel_name(author: str, name: str) -> str:
    """The name for an author's next constant."""
    return name if author == LIBRARY else f"{author}.{name}#{len(_versions(author, name)) + 1}"


def shown_name(constant: Const) -> str:
    """Its name alone if that is clear; with its author if another has the name; with its number once it is replaced."""
    author, name, number = _parts(constant)
    if constant not in namesakes.get(name, ()):
        return constant.name
    own = _versions(author, name)
    is_built_in = any(function.name == name for function in FUNCTIONS)
    is_shared = own != namesakes[name] or is_built_in or _is_borrowed(author, name)
    return f"{author}." * is_shared + name + f"#{number}" * (constant is not own[-1])


def cited_name(author: str, name: str, reader: str) -> str:
    """A statement's name, with its author if the reader might take it for another."""
    is_shared = (reader not in (author, LIBRARY) and (reader, name) in stated) or _is_borrowed(author, name)
    return f"{author}." * is_shared + name


def owner(constant: Const) -> str:
    return _parts(constant)[0]


def is_replaced(constant: Const) -> bool:
    """Whether its author has since defined its name anew."""
    return "#" in shown_name(constant)


def _is_borrowed(author: str, name: str) -> bool:
    """Whether a user has taken one of the library's names."""
    return author != LIBRARY and name in library_modules


def _parts(constant: Const) -> tuple[str, str, str]:
    author, _, rest = constant.name.rpartition(".")
    name, _, number = rest.partition("#")
    return author or LIBRARY, name, number


def _versions(author: str, name: str) -> list[Const]:
    return [constant for constant in namesakes.get(name, ()) if owner(constant) == author]
