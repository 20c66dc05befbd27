"""Which statements a name or a label calls for, as `show` and `verify --only` read it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING, TypeVar

from etc_sim.support.inputs import InputError
from proofs.language.names import GREEK

if TYPE_CHECKING:
    from proofs.language.definitions import Definition
    from proofs.tactics.statements import Statement

_Subject = TypeVar("_Subject", bound="Statement | Definition")
_GREEK_NAMES = {ord(letter): f" {name} " for name, letter in GREEK.items()}


def called(name: str, subjects: Sequence[_Subject], *, by_label: bool = True) -> list[_Subject]:
    """Those of this name, which may start with its author, or else those with this label, however it is spelt."""
    named = [subject for subject in subjects if name in (subject.name, f"{subject._author}.{subject.name}")]
    if named or not (by_label and name):
        return named
    exact = [subject for subject in subjects if label_of(subject).casefold() in (name.casefold(), f"({name})")]
    letters = "".join(words(name))
    return exact or [subject for subject in subjects if letters and "".join(words(label_of(subject))) == letters]


def words(text: str) -> list[str]:
    """What is left without case, accents, punctuation and possessives, with Greek letters spelt out."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold().translate(_GREEK_NAMES)
    return re.findall(r"[^\W_]+(?:\.\d+)*", re.sub(r"['’]s\b", "", parted))


@dataclass(frozen=True)
class Selection:
    """Which of the names that were asked for one source has, and what else it would answer to."""

    found: frozenset[str]
    spellings: list[str]


def selected(only: Sequence[str], subjects: Sequence[_Subject]) -> tuple[list[_Subject], Selection]:
    """Those that `only` calls for, in their own order; all of them if it is empty."""
    found = {name: called(name, subjects) for name in only}
    chosen = [subject for subject in subjects if not only or any(subject in each for each in found.values())]
    return chosen, Selection(frozenset(name for name in only if found[name]), spellings(subjects))


def spellings(subjects: Sequence[Statement | Definition]) -> list[str]:
    return [spelling for subject in subjects for spelling in (subject.name, label_of(subject)) if spelling]


def label_of(subject: Statement | Definition) -> str:
    return str(getattr(subject, "label", "") or "")


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> list[str]:
    folded = {other.casefold(): other for other in known}
    return [folded[match] for match in get_close_matches(name.casefold(), folded, cutoff=likeness)]


def unknown(kinds: str, name: str, near: Sequence[str], errors: Sequence[str]) -> InputError:
    """The `errors` of a file may be why it lacks the name."""
    hint = (
        f"did you mean {' or '.join(near)}?" if near else "`banditproof show` lists the names, and with --file a file's"
    )
    cause = f" ({'; '.join(errors)})" if errors else ""
    return InputError(f"no {kinds} is called {name!r}{cause}: {hint}")
