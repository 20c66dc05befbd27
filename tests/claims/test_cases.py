"""The labelled cases, apart from how many of the true claims are proved."""

import re

import mpmath
import pytest

from proofs import check
from tests.cases import load
from tests.claims import oracle


def checked(case):
    return check(case["claim"], case["given"], case["integers"], timeout=60)


def holds(text, witness):
    """A claim in Python's syntax but for ^, by mpmath. Sides that agree to 300 digits count as equal."""
    mp = oracle.mp
    names = oracle.SMOOTH | oracle.GUARDED | {name: oracle.real(oracle.read(value)) for name, value in witness.items()}
    names |= {"Max": max, "Min": min, "Abs": abs, "floor": mp.floor, "ceiling": mp.ceil, "pi": mp.pi, "mpf": mp.mpf}
    names |= {"ceil": mp.ceil, "e": mp.e}
    text = text.replace("^", "**")
    left, relation, right = re.split(r" ([<>=]=?) ", re.sub(r"(?<![\w.])[\d.]+", r"mpf('\g<0>')", text))
    left, right = eval(left, names), eval(right, names)
    equal = abs(left - right) <= mpmath.mpf(10) ** -300 * (abs(left) + abs(right))
    return oracle.RELATIONS[relation](0 if equal else left - right, 0)


FALSE = [
    pytest.param(case, id=case["id"], marks=marks)
    for name, marks in (("claims", ()), ("inequalities", pytest.mark.exhaustive))
    for case in load(name)
    if not case["truth"]
]


@pytest.mark.parametrize("case", FALSE)
def test_a_false_claim_is_refuted_at_a_point_that_mpmath_confirms(case):
    verdict = checked(case)
    assert verdict.status == "refuted"
    assert all(holds(condition, verdict.witness) for condition in case["given"])
    assert all(oracle.read(verdict.witness[name]) % 1 == 0 for name in case["integers"])
    assert not holds(case["claim"], verdict.witness)


@pytest.mark.parametrize("case", load("traps"), ids=lambda case: case["id"])
def test_a_trap_does_not_get_its_forbidden_verdict(case):
    verdict = checked(case)
    assert verdict.status != case["must_not"]


@pytest.mark.parametrize("case", load("typed"), ids=lambda case: ascii(case["claim"][:30]))
def test_typed_input_gets_an_accepted_answer(case):
    try:
        status = checked(case).status
    except ValueError:
        status = "error"
    assert status in case["accept"]
