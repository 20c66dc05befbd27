"""What each word stands for: a variable, a constant, a function, or several of these side by side.

The rest of the claim decides, so `mk` is a variable of its own only where m and k are not.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from proofs.language.functions import FUNCTIONS
from proofs.language.parsing.calls import family
from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.spellings import HOW_TO_SUM, LETTERS, SYMBOLS
from proofs.language.parsing.tokens import ENDS_OPERAND, STARTS_OPERAND, Source, Token, inside

_CONSTANTS = ("e", "pi")
_SPECIAL_FUNCTIONS = {name: head.name for head, function in FUNCTIONS.items() for name in function.letters.split()}
_KNOWN = {*_CONSTANTS, *_SPECIAL_FUNCTIONS}
_INNER_FUNCTIONS = ("exp", "log", "ln", "sqrt", "max", "min", "abs", "floor", "ceil", "cosh", "sinh", "tanh")
FUNCTION_LIKE = re.compile(r"[fghA-Z]|phi|psi|zeta|gamma|Gamma|Psi|Omega|Theta")
_GLUED = re.compile(r"(?:[A-Za-z]?(?:log|ln|sqrt))+[a-df-zA-Z]")  # As in nlogn.
# Two-letter names such as mu and xi turn up by chance inside products of plain letters.
_PIECES = [*_INNER_FUNCTIONS, "pi", *(name for name in LETTERS if len(name) > 2)]
_PIECE = re.compile("|".join([*sorted(_PIECES, key=len, reverse=True), "."]))
INDEXED = re.compile(r"\(\s*t\s*[-−+]\s*1\s*\)|\[\w\s*[-−+]\s*\d\]")  # As in μ(t − 1) and x[i + 1].
COUNTS = ("N", "T")  # Of pulls, in most papers.
_MAX_WORD = 60


def name_of(token: Token) -> str:
    """The ASCII name under which a variable is stored."""
    is_simple = re.fullmatch(r"(_([A-Za-z]+|[0-9]+))*", subscript := token.subscript and f"_{token.subscript}")
    return _base(token) + (subscript if is_simple else f"_{{{token.subscript}}}")


def _base(token: Token) -> str:
    return LETTERS.get(token.value, token.value)


def _is_letter(token: Token) -> bool:
    return len(token.value) == 1 or token.value in LETTERS


def _neighbours(source: Source) -> Iterator[tuple[Token, Token, Token]]:
    edge = Token("EDGE", "", -1, -1)
    return zip((edge, *source.tokens), source.tokens, (*source.tokens[1:], edge), strict=False)


def _words(sources: Sequence[Source]) -> list[tuple[Token, Token, Token]]:
    return [trio for source in sources for trio in _neighbours(source) if trio[1].terminal == "WORD"]


def resolved(sources: Sequence[Source], declared: Collection[str]) -> list[Source]:
    """The sources with a terminal for every word. `declared` names are known to be variables."""
    commands = {token.value for _, token, _ in _words(sources) if token.in_latex}
    for name in ("kappa", "phi", "rho", "theta"):
        if {name, f"var{name}"} <= commands:
            raise ReadingError(f"\\{name} and \\var{name} would be one variable: rename one of them")
    split = _Splitter(sources, declared).split
    sources = [replace(s, tokens=tuple(part for trio in _neighbours(s) for part in split(*trio))) for s in sources]
    classify = _Vocabulary(sources, declared).classify
    return [replace(s, tokens=tuple(classify(s, *trio) for trio in _neighbours(s))) for s in sources]


class _Splitter:
    """Takes apart a word of several letters, or refuses it if it may or may not be a product."""

    def __init__(self, sources: Sequence[Source], declared: Collection[str]) -> None:
        words, ends = _words(sources), {"EDGE", "COMMA", "AND", "FOR", "RELATION", "IN"}
        self._words, self._declared = [token for _, token, _ in words], declared
        self._plain = {*declared, *(token.value for token in self._words if not token.in_latex)}
        self._compared = {token.value for before, token, after in words if {before.terminal, after.terminal} <= ends}
        self._bare = {name_of(token) for token in self._words if _is_letter(token)} | set(declared)
        self._bare |= {c for token in self._words if token.in_latex and not _is_letter(token) for c in token.value}
        self._bare |= {c for token in self._words if _GLUED.fullmatch(token.value) for c in _pieces(token.value)}
        self._letters = self._bare | {_base(token) for token in self._words if _is_letter(token)}

    def split(self, before: Token, token: Token, following: Token) -> list[Token]:
        if token.terminal != "WORD" or _is_letter(token):
            return [token]
        word, as_latex = token.value, token.in_latex and token.value not in self._plain
        if len(word) > _MAX_WORD:
            raise ReadingError(f"a name may have at most {_MAX_WORD} letters")
        if name_of(token) in self._declared or (token.subscript and word.lower() in SYMBOLS):
            return [token]
        pieces = _pieces(word)
        raised_e = pieces[-1] == "e" and following.terminal == "_POWER" and not token.subscript
        known = {*self._letters, *_INNER_FUNCTIONS, "pi"}
        strangers = [piece for piece in pieces[: len(pieces) - raised_e] if LETTERS.get(piece, piece) not in known]
        has_function = any(piece in _INNER_FUNCTIONS for piece in pieces)
        is_product = not strangers and (has_function or raised_e) and pieces.count("e") == raised_e
        if as_latex or is_product or _GLUED.fullmatch(word):
            if as_latex and len(pieces) > 1 and following.value == "(" and not self._stands_alone(pieces[-1], token):
                raise ReadingError(f"{word} is not a known function")
            if as_latex and len(pieces) > 3 and not all(self._stands_alone(piece, token) for piece in pieces):
                raise ReadingError(f"LaTeX reads {word} as a product: write {' '.join(pieces)} or \\mathrm{{{word}}}")
            return list(_placed(token, pieces))
        anagram = any(other.value != word and sorted(other.value) == sorted(word) for other in self._words)
        # S2 is weak evidence that the S of SP is a factor.
        is_apart = self._bare.isdisjoint(pieces) and (word.isupper() or word in self._compared)
        is_a_name = strangers and (is_apart or following.value in ("(", "["))
        if anagram or (len(strangers) <= 1 and not is_a_name):
            product = "*".join([*pieces[:-1], name_of(replace(token, value=pieces[-1]))])
            if has_function or "e" in pieces:
                product = "it out with *, ^ and brackets"
            elif before.terminal in ("OVER", "_POWER", "FUNCTION"):
                product = f"({product})"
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


def _pieces(word: str) -> list[str]:
    return [word] if word in LETTERS else _PIECE.findall(word)


def _placed(token: Token, pieces: list[str]) -> Iterator[Token]:
    start = token.start
    for index, piece in enumerate(pieces, 1):
        end = start + len(piece)
        if piece in _INNER_FUNCTIONS:
            yield Token(*SYMBOLS[piece], start, end, depth=token.depth)
            if index == len(pieces) and token.subscript:  # As in nlog2(n) and nlog_2(n).
                raise ReadingError(f"cannot read {token.value}_{token.subscript}: put * or a space before {piece}")
        elif index == len(pieces):
            yield replace(token, value=piece, start=start)
        else:
            yield Token("WORD", piece, start, end, depth=token.depth)
        start = end


def _is_index(name: Token, letter: Token) -> bool:
    """Whether two tokens look like Δi or x2i."""
    glued = name.terminal == "WORD" and name.end == letter.start and not name.in_latex
    return glued and letter.value in ("i", "j") and name.value not in ("π", "pi")


class _Vocabulary:
    def __init__(self, sources: Sequence[Source], declared: Collection[str]) -> None:
        words = [(before, name_of(token), token, after) for before, token, after in _words(sources)]
        self._counts = Counter([*declared, *(name for _, name, _, _ in words)])
        # A name is plainly a variable if, somewhere, no operand follows it.
        self._plain = {*declared, *(name for _, name, _, after in words if after.terminal not in STARTS_OPERAND)}
        # Whoever declares a count such as T_i(t − 1) an integer still means a function.
        numbers = (name for name in declared if name.partition("_")[0] not in COUNTS)
        self._uncalled = {*numbers, *(name for _, name, _, after in words if after.terminal != "OPEN")}
        self._apart = {name for before, name, it, after in words if not (_is_index(before, it) or _is_index(it, after))}
        placed = [(source, *trio) for source in sources for trio in _words([source])]
        self._numbers = {name_of(it) for source, _, it, after in placed if not _may_hold_arguments(source, it, after)}
        self._called = {
            family(name_of(token))
            for source, before, token, after in placed
            if before.terminal != "_SUBSCRIPT" and after.terminal == "OPEN" and name_of(token) not in _KNOWN
            if self._looks_called(source, token, after)
        }

    def classify(self, source: Source, before: Token, token: Token, after: Token) -> Token:
        if token.terminal != "WORD":
            return token
        name, typed = name_of(token), source.quote(token.start, token.end)
        if name in _CONSTANTS:
            if re.match(r"\(\s*[^\W\d]\w*\s*\)", source.text[token.end :]):
                raise ReadingError(f"{typed} is a constant, not a function")
            if name == "e" and not token.in_latex and after.terminal == "WORD" and token.end == after.start:
                raise ReadingError(f"e{after.value} may have lost a superscript: write e^(…), or e*{after.value}")
            return replace(token, terminal="CONSTANT", value=name)
        is_own_name = _SPECIAL_FUNCTIONS.get(name) == name  # Unlike an initial, it is hardly a variable.
        if name in _SPECIAL_FUNCTIONS and after.terminal == "_POWER":
            exponent = source.text[after.end :]
            if re.match(r"\s*[({]?\s*[-−]\s*1" + ("" if is_own_name else r"[)}]?\s*\("), exponent):
                raise ReadingError(f"the inverse of {typed} is not supported")
            if match := re.match(r"(\w+|\{[^{}]*\}|\([^()]*\))\s*\(", exponent):
                raised = f"{typed}^{match[1]}"
                raise ReadingError(f"{raised}(…) is ambiguous: write {typed}(…)^{match[1]} or {raised}*(…)")
        if after.terminal == "OPEN" and after.value in "([{" and before.terminal != "_SUBSCRIPT":
            if name in _SPECIAL_FUNCTIONS and (is_own_name or name not in self._uncalled):
                return replace(token, terminal="FUNCTION", value=_SPECIAL_FUNCTIONS[name])
            if self._is_call(source, before, token, after):
                return replace(token, terminal="UNKNOWN", value=name)
        if not _is_letter(token) and not token.subscript:
            beside = before.terminal in ENDS_OPERAND and before.end < token.start
            if name not in self._plain or (beside and self._counts[name] == 1):
                raise ReadingError(f"{typed} is not a known word: if it is a variable, multiply with *")
        if token.value == "Σ" and after.terminal in STARTS_OPERAND | ({"_POWER"} if token.subscript else set()):
            raise ReadingError(f"a sum without limits is not supported: {HOW_TO_SUM}. A variable Σ needs * after it")
        self._check_scripts(source, token, after)
        return replace(token, terminal="NAME", value=name)

    def _check_scripts(self, source: Source, token: Token, after: Token) -> None:
        """Copying a formula from a page turns x² into x2, and Δᵢ into Δi."""
        base, typed, digits = _base(token), source.quote(token.start, token.end), token.subscript
        if digits.isdigit() and "_" not in typed and (base in self._counts or base in _CONSTANTS):
            is_root = digits == "1" and re.match(r"/\d", source.text[token.end :])  # As in n1/3.
            neighbours = (f"{base}_{index}" for index in (1, int(digits[:3]) - 1 or 2) if str(index) != digits)
            if (is_root or 2 <= int(digits[:3]) <= 9) and not any(name in self._counts for name in neighbours):
                power = f"({digits}/…), {base}^" * source.text.startswith("/", token.end) + digits
                options = f"{base}^{power}, {base}*{digits} or {base}_{digits}"
                raise ReadingError(f"{typed} could be a power or a name: write {options}")
        if _is_index(token, after) and not {name_of(token), name_of(after)} <= self._apart:
            raise ReadingError(f"{typed}{after.value} may have lost a subscript: write it with _, or a product with *")

    def _looks_called(self, source: Source, token: Token, bracket: Token) -> bool:
        """A name before a bracket multiplies it, unless the two look like a function and its argument."""
        name, held = name_of(token), inside(source.tokens, source.tokens.index(bracket))
        if not _may_hold_arguments(source, token, bracket):
            return False
        lone, only_called = held in (["WORD"], ["NUMBER"]) or "COMMA" in held, name not in self._uncalled
        unusual = not _is_letter(token) or FUNCTION_LIKE.fullmatch(name.partition("_")[0]) or "SIGN" not in held[1:]
        return lone or (only_called and bool(unusual or INDEXED.match(source.text, bracket.start)))

    def _is_call(self, source: Source, before: Token, token: Token, bracket: Token) -> bool:
        """Beside μ_i(t), μ_j(t + 2) is a call too. A variable's name is called only with several arguments."""
        name, typed = name_of(token), source.quote(token.start, token.end)
        if not self._looks_called(source, token, bracket):
            letters = {called.partition("_")[0] for called in self._called}
            if name in self._numbers or _base(token) not in letters:
                return False
            if family(name) not in self._called:  # As μ_i(1 + ε) is beside μ̂_i(t).
                raise ReadingError(f"{typed}(…) is ambiguous: write {typed}*(…), or {typed}((…)) for a function")
        if "COMMA" in inside(source.tokens, source.tokens.index(bracket)) and bracket.value != "{":
            return True
        if name in self._numbers or bracket.value == "{" or (token.in_latex and before.terminal == "_POWER"):
            raise ReadingError(
                f"{typed} is not a known function: if it multiplies the bracket, write {typed}*(…), and if it is a "
                f"function, write {typed}(…) wherever it stands"
            )
        return True


def _may_hold_arguments(source: Source, token: Token, bracket: Token) -> bool:
    """LaTeX's braces only group, as in \\frac x{2}."""
    return bracket.value in ("(", "[", "{") and not (token.in_latex and source.text[bracket.start] == "{")
