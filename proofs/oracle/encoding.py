"""Formulas as SMT-LIB text.

Only sums, products, comparisons and connectives keep their meaning. Every other term is an unknown, so whatever
satisfies the formulas satisfies the text, and `unsat` carries over. Names are made up here: no user's text is sent.
"""

from collections.abc import Iterable
from decimal import Decimal

from proofs.kernel.clauses import is_interpreted
from proofs.kernel.sorts import BOOL, INT, REAL, Sort
from proofs.kernel.terms import ABS, ADD, AND, EQ, IF, IMPLIES, LE, LT, MAX, MIN, MUL, NOT, OR, POW, App, Number, Term

_TEMPLATES: dict[Term, str] = {
    **{head: f"({head.name} {{0}} {{1}})" for head in (ADD, MUL, LE, LT, EQ, AND, OR, IMPLIES)},
    NOT: "(not {0})",
    IF: "(ite {0} {1} {2})",
    MAX: "(ite (<= {0} {1}) {1} {0})",
    MIN: "(ite (<= {0} {1}) {0} {1})",
    ABS: "(ite (<= {0} (- {0})) (- {0}) {0})",
}


class Query:
    """The text that asserts `formulas`.

    `relaxed` forgets that integers are whole and that functions respect equality, which leaves real polynomials.
    """

    def __init__(self, formulas: Iterable[Term], *, relaxed: bool = False) -> None:
        self.names: dict[Term, str] = {}
        self._relaxed = relaxed
        self._functions: dict[Term, str] = {}
        self._lines = [] if relaxed else ["(declare-sort Thing 0)"]
        for formula in formulas:
            self._lines.append(f"(assert {self._name(formula)})")
        self.text = "\n".join(self._lines)

    def _sort(self, sort: Sort) -> str:
        if sort == INT and not self._relaxed:
            return "Int"
        return "Bool" if sort == BOOL else "Real" if self._relaxed or sort == REAL else "Thing"

    def _as(self, term: Term, sort: Sort) -> str:
        name = self._name(term)
        return f"(to_real {name})" if term.sort == INT and sort == REAL and not self._relaxed else name

    def _name(self, term: Term) -> str:
        if term not in self.names:
            meaning, sort = self._meaning(term), self._sort(term.sort)
            name = self.names[term] = f"t{len(self.names)}"
            self._lines.append(
                f"(define-fun {name} () {sort} {meaning})" if meaning else f"(declare-fun {name} () {sort})"
            )
            if isinstance(term, App) and not meaning and not self._relaxed:
                self._lines.append(f"(assert (= {self._as(term, term.head.sort.result)} {self._application(term)}))")
        return self.names[term]

    def _meaning(self, term: Term) -> str | None:
        if isinstance(term, Number):
            # Decimal prints integers of any length, which str does not.
            top, bottom = Decimal(abs(term.value.numerator)), Decimal(term.value.denominator)
            size = f"{top}" if self._sort(term.sort) == "Int" else f"(/ {top}.0 {bottom}.0)"
            return f"(- {size})" if term.value < 0 else size
        if not (isinstance(term, App) and is_interpreted(term)):
            return None
        common = REAL if any(arg.sort == REAL for arg in term.args) else INT
        if term.head is POW and isinstance(exponent := term.args[1], Number):
            one = self._as(Number(1), common)
            return f"(* {one} {one}{f' {self._name(term.args[0])}' * int(exponent.value)})"
        return _TEMPLATES[term.head].format(*(self._as(arg, common) for arg in term.args))

    def _application(self, term: App) -> str:
        sort = term.head.sort
        if term.head not in self._functions:
            name = self._functions[term.head] = f"f{len(self._functions)}"
            domain = " ".join(map(self._sort, sort.domain))
            self._lines.append(f"(declare-fun {name} ({domain}) {self._sort(sort.result)})")
        args = " ".join(self._as(arg, wanted) for arg, wanted in zip(term.args, sort.domain, strict=True))
        return f"({self._functions[term.head]} {args})"
