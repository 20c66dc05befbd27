"""`check --certify` gives a definite verdict only if no oracle is left."""

import json
import time

import pytest

from proofs import check
from proofs.certifying import facts
from proofs.claims.search import schedule
from proofs.kernel.rules import assume
from proofs.kernel.sorts import KernelError
from proofs.language.parsing import parse_claim
from tests.cases import load
from tests.commands import run


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("log(1 + x) <= x given x > -1", "proved"),
        ("x < 1 given not (x > 0)", "proved"),
        ("x >= 5 given exp(x) < x", "vacuous"),
        ("sqrt(2) * sqrt(2) < 2", "refuted"),
    ],
)
def test_a_verdict_names_its_oracle_unless_it_is_certified(claim, status):
    plain, certified = check(claim, timeout=60), check(claim, certify=True)
    assert (plain.status, plain.oracles, "z3's word" in plain.explanation) == (status, ("z3",), True)
    assert (certified.status, certified.oracles, "z3" in certified.explanation) == (status, (), False)


def test_a_counterexample_needs_no_oracle():
    assert check("x^2 < x").oracles == ()


def test_the_command(capsys):
    status, output, _ = run(capsys, "check", "x^2 + 1 >= 2x", "--certify", "--json")
    assert (status, json.loads(output)["oracles"]) == (0, [])


def statuses(claim):
    return [v.status for v in schedule.verdicts(parse_claim(claim, [], []), time.monotonic() + 60, certify=True)]


def test_without_a_certificate_it_is_never_called_proved(monkeypatch):
    monkeypatch.setattr(facts, "_find", lambda *_: None)
    assert set(statuses("x^2 + 9 >= 6x")) == {"unknown"}


def test_the_gate_checks_what_the_finder_gives(monkeypatch):
    monkeypatch.setattr(schedule, "certified", lambda fact: assume(fact.claim))
    with pytest.raises(KernelError):
        statuses("x^2 + 4 >= 4x")


@pytest.mark.exhaustive
def test_nine_in_ten_of_the_proved_claims_are_certified():
    verdicts = [check(c["claim"], c["given"], c["integers"], certify=True) for c in load("claims") if c["truth"]]
    certified, lacking = sum(map(bool, verdicts)), sum("no certificate" in v.explanation for v in verdicts)
    assert certified >= max(9 * lacking, 54)
