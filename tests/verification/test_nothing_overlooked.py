"""Every statement of a file is checked or complained of, and shown as it was understood."""

import json
from pathlib import Path

import pytest

from proofs import verify
from proofs.verifying.jobs import examine
from proofs.verifying.loading import load_file
from tests.commands import run
from tests.sharing import in_this_process

OVERLOOKED = Path(__file__).parents[1] / "cases" / "proofs" / "overlooked.py"
SOUND = "@theorem(given=[x > 0], claim=x > -1)\ndef sound(proof): ...\n"
GUARD = 'if __name__ == "__main__":\n'
EXTRA = "    @theorem(given=[x > 0], claim=x > 2)\n    def extra(proof): ...\n"


def loaded(file):
    source = load_file(file)
    return [each.name for each in (*source.theorems, *source.conjectures)], source.errors


def test_neither_false_statement_is_passed_over():
    found = verify(OVERLOOKED)
    assert [(t.name, t.status) for t in found.theorems] == [("sound", "proved"), ("under_the_guard", "failed")]
    assert [error.split(": ")[:2] for error in found.errors] == [
        ["overlooked.py:13", "this theorem is attached to no function"]
    ]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("conjecture(claim=x > 1)", [6]),
        ("kept = theorem(claim=x > 1)", [6]),
        ("for c in (1, 2):\n    made = theorem(claim=x > c)\nmade(lambda proof: None)", [7]),
        ("def state():\n    theorem(claim=x > 1)\nstate()", [7]),
        (GUARD + "    theorem(claim=x > 1)", [7]),
        ("twice = theorem(claim=x > 1)\ntwice(lambda proof: None)\ntwice(lambda proof: None)", []),
        ("def never_called():\n    theorem(claim=x > 1)", []),
    ],
)
def test_a_statement_without_a_function_is_an_error_on_its_line(written, body, lines):
    _, errors = loaded(written(SOUND + body))
    assert [error.split(": ")[0] for error in errors] == [f"mine.py:{line}" for line in lines]


@pytest.mark.parametrize(
    "body",
    [
        GUARD + EXTRA,
        "if '__main__' == __name__:\n" + EXTRA,
        "if __name__ != '__main__':\n    pass\nelse:\n" + EXTRA,
        "if __name__ != '__main__':\n" + EXTRA,
        GUARD + "    from proofs import conjecture as guess\n" + EXTRA.replace("theorem", "guess"),
        GUARD + "    givens = []\n    givens.append(x > 0)\n" + EXTRA.replace("[x > 0]", "givens"),
        GUARD + "    raise SystemExit\n" + EXTRA + "    raise KeyboardInterrupt",
        "state = theorem(claim=x > 2)\n" + GUARD + "    @state\n    def extra(proof): ...",
        "def inner():\n" + EXTRA + "def main():\n    inner()\n" + GUARD + "    raise SystemExit(main())",
    ],
)
def test_a_statement_under_the_guard_is_found(written, body):
    assert loaded(written(SOUND + body)) == (["sound", "extra"], [])


@pytest.mark.parametrize(
    "body",
    [
        GUARD + "    print('noise', sound)\n    for theorem in [sound]: print(theorem.name)",
        "def main():\n    print('noise')\n" + GUARD + "    raise SystemExit(main())",
        "def never_called():\n" + EXTRA + GUARD + "    print('noise')",
    ],
)
def test_a_guard_that_states_nothing_is_not_run(written, capsys, body):
    assert loaded(written(SOUND + body)) == (["sound"], [])
    assert not capsys.readouterr().out


def test_an_error_that_costs_a_statement_under_the_guard_is_reported_with_its_cause(written):
    _, errors = loaded(written(SOUND + GUARD + "    c = 1 / 0\n" + EXTRA.replace("2", "c")))
    assert [error.split(": ")[0] for error in errors] == ["mine.py:7", "mine.py:8"]


@pytest.mark.parametrize(("before", "after", "lines"), [("1 / 0", "", ["mine.py:7"]), ("", "1 / 0", [])])
def test_an_exception_in_main_counts_only_if_it_keeps_a_statement_from_being_made(written, before, after, lines):
    _, errors = loaded(written(f"{SOUND}def main():\n    {before}\n{EXTRA}    {after}\n{GUARD}    main()"))
    assert [error.split(": ")[0] for error in errors] == lines


@pytest.mark.exhaustive
def test_a_script_that_parses_arguments_and_verifies_itself_passes(written):
    body = """
        import argparse, sys
        from proofs import verify
        def main():
            argparse.ArgumentParser().parse_args()
            @theorem(given=[x > 0], claim=x > -1)
            def inside(proof): ...
            return not verify(__file__)
        if __name__ == "__main__":
            sys.exit(main())
    """
    assert [(theorem.name, theorem.status) for theorem in verify(written(body)).theorems] == [("inside", "proved")]


def test_each_statement_is_printed_as_the_kernel_holds_it(written):
    file = written("@conjecture(given=[(x != y) & (x > 0)], claim=x > -1)\ndef guess(): ...\n" + SOUND)
    with in_this_process():
        found = verify(file)
    assert [found.theorems[0].statement, found.conjectures[0].statement] == ["given x > 0\nclaim x > −1"] * 2
    assert "guess\n  given x > 0\n  claim x > −1" in str(found)


def test_show_reports_the_errors_of_a_file(written, capsys):
    file = written(SOUND + "size = define('size', [x], x + 1)\nsize = define('size', [x], x + y)")
    status, out, _ = run(capsys, "show", "sound", "--file", file, "--latex", "--json")
    shown = json.loads(out)
    assert (status, [error.split(": ")[0] for error in shown["errors"]]) == (1, ["mine.py:7"])
    assert "mine.py:7" in shown["latex"]


@pytest.mark.exhaustive
def test_two_files_of_one_name_are_told_apart(written):
    body = "@theorem(claim=x > 1)\ndef wrong(proof): ...\n@theorem(claim=x > 1)\ndef raises(proof): 1 / 0\n1 / 0"
    files = [written(body), written("import os\nos._exit(0)")]
    found = verify(*files)
    places = [message.split(": ")[0] for message in (*(theorem.message for theorem in found.theorems), *found.errors)]
    assert places == [f"{files[0]}:4", f"{files[0]}:7", f"{files[0]}:8", f"{files[1]}"]


def test_a_false_claim_without_variables_is_called_false(written):
    [theorem] = load_file(
        written("from sympy import Lt\n@theorem(claim=Lt(exp(1), 2, evaluate=False))\ndef no(proof): ...")
    ).theorems
    message = examine(theorem)[0].message
    assert "It is false." in message
    assert "false at" not in message
