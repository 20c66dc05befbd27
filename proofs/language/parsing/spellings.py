"""The many ways of writing one symbol."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from proofs.language.functions import FUNCTIONS
from proofs.language.names import GREEK
from proofs.language.parsing.limits import ReadingError

# What may part two statements: a new line, a new row in LaTeX, a new column, and a wide space.
LINE, ROW, COLUMN, QUAD = "\n\v\f "

# Each terminal of the grammar, with its values and their spellings. Words count in any case and as LaTeX commands.
_TERMINALS = {
    "RELATION": {
        "≤": r"<= =< ≤ ⩽ ≦ \le \leq \leqslant \leqq",
        "≥": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
        "<": r"< \lt",
        ">": r"> \gt",
        "=": r"= == := ≔ ≜ \coloneqq \triangleq",
        "≠": r"!= =/= <> ≠ \ne \neq",
    },
    "SIGN": {"+": "+", "-": "- − – ‐ ‑ ‒ —"},
    "TIMES": {"*": r"* · ⋅ × ∗ ∙ • \cdot \times"},
    "OVER": {"/": r"/ ÷ ∕ ⁄ \div"},
    "_POWER": {"^": "^ **"},
    "_SUBSCRIPT": {"_": "_"},
    "POSITIVE_PART": {"+": "⊕"},
    "COMMA": {",": ", ;"},
    "AND": {"and": r"and && & ∧ \land \wedge"},
    "OR": {"or": r"or ∨ \lor \vee"},
    "NOT": {"not": r"not ¬ \neg \lnot"},
    "IMPLIES": {"→": r"implies => ==> -> --> → ⇒ ⟹ ⟶ \Rightarrow \Longrightarrow \rightarrow \to"},
    "IFF": {"↔": r"iff <=> <==> <-> ↔ ⇔ ⟺ \Leftrightarrow \Longleftrightarrow \leftrightarrow"},
    "FOR": {"for": "for forall ∀ where when whenever given assuming provided with"},
    "IF": {"if": "if"},
    "THEN": {"then": r"then : \colon"},
    "IN": {"in": "in ∈"},
    "INFINITY": {"∞": "∞ inf infty infinity oo"},
    "DOTS": {"…": r"... \dots \ldots \cdots \dotsc ⋯"},
    "UP_TO": {"..": ".."},
    "FRACTION": {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac", "binom": r"\binom \dbinom \tbinom"},
    "BIG": {"∑": r"∑ \sum", "∏": r"∏ \prod"},
    "FACTORIAL": {"!": "!"},
    "FUNCTION": {
        **{head.name: function.words for head, function in FUNCTIONS.items()},
        "expm1": "expm1",
        "log1p": "log1p",
        "√": "√",
        "cbrt": "cbrt ∛",
        "pow": "pow",
        "erf": "erf",
        "erfc": "erfc",
        "Indicator": "indicator",
        "ratio": "rational fraction",
    },
    "OPEN": {"(": "(", "[": r"[ \lbrack", "{": r"{ \{ \lbrace", "⌊": r"⌊ \lfloor", "⌈": r"⌈ \lceil", "|": r"\lvert"},
    "CLOSE": {")": ")", "]": r"] \rbrack", "}": r"} \} \rbrace", "⌋": r"⌋ \rfloor", "⌉": r"⌉ \rceil", "|": r"\rvert"},
    "BAR": {"|": r"| ∣ \vert"},
    "BREAK": {QUAD: r"\quad \qquad"},
}
SYMBOLS = {
    spelling: (terminal, value)
    for terminal, values in _TERMINALS.items()
    for value, spellings in values.items()
    for spelling in spellings.split()
}

# Each Greek letter's name, under all its spellings.
LETTERS = {
    **{name: name for name in GREEK},
    **{letter: name for name, letter in GREEK.items()},
    **{f"var{name}": name for name in ("epsilon", "theta", "rho", "phi", "kappa")},
    "eps": "epsilon",
    **dict.fromkeys(("lam", "lamda", "lmbda"), "lambda"),
    **dict.fromkeys(("ell", "ℓ"), "ell"),
    **dict.fromkeys(("Pi", "PI"), "pi"),
}
del LETTERS["Π"]

HOW_TO_SUM = r"write sum(1/t, t=1..n) or \sum_{t=1}^{n} 1/t, or the same with prod"
_NEGATE = "write the opposite comparison inside not (…)"
_ADVICE = {
    "integrals and limits are not supported": "int lim limsup liminf sup ∫",
    HOW_TO_SUM: "sum prod Π",
    "this function is not supported": "sin cos tan cot sec csc arcsin arccos arctan asin acos atan coth sech csch "
    "artanh arctanh atanh arsinh arcsinh asinh arcosh arccosh acosh sign sgn round mod %",
    "the base is unclear: write log_2, log_10 or ln": "lg",
    "write floor(a/b) for whole-number division, or a/b": "//",
    "only =, ≠, <, ≤, > and ≥ can be checked": "≈ ~ ~= ≃ ≲ ≳ ≪ ≫ << >> ∼ ∝ approx sim lesssim gtrsim propto asymp",
    "a claim that something exists is not supported": "∃ exists some",
    _NEGATE: "notin nleq ngeq nless ngtr",
    "write out both cases, and join them with 'and' or 'or', whichever you mean": "± ∓",
    "a value must be a real number": "nan",
    "write the statement in symbols": "let assume suppose is are be such that holds true false",
}
UNSUPPORTED = {spelling: advice for advice, spellings in _ADVICE.items() for spelling in spellings.split()}

_LOOKALIKES = str.maketrans("ℝℤℕ∆′’ɛℓ\u2062⋆★⁎✱✳", "RZNΔ''εℓ ∗∗∗∗∗")  # U+2062 is an invisible product.
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde"}
_LETTER = r"(?:\\[A-Za-z]+|[^\W\d_])"
_SCRIPT = rf"(?:\{{[^{{}}]*\}}|{_LETTER}|\d)"
_TEXT = r"\\(?:text|textrm|textit|mathrm|mathit|mathsf|operatorname\*?|mbox)"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\})*+\}"
_BIG = r"(?:\\sum|\\prod|[∑∏])"
_ADJECTIVE = r"(?:strictly )?(positive|non-?negative)"
_NOUN = r"(integer|real)s?(?: numbers?)?"
_NAME = r"((?:(?<![A-Za-z])(?<![A-Za-z]_)[A-Za-z]++|[Α-Ωα-ωℓ])\d*+(?:_(?:[^\W_]++|\{[^{}]*\}))*+)"
# No operand starts here, so a star or a hat just before belongs to a name, as in μ* − μ.
_NO_OPERAND = (
    r"(?:\s+[-−–+]\s|\s+(?:[*∗]|(?:and|or|for|given|if|in)\b)"
    r"|\s*+(?:\|?\s*+(?:[<>=≤≥≠⩽⩾∈^]|\\[lg]eq?\b|\$?$)|[),;/_·×\]⌋⌉]))"
)


def _member(adjective: str | None, noun: str | None) -> str:
    """`is a positive integer` in symbols."""
    bound = "" if not adjective else "_{>0}" if adjective.lower() == "positive" else "_{>=0}"
    return f" in {'Z' if noun and noun.lower() == 'integer' else 'R'}{bound}"


# Applied in order. Backquotes mark text that is not LaTeX mathematics, where letters side by side make a word.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"`": " ",
    r"(?<=\n)[\n \t]+": "",
    r"""(?s)^\s*["'“‘](.*)["'”]\s*$""": r"\1",
    r"(?<=\d)(?:\{,\}|_|\\,)(?=\d{3}(?!\d))": "",
    r"(?:\\q?quad\s*|\s\s|\t)\(\d+(?:\.\d+)*\)(?=[\s$]*$)": "",  # An equation's number.
    r"(?<=\S)(?:\t| {3})[ \t]*(?=[\w(])": COLUMN,
    r"\\(?:overset|underset|stackrel)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*\{([^{}]*)\}": r" \1 ",
    r"\{\\rm\s+([^{}]*)\}": r"\\mathrm{\1}",
    r"\\(floor|ceil|abs)\*": r"\\\1",
    r"\\(?:mathbb|mathbbm|mathbf|mathds)\s*(?:\{[1I]\}|1)_?": r"\\indicator ",
    r"\\\\(?:\[[-\d.]+\w+\])?|(?:\$\s|\\[\])]|\\end\{\w+\*?\})\s*(?=\$|\\[\[(]|\\begin)": f" {ROW}",
    r"\\begin\{(?:array|alignat|alignedat)\*?\}\{[^{}]*\}": " ",
    r"\\(?:begin|end|label|tag)\*?\{[^{}]*\}|\\(?:nonumber|notag|displaystyle|textstyle)\b": " ",
    r"\$|\\[()\[\],;:! ]": " ",
    r"\\(?:left|[Bb]igg?l)\s*(?:\||\\vert\b)": r"\\lvert ",
    r"\\(?:right|[Bb]igg?r)\s*(?:\||\\vert\b)": r"\\rvert ",
    r"\\(?:left|right|[Bb]igg?[lrm]?)(?![A-Za-z])\.?": "",
    r"\\(?:no)?limits(?![A-Za-z])\s*": "",
    r"(?<![A-Za-z\\])(?:([Ss]um|Σ)|prod|Π)(?=(?:\^\S{1,20}?)?_\{[^{}]*(?:[=<>≤≥]|\\[lg]eq?\b)|\[\w+ ?=)": (
        lambda match: "∑" if match[1] else "∏"
    ),
    rf"({_BIG})\s*(\^(?:{_BRACED}|\\?\w+?))\s*(_{_BRACED})": r"\1\3\2 ",
    # A bare upper limit gets braces, or the n of ^n(t + 1) would look like a function.
    rf"({_BIG}\s*_{_BRACED})\s*\^\s*(\\[A-Za-z]++(?!\s*\{{)|(?:\d++|[^\W\d_])(?![^\s(\[\\])|∞)": r"\1^{\2}",
    r"\{([^{}]*)\\choose(?![A-Za-z])([^{}]*)\}": r"\\binom{\1}{\2}",
    r"\\not\s*=|=\u0338|\u0338=": "≠",
    r"\b(?:scipy\.)?(?:stats\.)?norm\.cdf\b": "normcdf",
    r"\b(?:np|numpy|math|sp|sympy|mp|mpmath|torch|jnp|(?:scipy\.)?special)\.(?=[A-Za-z])(E\b)?": (
        lambda match: "e" if match[1] else ""
    ),
    r"\bpower(?=\()": "pow",
    rf"{_TEXT}\s*\{{([^{{}}]*)\}}": r"`\1`",
    rf"`([A-Z][A-Za-z]+)`_({_SCRIPT})": lambda match: f"`{match[1]}_{{{match[2].strip('{}')}}}`",
    r"(?i)\bfor\s+(?:all|any|every|each)\b": "for",
    r"(?i)\bif and only if\b": "iff",
    r"(?i)\b(given|provided|assuming) that\b": r"\1",
    r"\\math(?:bb|bf)\s*(?:\{\s*([RZN])\s*\}|([RZN]))": r"\1\2",
    r"\\([RZN])(?![A-Za-z])": r" \1",
    rf"(?i)(?<=[\s`])(?:(?:is|are) )?(?:an? )?(?:{_ADJECTIVE} )?{_NOUN}\b": lambda match: _member(*match.groups()),
    rf"(?i)(?<=[\s`])(?:(?:is|are) )?{_ADJECTIVE}\b": lambda match: _member(match[1], None),
    r"(?<![<>!=])=\s*(\d+\s*,[\d\s,]*(?:\.\.\.|\\[lc]?dots)(?:\s*,\s*\w+)?)\s*$": r" in {\1}",
    r"\bin(?:\s+in)+\b": "in",
    rf"\\(?:wide|over)?(hat|bar|line|tilde)\s*(?:\{{\s*({_LETTER})\s*\}}|({_LETTER}))": (
        lambda match: f"{match[2] or match[3]}_{{{match[1].replace('line', 'bar')}}}"
    ),
    rf"\\math(cal|scr|frak)\s*(?:\{{\s*({_LETTER})\s*\}}|({_LETTER}))": r"\2\3_{\1}",
    r"\^\s*(?:\{\s*(?:[*∗]|\\star)\s*\}|[*∗]|\\star)": "_{star}",
    rf"{_NAME}(?:\*|\s*∗)(?={_NO_OPERAND})": r"\1_{star}",
    rf"{_NAME}ˆ(?={_NO_OPERAND})": r"\1_{hat}",
    r"ˆ": "^",
    r"'|\^\s*(?:\{\s*\\prime\s*\}|\\prime)": "_{prime}",
    rf"(?<=[^\W\d_])(\^(?:\{{[^{{}}]*\}}|\d|\(\d+\)))(_{_SCRIPT})": r"\2\1",
    r"(?<![RZN])(?:_\+|[_^]\{\+\}|\^\(\+\)|\^\+(?![\w(\\]))": "⊕",
    r"(?<![\s`])[\s`]*(?:[.,;?][\s`]*)?$": "",
}

