"""A user's names and the library's never stand for each other. Each file runs in a process of its own."""

import json
import subprocess
import sys
from textwrap import dedent

import pytest

from proofs import show, verify
from proofs.reporting.contents import Contents, of_file
from proofs.reporting.entries import Chapter, Entry
from proofs.reporting.links import Links

OWN = """
from proofs import Always, E, ForAll, P
from proofs.library.symbols import A, Y, a, i, m, n, t
{before}
ETC = define("ETC", [m], Always(ForAll(t, A(t) >= m)), context=[A])
gap = define("gap", [i], i - 5)
{after}

@conjecture(given=[ETC(m), m >= 1], claim=E(A(1)) >= m)
def mine(): ...

@conjecture(given=[*library.etc_regret.given[:3], ETC(m), m >= 1, n >= 1], claim=library.Regret(n) <= -1)
def not_tried_on_the_librarys_etc(): ...

@theorem("Both", given=[library.BestArm(), i >= 1, i <= library.symbols.k], claim=library.gap(i) + gap(i) >= -4)
def both(proof):
    proof.have(library.gap(i) >= 0, by=library.BestArm)

@theorem(given=library.markov.given, claim=P(Y >= a) <= E(Y) / a + 1)
def markov(proof):
    proof.have(P(Y >= a) <= E(Y) / a, by=library.markov)

@theorem(given=library.markov.given, claim=P(Y >= a) <= E(Y) / a + 2)
def after(proof):
    proof.conclude(by=markov)

@theorem(given=[library.BestArm(), i >= 1, i <= library.symbols.k], claim=gap(i) >= 0)
def as_for_the_librarys_gap(proof):
    proof.conclude(by=library.BestArm)

@theorem(given=[ETC(m), m >= 1, library.symbols.k >= 1], claim=library.Policy(n))
def as_for_the_librarys_etc(proof):
    proof.conclude(by=library.etc_is_policy)
"""
LOAD = "from proofs import library\nfrom proofs.library import etc_regret"


def python(code):
    run = subprocess.run([sys.executable, "-X", "utf8", "-c", dedent(code)], capture_output=True, encoding="utf-8")
    assert not run.returncode, run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def file(written):
    return written(OWN.format(before="", after=LOAD))


@pytest.fixture(scope="module")
def found(file):
    return verify(file)


def test_nothing_about_one_holds_of_its_namesake(found):
    assert not found.errors
    assert {each.name: each.status for each in (*found.theorems, *found.conjectures)} == {
        "both": "proved",
        "markov": "proved",
        "after": "proved",
        "as_for_the_librarys_gap": "failed",
        "as_for_the_librarys_etc": "failed",
        "mine": "open",
        "not_tried_on_the_librarys_etc": "open",
    }


def test_verify_says_whose_each_name_is(found):
    stated = {each.name: each for each in found.theorems}
    assert stated["both"].statement.endswith("claim mine.gap(i) + library.gap(i) ≥ −4\nwhere mine.gap(i) := i − 5")
    assert "this is mine.markov, not the library's markov" in stated["markov"].statement
    assert "mine.gap(i) ≥ 0" in stated["as_for_the_librarys_gap"].message


@pytest.mark.exhaustive
def test_the_order_of_loading_changes_nothing(found, written):
    assert verify(written(OWN.format(before=LOAD, after=""))) == found


@pytest.mark.exhaustive
def test_show_says_whose_each_name_is(file):
    assert show("gap", file=file).claim == show("mine.gap", file=file).claim == "mine.gap(i) := i − 5"
    assert show("library.gap", file=file).claim.startswith("library.gap(i) := μ(best)")
    own, after, both = (show(name, file=file) for name in ("markov", "after", "Both"))
    assert ("library.markov" in own.uses, "mine.markov" in after.uses) == (True, True)
    assert "not the library's markov" in str(own)
    assert r"\operatorname{library.gap}" in both.latex
    assert "where mine.gap(i)" in both.latex
    assert show("library.markov", file=file).claim == show("markov").claim
    with pytest.raises(ValueError, match="did you mean mine"):
        show("mien", file=file)


@pytest.mark.exhaustive
def test_the_report_links_each_name_to_its_owner(file):
    chapter = of_file(file, "mine.py", None)
    gap, markov = Entry("gap", "definition"), Entry("markov", "proved")
    links = Links(Contents([chapter], [Chapter("topic", "", [gap, markov])], []))
    own = {entry.name: entry for entry in chapter.entries}
    found = {links.find(name, own["both"], "definition") for name in own["both"].definitions}
    assert {gap, own["mine.gap"]} <= found
    assert (links.uses[own["mine.markov"]], links.uses[own["after"]]) == ([markov], [own["mine.markov"]])


def test_kernel_names_and_the_librarys_terms_do_not_depend_on_what_came_first():
    own = "own = [define(name, [x], x + 1) for name in ('ETC', 'gap', 'pulls', 'kl', 'power')]"
    library = "from proofs.library import ETC, etc_regret, gap"
    code = """
        import json
        from proofs import define, variables
        from proofs.kernel.record import Writer
        x = variables("x")
        {}
        {}
        (table := Writer()).term(etc_regret._general.closed)
        print(json.dumps([[each._constant.name for each in (ETC, gap, *own)], repr(own[-1]), table.rows]))
    """
    first, second = (json.loads(python(code.format(*order))) for order in [(own, library), (library, own)])
    assert first == second
    assert first[0] == ["ETC", "gap", "my.ETC#1", "my.gap#1", "my.pulls#1", "my.kl#1", "my.power#1"]
    assert first[1] == "my.power(x) := 1 + x"  # A built-in function has that name.


def test_a_word_for_word_copy_of_a_librarys_definition_is_that_definition():
    code = """
        from proofs import define
        from proofs.library.symbols import best, i, mus
        copy = define("gap", [i], mus(best) - mus(i), context=[mus, best])
        from proofs.library import gap
        print(copy(i) == gap(i), copy)
    """
    assert python(code) == "True gap(i) := μ(best) − μ(i)\n"


@pytest.mark.exhaustive
def test_steps_stored_for_a_definition_do_not_outlive_its_edit(written):
    body = "size = define('size', [x], {})\n@theorem(given=[x > 0], claim=size(x) > x)\ndef grows(proof): ..."
    assert [verify(written(body.format(size))).ok for size in ("2 * x", "x / 2", "3 * x")] == [True, False, True]


def test_two_modules_may_define_one_name(written):
    file = written("""
        import helper
        size = define("size", [x], 2 * x)
        @theorem(given=[x > 0], claim=size(x) < helper.size(x))
        def smaller(proof): ...
    """)
    helper = "from proofs import define, variables\nx = variables('x')\nsize = define('size', [x], 3 * x)"
    file.with_name("helper.py").write_text(helper)
    [result] = verify(file).theorems
    assert (result.status, result.statement.splitlines()[1]) == ("proved", "claim mine.size(x) < helper.size(x)")
