"""What bars, line breaks, commas and small words do in each place, which the grammar alone cannot tell."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from proofs.language.functions import FUNCTIONS
from proofs.language.parsing.limits import MAX_NESTING, ReadingError
from proofs.language.parsing.spellings import COLUMN, LINE, QUAD, ROW, is_latex, normalised
from proofs.language.parsing.tokens import ENDS_OPERAND, STARTS_OPERAND, Source, Token, inside, tokens_of

# Names that may be variables too, with the terminal and value that they have before this many arguments.
_CALLED = {
    **{
        (name, len(head.sort.domain)): ("FUNCTION", head.name)
        for head, f in FUNCTIONS.items()
        for name in f.calls.split()
    },
    **{(name, count): ("BIG", "∏") for name in ("Product", "product") for count in (2, 3, 4)},
    **{("summation", count): ("BIG", "∑") for count in (2, 3, 4)},
}


def scan(typed: str) -> Source:
    text, latex = normalised(typed), is_latex(typed)
    tokens = list(_without_breaks(_with_calls(_with_paired_bars(list(tokens_of(text, latex)))), latex))
    _check_factorials(text, tokens)
    return Source(text, tuple(_with_sets_last(_with_conditions_marked(tokens))), latex)


def _with_paired_bars(tokens: list[Token]) -> list[Token]:
    """A bar closes if it follows an operand and the innermost open bracket is a bar; otherwise it opens."""
    paired: list[Token] = []
    opened: list[Token] = []
    in_doubt = -1  # The depth at which a bar closed just before an operand, where it might have opened.
    for index, token in enumerate(tokens):
        terminal, follows_operand = token.terminal, _follows_operand(paired)
        if terminal == "BAR":
            closes = follows_operand and bool(opened) and opened[-1].terminal == "BAR"
            following = tokens[index + 1].terminal if index + 1 < len(tokens) else ""
            if not closes and follows_operand and in_doubt == len(opened) and following == "SIGN":
                raise ReadingError("these bars can be paired in two ways: write abs(…)")
            if closes and following in STARTS_OPERAND:
                in_doubt = len(opened) - 1
            terminal = "CLOSE" if closes else "OPEN"
        if terminal == "CLOSE":
            if not opened:
                raise ReadingError(f"the bracket {token.value} closes nothing")
            opened.pop()
        paired.append(replace(token, terminal=terminal, depth=len(opened)))
        opened += [token] * (terminal == "OPEN")
        if len(opened) > MAX_NESTING:
            raise ReadingError(f"brackets may nest at most {MAX_NESTING} deep")
    if opened:
        advice = ": bars stand only round an absolute value" if opened[-1].value == "|" else ""
        raise ReadingError(f"the bracket {opened[-1].value} is never closed{advice}")
    return paired


def _with_calls(tokens: list[Token]) -> list[Token]:
    """The `if` of if(c, a, b) is a function, and so is the `kl` of kl(p, q)."""
    for index, (token, bracket) in enumerate(pairwise(tokens)):
        is_call = token.terminal == "IF" and token.end == bracket.start
        if is_call and inside(tokens, index + 1).count("COMMA") == 2 and not _follows_operand(tokens[:index]):
            tokens[index] = replace(token, terminal="FUNCTION")
        elif token.terminal == "WORD" and not token.subscript and bracket.value == "(":
            count = 1 + inside(tokens, index + 1).count("COMMA")
            terminal, value = _CALLED.get((token.value, count), ("WORD", token.value))
            tokens[index] = replace(token, terminal=terminal, value=value)
    return tokens


def _check_factorials(text: str, tokens: list[Token]) -> None:
    """n!=3 says that n ≠ 3, but beside another factorial that is in doubt."""
    glued = (text[a.end : a.end + 2] == "!=" and a.terminal in ENDS_OPERAND for a in tokens)
    if any(token.terminal == "FACTORIAL" for token in tokens) and any(glued):
        raise ReadingError("beside a factorial, != is ambiguous: write n! = m or n ≠ m")


def _follows_operand(earlier: list[Token]) -> bool:
    return bool(earlier) and earlier[-1].terminal in ENDS_OPERAND


def _without_breaks(tokens: list[Token], latex: bool) -> Iterator[Token]:
    """A break between two statements becomes a comma, whose value tells if a new line starts. Others mean nothing."""
    last, in_statement, end = "START", False, 0
    for is_gap, group in groupby(tokens, lambda token: token.terminal in ("BREAK", "COMMA")):
        run = list(group)
        end += len(run)
        if is_gap:
            gap, rest = {token.value for token in run}, tokens[end:]
            if rest and rest[0].terminal in ("FOR", "IF", "THEN", "AND", "IMPLIES"):
                continue
            if "," not in gap and not (in_statement and last in ENDS_OPERAND and _opens_statement(rest, gap)):
                if gap == {LINE} and not latex and last in ENDS_OPERAND and rest[0].terminal in ("NUMBER", "WORD"):
                    raise ReadingError(
                        "a line break between two numbers may hide a fraction or a script: write /, ^, _ or *"
                    )
                continue
            is_new_line = ROW in gap or (QUAD not in gap and (LINE in gap or gap == {COLUMN}))
            run = [replace(run[0], terminal="COMMA", value="," * ("," in gap) + LINE * is_new_line)]
        for token in run:
            yield replace(token, terminal="FOR") if token.terminal == "IF" and last in ENDS_OPERAND else token
            last = token.terminal
            in_statement = last in ("RELATION", "IN") or (in_statement and last != "COMMA")


def _opens_statement(tokens: list[Token], gap: set[str]) -> bool:
    """Whether what follows a gap is a statement of its own, and not the rest of the last one."""
    ends = {"for", "if", "then", "and", "or", "→", "↔", ROW, *([] if ROW in gap else [LINE, QUAD])}
    line = [token.terminal for token in takewhile(lambda token: token.value not in ends, tokens)]
    if {"RELATION", "IN"}.isdisjoint(line):
        return False
    if tokens[0].value == "-":
        raise ReadingError(
            "a line that starts with a minus may or may not go on from the last: put both on one line, with 'and' "
            "between them if they are two statements"
        )
    return line[0] in STARTS_OPERAND


def _with_conditions_marked(tokens: list[Token]) -> list[Token]:
    """`for x > 0, …` gets its `then`, and `… (x > 0)` its `for`."""
    outermost = [index for index, token in enumerate(tokens) if not token.depth and token.terminal != "CLOSE"]
    terminals = [tokens[index].terminal for index in outermost]
    if terminals[:1] in (["FOR"], ["IF"]) and "THEN" not in terminals and "COMMA" in terminals:
        last = max(index for index in outermost if tokens[index].terminal == "COMMA")
        return [*tokens[:last], replace(tokens[last], terminal="THEN"), *tokens[last + 1 :]]
    if "RELATION" in terminals and "FOR" not in terminals and {"RELATION", "IN"} & {*inside(tokens, outermost[-1])}:
        before, bracket = tokens[outermost[-1] - 1 : outermost[-1] + 1]
        if bracket.value == "(" and before.terminal in ENDS_OPERAND and before.end < bracket.start:
            return [*tokens[: outermost[-1]], replace(bracket, terminal="FOR"), *tokens[outermost[-1] :]]
    return tokens


def _with_sets_last(tokens: list[Token]) -> list[Token]:
    """`for integers m, n ≥ 1`, whose noun is by now `in Z`, becomes `for m, n in Z, m, n ≥ 1`."""
    terminals = [*(token.terminal for token in tokens), "END"]
    for start in reversed(range(1, len(tokens))):
        if terminals[start - 1] in ("FOR", "AND") and terminals[start : start + 3] == ["IN", "SET", "WORD"]:
            end = start + 3
            while terminals[end : end + 2] == ["COMMA", "WORD"]:
                end += 2
            names, membership = tokens[start + 2 : end], tokens[start : start + 2]
            again = [replace(names[-1], terminal="COMMA"), *names] if terminals[end] in ("RELATION", "IN") else []
            tokens = [*tokens[:start], *names, *membership, *again, *tokens[end:]]
    return tokens
