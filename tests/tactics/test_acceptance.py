"""A fault planted in the tactics may lose a theorem, but never makes one."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sympy import Eq, log

from proofs import Proof, ProofError, theorem, variables
from proofs.kernel import rules
from proofs.kernel.rules import Fact, assume, discharge
from proofs.kernel.terms import TRUE, _seal
from proofs.tactics.scope import Scope
from proofs.tactics.search import Search

x, y = variables("x y")
UNPROVABLE = {
    "false": ([x > 0], x > 1),
    "an undefined claim": ([Eq(x, 0)], Eq(x / y, 0)),
    "an undefined given": ([log(x) > 0, y > 0], y >= 0),
    "a given that guards itself": ([(1 / x > 0) & (x > 0), y > 0], y >= 0),
}


def forged(claim):
    return _seal(Fact, hypotheses=frozenset(), claim=claim, rule=assume, inputs=(claim,))


def trivial(*_):
    return discharge(TRUE, assume(TRUE))


FAULTS = {
    "the search assumes its goal": (Search, "prove", lambda _, goal, scope: assume(goal)),
    "the search proves something else": (Search, "prove", trivial),
    "the search forges a fact": (Search, "prove", lambda _, goal, scope: forged(goal)),
    "the search adds an axiom": (Search, "prove", lambda _, goal, scope: rules.axiom("wish", goal)),
    "every goal seems known": (Scope, "knows", lambda _, goal: assume(goal)),
    "guards are skipped": (Proof, "_defined", trivial),
    "guards are assumed": (Proof, "_defined", lambda _, obligation, place: assume(obligation.guard.condition)),
    "a guard may use every given": (Scope, "under", lambda scope, _: scope),
    "another statement is closed": (Proof, "_closed", trivial),
    "the statement is assumed": (Proof, "_closed", lambda proof, _: assume(proof._sequent.closed)),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name", UNPROVABLE)
def test_a_planted_fault_makes_no_theorem(fault, name, monkeypatch):
    monkeypatch.setattr(rules, "axioms", [])
    monkeypatch.setattr(Proof, "_check_consistent", lambda *_: None)  # It would stop some faults before the gate.
    monkeypatch.setattr(*FAULTS[fault])
    given, claim = UNPROVABLE[name]
    with pytest.raises(ProofError):
        _ = theorem(given=given, claim=claim)(lambda proof: None).axioms


def test_the_facts_of_definedness_are_kept():
    accepted = theorem(given=[x > 1], claim=log(x) / x > 0)(lambda proof: None)._derivation().accepted
    assert len(accepted.definedness) == 2
    assert all(fact.hypotheses == {*accepted.sequent.givens} for fact in accepted.definedness)


def test_a_second_thread_waits_for_a_proof_that_is_under_way():
    started = threading.Event()

    @theorem(given=[x > 1], claim=x > 0)
    def slow(proof):
        started.set()
        time.sleep(0.2)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(lambda: slow.axioms)
        started.wait()
        assert slow.axioms == first.result() == ()
