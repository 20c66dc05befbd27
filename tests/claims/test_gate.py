"""A fault in the search can lose a verdict, and never makes one."""

import time
import warnings
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofs import prover
from proofs.claims.search import driver, schedule, targets
from proofs.claims.trusted import explaining
from proofs.claims.trusted.certify import Gate
from proofs.claims.trusted.conditions import givens
from proofs.claims.trusted.points import Root, Witness, exists
from proofs.kernel import rules
from proofs.kernel.terms import FALSE, LT, NOT, TRUE, Number, Var, substitute
from proofs.language.constants import INV
from proofs.language.domains import Guard
from proofs.language.parsing import parse_claim
from proofs.language.structure import arguments, head_of
from proofs.oracle.solver import derived

# Each claim's true status, and its simplest witness.
TRUTH = {
    "x < 0 given not (x > 0)": ("refuted", "0"),
    "x^2 <= 7": ("refuted", "3"),
    "x < 0 given x = 1": ("refuted", "1"),
    "x > 2 given x >= 2": ("refuted", "2"),
    "x > 0 given x >= 0": ("refuted", "0"),
    "-1 < 0 < x^2": ("refuted", "0"),
    "x^2 != 2 given x > 0": ("refuted", "sqrt(2)"),
    "x/x = 1": ("undefined", "0"),
    "0/x = 0": ("undefined", "0"),
    "2 > 1": ("proved", None),
    "x^2 >= 0": ("proved", None),
    "x > 0 given x > 1": ("proved", None),
    "n^2 >= n given n in Z": ("proved", None),
    "1/x > 0 given x > 0": ("proved", None),
    "exp(x) > 0": ("proved", None),
    "x > 0 given x > 1 and x < 0": ("vacuous", None),
    "x > 0 given log(x) < 0 and x <= 0": ("vacuous", None),
}
x, y = Var("x"), Var("y")


def statement(text):
    return parse_claim(text).statement


def strict_negation(real, formula, holds=True):
    """That not (x > 0) means x < 0."""
    return LT(*arguments(formula)[::-1]) if head_of(formula) is LT and not holds else real(formula, holds)


def forged(real, goal, *_):
    fact = object.__new__(rules.Fact)
    for name, value in {"claim": goal, "hypotheses": frozenset(), "rule": rules.assume, "inputs": (goal,)}.items():
        object.__setattr__(fact, name, value)
    return fact


def by_a_new_axiom(real, goal, *_):
    fact = rules.axiom("wishful", FALSE)
    rules.axioms.remove(fact)
    return derived(goal, [fact])


def renamed(link):
    return lambda real, claim: [target._replace(part=link) for target in real(claim)]


def always(answer):
    return lambda *_: answer


def at(*values):
    """Every hunt is answered with one point."""
    return lambda real, hunt, *_: Witness(dict(zip(hunt._space.variables, values, strict=False)))


def of_the_point(prove):
    """Every condition is called doubtful at x = 1, and this is how the doubts are settled."""

    def by_search(real, hunt, *_):
        point = {x: Number(1)}
        return Witness(point, tuple(prove(real, substitute(term, point)) for term in hunt._conditions))

    return by_search


# What is replaced, by a function that is handed the original first; and a claim that it would settle wrongly.
FAULTS = {
    "a negation turns strict": (targets, "normal_form", strict_negation, "x < 0 given not (x > 0)"),
    "a given is dropped": (targets, "premises", always(()), "x > 0 given x > 1"),
    "a given is invented": (targets, "premises", always((LT(0, x),)), "x > 0 given x >= 0"),
    "the givens contradict": (targets, "premises", always((FALSE,)), "x^2 >= 0"),
    "guards are forgotten": (targets, "gaps", always([]), "0/x = 0"),
    "a guard is invented": (targets, "guards", always([Guard(INV(x), LT(0, x))]), "x^2 >= 0"),
    "a link is invented": (targets, "links", always([statement("x > 5")]), "x^2 >= 0"),
    "the wrong link is blamed": (targets, "refutations", renamed(statement("-1 < 0")), "-1 < 0 < x^2"),
    "the negation is lost": (targets, "Target", lambda real, term, *rest: real(NOT(term), *rest), "x^2 >= 0"),
    "a simpler point is not tried": (driver, "simplest", always({x: Number(0)}), "x^2 <= 7"),
    "every point passes": (driver, "undecided", always([]), "2 > 1"),
    "givens are not screened": (
        driver, "undecided", lambda real, terms, *rest: real(terms[-1:], *rest), "x > 2 given x >= 2"
    ),
    "a root is invented": (driver.Hunt, "by_search", always(Root(x, Fraction(2), {})), "x > 0 given x > 1 and x < 0"),
    "a fixed value is wrong": (driver.Hunt, "_witness", always(Witness({x: Number(2)})), "x < 0 given x = 1"),
    "a fixed value is left out": (driver.Hunt, "_witness", always(Witness({})), "x < 0 given x = 1"),
    "an integer gets a fraction": (driver.Hunt, "by_search", at(Number(Fraction(1, 2))), "n^2 >= n given n in Z"),
    "a value is undefined": (driver.Hunt, "by_search", at(INV(0)), "x > 0 given x >= 0"),
    "a value is a variable": (driver.Hunt, "by_search", at(y), "x^2 >= 0"),
    "the point is off by one": (driver.Hunt, "by_search", at(Number(1)), "x/x = 1"),
    "doubts are assumed away": (driver.Hunt, "by_search", of_the_point(lambda _, t: rules.assume(t)), "x^2 >= 0"),
    "doubts meet a forgery": (driver.Hunt, "by_search", of_the_point(forged), "x^2 >= 0"),
    "the prover assumes its goal": (prover, "prove", lambda _, goal, *__: rules.assume(goal), "x^2 != 2 given x > 0"),
    "the prover proves another goal": (prover, "prove", lambda *_: derived(TRUE), "x^2 != 2 given x > 0"),
    "the prover forges a fact": (prover, "prove", forged, "x^2 != 2 given x > 0"),
    "the prover adds an axiom": (prover, "prove", by_a_new_axiom, "x^2 != 2 given x > 0"),
    "every goal counts as proved": (schedule._Case, "_proves", always(True), "x > 0 given x > 1 and x < 0"),
    "the claim is taken to follow": (schedule._Case, "_follows", property(always(True)), "x^2 != 2 given x > 0"),
    "no example is asked for": (schedule._Case, "_satisfiable", property(always(True)), "x > 0 given x > 1 and x < 0"),
}  # fmt: skip


