"""A proof depends on neither the hash seed nor what the process has proved before."""

import hashlib
import json
import os
import subprocess
import sys

import pytest

from proofs.kernel import record
from proofs.kernel.rules import Fact
from tests.commands import ROOT
from tests.prover.test_methods import WITH_CALCULUS, WITHOUT_CALCULUS, proof_of

CLAIMS = WITHOUT_CALCULUS | WITH_CALCULUS


def digest(proof):
    """Of every step, up to the serial numbers of fresh variables."""
    writer, places, steps = record.Writer(), {}, []

    def place(fact):
        if fact not in places:
            inputs = [part for group in fact.inputs for part in (group if type(group) is tuple else [group])]
            premises = [place(part) for part in inputs if isinstance(part, Fact)]
            steps.append((fact.rule.__name__, premises, writer.term(fact.claim)))
            places[fact] = len(steps)
        return places[fact]

    place(proof)
    rows = [(row[0], row[1].partition("#")[0]) if row[0] == "variable" else row for row in writer.rows]
    return hashlib.sha256(repr((rows, steps)).encode()).hexdigest()


def digests(seed, names):
    command = [sys.executable, "-m", "tests.prover.test_determinism", *names]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}))


@pytest.mark.exhaustive
def test_the_same_steps_are_found():
    first = digests("1", CLAIMS)
    assert len(set(first.values())) == len(CLAIMS)
    assert digests("2", reversed(CLAIMS)) == first


if __name__ == "__main__":
    print(json.dumps({name: digest(proof_of(CLAIMS[name][0], [CLAIMS[name][1]])) for name in sys.argv[1:]}))
