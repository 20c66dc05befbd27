"""A step of arithmetic as a lemma about unknowns, which the checker in Certificates.v proves from its certificate.

That checker knows only reals and propositions. What the kernel knows besides becomes further premises: that a function
has one value at equal arguments, that integers are whole, and what a choice chooses.
"""

import json
from collections.abc import Sequence
from functools import reduce
from typing import Any

from proofs.coq.terms import ATOM, Printer, digits, numeral, type_of, widened, within
from proofs.kernel.certificates import Checker
from proofs.kernel.clauses import ONE, TRUTH, Literal, Polynomial, is_interpreted, plus
from proofs.kernel.sorts import BOOL, INT, REAL, Sort
from proofs.kernel.terms import (
    ABS,
    ADD,
    AND,
    EQ,
    FORALL,
    IF,
    IMPLIES,
    LE,
    LT,
    MAX,
    MUL,
    NOT,
    OR,
    POW,
    App,
    Number,
    Symbol,
    Term,
    abstract,
    fresh,
)
from proofs.language.constants import implies, product, total
from proofs.language.structure import applied, exponent_of

_FORMS: dict[Symbol, tuple[str, str]] = {  # In Coq's own syntax, and in the checker's.
    ADD: ("+", "Add"),
    MUL: ("*", "Mul"),
    LE: ("<=", "Le"),
    LT: ("<", "Lt"),
    EQ: ("=", "Eq"),
    AND: ("/\\", "And"),
    OR: ("\\/", "Or"),
    IMPLIES: ("->", "Implies"),
}


