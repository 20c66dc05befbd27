"""Printed formulas read as a person reads them, sharing no code with the printers or the product's parser.

A meaning is a number modulo a prime. Arithmetic is the field's, and any other symbol gives a hash of its arguments.
So two formulas have one meaning only if they differ by no more than algebra and the names of bound variables.
"""

import hashlib
import re
import unicodedata
from fractions import Fraction
from xml.etree.ElementTree import fromstring

from proofs.kernel.sorts import INT, OUTCOME
from proofs.kernel.terms import App, Const, Lambda, Number, Var, expanded, fresh
from proofs.language.authors import shown_name
from proofs.language.names import contexts

PRIME = 2**61 - 1
TIGHTNESS = {"↔": 0, "→": 1, "∨": 2, "∧": 3, **dict.fromkeys("≤<=≠≥>", 4), "+": 5, "−": 5, "·": 6, "/": 6, "^": 8}
KERNEL = {"≤": "<=", "→": "=>", "∨": "or", "∧": "and", "↔": "=", "·": "*", "Φ": "Phi", "π": "pi"}
FENCES = {"(": (")", None), "⟦": ("⟧", None), "|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceiling")}
COMMANDS = {
    "le": "≤", "ge": "≥", "ne": "≠", "land": "∧", "lor": "∨", "lnot": "¬", "Rightarrow": "→", "Leftrightarrow": "↔",
    "mapsto": "↦", "forall": "∀", "exists": "∃", "in": "∈", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉",
    "cdot": "·", "dots": "…", "left": "", "right": "", "mathit": "", "operatorname": "", "{": "{", "}": "}", "_": "_",
}  # fmt: skip


def call(name, *args):
    """The meaning of a symbol, by its name in the kernel."""
    match name, args:
        case "+", (x, y):
            return (x + y) % PRIME
        case "*", (x, y):
            return x * y % PRIME
        case "inv", (x,) if x:
            return pow(x, -1, PRIME)
        case "^" | "power", (x, y) if y < 1000 or y > PRIME - 1000:
            return pow(x, y, PRIME) if y < 1000 else call("inv", pow(x, PRIME - y, PRIME))
        case "^", _:
            name = "power"
        case "and", _:
            args = sorted(args)
    return int(hashlib.sha256(repr((name, *args)).encode()).hexdigest(), 16) % PRIME


def number(value):
    return value.numerator * pow(value.denominator, -1, PRIME) % PRIME


def greek(word):
    name = {"eps": "epsilon", "varepsilon": "epsilon", "lam": "lamda"}.get(word, word.replace("ambda", "amda"))
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}")
    except KeyError:
        return word


def free(name):
    letter, line, subscript = name.partition("_")
    return call(greek(letter) + line + subscript)


def meaning(term, bound=None, depth=0, *, opened=False):
    """That of a kernel term. The outcome at which a random variable is taken goes without saying."""
    bound = bound or {}
    if isinstance(term, Number):
        return number(term.value)
    if isinstance(term, Var):
        return bound.get(term) or free(term.name)
    if isinstance(term, Const):
        return call(shown_name(term))
    if isinstance(term, Lambda):
        if same := [variable for variable in term.free if expanded(variable) is term and not opened]:
            return meaning(same[0], bound)
        if term.sort.domain[0] == OUTCOME:
            return meaning(term(fresh(OUTCOME)), bound, depth)
        variable = fresh(term.sort.domain[0])
        return call("↦", meaning(term(variable), bound | {variable: call("bound", depth)}, depth + 1))
    assert isinstance(term, App)
    binds = term.head.name in ("Sum", "Product", "forall")
    args = [meaning(arg, bound, depth, opened=binds) for arg in term.args if arg.sort != OUTCOME]
    if isinstance(term.head, Var):
        return call("at", meaning(term.head, bound), *args) if args else meaning(term.head, bound)
    if term.head.name == "forall":
        return call({OUTCOME: "Always", INT: "∀ℤ"}.get(term.args[0].sort.domain[0], "∀"), *args)
    return call(shown_name(term.head), *args)


