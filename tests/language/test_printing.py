from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Eq, Implies, Sum, exp, sqrt

from proofs import Always, E, Exists, ForAll, P, define, variables
from proofs.kernel import terms
from proofs.kernel.sorts import BOOL, OUTCOME
from proofs.kernel.terms import ABS, ADD, EQ, IMPLIES, MAX, MUL, POW, Lambda, Number, Var, substitute
from proofs.language.constants import CEILING, EXP, EXPECTATION, FLOOR, INV, LOG, POWER, SQRT, negative
from proofs.language.from_sympy import to_term, to_variable
from proofs.language.parsing import parse_claim
from proofs.language.printing import latex, mathml, plain, sorts, text
from tests.axioms.model import Model, equal, mp
from tests.language.reader import from_latex, from_mathml, meaning, read

x, y, c, sigma = variables("x y c sigma")
j, n = variables("j n", integer=True)
X, B, f = variables("X", random=True), variables("B", event=True), variables("f", indices=1)
scaled = define("scaled_by_c", [x], c * x, context=[c])

SHOWN = {
    "P(X ≥ x) ≤ exp(−x²/(2·σ²))": P(X >= x) <= exp(-(x**2) / (2 * sigma**2)),
    "E[X²] − E[X]²": E(X**2) - E(X) ** 2,
    "Always(X ≥ 0)": Always(X >= 0),
    "(∑[j=1..n] f(j))²": Sum(f(j), (j, 1, n)) ** 2,
    "(∑[j=1..n] f(j))/n": Sum(f(j), (j, 1, n)) / n,
    "∑[j=1..n] (x + f(j))": Sum(f(j) + x, (j, 1, n)),
    "∀j ∈ ℤ: f(j) > 0": ForAll(j, f(j) > 0),
    "(∀j ∈ {1, …, n}: f(j) > 0) → n ≠ 2": Implies(ForAll((j, 1, n), f(j) > 0), sympy.Ne(n, 2)),
    "∃j ∈ {1, …, n}: f(j) = x": Exists((j, 1, n), Eq(f(j), x)),
    "∃y: x < y": Exists(y, x < y),
    "¬(∀y: x < y)": ~ForAll(y, x < y),
    "¬(∀y: y > 0 → ¬(x < y))": ~ForAll(y, Implies(y > 0, sympy.Not(x < y, evaluate=False))),
    "scaled_by_c(√x)": scaled(sqrt(x)),
    "scaled_by_c(x, c := y)": scaled(x, c=y),
}


def parse_term(typed):
    return parse_claim(f"{typed} = 0").statement.sides[0]


@pytest.mark.parametrize("shown", SHOWN)
def test_text(shown):
    term = to_term(SHOWN[shown])
    assert text(term) == shown
    assert read(from_latex(latex(term)), term) == read(from_mathml(mathml(term)), term) == meaning(term)


def test_a_frozen_outcome_is_shown():
    frozen = EXPECTATION(Lambda(Var("other", OUTCOME), to_term(X)))
    assert text(EQ(frozen, to_term(X))) == "E[X(ω)] = X"


def test_a_bound_variable_is_never_shown_like_a_free_one():
    total = to_term(Sum(c * f(j), (j, 1, n)))
    assert text(substitute(total, {to_variable(c): to_variable(j)})) == "∑[i=1..n] j·f(i)"


def test_a_bound_variable_is_never_taken_for_a_hidden_one():
    both = substitute(to_term(ForAll(c, scaled(x) <= y)), {to_variable(y): to_term(scaled(x))})
    assert text(both) == "∀y: scaled_by_c(x, c := y) ≤ scaled_by_c(x)"


def test_nested_connectives_show_their_grouping():
    p, q, r = (Var(name, BOOL) for name in "pqr")
    groupings = [IMPLIES(p, EQ(q, r)), EQ(IMPLIES(p, q), r), IMPLIES(IMPLIES(p, q), r), terms.AND(terms.OR(p, q), r)]
    assert [*map(text, groupings)] == ["p → (q ↔ r)", "(p → q) ↔ r", "(p → q) → r", "(p ∨ q) ∧ r"]


def test_sorts_are_spelt_out():
    assert sorts(map(to_variable, [x, j, n, X, B, f])) == "event B; integer j, n; random X"


def test_names_stay_text():
    name = Var(r"<b>&\input{x}$%")
    assert "".join(ElementTree.fromstring(mathml(name)).itertext()) == name.name
    assert latex(name) == r"\mathit{<b>\&\backslash input\{x\}\$\%}"


POINT = {Var("x"): mp.mpf(17) / 13, Var("y"): mp.mpf(7) / 11}
leaves = st.sampled_from([*POINT, *map(Number, [1, 2, -1, -3, Fraction(1, 2), Fraction(-2, 3)])])


def grown(parts):
    unary = [negative, INV, SQRT, LOG, ABS, FLOOR, CEILING, lambda t: POW(t, 2), lambda t: INV(POW(t, 3))]
    return st.one_of(
        st.builds(lambda head, part: head(part), st.sampled_from([*unary, EXP]), parts),
        st.builds(lambda head, *two: head(*two), st.sampled_from([ADD, MUL, MUL, MAX]), parts, parts),
        st.builds(lambda top, bottom: MUL(top, INV(bottom)), parts, parts),
        st.builds(POWER, parts, leaves),
    )


def has_value(term):
    """Whether the term is defined at the point, and small enough for a further exp."""
    if not isinstance(term, terms.App):
        return True
    if not all(map(has_value, term.args)):
        return False
    first = Model().value(term.args[0], POINT)
    is_defined = term.head not in (INV, SQRT, LOG, POWER) or (abs(first) if term.head is INV else first) > 1e-9
    is_stable = term.head not in (FLOOR, CEILING) or isinstance(first, int) or abs(first - mp.nint(first)) > 1e-9
    return is_defined and is_stable and abs(first) < 1000


@settings(max_examples=200)
@given(st.recursive(leaves, grown, max_leaves=6).filter(has_value))
def test_what_is_printed_reads_back_with_the_same_value(term):
    for show in (text, plain, latex):
        assert equal(Model().value(parse_term(show(term)), POINT), Model().value(term, POINT)), show(term)


@pytest.mark.parametrize("typed", ["x − (y − 2)·x", "−x²/(2·y²)", "√(x + y)·exp(−x)", "x^(y + 1)", "⌈max(1, log(x))⌉"])
def test_what_is_printed_reads_back_as_the_same_term(typed):
    term = parse_term(typed)
    assert text(term) == typed
    assert parse_term(plain(term)) is parse_term(latex(term)) is term
