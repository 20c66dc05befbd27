"""The pieces of a formula in plain text, LaTeX and MathML. Names are escaped here, and nowhere else."""

import html
import re
from typing import ClassVar

from proofs.language.names import GREEK, spelling


class Text:
    stacks = False  # Whether fractions and exponents are laid out in two dimensions, and so need no brackets.
    decimals = True
    symbols = True  # Whether a function may be shown by a symbol or by fences, and not by its name.

    def name(self, name: str) -> str:
        letter, subscript = spelling(name)
        return f"{letter}_{subscript}" if subscript else letter

    def word(self, word: str) -> str:
        return word

    def number(self, digits: str) -> str:
        return digits

    def symbol(self, symbol: str, *, spaced: bool = False) -> str:
        return f" {symbol} " if spaced else f"{symbol} " if symbol in ",:;" else symbol

    def row(self, *parts: str) -> str:
        return "".join(parts)

    def fenced(self, inside: str, fences: str = "()") -> str:
        return fences[0] + inside + fences[1]

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"

    def power(self, base: str, exponent: str) -> str:
        return base + {"1": "¹", "2": "²", "3": "³"}.get(exponent, f"^{exponent}")

    def root(self, inside: str) -> str:
        return f"√{inside}"

    def big(self, symbol: str, start: str, end: str) -> str:
        return f"{symbol}[{start}..{end}] "


class Plain(Text):
    decimals = False  # A program would take one for a float.
    symbols = False

    def symbol(self, symbol: str, *, spaced: bool = False) -> str:
        return super().symbol({"−": "-", "·": "*", "≤": "<=", "≥": ">="}.get(symbol, symbol), spaced=spaced)

    def power(self, base: str, exponent: str) -> str:
        return f"{base}**{exponent}"

    def root(self, inside: str) -> str:
        return f"sqrt{inside}" if inside.startswith("(") else f"sqrt({inside})"


class Latex(Text):
    stacks = True
    _COMMANDS: ClassVar[dict[str, str]] = {
        **{letter: rf"\{name} " for name, letter in GREEK.items()},
        **dict(zip("≤≥≠∧∨¬→↦∀∃∈", (r"\le ", r"\ge ", r"\ne ", r"\land ", r"\lor ", r"\lnot ", r"\Rightarrow ",
                   r"\mapsto ", r"\forall ", r"\exists ", r"\in "), strict=True)),
        "⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil ", "{": r"\{", "}": r"\}",
        "↔": r"\Leftrightarrow ",
        "−": "-", "·": r"\cdot ", "Σ": r"\Sigma ", "ε": r"\varepsilon ", "ℤ": r"\mathbb{Z}", "…": r"\dots ",
        **{character: "\\" + character for character in "_#$%& "},
        "\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim ",
    }  # fmt: skip

    def _escaped(self, text: str) -> str:
        return re.sub(r"[^A-Za-z0-9+=<>()\[\]|,.:;'/-]", lambda match: self._character(match[0]), text)

    def _character(self, character: str) -> str:
        return self._COMMANDS.get(character, rf"\mathtt{{U+{ord(character):04X}}}")

    def name(self, name: str) -> str:
        letter, subscript = spelling(name)
        base = self._escaped(letter) if len(letter) == 1 else rf"\mathit{{{self._escaped(letter)}}}"
        return f"{base}_{{{self._escaped(subscript)}}}" if subscript else base

    def word(self, word: str) -> str:
        return rf"\operatorname{{{self._escaped(word)}}}"

    def symbol(self, symbol: str, *, spaced: bool = False) -> str:
        return self._escaped(symbol) + " "

    def fenced(self, inside: str, fences: str = "()") -> str:
        return rf"\left{self._escaped(fences[0])}{inside}\right{self._escaped(fences[1])}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def big(self, symbol: str, start: str, end: str) -> str:
        command = r"\sum" if symbol == "∑" else r"\prod"
        return f"{command}_{{{start}}}^{{{end}}} "


class MathML(Text):
    stacks = True
    # Products are set closer than sums, and connectives further apart than comparisons.
    _SPACES: ClassVar[dict[str, tuple[float, float]]] = {"·": (0.08, 0.08), ":": (0.1, 0.45)} | dict.fromkeys(
        "∧∨→↔", (0.5, 0.5)
    )

    def name(self, name: str) -> str:
        letter, subscript = spelling(name)
        # As in TeX, capital Greek letters are upright. A browser would also set a variable's longer name upright.
        look = ' mathvariant="normal"' if "Α" <= letter <= "Ω" else ' style="font-style:italic"' * (len(letter) > 1)
        base = f"<mi{look}>{html.escape(letter)}</mi>"
        return f"<msub>{base}<mtext>{html.escape(subscript)}</mtext></msub>" if subscript else base

    def word(self, word: str) -> str:
        return f'<mi mathvariant="normal">{html.escape(word)}</mi>'

    def number(self, digits: str) -> str:
        return f"<mn>{digits}</mn>"

    def symbol(self, symbol: str, *, spaced: bool = False) -> str:
        before, after = self._SPACES.get(symbol, (0, 0))
        look = f' lspace="{before}em" rspace="{after}em"' if after else ""
        return f"<mo{look}>{html.escape(symbol)}</mo>"

    def row(self, *parts: str) -> str:
        return f"<mrow>{''.join(parts)}</mrow>"

    def fenced(self, inside: str, fences: str = "()") -> str:
        """Fences that may stretch are set loosely, so only those round something tall may."""
        look = f'stretchy="{str(_is_tall(inside)).lower()}" lspace="0" rspace="0"'
        return self.row(f"<mo {look}>{fences[0]}</mo>", inside, f"<mo {look}>{fences[1]}</mo>")

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def power(self, base: str, exponent: str) -> str:
        return f"<msup>{base}{exponent}</msup>"

    def root(self, inside: str) -> str:
        return f"<msqrt>{inside}</msqrt>"

    def big(self, symbol: str, start: str, end: str) -> str:
        start = start.replace("<mo>", '<mo lspace="0" rspace="0">')  # Limits are set tight, as in TeX.
        return f"<munderover>{self.symbol(symbol)}{start}{end}</munderover>"


def _is_tall(mathml: str) -> bool:
    return "<mfrac>" in mathml or "<munderover>" in mathml
