"""The many ways of writing one symbol."""

import re
import unicodedata
from collections.abc import Callable

from proofs.language.names import GREEK
from proofs.language.parsing.limits import ReadingError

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
    "TIMES": {"*": r"* · ⋅ × ∗ ∙ • \cdot \times \ast"},
    "OVER": {"/": r"/ ÷ ∕ ⁄ \div"},
    "_POWER": {"^": "^ **"},
    "_SUBSCRIPT": {"_": "_"},
    "COMMA": {",": ","},
    "AND": {"and": r"and && & ∧ \land \wedge"},
    "OR": {"or": r"or ∨ \lor \vee"},
    "NOT": {"not": r"not ¬ \neg \lnot"},
    "IMPLIES": {"→": r"implies => ==> -> --> → ⇒ ⟹ ⟶ \Rightarrow \Longrightarrow \rightarrow \to"},
    "IFF": {"↔": r"iff <=> <==> <-> ↔ ⇔ ⟺ \Leftrightarrow \Longleftrightarrow \leftrightarrow"},
    "FOR": {"for": "for forall ∀ where when whenever given assuming provided with"},
    "IF": {"if": "if"},
    "_THEN": {"then": r"then : \colon"},
    "IN": {"in": "in ∈"},
    "INFINITY": {"∞": "∞ inf infty infinity oo"},
    "DOTS": {"…": r"... \dots \ldots \cdots \dotsc ⋯"},
    "FRACTION": {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac"},
    "FUNCTION": {
        "exp": "exp",
        "expm1": "expm1",
        "log": "log ln",
        "log1p": "log1p",
        "sqrt": "sqrt",
        "√": "√",
        "cbrt": "cbrt ∛",
        "pow": "pow",
        "abs": "abs fabs",
        "floor": "floor",
        "ceiling": "ceil ceiling",
        "max": "max maximum",
        "min": "min minimum",
        "cosh": "cosh",
        "sinh": "sinh",
        "tanh": "tanh",
        "erf": "erf",
        "erfc": "erfc",
        "Phi": "normcdf ndtr pnorm",
        "LambertW": "lambertw productlog",
        "Indicator": "indicator",
        "ratio": "rational fraction",
    },
    "OPEN": {"(": "(", "[": r"[ \lbrack", "{": r"{ \{ \lbrace", "⌊": r"⌊ \lfloor", "⌈": r"⌈ \lceil", "|": r"\lvert"},
    "CLOSE": {")": ")", "]": r"] \rbrack", "}": r"} \} \rbrace", "⌋": r"⌋ \rfloor", "⌉": r"⌉ \rceil", "|": r"\rvert"},
    "BAR": {"|": r"| ∣ \vert"},
    "BREAK": {"\n": r"\\ \quad \qquad"},
    "SEMICOLON": {";": ";"},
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
    "lam": "lambda",
    "lamda": "lambda",
    "lmbda": "lambda",
    "ell": "ell",
    "ℓ": "ell",
    "Pi": "pi",
    "PI": "pi",
}
del LETTERS["Π"]

_ADVICE = {
    "sums, products, integrals and limits are not supported": "sum prod int lim limsup liminf sup ∑ ∏ Π ∫",
    "this function is not supported": "sin cos tan cot sec csc arcsin arccos arctan asin acos atan coth sech csch "
    "artanh arctanh atanh arsinh arcsinh asinh arcosh arccosh acosh sign sgn round mod binom factorial ! %",
    "the base is unclear: write log_2, log_10 or ln": "lg",
    "write floor(a/b) for whole-number division, or a/b": "//",
    "only =, ≠, <, ≤, > and ≥ can be checked": "≈ ~= ≃ ≲ ≳ ≪ ≫ << >> ∼ ∝ approx sim lesssim gtrsim propto asymp",
    "every variable is read as 'for all'": "∃ exists",
    "write the opposite comparison": "notin nleq ngeq nless ngtr",
    "write the two cases separately": "± ∓",
    "a value must be a real number": "nan",
    "write the statement in symbols": "let assume suppose is are be such that holds true false some",
}
UNSUPPORTED = {spelling: advice for advice, spellings in _ADVICE.items() for spelling in spellings.split()}

_NUMBER_SETS = {"ℝ": "R", "ℤ": "Z", "ℕ": "N"}
_LOOKALIKES = {"∆": "Δ", "′": "'", "’": "'", "ˆ": "^", "ɛ": "ε", "⋆": "*", "ℓ": "ℓ"}
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde"}
_LETTER = r"(?:\\[A-Za-z]+|[^\W\d_])"
_SCRIPT = rf"(?:\{{[^{{}}]*\}}|{_LETTER}|\d)"
_TEXT = r"\\(?:text|textrm|textit|mathrm|mathit|mathsf|operatorname\*?|mbox)"
_ADJECTIVE = r"(?:strictly )?(positive|non-?negative)"
_NOUN = r"(integer|real)s?(?: numbers?)?"


def _member(adjective: str | None, noun: str | None) -> str:
    """`is a positive integer` in symbols."""
    bound = "" if not adjective else "_{>0}" if adjective.lower() == "positive" else "_{>=0}"
    return f" in {'Z' if noun and noun.lower() == 'integer' else 'R'}{bound}"


