import json
import re
import shutil
import subprocess

import pytest

from proofs import library, show
from proofs.axioms import AXIOMS
from proofs.showing.typesetting import escaped
from proofs.verifying.areas import AREAS
from tests.commands import run
from tests.sharing import PROVES_THE_LIBRARY

AWKWARD = r'''
rate = variables("λ_max")

@theorem(r"50% of $x_1$ & #2 {a} ^ ~ \input{absent} [é ŋ 漢 😀]", given=[rate > 1], claim=rate > 0)
def markov(proof):
    r"""] \end{document} μ̂ ≤ σ²√n, m₀ < "a" | b"""
    print("noise")
    with proof.assume(rate > 2):
        proof.have(rate > 1)

@theorem(given=[x > 1], claim=x > 2)
def wrong(proof): ...

@conjecture(given=[x > 1], claim=x * x > 1)
def guess(): ...
'''


@PROVES_THE_LIBRARY
def test_a_theorem_is_shown_with_what_it_rests_on(capsys):
    status, out, _ = run(capsys, "show", "subgaussian_tail", "--json")
    shown = json.loads(out)
    assert (status, shown["name"], shown["label"]) == (0, "subgaussian_tail", "Theorem 2.1")
    assert shown["given"] == ["σ > 0", "ε ≥ 0", "Subgaussian(X, σ)"]
    assert shown["claim"] == "P(X ≥ ε) ≤ exp(−ε²/(2·σ²))"
    assert any("by markov" in step for step in shown["steps"])
    assert "markov" in shown["uses"]
    assert shown["axioms"] == [*library.subgaussian_tail.axioms]


@PROVES_THE_LIBRARY
def test_a_theorem_is_found_by_its_label_or_as_itself():
    assert show("theorem 2.1") == show(library.subgaussian_tail) == show(" subgaussian_tail ")


def test_every_listed_name_stands_for_one_thing():
    contents = show()
    assert {*library.__all__} <= {*contents.theorems, *contents.definitions}
    assert contents.axioms.keys() == AXIOMS.keys()
    assert {show(name).status for name in contents.axioms} == {"axiom"}
    assert {show(name).status for name in contents.definitions} == {"definition"}
    assert show("gap").claim == "gap(i) := μ(best) − μ(i)"


def test_the_list_is_grouped_by_topic():
    contents = show()
    assert [*contents.topics] == [*AREAS, "Axioms"]
    assert contents.topics["Martingales"]["ville"] == "Ville's inequality"
    names = [name for topic in contents.topics.values() for name in topic]
    assert sorted(names) == sorted([*contents.theorems, *contents.definitions, *contents.axioms])
    assert {*names} <= {*re.findall(r"\w+", str(contents))}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("hoeffding", {"hoeffding_lemma", "azuma_hoeffding", "bernoulli_mgf"}),
        ("HOEFFDING’S  azuma", {"azuma_hoeffding"}),
        ("Azuma-Hoeffding", {"azuma_hoeffding"}),
        ("sub-gaussian tails", {"subgaussian_tail"}),
        ("Kullback", {"kl"}),
        ("iterated log", {"anytime_confidence"}),
        ("corollary 5.5", {"mean_upper_tail", "mean_lower_tail"}),
        ("lower bounds", {"pinsker", "minimax_lower_bound"}),
        ("martingale", {"ville", "FairSteps"}),
        ("derivative", {"derivative_of_exp"}),
    ],
)
def test_words_are_searched_for(query, found):
    names = {name for topic in show(query).topics.values() for name in topic}
    assert found <= names
    assert not names & {"sum_last", "etc_regret"}


@pytest.mark.exhaustive
def test_a_search_covers_a_file_and_needs_no_quotes(capsys, written):
    file = written('@conjecture(claim=x > 2)\ndef guess():\n    """Bolder than Cramér and Hoeffding."""')
    status, out, _ = run(capsys, "show", "hoeffding", "cramer", "--file", file)
    assert (status, out) == (0, "mine.py\n  guess  (conjecture) Bolder than Cramér and Hoeffding.\n")


@pytest.mark.parametrize(
    ("query", "hint"), [("hoefding", "did you mean hoeffding?"), ("bernstein", "lists"), ("?", "lists"), ("", "lists")]
)
def test_a_search_that_finds_nothing_is_bad_input(capsys, query, hint):
    status, out, err = run(capsys, "show", query)
    assert (status, out, hint in err) == (2, "", True)


def test_an_unknown_name_gets_one_message_with_near_matches(capsys):
    status, out, err = run(capsys, "show", "ETC_regert")
    assert (status, out) == (2, "")
    assert re.fullmatch(r"error: .* 'ETC_regert': did you mean etc_regret\b.*\n", err)


def test_a_files_names_come_first_and_only_proofs_are_called_proved(capsys, written):
    file = written(AWKWARD)
    assert json.loads(run(capsys, "show", "markov", "--file", file, "--json")[1])["claim"] == "λ_max > 0"
    status, out, _ = run(capsys, "show", "wrong", "--file", file)
    assert (status, out.splitlines()[0]) == (1, "wrong: NOT PROVED")
    assert show("guess", file=file).status == "conjecture"


def test_text_stays_text_in_latex():
    assert (
        escaped("a_1 & \\input{x} 5%\n\nσ² é") == r"a\_1 \& \textbackslash{}input\{x\} 5\% \(\sigma\)\({}^{2 }\) \'{e}"
    )
    assert escaped("".join(map(chr, range(0x3000)))).isascii()


@pytest.mark.exhaustive
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(written, tmp_path):
    shown = [show("markov", file=written(AWKWARD)), show(), show("subgaussian_tail"), show("ETC"), show("mean_value")]
    for document in shown:
        (tmp_path / "shown.tex").write_text(document.latex, encoding="ascii")
        line = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "shown.tex"]
        result = subprocess.run(line, cwd=tmp_path, capture_output=True, check=False)
        assert result.returncode == 0, result.stdout[-1000:]
