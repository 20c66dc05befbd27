"""Formulas that wrap. Browsers do not break MathML into lines, so a long formula is cut into short <math> elements.

The pieces are grouped as the formula is, and a group breaks only if it is too wide for a line of its own.
No symbol is added, dropped or moved.
"""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from markupsafe import Markup

from proofs.kernel.terms import Term
from proofs.language.printing import mathml

UNBROKEN = 24  # Characters, which leaves room for an indent on a phone.

_INFIX = ("→", "↔", "↦", "∨", "∧", "≤<=≠≥>", "+−", "·")  # Symbols that bind alike stand together.
_SPACED = set("".join(_INFIX[:-1]))
_FENCES = ("()", "[]", "{}", "||", "⌊⌋", "⌈⌉")


class _Part(NamedTuple):
    """An element that may be broken, between the symbols that must stay with its two ends."""

    before: list[Element]
    body: Element
    after: list[Element]


def formula(term: Term, *after: Element) -> Markup:
    return Markup(_set(_Part([], fromstring(mathml(term)), [*after])))


def listed(terms: Sequence[Term]) -> tuple[Markup, ...]:
    """Each comma stays with the end of its formula."""
    return (*(formula(term, fromstring("<mo>,</mo>")) for term in terms[:-1]), *map(formula, terms[-1:]))


def words(term: Term) -> list[str]:
    """The names that are set upright, such as Integrable and Φ."""
    return [name.text or "" for name in fromstring(mathml(term)).iter("mi") if name.get("mathvariant") == "normal"]


def _set(part: _Part) -> str:
    elements = [*part.before, part.body, *part.after]
    if part.body.tag != "mrow" or _width(part.body) <= UNBROKEN / 2 or sum(map(_width, elements)) <= UNBROKEN:
        return f'<math displaystyle="true">{"".join(map(_written, elements))}</math>'
    pieces = _pieces(part.body)
    pieces[0].before[:0] = part.before
    pieces[-1].after.extend(part.after)
    return _set(pieces[0]) if len(pieces) == 1 else f'<span class="group">{"".join(map(_set, pieces))}</span>'


def _pieces(row: Element) -> list[_Part]:
    symbols = [_symbol(child) for child in row]
    if len(row) == 3 and symbols[0] + symbols[2] in _FENCES:
        return [_Part([_fence(row[0], row[1], "prefix")], row[1], [_fence(row[2], row[1], "postfix")])]
    if _infix(row):
        return _chain(row, _infix(row))
    if "," in symbols:
        return [_Part([], row[index], row[index + 1 : index + 2]) for index in range(0, len(row), 2)]
    if ":" in symbols:
        return [_Part(row[:1], row[1], row[2:3]), _Part([], row[3], [])]
    # A function, a sum's sign or a minus, and what it applies to.
    return [_Part([_as("prefix", child) for child in row[:-1]], row[-1], [])]


def _chain(element: Element, alike: str) -> list[_Part]:
    """a + b − c as a, + b and − c."""
    if _infix(element) != alike:
        return [_Part([], element, [])]
    left, symbol, right = element
    first, *rest = _chain(right, alike)
    return [*_chain(left, alike), first._replace(before=[_as("infix", symbol)]), *rest]


def _infix(element: Element) -> str:
    symbol = _symbol(element[1]) if element.tag == "mrow" and len(element) == 3 else ""
    return next((alike for alike in _INFIX if symbol in set(alike)), "")


def _symbol(element: Element) -> str:
    return element.text or "" if element.tag == "mo" else ""


def _as(form: str, element: Element) -> Element:
    """Away from its operands, a symbol's place no longer tells the browser how to space it."""
    if element.tag == "mo":
        element.set("form", form)
    return element


def _fence(fence: Element, inside: Element, form: str) -> Element:
    """Nor can a fence be stretched to fit what it holds."""
    if storeys := _storeys(inside):
        fence.attrib.update(dict.fromkeys(("minsize", "maxsize"), "2.4em" if storeys == 1 else "3.6em"))
    return _as(form, fence)


def _storeys(element: Element) -> int:
    """How deeply fractions and sums are stacked."""
    return (element.tag in ("mfrac", "munderover")) + max(map(_storeys, element), default=0)


def _width(element: Element) -> float:
    """Roughly, in characters."""
    if not len(element):
        return len(element.text or "") + 1.5 * (_symbol(element) in _SPACED)
    widths = [_width(child) for child in element]
    return {"mfrac": max(widths), "munderover": 3.5}.get(element.tag, sum(widths))


def _written(element: Element) -> str:
    return tostring(element, encoding="unicode", short_empty_elements=False)
