"""Cells that are edited and run again, and what a theorem says of itself."""

from textwrap import dedent

import pytest

from proofs import ProofError

START = """
from sympy import exp
from proofs import E, Integrable, conjecture, define, theorem, variables
x = variables("x")
X = variables("X", random=True)
"""
LEMMA = "@theorem(given=[{given}], claim=Large(x), automatic={automatic})\ndef {name}(proof): proof.unfold(Large)"
USE = "@theorem(given=[x > 2], claim=Large(x))\ndef use(proof): ..."


@pytest.fixture
def cell(monkeypatch):
    """Runs code as a notebook does, and gives the names that it has made."""
    monkeypatch.setattr("proofs.tactics.theorems._automatic", [])
    names = {}

    def run(code):
        exec(dedent(code), names)
        return names

    run(START + "Large = define('Large', [x], x > 1)")
    return run


def lemma(given="x > 1", automatic=True, name="large"):
    return LEMMA.format(given=given, automatic=automatic, name=name)


def test_a_theorem_says_how_it_stands_without_being_run(cell):
    names = cell("""
        runs = []
        @theorem(given=[x > 0], claim=x > -1)
        def right(proof): runs.append(1)
        @theorem(given=[x > 0], claim=x > 1)
        def wrong(proof): ...
        @conjecture(claim=x > 1)
        def guess(): ...
    """)
    right, wrong, guess = names["right"], names["wrong"], names["guess"]

    def says(statement, words):
        return all(f"{statement.name}: {words}" in shown for shown in (str(statement), statement._repr_markdown_()))

    assert (says(right, "not yet run"), says(wrong, "not yet run"), says(guess, "a conjecture")) == (True,) * 3
    assert not names["runs"]
    assert right.axioms == ()
    with pytest.raises(ProofError):
        _ = wrong.axioms
    assert (says(right, "proved"), says(right.at(x=1), "proved"), says(wrong, "failed")) == (True,) * 3
    assert "do not reach its claim" in str(wrong)


def test_a_label_stays_text(cell):
    odd = cell(r"odd = conjecture('$a$ `b` \\(c\\)\n\n<img src=x>', claim=x > 1)(lambda: None)")["odd"]
    title, formulas = odd._repr_markdown_().split("\n\n")
    assert not set(title.removeprefix("<pre>").removesuffix("</pre>")) & set("<>$`\\\n")
    assert formulas.startswith("$$")


def test_an_edited_definition_leaves_earlier_theorems_their_meaning(cell):
    text = "edited = define('edited', [x], {})\n@theorem(given=[x > 0], claim=edited(x) > x)\ndef grows(proof): {}"
    old = cell(text.format("2 * x", "...") + "\nold = grows")["old"]
    assert old.axioms == ()
    new = cell(text.format("x / 2", "proof.conclude(by=old)"))["grows"]
    with pytest.raises(ProofError, match=r"where edited#1\(x\) := 2·x, an earlier definition"):
        _ = new.axioms
    assert str(old).splitlines() == [
        "grows: proved",
        "  given x > 0",
        "  claim x < edited#1(x)",
        "  where edited#1(x) := 2·x, an earlier definition",
        "",
        "Its arithmetic rests on z3's word.",
    ]
    assert (old.evaluate(x=3), new.evaluate(x=3)) == (6, 1.5)
    assert old.bound != new.bound


@pytest.mark.parametrize("name", ["large", "renamed"])
def test_a_false_automatic_theorem_that_was_mended_spoils_nothing(cell, name):
    cell(lemma("x > 0"))
    with pytest.raises(ProofError, match="rests on large, which is not proved"):
        _ = cell(USE)["use"].axioms
    cell(lemma(name=name))
    assert cell(USE)["use"]._derivation().uses == [name]


def test_a_theorem_that_is_no_longer_automatic_is_not_used(cell):
    cell(lemma())
    cell(lemma(automatic=False))
    with pytest.raises(ProofError, match="do not reach"):
        _ = cell(USE)["use"].axioms


@pytest.mark.parametrize(
    "code",
    [
        "for low in (1, 5):\n    @theorem(given=[x > low], claim=Large(x), automatic=True)\n"
        "    def large(proof): proof.unfold(Large)",
        f"__file__ = 'notes.py'\n{lemma()}\n{lemma('x > 5')}",
    ],
)
def test_a_loop_or_a_file_may_give_automatic_theorems_one_name(cell, code):
    cell(code)
    assert cell(USE)["use"]._derivation().uses == ["large"]
