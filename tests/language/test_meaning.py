"""Display is trusted, so what each printer shows must mean what the kernel holds."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from proofs.axioms import AXIOMS
from proofs.kernel import terms
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL
from proofs.kernel.terms import ADD, EQ, FORALL, IF, IMPLIES, LE, MUL, NOT, POW, Lambda, Number, Var
from proofs.language import constants
from proofs.language.constants import EXP, EXPECTATION, INV, POWER, minus, negative, over
from proofs.language.formats import Latex, MathML, Plain, Text
from proofs.language.names import OMEGA
from proofs.language.printing import latex, mathml, plain, sorts, text
from proofs.reporting.formulas import formula
from tests.language.reader import from_latex, from_mathml, from_plain, meaning, read
from tests.library.catalogue import THEOREMS, TOPICS
from tests.sharing import PROVES_THE_LIBRARY

AS_SEEN = {
    "text": text,
    "plain": lambda term: from_plain(plain(term)),
    "latex": lambda term: from_latex(latex(term)),
    "mathml": lambda term: from_mathml(mathml(term)),
    "report": lambda term: from_mathml(formula(term)),
}

REPORT = pytest.param("report", marks=pytest.mark.exhaustive)  # MathML cut into lines.

x, n, j = Var("x"), Var("n", INT), Var("j", INT)
LEAVES = [
    *(x, n, j, Var("Delta_1"), Var("gap"), Var("X", REAL.of(OUTCOME))(OMEGA), Var("f", REAL.of(INT))(j)),
    *map(Number, [1, 2, -1, -3, Fraction(1, 2), Fraction(-2, 3), Fraction(31415927, 10**7)]),
    *(EXP(1), constants.PI),
]
UNARY = [
    *(negative, negative, INV, EXP, terms.ABS, constants.SQRT, constants.FLOOR, constants.CEILING, constants.PHI),
    *(lambda t: POW(t, 2), lambda t: POW(t, 12), lambda t: INV(POW(t, 3)), lambda t: EXPECTATION(Lambda(OMEGA, t))),
    *(lambda t: constants.SUM(n, Lambda(j, t)), lambda t: constants.PRODUCT(n + j, Lambda(j, t))),
]


def quantity(chance, depth):
    match chance.randrange(8) if depth else 0:
        case 0:
            return chance.choice(LEAVES)
        case 1 | 2 | 3:
            return chance.choice(UNARY)(quantity(chance, depth - 1))
        case 4 if chance.random() < 0.3:
            return IF(LE(quantity(chance, depth - 1), x), 1, chance.choice([0, x]))
    head = chance.choice([ADD, minus, MUL, MUL, over, POWER, terms.MAX])
    return head(quantity(chance, depth - 1), quantity(chance, depth - 1))


def statement(chance, depth):
    if not depth or chance.random() < 0.2:
        comparison = chance.choice([LE, terms.LT, EQ])(quantity(chance, 1), quantity(chance, 1))
        return chance.choice([comparison, comparison, Var("p", BOOL)])
    part, variable = statement(chance, depth - 1), chance.choice([x, j, OMEGA])
    if chance.random() < 0.5:
        return chance.choice([terms.AND, terms.OR, IMPLIES, EQ])(part, statement(chance, depth - 1))
    within = terms.AND(LE(1, j), LE(j, n))
    every = FORALL(
        Lambda(variable, chance.choice([part, NOT(part), IMPLIES(within, part), IMPLIES(within, NOT(part))]))
    )
    return chance.choice([NOT(part), every, NOT(every)])


@cache
def random_terms(form):
    """The plain form is for arithmetic alone."""
    chance = Random(0)
    return [*(quantity(chance, 3) for _ in range(400)), *(statement(chance, 3) for _ in range(100) if form != "plain")]


def misread(form, shown):
    """The terms that a reader would take for something else, or could not read."""
    for term in shown:
        try:
            if read(AS_SEEN[form](term), term) == meaning(term):
                continue
        except (SyntaxError, IndexError):
            pass
        yield AS_SEEN[form](term)


@pytest.mark.parametrize("form", ["text", "plain", "latex", "mathml", REPORT])
def test_random_terms_mean_what_is_shown(form):
    assert not [*misread(form, random_terms(form))]


@pytest.mark.parametrize("form", ["text", "latex", "mathml", REPORT])
def test_every_statement_of_the_library_means_what_is_shown(form):
    shown = [axiom.claim for axiom in AXIOMS.values()]
    shown += [definition._equation for topic in TOPICS for definition in topic.definitions]
    shown += [part for theorem in THEOREMS.values() for part in (*theorem._sequent.givens, theorem._sequent.claim)]
    assert not [*misread(form, dict.fromkeys(shown))]


@PROVES_THE_LIBRARY
@pytest.mark.exhaustive
@pytest.mark.parametrize("form", ["text", "latex", "report"])
def test_every_step_of_the_library_means_what_is_shown(form):
    steps = [step for theorem in THEOREMS.values() for step in theorem._derivation().steps]
    assert not [*misread(form, {term for step in steps for term in step.terms})]


SLIPS = {
    "a dropped bracket": (
        "fenced",
        lambda old, inside, fences="()": inside if fences == "()" and "+" in inside else old(inside, fences),
    ),
    "a ceiling for a floor": ("fenced", lambda old, inside, fences="()": old(inside, fences.replace("⌊⌋", "⌈⌉"))),
    "a swapped fraction": ("fraction", lambda old, top, bottom: old(bottom, top)),
    "a swapped power": ("power", lambda old, base, exponent: old(exponent, base)),
    "a lost root": ("root", lambda old, inside: inside),
    "a lost subscript": ("name", lambda old, name: old(name.partition("_")[0])),
    "a strict comparison": ("symbol", lambda old, symbol, **look: old(symbol.replace("≤", "<"), **look)),
    "a sum for a product": ("big", lambda old, symbol, start, end: old("∑", start, end)),
}
# The plain form calls every function by its name.
PLAIN_SLIPS = SLIPS | {"a ceiling for a floor": ("word", lambda old, word: old(word.replace("floor", "ceiling")))}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize(("form", "kind"), [("text", Text), ("plain", Plain), ("latex", Latex), ("mathml", MathML)])
def test_a_planted_slip_is_noticed(monkeypatch, form, kind, slip):
    method, slipped = (PLAIN_SLIPS if kind is Plain else SLIPS)[slip]
    old = getattr(kind(), method)
    monkeypatch.setattr(kind, method, lambda _, *parts, **look: slipped(old, *parts, **look))
    assert next(misread(form, random_terms(form)), None)


def test_a_variable_does_not_pass_for_a_constant():
    e, pi = Var("e"), Var("pi")
    assert text(LE(e, EXP(1))) == "e ≤ exp(1)"
    assert sorts([e, pi, x]) == "real e, π"
