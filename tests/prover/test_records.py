"""Each function's records agree with each other, so a new one is tested as soon as it is listed."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from proofs.claims.search.fast_balls import estimate
from proofs.kernel.terms import POW, Number
from proofs.language.evaluation import UndefinedError, ball
from proofs.language.functions import FUNCTIONS
from proofs.prover.core.function_facts import FACTS
from proofs.prover.numeric.floats import Sample

POINTS = [Fraction(text) for text in ("-5/2", "-1/4", "0", "1/3", "1", "3", "7/3")]


def values(head):
    """Its applications that are defined, each with the certified value."""
    places = product(POINTS, [0, 2, 3]) if head is POW else product(POINTS, repeat=len(head.sort.domain))
    found = {}
    for term in (head(*args) if args else head for args in places):
        with suppress(UndefinedError):
            found[term] = float(ball(term, digits=15))
    assert found
    return found


@pytest.mark.parametrize("head", FUNCTIONS, ids=lambda head: head.name)
def test_the_three_evaluators_agree(head):
    for term, value in values(head).items():
        assert float(estimate(term)({})) == pytest.approx(value)
        assert float(Sample({}, 1).value(term).middle) == pytest.approx(value)


@pytest.mark.parametrize("head", [head for head, facts in FACTS.items() if facts.image], ids=lambda head: head.name)
def test_values_lie_in_the_image_and_the_inverse_leads_back(head):
    facts = FACTS[head]
    for term, value in values(head).items():
        assert facts.image[0] <= value <= facts.image[1]
        for guess in facts.inverse(Number(Fraction(value))):
            assert float(ball(guess, digits=15)) == pytest.approx(float(term.args[0].value))


def test_a_tail_is_what_the_value_lacks():
    tails = {head: function.tail for head, function in FUNCTIONS.items() if function.tail}
    parts = [(tail(ball(term.args[0])), value) for head, tail in tails.items() for term, value in values(head).items()]
    sums = {value: float(sum(near)) for near, value in parts if near}
    assert sums
    assert list(sums.values()) == pytest.approx(list(sums))