# Applied in order. Backquotes mark text that is not LaTeX mathematics, where letters side by side make a word.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"`": " ",
    r"(?<=[\r\n])\s+": "",
    r"""(?s)^\s*["'“‘](.*)["'”]\s*$""": r"\1",
    r"(?<=\d)(?:\{,\}|_|\\,)(?=\d{3}(?!\d))": "",
    r"(?:\\q?quad\s*|\s\s|\t)\(\d+(?:\.\d+)*\)(?=[\s$]*$)": "",  # An equation's number.
    r"\\(?:overset|underset|stackrel)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*\{([^{}]*)\}": r" \1 ",
    r"\{\\rm\s+([^{}]*)\}": r"\\mathrm{\1}",
    r"\\(floor|ceil|abs)\*": r"\\\1",
    r"\\(?:mathbb|mathbbm|mathbf|mathds)\s*(?:\{[1I]\}|1)_?": r"\\indicator ",
    r"\\\\(?:\[\d+\w+\])?": r" \\quad ",
    r"\\(?:begin|end|label|tag)\*?\{[^{}]*\}|\\(?:nonumber|notag|displaystyle|textstyle)\b": " ",
    r"\$|\\[()\[\],;:! ]|~(?!=)": " ",
    r"\\(?:left|[Bb]igg?l)\s*(?:\||\\vert\b)": r"\\lvert ",
    r"\\(?:right|[Bb]igg?r)\s*(?:\||\\vert\b)": r"\\rvert ",
    r"\\(?:left|right|[Bb]igg?[lrm]?)(?![A-Za-z])\.?": "",
    r"\\not\s*=|=\u0338": "≠",
    r"\b(?:scipy\.)?(?:stats\.)?norm\.cdf\b": "normcdf",
    r"\b(?:np|numpy|math|sp|sympy|mp|mpmath|torch|jnp|(?:scipy\.)?special)\.(?=[A-Za-z])(E\b)?": (
        lambda match: "e" if match[1] else ""
    ),
    r"\bpower(?=\()": "pow",
    rf"{_TEXT}\s*\{{([^{{}}]*)\}}": r"`\1`",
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
    r"(?<=[^\W\d_])\*(?=\s+[-−+]\s|\s*(?:[<>=≤≥≠),;/^]|$))": "_{star}",  # As in μ* − μ.
    r"\^\s*(?:\{\s*(?:\*|\\star|\\ast)\s*\}|\*|\\star|\\ast)": "_{star}",
    r"'|\^\s*(?:\{\s*\\prime\s*\}|\\prime)": "_{prime}",
    rf"(?<=[^\W\d_])(\^(?:\{{[^{{}}]*\}}|\d|\(\d+\)))(_{_SCRIPT})": r"\2\1",
    r"(?<![RZN])(?:_\+|[_^]\{\+\}|\^\(\+\)|\^\+(?![\w(\\]))": "⊕",
    r"(?<![\s`])[\s`]*(?:[.,;?][\s`]*)?$": "",
}

_REFUSALS = {
    r"\b(?:log|ln)(?:[_^][{(]?\+[})]?|\+(?=\())": "differs between authors: write max(0, log(x)) or max(1, log(x))",
    r"\^\{\(\w+\)\}": "could be a power or an index: drop the round brackets, or write a subscript",
    r"(?<![^\W\d_])[^\W\d_]+\*[-−+][^\W\d]+": "is ambiguous: write x^* - y for a starred name, or x*(-y)",
    r"[<>≤≥∈]\u0338|\\not\s*(?:[<>]|\\(?:[lg]eq?|in)\b)": "is not supported: write the opposite comparison",
}
_RAISED_TWICE = r"\x01\s*(?:\x02|\^|\*\*)|\x02[^\x01]*[^\W\d]\d"  # As in x²^3 and eˣ², with the marks of _character.


def is_latex(text: str) -> bool:
    return "\\" in text or "$" in text


def normalised(text: str) -> str:
    """The text without decoration, with scripts written out and with one spelling for each letter."""
    latex = is_latex(text)
    text = "".join(map(_character, unicodedata.normalize("NFD", text)))
    text = text.replace("\1\2", "").replace("\3\4", "")
    if re.search(_RAISED_TWICE, text):
        raise ReadingError("a power of a power in raised characters is ambiguous: write (a^b)^c or a^(b^c)")
    text = text.translate({2: "^(", 1: ")", 4: "_{", 3: "}"})
    for pattern, advice in _REFUSALS.items():
        if match := re.search(pattern, text):
            raise ReadingError(f"{match[0]} {advice}")
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text.replace("&", " ") if latex else text


def _character(character: str) -> str:
    """One character in plain form. Control characters mark where a raised or lowered one starts and ends."""
    if character in _LOOKALIKES or character in _NUMBER_SETS:
        return (_LOOKALIKES | _NUMBER_SETS)[character]
    if unicodedata.category(character) == "Cf":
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
    return f"_{{{_ACCENTS[character]}}}" if character in _ACCENTS else _LOOKALIKES.get(plain, plain)
