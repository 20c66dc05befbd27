"""From a parse tree to statements: chains, intervals, lists of variables and conditions."""

import re
from typing import NoReturn

from proofs.kernel.sorts import INT
from proofs.kernel.terms import ADD, Number, Term, Var
from proofs.language.parsing.expressions import COMMAS, Expressions
from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.nodes import BRACKETS, Node, fences, items, kind, span
from proofs.language.parsing.spellings import LINE, ROW
from proofs.language.parsing.statements import Chain, Compound, Statement, conjuncts, joined, whole
from proofs.language.parsing.tokens import Source
from proofs.language.structure import operands

_VALUES = ("NAME", "unknown")  # What may share a relation, as in `x, T(t) > 0`.
_NUMERIC = ("NUMBER", *_VALUES, "sum", "product", "signed", "power", "application", "fraction", "factorial", "operator")
_CLAIM_OR_CONDITION = "join two claims with 'and', or put 'for' before a condition"
_NOTHING = Compound("and", ())  # What `x ∈ ℝ` says.


class Logic:
    def __init__(self, source: Source) -> None:
        self.expressions = Expressions(source, lambda node: self._statement(node).term)
        self._text, self._quote = source.text, self.expressions.quote

    def claim(self, node: Node) -> tuple[Statement, list[Statement]]:
        """A claim, and the conditions that stand before or after it."""
        if fences(node) in BRACKETS:
            return self.claim(node.children[1])
        if kind(node).endswith("_condition"):
            claim, conditions = self._parted(node)
            statement, givens = self.claim(claim)
            only_names = all(kind(item) == "NAME" for item in items(conditions))  # As in `for all x, y`.
            return statement, ([] if only_names else self.givens(conditions)) + givens
        if kind(node) == "implication" and node.children[1] == "→":
            self._check_arrow(node)
            self._check_lines(node.children[0], may_wrap=True)
            statement, givens = self.claim(node.children[2])
            return statement, self.givens(node.children[0]) + givens
        self._check_lines(node, may_wrap=False)
        first, *others = items(node)
        if others and kind(first) == "chain" and not self._is_range(first) and all(map(self._is_range, others)):
            return self._statement(first), conjuncts(_all(self._list(others)))  # As in `log x < x, x > 0`.
        if sum(kind(item) not in _VALUES for item in items(node)) > 1:
            self._statement(node)
            raise ReadingError(f"the comma in {self._quote(node)} is ambiguous: {_CLAIM_OR_CONDITION}")
        return self._statement(node), []

    def _parted(self, node: Node) -> tuple[Node, Node]:
        """A claim and its conditions. Only a word, or a line that starts them, lets those run on over lines."""
        if kind(node) == "trailing_condition":
            claim, _, conditions = node.children
            if {LINE, ROW}.isdisjoint(self._text[span(claim)[1] : span(conditions)[0]]):
                self._check_lines(conditions, may_wrap=True)
            return claim, conditions
        _, conditions, then, claim = node.children
        if then != "then":
            self._check_lines(conditions, may_wrap=False)
        if then == LINE and not all(map(self._is_range, items(conditions)[1:])):
            self._refuse_line(items(conditions)[-1], claim)
        return claim, conditions

    def _check_lines(self, node: Node, *, may_wrap: bool) -> None:
        """A statement on a new line may be a second claim, so only brackets, or a list that wraps, make it a given."""
        parts = node.children if kind(node) == "list" else []
        for before, comma, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if LINE in comma and kind(before) != "NAME" and kind(after) != "group" and not (may_wrap and "," in comma):
                self._refuse_line(before, after)

    def _refuse_line(self, before: Node, after: Node) -> NoReturn:
        pair = f"{self._quote(after)}, apart from {self._quote(before)},"
        raise ReadingError(f"{pair} may be a claim or a condition: {_CLAIM_OR_CONDITION}")

    def _is_range(self, node: Node) -> bool:
        """Whether a statement only bounds a variable by constants."""
        if fences(node) in BRACKETS:
            return all(map(self._is_range, items(node.children[1])))
        if kind(node) != "chain":
            return kind(node) in _VALUES or _subject(node, 0) is not None
        varying = [side for side in node.children[::2] if not _infinite(side) and self.expressions.term(side).free]
        return len(varying) == 1 and kind(varying[0]) in _VALUES

    def givens(self, node: Node) -> list[Statement]:
        return conjuncts(self._any_statement(node))

    def _statement(self, node: Node) -> Statement:
        if not conjuncts(statement := self._any_statement(node)):
            raise ReadingError(f"{self._quote(node)} says nothing that could be false")
        return statement

    def _any_statement(self, node: Node) -> Statement:
        rule = kind(node)
        if rule in ("chain", "membership"):
            return self._relation(node, {})
        if rule == "comparison" and len(sides := items(node.children[1].children[1])) == 2:
            return self._chain(sides, [str(node.children[0])])
        if rule == "list":
            return _all(self._list(items(node)))
        if rule in ("conjunction", "disjunction") and any(kind(part) in _NUMERIC for part in node.children[::2]):
            raise ReadingError(
                f"{self._quote(node)} joins a statement and a number: for a minimum or maximum write min(a, b), "
                "max(a, b) or, in brackets, (a ∧ b)"
            )
        if rule == "conjunction":
            return _all([self._any_statement(child) for child in node.children[::2]])
        if rule in ("disjunction", "implication"):
            self._check_arrow(node)
            return Compound(str(node.children[1]), tuple(map(self._statement, node.children[::2])))
        if rule == "negation":
            return Compound("not", (self._statement(node.children[1]),))
        if fences(node) in BRACKETS:
            return self._any_statement(node.children[1])
        if rule.endswith("_condition"):
            raise ReadingError(
                f"a given cannot have a condition of its own, as {self._quote(node)} has: each of its variables stands "
                "for the same one value as in the claim"
            )
        raise ReadingError(f"{self._quote(node)} is not a statement: compare it with something, using =, <, ≤, > or ≥")

    def _check_arrow(self, node: Node) -> None:
        if self._quote(node.children[1]) == "=>" and kind(node.children[2]) in _NUMERIC:
            raise ReadingError("=> means 'implies': for 'at least' write >=")

    def _list(self, parts: list[Node]) -> list[Statement]:
        """Statements between commas. A variable that stands alone shares its neighbour's, as in `x, y > 0`."""
        statements: list[Statement] = []
        waiting: list[Node] = []
        open_ended: Node = None  # The last statement, if it ended with a variable.
        for index, part in enumerate(parts):
            if kind(part) in _VALUES:
                waiting.append(part)
                continue
            if kind(part) == "NUMBER":
                pair = self._quote(parts[max(index - 1, 0)], parts[max(index, 1)])
                raise ReadingError(f"{pair} cannot be read: {COMMAS}")
            first = _subject(part, 0)
            if waiting and first is None:
                break
            shared = first is not None and open_ended is not None and _may_share_bounds(open_ended, part)
            if shared and (waiting or not self.expressions.term(open_ended.children[0]).free):
                if not waiting:
                    raise ReadingError(
                        f"{self._quote(open_ended, part)} may or may not bound both variables on both sides: give "
                        "each both its bounds, or join the two with 'and' if each has only one"
                    )
                statements += [self._relation(open_ended, {-1: name}) for name in (*waiting, first)]
                waiting.insert(0, open_ended.children[-1])
            statements += [self._relation(part, {0: name}) for name in waiting]
            statements.append(self._any_statement(part))
            waiting, open_ended = [], part if kind(part) == "chain" and _subject(part, -1) is not None else None
        else:
            if not waiting or (open_ended is not None and kind(open_ended.children[0]) not in _VALUES):
                return statements + [self._relation(open_ended, {-1: name}) for name in waiting]
        raise ReadingError(f"{self._quote(waiting[0])} is not a statement: compare it with something")

    def _relation(self, node: Node, replaced: dict[int, Node]) -> Statement:
        """A chain or a membership, with another variable at one end."""
        node = node.children[0] if kind(node) == "conjunction" and 0 in replaced else node
        children = list(node.children)
        for index, name in replaced.items():
            children[index] = name
        if kind(node) == "membership":
            return self._membership(self.expressions.term(children[0]), children[2])
        relations = [str(relation) for relation in children[1::2]]
        mixed = not {"<", "≤"}.isdisjoint(relations) and not {">", "≥"}.isdisjoint(relations)
        if mixed or ("≠" in relations and len(relations) > 1):
            raise ReadingError(f"the chain {self._quote(node)} does not run one way: join its parts with 'and'")
        return self._chain(children[::2], relations)

    def _chain(self, sides: list[Node | Term], relations: list[str]) -> Statement:
        """Drops the links to ±∞, which always hold."""
        if _infinite(sides[0]) == {"<": -1, "≤": -1, ">": 1, "≥": 1}.get(relations[0]):
            sides, relations = sides[1:], relations[1:]
        if relations and _infinite(sides[-1]) == {"<": 1, "≤": 1, ">": -1, "≥": -1}.get(relations[-1]):
            sides, relations = sides[:-1], relations[:-1]
        terms = tuple(side if isinstance(side, Term) else self.expressions.term(side) for side in sides)
        return Chain(terms, tuple(relations)) if relations else _real(terms[0])

    def _membership(self, member: Term, group: Node) -> Statement:
        if kind(group) == "SET":
            bounds = [Chain((member, Number(int(group[2]))), (group[1],))] if len(group) > 1 else []
            return _all([whole(member) if group[0] == "Z" else _real(member), *bounds])
        ends, brackets = items(group.children[1]), fences(group)
        if brackets == "[]" and len(ends) == 1 and kind(ends[0]) == "NAME":
            return _counting(member, Number(1), self.expressions.term(ends[0]))
        if brackets == "{}" and "DOTS" in map(kind, ends):
            return self._run(member, group)
        if brackets == "{}":
            return joined("or", [Chain((member, self.expressions.term(end)), ("=",)) for end in ends])
        if len(ends) != 2 or not re.fullmatch(r"[(\[][)\]]", brackets):
            raise ReadingError(f"{self._quote(group)} is not an interval such as [0, 1) or a set such as {{1, 2}}")
        return self._chain([ends[0], member, ends[1]], ["<" if bracket in "()" else "≤" for bracket in brackets])

    def _run(self, member: Term, group: Node) -> Statement:
        """Membership of {1, …, n} or {0, 1, 2, …}."""
        parts = items(group.children[1])
        dots = [kind(part) for part in parts].index("DOTS")
        first, last = ([self.expressions.term(part) for part in some] for some in (parts[:dots], parts[dots + 1 :]))
        start = first[0].value if first and isinstance(first[0], Number) and first[0].sort == INT else None
        if start is None or len(last) > 1 or first != [Number(start + step) for step in range(dots)]:
            raise ReadingError(f"{self._quote(group)} is not a run of integers such as {{1, …, n}}")
        return _counting(member, first[0], *last)


