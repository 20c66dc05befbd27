import runpy
from pathlib import Path

from proofs import theorem
from proofs.storage.modes import Mode
from proofs.storage.tables import Table

CASES = Path(__file__).parents[1] / "cases" / "proofs"


def search(stated):
    """Run a theorem's own steps with nothing recalled. The theorems that they use stay assumed."""
    proof = stated._proof(Table({}, []), Mode(fresh=True))
    claim, *_ = proof._steps_of(stated._script.function, stated._place)
    assert claim.claim is stated._general.claim


def step(given, claim, *by):
    search(theorem(given=given, claim=claim)(lambda proof: proof.conclude(by=by)))


def stated_in(file):
    return {stated.name: stated for stated in runpy.run_path(str(file))["__stated__"]}
