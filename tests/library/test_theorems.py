import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from proofs import library
from proofs.axioms import AXIOMS, calculus
from proofs.tactics.transcript import transcript
from tests.library.catalogue import ADAPTIVE, CORE, FURTHER, THEOREMS, TOPICS
from tests.sharing import PROVES_THE_LIBRARY

pytestmark = PROVES_THE_LIBRARY

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", THEOREMS)
def test_theorem_proves(name):
    assert set(THEOREMS[name].axioms) <= set(AXIOMS)
    assert THEOREMS[name]._derivation().accepted.oracles == ()


def test_the_headline_theorems_are_public_and_in_the_manual():
    page = (DOCS / "mathematics.md").read_text(encoding="utf-8")
    for name in CORE + FURTHER + ADAPTIVE:
        assert name in library.__all__
        assert getattr(library, name) is THEOREMS[name]
        assert f"| `{name}` |" in page


def test_the_core_rests_on_at_most_14_axioms_and_on_no_calculus():
    used = {AXIOMS[axiom] for name in CORE for axiom in THEOREMS[name].axioms}
    assert len(used) <= 14
    assert used.isdisjoint(calculus.AXIOMS)


def test_there_are_at_most_30_axioms():
    assert len(AXIOMS) <= 30


def test_a_topic_run_as_a_script_prints_its_derivations():
    command = [sys.executable, "-X", "utf8", "-m", "proofs.library.expectation"]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=300)
    assert not printed.stderr
    assert "P(Y ≥ a) ≤ E[Y/a]" in printed.stdout
    assert transcript(library.markov) in printed.stdout


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_every_topic_run_as_a_script_prints_its_own_theorems(topic, monkeypatch, capsys):
    monkeypatch.setattr("proofs.tactics.transcript.transcript", lambda theorem: theorem.name)  # Spares the proofs.
    monkeypatch.setattr("proofs.tactics.theorems._automatic", [])
    runpy.run_module(f"proofs.library.{topic.name}", run_name="__main__")
    assert capsys.readouterr().out.split() == [theorem.name for theorem in topic.theorems]


_DERIVE = """
from proofs.oracle.solver import answers
from proofs.library import subgaussian_tail
from proofs.storage.modes import Mode
from proofs.tactics.transcript import line
print(ascii(([*map(line, subgaussian_tail._derivation(Mode(fresh=True)).steps)], answers)))
"""


def test_the_derivation_and_every_query_are_the_same_under_any_hash_seed():
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", _DERIVE], stdout=subprocess.PIPE, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert b"unsat" in first
    assert first == second


def test_every_definition_has_its_line_in_the_manual():
    page = (DOCS / "trust.md").read_text(encoding="utf-8")
    assert not [made.name for topic in TOPICS for made in topic.definitions if f"| `{made.name}(" not in page]
