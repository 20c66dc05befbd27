"""What each word stands for: a variable, a constant, a function, or several of these side by side.

The rest of the claim decides, so `mk` is a variable of its own only where m and k are not.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.spellings import LETTERS, SYMBOLS
from proofs.language.parsing.tokens import ENDS_OPERAND, STARTS_OPERAND, Source, Token

_CONSTANTS = ("e", "pi")
_SPECIAL_FUNCTIONS = {"Phi": "Phi", "W": "LambertW", "W_0": "LambertW"}
_INNER_FUNCTIONS = ("exp", "log", "ln", "sqrt", "max", "min", "abs", "floor", "ceil", "cosh", "sinh", "tanh")
_FUNCTION_LIKE = re.compile(r"[fghA-Z]|phi|psi|zeta|gamma|Gamma|Psi|Omega|Theta")
_GLUED = re.compile(r"(?:[A-Za-z]?(?:log|ln|sqrt))+[a-df-zA-Z]")  # As in nlogn.
_MAX_WORD = 60


def name_of(token: Token) -> str:
    """The ASCII name under which a variable is stored."""
    base, subscript = LETTERS.get(token.value, token.value), token.subscript
    if not subscript:
        return base
    return (
        f"{base}_{subscript}"
        if re.fullmatch(r"([A-Za-z]+|[0-9]+)(_([A-Za-z]+|[0-9]+))*", subscript)
        else f"{base}_{{{subscript}}}"
    )


def _is_letter(token: Token) -> bool:
    return len(token.value) == 1 or token.value in LETTERS


def _neighbours(source: Source) -> Iterator[tuple[Token, Token, Token]]:
    edge = Token("EDGE", "", -1, -1)
    return zip((edge, *source.tokens), source.tokens, (*source.tokens[1:], edge), strict=False)


def _words(sources: Sequence[Source]) -> list[Token]:
    return [token for source in sources for token in source.tokens if token.terminal == "WORD"]


def resolved(sources: Sequence[Source], declared: Collection[str]) -> list[Source]:
    """The sources with a terminal for every word. `declared` names are known to be variables."""
    plain = {token.value for token in _words(sources) if not token.in_latex} | set(declared)
    commands = {token.value for token in _words(sources) if token.in_latex}
    for name in sorted(commands & {"phi", "theta", "rho", "kappa"}):
        if f"var{name}" in commands:
            raise ReadingError(f"\\{name} and \\var{name} would be one variable: rename one of them")
    splitter = _Splitter(sources, declared)
    sources = [_split_all(source, splitter, plain) for source in sources]
    vocabulary = _Vocabulary(sources, declared)
    return [
        replace(source, tokens=tuple(vocabulary.classify(source, *trio) for trio in _neighbours(source)))
        for source in sources
    ]


def _split_all(source: Source, splitter: "_Splitter", plain: Collection[str]) -> Source:
    tokens: list[Token] = []
    for _, token, following in _neighbours(source):
        if token.terminal != "WORD" or _is_letter(token):
            tokens.append(token)
        else:
            tokens += splitter.split(token, following, as_latex=token.in_latex and token.value not in plain)
    return replace(source, tokens=tuple(tokens))


class _Splitter:
    """Takes apart a word of several letters, or refuses it if it may or may not be a product."""

    def __init__(self, sources: Sequence[Source], declared: Collection[str]) -> None:
        self._words = _words(sources)
        self._declared = declared
        self._letters = {name_of(token) for token in self._words if _is_letter(token)} | set(declared)
        self._letters |= {LETTERS.get(token.value, token.value) for token in self._words if _is_letter(token)}
        self._letters |= {c for token in self._words if token.in_latex and not _is_letter(token) for c in token.value}
        self._letters |= {c for token in self._words if _GLUED.fullmatch(token.value) for c in _pieces(token.value)}

    def split(self, token: Token, following: Token, *, as_latex: bool) -> list[Token]:
        word = token.value
        if len(word) > _MAX_WORD:
            raise ReadingError(f"a name may have at most {_MAX_WORD} letters")
        if name_of(token) in self._declared or (token.subscript and word.lower() in SYMBOLS):
            return [token]
        pieces = _pieces(word)
        raised_e = pieces[-1] == "e" and following.terminal == "_POWER" and not token.subscript
        strangers = [
            piece
            for piece in pieces[: len(pieces) - raised_e]
            if LETTERS.get(piece, piece) not in self._letters and piece not in (*_INNER_FUNCTIONS, "pi")
        ]
        has_function = any(piece in _INNER_FUNCTIONS for piece in pieces)
        if (
            as_latex
            or _GLUED.fullmatch(word)
            or (not strangers and (has_function or raised_e) and pieces.count("e") == raised_e)
        ):
            if as_latex and len(pieces) > 1 and following.value == "(" and not self._stands_alone(pieces[-1], token):
                raise ReadingError(f"{word} is not a known function: for a product write {'*'.join(pieces)}*(…)")
            if as_latex and len(pieces) > 3 and not all(self._stands_alone(piece, token) for piece in pieces):
                raise ReadingError(f"LaTeX reads {word} as a product: write {' '.join(pieces)} or \\mathrm{{{word}}}")
            return list(_placed(token, pieces))
        anagram = any(other.value != word and sorted(other.value) == sorted(word) for other in self._words)
        if anagram or len(strangers) <= 1:
            product = "".join(piece + (" " if piece in _INNER_FUNCTIONS else "*") for piece in pieces)[:-1]
            raise ReadingError(
                f"{word} could be one variable or a product: write {product}, or give it another name, such as "
                f"{word[0]}_{word[1:]}"
            )
        return [token]

    def _stands_alone(self, piece: str, token: Token) -> bool:
        """Whether a piece of this word is a function, or also occurs outside it."""
        others = (other for other in self._words if other.value != token.value)
        return piece in (*_INNER_FUNCTIONS, "e", *self._declared) or any(
            LETTERS.get(piece, piece) in [LETTERS.get(part, part) for part in _pieces(other.value)] for other in others
        )


@cache
def _piece_pattern() -> re.Pattern[str]:
    # Two-letter names such as mu and xi turn up by chance inside products of plain letters.
    names = [*_INNER_FUNCTIONS, "pi", *(name for name in LETTERS if len(name) > 2)]
    return re.compile("|".join([*sorted(names, key=len, reverse=True), "."]))


def _pieces(word: str) -> list[str]:
    return [word] if word in LETTERS else _piece_pattern().findall(word)


def _placed(token: Token, pieces: list[str]) -> Iterator[Token]:
    start = token.start
    for index, piece in enumerate(pieces, 1):
        end = start + len(piece)
        if piece in _INNER_FUNCTIONS:
            yield Token(*SYMBOLS[piece], start, end)
            if index == len(pieces) and token.subscript:  # As in nlog2(n) and nlog_2(n).
                raise ReadingError(f"cannot read {token.value}_{token.subscript}: put * or a space before {piece}")
        elif index == len(pieces):
            yield replace(token, value=piece, start=start)
        else:
            yield Token("WORD", piece, start, end)
        start = end


class _Vocabulary:
    def __init__(self, sources: Sequence[Source], declared: Collection[str]) -> None:
        words = [trio for source in sources for trio in _neighbours(source) if trio[1].terminal == "WORD"]
        self._counts = Counter([*declared, *(name_of(token) for _, token, _ in words)])
        # A name is plainly a variable if, somewhere, no operand follows it.
        self._plain = {
            *declared,
            *(name_of(token) for _, token, after in words if after.terminal not in STARTS_OPERAND),
        }
        self._uncalled = {*declared, *(name_of(token) for _, token, after in words if after.terminal != "OPEN")}

    def classify(self, source: Source, before: Token, token: Token, after: Token) -> Token:
        if token.terminal != "WORD":
            return token
        name, typed = name_of(token), source.quote(token.start, token.end)
        if name in _CONSTANTS:
            if re.match(r"\(\s*[^\W\d]\w*\s*\)", source.text[token.end :]):
                raise ReadingError(f"{typed} is a constant, not a function: for a product write {typed}*(…)")
            return replace(token, terminal="CONSTANT", value=name)
        if name in _SPECIAL_FUNCTIONS and after.terminal == "_POWER":
            exponent = source.text[after.end :]
            if name == "Phi" and re.match(r"\s*[({]?\s*[-−]\s*1", exponent):
                raise ReadingError(f"the inverse of {typed} is not supported")
            if re.match(r"(\w+|\{[^{}]*\}|\([^()]*\))\s*\(", exponent):
                raise ReadingError(
                    f"a power of {typed} before a bracket is ambiguous: write {typed}(…)^2 or {typed}^2*(…)"
                )
        if after.terminal == "OPEN" and after.value in "([{" and before.terminal != "_SUBSCRIPT":
            if name in _SPECIAL_FUNCTIONS and (name == "Phi" or name not in self._uncalled):
                return replace(token, terminal="FUNCTION", value=_SPECIAL_FUNCTIONS[name])
            self._refuse_call(source, token, after)
        if not _is_letter(token) and not token.subscript:
            beside = before.terminal in ENDS_OPERAND and before.end < token.start
            if name not in self._plain or (beside and self._counts[name] == 1):
                raise ReadingError(f"{typed} is not a known word: if it is a variable, multiply with *")
        base = LETTERS.get(token.value, token.value)
        if token.subscript == "2" and "_" not in typed and base in self._counts and f"{base}_1" not in self._counts:
            raise ReadingError(f"{typed} could be a power or a name: write {base}^2, {base}*2 or {base}_2")
        return replace(token, terminal="NAME", value=name)

    def _refuse_call(self, source: Source, token: Token, bracket: Token) -> None:
        """A name before a bracket multiplies it, unless the two look like a function and its argument."""
        name, typed = name_of(token), source.quote(token.start, token.end)
        inside, depth = [], 0
        for later in source.tokens[source.tokens.index(bracket) :]:
            depth += (later.terminal == "OPEN") - (later.terminal == "CLOSE")
            if depth == 0:
                break
            inside += [later.terminal] * (depth == 1 and later is not bracket)
        if bracket.value == "{" and token.in_latex and source.text[bracket.start] == "{":
            return  # Braces that only group, as in \frac x{2}.
        lone = inside in (["WORD"], ["NUMBER"]) or "COMMA" in inside
        only_called = name not in self._uncalled
        unusual = not _is_letter(token) or _FUNCTION_LIKE.fullmatch(name.partition("_")[0]) or "SIGN" not in inside[1:]
        in_a_round = re.match(r"\(\s*t\s*[-−+]\s*1\s*\)", source.text[bracket.start :])  # As in μ(t − 1).
        if lone or (only_called and (unusual or in_a_round)):
            raise ReadingError(f"{typed} is not a known function: for a product write {typed}*(…)")