def _counting(member: Term, first: Term, last: Term | None = None) -> Statement:
    """That a term is one of the integers from `first` to `last`. A last one such as n or n − 1 makes n whole too."""
    if last is None:
        return _all([whole(member), Chain((first, member), ("≤",))])
    varying = [part for part in operands(last, ADD) if part.sort != INT]
    integers = [member, *varying] if len(varying) == 1 and isinstance(varying[0], Var) else [member]
    return _all([*map(whole, integers), Chain((first, member, last), ("≤", "≤"))])


def _may_share_bounds(left: Node, right: Node) -> bool:
    """Whether two neighbours look like `0 < x, y < 1`."""
    if kind(right) != "chain" or len(left.children) != 3 or len(right.children) != 3:
        return False
    (low, first, x), (y, second, high) = left.children, right.children
    one_way = {first, second} <= {"<", "≤"} or {first, second} <= {">", "≥"}
    return one_way and x != y and high != x and not _infinite(low)


def _real(term: Term) -> Statement:
    """That a term is a real number, which says only that it is defined."""
    return _NOTHING if isinstance(term, Var) else Chain((term, term), ("=",))


def _all(statements: list[Statement]) -> Statement:
    return joined("and", [statement for statement in statements if statement != _NOTHING])


def _subject(node: Node, end: int) -> Node | None:
    """The variable at one end of a relation."""
    node = node.children[0] if kind(node) == "conjunction" and end == 0 else node
    return node.children[end] if kind(node) in ("chain", "membership") and kind(node.children[end]) in _VALUES else None


def _infinite(node: Node | Term) -> int:
    if isinstance(node, Term):
        return 0
    if kind(node) == "signed":
        return _infinite(node.children[1]) * (-1 if node.children[0] == "-" else 1)
    return int(kind(node) == "INFINITY")
