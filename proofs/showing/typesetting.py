"""Whole LaTeX documents that pdflatex compiles, whatever a label or a docstring holds."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from proofs.language.formats import Latex
from proofs.language.printing import latex, sorts
from proofs.language.sequents import Sequent
from proofs.tactics.proof import Step

# TeX cannot break a line inside \left…\right, so a formula that is too wide is scaled to fit.
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,graphicx}
\addtolength{\textwidth}{4cm}\addtolength{\hoffset}{-2cm}
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\raggedright
\newcommand{\fit}[1]{\sbox0{$\displaystyle #1$}%
  \ifdim\wd0>0.9\linewidth\resizebox{0.9\linewidth}{!}{\usebox0}\else\usebox0\fi}
\begin{document}"""
_END = r"\end{document}"
_IN_TEXT = {
    **{character: "\\" + character for character in "_#$%&{}"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "[": "{[}",
    "]": "{]}",
    '"': "''",
    "`": "`{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_IN_MATH = {"√": r"\surd", "∑": r"\sum", "∏": r"\prod", "∞": r"\infty", "×": r"\times", "±": r"\pm", "≈": r"\approx"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", ("`", "'", "^", "~", '"', "v", "c"), strict=True))


def escaped(prose: str) -> str:
    """Text that stays text. A character that LaTeX has no command for is shown as its code point."""
    return re.sub(r"[^A-Za-z0-9 .,:;!?'()/*+=@-]\u0302?", _character, " ".join(prose.split()))


def _character(match: re.Match[str]) -> str:
    character, hat = match[0][0], match[0][1:]
    if character in _IN_TEXT:
        return _IN_TEXT[character]
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0])
    if script:
        symbol = f"{{}}{script}{{{Latex().symbol(unicodedata.normalize('NFKC', character))}}}"
    else:
        symbol = _IN_MATH.get(character) or Latex().symbol(character)
    return rf"\(\hat{{{symbol}}}\)" if hat else rf"\({symbol.strip()}\)"


def statement(title: str, sequent: Sequent | None, doc: str, steps: Sequence[Step], notes: Mapping[str, str]) -> str:
    parts = [rf"\section*{{{escaped(title)}}}"]
    if sequent:
        kinds = sorts(sequent.variables)
        terms = [*(("Given", given) for given in sequent.givens), ("Claim", sequent.claim)]
        items = [rf"[{word}] \fit{{{latex(term)}}}" for word, term in terms]
        parts.append(_list("description", [f"[For] {escaped(kinds)}", *items] if kinds else items))
    parts += [escaped(doc), _list("enumerate", map(_step, steps))]
    return _document([*parts, *(rf"\textbf{{{word}:}} {escaped(note)}" for word, note in notes.items() if note)])


def contents(groups: Mapping[str, Mapping[str, str]]) -> str:
    parts = []
    for kind, names in groups.items():
        if items := [f"[{escaped(name)}] {escaped(about)}" for name, about in names.items()]:
            parts += [rf"\section*{{{kind.title()}}}", _list("description", items)]
    return _document(parts or ["Nothing is stated."])


def with_errors(document: str, errors: Iterable[str]) -> str:
    return document.removesuffix(_END) + "".join(rf"\textbf{{Error:}} {escaped(e)}\par " for e in errors) + _END


def _step(step: Step) -> str:
    *start, last = map(latex, step.terms)
    verb = rf"\text{{{escaped(step.verb)} }}" if step.verb[0].isalpha() else Latex().symbol(step.verb)
    formula = " ".join([r"\quad" * step.depth, *(start or ["{}"]), verb, last])
    return rf" \fit{{{formula}}}" + (rf" \quad by {escaped(', '.join(step.cites))}" if step.cites else "")


def _list(kind: str, items: Iterable[str]) -> str:
    lines = [rf"\item{item}" for item in items]
    return "\n".join([rf"\begin{{{kind}}}", *lines, rf"\end{{{kind}}}"]) if lines else ""


def _document(parts: Iterable[str]) -> str:
    return "\n\n".join([_PREAMBLE, *filter(None, parts), _END])