_LOST_POWER = "may have lost a superscript: write the power with ^(…), or else put spaces round the sign"
# A message quotes the group, if there is one.
_REFUSALS = {
    r"\b(?:log|ln)(?:[_^][{(]?\+[})]?|\+(?=\())": "differs between authors: write log(max(1, x)) or max(1, log(x))",
    r"\^\{\(\w+\)\}": "could be a power or an index: drop the round brackets, or write a subscript",
    r"[<>≤≥∈]\u0338|\\not\s*(?:[<>]|\\(?:[lg]eq?|in)\b)": f"is not supported: {_NEGATE}",
    r"\\begin\{\w*matrix\}|=\s*\\begin\{d?cases\}": "is not supported",
    # What is left of a formula that was copied from a page.
    rf"{_NAME}(?:\s*∗(?!\s+[-−–+]\s)\s*[-−–+]|∗\s(?!{_NO_OPERAND})(?=\w)|\*(?:\s+[-−–+]\S|\+|[-−–](?:\s|[^\W\d])))": (
        "may or may not be a starred name: write x^* - y if it is, and x*(-y) for a product"
    ),
    rf"(?:(?:[α-ω]|\bp)ˆ(?!2)|μˆ|[^\W\d]ˆ(?=\s)|\sˆ(?=[^\W\d]))(?!{_NO_OPERAND})": (
        r"could be a hat or a power: write \hat{x} or ^"
    ),
    r"(?<![A-Za-z\\_.])(?<!\b1)e\n?[−–](?!\d+(?![\w(]))[\w(]": _LOST_POWER,
    r"(?s)^(?=.*\s[-+]\s)(?!.*\\).*?(?<![A-Za-z_.(\d])(e-(?!\d+(?![\w(]))[\w(])": _LOST_POWER,
    r"(?<![\w.])10\n?[−–]\d+|[×·]\s*10-\d+|(?:Φ|\bW)[-−–]1\(": _LOST_POWER,
    r"(?<![\w.])[2-9]e[-+]?\d+[^\W\d]": "may have lost a superscript: write ^(…), or put * after a numeral",
    r"(?:(?<!\w)[^\W\d]|\))(?:6=\s| 6=)": "is how a PDF pastes ≠: write != if that is meant",
    r"(\w{0,9})\s?\xad": "is followed by a soft hyphen, which may stand for a minus sign: write - or remove it",
}
_RAISED_TWICE = r"\x01\s*(?:\x02|\^|\*\*)|\x02[^\x01]*[^\W\d]\d"  # As in x²^3 and eˣ², with the marks of _character.


