import json

import pytest

from proofs.axioms import AXIOMS
from proofs.kernel.record import Writer, terms
from proofs.kernel.sorts import KernelError


def test_terms_come_back_through_json():
    writer, claims = Writer(), [axiom.claim for axiom in AXIOMS.values()]
    places = [*map(writer.term, claims)]
    found = terms(json.loads(json.dumps(writer.rows)))
    assert [found[place] for place in places] == claims


@pytest.mark.parametrize(
    "rows",
    [
        [["constant", "never defined"]],
        [["number", 1, 0]],
        [["number", 0.5, 1]],
        [["variable", "#1", ["real", []]]],
        [["constant", "exp"], ["variable", "p", ["boolean", []]], ["apply", 0, 1]],
    ],
)
def test_a_row_that_is_no_term_is_refused(rows):
    with pytest.raises(KernelError):
        terms(rows)
