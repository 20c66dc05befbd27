"""From text to the grammar's terminals. Words wait for words.py, which sees the claim and its givens together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofs.language.parsing.limits import MAX_NESTING, ReadingError
from proofs.language.parsing.spellings import LETTERS, SYMBOLS, UNSUPPORTED, is_latex, normalised

STARTS_OPERAND = {"NUMBER", "NAME", "WORD", "CONSTANT", "INFINITY", "FUNCTION", "FRACTION", "ROOT", "OPEN"}
ENDS_OPERAND = {"NUMBER", "NAME", "WORD", "CONSTANT", "INFINITY", "SET", "POSITIVE_PART", "CLOSE"}

_PUNCTUATION = sorted((s for s in (*SYMBOLS, *UNSUPPORTED) if not re.match(r"\\?[A-Za-z]", s)), key=len, reverse=True)
_SYMBOL = re.compile("|".join(map(re.escape, _PUNCTUATION)))
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?")
_WORD = re.compile(r"(?i:log1p|expm1)|\\?[A-Za-z]+|[Α-Ωα-ω]")
_SET = re.compile(r"([RZN]|[Rr]eals|[Ii]ntegers)((?:\s*(?:[_^](?:\{[^{}]*\}|\(\+\)|[+0])|[+*]|0))*)(?![A-Za-z])")
_BRACED_SUBSCRIPT = r"_\s*\{([^{}]*)\}|_(\\[A-Za-z]+|[Α-Ωα-ω]|[0-9]+)|_`([^`]*)`"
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


@dataclass(frozen=True)
class Source:
    """One claim or given. Positions count in `text`, which is normalised."""

    text: str
    tokens: tuple[Token, ...]

    def quote(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].replace("`", " ").split())


def scan(typed: str) -> Source:
    text = normalised(typed)
    tokens = list(_tokens(text, is_latex(typed)))
    return Source(text, tuple(_without_breaks(_with_paired_bars(tokens))))


def _tokens(text: str, latex: bool) -> Iterator[Token]:
    position, quoted, last = 0, False, Token("START", "", 0, 0)
    digits_owed = 0  # \frac12 takes one digit at a time.
    while position < len(text):
        character = text[position]
        if character.isspace() or character == "`":
            quoted ^= character == "`"
            if character in "\r\n":
                yield Token("BREAK", "\n", position, position + 1)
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
        return Token("NUMBER", match[0].replace("−", "-"), start, match.end())
    if text[start] == "⊕":
        return Token("POSITIVE_PART", "+", start, start + 1)
    match = _WORD.match(text, start) or _SYMBOL.match(text, start)
    if not match:
        character = text[start : start + 2] if text[start] == "\\" else text[start]
        shown = character if character.isprintable() else f"U+{ord(character[-1]):04X}"
        raise ReadingError(f"cannot read the symbol {shown}")
    spelling, end = match[0], match.end()
    word = spelling.removeprefix("\\")
    if spelling == "\\sqrt" and text[end:].lstrip().startswith("["):
        return Token("ROOT", "root", start, end)
    if (
        word.lower() in ("log", "ln")
        and (base := re.match(r"(2|10)(?=\s*[(\[{|]|\s+\w)", text[end:]))
        and word == spelling
    ):
        return Token("FUNCTION", f"log{base[1]}", start, end + base.end())
    known = SYMBOLS.get(spelling) or SYMBOLS.get(word.lower())
    if known and (known[0] == "FUNCTION" or not word.isalpha() or word != spelling or text[end : end + 1] != "_"):
        is_case = known[0] == "IF" and last.terminal not in ENDS_OPERAND and _has_three_parts(text[end:])
        return Token("FUNCTION", "if", start, end) if is_case else Token(*known, start, end)
    if (advice := UNSUPPORTED.get(word.lower()) or UNSUPPORTED.get(word)) and text[end : end + 1] != "_":
        raise ReadingError(f"cannot read {spelling}: {advice}")
    if word not in LETTERS and not (word == spelling and word.isascii() and word.isalpha()):
        raise ReadingError(f"cannot read {spelling}: {UNSUPPORTED.get(word, 'it is not a supported symbol')}")
    subscript, end = _subscript(text, end, latex)
    return Token("WORD", word, start, end, subscript, in_latex=latex)


def _has_three_parts(text: str) -> bool:
    """Whether the text starts with (condition, a, b)."""
    depth, commas = 0, 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        commas += character == "," and depth == 1
        if depth <= 0:
            break
    return commas == 2


def _subscript(text: str, position: int, latex: bool) -> tuple[str, int]:
    """What follows a word and belongs to its name, and where that ends. In plain text x1 is x_1."""
    parts = []
    if not latex and (digits := re.match(r"[0-9]+(?![0-9.])", text[position:])):
        parts.append(digits[0])
        position += digits.end()
    while match := (_LATEX_SUBSCRIPT if latex else _SUBSCRIPT).match(text, position):
        part = re.sub(r"[\s`\\]", "", match[match.lastindex or 0]).replace("−", "-")
        part = re.sub("[Α-Ωα-ω]", lambda letter: LETTERS.get(letter[0], "?"), part)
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
    raise ReadingError(f"authors differ on whether {name}{decoration} holds 0: write a condition with > or ≥")


def _with_paired_bars(tokens: list[Token]) -> list[Token]:
    """A bar closes if it follows an operand and the innermost open bracket is a bar; otherwise it opens."""
    paired: list[Token] = []
    opened: list[Token] = []
    in_doubt = -1  # The depth at which a bar closed just before an operand, where it might have opened.
    for index, token in enumerate(tokens):
        follows_operand = bool(paired) and paired[-1].terminal in ENDS_OPERAND
        if token.terminal == "BAR":
            closes = follows_operand and bool(opened) and opened[-1].terminal == "BAR"
            following = tokens[index + 1].terminal if index + 1 < len(tokens) else ""
            if not closes and follows_operand and in_doubt == len(opened) and following == "SIGN":
                raise ReadingError("these bars can be paired in two ways: write abs(…)")
            if closes and following in STARTS_OPERAND:
                in_doubt = len(opened) - 1
            paired.append(replace(token, terminal="CLOSE" if closes else "OPEN"))
        else:
            paired.append(token)
        if paired[-1].terminal == "OPEN":
            opened.append(token)
        elif paired[-1].terminal == "CLOSE":
            if not opened:
                raise ReadingError(f"the bracket {token.value} closes nothing")
            opened.pop()
        if len(opened) > MAX_NESTING:
            raise ReadingError(f"brackets may nest at most {MAX_NESTING} deep")
    if opened:
        advice = ": write abs(…)" if opened[-1].value == "|" else ""
        raise ReadingError(f"the bracket {opened[-1].value} is never closed{advice}")
    return paired


def _without_breaks(tokens: list[Token]) -> Iterator[Token]:
    """A line break or a wide space separates two statements as a comma does, or else means nothing."""
    last, in_statement = "START", False
    for index, token in enumerate(tokens):
        rest = tokens[index + 1 :] if token.terminal in ("BREAK", "COMMA", "SEMICOLON") else []
        following = next((later.terminal for later in rest if later.terminal != "BREAK"), "")
        if token.terminal == "BREAK":
            if not (in_statement and last in ENDS_OPERAND and _opens_statement(rest)):
                continue
            if following == "SIGN":
                raise ReadingError("a line that starts with a sign may or may not go on from the last: add a comma")
        if token.terminal in ("BREAK", "COMMA", "SEMICOLON"):
            if following in ("FOR", "IF", "_THEN", "AND", "IMPLIES"):
                continue
            token = replace(token, terminal="COMMA")
        elif token.terminal == "IF" and last in ENDS_OPERAND:
            token = replace(token, terminal="FOR")
        in_statement = token.terminal in ("RELATION", "IN") or (in_statement and token.terminal != "COMMA")
        last = token.terminal
        yield token


def _opens_statement(tokens: list[Token]) -> bool:
    line: list[str] = []
    for token in tokens:
        if token.terminal == "BREAK" and line:
            break
        line += [token.terminal] * (token.terminal != "BREAK")
    return bool(line) and line[0] in {*STARTS_OPERAND, "SIGN"} and not {"RELATION", "IN"}.isdisjoint(line)
