import json

import pytest

from proofs import conjecture, theorem, variables, verify
from tests.commands import run

THREE = """
@theorem("Lemma 1", given=[x > 0], claim=x > -1)
def first(proof): ...

@theorem("(2.1)", given=[x > 0], claim=x > -2)
def second(proof): ...

@theorem(given=[x > 0], claim=x > 1)
def costly(proof):
    open(__file__ + ".ran", "w").close()

@conjecture(given=[x > 0], claim=x > 2)
def guess(): ...
"""


def names(found):
    return [each.name for each in (*found.theorems, *found.conjectures)]


def test_just_those_statements_are_run(written, capsys):
    file = written(THREE)
    status, out, _ = run(capsys, "verify", file, "--only", "2.1", "--only", " lemma 1", "--only", "first", "--json")
    found = json.loads(out)
    assert (status, [each["name"] for each in found["theorems"]], found["conjectures"]) == (0, ["first", "second"], [])
    assert not file.with_name("mine.py.ran").exists()


def test_a_files_errors_are_still_reported(written):
    file = written(THREE + "1 / 0\n@theorem(claim=x > 0.5)\ndef unstated(proof): ...")
    found = verify(file, only="first")
    assert (found.ok, names(found), len(found.errors)) == (False, ["first"], 2)


@pytest.mark.exhaustive
def test_a_theorem_that_cannot_be_stated_is_known_by_its_name(written):
    found = verify(written(THREE + "@theorem(claim=x > 0.5)\ndef unstated(proof): ..."), only="unstated")
    assert ([(each.name, each.status) for each in found.theorems], found.errors) == ([("unstated", "failed")], ())


@pytest.mark.exhaustive
def test_a_name_need_be_in_only_one_of_the_files(written):
    other = written("@theorem(claim=x**2 >= 0)\ndef square(proof): ...", "other.py")
    assert names(verify(written(THREE), other, only=["guess", "square"])) == ["square", "guess"]


@pytest.mark.exhaustive
@pytest.mark.parametrize(("name", "hint"), [("frist", "did you mean first"), ("markov", "lists the names"), ("", "''")])
def test_an_unknown_name_is_bad_input(written, capsys, name, hint):
    status, out, err = run(capsys, "verify", written(THREE), "--only", "first", "--only", name)
    assert (status, out, hint in err) == (2, "", True)


@pytest.mark.exhaustive
def test_the_library_by_name_and_by_label():
    found = verify(only=["theorem 2.1", "gap_nonnegative", "sum_last"])
    assert (found.ok, names(found)) == (True, ["sum_last", "subgaussian_tail", "gap_nonnegative"])
    assert {check.name.partition(":")[0] for check in found.checks} == {"subgaussian_tail"}
    with pytest.raises(ValueError, match="did you mean markov"):
        verify(only="markof")
    with pytest.raises(ValueError, match="no theorem or conjecture is called 'gap'"):
        verify(only="gap")


def test_statements_in_hand():
    x = variables("x")

    @theorem(claim=x**2 >= 0)
    def square(proof): ...

    @conjecture(claim=x >= 0)
    def guess(): ...

    assert names(verify(square, guess, only="square")) == ["square"]
    with pytest.raises(ValueError, match="did you mean square"):
        verify(square, guess, only="squar")
    with pytest.raises(ValueError, match="names or labels, not a Theorem"):
        verify(square, only=square)
