"""From text to the grammar's terminals. Words wait for words.py, which sees the claim and its givens together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.spellings import COLUMN, LETTERS, LINE, ROW, SYMBOLS, UNSUPPORTED

STARTS_OPERAND = {"NUMBER", "NAME", "WORD", "CONSTANT", "INFINITY", "FUNCTION", "FRACTION", "ROOT", "OPEN", "BIG"}
ENDS_OPERAND = {"NUMBER", "NAME", "WORD", "CONSTANT", "INFINITY", "SET", "POSITIVE_PART", "CLOSE", "FACTORIAL"}

_PUNCTUATION = sorted((s for s in (*SYMBOLS, *UNSUPPORTED) if not re.match(r"\\?[A-Za-z]", s)), key=len, reverse=True)
_SYMBOL = re.compile("|".join(map(re.escape, _PUNCTUATION)))
_NUMBER = re.compile(r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?")
_WORD = re.compile(r"(?i:log1p|expm1)|\\?[A-Za-z]+|[Α-Ωα-ωℓ]")
_COMPARISONS = {"Eq(": "=", "Ne(": "≠", "Le(": "≤", "Lt(": "<", "Ge(": "≥", "Gt(": ">"}
# The end of max_gap.
_CODE_NAME = re.compile(r"_[A-Za-z]\w*+(?!\s*[\w(\[{|\\√])|_[A-Za-z]\w*(?= (?:and|or|for|given|if|in)\b| ∈)")
_SET = re.compile(r"([RZN]|[Rr]eals|[Ii]ntegers)((?:\s*(?:[_^](?:\{[^{}]*\}|\(\+\)|[+0])|[+*]|0))*)(?![A-Za-z])")
_BRACED_SUBSCRIPT = r"_\s*\{([^{}]*)\}|_(\\[A-Za-z]+|[Α-Ωα-ωℓ]|[0-9]+)|_`([^`]*)`"
_SUBSCRIPT = re.compile(rf"{_BRACED_SUBSCRIPT}|_([A-Za-z]+)")
_LATEX_SUBSCRIPT = re.compile(rf"{_BRACED_SUBSCRIPT}|_([A-Za-z]{{3,}}(?!_)|[A-Za-z])")


@dataclass(frozen=True)
class Token:
    terminal: str
    value: str
    start: int
    end: int
    subscript: str = ""  # Of a word.
    in_latex: bool = False
    depth: int = 0  # The number of brackets round it.


@dataclass(frozen=True)
class Source:
    """One claim or given. Positions count in `text`, which is normalised."""

    text: str
    tokens: tuple[Token, ...]
    is_latex: bool

    def quote(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].replace("`", " ").split())


def inside(tokens: Sequence[Token], bracket: int) -> list[str]:
    """The terminals within the bracket that opens at this index, apart from those in further brackets."""
    depth = tokens[bracket].depth + 1
    held = takewhile(lambda token: token.depth >= depth, tokens[bracket + 1 :])
    return [token.terminal for token in held if token.depth == depth]


def tokens_of(text: str, latex: bool) -> Iterator[Token]:
    position, quoted, last = 0, False, Token("START", "", 0, 0)
    digits_owed = 0  # \frac12 takes one digit at a time.
    while position < len(text):
        character = text[position]
        if character.isspace() or character == "`":
            quoted ^= character == "`"
            if character in (LINE, ROW, COLUMN):
                yield Token("BREAK", character, position, position + 1)
            position += 1
            continue
        if digits_owed and character in "0123456789":
            token = Token("NUMBER", character, position, position + 1)
        else:
            token = _token(text, position, last, latex and not quoted)
        digits_owed = 2 if token.terminal == "FRACTION" else digits_owed - 1 if digits_owed == 2 else 0
        digits_owed *= token.terminal != "OPEN"
        yield token
        last, position = token, token.end


def _token(text: str, start: int, last: Token, latex: bool) -> Token:
    if last.terminal == "IN" and (match := _SET.match(text, start)):
        return Token("SET", _set_name(*match.groups()), start, match.end())
    if match := _NUMBER.match(text, start):
        if latex and last.terminal == "_POWER" and text[last.start] == "^" and len(match[0]) > 1:
            raise ReadingError(f"LaTeX raises only the first digit of ^{match[0]}: write ^{{{match[0]}}}")
        if latex and re.fullmatch(r"[2-9]e[-+−][0-9]", match[0]):
            digit, power = match[0].split("e")
            raise ReadingError(f"{match[0]} is ambiguous: write {digit}e {power} or ({digit}*10^{{{power}}})")
        return Token("NUMBER", match[0].replace("−", "-"), start, match.end())
    if relation := _COMPARISONS.get(text[start : start + 3]):
        return Token("COMPARISON", relation, start, start + 2)
    match = _WORD.match(text, start) or _SYMBOL.match(text, start)
    if not match:
        character = text[start : start + 2] if text[start] == "\\" else text[start]
        shown = character if character.isprintable() else f"U+{ord(character[-1]):04X}"
        raise ReadingError(f"cannot read the symbol {shown}")
    spelling, end = match[0], match.end()
    word = spelling.removeprefix("\\")
    if spelling == "\\sqrt" and text[end:].lstrip().startswith("["):
        return Token("ROOT", "root", start, end)
    if spelling.lower() == "log" and (base := re.match(r"(2|10)(?=\s*[(\[{|]|\s+\w)", text[end:])):
        return Token("FUNCTION", f"log{base[1]}", start, end + base.end())
    if word.lower() in ("sum", "prod") and word == spelling and re.match(r"\s*\(", text[end:]):
        return Token("BIG", "∑" if word.lower() == "sum" else "∏", start, end)
    known = SYMBOLS.get(spelling) or SYMBOLS.get(word.lower())
    is_name = spelling.isalpha() and text[end : end + 1] == "_"
    if known and (not is_name or (known[0] == "FUNCTION" and not _CODE_NAME.match(text, end))):
        return Token(*known, start, end)
    if (advice := UNSUPPORTED.get(word.lower()) or UNSUPPORTED.get(word)) and text[end : end + 1] != "_":
        raise ReadingError(f"cannot read {spelling}: {advice}")
    if word not in LETTERS and not (word == spelling and word.isascii() and word.isalpha()):
        raise ReadingError(f"cannot read {spelling}: {UNSUPPORTED.get(word, 'it is not a supported symbol')}")
    subscript, end = _subscript(text, end, latex)
    return Token("WORD", word, start, end, subscript, in_latex=latex)


def _subscript(text: str, position: int, latex: bool) -> tuple[str, int]:
    """What follows a word and belongs to its name, and where that ends. In plain text x1 is x_1."""
    parts = []
    if not latex and (digits := re.match(r"[0-9]+(?![0-9]|\.(?!\.))", text[position:])):
        parts.append(digits[0])
        position += digits.end()
    while match := (_LATEX_SUBSCRIPT if latex else _SUBSCRIPT).match(text, position):
        part = re.sub(r"[\s`\\]", "", match[match.lastindex or 0]).replace("−", "-")
        part = re.sub("[Α-Ωα-ωℓ]", lambda letter: LETTERS.get(letter[0], "?"), part)
        if not re.fullmatch(r"[A-Za-z0-9+,*_-]+", part):
            raise ReadingError(f"cannot read the subscript {match[0]}")
        parts.append(part)
        position = match.end()
    # Marks come first, so that \mu_1^* and \mu^*_1 are one name.
    parts.sort(key=lambda part: part not in ("hat", "bar", "tilde", "star", "prime"))
    return "_".join(parts), position


def _set_name(name: str, decoration: str) -> str:
    """R or Z, then any bound. N starts at 0."""
    letter = {"r": "R", "i": "Z"}.get(name[0].lower(), name)
    mark = re.sub(r"[\s_^{}()]", "", decoration)
    mark = re.sub(r">=|\\geq?(?:slant)?", "≥", mark)
    if letter == "N" and mark in ("", "0", "+", "*", "star"):
        return "Z≥0" if mark in ("", "0") else "Z≥1"
    if re.fullmatch(r"([>≥][0-9])?", mark):
        return letter.replace("N", "Z") + mark
    if mark == "++" or (letter == "Z" and mark == "+" and "_" not in decoration):
        return f"{letter}>0"
    raise ReadingError(
        f"authors differ on what {name}{decoration} holds: write {letter}, and add a condition with >, ≥ or ≠"
    )