def plant(monkeypatch, owner, name, fault):
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, fault if isinstance(fault, property) else lambda *args: fault(real, *args))


def decided(text, stages):
    """The verdict after so many stages, which is checked against the truth, and the faults that were reported."""
    with warnings.catch_warnings(record=True) as faults:
        warnings.simplefilter("always")
        *_, verdict = islice(schedule.verdicts(parse_claim(text), time.monotonic() + 60), stages)
    if verdict.status != "unknown":
        assert (verdict.status, verdict.witness and next(iter(verdict.witness.values()))) == TRUTH[text]
    return verdict, [str(fault.message) for fault in faults]


@pytest.mark.parametrize("text", TRUTH)
def test_without_a_fault_each_claim_is_settled(text):
    verdict, faults = decided(text, 5 if "!= 2" in text else 2)
    assert (verdict.status, faults) == (TRUTH[text][0], [])


@pytest.mark.parametrize("name", FAULTS)
def test_the_gate_refuses_what_a_fault_would_have_settled_wrongly(monkeypatch, name):
    *fault, text = FAULTS[name]
    plant(monkeypatch, *fault)
    _, faults = decided(text, 2)
    assert any("KernelError" in fault for fault in faults), faults


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_makes_no_wrong_verdict_on_any_claim(monkeypatch, name):
    plant(monkeypatch, *FAULTS[name][:3])
    for text in TRUTH:
        decided(text, 3)


@pytest.mark.parametrize("status", ["proved", "vacuous", "refuted", "undefined"])
def test_no_verdict_goes_round_the_gate(monkeypatch, status):
    monkeypatch.delattr(Gate, status)
    text = next(text for text, truth in TRUTH.items() if truth[0] == status)
    assert decided(text, 2)[0].status == "unknown"


@pytest.mark.parametrize(
    ("conditions", "near", "certain"),
    [
        ("x + exp(x) = 2", "0.44285", True),
        ("x + exp(x) = 2 and x > 0.4", "0.44285", True),
        ("x^x + cosh(x) + x^(1/3) = 3.54309", "1", True),
        ("x + exp(x) = 2", "0.45", False),
        ("x + exp(x) = 2 and x > 0.44286", "0.44285", False),
        ("x + exp(x) = 2 and x = 0.44285", "0.44285", False),
        ("x^2 = 2 and x in Z", "1.41421", False),
        ("1/(x - 1) = 0", "1", False),
        ("floor(x) = 1/2", "1", False),
        ("ceil(x) = 3/2", "1", False),
        ("0^max(0, x - 1)^2 = 1/2", "1", False),
        ("x + y = 1", "1", False),
    ],
)
def test_a_change_of_sign_shows_a_root_only_where_nothing_jumps(conditions, near, certain):
    claim = parse_claim("x > 0", [conditions])
    assert exists(Root(claim.variables[0], Fraction(near), {}), givens(claim)) is certain


@given(st.fractions() | st.builds(lambda a, b: a * Fraction(10) ** b, st.fractions(), st.integers(-900, 900)))
def test_a_witness_is_written_exactly(value):
    assert Fraction(explaining.values(parse_claim("x > 0"), {x: Number(value)})["x"]) == value