class Reader:
    """Text in which ⟦…⟧ is what a layout in two dimensions holds together, and ⁄⟦a⟧⟦b⟧ is a stacked fraction."""

    def __init__(self, text, constants):
        text = re.sub("[¹²³]", lambda raised: f"^{unicodedata.digit(raised[0])} ", text)
        self.tokens = re.findall(r"\d+(?:\.\d+)?|[^\W\d]\w*|:=|\.\.|\S", text)[::-1]
        self.constants = constants

    def take(self, *expected):
        """Whether these tokens come next. If so, they are passed."""
        found = self.tokens[: -len(expected) - 1 : -1] == list(expected)
        del self.tokens[len(self.tokens) - found * len(expected) :]
        return found

    def need(self, *expected):
        if not self.take(*expected):
            raise SyntaxError(f"expected {expected}")

    def until(self, end, bound):
        value = self.formula(bound)
        self.need(end)
        return value

    def formula(self, bound, least=0):
        left = self.operand(bound)
        while self.tokens and (tightness := TIGHTNESS.get(self.tokens[-1], -1)) >= least:
            symbol = self.tokens.pop()
            right = self.formula(bound, tightness + (symbol not in "→^"))
            if tightness in (0, 4) and self.tokens and TIGHTNESS.get(self.tokens[-1]) == tightness:
                raise SyntaxError("a chain")
            left = infix(symbol, left, right)
        return left

    def operand(self, bound):
        token = self.tokens.pop()
        if token[0].isdigit():
            return number(Fraction(token))
        if token in FENCES:
            end, name = FENCES[token]
            return call(name, self.until(end, bound)) if name else self.until(end, bound)
        if token in ("−", "¬", "√"):
            inside = self.formula(bound, {"−": 6, "¬": 4, "√": 8}[token])
            return call("*", PRIME - 1, inside) if token == "−" else call("not" if token == "¬" else "sqrt", inside)
        if token == "⁄":
            top, bottom = (self.need("⟦") or self.until("⟧", bound) for _ in range(2))
            return infix("/", top, infix("^", bottom, self.formula(bound, 8)) if self.take("^") else bottom)
        if token in ("∑", "∏"):
            self.need("[")
            inner = binding(self.tokens.pop(), bound)
            self.need("=", "1", "..")
            return call("Sum" if token == "∑" else "Product", self.until("]", bound), call("↦", self.formula(inner, 6)))
        if token in ("∀", "∃"):
            return self.quantified(token == "∃", bound)
        if self.take("↦"):
            return call("↦", self.formula(binding(token, bound)))
        return self.named(token, bound)

    def quantified(self, exists, bound):
        inner = binding(self.tokens.pop(), bound)
        is_whole, limits = self.take("∈"), None
        if is_whole and not self.take("ℤ"):
            self.need("{")
            low, variable = self.until(",", bound), inner[-1][1]
            self.need("…", ",")
            limits = call("and", call("<=", low, variable), call("<=", variable, self.until("}", bound)))
        self.need(":")
        body = call("not", self.formula(inner)) if exists else self.formula(inner)
        every = call("∀ℤ" if is_whole else "∀", call("↦", call("=>", limits, body) if limits else body))
        return call("not", every) if exists else every

    def named(self, name, bound):
        if name == "E" and self.take("["):
            return call("E", self.until("]", bound))
        args, keywords = [], {}
        while self.take("," if args or keywords else "("):
            if self.tokens[-2] == ":=":
                keyword, _ = self.tokens.pop(), self.tokens.pop()
                keywords[free(keyword)] = self.formula(bound)
            else:
                args.append(self.formula(bound))
        if args or keywords:
            self.need(")")
        name, variables = KERNEL.get(name, name), dict(bound)
        if name in ("P", "Indicator"):
            return call("E", call("if", *args, 1, 0)) if name == "P" else call("if", *args, 1, 0)
        if free(name) not in variables and name in self.constants:
            hidden = [free(parameter.name) for parameter in contexts.get(self.constants[name], ())]
            return call(name, *(keywords.get(each, variables.get(each, each)) for each in hidden), *args)
        if name == "e":
            return call("exp", 1)
        value = variables.get(free(name), free(name))
        return call("at", value, *args) if args else value


def binding(name, bound):
    return (*bound, (free(name), call("bound", len(bound))))


def infix(symbol, left, right):
    match symbol:
        case "≥" | ">":
            return infix("≤" if symbol == "≥" else "<", right, left)
        case "≠":
            return call("not", call("=", left, right))
        case "−":
            return (left - right) % PRIME
        case "/":
            return call("*", left, call("inv", right))
    return call(KERNEL.get(symbol, symbol), left, right)


def constants_in(term):
    """By name. A reader knows the vocabulary, and which parameters of a definition go without saying."""
    if isinstance(term, Lambda):
        return constants_in(term(fresh(term.sort.domain[0])))
    parts = [constants_in(part) for part in (term.head, *term.args)] if isinstance(term, App) else []
    return (
        {shown_name(term): term} if isinstance(term, Const) else {name: c for part in parts for name, c in part.items()}
    )


def read(text, term):
    reader = Reader(text, {"Always": None, "exp": None} | constants_in(term))
    value = reader.formula(())
    if reader.tokens:
        raise SyntaxError(f"{reader.tokens[-1]} is left over")
    return value


def from_plain(printed):
    for code, symbol in {"**": "^", "*": "·", "-": "−", "<=": "≤", ">=": "≥"}.items():
        printed = printed.replace(code, symbol)
    return printed


def from_latex(printed):
    """Braces are invisible, so they hold nothing together unless a command takes them."""
    tokens = re.findall(r"\\[A-Za-z]+|\\.|\S", printed)[::-1]

    def piece():
        token = tokens.pop()
        if token == "{":
            return "".join(iter(piece, None))
        if token == "}":
            return None
        if token in (r"\sum", r"\prod"):
            (_, start), (_, end) = ((tokens.pop(), piece()) for _ in range(2))
            return f"{'∑' if 'sum' in token else '∏'}[{start}..{end}]"
        if token == r"\frac":
            return f"⁄⟦{piece()}⟧⟦{piece()}⟧"
        if token in (r"\sqrt", "^"):
            return f"{'^' if token == '^' else '√'}⟦{piece()}⟧"
        if token == r"\mathbb":
            return {"Z": "ℤ"}[piece()]
        return COMMANDS.get(token[1:], greek(token[1:])) if token[0] == "\\" else token.replace("-", "−")

    return "".join(piece() for _ in iter(lambda: bool(tokens), False))


def from_mathml(printed):
    """Rows are invisible too."""
    layouts = {"mfrac": "⁄⟦{}⟧⟦{}⟧", "msup": "{}^⟦{}⟧", "msqrt": "√⟦{}⟧", "msub": "{}_{}", "munderover": "{}[{}..{}]"}

    def piece(element):
        parts = [*map(piece, element)]
        return layouts[element.tag].format(*parts) if element.tag in layouts else element.text or " ".join(parts)

    return piece(fromstring(f"<span>{printed}</span>"))
