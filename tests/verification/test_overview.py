import json
from dataclasses import replace
from functools import cache
from math import erfc, exp, sqrt
from unittest.mock import patch

import pytest

from proofs import library, verify
from proofs.crosscheck.checks import library_checks
from proofs.verifying import jobs
from proofs.verifying.areas import AREAS
from tests.commands import run
from tests.sharing import PROVES_THE_LIBRARY, in_this_process

pytestmark = PROVES_THE_LIBRARY


@cache
def tail_checks(theorem):
    return library_checks(theorem) if theorem is library.subgaussian_tail else []


@pytest.fixture(autouse=True)
def few_checks():
    with in_this_process(), patch.object(jobs, "library_checks", tail_checks):
        yield


def row(text, start):
    [found] = [" ".join(line.split()) for line in text.splitlines() if line.startswith(start)]
    return found


def test_each_topic_is_in_one_area():
    assert sorted(topic for area in AREAS.values() for topic in area.topics.split()) == sorted(library._TOPICS)


def test_the_overview_fits_a_screen(capsys):
    status, out, _ = run(capsys, "verify")
    lines = out.splitlines()
    assert (status, len(lines) <= 42, max(map(len, lines)) <= 100) == (0, True, True)
    assert "≤ exp(−ε²/(2·σ²))    by subgaussian_mgf" in out
    assert "Regret(n) = ∑[i=1..k] E[pulls(i, n)]·gap(i)    by regret_decomposition" in out
    assert "m_0 = 4·σ²·log(n·Δ²/(4·σ²))/Δ²" in out
    assert f"bound {exp(-(21.3**2) / 2):.5g}, exact {erfc(21.3 / sqrt(2)) / 2:.5g}, simulated " in out
    total = sum(int(row(out, f"{title}  ").removeprefix(title).split()[0]) for title in AREAS)
    assert lines[-1].startswith(f"OK: {total} of {total} theorems proved, 2 of 2 cross-checks passed")


def test_verbose_adds_the_rest(capsys):
    brief, found = verify(), verify(verbose=True)
    out = run(capsys, "verify", "--verbose")[1]
    assert (found, out) == (brief, f"{found}\n")
    assert {theorem.name for theorem in found.theorems} <= {line.partition(" ")[0] for line in out.splitlines()}
    assert {*str(brief).splitlines()[:-2]} <= {*out.splitlines()}
    for rest in ("exact values, to 50 digits", "for example", "etc_m_feasible is exempt"):
        assert (rest in out, rest in str(brief)) == (True, False)


def test_the_overview_has_every_failure_in_full():
    found = verify()
    spoiled = {
        "markov": {"status": "failed", "message": "step 2 does not follow\n    x ≤ 0"},
        "subgaussian_tail": {"status": "unknown", "message": "no certificate was found", "_derivation": ()},
    }
    theorems = tuple(replace(theorem, **spoiled.get(theorem.name, {})) for theorem in found.theorems)
    checks = (replace(found.checks[0], ok=False, message="false at ε = 1"), found.checks[1])
    out = str(replace(found, theorems=theorems, checks=checks, errors=("its process ended",)))
    for message in ("step 2 does not follow\n    x ≤ 0", "no certificate was found", "its process ended"):
        assert message in out
    assert f"{checks[0].name} FAILED\n    false at ε = 1" in out
    assert " 1 of 2 " in row(out, "Concentration")
    assert out.splitlines()[-1].startswith("FAILED: ")


def test_json_is_whole_whatever_is_printed(capsys):
    found = json.loads(run(capsys, "verify", "--json")[1])
    assert found == json.loads(run(capsys, "verify", "--json", "--verbose")[1])
    assert [*found] == ["ok", "theorems", "conjectures", "checks", "errors"]
    assert [key for key in found["theorems"][0] if key.startswith("_")] == []


def test_what_is_asked_for_by_name_is_shown_in_full():
    out = str(verify(only=["markov", "Theorem 2.1"]))
    assert row(out, "markov").startswith("markov proved")
    assert ("for example" in out, "Martingales" in out, "--verbose" in out) == (True, False, False)
