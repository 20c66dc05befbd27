import copy
import pickle
from types import SimpleNamespace

import pytest

from proofs.axioms import AXIOMS
from proofs.kernel import rules
from proofs.kernel.replay import replay
from proofs.kernel.rules import Fact, arithmetic, assume, discharge, generalise, specialise
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import FALSE, LE, TRUE, Number, Var, _seal
from proofs.language.constants import EXP
from proofs.language.functions import COSH
from proofs.oracle.solver import Effort, derived

x = Var("x")
ACCEPTED = [*AXIOMS.values(), Effort]


def forged(rule, *inputs):
    return _seal(Fact, hypotheses=frozenset(), claim=FALSE, rule=rule, inputs=inputs)


def test_replay_lists_the_axioms_that_are_used():
    fact = derived(LE(2, EXP(1)), [specialise(AXIOMS["exp_tangent"], Number(1)), rules.definitions[COSH]])
    assert replay(fact, ACCEPTED) == {AXIOMS["exp_tangent"], Effort}
    with pytest.raises(KernelError, match="exp_tangent, which is not an accepted axiom"):
        replay(fact, [Effort])


def test_an_oracle_that_is_not_on_the_list_is_refused():
    class Eager(Effort):
        def refutes(self, formulas):
            return True

    with pytest.raises(KernelError, match=r"Eager.*not an accepted axiom or oracle"):
        replay(rules.oracle(Eager(), FALSE), ACCEPTED)


@pytest.mark.parametrize("claim", [FALSE, AXIOMS["exp_tangent"].claim])
def test_a_foreign_axiom_is_refused_even_under_an_accepted_name(claim, monkeypatch):
    monkeypatch.setattr(rules, "axioms", [])
    with pytest.raises(KernelError, match="not an accepted axiom"):
        replay(discharge(TRUE, rules.axiom("exp_tangent", claim)), AXIOMS.values())


FORGERIES = {
    "a dropped hypothesis": lambda: forged(assume, FALSE),
    "another claim": lambda: forged(arithmetic, "[]", TRUE),
    "false arithmetic": lambda: forged(arithmetic, "[]", FALSE),
    "what z3 never said": lambda: forged(rules.oracle, Effort(), FALSE),
    "another definition": lambda: forged(rules.define, COSH),
    "an axiom": lambda: forged(rules.axiom, "inverse"),
    "a rule of its own": lambda: forged(lambda: forged(assume, FALSE)),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_step_is_found_deep_in_a_record(name):
    with pytest.raises(KernelError):
        replay(generalise(x, derived(LE(x, 0), [FORGERIES[name]()])), ACCEPTED)


def test_a_fact_may_not_rest_on_itself():
    fact = forged(arithmetic)
    object.__setattr__(fact, "inputs", ("[]", FALSE, fact))
    with pytest.raises(KernelError, match="rests on itself"):
        replay(fact, [])


def test_a_record_may_run_deeper_than_the_stack():
    fact = assume(TRUE)
    for _ in range(3000):
        fact = rules.modus_ponens(discharge(TRUE, assume(TRUE)), fact)
    assert replay(fact, []) == set()


_DUCK = SimpleNamespace(hypotheses=frozenset(), claim=FALSE, rule=rules.axiom, inputs=("inverse",))
ATTACKS = {
    "construct": lambda fact: Fact(frozenset(), FALSE),
    "subclass": lambda fact: type("Forged", (Fact,), {}),
    "mutate": lambda fact: setattr(fact, "hypotheses", frozenset()),
    "delete": lambda fact: delattr(fact, "hypotheses"),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": pickle.dumps,
    "imitate a premise": lambda fact: derived(FALSE, [_DUCK]),
    "imitate a certified premise": lambda fact: arithmetic("[]", FALSE, _DUCK),
    "imitate a result": lambda fact: replay(_DUCK, AXIOMS.values()),
}


@pytest.mark.parametrize("name", ATTACKS)
def test_only_rules_make_facts(name):
    with pytest.raises(KernelError):
        ATTACKS[name](assume(FALSE))