def is_latex(text: str) -> bool:
    return "\\" in text or "$" in text


def normalised(text: str) -> str:
    """The text without decoration, with scripts written out and with one spelling for each letter."""
    text = re.sub(r"~(?!=)", " ", _plain(text)).replace("&", COLUMN) if is_latex(text) else _plain(text)
    for pattern, advice in _REFUSALS.items():
        if match := re.search(pattern, text):
            raise ReadingError(f"{' '.join(match[match.lastindex or 0].split())} {advice}")
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text


def check_stars(texts: Iterable[str]) -> None:
    """The first star of p*(1 − p*) may belong to the name, as the second does."""
    found = re.findall(rf"{_NAME}[*∗](?!\*)(?=({_NO_OPERAND})?)", ",".join([*map(_plain, texts), ""]))
    if both := {name for name, end in found if end} & {name for name, end in found if not end}:
        raise ReadingError(f"{min(both)}* is a starred name, and may also multiply: write ^* for the star of a name")


def _plain(text: str) -> str:
    text = re.sub(r"(?<!_)(?<!_\{)\\ast\b", " ∗", LINE.join(text.splitlines()))
    text = "".join(map(_character, unicodedata.normalize("NFD", text)))
    text = text.replace("\1\2", "").replace("\3\4", "")
    if re.search(_RAISED_TWICE, text):
        raise ReadingError("a power of a power in raised characters is ambiguous: write (a^b)^c or a^(b^c)")
    return text.translate({2: "^(", 1: ")", 4: "_{", 3: "}"})


def _character(character: str) -> str:
    """One character in plain form. Control characters mark where a raised or lowered one starts and ends."""
    if ord(character) in _LOOKALIKES:
        return character.translate(_LOOKALIKES)
    if unicodedata.category(character) == "Cf" and character != "\xad":
        return ""
    if character in "\1\2\3\4":
        return "\ufffd"
    kind, plain = unicodedata.decomposition(character).partition(" ")[0], unicodedata.normalize("NFKC", character)
    if kind == "<super>":
        return f"\2{plain}\1"
    if kind == "<sub>":
        return f"\4{plain}\3"
    if kind == "<fraction>":
        return "\\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    return f"_{{{_ACCENTS[character]}}}" if character in _ACCENTS else plain.translate(_LOOKALIKES)
