"""Writing a project, which needs no Coq."""

import json
import re

import pytest

from proofs import check, check_file, verify
from proofs.coq.layout import comment, wrapped
from proofs.coq.names import identifier
from tests.commands import ROOT, run
from tests.sharing import in_this_process

MIXED = """
from proofs import conjecture, theorem, variables
x = variables("x")

@theorem(given=[x > 0], claim=1 / x > 0)
def true(proof): pass

@theorem(claim=x > 0)
def false(proof): pass

@conjecture(claim=x**2 >= 0)
def open_one(): pass
"""
EXISTENCE = """
from proofs import Exists, theorem, variables
x, y = variables("x y")

@theorem(claim=Exists(y, y > x))
def unbounded(proof):
    proof.witness(Exists(y, y > x), x + 1)
"""


def theorems(folder):
    return re.findall(r"^Theorem (\S+)", (folder / "Statements.v").read_text("utf-8"), re.MULTILINE)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[(name, name) for name in ("etc_regret", "_x", "x__y", "R", "Δ", "théorème")],
        *[(name, f"{name}_") for name in ("forall", "fun", "exp", "E", "Omega", "_")],
        ("j#12", "j"),
        ("T(t − 1)", "T_t_minus_1"),
        ("x₁", "x1"),
        ("2x", "_2x"),
        ("x'", "x_prime"),
        ("(*", "__"),
    ],
)
def test_a_name_is_kept_if_coq_takes_it(name, expected):
    assert identifier(name) == expected


@pytest.mark.parametrize("prose", ["*) x (*", "(*)", '"', "((**))", "a\0b\r*\n)", "(" + "*" * 300 + ")"])
def test_prose_cannot_leave_its_comment(prose):
    inside = comment(prose).removeprefix("(**").removesuffix("*)\n")
    assert not re.search(r'\(\*|\*\)|["\0\r]', inside)


def test_a_long_line_breaks_at_its_weakest_sign():
    part = "(" + " + ".join(["abc"] * 12) + ")"
    assert wrapped(f"{part} /\\ {part}") == f"{part} /\\\n    {part}\n"


def test_a_type_is_not_broken():
    assert "real) -> real,\n" in wrapped(f"forall {'F' * 80} : (integer -> real) -> real, ({'x' * 40})")


def test_only_what_is_proved_is_written(tmp_path, capsys):
    (file := tmp_path / "mixed.py").write_text(MIXED)
    with in_this_process():
        status, out, _ = run(capsys, "verify", file, "--coq", tmp_path / "out")
    assert (status, theorems(tmp_path / "out")) == (1, ["true"])
    assert "coq_makefile -f _CoqProject -o Makefile && make" in out
    assert "In true, 1/x is defined" in (tmp_path / "out" / "Definedness.v").read_text()
    listed = (tmp_path / "out" / "_CoqProject").read_text().splitlines()[1:]
    assert {*listed} == {file.name for file in (tmp_path / "out").glob("*.v")}


def test_a_theorem_in_hand_is_certified_and_written(tmp_path):
    from proofs.library import exp_above_tangent

    found = verify(exp_above_tangent, coq=tmp_path)
    assert (found.ok, found.theorems[0].oracles, theorems(tmp_path)) == (True, (), ["exp_above_tangent"])


def test_statements_read_as_their_authors_wrote_them(tmp_path):
    for name in ("定理", "補題"):
        (tmp_path / f"{name}.py").write_text(EXISTENCE)
    with in_this_process():
        assert verify(tmp_path / "定理.py", tmp_path / "補題.py", coq=tmp_path)
    statements = (tmp_path / "Statements.v").read_text("utf-8")
    assert re.findall(r"\(\*\* \* (\w+)", statements) == ["定理", "補題"]
    assert "∃ y : real, x < y." in statements


def test_a_renamed_variable_is_explained(tmp_path):
    check("T(a*b) >= T(a/c) given T(a*b) = 1 and T(a/c) = 0 and T_a_b = 2 and c > 0", coq=tmp_path)
    statements = (tmp_path / "Statements.v").read_text("utf-8")
    larger = re.search(r"(\w+) is T\(a·b\)", statements)[1]
    assert f"\n  {larger} = 1 ->" in statements


@pytest.mark.parametrize(
    ("name", "content", "is_kept"),
    [("Makefile", "all: paper.pdf", True), ("GNUmakefile", "", True), ("Makefile", "## GNUMakefile for Coq 8", False)],
)
def test_the_advice_spares_somebodys_makefile(name, content, is_kept, tmp_path):
    (tmp_path / name).write_text(content)
    advice = check("x^2 >= 0", coq=tmp_path).explanation
    assert advice.endswith("-o Banditproof.mk && make -f Banditproof.mk" if is_kept else "-o Makefile && make")


def test_a_claim_is_certified_and_written(tmp_path, capsys):
    status, out, _ = run(capsys, "check", "x^2 + 1 >= 2x", "--coq", tmp_path, "--json")
    assert (status, json.loads(out)["oracles"], theorems(tmp_path)) == (0, [], ["claim"])


def test_a_file_has_a_theorem_for_each_proved_line(tmp_path):
    (file := tmp_path / "claims.txt").write_text("x^2 >= 0\nx < 0\n# A remark\nx^2 >= 0\nx +\n")
    assert "Wrote a Coq project" in str(check_file(file, coq=tmp_path / "out"))
    assert theorems(tmp_path / "out") == ["line_1", "line_4"]


def test_the_best_constant_is_written_at_its_proved_value(tmp_path):
    assert check("C >= 3", best="C", coq=tmp_path).best.proved == "3"
    assert "3 <= 3" in (tmp_path / "Statements.v").read_text()


@pytest.mark.parametrize("claim", ["x^2 < x", "1/x > -1/x - 1 or x < 1", "x > 0 given 1 < 0"])
def test_nothing_is_written_without_a_proof(claim, tmp_path):
    assert "No Coq project was written" in check(claim, coq=tmp_path / "out").explanation
    assert not (tmp_path / "out").exists()


def test_a_project_replaces_its_own_files_and_no_others(tmp_path):
    (tmp_path / "Notes.v").write_text("mine")
    check("x^2 >= 0", coq=tmp_path)
    check("x^4 >= 0", coq=tmp_path)
    assert (tmp_path / "Notes.v").read_text() == "mine"
    assert "x ^ 4" in (tmp_path / "Statements.v").read_text()


@pytest.mark.parametrize("name", ["Statements.v", "_CoqProject", "Proofs_claims.v"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_file_that_somebody_wrote_or_edited_stays(name, is_edited, tmp_path, capsys):
    if is_edited:
        check("x^2 >= 0", coq=tmp_path)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    status, _, err = run(capsys, "check", "x^4 >= 0", "--coq", tmp_path)
    assert (status, contents(tmp_path)) == (2, before)
    assert f"{name} is not as a Coq project left it" in err


@pytest.mark.parametrize(("folder", "cause"), [("", "needs the path"), (ROOT / "README.md", "is not a folder")])
def test_a_bad_folder_is_refused_before_any_work(folder, cause):
    with pytest.raises(ValueError, match=cause):
        verify(coq=folder)