class Step:
    """`lemma` is the text after its name. It applies to the `arguments`, and then to the proofs of the premises."""

    def __init__(self, certificate: str, claim: Term, premises: Sequence[Term], printer: Printer) -> None:
        self._printer, self._checker = printer, Checker([*premises, NOT(claim)])
        self._known: dict[Term, str] = {}  # Further premises, with their proofs.
        self._lets: dict[str, str] = {}
        self._compared: dict[tuple[Term, Term], None] = {}  # Functions and outcomes.
        steps = json.loads(certificate)
        for step in steps:
            self._checker.take(step)
        self._unknowns = unknowns = self._checker.unknowns
        truths, others = ([term for term in unknowns if (term.sort == BOOL) == kind] for kind in (True, False))
        self._places = {term: place for group in (truths, others) for place, term in enumerate(group)}
        self._names = {term: f"x{place}" for place, term in enumerate(unknowns)}
        self._types = [*dict.fromkeys(widened(term.sort) for term in others if not term.sort.fits(REAL))]

        clauses = [clause for step in steps if (clause := self._clause(step))]
        self._known |= dict(self._choice(term) for term in unknowns if isinstance(term, App) and is_interpreted(term))
        statements, codes = zip(*map(self._both_ways, [*self._known, *premises, claim]), strict=True)
        binders = [f"(T{place} : Type)" for place in range(len(self._types))]
        binders += [f"({self._names[term]} : {self._type(term)})" for term in unknowns]
        lists = [map(self._real, others), map(self._names.get, truths), codes[:-1]]
        proof = [
            *(f"by_place {self._like(a)} {self._names[a]} {self._names[b]}." for a, b in self._compared),
            f"refine ({''.join(self._lets.values())}",
            f"  sound {' '.join(map(_listed, lists))} {codes[-1]} {_listed(clauses)} _).",
        ]
        self.lemma = f"{' '.join(binders)} :\n  {' -> '.join(statements)}.\nProof.\n  "
        self.lemma += "\n  ".join(proof) + "\n  computed.\nQed."
        self.arguments = [*(f"({type_of(sort)})" for sort in self._types), *map(printer.text, unknowns)]
        self.arguments += self._known.values()

    def _type(self, term: Term) -> str:
        sort = widened(term.sort)
        return f"T{self._types.index(sort)}" if sort in self._types else type_of(sort)

    def _like(self, term: Term) -> str:
        return _listed(self._names[other] for other in self._unknowns if self._type(other) == self._type(term))

    def _real(self, term: Term) -> str:
        return self._names[term] if term.sort.fits(REAL) else f"Rules.place {self._like(term)} {self._names[term]}"

    def _both_ways(self, term: Term) -> tuple[str, str]:
        """A term as the lemma states it, and as the checker reads it."""
        if isinstance(term, Number):
            top, bottom = digits(term.value.numerator), digits(term.value.denominator)
            code = f"(Whole ({top}))" if bottom == "1" else f"(Fraction ({top}) {bottom})"
            return within(ATOM, numeral(term.value)), code
        if term in self._names or not isinstance(term, App):
            return self._names[term], f"({'Opaque' if term.sort == BOOL else 'Unknown'} {self._places[term]})"
        first, last = term.args[0], term.args[-1]
        left, left_code = self._both_ways(first)
        if term.head is NOT:
            return f"(~ {left})", f"(Not {left_code})"
        if term.head is POW:
            return f"({left} ^ {exponent_of(term)})", f"(Pow {left_code} {exponent_of(term)})"
        if term.head is EQ and widened(first.sort) in self._types:
            self._compared[first, last] = None
        sign, form = ("<->", "Iff") if term.head is EQ and first.sort == BOOL else _FORMS[term.head]
        right, right_code = self._both_ways(last)
        return f"({left} {sign} {right})", f"({form} {left_code} {right_code})"

    def _clause(self, step: Sequence[Any]) -> str:
        """A step for the checker, or nothing if a further premise stands for it."""
        match step:
            case ["whole", terms]:
                whole = total([product([Number(c), *(self._unknowns[i] for i in places)]) for c, *places in terms])
                self._known[OR(LE(whole, 0), LE(1, whole))] = self._rule("no_integer_between", (whole, INT))
            case ["congruence", first, second]:
                self._congruence(self._unknowns[first], self._unknowns[second])
            case ["sum", products, multiples]:
                cones = [self._product(*parts) for parts in products]
                cones += [f"(Vanishes {self._atom(atom)} {self._expression(_read(q))})" for atom, q in multiples]
                return f"Cancels {_joined('Plus', cones)}"
            case ["resolvent", *literals]:
                return f"Resolvent {_listed(map(self._formula, literals))}"
        return ""

    def _product(self, weight: int, literals: Sequence[Literal], terms: Sequence[Any]) -> str:
        squares = [] if (root := _read(terms)) == ONE else [f"(Square {self._expression(root)})"]
        sides = [f"({'Holds' if literal > 0 else 'Fails'} {self._atom(abs(literal))})" for literal in literals]
        return _joined("Times", [f"(Weight {digits(weight)})", *squares, *sides])

    def _expression(self, p: Polynomial) -> str:
        factors = ([Number(value), *(self._unknowns[place] for place in places)] for places, value in p.items())
        terms = [_joined("Mul", [self._both_ways(factor)[1] for factor in each]) for each in factors]
        return _joined("Add", terms or ["(Whole 0)"])

    def _atom(self, atom: Literal) -> str:
        if (name := f"p{atom}") not in self._lets:
            self._lets[name] = f"\n    let {name} := {self._expression(self._checker.atoms[atom])} in"
        return name

    def _formula(self, literal: Literal) -> str:
        if literal < 0:
            return f"(Not {self._formula(-literal)})"
        if literal in self._checker.conjunctions:
            if (name := f"p{literal}") not in self._lets:
                both = _joined("And", [*map(self._formula, self._checker.conjunctions[literal])])
                self._lets[name] = f"\n    let {name} := {both} in"
            return name
        if literal == TRUTH or literal in self._checker.atoms:
            return f"(Le (Whole 0) {'(Whole 0)' if literal == TRUTH else self._atom(literal)})"
        return next(self._both_ways(term)[1] for term in self._unknowns if self._checker.value(term) == literal)

    def _rule(self, name: str, *args: tuple[Term, Sort]) -> str:
        return f"(Rules.{name} {' '.join(self._printer.text(term, sort) for term, sort in args)})"

    def _choice(self, term: App) -> tuple[Term, str]:
        a, b = term.args[0], term.args[-1]
        if term.head is IF:
            name, condition, a = "If", a, term.args[1]
        elif term.head is ABS:
            name, condition, b = "Rabs", LE(0, a), -a
        else:
            name, condition = ("Rmax", LE(b, a)) if term.head is MAX else ("Rmin", LE(a, b))
        cases = AND(IMPLIES(condition, EQ(term, a)), IMPLIES(NOT(condition), EQ(term, b)))
        return cases, self._rule(f"{name}_cases", *zip(term.args, term.head.sort.domain, strict=True))

    def _congruence(self, first: Any, second: Any) -> None:
        domain = (first.args[0].sort,) if first.head is FORALL else first.head.sort.domain
        if not all(arg.sort.fits(sort) for arg, sort in zip(second.args, domain, strict=True)):
            return  # Quantifiers over two sorts, whose bodies nothing can show to be equal.
        variables = [fresh(sort) for sort in domain]
        function = abstract(variables, first.head(*variables))
        proof = f"(Logic.eq_refl {self._printer.typed(function, widened(function.sort))})"
        names = [f"same''{place}" for place in range(len(domain))]
        for name, left, right, sort in zip(names, first.args, second.args, domain, strict=True):
            proof = f"(Rules.applied {proof} {identical(name, left, right, sort, self._printer)})"
        proof = f"(Rules.equivalent {proof})" if first.sort == BOOL else proof
        congruence = implies(*map(EQ, first.args, second.args), EQ(first, second))
        self._known[congruence] = f"(fun {' '.join(names)} => {proof})"


def identical(proof: str, left: Term, right: Term, sort: Sort, printer: Printer) -> str:
    """Coq's equality at a sort, from a proof of the kernel's equation as it is printed."""
    if sort == widened(sort) != BOOL:
        return proof
    sides = f"{printer.typed(left, sort)} {printer.typed(right, sort)}"
    if not sort.domain:
        return f"(Rules.same_{'truth' if sort == BOOL else 'integer'} {sides} {proof})"
    name = printer.name(variable := fresh(sort.domain[0]))
    pointwise = f"(Rules.applied {proof} (Logic.eq_refl {name}))"
    inner = identical(
        pointwise, applied(left, variable), applied(right, variable), sort.result.of(*sort.domain[1:]), printer
    )
    return f"(Rules.same_function {sides} (fun {printer.binders([variable])[0]} => {inner}))"


def _read(terms: Sequence[Any]) -> Polynomial:
    p: Polynomial = {}
    for coefficient, *places in terms:
        p = plus(p, {tuple(sorted(places)): coefficient})
    return p


def _joined(form: str, parts: Sequence[str]) -> str:
    return reduce(lambda left, right: f"({form} {left} {right})", parts)


def _listed(items: Any) -> str:
    return f"[{'; '.join(items)}]"
