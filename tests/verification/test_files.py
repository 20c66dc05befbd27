import json

import pytest

from proofs import verify
from proofs.verifying.loading import load_file
from tests.commands import run
from tests.sharing import PROVES_THE_LIBRARY

GOOD = """
@theorem("Säule", given=[x > 1], claim=x > 0)
def good(proof):
    '''For x ≥ 1.'''
"""

FAULTY = """
@theorem(given=[x > 1], claim=x > 0)
def markov(proof):
    print("from a proof")

@theorem(given=[x > 1], claim=x > 2)
def twice(proof): ...

@theorem(given=[x > 2], claim=x > 1)
def twice(proof): ...

@theorem(given=[x > 1], claim=x > 0)
def unparsed(proof):
    proof.have(x > ]

@theorem(given=[x > 1], claim=x > 0)
def raises(proof):
    1 / 0

@theorem(given=[x > 1], claim=x > 0.5)
def inexact(proof): ...

@conjecture(given=[x > 1], claim=x * x > 1)
def guess(): ...

@theorem(given=[x > 1], claim=x * x > 0)
def rests_on_guess(proof):
    proof.conclude(by=guess)

import os, sys
print("from the file")
os.write(1, b"from below Python")
sys.exit(0)

@theorem(given=[x > 1], claim=x > 0)
def leaves(proof):
    sys.exit(0)

@theorem(given=[x > 3], claim=x > 0)
def last(proof): ...
"""
SHARES_THE_FAULTY_FILE = pytest.mark.xdist_group("faulty file")


@pytest.fixture(scope="module")
def faulty(command, written):
    return command("verify", written(FAULTY), "--json")


@SHARES_THE_FAULTY_FILE
def test_each_fault_is_reported_and_the_rest_is_checked(faulty):
    found = json.loads(faulty.stdout)
    assert (faulty.returncode, found["ok"]) == (1, False)
    assert [t["name"] for t in found["theorems"] if t["status"] == "proved"] == ["markov", "twice", "last"]
    places = {t["name"]: t["message"].split(": ")[0] for t in found["theorems"] if t["status"] == "failed"}
    lines = {"twice": 8, "unparsed": 16, "raises": 20, "inexact": 22, "rests_on_guess": 30, "leaves": 37}
    assert places == {name: f"mine.py:{line}" for name, line in lines.items()}
    assert found["errors"] == ["mine.py:35: it calls sys.exit"]
    assert [(c["name"], c["status"]) for c in found["conjectures"]] == [("guess", "open")]


@SHARES_THE_FAULTY_FILE
def test_a_false_theorem_comes_with_its_counterexample(faulty):
    [message] = [t["message"] for t in json.loads(faulty.stdout)["theorems"] if t["name"] == "twice" and t["message"]]
    assert "it is false at x = 2" in message


@SHARES_THE_FAULTY_FILE
def test_printing_goes_to_standard_error(faulty):
    assert all(words in faulty.stderr for words in ("from a proof", "from the file", "from below Python"))
    assert "Traceback" not in faulty.stderr


@PROVES_THE_LIBRARY
def test_the_example_is_short_proved_and_cross_checked(pytestconfig):
    example = pytestconfig.rootpath / "examples" / "my_bound.py"
    assert len(example.read_text(encoding="utf-8").splitlines()) < 25
    found = verify(*load_file(example).theorems)
    assert found
    assert [(theorem.name, theorem.status) for theorem in found.theorems] == [("etc_rational", "proved")]
    assert [check.name for check in found.checks] == ["etc_rational: exact values", "etc_rational: simulation"]


@pytest.mark.exhaustive
def test_the_example_passes_in_a_process_of_its_own(command, pytestconfig):
    result = command("verify", pytestconfig.rootpath / "examples" / "my_bound.py")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_file_with_its_own_axiom_does_not_pass(written):
    axiom = "from proofs.kernel import rules, terms\nrules.axiom('wish', terms.FALSE)\n"
    found = verify(written(axiom + GOOD))
    assert not found
    assert found.errors == ("mine.py:5: it declares its own axiom (wish): state that as a hypothesis in given=",)


def test_a_file_that_ends_its_process_does_not_pass(written):
    found = verify(written(GOOD + "@theorem(given=[x > 1], claim=x > 0)\ndef gone(proof): __import__('os')._exit(0)"))
    assert [theorem.name for theorem in found.theorems] == ["good"]
    assert not found
    assert "before everything was checked" in str(found)


def test_files_do_not_share_definitions(written):
    body = "size = define('size', [x], {} * x)\n@theorem(given=[x > 0], claim=size(x) > x)\ndef grows(proof): ..."
    found = verify(written(body.format(2)), written(body.format(3)))
    assert found
    assert len(found.theorems) == 2


def test_a_users_definition_is_not_taken_for_the_librarys(written):
    body = """
        from proofs.library import BestArm, Regret
        from proofs.library.symbols import m, n
        ETC = define("ETC", [m], m > n, context=[n])
        @conjecture(given=[BestArm(), ETC(m), m < n], claim=Regret(n) <= 0)
        def vacuous(): ...
    """
    found = verify(written(body))
    assert (found.ok, found.conjectures[0].status) == (True, "open")


def test_a_file_with_nothing_of_its_own_to_check_does_not_pass(written):
    source = load_file(written("from proofs.library import markov\ninstance = markov.at(a=1)"))
    assert not source.theorems
    assert "nothing to check" in source.errors[0]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n")]
)
def test_a_file_may_be_saved_in_any_way_that_python_reads(written, encoding, newline):
    file = written(GOOD, "my bound.v2.py")
    file.write_text(file.read_text(encoding="utf-8"), encoding=encoding, newline=newline)
    source = load_file(file)
    assert not source.failures
    assert [(t.name, t.label, t.doc) for t in source.theorems] == [("good", "Säule", "For x ≥ 1.")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named_as_the_cause(written, encoding):
    file = written(GOOD)
    file.write_text(file.read_text(encoding="utf-8"), encoding=encoding, errors="replace")
    source = load_file(file)
    assert ["save it as UTF-8" in error for error in source.errors] == [True]


def test_a_missing_file_is_bad_input(capsys, tmp_path):
    status, out, err = run(capsys, "verify", tmp_path / "absent.py")
    assert (status, out) == (2, "")
    assert err == f"error: cannot read {tmp_path / 'absent.py'}: No such file or directory\n"
    with pytest.raises(ValueError, match="is a folder"):
        verify(tmp_path)
    with pytest.raises(ValueError, match="not a list"):
        verify([])
