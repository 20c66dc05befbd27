"""Each axiom's own term, evaluated on drawn instances, beside false variants that the same draws must refute."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings

from proofs.axioms import AXIOMS
from proofs.kernel.sorts import BOOL
from proofs.kernel.terms import ADD, AND, EQ, IMPLIES, LE, LT, NOT
from proofs.language.constants import HAS_DERIVATIVE
from proofs.language.printing import text
from proofs.language.structure import arguments, head_of, operands
from tests.axioms.instances import INSTANCES
from tests.axioms.model import unquantified

DRAWS, LEAST_MEETING_THE_PREMISES = 120, 10


def parts(claim):
    variables, body = unquantified(claim)
    premises = []
    while head_of(body) is IMPLIES:
        condition, body = arguments(body)
        premises += operands(condition, AND)
    return variables, premises, operands(body, AND)


def perturbed(conclusion):
    head, args = head_of(conclusion), arguments(conclusion)
    if head in (LE, LT):
        return head(ADD(args[0], Fraction(1, 2)), args[1])
    if head in (EQ, HAS_DERIVATIVE) and args[-1].sort != BOOL:
        return head(*args[:-1], ADD(args[-1], Fraction(1, 10**20)))
    return NOT(conclusion)


@pytest.mark.parametrize("name", AXIOMS)
def test_axiom_holds_and_its_false_variants_do_not(name):
    variables, premises, conclusions = parts(AXIOMS[name].claim)
    needless, unrefuted, met = set(premises), set(map(perturbed, conclusions)), []

    @settings(max_examples=DRAWS)
    @given(INSTANCES[name])
    def check(instance):
        model, values = instance
        point = dict(zip(variables, values, strict=True))
        failing = [premise for premise in premises if not model.value(premise, point)]
        holds = all(model.value(conclusion, point) for conclusion in conclusions)
        assert holds or failing
        if not failing:
            met.append(point)
            unrefuted.difference_update([variant for variant in unrefuted if not model.value(variant, point)])
        if len(failing) == 1 and not holds:
            needless.difference_update(failing)

    check()
    assert len(met) >= (LEAST_MEETING_THE_PREMISES if variables else 1)
    assert not [*map(text, needless)], "dropping a premise went unnoticed"
    assert not [*map(text, unrefuted)], "a perturbed conclusion went unnoticed"


def test_every_axiom_has_its_instances():
    assert set(INSTANCES) == set(AXIOMS)


def test_every_axiom_has_its_line_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    section = page.split("\n## Axioms\n")[1].split("\n## ")[0]
    assert sorted(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)) == sorted(AXIOMS)
